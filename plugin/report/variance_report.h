/* Variance as text and tables. Times are those of the trace as given, even if it is a cut. */
#pragma once

#include "analysis/variance.h"
#include "base/facts.h"
#include "base/output.h"
#include "base/table.h"

typedef enum {
    RANKING_THREADS,
    RANKING_NODES,
    RANKING_PERIODS,
    RANKING_SITES,
    RANKING_COUNT,
} Ranking;

/* What was compared, what was lost, and the findings. */
Facts *variance_facts(const Variance *variance);
/* The first `rows_max`: sites by lost time, and the others slowest first. */
Table *variance_ranking(const Variance *variance, Ranking ranking, size_t rows_max);
/* A row for each thread and period that has compared bursts. */
MUST_CHECK bool variance_write_csv(const Variance *variance, Output *output, GError **error);
json_t *variance_json(const Variance *variance);
