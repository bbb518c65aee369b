/* Follows one thread's stack of regions, and charges its time and counts to the innermost. */
#include "analysis/profile.h"
#include "run/extrae.h"

enum {
    STATE_NOT_CREATED = 2,
};

/* A part of the current burst. */
typedef struct {
    uint32_t entry;
    int64_t duration_ns;
} Share;

typedef struct {
    bool is_started;
    int64_t reading_ns;
    COLUMN(Share) shares;
} Meter;

typedef struct {
    const Profile *profile;
    const Thread *thread;
    CallTree *tree;
    uint32_t node;
    int64_t now_ns;
    Meter meters[METER_COUNT];
} Walk;

/* The events of one time. */
typedef struct {
    int64_t time_ns;
    const Event *first, *end;
    unsigned kinds; /* one bit for each SlotKind among them */
} Moment;

static inline TreeEntry *current_entry(const Walk *walk)
{
    return &walk->tree->entries.at[walk->tree->nodes.at[walk->node].entry];
}

static inline void enter(Walk *walk, int64_t region)
{
    walk->node = calltree_child(walk->tree, walk->node, region);
    TreeEntry *entry = current_entry(walk);
    if (entry->open_count++ == 0)
        entry->opened_ns = walk->now_ns;
}

/* A region that calls itself is included only once. */
static inline void leave(Walk *walk)
{
    if (walk->node == TREE_ROOT)
        return;
    TreeEntry *entry = current_entry(walk);
    if (--entry->open_count == 0)
        entry->inclusive_ns += walk->now_ns - entry->opened_ns;
    walk->node = walk->tree->nodes.at[walk->node].parent;
}

static void leave_all(Walk *walk)
{
    while (walk->node != TREE_ROOT)
        leave(walk);
}

static inline void pass_time(Walk *walk, int64_t time_ns)
{
    TreeNode *node = &walk->tree->nodes.at[walk->node];
    int64_t duration_ns = time_ns - walk->now_ns;
    node->exclusive_ns += duration_ns;
    current_entry(walk)->exclusive_ns += duration_ns;
    walk->now_ns = time_ns;
    for (MeterKind kind = 0; kind < METER_COUNT; kind++)
        if (walk->meters[kind].is_started && duration_ns > 0)
            column_push(walk->tree->pool, &walk->meters[kind].shares,
                        (Share){node->entry, duration_ns});
}

static inline bool has_reading(const Moment *moment, MeterKind kind)
{
    return moment->kinds & (1U << SLOT_COUNTER | 1U << SLOT_MARK) << kind;
}

/* A burst that crosses the edge of a region is shared out by time. */
static inline void take_reading(Walk *walk, const Moment *moment, MeterKind kind)
{
    Meter *meter = &walk->meters[kind];
    /* A zero at a change of set is a marker, and a negative count has wrapped. */
    int64_t least = kind == METER_HARDWARE && moment->kinds & 1U << SLOT_MARK ? 1 : 0;
    for (size_t i = 0; i < meter->shares.count; i++) {
        Share share = meter->shares.at[i];
        double duration_ns = (double)share.duration_ns;
        double part = duration_ns / (double)(moment->time_ns - meter->reading_ns);
        TreeCount *counts = calltree_counts(walk->tree, share.entry);
        if (kind == METER_HARDWARE)
            walk->tree->entries.at[share.entry].burst_ns += duration_ns;
        for (const Event *event = moment->first; event < moment->end; event++) {
            SlotUse use = walk->profile->slots[event->slot];
            int64_t count = event_value(walk->thread, *event);
            if (use.kind == SLOT_COUNTER + kind && count >= least) {
                counts[use.index].count += part * (double)count;
                counts[use.index].measured_ns += duration_ns;
            }
        }
    }
    meter->shares.count = 0;
    meter->reading_ns = moment->time_ns;
    meter->is_started = true;
}

