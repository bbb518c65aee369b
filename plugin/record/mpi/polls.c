#include "record/mpi/polls.h"

#include "record/mpi/handlers.h"

enum {
    /* A spin has so many misses in a row, with no more between them than this, or than one takes.
     */
    SPIN_MISSES = 16,
    SPIN_GAP_NS = 200,
};

Poll poll_begin(const MpiCall *call)
{
    MpiThread *thread = call->thread;
    int64_t now_ns = call->recorder->now_ns(), gap_ns = now_ns - thread->miss_end_ns;
    if (gap_ns > SPIN_GAP_NS && gap_ns > thread->miss_ns)
        thread->close_misses = 0;
    return (Poll){now_ns, thread->close_misses > 0 && call->recorder->continue_spin()};
}

void poll_miss(const MpiCall *call, Poll poll)
{
    MpiThread *thread = call->thread;
    int64_t end_ns = call->recorder->now_ns();
    thread->miss_ns = end_ns - poll.begin_ns;
    thread->misses++;
    if (!poll.is_in_spin && ++thread->close_misses >= SPIN_MISSES) {
        poll.is_in_spin = call_mark_begin(call, 0) != 0;
        end_ns = call->recorder->now_ns();
    }
    thread->miss_end_ns = end_ns;
    if (poll.is_in_spin)
        call->recorder->pause_spin(end_ns);
}

int64_t poll_hit(const MpiCall *call, Poll poll)
{
    call->thread->close_misses = 0;
    return poll.is_in_spin ? poll.begin_ns : call_mark_begin(call, poll.begin_ns);
}
