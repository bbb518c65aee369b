#include "web/dots.h"

#include "base/sort.h"

#include <omp.h>

#define LOG10_OF_2 0.30102999566F
/* The share of the time that may lie beyond each side of the extent. */
#define EXTENT_SLIVER 0.0005

enum {
    RUN_DOTS_MAX = 4096,
    EXTENT_BINS_PER_DECADE = 10,
    EXTENT_DECADES = 20, /* on each side of 1 */
    EXTENT_BINS = 2 * EXTENT_DECADES * EXTENT_BINS_PER_DECADE,
};

/* Consecutive bursts of a thread, on their way to being one dot. */
typedef struct {
    RegionSums sums;
    uint32_t bursts;
    int64_t begin_ns, end_ns;
    Part longest;
} Bunch;

static int64_t walk_end_ns(const BurstWalk *walk)
{
    const Part *last = &walk->parts.at[walk->parts.count - 1];
    return last->begin_ns + last->duration_ns;
}

/* Overwrites the regions of the walk's parts, so that the bunch has one row of sums. */
static void bunch_add(Bunch *bunch, BurstWalk *walk)
{
    const Part *part = burst_walk_main_part(walk);
    if (bunch->bursts++ == 0) {
        bunch->begin_ns = walk->parts.at[0].begin_ns;
        bunch->longest = *part;
    }
    if (part->duration_ns > bunch->longest.duration_ns)
        bunch->longest = *part;
    bunch->end_ns = walk_end_ns(walk);
    for (size_t i = 0; i < walk->parts.count; i++)
        walk->parts.at[i].region = 0;
    region_sums_add(&bunch->sums, walk);
}

/* Gives the sum of the bunch's bursts, and empties it. */
static void bunch_take(Bunch *bunch, const Selection *selection, Region *region)
{
    region_from_sums(region, selection, region_sums_row(&bunch->sums, 0));
    memset(bunch->sums.cells.at, 0, bunch->sums.row_length * sizeof(Exact));
    bunch->bursts = 0;
}

static inline void dot_set_rates(Dot *dot, double flops, double bytes, double duration_ns)
{
    dot->gflops = (float)(flops / duration_ns);
    dot->gbs = (float)(bytes / duration_ns);
}

static inline void dot_place(Dot *dot)
{
    bool has_place = dot->gflops > 0 && !isnan(dot->gbs);
    dot->y = has_place ? log2f(dot->gflops) * LOG10_OF_2 : NAN;
    dot->x = !has_place     ? NAN
             : dot->gbs > 0 ? log2f(dot->gflops / dot->gbs) * LOG10_OF_2
                            : DOT_X_INFINITE;
}

/* `count` if none is above 0. */
static int largest_share(const double *shares, int count)
{
    int largest = count;
    for (int i = 0; i < count; i++)
        if (shares[i] > (largest < count ? shares[largest] : 0))
            largest = i;
    return largest;
}

static double burst_trait(const BurstWalk *walk, const Part *part, Trait trait)
{
    const Counters *counters = walk->selection->counters;
    const Counts *counts = &walk->burst->counts;
    double isas[ISA_COUNT], precisions[PRECISION_COUNT];
    switch (trait) {
    case TRAIT_ISA:
        counts_isa_shares(counters, counts, isas);
        return largest_share(isas, ISA_COUNT);
    case TRAIT_PRECISION:
        for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
            precisions[precision] = counts_precision_share(counters, counts, precision);
        return largest_share(precisions, PRECISION_COUNT);
    case TRAIT_LOAD_SHARE:
        return counts_load_share(counters, counts);
    default:
        return part->window_value;
    }
}

static double region_trait(const Region *region, const Part *part, Trait trait)
{
    return trait == TRAIT_ISA          ? largest_share(region->isa_shares, ISA_COUNT)
           : trait == TRAIT_PRECISION  ? largest_share(region->precision_shares, PRECISION_COUNT)
           : trait == TRAIT_LOAD_SHARE ? region->point.load_share
                                       : part->window_value;
}

static void fill_with_bursts(ThreadDots *dots, BurstWalk *walk, Trait trait, RegionSums *sums)
{
    const Burst *burst = walk->burst;
    while (burst_walk_next(walk)) {
        region_sums_add(sums, walk);
        const Part *part = burst_walk_main_part(walk);
        column_reserve(sums->pool, dots, 1);
        Dot *dot = &dots->at[dots->count++];
        *dot = (Dot){walk_end_ns(walk), walk->parts.at[0].begin_ns, part->region,
                     burst_trait(walk, part, trait), (float)walk->selected_ns};
        dot->threads = (uint16_t)burst_threads(walk->selection->counters, burst);
        dot_set_rates(dot, walk->work.flops, walk->work.bytes,
                      (double)(burst->end_ns - burst->begin_ns));
    }
}

