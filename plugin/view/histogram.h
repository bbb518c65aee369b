/* A histogram: for each row, the statistic of the cells that have a sample. */
#pragma once

#include "view/axis.h"

enum {
    HISTOGRAM_CELLS_MAX = 1 << 28 /* rows x columns x the planes that have a sample */
};

typedef struct {
    int64_t key; /* the pair_key of its plane and column */
    double value;
} Entry;

typedef struct {
    uint32_t object, named_object;
    COLUMN(Entry) entries; /* by key */
} HistogramRow;

typedef struct {
    const View *view;
    Axis columns, planes;
    HistogramRow *rows;
    uint32_t row_count;
    bool *plane_is_filled;
} Histogram;

/* The view's result is a histogram, and must outlive this one. */
MUST_CHECK Histogram *histogram_compute(const View *view, GError **error);
void histogram_free(Histogram *histogram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Histogram, histogram_free)

typedef struct {
    bool hides_empty_columns, selected_plane_only;
    int decimals;
} HistogramStyle;

/* As paramedir's text. */
MUST_CHECK bool histogram_write(const Histogram *histogram, const Job *job, const char *path,
                                HistogramStyle style, GError **error);
