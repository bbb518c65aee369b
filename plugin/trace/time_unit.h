/* The units of time that Paraver names in views, CSV windows and the Run menu's files. */
#pragma once

typedef struct {
    const char *name, *symbol, *bandwidth_symbol;
    double length_ns;
} TimeUnit;

/* NULL unless `name` is one of Nanoseconds to Days, in any case. */
const TimeUnit *time_unit_find(const char *name);
