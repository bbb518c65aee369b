#include "record/merge/clocks.h"

#include "base/quantity.h"
#include "base/sort.h"

enum {
    /* Clocks drift apart, so the correction may change from one such step to the next. */
    STEP_NS_MIN = 50000000,
    STEPS_MAX = 4096,
    FIRST_SLACK_NS = 100,
};

/* Something happened on one node before something on another. */
typedef struct {
    int64_t earlier_ns, later_ns;
    uint32_t from, to; /* nodes, from 0 */
} Order;

typedef COLUMN(Order) Orders;

/* What to add to each node's times: given at the ends of equal steps, and linear between them. */
typedef struct {
    uint32_t nodes;
    int64_t steps, step_ns;
    int64_t *shifts_ns; /* by step, then by node */
} Correction;

static void add_order(Pool *pool, Orders *orders, const Track *from, int64_t earlier_ns,
                      const Track *to, int64_t later_ns)
{
    if (from->process->node != to->process->node)
        column_push(pool, orders,
                    (Order){earlier_ns, later_ns, from->process->node - 1, to->process->node - 1});
}

/* No rank leaves such a call before all have entered it. Each is compared with the first. */
static void add_meetings(const Recording *recording, Orders *orders)
{
    g_auto(IntMap) firsts = {0};
    for (size_t i = 0; i < recording->messages.meetings.count; i++) {
        const Meeting *meeting = &recording->messages.meetings.at[i];
        uint32_t index = intmap_get(&firsts, meeting->key);
        if (index == INTMAP_ABSENT) {
            intmap_set(&firsts, meeting->key, (uint32_t)i);
            continue;
        }
        const Meeting *first = &recording->messages.meetings.at[index];
        add_order(recording->pool, orders, first->track, first->begin_ns, meeting->track,
                  meeting->end_ns);
        add_order(recording->pool, orders, meeting->track, meeting->begin_ns, first->track,
                  first->end_ns);
    }
}

/* Gives each meeting a key that the ranks of one call share: its turn on its communicator. */
static void number_meetings(Recording *recording)
{
    Messages *messages = &recording->messages;
    sort_by_time(recording->pool, messages->meetings.at, messages->meetings.count, sizeof(Meeting));
    g_auto(IntMap) groups = {0}, turns = {0};
    for (size_t i = 0; i < messages->meetings.count; i++) {
        Meeting *meeting = &messages->meetings.at[i];
        const RecordedProcess *process = meeting->track->process;
        uint32_t group =
            intmap_number(&groups, pair_key(process->application, meeting->communicator));
        int64_t member = pair_key(group, (uint32_t)process->rank);
        uint32_t turn = intmap_get(&turns, member) + 1; /* INTMAP_ABSENT gives 0 */
        intmap_set(&turns, member, turn);
        meeting->key = pair_key(group, turn);
    }
}

static Orders list_orders(const Recording *recording)
{
    Orders orders = {0};
    const MatchedMessages *messages = &recording->messages.matched;
    for (const MatchedMessage *message = messages->at; message < messages->at + messages->count;
         message++)
        add_order(recording->pool, &orders, message->sender, message->sent_ns, message->receiver,
                  message->received_ns);
    add_meetings(recording, &orders);
    sort_by_time(recording->pool, orders.at, orders.count, sizeof *orders.at);
    return orders;
}

/* False if the orders contradict each other by more than the slack, and so never settle. */
static bool shift_with_slack(const Orders *orders, int64_t slack_ns, uint32_t nodes,
                             int64_t *shifts_ns)
{
    bool has_moved = true;
    for (uint32_t pass = 0; pass <= nodes && has_moved; pass++) {
        has_moved = false;
        for (const Order *order = orders->at; order < orders->at + orders->count; order++) {
            int64_t least_ns =
                order->earlier_ns + shifts_ns[order->from] + 1 - slack_ns - order->later_ns;
            has_moved |= shifts_ns[order->to] < least_ns;
            shifts_ns[order->to] = MAX(shifts_ns[order->to], least_ns);
        }
    }
    return !has_moved;
}

