/* The aggregate functions against their plain definitions, which go through every child. */
#include "view/aggregate.h"
#include "fixture.h"

#include <math.h>

enum {
    CHILDREN_MAX = 150,
    END = 3000,
};

static double plain_sum(const double *values, uint32_t count)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static double plain_maximum(const double *values, uint32_t count)
{
    double most = 0;
    for (uint32_t i = 0; i < count; i++)
        if (values[i] > most)
            most = values[i];
    return most;
}

static double plain_minimum(const double *values, uint32_t count)
{
    double least = 0;
    for (uint32_t i = 0; i < count; i++)
        if (least == 0 || values[i] < least)
            least = values[i];
    return least;
}

static double plain_activity(const double *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (values[i] != 1)
            return 0;
    return 1;
}

static double plain_mode(const double *values, uint32_t count)
{
    double best = 0;
    for (uint32_t i = 0, most = 0; i < count; i++) {
        uint32_t so_far = 0;
        for (uint32_t j = 0; j <= i; j++)
            so_far += values[j] == values[i];
        if (so_far > most) {
            most = so_far;
            best = values[i];
        }
    }
    return best;
}

typedef enum {
    MOSTLY_ONE,
    FEW_VALUES,
    MANY_VALUES,
    FRACTIONS,
    HUGE_WHOLES,
    SIGNED,
    WITH_NAN,
    MIX_COUNT,
} Mix;

static double random_value(GRand *random, Mix mix)
{
    static const double odd[] = {0, -0.0, 1, 2, 0.1, -1.5, INFINITY, NAN};
    switch (mix) {
    case MOSTLY_ONE:
        return g_rand_int_range(random, 0, 100) ? 1 : 0.3;
    case FEW_VALUES:
        return g_rand_int_range(random, 0, 4);
    case MANY_VALUES:
        return g_rand_int_range(random, 0, 5000);
    case FRACTIONS:
        return g_rand_double(random);
    case HUGE_WHOLES:
        return floor(ldexp(g_rand_double(random), g_rand_int_range(random, 44, 54)));
    default:
        return odd[g_rand_int_range(random, 0, mix == SIGNED ? 6 : 8)];
    }
}

static Series random_series(GRand *random, Mix mix, int longest_step)
{
    Pool *pool = fixture_job()->pool;
    Series series = {0};
    for (int time = 0; time < END; time += g_rand_int_range(random, 1, longest_step))
        column_push(pool, &series, (Step){time, random_value(random, mix)});
    column_push(pool, &series, (Step){END});
    series_close(pool, &series);
    return series;
}

static void check_steps(const char *name, const Series *result, const Series *children,
                        uint32_t count, double (*plain)(const double *, uint32_t))
{
    size_t next[CHILDREN_MAX] = {0};
    double values[CHILDREN_MAX], time = 0;
    for (size_t i = 0; i < result->count; i++) {
        double next_time = END;
        for (uint32_t child = 0; child < count; child++) {
            if (children[child].at[next[child]].begin == time)
                values[child] = children[child].at[next[child]++].value;
            next_time = MIN(next_time, children[child].at[next[child]].begin);
        }
        Step got = result->at[i];
        double expected = plain(values, count);
        bool same = isnan(expected)
                        ? isnan(got.value)
                        : got.value == expected && signbit(got.value) == signbit(expected);
        if (got.begin != time || !same)
            cr_assert_fail("%s of %u children at %g: %a from %g, not %a", name, count, time,
                           got.value, got.begin, expected);
        time = next_time;
    }
    cr_assert_eq(series_last(result)->begin, END);
}

static void check_function(const char *name, double (*plain)(const double *, uint32_t),
                           Mix last_mix)
{
    static const uint32_t counts[] = {1, 2, 3, 7, 16, 49, CHILDREN_MAX};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    Aggregator *aggregator = aggregator_new(fixture_job());
    Operator op = {OPERATOR_AGGREGATE};
    call_set(&op.call, function_find(aggregate_functions, name));
    for (Mix mix = 0; mix <= last_mix; mix++)
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
            Series children[CHILDREN_MAX], result = {0};
            const Series *pointers[CHILDREN_MAX];
            for (uint32_t child = 0; child < counts[i]; child++) {
                children[child] = random_series(random, mix, 3 * (int)counts[i]);
                pointers[child] = &children[child];
            }
            aggregate_run(aggregator, &op, pointers, counts[i], END, &result);
            check_steps(name, &result, children, counts[i], plain);
            column_clear(&result);
            for (uint32_t child = 0; child < counts[i]; child++)
                column_clear(&children[child]);
        }
    call_clear(&op.call);
    aggregator_free(aggregator);
}

Test(aggregate, sums_are_rounded_child_by_child_on_every_vector_path)
{
    for (VectorPath path = 0; path < VECTOR_PATH_COUNT; path++) {
        fixture_job()->vector = vector_supported(path) ? path : VECTOR_PLAIN;
        check_function("Adding", plain_sum, WITH_NAN);
    }
}

Test(aggregate, extremes_and_activity_equal_a_pass_over_all_children)
{
    check_function("Maximum", plain_maximum, WITH_NAN);
    check_function("Minimum", plain_minimum, WITH_NAN);
    check_function("Activity", plain_activity, WITH_NAN);
}

Test(aggregate, the_mode_is_the_first_value_to_reach_the_greatest_count)
{
    check_function("Mode", plain_mode, SIGNED);
}
