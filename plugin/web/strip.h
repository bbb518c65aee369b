/* The timeline under the plot: when and on which threads the dots ran. */
#pragma once

#include "web/dots.h"

typedef struct {
    double begin_ns, end_ns;
    uint32_t columns, rows; /* with fewer rows than lanes, neighbours share a row */
    bool by_roof;           /* or in the dots' own colours */
    Pick pick;
} StripView;

/* A raster. A pixel with any picked time shows that, so no picked burst is too short to see. */
json_t *strip_json(const Dots *dots, const StripView *view, const Job *job);
