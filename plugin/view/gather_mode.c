/* Keeps each value's count, and looks at the children only to settle a tie for the lead. */
#include "view/gather.h"

#include "trace/window.h"

#include <math.h>

/* A value that children have, or had. */
typedef struct {
    int64_t key;
    uint32_t count;
    size_t last_seen; /* the change at which a tie met it */
} Candidate;

/* The candidates that have one count. */
typedef struct {
    uint32_t size;
    uint32_t members; /* their numbers, XORed: the last one left is then known */
} CountGroup;

typedef struct {
    const Gathering *gathering;
    IntMap numbers; /* by key */
    COLUMN(Candidate) candidates;
    uint32_t *child_candidates; /* each child's candidate */
    CountGroup *groups;         /* by count */
    uint32_t lead;              /* the greatest count */
    bool is_settled;            /* no change has touched the lead since `winner` was found */
    uint32_t winner;
    bool has_signed_zeros;
} ModeCounts;

static void change_count(ModeCounts *mode, uint32_t number, int step)
{
    uint32_t *count = &mode->candidates.at[number].count;
    mode->is_settled &= MAX(*count, *count + (uint32_t)step) < mode->lead;
    mode->groups[*count].size--;
    mode->groups[*count].members ^= number;
    *count += (uint32_t)step;
    mode->groups[*count].size++;
    mode->groups[*count].members ^= number;
    if (*count > mode->lead || mode->groups[mode->lead].size == 0)
        mode->lead = *count;
}

static uint32_t candidate_of(ModeCounts *mode, double value)
{
    int64_t key = window_value_key(value);
    uint32_t number = intmap_number(&mode->numbers, key);
    if (number == mode->candidates.count)
        column_push(mode->gathering->pool, &mode->candidates, (Candidate){key, 0, SIZE_MAX});
    return number;
}

/* Counts the children's values afresh, which forgets those that none has any more. */
static void recount(ModeCounts *mode)
{
    const Gathering *gathering = mode->gathering;
    intmap_clear(&mode->numbers);
    mode->candidates.count = mode->lead = 0;
    mode->is_settled = false;
    memset(mode->groups, 0, (gathering->child_count + 1) * sizeof(CountGroup));
    for (uint32_t child = 0; child < gathering->child_count; child++) {
        mode->child_candidates[child] = candidate_of(mode, gathering->values[child]);
        change_count(mode, mode->child_candidates[child], 1);
    }
}

/* Breaks a tie for the value whose last child comes first, by searching from the last child. */
static uint32_t find_winner(ModeCounts *mode, size_t change)
{
    if (mode->lead == 1)
        return mode->child_candidates[0];
    CountGroup left = mode->groups[mode->lead];
    for (uint32_t child = mode->gathering->child_count; left.size > 1;) {
        uint32_t number = mode->child_candidates[--child];
        Candidate *candidate = &mode->candidates.at[number];
        if (candidate->count == mode->lead && candidate->last_seen != change) {
            candidate->last_seen = change;
            left = (CountGroup){left.size - 1, left.members ^ number};
        }
    }
    return left.members;
}

/* The winning value is read from its last child, so that a zero keeps that child's sign. */
static double winning_value(const ModeCounts *mode)
{
    double value;
    memcpy(&value, &mode->candidates.at[mode->winner].key, sizeof value);
    if (value != 0 || !mode->has_signed_zeros)
        return value;
    uint32_t child = mode->gathering->child_count - 1;
    while (mode->child_candidates[child] != mode->winner)
        child--;
    return mode->gathering->values[child];
}

void gather_mode(const Gathering *gathering)
{
    enum {
        SPARE_CANDIDATES = 1000
    };
    uint32_t count = gathering->child_count;
    pool_auto uint32_t *child_candidates = pool_array(gathering->pool, uint32_t, count);
    pool_auto CountGroup *groups = pool_array(gathering->pool, CountGroup, count + 1);
    ModeCounts mode = {gathering, .child_candidates = child_candidates, .groups = groups};
    recount(&mode);
    for (size_t i = 0; i < gathering->change_count; i++) {
        uint32_t child = gathering->sources[i].child;
        Step *change = &gathering->changes[i];
        bool differs = change->value != gathering->values[child];
        gathering->values[child] = change->value;
        mode.has_signed_zeros |= change->value == 0 && signbit(change->value);
        if (differs) {
            change_count(&mode, child_candidates[child], -1);
            child_candidates[child] = candidate_of(&mode, change->value);
            change_count(&mode, child_candidates[child], 1);
        }
        if (mode.candidates.count > 4 * (size_t)count + SPARE_CANDIDATES)
            recount(&mode);
        if (!gathering->sources[i].is_last)
            continue;
        if (!mode.is_settled)
            mode.winner = find_winner(&mode, i);
        mode.is_settled = true;
        change->value = winning_value(&mode);
    }
    intmap_clear(&mode.numbers);
    column_clear(&mode.candidates);
}
