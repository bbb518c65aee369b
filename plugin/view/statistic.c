/* The order of operations is Paraver's, so that the last digit and each 0/0 come out the same. */
#include "view/statistic.h"

#include <math.h>
#include <string.h>

/* The table gives all statistics one form. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Defines the `add` of a statistic whose cells hold a sum and a weight. */
#define ADDER(name, to_sum, to_weight)                                                             \
    static void name(Cell *cell, Sample sample, const CellUnits *units)                            \
    {                                                                                              \
        cell->sum += (to_sum);                                                                     \
        cell->weight += (to_weight);                                                               \
    }

ADDER(add_time, sample.ticks, 1)
ADDER(add_time_not_zero, sample.control != 0 ? sample.ticks : 0, 1)
ADDER(add_one, 1, 1)
ADDER(add_one_not_zero, sample.value != 0, 1)
ADDER(add_value, sample.value, 1)
ADDER(add_value_not_zero, sample.value, sample.value != 0)
ADDER(add_integral, convert(units->data, sample.ticks) * fabs(sample.value), 1)
ADDER(add_by_time, sample.value *sample.ticks, sample.ticks)
ADDER(add_by_time_not_zero, sample.value *sample.ticks, sample.value != 0 ? sample.ticks : 0)

static void add_time_and_square(Cell *cell, Sample sample, const CellUnits *units)
{
    double time = convert(units->control, sample.ticks);
    *cell = (Cell){cell->sum + time, cell->weight + 1, cell->squares + time * time};
}

static void keep_largest(Cell *cell, Sample sample, const CellUnits *units)
{
    if (sample.value > cell->sum)
        cell->sum = sample.value;
}

/* In Paraver, 0 also means that there is no least value yet. */
static void keep_least(Cell *cell, Sample sample, const CellUnits *units)
{
    if (cell->sum == 0 || sample.value < cell->sum)
        cell->sum = sample.value;
}

static void keep_least_not_zero(Cell *cell, Sample sample, const CellUnits *units)
{
    if (cell->sum == 0 || sample.value != 0)
        keep_least(cell, sample, units);
}

static double sum(const Cell *cell, const CellUnits *units)
{
    return cell->sum;
}

static double mean(const Cell *cell, const CellUnits *units)
{
    return cell->sum / cell->weight;
}

static double mean_or_zero(const Cell *cell, const CellUnits *units)
{
    return cell->weight == 0 ? 0 : mean(cell, units);
}

static double total_time(const Cell *cell, const CellUnits *units)
{
    return convert(units->control, cell->sum);
}

static double mean_time(const Cell *cell, const CellUnits *units)
{
    return total_time(cell, units) / cell->weight;
}

static double percent_of_period(const Cell *cell, const CellUnits *units)
{
    return cell->sum * 100 / units->period_ticks;
}

static double deviation(const Cell *cell, const CellUnits *units)
{
    return sqrt(fabs(cell->squares / cell->weight - mean(cell, units) * mean(cell, units)));
}

const Statistic *statistic_find(const char *name)
{
    static const Statistic statistics[] = {
        {"Time", add_time, total_time},
        {"% Time", add_time},
        {"% Time Not Zero", add_time_not_zero},
        {"% Window Time", add_time, percent_of_period},
        {"# Bursts", add_one, sum},
        {"% # Bursts", add_one},
        {"# Bursts != 0", add_one_not_zero, sum},
        {"Integral", add_integral, sum},
        {"Average value", add_by_time, mean},
        {"Average value != 0", add_by_time_not_zero, mean_or_zero},
        {"Maximum", keep_largest, sum},
        {"Minimum", keep_least_not_zero, sum},
        {"Average Burst Time", add_time, mean_time},
        {"Stdev Burst Time", add_time_and_square, deviation},
        {"Average per Burst", add_value, mean},
        {"Average per Burst != 0", add_value_not_zero, mean},
        {"Sum bursts", add_value, sum},
        {"#Sends", add_one, sum, SAMPLES_SENDS},
        {"#Receives", add_one, sum, SAMPLES_RECEIVES},
        {"Bytes sent", add_value, sum, SAMPLES_SENDS},
        {"Bytes received", add_value, sum, SAMPLES_RECEIVES},
        {"Average bytes sent", add_value, mean, SAMPLES_SENDS},
        {"Average bytes received", add_value, mean, SAMPLES_RECEIVES},
        {"Minimum bytes sent", keep_least, sum, SAMPLES_SENDS},
        {"Minimum bytes received", keep_least, sum, SAMPLES_RECEIVES},
        {"Maximum bytes sent", keep_largest, sum, SAMPLES_SENDS},
        {"Maximum bytes received", keep_largest, sum, SAMPLES_RECEIVES},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(statistics); i++)
        if (strcmp(statistics[i].name, name) == 0)
            return &statistics[i];
    return NULL;
}

void totals_add(Totals *totals, double value)
{
    if (totals->count++ == 0)
        totals->maximum = -G_MAXDOUBLE;
    totals->sum += value;
    totals->squares += value * value;
    if (value > totals->maximum)
        totals->maximum = value;
    if (value != 0 && value < (totals->minimum == 0 ? G_MAXDOUBLE : totals->minimum))
        totals->minimum = value;
}

double totals_summary(const Totals *totals, Summary summary)
{
    double count = MAX(totals->count, 1), average = totals->sum / count;
    double variance = (totals->squares - count * (average * average)) / count;
    switch (summary) {
    case SUMMARY_TOTAL:
        return totals->sum;
    case SUMMARY_AVERAGE:
        return average;
    case SUMMARY_MAXIMUM:
        return totals->maximum;
    case SUMMARY_MINIMUM:
        return totals->minimum;
    case SUMMARY_DEVIATION:
        return sqrt(variance < 0 ? -variance : variance);
    default:
        return average / totals->maximum;
    }
}
