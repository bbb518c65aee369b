/* Under MPI a rank labels the part of the file that it parsed, so it needs that part's bursts. */
#pragma once

#include "roofline/points.h"

/* A burst's two labels, as flags. */
enum {
    LABEL_AT_BEGIN = 1,
    LABEL_AT_END = 2,
};

typedef COLUMN(uint8_t) LabelFlags;

/*
 * The bursts that have a label in this rank's part. Fills `elsewhere`, one column a thread, with
 * the labels of each that are not this rank's to write. Needs the trace's origins.
 */
Points *label_fetch_bursts(const Points *owned, LabelFlags *elsewhere);
