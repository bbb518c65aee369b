/* The time of the selected bursts, on a logarithmic grid of intensity and GFLOP/s. */
#pragma once

#include "roofline/roofline.h"

enum {
    DENSITY_CELLS_PER_OCTAVE = 6,
    DENSITY_OCTAVES = 20, /* on each side of 1; the outermost cells take all that lies beyond */
    DENSITY_CELLS = 2 * DENSITY_OCTAVES * DENSITY_CELLS_PER_OCTAVE,
};

typedef struct {
    uint64_t time_ns[DENSITY_CELLS][DENSITY_CELLS]; /* by intensity, then GFLOP/s */
    uint64_t placed_ns;
} Density;

/* Free it with g_free. */
Density *density_new(const Roofline *roofline);

/* The time in the fullest cell. */
uint64_t density_most_ns(const Density *density);

/* log2 of the value at a cell's lower edge. */
static inline double density_edge_log2(int cell)
{
    return (double)cell / DENSITY_CELLS_PER_OCTAVE - DENSITY_OCTAVES;
}
