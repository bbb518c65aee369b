/* The calls that send and receive, or start to. */
#include "record/mpi/handlers.h"
#include "record/mpi/polls.h"
#include "record/mpi/requests.h"

/* Either may be NULL. */
static void begin_transfers(const MpiCall *call, const Transfer *send, Transfer *receive)
{
    int64_t time_ns = 0;
    if (call_begin(call, 0)) {
        if (send)
            transfer_record_send(call, send);
        time_ns = call->recorder->close();
    }
    if (receive)
        transfer_post(receive, time_ns);
}

static int return_with_message(const MpiCall *call, int result, const Transfer *receive,
                               const MPI_Status *status)
{
    if (call_return(call)) {
        if (receive_has_ended(result))
            transfer_record_receive(call, receive, status);
        call->recorder->close();
    }
    return result;
}

static int exchange(const MpiCall *call, const Transfer *send, MPI_Comm handle, int status_index)
{
    MPI_Status spare, *status = call_keep_status(call, status_index, &spare);
    Transfer receive = transfer_receive(call, handle);
    begin_transfers(call, send, &receive);
    return return_with_message(call, mpi_call_library(call), &receive, status);
}

/* buffer, count, type, destination, tag, communicator[, request] */
int handle_send(const MpiCall *call)
{
    Transfer send = transfer_send(call, 1, ARGUMENT(MPI_Comm, 5));
    begin_transfers(call, &send, NULL);
    return call_finish(call);
}

/* buffer, count, type, source, tag, communicator, status */
int handle_recv(const MpiCall *call)
{
    return exchange(call, NULL, ARGUMENT(MPI_Comm, 5), 6);
}

/* buffer, count, type, destination, tag, buffer, count, type, source, tag, communicator, status */
int handle_sendrecv(const MpiCall *call)
{
    Transfer send = transfer_send(call, 1, ARGUMENT(MPI_Comm, 10));
    return exchange(call, &send, ARGUMENT(MPI_Comm, 10), 11);
}

/* buffer, count, type, destination, tag, source, tag, communicator, status */
int handle_sendrecv_replace(const MpiCall *call)
{
    Transfer send = transfer_send(call, 1, ARGUMENT(MPI_Comm, 7));
    return exchange(call, &send, ARGUMENT(MPI_Comm, 7), 8);
}

/* source, tag, communicator, message, status. The probe is what takes the message. */
int handle_mprobe(const MpiCall *call)
{
    return exchange(call, NULL, ARGUMENT(MPI_Comm, 2), 4);
}

/* Makes a call with a flag in argument 3, and records its beginning if it found a message. */
static bool probe(const MpiCall *call, int *result, int64_t *begin_ns)
{
    Poll poll = poll_begin(call);
    *result = mpi_call_library(call);
    if (*result != MPI_SUCCESS || !*ARGUMENT(int *, 3)) {
        poll_miss(call, poll);
        return false;
    }
    *begin_ns = poll_hit(call, poll);
    return true;
}

/* source, tag, communicator, flag, status */
int handle_iprobe(const MpiCall *call)
{
    int result;
    int64_t begin_ns;
    if (probe(call, &result, &begin_ns))
        call_mark_return(call);
    return result;
}

/* source, tag, communicator, flag, message, status */
int handle_improbe(const MpiCall *call)
{
    MPI_Status spare, *status = call_keep_status(call, 5, &spare);
    int result;
    int64_t begin_ns;
    if (!probe(call, &result, &begin_ns))
        return result;
    Transfer receive = transfer_receive(call, ARGUMENT(MPI_Comm, 2));
    transfer_post(&receive, begin_ns);
    return return_with_message(call, result, &receive, status);
}

/* buffer, count, type, peer, tag, communicator, request */
static int make_request(const MpiCall *call, Transfer transfer, bool is_persistent)
{
    begin_transfers(call, NULL, is_persistent ? NULL : &transfer);
    int result = mpi_call_library(call);
    /* Open MPI gives one shared request for all that is complete at once. */
    if (result == MPI_SUCCESS && ARGUMENT(int, 3) != MPI_PROC_NULL)
        request_remember(*ARGUMENT(MPI_Request *, 6), &transfer);
    call_mark_return(call);
    return result;
}

int handle_irecv(const MpiCall *call)
{
    return make_request(call, transfer_receive(call, ARGUMENT(MPI_Comm, 5)), false);
}

int handle_recv_init(const MpiCall *call)
{
    return make_request(call, transfer_receive(call, ARGUMENT(MPI_Comm, 5)), true);
}

int handle_send_init(const MpiCall *call)
{
    return make_request(call, transfer_send(call, 1, ARGUMENT(MPI_Comm, 5)), true);
}

/* Open MPI may give a request a new handle as it starts it again. */
static int start_requests(const MpiCall *call, int count, const MPI_Request *handles)
{
    TakenRequests requests;
    requests_take(&requests, handles, count);
    bool is_recorded = call_begin(call, 0);
    for (int i = 0; is_recorded && i < requests.count; i++)
        if (requests.transfers[i] && requests.transfers[i]->is_send)
            transfer_record_send(call, requests.transfers[i]);
    int64_t time_ns = is_recorded ? call->recorder->close() : 0;
    for (int i = 0; i < requests.count; i++)
        if (requests.transfers[i] && !requests.transfers[i]->is_send)
            transfer_post(requests.transfers[i], time_ns);
    int result = call_finish(call);
    requests_put_back(&requests);
    return result;
}

int handle_start(const MpiCall *call)
{
    return start_requests(call, 1, ARGUMENT(MPI_Request *, 0));
}

int handle_startall(const MpiCall *call)
{
    return start_requests(call, ARGUMENT(int, 0), ARGUMENT(MPI_Request *, 1));
}

int handle_request_free(const MpiCall *call)
{
    TakenRequests request;
    requests_take(&request, ARGUMENT(MPI_Request *, 0), 1);
    int result = handle_plain(call);
    requests_put_back(&request);
    return result;
}
