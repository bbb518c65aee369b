/* The waits and tests, in which the receives of requests end. */
#include "record/mpi/handlers.h"
#include "record/mpi/transfers.h"

#include <stdlib.h>
#include <string.h>

enum {
    NONE = -1,
    FEW_REQUESTS = 32,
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

static int count_done(const MpiCall *call, const Layout *layout, int count)
{
    if (layout->flag != NONE && !*ARGUMENT(int *, layout->flag))
        return 0;
    if (layout->done_count != NONE)
        return *ARGUMENT(int *, layout->done_count) == MPI_UNDEFINED
                   ? 0
                   : *ARGUMENT(int *, layout->done_count);
    return layout->indices != NONE ? *ARGUMENT(int *, layout->indices) != MPI_UNDEFINED : count;
}

static void end_request(const MpiCall *call, MPI_Request request, const MPI_Status *status,
                        bool is_recorded)
{
    Transfer transfer;
    int is_cancelled = 0;
    if (!request_end(request, false, &transfer) || !transfer.is_active || !is_recorded)
        return;
    PMPI_Test_cancelled(status, &is_cancelled);
    if (!is_cancelled)
        transfer_record_receive(call, &transfer, status);
}

/* `requests` is a copy, since MPI overwrites those that it completes. */
static int complete(const MpiCall *call, const Layout *layout, int count,
                    const MPI_Request *requests, MPI_Status *spare)
{
    const MPI_Status *statuses = call_keep_status(call, layout->statuses, spare);
    int64_t begin_ns = layout->is_poll ? call->recorder->now_ns() : call_mark_begin(call, 0);
    int result = mpi_call_library(call);
    int done = result == MPI_SUCCESS ? count_done(call, layout, count) : 0;
    if (layout->is_poll && !done) {
        call_miss();
        return result;
    }
    if (layout->is_poll)
        call_mark_begin(call, begin_ns);
    bool is_recorded = call_return(call);
    for (int i = 0; i < done; i++)
        end_request(call,
                    requests[layout->indices == NONE ? i : ARGUMENT(int *, layout->indices)[i]],
                    &statuses[i], is_recorded);
    if (is_recorded)
        call->recorder->close();
    return result;
}

static int handle_completion(const MpiCall *call, Layout layout)
{
    int count = layout.count == NONE ? 1 : ARGUMENT(int, layout.count);
    MPI_Request few_requests[FEW_REQUESTS], *requests = few_requests;
    MPI_Status few_statuses[FEW_REQUESTS], *statuses = few_statuses;
    if (count > FEW_REQUESTS) {
        requests = malloc((size_t)count * sizeof(MPI_Request));
        statuses = malloc((size_t)count * sizeof *statuses);
    }
    const MPI_Request *given = ARGUMENT(MPI_Request *, layout.requests);
    bool can_follow = count > 0 && given && requests && statuses;
    if (can_follow)
        memcpy((void *)requests, (const void *)given, (size_t)count * sizeof(MPI_Request));
    int result =
        can_follow ? complete(call, &layout, count, requests, statuses) : handle_plain(call);
    if (count > FEW_REQUESTS) {
        free((void *)requests);
        free(statuses);
    }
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
