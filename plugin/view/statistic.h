/* What a histogram's cells can show, and the summaries below them. */
#pragma once

#include "view/level.h"

/* A stretch of time in which a row's windows keep their values; or a message, of `value` bytes. */
typedef struct {
    double ticks, control, value;
} Sample;

/* A zeroed cell is empty. */
typedef struct {
    double sum, weight, squares;
} Cell;

typedef struct {
    Conversion control, data;
    double period_ticks;
} CellUnits;

typedef enum {
    SAMPLES_TIME,
    SAMPLES_SENDS,
    SAMPLES_RECEIVES,
} Samples;

typedef struct {
    const char *name;
    void (*add)(Cell *cell, Sample sample, const CellUnits *units);
    /* NULL makes the cell its percentage of the sum over its row. */
    double (*finish)(const Cell *cell, const CellUnits *units);
    Samples samples;
} Statistic;

/* NULL if there is none of that name. */
const Statistic *statistic_find(const char *name);

typedef enum {
    SUMMARY_TOTAL,
    SUMMARY_AVERAGE,
    SUMMARY_MAXIMUM,
    SUMMARY_MINIMUM,
    SUMMARY_DEVIATION,
    SUMMARY_BALANCE, /* average over maximum */
    SUMMARY_COUNT,
} Summary;

/* Of the cells of one column or row that have a sample. Zeroed, it has none. */
typedef struct {
    double count, sum, squares, maximum, minimum;
} Totals;

void totals_add(Totals *totals, double value);
double totals_summary(const Totals *totals, Summary summary);
