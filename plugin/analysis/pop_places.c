#include "analysis/pop_places.h"

#include "run/names.h"

#define NO_UNIT UINT32_MAX
/* A stretch of time is the place of a loss if it has most of it, at several times the rest's rate.
 */
#define PERIOD_SHARE 0.6
#define PERIOD_CONTRAST 3
#define PERIOD_LENGTH_SHARE 0.8 /* at most, of the run */

/* The threads of an imbalance, in the units that are compared: ranks, or single threads. */
typedef struct {
    const PopRun *run;
    const PopWalk *walk;
    const uint32_t *rows; /* the place in the run's regions of each row of the sums */
    Loss loss;
    uint32_t *units, *sizes; /* by thread: its unit's first thread; and that unit's threads */
    uint32_t unit_count;
} Comparison;

static bool has_regions(const PopWalk *walk)
{
    return walk->selection->grouping.rule >= GROUP_BY_NESTING;
}

static int compare_rows(const void *a, const void *b, void *data)
{
    const RegionSums *sums = data;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    Exact left_ns = region_sums_row(sums, left)[SUM_NS];
    Exact right_ns = region_sums_row(sums, right)[SUM_NS];
    if (left_ns != right_ns)
        return left_ns > right_ns ? -1 : 1;
    return sums->regions.at[left] < sums->regions.at[right] ? -1 : 1;
}

/* Fills `rows` too. */
static void list_regions(PopRun *run, const PopWalk *walk, uint32_t *rows)
{
    const RegionSums *sums = &walk->sums;
    const Grouping *grouping = &walk->selection->grouping;
    pool_auto uint32_t *order = pool_array(sums->pool, uint32_t, sums->regions.count);
    for (uint32_t i = 0; i < sums->regions.count; i++)
        order[i] = i;
    g_qsort_with_data(order, (int)sums->regions.count, sizeof *order, compare_rows, (void *)sums);
    run->region_title = g_strdup(grouping->title);
    run->regions_end_in_calls = grouping->rule == GROUP_BY_CALL_SITE;
    for (uint32_t i = 0; i < sums->regions.count; i++) {
        int64_t key = sums->regions.at[order[i]];
        char *name = grouping_region_name(grouping, key);
        bool is_named = !region_is_unnamed(grouping, key) && !name_is_unresolved(name);
        rows[order[i]] = i;
        column_push(
            sums->pool, &run->regions,
            (PopRegion){name, is_named,
                        pop_counts_of(walk->selection->counters, region_sums_row(sums, order[i])),
                        .longest_ns = NAN});
    }
    for (uint32_t thread = 0; thread < run->thread_count; thread++) {
        for (size_t i = 0; i < walk->cells[thread].count; i++) {
            const PopCell *cell = &walk->cells[thread].at[i];
            PopRegion *region = &run->regions.at[rows[intmap_get(&sums->rows, cell->region)]];
            if (cell->counts.time_ns > region->most_ns) {
                region->busiest = thread;
                region->most_ns = cell->counts.time_ns;
            }
            if (region->is_named && cell->inside_ns > 0)
                region->longest_ns =
                    fmax(region->longest_ns, MAX(cell->inside_ns, cell->counts.time_ns));
        }
    }
}

static void offer_region(PopRun *run, Loss loss, const PopRegion *region, double lost_ns)
{
    if (run->loads.lost_ns[loss] > 0)
        pop_place_offer(&run->places[loss], region, lost_ns / run->loads.lost_ns[loss]);
}

static void choose_units(Comparison *comparison)
{
    const Activities *activities = &comparison->walk->activities;
    const Run *run = activities->run;
    uint32_t uneven_rank = run_first_thread(run, comparison->run->loads.team.busiest);
    for (uint32_t i = 0; i < comparison->run->thread_count; i++) {
        uint32_t first = run_first_thread(run, i), unit = i;
        if (comparison->loss == LOSS_IMBALANCE && loads_is_in_team(activities, i))
            unit = first;
        if (!activities->threads[i].is_judged ||
            (comparison->loss == LOSS_OPENMP && first != uneven_rank))
            unit = NO_UNIT;
        comparison->units[i] = unit;
        if (unit != NO_UNIT)
            comparison->unit_count += comparison->sizes[unit]++ == 0;
    }
}

