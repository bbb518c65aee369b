#include "record/count/fine.h"

#include "record/count/copy.h"
#include "record/count/system.h"

#include <linux/futex.h>
#include <signal.h>
#include <sys/param.h>

enum {
    /* The mean interval doubles each time that the thread's CPU time has grown fourfold. */
    FIRST_INTERVAL_NS = 500000,
    FIRST_STRETCH_NS = 500000000,
    LAST_INTERVAL_NS = 2000000,
    TICKS_AN_INTERVAL = 8, /* in a virtual machine, setting a timer takes as long as a tick */
    /* Each stop shifts a little time between loops, so a thread that stops often rests for longer.
     */
    FIRST_REST_NS = 2000000,
    LAST_REST_NS = 256000000,
    DELIVERY_NS_MAX = 100000, /* a later tick has waited for the CPU or for the program */
    WAKINGS_MAX = 16,         /* in one interval; each goes through the dispatcher */
};

static void set_timer(Fine *fine, int64_t interval_ns)
{
    struct itimerspec times = {{0, interval_ns}, {0, interval_ns}};
    fine->is_running = interval_ns > 0;
    fine->interval_ns = interval_ns;
    if (fine->is_running)
        fine->due_ns = system_clock_ns(CLOCK_MONOTONIC) + interval_ns;
    system_call(SYS_timer_settime, fine->timer, 0, (long)&times, 0);
    count_slots.watched =
        fine->is_running ? watched_system_calls.in_fine_ticks : watched_system_calls.always;
}

static bool make_timer(Copier *copier)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = count_process.fine_signal};
    event._sigev_un._tid = copier->tid;
    return copier->fine.has_timer = system_call(SYS_timer_create, CLOCK_MONOTONIC, (long)&event,
                                                (long)&copier->fine.timer, 0) == 0;
}

/* The recorder stands in front of those that are set in the usual way, and stops the timer. */
static bool has_unknown_handler(void)
{
    for (int number = 1; number < NSIG; number++) {
        uintptr_t action[4] = {0}; /* the kernel's: its handler comes first */
        system_call(SYS_rt_sigaction, number, 0, (long)action, sizeof(uint64_t));
        if (action[0] > (uintptr_t)SIG_IGN && !mapping_holds(&count_process.recorder, action[0]))
            return true;
    }
    return false;
}

static void rest(Fine *fine, int64_t cpu_ns)
{
    bool ran_long = fine->is_running && cpu_ns - fine->begin_ns > LAST_REST_NS / 4;
    fine->rest_ns = ran_long ? 0 : MIN(2 * fine->rest_ns + FIRST_REST_NS, LAST_REST_NS);
    fine->rest_end_ns = cpu_ns + fine->rest_ns;
}

/* Threads wait for each other's ticks, and share the sampling, so more threads take fewer each. */
static int64_t choose_interval_ns(const Copier *copier)
{
    int64_t interval_ns = FIRST_INTERVAL_NS;
    for (int64_t end_ns = FIRST_STRETCH_NS; end_ns < copier->tick_cpu_ns; end_ns *= 4)
        interval_ns *= 2;
    return interval_ns > LAST_INTERVAL_NS
               ? interval_ns
               : interval_ns * MAX(copiers_count_busy(copier->tick_ns), 1);
}

int64_t fine_take_delivery_ns(Fine *fine)
{
    int64_t late_ns = fine->is_running ? system_clock_ns(CLOCK_MONOTONIC) - fine->due_ns : -1;
    if (late_ns < 0)
        return 0;
    fine->due_ns += (late_ns / fine->interval_ns + 1) * fine->interval_ns;
    return late_ns < DELIVERY_NS_MAX ? late_ns : 0;
}

void fine_tick(Copier *copier, const Block *block)
{
    Fine *fine = &copier->fine;
    int64_t cpu_ns = copier->tick_cpu_ns, interval_ns = choose_interval_ns(copier);
    if (!block || interval_ns > LAST_INTERVAL_NS || !count_process.fine_signal) {
        fine_stop(copier);
        return;
    }
    /* In such a block the thread may be past its check of the call. */
    if (!fine->is_running && (block->calls_system || cpu_ns < fine->rest_end_ns ||
                              (!fine->has_timer && !make_timer(copier))))
        return;
    if (!fine->is_running && has_unknown_handler()) {
        rest(fine, cpu_ns);
        return;
    }
    fine->wakings = 0;
    if (!fine->is_running)
        fine->begin_ns = cpu_ns;
    else if (++fine->ticks % TICKS_AN_INTERVAL != 0)
        return;
    set_timer(fine, count_vary(interval_ns, cpu_ns));
}

void fine_stop(Copier *copier)
{
    Fine *fine = &copier->fine;
    if (!fine->is_running)
        return;
    rest(fine, copier->tick_cpu_ns);
    set_timer(fine, 0);
}

void fine_before_system_call(Copier *copier, unsigned number, uint64_t operation)
{
    bool wakes = number == SYS_futex && (operation & FUTEX_CMD_MASK) == FUTEX_WAKE;
    if (!wakes || ++copier->fine.wakings > WAKINGS_MAX)
        fine_stop(copier);
}

void fine_reset(Copier *copier)
{
    if (copier->fine.has_timer)
        system_call(SYS_timer_delete, copier->fine.timer, 0, 0, 0);
    copier->fine = (Fine){0};
    count_slots.watched = watched_system_calls.always;
}
