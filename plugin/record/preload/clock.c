#include "record/preload/clock.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum {
    USABLE_NS = 100000,
    CALIBRATION_NS = 1000000,
    READING_TICKS_MAX = 500, /* a reading that took longer was interrupted */
};

static bool ticks_are_steady;

/* The kernel has checked the time-stamp counter, if its own clock runs on it. */
void clock_start(void)
{
    char source[8] = "";
    int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                    O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    ticks_are_steady = read(file, source, sizeof source - 1) > 0 && strcmp(source, "tsc\n") == 0;
    close(file);
}

int64_t clock_synchronise(Clock *clock)
{
    uint64_t before = clock_ticks();
    int64_t now_ns = clock_read_ns(CLOCK_MONOTONIC);
    uint64_t ticks = clock_ticks();
    if (!ticks_are_steady || ticks - before > READING_TICKS_MAX)
        return now_ns;
    ticks -= (ticks - before) / 2;
    if (!clock->first_ns)
        *clock = (Clock){.first_ticks = ticks, .first_ns = now_ns};
    if (now_ns - clock->first_ns < CALIBRATION_NS || ticks <= clock->first_ticks)
        return now_ns;
    double ns_per_tick = (double)(now_ns - clock->first_ns) / (double)(ticks - clock->first_ticks);
    clock->base_ticks = ticks;
    clock->base_ns = now_ns;
    clock->ns_per_tick = (uint64_t)(ns_per_tick * 0x1p32);
    clock->usable_ticks = (uint64_t)(USABLE_NS / ns_per_tick);
    return now_ns;
}