static uint32_t region_of_cell(const Comparison *comparison, const PopCell *cell)
{
    return comparison->rows[intmap_get(&comparison->walk->sums.rows, cell->region)];
}

/* Ranks wait for the one that is busiest over the run, but OpenMP threads wait in each region. */
static void find_uneven_region(PopRun *run, const Comparison *comparison)
{
    const PopWalk *walk = comparison->walk;
    pool_auto Spread *spreads = pool_array0(walk->sums.pool, Spread, run->regions.count);
    for (uint32_t thread = 0; thread < run->thread_count; thread++) {
        uint32_t unit = comparison->units[thread];
        for (size_t i = 0; unit != NO_UNIT && i < walk->cells[thread].count; i++) {
            const PopCell *cell = &walk->cells[thread].at[i];
            Spread *spread = &spreads[region_of_cell(comparison, cell)];
            double time_ns = cell->counts.time_ns / comparison->sizes[unit];
            spread->count = comparison->unit_count;
            spread->sum_ns += time_ns;
            if (comparison->loss == LOSS_OPENMP)
                spread->most_ns = MAX(spread->most_ns, MAX(time_ns, cell->inside_ns));
            else if (unit == run->loads.busy.busiest)
                spread->most_ns += time_ns;
        }
    }
    for (size_t i = 0; i < run->regions.count; i++)
        offer_region(run, comparison->loss, &run->regions.at[i], spread_excess_ns(&spreads[i]));
}

static void counts_add(PopCounts *sum, PopCounts more, double weight)
{
    sum->time_ns += more.time_ns * weight;
    sum->counted_ns += more.counted_ns * weight;
    sum->instructions += more.instructions * weight;
    sum->cycles += more.cycles * weight;
}

/* Sums each unit's work in the loss's region, or else in all that the loss can be in. */
static void sum_units(PopCounts *sums, const Comparison *comparison)
{
    const PopRun *run = comparison->run;
    const PopRegion *place = run->places[comparison->loss].region;
    for (uint32_t thread = 0; thread < run->thread_count; thread++) {
        uint32_t unit = comparison->units[thread];
        const PopCells *cells = &comparison->walk->cells[thread];
        if (unit == NO_UNIT)
            continue;
        double weight = 1.0 / comparison->sizes[unit];
        if (!place && comparison->loss == LOSS_IMBALANCE) {
            counts_add(&sums[unit], run->threads[thread].counts, weight);
            continue;
        }
        for (const PopCell *cell = cells->at; cell < cells->at + cells->count; cell++) {
            const PopRegion *region = &run->regions.at[region_of_cell(comparison, cell)];
            if (place ? region == place
                      : !region_is_unnamed(&comparison->walk->selection->grouping, cell->region))
                counts_add(&sums[unit], cell->counts, weight);
        }
    }
}

/* The busy units are those nearer to the busiest than to the mean. */
static PopImbalance compare_units(const Comparison *comparison)
{
    uint32_t count = comparison->run->thread_count;
    pool_auto PopCounts *sums = pool_array0(comparison->walk->sums.pool, PopCounts, count);
    sum_units(sums, comparison);
    Spread spread = {0};
    for (uint32_t i = 0; i < count; i++)
        if (comparison->units[i] == i)
            spread_add(&spread, i, sums[i].time_ns);
    double excess_ns = spread_excess_ns(&spread);
    bool explains =
        excess_ns >= LOSS_PLACE_SHARE * comparison->run->loads.lost_ns[comparison->loss];
    if (spread.most_ns <= spread.least_ns || !(explains || spread_is_uneven(&spread)))
        return (PopImbalance){0};
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    PopCounts busy = {0}, rest = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (comparison->units[i] != i)
            continue;
        bool is_busy = sums[i].time_ns >= spread.most_ns - excess_ns / 2;
        counts_add(is_busy ? &busy : &rest, sums[i], 1);
        if (is_busy)
            g_array_append_val(threads, i);
    }
    double time_ratio =
        busy.time_ns / threads->len / (rest.time_ns / (spread.count - threads->len));
    /* Rates, since the counters may cover more of one side's time than of the other's. */
    double speed_ratio =
        busy.instructions / busy.counted_ns / (rest.instructions / rest.counted_ns);
    double frequency_ratio = busy.cycles / busy.counted_ns / (rest.cycles / rest.counted_ns);
    return (PopImbalance){threads, time_ratio, time_ratio * speed_ratio,
                          speed_ratio / frequency_ratio, frequency_ratio};
}

