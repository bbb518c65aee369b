#include "view/gather.h"

#include <math.h>

/* What a function makes of some neighbouring children. */
typedef struct {
    double value;
    bool has_zero, exists;
} Partial;

typedef double (*Join)(Partial left, Partial right);

static inline Partial partial_of(double value)
{
    return (Partial){value, value == 0, true};
}

static inline double join_in_order(const Gathering *gathering, Join join)
{
    double value = gathering->values[0];
    for (uint32_t i = 1; i < gathering->child_count; i++)
        value = join(partial_of(value), partial_of(gathering->values[i]));
    return value;
}

/* Keeps a tree of partial results. `join` must be associative for all values but NaN. */
static ALWAYS_INLINE void gather_by_tree(const Gathering *gathering, Join join)
{
    uint32_t first_leaf = 1U << g_bit_storage(gathering->child_count - 1), nan_count = 0;
    pool_auto Partial *tree = pool_array0(gathering->pool, Partial, 2 * (size_t)first_leaf);
    for (size_t i = 0; i < gathering->change_count; i++) {
        ChangeSource source = gathering->sources[i];
        double value = gathering->changes[i].value;
        nan_count += (uint32_t)(!!isnan(value) - !!isnan(gathering->values[source.child]));
        gathering->values[source.child] = value;
        Partial partial = partial_of(value);
        for (size_t node = first_leaf + source.child; node > 0; node /= 2) {
            if (tree[node].exists && tree[node].has_zero == partial.has_zero &&
                tree[node].value == partial.value &&
                signbit(tree[node].value) == signbit(partial.value))
                break;
            tree[node] = partial;
            Partial left = tree[node & ~1UL], right = tree[node | 1];
            if (left.exists && right.exists)
                partial = (Partial){join(left, right), left.has_zero || right.has_zero, true};
        }
        if (source.is_last)
            gathering->changes[i].value =
                nan_count ? join_in_order(gathering, join) : tree[1].value;
    }
}

/* Replaces the `value` of every change, in order, by an expression. */
#define REPLACE(expression)                                                                        \
    for (size_t i = 0; i < gathering->change_count; i++) {                                         \
        double value = gathering->changes[i].value;                                                \
        gathering->changes[i].value = (expression);                                                \
    }

static void sum_sign(const Gathering *gathering)
{
    gather_sum(gathering);
    REPLACE(value > 0)
}

static void average(const Gathering *gathering)
{
    gather_sum(gathering);
    REPLACE(value / gathering->child_count)
}

static double greater(Partial left, Partial right)
{
    return right.value > left.value ? right.value : left.value;
}

static void maximum(const Gathering *gathering)
{
    REPLACE(value > 0 ? value : 0)
    gather_by_tree(gathering, greater);
}

/* In Paraver, a child of 0 discards the children before it, unless one of those is below 0. */
static double lesser(Partial left, Partial right)
{
    bool forgets = left.value == 0 || (left.value > 0 && right.has_zero);
    return forgets || right.value < left.value ? right.value : left.value;
}

static void minimum(const Gathering *gathering)
{
    gather_by_tree(gathering, lesser);
}

static double common(Partial left, Partial right)
{
    return left.value == right.value ? left.value : 0;
}

/* The listed value that all children have, or 0. */
static void activity(const Gathering *gathering)
{
    REPLACE(value != 0 && numbers_have(gathering->parameter, value) ? value : 0)
    gather_by_tree(gathering, common);
}

static void in_activity(const Gathering *gathering)
{
    activity(gathering);
    REPLACE(value != 0)
}

static void one_child(const Gathering *gathering)
{
    double wanted = floor(numbers_first(gathering->parameter) - 1), latest = 0;
    REPLACE(latest = gathering->sources[i].child == wanted ? value : latest)
}

/* Unlike that of "Thread i", this parameter counts from 0. */
static void sum_of_listed(const Gathering *gathering)
{
    const Numbers *listed = gathering->parameter;
    for (size_t i = 0; i < gathering->change_count; i++) {
        gathering->values[gathering->sources[i].child] = gathering->changes[i].value;
        double total = 0;
        for (size_t j = 0; j < listed->count && gathering->sources[i].is_last; j++)
            if (listed->at[j] >= 0 && listed->at[j] < gathering->child_count)
                total += gathering->values[(uint32_t)listed->at[j]];
        gathering->changes[i].value = total;
    }
}

/* The last change has that value already. */
static void changed_value(G_GNUC_UNUSED const Gathering *gathering)
{
}

const Function aggregate_functions[] = {
    {"Adding", .gather = gather_sum},
    {"AddingSign", .gather = sum_sign},
    {"Average", .gather = average},
    {"Maximum", .gather = maximum, MEANS_SAME},
    {"Minimum", .gather = minimum, MEANS_SAME},
    {"Activity", .gather = activity, MEANS_NUMBER, 1, {1}},
    {"In Activity", .gather = in_activity, MEANS_NUMBER, 1, {1}},
    {"Mode", .gather = gather_mode, MEANS_SAME},
    {"Thread i", .gather = one_child, MEANS_SAME, 1, {1}},
    {"Add Tasks", .gather = sum_of_listed, MEANS_NUMBER, 1},
    {"Changed value", .gather = changed_value, MEANS_SAME, .flags = FUNCTION_FROM_START},
    {0},
};
