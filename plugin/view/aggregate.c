#include "view/aggregate.h"

#include <math.h>
#include <string.h>

typedef struct {
    double value;
    uint32_t count;
    uint64_t round; /* in which it was counted */
} Vote;

struct Gathering {
    const Numbers *parameter;
    double *values;
    uint32_t count, last_changed;

    /* Small whole numbers add up exactly in any order, so their sum can be kept up to date. */
    int64_t whole_sum;
    uint32_t other_count;

    Vote *votes; /* for the mode: a hash table */
    uint64_t round;
};

/* A child, waiting for the end of its step. Of equal ends, the one that came first goes first. */
typedef struct {
    double end;
    uint64_t turn;
    uint32_t child;
} Waiting;

static bool is_sooner(const Waiting *one, const Waiting *other)
{
    return (one->end < other->end) | ((one->end == other->end) & (one->turn < other->turn));
}

static void sift_down(Waiting *heap, uint32_t count, uint32_t at, Waiting moved)
{
    for (uint32_t below; (below = 2 * at + 1) < count; at = below) {
        below += below + 1 < count && is_sooner(&heap[below + 1], &heap[below]);
        if (!is_sooner(&heap[below], &moved))
            break;
        heap[at] = heap[below];
    }
    heap[at] = moved;
}

static void count_value(Gathering *gathering, double value, int sign)
{
    if (fabs(value) < 0x1p28 && value == (int32_t)value)
        gathering->whole_sum += sign * (int64_t)value;
    else
        gathering->other_count += (uint32_t)sign;
}

static void set_value(Gathering *gathering, uint32_t child, double value)
{
    count_value(gathering, gathering->values[child], -1);
    count_value(gathering, value, 1);
    gathering->values[child] = value;
}

void aggregate_run(Pool *pool, const Operator *op, const Series *const *children, uint32_t count,
                   double trace_end, Series *out)
{
    if (count == 0) {
        series_set_zero(pool, out, trace_end);
        return;
    }
    pool_auto double *values = pool_array0(pool, double, count);
    pool_auto const Step **steps = pool_array(pool, const Step *, count);
    pool_auto Waiting *heap = pool_array(pool, Waiting, count);
    Gathering gathering = {op->call.parameters, values, count};
    double begin = 0;
    size_t most = 1;
    for (uint32_t i = count; i-- > 0;) {
        steps[i] = children[i]->at;
        set_value(&gathering, i, steps[i]->value);
        sift_down(heap, count, i, (Waiting){step_end(steps[i]), i, i});
        begin = MAX(begin, steps[i]->begin);
        most += children[i]->count;
    }
    column_restart(pool, out, most);
    for (uint64_t turn = count;;) {
        out->at[out->count++] = (Step){begin, op->call.function->gather(&gathering)};
        if (begin >= trace_end)
            break;
        begin = heap->end;
        /* Paraver moves on at most as many times as there are children. */
        for (uint32_t moves = 0; moves < count && heap->end == begin; moves++) {
            uint32_t child = gathering.last_changed = heap->child;
            steps[child] += steps[child] < series_last(children[child]);
            set_value(&gathering, child, steps[child]->value);
            sift_down(heap, count, 0, (Waiting){step_end(steps[child]), turn++, child});
        }
    }
    series_close(pool, out);
    g_free(gathering.votes);
}

static double sum(Gathering *gathering)
{
    if (gathering->other_count == 0)
        return (double)gathering->whole_sum;
    double total = 0;
    for (uint32_t i = 0; i < gathering->count; i++)
        total += gathering->values[i];
    return total;
}

static double sum_sign(Gathering *gathering)
{
    return sum(gathering) > 0;
}

static double average(Gathering *gathering)
{
    return sum(gathering) / gathering->count;
}

static double maximum(Gathering *gathering)
{
    double most = 0;
    for (uint32_t i = 0; i < gathering->count; i++)
        most = gathering->values[i] > most ? gathering->values[i] : most;
    return most;
}

/* In Paraver, a 0 makes it forget the children before. */
static double minimum(Gathering *gathering)
{
    double least = 0;
    for (uint32_t i = 0; i < gathering->count; i++)
        least = least == 0 || gathering->values[i] < least ? gathering->values[i] : least;
    return least;
}

/* The listed value that all children have, or 0. */
static double activity(Gathering *gathering)
{
    double value = gathering->values[0];
    if (value == 0 || !numbers_have(gathering->parameter, value))
        return 0;
    for (uint32_t i = 1; i < gathering->count; i++)
        if (gathering->values[i] != value)
            return 0;
    return value;
}

static double in_activity(Gathering *gathering)
{
    return activity(gathering) != 0;
}

/* Of equally common values, the one that reaches that count first. */
static double mode(Gathering *gathering)
{
    unsigned bits = g_bit_storage(gathering->count) + 1;
    if (!gathering->votes)
        gathering->votes = g_new0(Vote, 1U << bits);
    uint64_t round = ++gathering->round;
    Vote best = {0};
    for (uint32_t i = 0; i < gathering->count; i++) {
        double value = gathering->values[i], unsigned_zero = value + 0.0;
        uint64_t at;
        memcpy(&at, &unsigned_zero, sizeof at);
        at = (at ^ at >> 32) * 0x9e3779b97f4a7c15U >> (64 - bits);
        while (gathering->votes[at].round == round && gathering->votes[at].value != value)
            at = (at + 1) & ((1U << bits) - 1);
        Vote *vote = &gathering->votes[at];
        *vote = (Vote){value, vote->round == round ? vote->count + 1 : 1, round};
        if (vote->count > best.count)
            best = *vote;
    }
    return best.value;
}

static double value_at(const Gathering *gathering, double index)
{
    return index >= 0 && index < gathering->count ? gathering->values[(uint32_t)index] : 0;
}

static double one_child(Gathering *gathering)
{
    return value_at(gathering, numbers_first(gathering->parameter) - 1);
}

/* Unlike that of "Thread i", this parameter counts from 0. */
static double sum_of_listed(Gathering *gathering)
{
    double total = 0;
    for (size_t i = 0; i < gathering->parameter->count; i++)
        total += value_at(gathering, gathering->parameter->at[i]);
    return total;
}

static double changed_value(Gathering *gathering)
{
    return gathering->values[gathering->last_changed];
}

const Function aggregate_functions[] = {
    {"Adding", .gather = sum},
    {"AddingSign", .gather = sum_sign},
    {"Average", .gather = average},
    {"Maximum", .gather = maximum, MEANS_SAME},
    {"Minimum", .gather = minimum, MEANS_SAME},
    {"Activity", .gather = activity, MEANS_NUMBER, 1, {1}},
    {"In Activity", .gather = in_activity, MEANS_NUMBER, 1, {1}},
    {"Mode", .gather = mode, MEANS_SAME},
    {"Thread i", .gather = one_child, MEANS_SAME, 1, {1}},
    {"Add Tasks", .gather = sum_of_listed, MEANS_NUMBER, 1},
    {"Changed value", .gather = changed_value, MEANS_SAME, .flags = FUNCTION_FROM_START},
    {0},
};
