/* How long this CPU takes over the instructions that make carried chains and fill the divider. */
#pragma once

#include <stdint.h>

/* In picoseconds. The two-element arrays are for double and single precision. */
typedef struct {
    uint32_t cycle; /* the latency of an integer addition */
    uint32_t multiply_integer, load, add, multiply, fused;
    uint32_t divide[2], root[2];
    /* The time between independent ones, for each width of counts.h. */
    uint32_t divide_gap[2][4], root_gap[2][4];
    uint32_t divide_integer_gap;
} Timings;

/* Takes about 0.3 ms, and leaves the floating-point state as it was. */
void timings_measure(Timings *timings);
