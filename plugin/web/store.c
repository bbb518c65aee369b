#include "web/store.h"

enum {
    BLOCK_PARTS = 4096,
    PARTS_FOR_A_SUM = 16, /* a block with more regions than one for so many parts keeps no sums */
    EXTENT_BINS_PER_DECADE = 20,
    EXTENT_DECADES = 10, /* on each side of 1 */
    EXTENT_BINS = 2 * EXTENT_DECADES * EXTENT_BINS_PER_DECADE,
};

typedef COLUMN(Block) Blocks;

/* What all workers read. */
typedef struct {
    const Store *store;
    uint32_t group;
    IntMap region_numbers, window_numbers;
} Numbering;

/* One worker's. */
typedef struct {
    const Numbering *numbering;
    const Selection *selection;
    Pool *pool;
    Block block;       /* that is being filled */
    size_t first_part; /* of the point that is being filled */
    RegionSums group;  /* that point's bursts, in one row */
    uint32_t group_size;
    uint64_t x_ns[EXTENT_BINS], y_ns[EXTENT_BINS], known_cause_ns, known_roof_ns;
} Filler;

/* `count` if none is above 0. */
static uint8_t largest_share(const double *shares, int count)
{
    int largest = count;
    for (int i = 0; i < count; i++)
        if (shares[i] > (largest < count ? shares[largest] : 0))
            largest = i;
    return (uint8_t)largest;
}

static int extent_bin(double power)
{
    return (int)CLAMP((power + EXTENT_DECADES) * EXTENT_BINS_PER_DECADE, 0, EXTENT_BINS - 1);
}

/* Gives the parts of the last point their looks. Of the region, only the point and shares count. */
static void finish_point(Filler *filler, const Region *region)
{
    const Projection *projection = &filler->numbering->store->projection;
    Verdict verdict;
    metrics_compute(&region->point, projection->model, &verdict);
    LogPoint place = projection_of_region(projection, region);
    double roof = verdict.at[METRIC_ROOF];
    StoredPart *parts = filler->block.parts.at;
    for (StoredPart *part = parts + filler->first_part; part < parts + filler->block.parts.count;
         part++) {
        part->x = (float)place.x;
        part->y = (float)place.y;
        part->cause = (uint8_t)verdict_cause(&verdict);
        part->roof = isnan(roof) ? ROOF_UNMEASURED : (uint8_t)roof;
        part->distance = ramp_step(log2f((float)verdict.at[METRIC_DISTANCE]) / DISTANCE_OCTAVES);
        part->load_share = ramp_step(region->point.load_share);
        part->isa = largest_share(region->isa_shares, ISA_COUNT);
        part->precision = largest_share(region->precision_shares, PRECISION_COUNT);
        part->flags |= projection_work(projection, &region->point) == 0 ? PART_HAS_NO_WORK : 0;
        uint64_t time_ns = (uint64_t)(part->end_ns - part->begin_ns);
        filler->known_cause_ns +=
            part->cause > CAUSE_UNMEASURED && part->cause < CAUSE_UNKNOWN ? time_ns : 0;
        filler->known_roof_ns += part->roof != ROOF_UNMEASURED ? time_ns : 0;
        if (isnan(place.y))
            continue;
        filler->x_ns[extent_bin(place.x)] += time_ns;
        filler->y_ns[extent_bin(place.y)] += time_ns;
    }
    parts[filler->first_part].flags |= PART_STARTS_POINT;
    filler->first_part = filler->block.parts.count;
}

static void finish_burst(Filler *filler, const BurstWalk *walk)
{
    const Counters *counters = filler->selection->counters;
    Region region;
    region.point = burst_point(walk);
    region.bursts = 1;
    counts_isa_shares(counters, &walk->burst->counts, region.isa_shares);
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        region.precision_shares[precision] =
            counts_precision_share(counters, &walk->burst->counts, precision);
    finish_point(filler, &region);
}

