#include "analysis/replay.h"

/* A rank's clock is its work so far plus its waiting so far. */
typedef struct {
    size_t call;
    int64_t waited_ns;
    uint32_t next; /* in the list that it is on, of a gate or of the ready: a task + 1, or 0 */

    /* From the first deadlock on. */
    int64_t stuck_exit_ns;
    GSequenceIter *place; /* in `stuck` */
} RankState;

typedef struct {
    Matching matching;
    RankState *states;
    uint32_t first_ready;
    GSequence *stuck; /* the ranks that wait, by the real end of their calls; NULL at first */
} Simulation;

static void push_task(Simulation *simulation, uint32_t *list, uint32_t task)
{
    simulation->states[task].next = *list;
    *list = task + 1;
}

static uint32_t pop_task(Simulation *simulation, uint32_t *list)
{
    uint32_t task = *list - 1;
    *list = simulation->states[task].next;
    return task;
}

static Gate *first_gate(const Simulation *simulation, uint32_t list)
{
    return &simulation->matching.gates.at[simulation->matching.links.at[list].gate];
}

static void open_gate(Simulation *simulation, Gate *gate)
{
    gate->signals = 0;
    while (gate->first_waiter)
        push_task(simulation, &simulation->first_ready, pop_task(simulation, &gate->first_waiter));
}

/* Moves a rank on until it ends, or meets a closed gate. */
static void advance(Simulation *simulation, uint32_t task)
{
    const Link *links = simulation->matching.links.at;
    RankCalls *rank = &simulation->matching.ranks[task];
    RankState *state = &simulation->states[task];
    for (; state->call < rank->calls.count; state->call++) {
        MpiCall *call = &rank->calls.at[state->call];
        for (; call->signals; call->signals = links[call->signals].next) {
            Gate *gate = first_gate(simulation, call->signals);
            if (gate->signals == 0) /* given up */
                continue;
            gate->latest_ns = MAX(gate->latest_ns, call->work_before_ns + state->waited_ns);
            if (--gate->signals == 0)
                open_gate(simulation, gate);
        }
        for (; call->awaits; call->awaits = links[call->awaits].next) {
            Gate *gate = first_gate(simulation, call->awaits);
            if (gate->signals > 0) {
                push_task(simulation, &gate->first_waiter, task);
                return;
            }
            state->waited_ns = MAX(state->waited_ns, gate->latest_ns - call->work_after_ns);
        }
    }
}

static int compare_stuck(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    const RankState *left = a, *right = b;
    if (left->stuck_exit_ns != right->stuck_exit_ns)
        return left->stuck_exit_ns < right->stuck_exit_ns ? -1 : 1;
    return (left > right) - (left < right);
}

static void update_stuck(Simulation *simulation, uint32_t task)
{
    const RankCalls *rank = &simulation->matching.ranks[task];
    RankState *state = &simulation->states[task];
    g_clear_pointer(&state->place, g_sequence_remove);
    if (state->call == rank->calls.count)
        return;
    state->stuck_exit_ns = rank->calls.at[state->call].exit_ns;
    state->place = g_sequence_insert_sorted(simulation->stuck, state, compare_stuck, NULL);
}

static void advance_all(Simulation *simulation)
{
    while (simulation->first_ready) {
        uint32_t task = pop_task(simulation, &simulation->first_ready);
        pool_trim(simulation->matching.trace->job->pool);
        advance(simulation, task);
        if (simulation->stuck)
            update_stuck(simulation, task);
    }
}

/* The stuck call that really ended first cannot have waited for the others, so its wait ends. */
static uint64_t break_deadlocks(Simulation *simulation)
{
    uint64_t count = 0;
    g_autoptr(GSequence) stuck = simulation->stuck = g_sequence_new(NULL);
    for (uint32_t task = 0; task < simulation->matching.trace->header->task_count; task++)
        update_stuck(simulation, task);
    for (; !g_sequence_is_empty(stuck); count++) {
        const RankState *state = g_sequence_get(g_sequence_get_begin_iter(stuck));
        const RankCalls *rank = &simulation->matching.ranks[state - simulation->states];
        open_gate(simulation, first_gate(simulation, rank->calls.at[state->call].awaits));
        advance_all(simulation);
    }
    simulation->stuck = NULL;
    return count;
}

Replay replay_run(const Trace *trace, RankCalls *ranks, Span period)
{
    uint32_t tasks = trace->header->task_count;
    g_autofree RankState *states = g_new0(RankState, tasks);
    Simulation simulation = {.states = states};
    matching_make(&simulation.matching, trace, ranks, period);
    Replay replay = {0, simulation.matching.counts};
    for (size_t i = 0; i < simulation.matching.gates.count; i++)
        simulation.matching.gates.at[i].latest_ns = 0;
    for (uint32_t task = 0; task < tasks; task++)
        push_task(&simulation, &simulation.first_ready, task);
    advance_all(&simulation);
    replay.deadlocks = break_deadlocks(&simulation);
    for (uint32_t task = 0; task < tasks; task++)
        replay.elapsed_ns = MAX(replay.elapsed_ns, ranks[task].work_ns + states[task].waited_ns);
    matching_clear(&simulation.matching);
    return replay;
}
