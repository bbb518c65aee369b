#include "run/loops.h"

#define UNSAMPLED_SHARE_MIN 0.05

/* What a slot is, if not the index of a counter. */
enum {
    USE_SAMPLE = COUNTERS_MAX,
    USE_OWN_NS,
    USE_OVERHEAD_NS,
    USE_KERNEL_NS,
    USE_COUNTS_OF,
    USE_TRIPS,
    USE_WINDOW_INSTRUCTIONS,
    USE_NONE,
};

typedef struct {
    double all, selected;
} Samples;

/* One thread's. */
typedef struct {
    int64_t value;
    Samples in_scope, recent; /* the second since the thread's last counts */
    /* The rest is of the selection. */
    double timed_samples, own_ns, overhead_ns, kernel_ns;
    double instructions, window_instructions, trips;
    Exact unsampled; /* its share of the time that no sample names */
    Counts counts;
} Loop;

typedef struct {
    const Selection *selection;
    const Thread *thread;
    uint8_t *uses;
    bool *slots;                    /* those that have a use */
    COLUMN(int64_t) selected_times; /* of samples */
    IntMap numbers;
    COLUMN(Loop) loops;
} Walk;

static void set_use(Walk *walk, int64_t type, unsigned use)
{
    int slot = trace_slot(walk->selection->trace, type);
    if (slot == TRACE_NO_SLOT)
        return;
    walk->uses[slot] = (uint8_t)use;
    walk->slots[slot] = true;
}

static void find_uses(Walk *walk)
{
    const Counters *counters = walk->selection->counters;
    walk->uses = g_new0(uint8_t, walk->selection->trace->slot_types->len);
    walk->slots = g_new0(bool, walk->selection->trace->slot_types->len);
    set_use(walk, EVENT_LOOP, USE_SAMPLE);
    set_use(walk, EVENT_COUNTED_NS, USE_OWN_NS);
    set_use(walk, EVENT_NATIVE_NS, USE_OWN_NS);
    set_use(walk, EVENT_OVERHEAD_NS, USE_OVERHEAD_NS);
    set_use(walk, EVENT_KERNEL_NS, USE_KERNEL_NS);
    set_use(walk, EVENT_COUNTS_OF_LOOP, USE_COUNTS_OF);
    set_use(walk, EVENT_LOOP_TRIPS, USE_TRIPS);
    set_use(walk, EVENT_LOOP_WINDOW_INSTRUCTIONS, USE_WINDOW_INSTRUCTIONS);
    set_use(walk, EVENT_FIRST_LOOP_COUNT, USE_NONE); /* the instructions are always needed */
    for (unsigned i = 0; i < counters->count; i++) {
        int64_t kind =
            run_counter_type(counters->run, counters->at[i].type_index)->type - EVENT_FIRST_COUNTED;
        if (kind >= 0 && kind < COUNTED_KINDS_MAX)
            set_use(walk, EVENT_FIRST_LOOP_COUNT + kind, i);
    }
}

static Loop *find_loop(Walk *walk, int64_t value)
{
    uint32_t number = intmap_number(&walk->numbers, value);
    if (number == walk->loops.count)
        column_push(walk->selection->trace->job->pool, &walk->loops, (Loop){value});
    return &walk->loops.at[number];
}

/* `next` is the caller's place among the selected samples. */
static bool is_selected(const Walk *walk, size_t *next, int64_t time_ns)
{
    while (*next < walk->selected_times.count && walk->selected_times.at[*next] < time_ns)
        ++*next;
    return *next < walk->selected_times.count && walk->selected_times.at[*next] == time_ns;
}

static void add_samples(Walk *walk)
{
    const Scope *scope = &walk->selection->scope;
    Loop *selected = NULL;
    size_t next = 0;
    for (EventWalk at = {walk->thread, walk->slots}; event_walk_next(&at);) {
        unsigned use = walk->uses[at.slot];
        if (use == USE_SAMPLE && at.value > 0) {
            Loop *loop = find_loop(walk, at.value);
            selected = is_selected(walk, &next, at.time_ns) ? loop : NULL;
            loop->in_scope.all += at.time_ns > scope->begin_ns && at.time_ns <= scope->end_ns;
            loop->in_scope.selected += selected != NULL;
        } else if (selected && use == USE_OWN_NS && at.value > 0) {
            selected->own_ns += (double)at.value;
            selected->timed_samples++;
        } else if (selected && use == USE_OVERHEAD_NS && at.value > 0) {
            selected->overhead_ns += (double)at.value;
        } else if (selected && use == USE_KERNEL_NS && at.value > 0) {
            selected->kernel_ns += (double)at.value;
        }
    }
}

