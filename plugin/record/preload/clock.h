/* The recorder's time: the monotonic clock, read cheaply. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t clock_read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/*
 * Two readings of the system's clock would be most of what a call costs. So for 100 us after one,
 * a thread adds the CPU's ticks to it instead, at the rate that it has measured.
 */
typedef struct {
    uint64_t base_ticks, usable_ticks;
    int64_t base_ns;
    uint64_t ns_per_tick; /* times 2^32 */
    uint64_t first_ticks;
    int64_t first_ns;
} Clock;

/* Once a process. */
void clock_start(void);
int64_t clock_synchronise(Clock *clock);

static inline uint64_t clock_ticks(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

/* It may step back by some nanoseconds. A signal handler must not interrupt it for the same clock.
 */
static inline int64_t clock_now_ns(Clock *clock)
{
    uint64_t ticks = clock_ticks() - clock->base_ticks;
    return ticks < clock->usable_ticks
               ? clock->base_ns + (int64_t)(ticks * clock->ns_per_tick >> 32)
               : clock_synchronise(clock);
}
