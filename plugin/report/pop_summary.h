/* What is said of the POP metrics in words. */
#pragma once

#include "analysis/pop.h"
#include "base/facts.h"

enum {
    POP_NAME_CHARACTERS = 50,
};

/* The largest loss of the largest run with its place, its imbalances, and the range of each run. */
Facts *pop_summary(const Pop *pop);
/* The kind of metrics, the traces, and their notes. */
Facts *pop_remarks(const Pop *pop);

/* Whether the efficiency over time is known, and tells something. */
bool pop_shows_periods(const PopRun *run);
