#include "analysis/replay.h"

#include "analysis/matching.h"

/* A rank's clock is its work so far plus its waiting so far. */
typedef struct {
    size_t call;
    int64_t waited_ns;
    uint32_t next; /* in the list that it is on, of a gate or of the ready: a task + 1, or 0 */
} Player;

typedef struct {
    Matching matching;
    Player *players;
    uint32_t first_ready;
} Game;

static void enlist(Game *game, uint32_t *list, uint32_t task)
{
    game->players[task].next = *list;
    *list = task + 1;
}

static uint32_t delist(Game *game, uint32_t *list)
{
    uint32_t task = *list - 1;
    *list = game->players[task].next;
    return task;
}

static Gate *first_gate(const Game *game, uint32_t list)
{
    return &game->matching.gates.at[game->matching.links.at[list].gate];
}

static void open_gate(Game *game, Gate *gate)
{
    gate->signals = 0;
    while (gate->first_waiter)
        enlist(game, &game->first_ready, delist(game, &gate->first_waiter));
}

/* Moves a rank on until it ends, or meets a closed gate. */
static void advance(Game *game, uint32_t task)
{
    const Link *links = game->matching.links.at;
    Rank *rank = &game->matching.ranks[task];
    Player *player = &game->players[task];
    for (; player->call < rank->calls.count; player->call++) {
        MpiCall *call = &rank->calls.at[player->call];
        for (; call->signals; call->signals = links[call->signals].next) {
            Gate *gate = first_gate(game, call->signals);
            if (gate->signals == 0) /* given up */
                continue;
            gate->latest_ns = MAX(gate->latest_ns, call->work_before_ns + player->waited_ns);
            if (--gate->signals == 0)
                open_gate(game, gate);
        }
        for (; call->awaits; call->awaits = links[call->awaits].next) {
            Gate *gate = first_gate(game, call->awaits);
            if (gate->signals > 0) {
                enlist(game, &gate->first_waiter, task);
                return;
            }
            player->waited_ns = MAX(player->waited_ns, gate->latest_ns - call->work_after_ns);
        }
    }
}

/* The stuck call that really ended first cannot have waited for the others. NULL if all ended. */
static const MpiCall *first_stuck_call(const Game *game)
{
    const MpiCall *first = NULL;
    for (uint32_t task = 0; task < game->matching.trace->header->task_count; task++) {
        const Rank *rank = &game->matching.ranks[task];
        size_t at = game->players[task].call;
        if (at < rank->calls.count && (!first || rank->calls.at[at].exit_ns < first->exit_ns))
            first = &rank->calls.at[at];
    }
    return first;
}

Replay replay_run(const Trace *trace, Rank *ranks, Span period)
{
    uint32_t tasks = trace->header->task_count;
    g_autofree Player *players = g_new0(Player, tasks);
    Game game = {.players = players};
    matching_make(&game.matching, trace, ranks, period);
    Replay replay = {0, game.matching.unmatched_messages, game.matching.unmatched_collectives};
    for (size_t i = 0; i < game.matching.gates.count; i++)
        game.matching.gates.at[i].latest_ns = 0;
    for (uint32_t task = 0; task < tasks; task++)
        enlist(&game, &game.first_ready, task);
    for (;; replay.deadlocks++) {
        while (game.first_ready)
            advance(&game, delist(&game, &game.first_ready));
        const MpiCall *stuck = first_stuck_call(&game);
        if (!stuck)
            break;
        open_gate(&game, first_gate(&game, stuck->awaits));
    }
    for (uint32_t task = 0; task < tasks; task++)
        replay.elapsed_ns = MAX(replay.elapsed_ns, ranks[task].work_ns + players[task].waited_ns);
    matching_clear(&game.matching);
    return replay;
}