static void push_bunch(ThreadDots *dots, Bunch *bunch, const Selection *selection, Trait trait)
{
    Region region;
    bunch_take(bunch, selection, &region);
    Dot dot = {bunch->end_ns, bunch->begin_ns, bunch->longest.region,
               region_trait(&region, &bunch->longest, trait), (float)region.time_ns};
    dot.threads = (uint16_t)region.point.threads;
    dot_set_rates(&dot, region.point.flops, region.point.bytes, region.point.duration_ns);
    column_push(bunch->sums.pool, dots, dot);
}

/* Counts a window's changes of value, so that two stretches of one value stay apart. */
typedef struct {
    size_t segment;
    int64_t changes;
} Stretches;

static int64_t stretch_at(Stretches *seen, const Window *window, uint32_t thread, int64_t time_ns)
{
    const Segments *segments = &window->threads[thread];
    for (; seen->segment < segments->count; seen->segment++) {
        const Segment *segment = &segments->at[seen->segment];
        if (segment->end_ns > time_ns)
            return 2 * seen->changes + (segment->begin_ns <= time_ns);
        bool goes_on = seen->segment + 1 < segments->count && segment[1].value == segment->value &&
                       segment[1].begin_ns - segment->end_ns <= window->rounding_ns;
        if (goes_on && segment[1].begin_ns > time_ns)
            return 2 * seen->changes + 1;
        seen->changes += !goes_on;
    }
    return 2 * seen->changes;
}

static void fill_with_bunches(ThreadDots *dots, BurstWalk *walk, uint32_t thread, uint32_t size,
                              Trait trait, RegionSums *sums)
{
    const Selection *selection = walk->selection;
    Bunch bunch = {0};
    Stretches seen = {0};
    int64_t stretch = 0;
    region_sums_init(&bunch.sums, selection);
    while (burst_walk_next(walk)) {
        region_sums_add(sums, walk);
        const Part *part = burst_walk_main_part(walk);
        int64_t middle_ns = part->begin_ns + part->duration_ns / 2, before = stretch;
        stretch = selection->window ? stretch_at(&seen, selection->window, thread, middle_ns)
                                    : part->region;
        bool is_full = size == BUNCH_ACCUMULATED ? stretch != before : bunch.bursts == size;
        if (is_full && bunch.bursts > 0)
            push_bunch(dots, &bunch, selection, trait);
        bunch_add(&bunch, walk);
    }
    if (bunch.bursts > 0)
        push_bunch(dots, &bunch, selection, trait);
    region_sums_clear(&bunch.sums);
}

static void fill_thread(ThreadDots *dots, BurstWalk *walk, const Selection *selection,
                        uint32_t thread, uint32_t bunch, Trait trait, RegionSums *sums)
{
    /* A copy, as neighbours in the array share a cache line. */
    ThreadDots own = {dots->at, 0, dots->capacity};
    burst_walk_restart(walk, selection, thread);
    if (bunch == 1) {
        /* In an MPI trace every other burst is Running. */
        if (own.capacity == 0)
            column_reserve(sums->pool, &own, selection->trace->threads[thread].lines.count / 2);
        fill_with_bursts(&own, walk, trait, sums);
    } else {
        fill_with_bunches(&own, walk, thread, bunch, trait, sums);
    }
    *dots = own;
}

static void list_runs(Dots *dots, const Selection *selection)
{
    Pool *pool = selection->trace->job->pool;
    dots->count = dots->runs.count = dots->lanes.count = 0;
    for (uint32_t thread = 0; thread < dots->thread_count; thread++) {
        if (!selection_has_thread(selection, thread))
            continue;
        const ThreadDots *own = &dots->threads[thread];
        uint32_t lane = (uint32_t)dots->lanes.count;
        for (size_t first = 0; first < own->count; first += RUN_DOTS_MAX) {
            uint32_t count = (uint32_t)MIN(own->count - first, RUN_DOTS_MAX);
            column_push(pool, &dots->runs, (DotRun){own->at + first, count, thread, lane});
        }
        column_push(pool, &dots->lanes, thread);
        dots->count += own->count;
    }
}

static inline int extent_bin(float power)
{
    return (int)CLAMP((power + EXTENT_DECADES) * EXTENT_BINS_PER_DECADE, 0, EXTENT_BINS - 1);
}

static LogRange trimmed_range(const uint64_t *times_ns)
{
    double all_ns = 0, so_far_ns = 0;
    for (int bin = 0; bin < EXTENT_BINS; bin++)
        all_ns += times_ns[bin];
    LogRange range = LOG_RANGE_EMPTY;
    for (int bin = 0; bin < EXTENT_BINS; bin++) {
        double below_ns = so_far_ns;
        so_far_ns += times_ns[bin];
        if (so_far_ns <= all_ns * EXTENT_SLIVER || below_ns >= all_ns * (1 - EXTENT_SLIVER))
            continue;
        range.low = MIN(range.low, (double)bin / EXTENT_BINS_PER_DECADE - EXTENT_DECADES);
        range.high = (double)(bin + 1) / EXTENT_BINS_PER_DECADE - EXTENT_DECADES;
    }
    return range;
}