/* Counts cover a stretch of time. The selection has as much of them as it has of the samples. */
static double selected_share(const Walk *walk, const Loop *loop, int64_t from_ns, int64_t to_ns)
{
    if (loop->recent.all > 0)
        return loop->recent.selected / loop->recent.all;
    const Scope *scope = &walk->selection->scope;
    double overlap_ns = (double)(MIN(to_ns, scope->end_ns) - MAX(from_ns, scope->begin_ns));
    double in_scope = to_ns > from_ns ? MAX(overlap_ns, 0) / (double)(to_ns - from_ns) : 1;
    return in_scope * (loop->in_scope.all > 0 ? loop->in_scope.selected / loop->in_scope.all : 1);
}

static void add_count(const Walk *walk, Loop *loop, const EventWalk *at, double share)
{
    unsigned use = walk->uses[at->slot];
    double count = (double)MAX(at->value, 0);
    if (use == USE_TRIPS)
        loop->trips = count / 100;
    if (use == USE_WINDOW_INSTRUCTIONS)
        loop->window_instructions += share * count;
    if (at->slot == trace_slot(walk->selection->trace, EVENT_FIRST_LOOP_COUNT))
        loop->instructions += share * count;
    if (use < COUNTERS_MAX) {
        loop->counts.at[use] += share * count;
        loop->counts.present |= (CounterMask)1 << use;
    }
}

static void add_counts(Walk *walk)
{
    int64_t from_ns = 0, to_ns = 0;
    int64_t counted = 0; /* the loop whose counts these are */
    double share = 0;
    size_t next = 0;
    bool has_counts_now = false;
    for (EventWalk at = {walk->thread, walk->slots};;) {
        bool has_event = event_walk_next(&at);
        if (has_counts_now && (!has_event || at.time_ns > to_ns)) {
            for (size_t i = 0; i < walk->loops.count; i++)
                walk->loops.at[i].recent = (Samples){0};
            has_counts_now = false;
            from_ns = to_ns;
        }
        if (!has_event)
            return;
        unsigned use = walk->uses[at.slot];
        if (use == USE_SAMPLE && at.value > 0) {
            Samples *recent = &find_loop(walk, at.value)->recent;
            recent->all++;
            recent->selected += is_selected(walk, &next, at.time_ns);
        } else if (use == USE_COUNTS_OF) {
            has_counts_now = true;
            to_ns = at.time_ns;
            counted = at.value;
            share = selected_share(walk, find_loop(walk, counted), from_ns, to_ns);
        } else if (has_counts_now && counted > 0) {
            add_count(walk, find_loop(walk, counted), &at, share);
        }
    }
}

/* Adds the loop's row, and returns its time. `sampled` is all that its samples name. */
static Exact add_loop(RegionSums *sums, const Counters *counters, Loop *loop, Exact sampled)
{
    double sampled_ns = exact_value(sampled);
    double ns =
        loop->own_ns > 0 ? sampled_ns * loop->own_ns / (loop->own_ns + loop->overhead_ns) : 0;
    /* What ran in windows of the cache model would have taken its time too. */
    if (loop->window_instructions < loop->instructions)
        ns = ns * loop->instructions / (loop->instructions - loop->window_instructions);
    Exact *cells = region_sums_row_of(sums, loop->value);
    Exact time = MIN(exact_from_real(ns), sampled) + loop->unsampled;
    cells[SUM_NS] += time;
    cells[SUM_NAMINGS] += exact_from_real(loop->timed_samples);
    if (loop->instructions == 0) {
        cells[SUM_UNCOUNTED_NS] += time;
        return time;
    }
    /* A program that was killed has samples after its last counts. */
    double counted_share =
        loop->in_scope.selected > 0 ? 1 - loop->recent.selected / loop->in_scope.selected : 1;
    Exact counted = counted_share < 1 ? exact_from_real(exact_value(time) * counted_share) : time;
    cells[SUM_UNCOUNTED_NS] += time - counted;
    cells[SUM_TRIPS_NS] += exact_from_real(loop->trips * exact_value(counted));
    counts_fill_zeros(counters, &loop->counts);
    CounterMask kernel = counters->amount_masks[AMOUNT_KERNEL_NS];
    if (kernel && loop->own_ns > 0)
        loop->counts.at[__builtin_ctzll(kernel)] =
            exact_value(counted) * loop->kernel_ns / loop->own_ns;
    Work work = counts_work(counters, &loop->counts);
    region_sums_add_counts(cells, counters, &loop->counts, work, 1, counted);
    return time;
}