/* Moves nodes later until the orders within a step of `time_ns` hold. */
static void shift_until_ordered(Pool *pool, const Orders *orders, int64_t time_ns, int64_t step_ns,
                                uint32_t nodes, int64_t *shifts_ns)
{
    Orders tightest = {0}; /* one for each pair of nodes */
    g_auto(IntMap) pairs = {0};
    for (size_t i = search_first(orders->at, orders->count, sizeof(Order), time_ns - step_ns);
         i < orders->count && orders->at[i].earlier_ns <= time_ns + step_ns; i++) {
        Order order = orders->at[i];
        uint32_t pair = intmap_number(&pairs, pair_key(order.from, order.to));
        if (pair == tightest.count)
            column_push(pool, &tightest, order);
        Order *known = &tightest.at[pair];
        if (order.later_ns - order.earlier_ns < known->later_ns - known->earlier_ns)
            *known = order;
    }
    /* Within a step, drift can make them contradict each other by a little. */
    g_autofree int64_t *before_ns = g_new(int64_t, nodes);
    memcpy(before_ns, shifts_ns, nodes * sizeof *shifts_ns);
    for (int64_t slack_ns = 0; !shift_with_slack(&tightest, slack_ns, nodes, shifts_ns);
         slack_ns += slack_ns / 4 + FIRST_SLACK_NS)
        memcpy(shifts_ns, before_ns, nodes * sizeof *shifts_ns);
    column_clear(&tightest);
}

/* Only differences between nodes matter. No shift may fall with time, or a thread's records could
 * change order. */
static void level_shifts(const Correction *correction)
{
    for (int64_t step = 1; step <= correction->steps; step++) {
        int64_t *now = correction->shifts_ns + step * correction->nodes, least_ns = INT64_MAX;
        const int64_t *before = now - correction->nodes;
        for (uint32_t node = 0; node < correction->nodes; node++)
            least_ns = MIN(least_ns, now[node] - before[node]);
        for (uint32_t node = 0; node < correction->nodes; node++)
            now[node] -= least_ns;
    }
}

/* Forward and then back, so that what is learnt late also holds for the time before it. */
static Correction find_correction(const Recording *recording, int64_t steps)
{
    Correction correction = {value_names_count(&recording->nodes), steps,
                             recording->end_ns / MAX(steps, 1) + 1};
    correction.shifts_ns = g_new(int64_t, (steps + 1) * correction.nodes);
    g_autofree int64_t *shifts_ns = g_new0(int64_t, correction.nodes);
    Orders orders = list_orders(recording);
    for (int64_t i = -steps; i <= steps; i++) {
        int64_t step = steps - ABS(i);
        shift_until_ordered(recording->pool, &orders, step * correction.step_ns, correction.step_ns,
                            correction.nodes, shifts_ns);
        memcpy(correction.shifts_ns + step * correction.nodes, shifts_ns,
               correction.nodes * sizeof *shifts_ns);
    }
    column_clear(&orders);
    level_shifts(&correction);
    return correction;
}

static int64_t shift_at(const Correction *correction, uint32_t node, int64_t time_ns)
{
    int64_t step = MIN(time_ns / correction->step_ns, correction->steps);
    const int64_t *shift = correction->shifts_ns + step * correction->nodes + node - 1;
    if (step == correction->steps)
        return *shift;
    double part = (double)(time_ns - step * correction->step_ns) / (double)correction->step_ns;
    return *shift + (int64_t)(part * (double)(shift[correction->nodes] - *shift));
}

/* A macro, since some of the times are in packed structures. */
#define MOVE(correction, track, time_ns)                                                           \
    ((time_ns) += shift_at(correction, (track)->process->node, time_ns))