static void finish_group(Filler *filler)
{
    if (filler->group_size == 0)
        return;
    Region region;
    region_from_sums(&region, filler->selection, region_sums_row(&filler->group, 0));
    memset(filler->group.cells.at, 0, filler->group.row_length * sizeof(Exact));
    filler->group_size = 0;
    finish_point(filler, &region);
}

static void keep_counts(Block *kept, const Block *filled, Pool *pool)
{
    const double *counts = filled->counts.at;
    size_t small = 0;
    while (small < filled->counts.count && counts[small] <= UINT32_MAX &&
           counts[small] == (uint32_t)counts[small])
        small++;
    if (small == 0 || small < filled->counts.count) {
        column_copy(pool, &kept->counts, &filled->counts);
        return;
    }
    column_resize(pool, &kept->small_counts, small);
    for (size_t i = 0; i < small; i++)
        kept->small_counts.at[kept->small_counts.count++] = (uint32_t)counts[i];
}

/* Copying out of one place leaves no slack in what is kept. */
static void finish_block(Filler *filler, Blocks *blocks)
{
    Block *filled = &filler->block;
    if (filled->parts.count == 0)
        return;
    Block kept = {filled->thread, .shortest_ns = INT64_MAX};
    column_copy(filler->pool, &kept.parts, &filled->parts);
    column_copy(filler->pool, &kept.bursts, &filled->bursts);
    keep_counts(&kept, filled, filler->pool);
    for (size_t i = 0; i < kept.parts.count; i++) {
        kept.shortest_ns = MIN(kept.shortest_ns, kept.parts.at[i].burst_ns);
        kept.longest_ns = MAX(kept.longest_ns, kept.parts.at[i].burst_ns);
    }
    if (filled->sums.regions.count * PARTS_FOR_A_SUM <= kept.parts.count)
        kept.sums = filled->sums;
    else
        region_sums_clear(&filled->sums);
    column_push(filler->pool, blocks, kept);
    region_sums_init(&filled->sums, filler->selection);
    filled->parts.count = filled->bursts.count = filled->counts.count = filler->first_part = 0;
}

static uint32_t window_code(const Filler *filler, double value)
{
    const Window *window = filler->selection->window;
    if (!window)
        return 0;
    if (!window->is_gradient)
        return intmap_get(&filler->numbering->window_numbers, window_value_key(value));
    return value == 0                ? RAMP_NO_VALUE
           : value < window->minimum ? RAMP_BELOW
           : value > window->maximum
               ? RAMP_ABOVE
               : ramp_step(
                     fmax((value - window->minimum) / (window->maximum - window->minimum), 0));
}

static void add_burst(Filler *filler, const BurstWalk *walk)
{
    const Burst *burst = walk->burst;
    const Counters *counters = filler->selection->counters;
    Block *block = &filler->block;
    region_sums_add(&block->sums, walk);
    column_push(filler->pool, &block->bursts,
                (StoredBurst){burst->begin_ns, burst->running_ns, burst->counts.present});
    column_reserve(filler->pool, &block->counts, counters->count);
    for (unsigned i = 0; i < counters->count; i++)
        block->counts.at[block->counts.count++] =
            burst->counts.present >> i & 1 ? burst->counts.at[i] : 0;
    for (const Part *part = walk->parts.at; part < walk->parts.at + walk->parts.count; part++)
        column_push(
            filler->pool, &block->parts,
            (StoredPart){part->begin_ns + part->duration_ns, part->begin_ns,
                         burst->end_ns - burst->begin_ns,
                         .region = intmap_get(&filler->numbering->region_numbers, part->region),
                         window_code(filler, part->window_value),
                         .flags = (part == walk->parts.at ? PART_STARTS_BURST : 0) |
                                  (part->ends_in_name ? PART_ENDS_IN_NAME : 0) |
                                  (burst->is_counted ? PART_IS_COUNTED : 0)});
}

