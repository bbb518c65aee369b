#include "run/regions.h"

void region_types_add(RegionTypes *types, int64_t type, Nesting nesting, unsigned stack)
{
    const Trace *trace = types->trace;
    int slot = trace_slot(trace, type);
    if (slot == TRACE_NO_SLOT || !trace_has_type(trace, type))
        return;
    if (!types->slots) {
        types->slots = g_new0(bool, trace->slot_types->len);
        types->uses = g_malloc0_n(trace->slot_types->len, sizeof *types->uses);
    }
    types->slots[slot] = true;
    types->uses[slot] = (typeof(*types->uses)){nesting, stack};
    types->stack_count = MAX(types->stack_count, stack + 1);
}

RegionTypes region_types_of(const Trace *trace, const int64_t *list, Nesting nesting)
{
    RegionTypes types = {trace};
    for (; *list; list++)
        region_types_add(&types, *list, nesting, 0);
    return types;
}

void region_types_clear(RegionTypes *types)
{
    g_clear_pointer(&types->slots, g_free);
    g_clear_pointer(&types->uses, g_free);
}

void region_walk_start(RegionWalk *walk, const RegionTypes *types, uint32_t thread, int64_t end_ns)
{
    RegionStack *stacks = walk->private.stacks;
    stacks = stacks ? stacks : g_new0(RegionStack, types->stack_count + 1);
    for (unsigned i = 0; i < types->stack_count; i++)
        stacks[i].count = 0;
    *walk = (RegionWalk){
        .private = {
            types, stacks, {&types->trace->threads[thread], types->slots}, .end_ns = end_ns}};
    walk->private.has_next = event_walk_next(&walk->private.next);
}

void region_walk_clear(RegionWalk *walk)
{
    for (unsigned i = 0; walk->private.stacks && i < walk->private.types->stack_count; i++)
        column_clear(&walk->private.stacks[i]);
    g_clear_pointer(&walk->private.stacks, g_free);
}

static inline bool leave(RegionWalk *walk, RegionStack *stack)
{
    if (stack->count == 0)
        return false;
    walk->enters = false;
    walk->depth = --stack->count;
    walk->region = &stack->at[walk->depth];
    return true;
}

/* Takes the next event, or only its exit if it replaces a region. False if that makes no step. */
static inline bool take_event(RegionWalk *walk)
{
    typeof(walk->private) *own = &walk->private;
    EventWalk *next = &own->next;
    typeof(*own->types->uses) use = own->types->uses[next->slot];
    RegionStack *stack = &own->stacks[use.stack];
    walk->time_ns = MIN(next->time_ns, own->end_ns);
    walk->event_end = next->next_event;
    if (next->value != 0 && use.nesting == NESTING_REPLACES && !own->has_left_for_next) {
        own->has_left_for_next = true;
        return leave(walk, stack);
    }
    OpenRegion region = {next->value, walk->time_ns, next->slot};
    own->has_left_for_next = false;
    own->has_next = event_walk_next(next);
    if (region.value == 0)
        return leave(walk, stack);
    walk->enters = true;
    walk->depth = stack->count;
    column_push(own->types->trace->job->pool, stack, region);
    walk->region = &stack->at[walk->depth];
    return true;
}

bool region_walk_next(RegionWalk *walk)
{
    typeof(walk->private) *own = &walk->private;
    while (own->has_next)
        if (take_event(walk))
            return true;
    walk->time_ns = own->end_ns;
    walk->is_cut_short = true;
    for (; own->closed_stacks < own->types->stack_count; own->closed_stacks++)
        if (leave(walk, &own->stacks[own->closed_stacks]))
            return true;
    return false;
}

int64_t region_walk_innermost(RegionWalk *walk, int64_t time_ns, int64_t *until_ns)
{
    typeof(walk->private) *own = &walk->private;
    while (own->has_next && own->next.time_ns <= time_ns)
        take_event(walk);
    if (own->has_next)
        *until_ns = MIN(*until_ns, own->next.time_ns);
    return own->stacks->count > 0 ? own->stacks->at[own->stacks->count - 1].value : 0;
}
