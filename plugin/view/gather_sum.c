/*
 * Whole numbers add up exactly in any order, so their sum is kept up to date. Other sums depend on
 * the order: the children are added from the first, but for many steps at once, one a vector lane.
 */
#include "view/gather.h"

#include <math.h>

enum {
    LANES = 32,
    FEW_CHILDREN = 48, /* are added faster without lanes */
};

typedef double Quad __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double))));

/* One child's values, or the sums, at the next steps. */
typedef union {
    double at[LANES];
    Quad quads[LANES / 4];
} Lanes;

typedef struct {
    const Gathering *gathering;
    double whole_limit; /* up to which no sum of whole numbers is rounded */
    int64_t whole_sum;
    uint32_t other_count;

    /* For the children that change while lanes are filled. */
    COLUMN(Lanes) rows;
    uint32_t *child_rows; /* from 1; 0 for the others */
} Sum;

static inline void count_value(Sum *sum, double value, int sign)
{
    if (fabs(value) <= sum->whole_limit && value == (double)(int64_t)value)
        sum->whole_sum += sign * (int64_t)value;
    else
        sum->other_count += (uint32_t)sign;
}

static inline void apply_change(Sum *sum, size_t change)
{
    double *value = &sum->gathering->values[sum->gathering->sources[change].child];
    count_value(sum, *value, -1);
    *value = sum->gathering->changes[change].value;
    count_value(sum, *value, 1);
}

static ALWAYS_INLINE void add_lanes(Sum *sum, Lanes *totals)
{
    const double *values = sum->gathering->values;
    uint32_t *child_rows = sum->child_rows;
    Quad quads[LANES / 4] = {0};
    for (uint32_t child = 0, count = sum->gathering->child_count; child < count; child++) {
        if (G_LIKELY(child_rows[child] == 0)) {
#pragma GCC unroll 8
            for (int i = 0; i < LANES / 4; i++)
                quads[i] += values[child];
            continue;
        }
#pragma GCC unroll 8
        for (int i = 0; i < LANES / 4; i++)
            quads[i] += sum->rows.at[child_rows[child] - 1].quads[i];
        child_rows[child] = 0;
    }
#pragma GCC unroll 8
    for (int i = 0; i < LANES / 4; i++)
        totals->quads[i] = quads[i];
}

TARGET_AVX2 static void add_lanes_wide(Sum *sum, Lanes *totals)
{
    add_lanes(sum, totals);
}

static void fill_lanes(Lanes *lanes, int first, double value)
{
    for (int lane = first; lane < LANES; lane++)
        lanes->at[lane] = value;
}

/* Gives their sums to the steps from that of change `last`. Returns the last change applied. */
static size_t sum_next_steps(Sum *sum, size_t last)
{
    const Gathering *gathering = sum->gathering;
    if (!sum->child_rows)
        sum->child_rows = pool_array0(gathering->pool, uint32_t, gathering->child_count);
    sum->rows.count = 0;
    size_t steps[LANES] = {last};
    int lane = 1;
    while (lane < LANES && last + 1 < gathering->change_count) {
        ChangeSource source = gathering->sources[++last];
        uint32_t *row = &sum->child_rows[source.child];
        if (*row == 0) {
            column_reserve(gathering->pool, &sum->rows, 1);
            *row = (uint32_t)++sum->rows.count;
            fill_lanes(&sum->rows.at[*row - 1], 0, gathering->values[source.child]);
        }
        fill_lanes(&sum->rows.at[*row - 1], lane, gathering->changes[last].value);
        apply_change(sum, last);
        steps[lane] = last;
        lane += source.is_last;
    }
    Lanes totals;
    if (gathering->vector >= VECTOR_AVX2)
        add_lanes_wide(sum, &totals);
    else
        add_lanes(sum, &totals);
    while (lane-- > 0)
        gathering->changes[steps[lane]].value = totals.at[lane];
    return last;
}

static inline double sum_in_order(const Gathering *gathering)
{
    double total = 0;
    for (uint32_t child = 0; child < gathering->child_count; child++)
        total += gathering->values[child];
    return total;
}

void gather_sum(const Gathering *gathering)
{
    Sum sum = {gathering, 0x1p52 / gathering->child_count};
    for (size_t i = 0; i < gathering->change_count; i++) {
        apply_change(&sum, i);
        if (sum.other_count == 0)
            gathering->changes[i].value = (double)sum.whole_sum;
        else if (gathering->sources[i].is_last && gathering->child_count <= FEW_CHILDREN)
            gathering->changes[i].value = sum_in_order(gathering);
        else if (gathering->sources[i].is_last)
            i = sum_next_steps(&sum, i);
    }
    column_clear(&sum.rows);
    pool_release(sum.child_rows);
}