static Exact time_of_row(const RegionSums *sampled, int64_t region)
{
    uint32_t row = intmap_get(&sampled->rows, region);
    return row == INTMAP_ABSENT ? 0 : region_sums_row(sampled, row)[SUM_NS];
}

/*
 * A short thread has counts, but few samples or none, so its loops would seem too fast. They share
 * its time after the last sample as they share its instructions. Returns the sum of those shares.
 */
static Exact share_unsampled_time(Walk *walk, const RegionSums *sampled)
{
    double all_ns = 0, instructions = 0, unsampled_ns = exact_value(time_of_row(sampled, 0));
    for (Loop *loop = walk->loops.at; loop < walk->loops.at + walk->loops.count; loop++) {
        all_ns += exact_value(time_of_row(sampled, loop->value));
        instructions += loop->instructions;
    }
    Exact shared = 0;
    for (Loop *loop = walk->loops.at; loop < walk->loops.at + walk->loops.count; loop++)
        if (unsampled_ns > UNSAMPLED_SHARE_MIN * all_ns &&
            loop->instructions > UNSAMPLED_SHARE_MIN * instructions &&
            !region_is_unnamed(&walk->selection->grouping, loop->value))
            shared += loop->unsampled =
                exact_from_real(floor(unsampled_ns * loop->instructions / instructions));
    return shared;
}

static void add_rows(RegionSums *sums, Walk *walk, const RegionSums *sampled)
{
    const Grouping *grouping = &walk->selection->grouping;
    Exact *all = region_sums_row_of(sums, REGION_ALL_BURSTS);
    for (size_t row = 0; row < sampled->regions.count; row++)
        for (size_t i = 0; i < sums->row_length; i++)
            all[i] += region_sums_row(sampled, row)[i];
    for (size_t row = 0; row < sampled->regions.count; row++)
        find_loop(walk, sampled->regions.at[row]);
    Exact shared = share_unsampled_time(walk, sampled);
    for (Loop *loop = walk->loops.at; loop < walk->loops.at + walk->loops.count; loop++) {
        uint32_t row = intmap_get(&sampled->rows, loop->value);
        Exact left = time_of_row(sampled, loop->value) - (loop->value == 0 ? shared : 0);
        bool is_unnamed = region_is_unnamed(grouping, loop->value);
        if (!is_unnamed)
            left += loop->unsampled - add_loop(sums, walk->selection->counters, loop, left);
        Exact *cells = region_sums_row_of(sums, is_unnamed ? loop->value : LOOP_OF_OVERHEAD);
        cells[SUM_NS] += left;
        cells[SUM_UNCOUNTED_NS] += left;
        if (is_unnamed && row != INTMAP_ABSENT)
            cells[SUM_WAITING_NS] += region_sums_row(sampled, row)[SUM_WAITING_NS];
    }
}

void loops_add_thread(RegionSums *sums, const Selection *selection, uint32_t thread)
{
    if (!selection_has_thread(selection, thread))
        return;
    Walk walk = {selection, &selection->trace->threads[thread]};
    g_auto(RegionSums) sampled;
    g_auto(BurstWalk) bursts;
    region_sums_init(&sampled, selection);
    for (burst_walk_start(&bursts, selection, thread); burst_walk_next(&bursts);) {
        region_sums_add(&sampled, &bursts);
        for (const Part *part = bursts.parts.at; part < bursts.parts.at + bursts.parts.count;
             part++)
            if (part->ends_in_name)
                column_push(sums->pool, &walk.selected_times, part->begin_ns + part->duration_ns);
    }
    find_uses(&walk);
    add_samples(&walk);
    add_counts(&walk);
    add_rows(sums, &walk, &sampled);
    g_free(walk.uses);
    g_free(walk.slots);
    column_clear(&walk.selected_times);
    column_clear(&walk.loops);
    intmap_clear(&walk.numbers);
}
