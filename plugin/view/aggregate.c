/* Merges the children's steps into one list of changes, for a gather function to go through. */
#include "view/aggregate.h"

#include "view/gather.h"

enum {
    CHILD_BITS = 24
};
G_STATIC_ASSERT(MAX(HEADER_THREADS_MAX, HEADER_CPUS_MAX) <= 1 << CHILD_BITS);

/* A child, waiting for the end of its step. Of equal ends, the one that came first goes first. */
typedef struct {
    uint64_t end_bits; /* of a double that is not negative, so they compare as it does */
    uint64_t turn_and_child;
} PendingChild;

typedef struct {
    const Step *step, *last;
} ChildCursor;

struct Aggregator {
    Pool *pool;
    VectorPath vector;
    COLUMN(ChildCursor) cursors;
    COLUMN(PendingChild) losers; /* a tournament: node n plays the winners of 2n and 2n + 1 */
    COLUMN(ChangeSource) sources;
    COLUMN(double) values;
};

Aggregator *aggregator_new(const Job *job)
{
    Aggregator *aggregator = g_new(Aggregator, 1);
    *aggregator = (Aggregator){job->pool, job->vector};
    return aggregator;
}

void aggregator_free(Aggregator *aggregator)
{
    column_clear(&aggregator->cursors);
    column_clear(&aggregator->losers);
    column_clear(&aggregator->sources);
    column_clear(&aggregator->values);
    g_free(aggregator);
}

static inline PendingChild waiting_for(const Step *step, uint64_t turn, uint32_t child)
{
    PendingChild waiting = {.turn_and_child = turn << CHILD_BITS | child};
    memcpy(&waiting.end_bits, &step[1].begin, sizeof waiting.end_bits);
    return waiting;
}

/* Leaves the child whose step ends later in `loser`. It avoids a branch, which would mispredict. */
static inline PendingChild play(PendingChild *loser, PendingChild one)
{
    PendingChild other = *loser;
    uint64_t swaps =
        -(uint64_t)(other.end_bits < one.end_bits + (other.turn_and_child < one.turn_and_child));
    uint64_t ends = (one.end_bits ^ other.end_bits) & swaps;
    uint64_t turns = (one.turn_and_child ^ other.turn_and_child) & swaps;
    *loser = (PendingChild){other.end_bits ^ ends, other.turn_and_child ^ turns};
    return (PendingChild){one.end_bits ^ ends, one.turn_and_child ^ turns};
}

static PendingChild play_below(Aggregator *aggregator, uint32_t count, uint32_t node)
{
    if (node >= count)
        return waiting_for(aggregator->cursors.at[node - count].step, node - count, node - count);
    aggregator->losers.at[node] = play_below(aggregator, count, 2 * node);
    return play(&aggregator->losers.at[node], play_below(aggregator, count, 2 * node + 1));
}

/* Returns the number of changes. The list starts with one for each child's first value. */
static size_t merge(Aggregator *aggregator, uint32_t count, double trace_end, Step *changes)
{
    ChildCursor *cursors = aggregator->cursors.at;
    PendingChild *losers = aggregator->losers.at;
    ChangeSource *sources = aggregator->sources.at;
    size_t made = 0;
    double begin = 0;
    for (uint32_t child = count; child-- > 0; made++) {
        begin = MAX(begin, cursors[child].step->begin);
        changes[made] = (Step){begin, cursors[child].step->value};
        sources[made] = (ChangeSource){child, child == 0};
    }
    for (PendingChild next = play_below(aggregator, count, 1); begin < trace_end;) {
        uint64_t now_bits = next.end_bits;
        memcpy(&begin, &now_bits, sizeof begin);
        /* Paraver moves on at most as many times as there are children. */
        for (size_t most = made + count; made < most && next.end_bits == now_bits; made++) {
            uint32_t child = next.turn_and_child % (1U << CHILD_BITS);
            const Step *step = cursors[child].step += cursors[child].step < cursors[child].last;
            __builtin_prefetch(step + 2);
            changes[made] = (Step){begin, step->value};
            sources[made] = (ChangeSource){child};
            next = waiting_for(step, made, child);
            for (uint32_t node = (count + child) / 2; node > 0; node /= 2)
                next = play(&losers[node], next);
        }
        sources[made - 1].is_last = true;
    }
    return made;
}

void aggregate_run(Aggregator *aggregator, const Operator *op, const Series *const *children,
                   uint32_t count, double trace_end, Series *out)
{
    Pool *pool = aggregator->pool;
    if (count == 0) {
        series_set_zero(pool, out, trace_end);
        return;
    }
    column_restart(pool, &aggregator->cursors, count);
    column_restart(pool, &aggregator->losers, count);
    column_restart(pool, &aggregator->values, count);
    size_t most = count + 1;
    for (uint32_t i = 0; i < count; i++) {
        aggregator->cursors.at[i] = (ChildCursor){children[i]->at, series_last(children[i])};
        aggregator->values.at[i] = 0;
        most += children[i]->count;
    }
    column_restart(pool, &aggregator->sources, most);
    column_restart(pool, out, most);
    Gathering gathering = {
        pool,    aggregator->vector,    op->call.parameters,
        count,   aggregator->values.at, merge(aggregator, count, trace_end, out->at),
        out->at, aggregator->sources.at};
    op->call.function->gather(&gathering);
    size_t kept = 0;
    for (size_t i = 0; i < gathering.change_count; i++) {
        gathering.changes[kept] = gathering.changes[i];
        kept += gathering.sources[i].is_last;
    }
    out->count = kept;
    series_close(pool, out);
}
