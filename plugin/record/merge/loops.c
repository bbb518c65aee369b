#include "record/merge/loops.h"

#include "run/counted.h"

void loops_add_sample(Loops *loops, Pool *pool, uint32_t object, uint64_t address)
{
    if (intmap_number(&loops->sampled, flow_key(object, address)) == loops->samples.count)
        column_push(pool, &loops->samples, (typeof(*loops->samples.at)){object, address});
}

static char *name_part(const Flow *flow, Symbols *symbols, const FlowBlock *part)
{
    if (part->loop == FLOW_NONE)
        return symbols_name_function(symbols, part->object, part->address);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(CodeRange));
    for (uint32_t i = part->loop; i != FLOW_NONE; i = flow->blocks.at[i].next_in_loop) {
        const FlowBlock *own = &flow->blocks.at[i], *rest = flow_next_part(flow, own);
        g_array_append_vals(ranges, &(CodeRange){own->address, rest ? rest->address : own->end}, 1);
    }
    return symbols_name_loop(symbols, part->object, (CodeRange *)ranges->data, ranges->len);
}

static int64_t function_key(Symbols *symbols, const FlowBlock *block)
{
    return flow_key(block->object, symbols_find_function(symbols, block->object, block->address));
}

/* The same for all parts of a loop, and for all the rest of a function. */
static int64_t region_key(Symbols *symbols, const FlowBlock *part)
{
    return part->loop == FLOW_NONE ? function_key(symbols, part) : -1 - (int64_t)part->loop;
}

/* Naming is slow, so it is done once for each loop, and only in functions that were sampled. */
static void find_values(Loops *loops, Symbols *symbols)
{
    const Flow *flow = &loops->flow;
    g_auto(IntMap) objects = {0}, functions = {0}, values = {0};
    for (size_t i = 0; i < loops->samples.count; i++) {
        uint32_t number =
            flow_find_part(flow, loops->samples.at[i].object, loops->samples.at[i].address);
        const FlowBlock *part = number == FLOW_NONE ? NULL : &flow->blocks.at[number];
        if (!part || intmap_get(&values, region_key(symbols, part)) != INTMAP_ABSENT)
            continue;
        g_autofree char *name = name_part(flow, symbols, part);
        intmap_set(&values, region_key(symbols, part), value_names_add(&loops->names, name));
        intmap_set(&objects, part->object, 1);
        intmap_set(&functions, function_key(symbols, part), 1);
    }
    for (size_t i = 0; i < flow->blocks.count; i++) {
        const FlowBlock *part = &flow->blocks.at[i];
        if (intmap_get(&objects, part->object) == INTMAP_ABSENT)
            continue;
        int64_t key = region_key(symbols, part);
        if (intmap_get(&values, key) == INTMAP_ABSENT &&
            intmap_get(&functions, function_key(symbols, part)) != INTMAP_ABSENT) {
            g_autofree char *name = name_part(flow, symbols, part);
            intmap_set(&values, key, value_names_find(&loops->names, name));
        }
        if (intmap_get(&values, key) != INTMAP_ABSENT)
            loops->block_values[i] = intmap_get(&values, key);
    }
}

static LoopRegion *region_of(const Loops *loops, const FlowBlock *part)
{
    return &loops->regions[loops->block_values[part - loops->flow.blocks.at]];
}

static void describe_regions(Loops *loops)
{
    const Flow *flow = &loops->flow;
    for (const FlowBlock *block = flow->blocks.at; block < flow->blocks.at + flow->blocks.count;
         block++) {
        LoopRegion *own = region_of(loops, block);
        if (block->entries > 0 && block->part_passes > own->trips_passes) {
            own->trips_passes = block->part_passes;
            own->trips = block->part_passes / block->entries;
        }
        for (const FlowBlock *part = block; part; part = flow_next_part(flow, part)) {
            LoopRegion *region = region_of(loops, part);
            region->bytes += block->passes * flow_part_weight(flow, block, part, COUNT_BYTES);
            region->modelled_bytes +=
                block->passes * flow_part_weight(flow, block, part, COUNT_MODELLED_BYTES);
        }
    }
}

void loops_name(Loops *loops, Symbols *symbols)
{
    G_STATIC_ASSERT(LOOP_OF_OVERHEAD == 1);
    value_names_add(&loops->names, "(counting)");
    flow_find_loops(&loops->flow);
    loops->block_values = g_new0(uint32_t, loops->flow.blocks.count);
    find_values(loops, symbols);
    loops->regions = g_new0(LoopRegion, value_names_count(&loops->names) + 1);
    describe_regions(loops);
}

uint32_t loops_find(const Loops *loops, uint32_t object, uint64_t address)
{
    uint32_t part = flow_find_part(&loops->flow, object, address);
    return part == FLOW_NONE ? 0 : loops->block_values[part];
}

uint32_t loops_add_uncounted(Loops *loops, Symbols *symbols, uint32_t object, uint64_t address)
{
    g_autofree char *function = symbols_name_function(symbols, object, address);
    g_autofree char *name = g_strconcat(function, " (not counted)", NULL);
    return value_names_add(&loops->names, name);
}

void loops_add_up(Loops *loops, const PassReport *report, LoopVisitor *visit, void *data)
{
    const Flow *flow = &loops->flow;
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    for (size_t i = report->first; i < report->end; i++) {
        BlockPasses run = loops->passes.at[i];
        const FlowBlock *block = &flow->blocks.at[run.block];
        for (const FlowBlock *part = block; part; part = flow_next_part(flow, part)) {
            LoopRegion *region = region_of(loops, part);
            if (region == loops->regions)
                continue;
            if (!region->is_in_sum)
                g_ptr_array_add(regions, region);
            region->is_in_sum = true;
            for (CountKind kind = 0; kind < COUNT_KINDS; kind++)
                region->sum.counts[kind] +=
                    (double)run.passes * flow_part_weight(flow, block, part, kind);
            region->sum.window_instructions +=
                (double)run.window_passes * flow_part_weight(flow, block, part, COUNT_INSTRUCTIONS);
        }
    }
    for (guint i = 0; i < regions->len; i++) {
        LoopRegion *region = regions->pdata[i];
        visit(data, (uint32_t)(region - loops->regions), region);
        region->sum = (LoopCounts){0};
        region->is_in_sum = false;
    }
}

void loops_clear(Loops *loops)
{
    flow_clear(&loops->flow);
    column_clear(&loops->passes);
    column_clear(&loops->reports);
    column_clear(&loops->samples);
    intmap_clear(&loops->sampled);
    value_names_clear(&loops->names);
    g_free(loops->block_values);
    g_free(loops->regions);
}
