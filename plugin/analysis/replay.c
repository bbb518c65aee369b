#include "analysis/replay.h"

#include "analysis/matching.h"

/* A rank's clock is its work so far plus its waiting so far. */
typedef struct {
    size_t call;
    int64_t waited_ns;
    uint32_t next; /* in the list that it is on, of a gate or of the ready: a task + 1, or 0 */

    /* From the first deadlock on. */
    int64_t stuck_exit_ns;
    GSequenceIter *place; /* in `stuck` */
} Player;

typedef struct {
    Matching matching;
    Player *players;
    uint32_t first_ready;
    GSequence *stuck; /* the players that wait, by the real end of their calls; NULL at first */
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

static int compare_stuck(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    const Player *left = a, *right = b;
    if (left->stuck_exit_ns != right->stuck_exit_ns)
        return left->stuck_exit_ns < right->stuck_exit_ns ? -1 : 1;
    return (left > right) - (left < right);
}

static void update_stuck(Game *game, uint32_t task)
{
    const Rank *rank = &game->matching.ranks[task];
    Player *player = &game->players[task];
    g_clear_pointer(&player->place, g_sequence_remove);
    if (player->call == rank->calls.count)
        return;
    player->stuck_exit_ns = rank->calls.at[player->call].exit_ns;
    player->place = g_sequence_insert_sorted(game->stuck, player, compare_stuck, NULL);
}

static void advance_all(Game *game)
{
    while (game->first_ready) {
        uint32_t task = delist(game, &game->first_ready);
        advance(game, task);
        if (game->stuck)
            update_stuck(game, task);
    }
}

/* The stuck call that really ended first cannot have waited for the others, so its wait ends. */
static uint64_t break_deadlocks(Game *game)
{
    uint64_t count = 0;
    g_autoptr(GSequence) stuck = game->stuck = g_sequence_new(NULL);
    for (uint32_t task = 0; task < game->matching.trace->header->task_count; task++)
        update_stuck(game, task);
    for (; !g_sequence_is_empty(stuck); count++) {
        const Player *player = g_sequence_get(g_sequence_get_begin_iter(stuck));
        const Rank *rank = &game->matching.ranks[player - game->players];
        open_gate(game, first_gate(game, rank->calls.at[player->call].awaits));
        advance_all(game);
    }
    game->stuck = NULL;
    return count;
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
    advance_all(&game);
    replay.deadlocks = break_deadlocks(&game);
    for (uint32_t task = 0; task < tasks; task++)
        replay.elapsed_ns = MAX(replay.elapsed_ns, ranks[task].work_ns + players[task].waited_ns);
    matching_clear(&game.matching);
    return replay;
}