/* Counts a window's changes of value, so that two stretches of one value stay apart. */
typedef struct {
    size_t segment;
    int64_t changes;
} Stretches;

static int64_t stretch_of(Stretches *seen, const BurstWalk *walk)
{
    const Window *window = walk->selection->window;
    const Part *part = burst_walk_main_part(walk);
    if (!window)
        return part->region;
    int64_t time_ns = part->begin_ns + part->duration_ns / 2;
    const Segments *segments = &window->threads[walk->thread];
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

static void fill_thread(Filler *filler, BurstWalk *walk, uint32_t thread, Blocks *blocks)
{
    uint32_t group = filler->numbering->group;
    Stretches seen = {0};
    int64_t stretch = 0;
    filler->block.thread = thread;
    for (burst_walk_restart(walk, filler->selection, thread); burst_walk_next(walk);) {
        int64_t before = stretch;
        stretch = group == GROUP_ACCUMULATED ? stretch_of(&seen, walk) : 0;
        if (stretch != before || filler->group_size == group)
            finish_group(filler);
        if (filler->group_size == 0 && filler->block.parts.count >= BLOCK_PARTS)
            finish_block(filler, blocks);
        add_burst(filler, walk);
        if (group == 1) {
            finish_burst(filler, walk);
        } else {
            sums_add_as_one_region(&filler->group, walk);
            filler->group_size++;
        }
    }
    finish_group(filler);
    finish_block(filler, blocks);
}

void sums_add_as_one_region(RegionSums *sums, BurstWalk *walk)
{
    for (size_t i = 0; i < walk->parts.count; i++)
        walk->parts.at[i].region = 0;
    region_sums_add(sums, walk);
}

static void block_clear(Block *block)
{
    column_clear(&block->parts);
    column_clear(&block->bursts);
    column_clear(&block->small_counts);
    column_clear(&block->counts);
    region_sums_clear(&block->sums);
}

static void fill_threads(Store *store, const Numbering *numbering, Blocks *threads)
{
    const Selection *selection = store->roofline->selection;
    uint64_t x_ns[EXTENT_BINS] = {0}, y_ns[EXTENT_BINS] = {0}, known_cause_ns = 0,
             known_roof_ns = 0;
#pragma omp parallel num_threads(selection_workers(selection)) reduction(+ : x_ns, y_ns, known_cause_ns, known_roof_ns)
    {
        g_auto(BurstWalk) walk = {0};
        Filler filler = {numbering, selection, store_job(store)->pool};
        region_sums_init(&filler.block.sums, selection);
        region_sums_init(&filler.group, selection);
#pragma omp for schedule(dynamic, selection_chunk(selection)) nowait
        for (uint32_t thread = 0; thread < selection->trace->header->thread_count; thread++)
            fill_thread(&filler, &walk, thread, &threads[thread]);
        memcpy(x_ns, filler.x_ns, sizeof x_ns);
        memcpy(y_ns, filler.y_ns, sizeof y_ns);
        known_cause_ns = filler.known_cause_ns;
        known_roof_ns = filler.known_roof_ns;
        block_clear(&filler.block);
        region_sums_clear(&filler.group);
    }
    store->known_cause_ns = (double)known_cause_ns;
    store->known_roof_ns = (double)known_roof_ns;
    double bin = 1.0 / EXTENT_BINS_PER_DECADE;
    store->extent = (Box){range_of_most(x_ns, EXTENT_BINS, -EXTENT_DECADES, bin),
                          range_of_most(y_ns, EXTENT_BINS, -EXTENT_DECADES, bin)};
}

static void number_window_value(Store *store, IntMap *numbers, double value)
{
    if (intmap_number(numbers, window_value_key(value)) == store->window_values.count)
        column_push(store_job(store)->pool, &store->window_values, value);
}

static void number_region(Store *store, IntMap *numbers, int64_t key)
{
    if (intmap_number(numbers, key) == store->region_keys.count)
        column_push(store_job(store)->pool, &store->region_keys, key);
}

/* A loop whose samples all went to counting it names bursts, and yet is no region. */
static void number_sampled_loops(Store *store, IntMap *numbers)
{
    const Selection *selection = store->roofline->selection;
    g_auto(BurstWalk) walk = {0};
    for (uint32_t thread = 0; thread < selection->trace->header->thread_count; thread++)
        for (burst_walk_restart(&walk, selection, thread); burst_walk_next(&walk);)
            for (size_t i = 0; i < walk.parts.count; i++)
                number_region(store, numbers, walk.parts.at[i].region);
}

static void number_values(Store *store, Numbering *numbering)
{
    const Roofline *roofline = store->roofline;
    const Window *window = roofline->selection->window;
    for (size_t i = 0; i < roofline->regions.count; i++)
        number_region(store, &numbering->region_numbers, roofline->regions.at[i].key);
    if (roofline->selection->grouping.has_own_counts)
        number_sampled_loops(store, &numbering->region_numbers);
    number_window_value(store, &numbering->window_numbers, 0);
    for (uint32_t i = 0; window && !window->is_gradient && i < window->thread_count; i++)
        for (size_t j = 0; j < window->threads[i].count; j++)
            number_window_value(store, &numbering->window_numbers, window->threads[i].at[j].value);
}

static void find_span(Store *store)
{
    bool has_places = store->extent.y.low <= store->extent.y.high;
    store->begin_ns = INT64_MAX;
    for (size_t i = 0; i < store->blocks.count; i++) {
        const StoredPart *first = store->blocks.at[i].parts.at;
        const StoredPart *end = first + store->blocks.at[i].parts.count;
        while (has_places && first < end && isnan(first->y) && !(first->flags & PART_HAS_NO_WORK))
            first++;
        while (has_places && first < end && isnan(end[-1].y) && !(end[-1].flags & PART_HAS_NO_WORK))
            end--;
        store->begin_ns = first < end ? MIN(store->begin_ns, first->begin_ns) : store->begin_ns;
        store->end_ns = first < end ? MAX(store->end_ns, end[-1].end_ns) : store->end_ns;
    }
    store->begin_ns = MIN(store->begin_ns, store->end_ns);
}

Store *store_new(Roofline *roofline, PlotKind kind, uint32_t group)
{
    uint32_t thread_count = roofline->trace->header->thread_count;
    Store *store = g_new(Store, 1);
    *store = (Store){roofline, projection_new(roofline, kind),
                     .first_blocks = g_new0(size_t, thread_count + 1)};
    Numbering numbering = {store, group};
    g_autofree Blocks *threads = g_new0(Blocks, thread_count);
    number_values(store, &numbering);
    fill_threads(store, &numbering, threads);
    intmap_clear(&numbering.region_numbers);
    intmap_clear(&numbering.window_numbers);
    for (uint32_t thread = 0; thread < thread_count; thread++) {
        for (size_t i = 0; i < threads[thread].count; i++) {
            column_push(store_job(store)->pool, &store->blocks, threads[thread].at[i]);
            store->part_count += threads[thread].at[i].parts.count;
        }
        store->first_blocks[thread + 1] = store->blocks.count;
        column_clear(&threads[thread]);
    }
    find_span(store);
    return store;
}

void store_free(Store *store)
{
    for (size_t i = 0; i < store->blocks.count; i++)
        block_clear(&store->blocks.at[i]);
    column_clear(&store->blocks);
    column_clear(&store->region_keys);
    column_clear(&store->window_values);
    g_free(store->first_blocks);
    roofline_free(store->roofline);
    g_free(store);
}

char *store_region_name(const Store *store, uint32_t region)
{
    const Roofline *roofline = store->roofline;
    return region < roofline->regions.count ? g_strdup(roofline->regions.at[region].name)
                                            : grouping_region_name(&roofline->selection->grouping,
                                                                   store->region_keys.at[region]);
}
