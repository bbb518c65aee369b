#include "record/merge/flow.h"

#include <math.h>

enum {
    BALANCING_ROUNDS = 16,
};

/* A block's part, in the graph of branches. */
typedef struct {
    uint32_t next[2];
    double flows[2]; /* how often each edge was taken; NaN while that is not known */
    uint32_t edge_count, edges_in;
    /* Of the search. */
    uint32_t header; /* of the innermost loop around it, other than its own */
    uint32_t depth;  /* on the search's path, from 1; else 0 */
    uint32_t edges_done;
    bool is_seen, is_header;
} Node;

uint32_t flow_add_block(Flow *flow, Pool *pool, uint32_t object, uint64_t address)
{
    uint32_t number = intmap_number(&flow->numbers, flow_key(object, address));
    if (number == flow->blocks.count)
        column_push(pool, &flow->blocks, (FlowBlock){object, address});
    return number;
}

void flow_clear(Flow *flow)
{
    column_clear(&flow->blocks);
    intmap_clear(&flow->numbers);
    g_free(flow->by_address);
}

static int64_t key_at(const Flow *flow, uint32_t number)
{
    return flow_key(flow->blocks.at[number].object, flow->blocks.at[number].address);
}

static int compare_addresses(const void *first, const void *second, void *flow)
{
    int64_t a = key_at(flow, *(const uint32_t *)first), b = key_at(flow, *(const uint32_t *)second);
    return (a > b) - (a < b);
}

uint32_t flow_find_part(const Flow *flow, uint32_t object, uint64_t address)
{
    size_t low = 0;
    for (size_t high = flow->blocks.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (key_at(flow, flow->by_address[middle]) <= flow_key(object, address))
            low = middle + 1;
        else
            high = middle;
    }
    const FlowBlock *block = low ? &flow->blocks.at[flow->by_address[low - 1]] : NULL;
    return block && block->object == object && address < block->end ? flow->by_address[low - 1]
                                                                    : FLOW_NONE;
}

double flow_part_weight(const Flow *flow, const FlowBlock *entered, const FlowBlock *part,
                        CountKind kind)
{
    /* The model sees whole blocks, so their parts share the traffic as they share the bytes. */
    CountKind own = kind < COUNT_MODELLED_BYTES ? kind : COUNT_BYTES;
    const FlowBlock *rest = flow_next_part(flow, part);
    double weight = MAX(part->weights[own] - (rest ? rest->weights[own] : 0), 0);
    return own == kind || weight == 0 ? weight
                                      : weight * entered->weights[kind] / entered->weights[own];
}

static void weigh_traffic(FlowBlock *block)
{
    if (!count_is_modelled(block->modelled_passes, block->passes, block->weights[COUNT_BYTES]))
        return;
    block->weights[COUNT_MODELLED_BYTES] = block->weights[COUNT_BYTES];
    for (int kind = 0; kind < COUNT_TRAFFIC_KINDS; kind++)
        block->weights[COUNT_MISSES + kind] = block->modelled_lines[kind] / block->modelled_passes;
}

static void split_into_parts(Flow *flow)
{
    uint32_t count = (uint32_t)flow->blocks.count;
    flow->by_address = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        flow->by_address[i] = i;
    qsort_r(flow->by_address, count, sizeof *flow->by_address, compare_addresses, flow);
    for (uint32_t i = 0; i < count; i++) {
        FlowBlock *block = &flow->blocks.at[flow->by_address[i]];
        FlowBlock *next = i + 1 < count ? &flow->blocks.at[flow->by_address[i + 1]] : NULL;
        bool runs_on =
            next && block->end && next->object == block->object && next->end == block->end;
        block->runs_into = runs_on ? flow->by_address[i + 1] : FLOW_NONE;
        block->next_in_loop = FLOW_NONE;
        block->part_passes += block->passes;
        if (runs_on)
            next->part_passes = block->part_passes;
        weigh_traffic(block);
    }
}

static void add_edge(Node *nodes, uint32_t from, uint32_t to)
{
    if (to == FLOW_NONE)
        return;
    nodes[from].flows[nodes[from].edge_count] = NAN;
    nodes[from].next[nodes[from].edge_count++] = to;
    nodes[to].edges_in++;
}

static void add_edges(const Flow *flow, Node *nodes, uint32_t number)
{
    const FlowBlock *block = &flow->blocks.at[number];
    nodes[number].header = FLOW_NONE;
    add_edge(nodes, number, block->runs_into);
    if (block->runs_into == FLOW_NONE && block->exits & COUNT_EXIT_NEXT)
        add_edge(nodes, number, intmap_get(&flow->numbers, flow_key(block->object, block->end)));
    if (block->runs_into == FLOW_NONE && block->exits & COUNT_EXIT_TARGET)
        add_edge(nodes, number, intmap_get(&flow->numbers, flow_key(block->object, block->target)));
}

