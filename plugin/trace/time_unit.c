#include "trace/time_unit.h"

#include <glib.h>

const TimeUnit *time_unit_find(const char *name)
{
    static const TimeUnit units[] = {
        {"Nanoseconds", "ns", "GB/sec", 1},    {"Microseconds", "us", "MB/sec", 1e3},
        {"Milliseconds", "ms", "KB/sec", 1e6}, {"Seconds", "s", "bytes/sec", 1e9},
        {"Minutes", "m", "bytes/min", 60e9},   {"Hours", "h", "bytes/hour", 3600e9},
        {"Days", "d", "bytes/day", 86400e9},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(units[i].name, name) == 0)
            return &units[i];
    return NULL;
}
