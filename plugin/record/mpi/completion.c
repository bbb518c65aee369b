/* The waits and tests, in which the receives of requests end. */
#include "record/mpi/handlers.h"
#include "record/mpi/polls.h"
#include "record/mpi/requests.h"

#include <stdlib.h>

enum {
    NONE = -1
};

/* Which argument is which. */
typedef struct {
    int count; /* NONE for one request */
    int requests;
    int flag;
    int done_count;
    int indices; /* one index, unless there is a `done_count` */
    int statuses;
    bool is_poll;
} Layout;

/* How many statuses a call has filled that succeeded, or failed only for some message. */
static int count_statuses(const MpiCall *call, const Layout *layout, int count, bool has_errors)
{
    if (layout->flag != NONE && !*ARGUMENT(int *, layout->flag) && !has_errors)
        return 0;
    if (layout->done_count != NONE)
        return *ARGUMENT(int *, layout->done_count) == MPI_UNDEFINED
                   ? 0
                   : *ARGUMENT(int *, layout->done_count);
    return layout->indices != NONE ? *ARGUMENT(int *, layout->indices) != MPI_UNDEFINED : count;
}

static void end_transfer(const MpiCall *call, Transfer *transfer, const MPI_Status *status,
                         bool is_recorded)
{
    if (!transfer || !transfer->is_active)
        return;
    transfer->is_active = false;
    int is_cancelled = 0;
    PMPI_Test_cancelled(status, &is_cancelled);
    if (is_recorded && !is_cancelled)
        transfer_record_receive(call, transfer, status);
}

static int complete(const MpiCall *call, const Layout *layout, const TakenRequests *requests,
                    MPI_Status *spare)
{
    const MPI_Status *statuses = call_keep_status(call, layout->statuses, spare);
    Poll poll = layout->is_poll ? poll_begin(call) : (Poll){call_mark_begin(call, 0)};
    int result = mpi_call_library(call);
    bool has_errors = error_is_of_class(result, MPI_ERR_IN_STATUS);
    int filled = has_errors || receive_has_ended(result)
                     ? count_statuses(call, layout, requests->count, has_errors)
                     : 0;
    if (layout->is_poll && !filled) {
        poll_miss(call, poll);
        return result;
    }
    if (layout->is_poll)
        poll_hit(call, poll);
    bool is_recorded = call_return(call);
    for (int i = 0; i < filled; i++) {
        int index = layout->indices == NONE ? i : ARGUMENT(int *, layout->indices)[i];
        if (index >= 0 && index < requests->count &&
            (!has_errors || receive_has_ended(statuses[i].MPI_ERROR)))
            end_transfer(call, requests->transfers[index], &statuses[i], is_recorded);
    }
    if (is_recorded)
        call->recorder->close();
    return result;
}

static int handle_completion(const MpiCall *call, Layout layout)
{
    TakenRequests requests;
    requests_take(&requests, ARGUMENT(MPI_Request *, layout.requests),
                  layout.count == NONE ? 1 : ARGUMENT(int, layout.count));
    MPI_Status few[FEW_REQUESTS];
    MPI_Status *spare =
        requests.count > FEW_REQUESTS ? malloc((size_t)requests.count * sizeof *spare) : few;
    int result =
        requests.count && spare ? complete(call, &layout, &requests, spare) : handle_plain(call);
    if (spare != few)
        free(spare);
    requests_put_back(&requests);
    return result;
}

int handle_wait(const MpiCall *call)
{
    return handle_completion(call, (Layout){NONE, 0, NONE, NONE, NONE, 1, false});
}

int handle_test(const MpiCall *call)
{
    return handle_completion(call, (Layout){NONE, 0, 1, NONE, NONE, 2, true});
}

int handle_waitall(const MpiCall *call)
{
    return handle_completion(call, (Layout){0, 1, NONE, NONE, NONE, 2, false});
}

int handle_testall(const MpiCall *call)
{
    return handle_completion(call, (Layout){0, 1, 2, NONE, NONE, 3, true});
}

int handle_waitany(const MpiCall *call)
{
    return handle_completion(call, (Layout){0, 1, NONE, NONE, 2, 3, false});
}

int handle_testany(const MpiCall *call)
{
    return handle_completion(call, (Layout){0, 1, 3, NONE, 2, 4, true});
}

int handle_waitsome(const MpiCall *call)
{
    return handle_completion(call, (Layout){0, 1, NONE, 2, 3, 4, false});
}

int handle_testsome(const MpiCall *call)
{
    return handle_completion(call, (Layout){0, 1, NONE, 2, 3, 4, true});
}