/* Puts `header` into the chain of loops around a node, which is in the order of the path. */
static void add_header(Node *nodes, uint32_t node, uint32_t header)
{
    while (header != FLOW_NONE && node != header && nodes[node].header != header) {
        uint32_t outer = nodes[node].header;
        if (outer != FLOW_NONE && nodes[outer].depth >= nodes[header].depth) {
            node = outer;
        } else {
            nodes[node].header = header;
            node = header;
            header = outer;
        }
    }
}

/* The method of Wei, Mao, Zou and Chen (2007). It also takes loops with several ways in. */
static void search_from(Node *nodes, uint32_t root, uint32_t *path)
{
    uint32_t depth = 0;
    path[depth++] = root;
    while (depth > 0) {
        uint32_t at = path[depth - 1];
        Node *node = &nodes[at];
        node->is_seen = true;
        node->depth = depth;
        if (node->edges_done == node->edge_count) {
            node->depth = 0;
            if (--depth > 0)
                add_header(nodes, path[depth - 1], node->header);
            continue;
        }
        uint32_t to = node->next[node->edges_done++];
        if (!nodes[to].is_seen) {
            path[depth++] = to;
            continue;
        }
        nodes[to].is_header |= nodes[to].depth > 0;
        while (to != FLOW_NONE && nodes[to].depth == 0)
            to = nodes[to].header;
        add_header(nodes, at, to);
    }
}

/* Finds each edge's flow that is the only unknown one out of a part, or into one. */
static void balance_flows(const Flow *flow, Node *nodes)
{
    size_t count = flow->blocks.count;
    g_autofree struct {
        double known;
        uint32_t unknown;
    } *into = g_malloc_n(count, sizeof *into);
    for (int round = 0; round < BALANCING_ROUNDS; round++) {
        memset(into, 0, count * sizeof *into);
        for (size_t i = 0; i < count; i++)
            for (uint32_t edge = 0; edge < nodes[i].edge_count; edge++) {
                double *flows = nodes[i].flows, other = nodes[i].edge_count > 1 ? flows[!edge] : 0;
                if (isnan(flows[edge]))
                    flows[edge] = flow->blocks.at[i].part_passes - other;
                into[nodes[i].next[edge]].unknown += isnan(flows[edge]) != 0;
                into[nodes[i].next[edge]].known += isnan(flows[edge]) ? 0 : flows[edge];
            }
        for (size_t i = 0; i < count; i++)
            for (uint32_t edge = 0; edge < nodes[i].edge_count; edge++) {
                uint32_t to = nodes[i].next[edge];
                if (isnan(nodes[i].flows[edge]) && into[to].unknown == 1)
                    nodes[i].flows[edge] = flow->blocks.at[to].part_passes - into[to].known;
            }
    }
}

static bool is_inside(const Node *nodes, uint32_t node, uint32_t header)
{
    while (node != FLOW_NONE && node != header)
        node = nodes[node].header;
    return node == header;
}

static void describe_loops(Flow *flow, Node *nodes)
{
    for (uint32_t i = 0; i < flow->blocks.count; i++) {
        FlowBlock *block = &flow->blocks.at[i];
        block->loop = nodes[i].is_header ? i : nodes[i].header;
        if (block->loop != FLOW_NONE && block->loop != i) {
            block->next_in_loop = flow->blocks.at[block->loop].next_in_loop;
            flow->blocks.at[block->loop].next_in_loop = i;
        }
        for (uint32_t edge = 0; edge < nodes[i].edge_count; edge++) {
            uint32_t to = nodes[i].next[edge];
            double taken = fmin(nodes[i].flows[edge],
                                MIN(block->part_passes, flow->blocks.at[to].part_passes));
            for (uint32_t loop = nodes[to].is_header ? to : nodes[to].header;
                 loop != FLOW_NONE && !is_inside(nodes, i, loop); loop = nodes[loop].header)
                flow->blocks.at[loop].entries += MAX(taken, 0);
        }
    }
}

void flow_find_loops(Flow *flow)
{
    uint32_t count = (uint32_t)flow->blocks.count;
    if (count == 0)
        return;
    split_into_parts(flow);
    g_autofree Node *nodes = g_new0(Node, count);
    g_autofree uint32_t *path = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        add_edges(flow, nodes, i);
    /* The search starts where calls do, so that a loop's header is its way in. */
    for (int any = 0; any < 2; any++)
        for (uint32_t i = 0; i < count; i++) {
            uint32_t root = flow->by_address[i];
            if (!nodes[root].is_seen && (any || nodes[root].edges_in == 0))
                search_from(nodes, root, path);
        }
    balance_flows(flow, nodes);
    describe_loops(flow, nodes);
}