static void move_track(const Correction *correction, Track *track)
{
    MOVE(correction, track, track->begin_ns);
    MOVE(correction, track, track->end_ns);
    for (size_t i = 0; i < track->entries.count; i++)
        if (track->entries.at[i].type == ENTRY_TIME)
            MOVE(correction, track, track->entries.at[i].value);
    for (size_t i = 1; i < track->states.count; i++) /* the first is from the trace's beginning */
        MOVE(correction, track, track->states.at[i].begin_ns);
    for (size_t i = 0; i < track->pieces.counted.count; i++) {
        MOVE(correction, track, track->pieces.counted.at[i].begin_ns);
        MOVE(correction, track, track->pieces.counted.at[i].end_ns);
    }
}

static void move_messages(const Correction *correction, Pool *pool, Messages *messages)
{
    for (size_t i = 0; i < messages->matched.count; i++) {
        MatchedMessage *message = &messages->matched.at[i];
        MOVE(correction, message->sender, message->sent_ns);
        MOVE(correction, message->receiver, message->posted_ns);
        MOVE(correction, message->receiver, message->received_ns);
    }
    sort_by_time(pool, messages->matched.at, messages->matched.count, sizeof(MatchedMessage));
    for (size_t i = 0; i < messages->meetings.count; i++) {
        Meeting *meeting = &messages->meetings.at[i];
        MOVE(correction, meeting->track, meeting->begin_ns);
        MOVE(correction, meeting->track, meeting->end_ns);
    }
}

/* Keeps the first thread's beginning at 0. Returns the most that two nodes were moved apart. */
static int64_t anchor(const Correction *correction, const GPtrArray *tracks)
{
    int64_t old_ns = INT64_MAX, new_ns = INT64_MAX, spread_ns = 0;
    for (guint i = 0; i < tracks->len; i++) {
        const Track *track = tracks->pdata[i];
        if (!track->path)
            continue;
        old_ns = MIN(old_ns, track->begin_ns);
        new_ns = MIN(new_ns,
                     track->begin_ns + shift_at(correction, track->process->node, track->begin_ns));
    }
    for (int64_t step = 0; step <= correction->steps; step++) {
        int64_t *shifts_ns = correction->shifts_ns + step * correction->nodes;
        int64_t least_ns = INT64_MAX, most_ns = INT64_MIN;
        for (uint32_t node = 0; node < correction->nodes; node++) {
            shifts_ns[node] -= new_ns - old_ns;
            least_ns = MIN(least_ns, shifts_ns[node]);
            most_ns = MAX(most_ns, shifts_ns[node]);
        }
        spread_ns = MAX(spread_ns, most_ns - least_ns);
    }
    return spread_ns;
}

static int64_t correct(Recording *recording, int64_t steps)
{
    Correction correction = find_correction(recording, steps);
    g_autoptr(GPtrArray) tracks = recording_list_tracks(recording);
    int64_t spread_ns = anchor(&correction, tracks);
    if (spread_ns > 0) {
        recording->end_ns = 0;
        for (guint i = 0; i < tracks->len; i++) {
            Track *track = tracks->pdata[i];
            if (track->path)
                move_track(&correction, track);
            recording->end_ns = MAX(recording->end_ns, track->end_ns);
        }
        move_messages(&correction, recording->pool, &recording->messages);
    }
    g_free(correction.shifts_ns);
    return spread_ns;
}

void recording_align_clocks(Recording *recording)
{
    if (value_names_count(&recording->nodes) < 2)
        return;
    number_meetings(recording);
    /* First by constants, so that a step is the same stretch of the run on every node. */
    int64_t spread_ns = correct(recording, 0);
    int64_t drift_ns = correct(recording, MIN(recording->end_ns / STEP_NS_MIN, STEPS_MAX));
    if (spread_ns + drift_ns == 0)
        return;
    g_autofree char *amount = quantity_time_text((double)MAX(spread_ns, drift_ns));
    job_note(recording->job,
             "the nodes' clocks differed by %s or more; they were set by the order of messages",
             amount);
}
