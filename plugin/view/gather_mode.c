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
} Rank;

typedef struct {
    const Gathering *gathering;
    IntMap numbers; /* by key */
    COLUMN(Candidate) candidates;
    uint32_t *votes; /* each child's candidate */
    Rank *ranks;     /* by count */
    uint32_t lead;   /* the greatest count */
    bool is_settled; /* no change has touched the lead since `winner` was found */
    uint32_t winner;
    bool has_signed_zeros;
} Election;

static void move_rank(Election *election, uint32_t number, int step)
{
    uint32_t *count = &election->candidates.at[number].count;
    election->is_settled &= MAX(*count, *count + (uint32_t)step) < election->lead;
    election->ranks[*count].size--;
    election->ranks[*count].members ^= number;
    *count += (uint32_t)step;
    election->ranks[*count].size++;
    election->ranks[*count].members ^= number;
    if (*count > election->lead || election->ranks[election->lead].size == 0)
        election->lead = *count;
}

static uint32_t candidate_of(Election *election, double value)
{
    int64_t key = window_value_key(value);
    uint32_t number = intmap_number(&election->numbers, key);
    if (number == election->candidates.count)
        column_push(election->gathering->pool, &election->candidates,
                    (Candidate){key, 0, SIZE_MAX});
    return number;
}

/* Counts the children's values afresh, which forgets those that none has any more. */
static void recount(Election *election)
{
    const Gathering *gathering = election->gathering;
    intmap_clear(&election->numbers);
    election->candidates.count = election->lead = 0;
    election->is_settled = false;
    memset(election->ranks, 0, (gathering->child_count + 1) * sizeof(Rank));
    for (uint32_t child = 0; child < gathering->child_count; child++) {
        election->votes[child] = candidate_of(election, gathering->values[child]);
        move_rank(election, election->votes[child], 1);
    }
}

/* The leader whose last child comes first: the one left when the others are met from the end. */
static uint32_t find_winner(Election *election, size_t change)
{
    if (election->lead == 1)
        return election->votes[0];
    Rank left = election->ranks[election->lead];
    for (uint32_t child = election->gathering->child_count; left.size > 1;) {
        uint32_t number = election->votes[--child];
        Candidate *candidate = &election->candidates.at[number];
        if (candidate->count == election->lead && candidate->last_seen != change) {
            candidate->last_seen = change;
            left = (Rank){left.size - 1, left.members ^ number};
        }
    }
    return left.members;
}

/* As the winner's last child has it, which matters only for a zero with a sign. */
static double winning_value(const Election *election)
{
    double value;
    memcpy(&value, &election->candidates.at[election->winner].key, sizeof value);
    if (value != 0 || !election->has_signed_zeros)
        return value;
    uint32_t child = election->gathering->child_count - 1;
    while (election->votes[child] != election->winner)
        child--;
    return election->gathering->values[child];
}

void gather_mode(const Gathering *gathering)
{
    enum {
        SPARE_CANDIDATES = 1000
    };
    uint32_t count = gathering->child_count;
    pool_auto uint32_t *votes = pool_array(gathering->pool, uint32_t, count);
    pool_auto Rank *ranks = pool_array(gathering->pool, Rank, count + 1);
    Election election = {gathering, .votes = votes, .ranks = ranks};
    recount(&election);
    for (size_t i = 0; i < gathering->change_count; i++) {
        uint32_t child = gathering->movers[i].child;
        Step *change = &gathering->changes[i];
        bool differs = change->value != gathering->values[child];
        gathering->values[child] = change->value;
        election.has_signed_zeros |= change->value == 0 && signbit(change->value);
        if (differs) {
            move_rank(&election, votes[child], -1);
            votes[child] = candidate_of(&election, change->value);
            move_rank(&election, votes[child], 1);
        }
        if (election.candidates.count > 4 * (size_t)count + SPARE_CANDIDATES)
            recount(&election);
        if (!gathering->movers[i].is_last)
            continue;
        if (!election.is_settled)
            election.winner = find_winner(&election, i);
        election.is_settled = true;
        change->value = winning_value(&election);
    }
    intmap_clear(&election.numbers);
    column_clear(&election.candidates);
}