static inline void take_entries_and_exits(Walk *walk, const Moment *moment)
{
    for (const Event *event = moment->first; event < moment->end; event++) {
        if (walk->profile->slots[event->slot].kind != SLOT_REGION)
            continue;
        int64_t value = event_value(walk->thread, *event);
        if (value == 0 || walk->profile->grouping.rule == GROUP_BY_LATEST)
            leave(walk);
        if (value != 0) {
            enter(walk, value);
            current_entry(walk)->calls++;
        }
    }
}

/* Enters the stack that a sample or a call site gives to the time before it. */
static void enter_named_stack(Walk *walk, const Moment *moment)
{
    int64_t names[BURST_NAMES] = {0}, callers[PROFILE_STACK_MAX];
    int depth = 0;
    for (const Event *event = moment->first; event < moment->end; event++) {
        SlotUse use = walk->profile->slots[event->slot];
        int64_t value = event_value(walk->thread, *event);
        if (use.kind == SLOT_REGION && value != 0)
            names[use.index] = value;
        while (use.kind == SLOT_CALLER && depth < use.index)
            callers[++depth] = 0;
        if (use.kind == SLOT_CALLER)
            callers[use.index] = value;
    }
    int64_t region = region_of_names(names);
    if (region == 0)
        return;
    for (; depth > 0; depth--)
        if (callers[depth] > 0)
            enter(walk, callers[depth]);
    enter(walk, region);
    current_entry(walk)->calls++;
}

static inline void take_moment(Walk *walk, const Moment *moment)
{
    bool has_region = moment->kinds & 1U << SLOT_REGION;
    bool is_reading = has_reading(moment, METER_HARDWARE) || has_reading(moment, METER_SOFTWARE);
    bool names_the_past = walk->profile->grouping.rule == GROUP_BY_ENDING;
    if (!has_region && !is_reading)
        return;
    if (has_region && names_the_past)
        enter_named_stack(walk, moment);
    pass_time(walk, moment->time_ns);
    for (MeterKind kind = 0; kind < METER_COUNT; kind++)
        if (has_reading(moment, kind))
            take_reading(walk, moment, kind);
    if (names_the_past)
        leave_all(walk);
    else if (has_region)
        take_entries_and_exits(walk, moment);
}

/* Time before a thread exists, or with tracing off, is not time outside the regions. */
static void trim_root(const Profile *profile, uint32_t thread, CallTree *tree)
{
    const Trace *trace = profile->trace;
    Span period = profile->period;
    int64_t absent_ns =
        state_time_ns(trace, thread, STATE_NOT_CREATED, STATE_NOT_CREATED, period) +
        state_time_ns(trace, thread, STATE_TRACING_DISABLED, STATE_TRACING_DISABLED, period);
    TreeEntry *root = &tree->entries.at[TREE_ROOT];
    root->inclusive_ns = root->exclusive_ns = MAX(root->exclusive_ns - absent_ns, 0);
    tree->nodes.at[TREE_ROOT].exclusive_ns = root->exclusive_ns;
}

void profile_walk(const Profile *profile, uint32_t thread, CallTree *tree)
{
    const Thread *records = &profile->trace->threads[thread];
    const EventLine *lines = records->lines.at;
    int64_t begin_ns =
        MIN(profile->period.begin_ns, records->lines.count ? lines->time_ns : INT64_MAX);
    Walk walk = {profile, records, tree, TREE_ROOT, begin_ns};
    for (size_t i = 0; i < records->lines.count;) {
        Moment moment = {lines[i].time_ns, records->events.at + lines[i].first_event};
        while (i < records->lines.count && lines[i].time_ns == moment.time_ns)
            i++;
        moment.end = records->events.at + lines[i].first_event;
        for (const Event *event = moment.first; event < moment.end; event++)
            moment.kinds |= 1U << profile->slots[event->slot].kind;
        take_moment(&walk, &moment);
    }
    pass_time(&walk, MAX(profile->period.end_ns, walk.now_ns));
    leave_all(&walk);
    trim_root(profile, thread, tree);
    for (MeterKind kind = 0; kind < METER_COUNT; kind++)
        column_clear(&walk.meters[kind].shares);
}