/* Extrae's readers of uncore counters are an application of their own. */
static bool is_one_application(const Run *run)
{
    const Header *header = run->trace->header;
    for (uint32_t i = 0; i < header->thread_count; i++)
        if (run->threads[i].kind == THREAD_CPU &&
            header->tasks[header->thread_tasks[i]].application > 0)
            return false;
    return true;
}

static void place_imbalance(PopRun *run, const PopWalk *walk, const uint32_t *rows, Loss loss)
{
    pool_auto uint32_t *units = pool_array(walk->sums.pool, uint32_t, run->thread_count);
    pool_auto uint32_t *sizes = pool_array0(walk->sums.pool, uint32_t, run->thread_count);
    Comparison comparison = {run, walk, rows, loss, units, sizes};
    choose_units(&comparison);
    if (loss == LOSS_IMBALANCE)
        run->compares_ranks = comparison.unit_count == run->loads.rank_count &&
                              is_one_application(walk->activities.run);
    if (has_regions(walk))
        find_uneven_region(run, &comparison);
    run->places[loss].imbalance = compare_units(&comparison);
}

/* The row of periods that loses most beyond the run's mean rate. */
static Span find_worst_periods(const PopRun *run, Loss loss)
{
    double all_lost_ns = 0, all_ns = 0;
    for (uint32_t i = 0; i < run->period_count; i++) {
        all_lost_ns += run->periods[i].lost_ns[loss];
        all_ns += run->periods[i].elapsed_ns;
    }
    Span worst = {0};
    double worst_ns = 0;
    for (uint32_t first = 0; first < run->period_count; first++) {
        double lost_ns = 0, time_ns = 0;
        for (uint32_t last = first; last < run->period_count; last++) {
            lost_ns += run->periods[last].lost_ns[loss];
            time_ns += run->periods[last].elapsed_ns;
            double beyond_ns = lost_ns - all_lost_ns * time_ns / all_ns;
            if (!(beyond_ns > worst_ns))
                continue;
            worst_ns = beyond_ns;
            bool stands_out =
                lost_ns >= PERIOD_SHARE * MAX(all_lost_ns, run->loads.lost_ns[loss]) &&
                time_ns <= PERIOD_LENGTH_SHARE * all_ns &&
                lost_ns / time_ns >= PERIOD_CONTRAST * (all_lost_ns - lost_ns) / (all_ns - time_ns);
            worst = stands_out
                        ? (Span){span_period(run->range.judged, first, run->period_count).begin_ns,
                                 span_period(run->range.judged, last, run->period_count).end_ns}
                        : (Span){0};
        }
    }
    return worst;
}

void pop_find_places(PopRun *run, const PopWalk *walk)
{
    pool_auto uint32_t *rows = pool_array(walk->sums.pool, uint32_t, walk->sums.regions.count);
    if (has_regions(walk))
        list_regions(run, walk, rows);
    for (Loss loss = 0; loss < LOSS_COUNT; loss++)
        run->places[loss].when = find_worst_periods(run, loss);
    /* Then the bursts are not the work that the threads wait for. */
    if (run->devices.count > 0 || (run->is_burst_mode && !pop_covers_run(run, run->counts.time_ns)))
        return;
    for (const PopRegion *region = run->regions.at; region < run->regions.at + run->regions.count;
         region++)
        if (run->loads.openmp_rank_count == 0)
            offer_region(run, LOSS_COMMUNICATION, region, region->longest_ns - region->most_ns);
    place_imbalance(run, walk, rows, LOSS_IMBALANCE);
    /* Other regions do not set a rank's parallel work apart from its serial work. */
    if (run->loads.team.count > 1 && g_strcmp0(walk->selection->grouping.name, "openmp") == 0)
        place_imbalance(run, walk, rows, LOSS_OPENMP);
}
