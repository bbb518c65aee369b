#include "record/mpi/polls.h"

#include "record/mpi/handlers.h"

#include <sys/param.h>

enum {
    /*
     * A spin is so many failed polls in a row, with hardly more time between them than in them.
     * Each poll earns credit, up to a limit, and the gaps use it up.
     */
    SPIN_MISSES = 16,
    CREDIT_NS_MAX = 500,
};

Poll poll_begin(const MpiCall *call)
{
    MpiThread *thread = call->thread;
    int64_t now_ns = call->recorder->now_ns();
    thread->credit_ns -= now_ns - thread->miss_end_ns;
    if (thread->credit_ns < 0)
        thread->close_misses = thread->credit_ns = 0;
    return (Poll){now_ns, thread->close_misses >= SPIN_MISSES && call->recorder->continue_spin()};
}

void poll_miss(const MpiCall *call, Poll poll)
{
    MpiThread *thread = call->thread;
    int64_t end_ns = call->recorder->now_ns();
    thread->credit_ns = MIN(thread->credit_ns + (end_ns - poll.begin_ns) * 5 / 4, CREDIT_NS_MAX);
    thread->misses++;
    if (!poll.is_in_spin && ++thread->close_misses >= SPIN_MISSES) {
        poll.is_in_spin = call_mark_begin(call, 0) != 0;
        thread->spin_number = call->number;
        end_ns = call->recorder->now_ns();
    }
    thread->miss_end_ns = end_ns;
    if (poll.is_in_spin)
        call->recorder->pause_spin(end_ns);
}

int64_t poll_hit(const MpiCall *call, Poll poll)
{
    call->thread->close_misses = 0;
    if (poll.is_in_spin && call->thread->spin_number == call->number)
        return poll.begin_ns;
    if (poll.is_in_spin)
        call->recorder->pause_spin(poll.begin_ns);
    return call_mark_begin(call, poll.begin_ns);
}