/* Not a part of the walk, in which a thread has only one worker. */
static void place_dots(Dots *dots, const Job *job)
{
    uint64_t x_ns[EXTENT_BINS] = {0}, y_ns[EXTENT_BINS] = {0};
#pragma omp parallel num_threads(job_workers_for(job, dots->count))
#pragma omp for schedule(dynamic, dots_chunk(dots, job)) reduction(+ : x_ns, y_ns)
    for (size_t i = 0; i < dots->runs.count; i++) {
        DotRun run = dots->runs.at[i];
        for (Dot *dot = run.at; dot < run.at + run.count; dot++) {
            dot_place(dot);
            if (isnan(dot->y))
                continue;
            y_ns[extent_bin(dot->y)] += (uint64_t)dot->time_ns;
            if (dot->x < DOT_X_INFINITE)
                x_ns[extent_bin(dot->x)] += (uint64_t)dot->time_ns;
        }
    }
    dots->extent = (Box){trimmed_range(x_ns), trimmed_range(y_ns)};
}

static void dots_start(Dots *dots, uint32_t thread_count)
{
    dots->thread_count = thread_count;
    if (!dots->threads)
        dots->threads = g_new0(ThreadDots, thread_count);
}

void dots_fill(Dots *dots, const Selection *selection, uint32_t bunch, Trait trait,
               RegionSums *sums)
{
    dots_start(dots, selection->trace->header->thread_count);
#pragma omp parallel num_threads(selection_workers(selection))
    {
        g_auto(BurstWalk) walk = {0};
        g_auto(RegionSums) own;
        region_sums_init(&own, selection);
        /* With many regions, a merge costs nearly as much as the walk. */
        RegionSums *target = omp_get_thread_num() == 0 ? sums : &own;
#pragma omp for schedule(dynamic, selection_chunk(selection))
        for (uint32_t thread = 0; thread < dots->thread_count; thread++)
            fill_thread(&dots->threads[thread], &walk, selection, thread, bunch, trait, target);
        region_sums_merge(sums, &own);
    }
    list_runs(dots, selection);
    place_dots(dots, selection->trace->job);
}

void dots_reserve(Dots *dots, const Dots *model, const Job *job)
{
    dots_start(dots, model->thread_count);
    for (uint32_t thread = 0; thread < model->thread_count; thread++) {
        column_copy(job->pool, &dots->threads[thread], &model->threads[thread]);
        dots->threads[thread].count = 0;
    }
}

void dots_clear(Dots *dots)
{
    for (uint32_t thread = 0; thread < dots->thread_count; thread++)
        column_clear(&dots->threads[thread]);
    column_clear(&dots->lanes);
    column_clear(&dots->runs);
    g_free(dots->threads);
    *dots = (Dots){0};
}

void dots_span(const Dots *dots, int64_t *begin_ns, int64_t *end_ns)
{
    *begin_ns = INT64_MAX;
    *end_ns = 0;
    for (uint32_t thread = 0; thread < dots->thread_count; thread++) {
        const ThreadDots *own = &dots->threads[thread];
        size_t first = 0, end = own->count;
        while (first < end && isnan(own->at[first].gflops))
            first++;
        while (first < end && isnan(own->at[end - 1].gflops))
            end--;
        if (first < end) {
            *begin_ns = MIN(*begin_ns, own->at[first].begin_ns);
            *end_ns = MAX(*end_ns, own->at[end - 1].end_ns);
        }
    }
    *begin_ns = MIN(*begin_ns, *end_ns);
}

const Dot *dots_at_time(const Dots *dots, uint32_t thread, int64_t time_ns)
{
    const ThreadDots *own = &dots->threads[thread];
    size_t found = search_first(own->at, own->count, sizeof(Dot), time_ns + 1);
    return found < own->count ? &own->at[found] : NULL;
}

void dot_describe(const Dot *dot, const Roofline *roofline, uint32_t thread, Region *region,
                  double *window_value)
{
    Selection narrowed = *roofline->selection;
    narrowed.scope.begin_ns = dot->begin_ns;
    narrowed.scope.end_ns = dot->end_ns;
    Bunch bunch = {0};
    region_sums_init(&bunch.sums, &narrowed);
    g_auto(BurstWalk) walk;
    for (burst_walk_start(&walk, &narrowed, thread); burst_walk_next(&walk);)
        bunch_add(&bunch, &walk);
    *region = (Region){.key = dot->region};
    *window_value = bunch.longest.window_value;
    bunch_take(&bunch, &narrowed, region);
    region_judge(region, roofline->counters, &roofline->model);
    region_sums_clear(&bunch.sums);
}

bool pick_parse(Pick *pick, Query *query, GError **error)
{
    const char *region = query_text(query, "region");
    *pick = (Pick){.by_box = query_text(query, "box") != NULL, .by_region = region != NULL};
    if (region && !g_ascii_string_to_signed(region, 10, INT64_MIN, INT64_MAX, &pick->region, NULL))
        return fail_usage(error, "region takes a region's key");
    return query_box(query, "box", &pick->box, error);
}
