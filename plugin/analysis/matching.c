#include "analysis/matching.h"

#include "base/intmap.h"
#include "run/run.h"

enum {
    RENDEZVOUS_BYTES = 32768, /* from this size on, a blocking send waits for its receive */
};

/* The collectives of one communicator. */
typedef struct {
    COLUMN(uint32_t) gates; /* in the order of the calls */
    uint32_t size;          /* 0 if the trace does not say */
    uint32_t task;          /* the one being walked, + 1... */
    size_t next;            /* ...and its place in `gates` */
    int64_t all_here_ns;    /* in a cut: when the last member begins its first call */
} Collectives;

typedef struct {
    IntMap numbers;
    COLUMN(Collectives) list;
} CollectivesByCommunicator;

static uint32_t add_gate(Matching *matching)
{
    column_push(matching->trace->job->pool, &matching->gates, (Gate){0});
    return (uint32_t)matching->gates.count - 1;
}

/* Links never change, so two lists that end alike can share the last link. */
static void add_link(Matching *matching, uint32_t *list, uint32_t gate)
{
    const Link *last = &matching->links.at[matching->links.count - 1];
    if (matching->links.count == 1 || last->gate != gate || last->next != *list)
        column_push(matching->trace->job->pool, &matching->links, (Link){gate, *list});
    *list = (uint32_t)matching->links.count - 1;
}

static void add_signal(Matching *matching, MpiCall *call, uint32_t gate)
{
    Gate *signalled = &matching->gates.at[gate];
    signalled->signals++;
    signalled->latest_ns = MAX(signalled->latest_ns, call->enter_ns);
    add_link(matching, &call->signals, gate);
}

static void add_wait(Matching *matching, MpiCall *waiting, MpiCall *awaited)
{
    uint32_t gate = add_gate(matching);
    add_signal(matching, awaited, gate);
    add_link(matching, &waiting->awaits, gate);
}

/* The last call that holds a time, or NULL. Messages come nearly in order, hence the `hint`. */
static MpiCall *find_call(const RankCalls *rank, int64_t time_ns, size_t *hint)
{
    MpiCall *calls = rank->calls.at;
    size_t low = *hint, high = low;
    for (size_t step = 1; low > 0 && calls[low].enter_ns > time_ns; step *= 2)
        low -= MIN(step, low);
    for (size_t step = 1; high < rank->calls.count && calls[high].enter_ns <= time_ns; step *= 2)
        high = MIN(high + step, rank->calls.count);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(calls[middle].enter_ns <= time_ns ? &low : &high) = middle;
    }
    *hint = low;
    return rank->calls.count > 0 && calls[low].enter_ns <= time_ns && time_ns <= calls[low].exit_ns
               ? &calls[low]
               : NULL;
}

static bool match_message(Matching *matching, const Message *message, size_t *hints)
{
    const Header *header = matching->trace->header;
    uint32_t from = header->thread_tasks[message->sender];
    uint32_t to = header->thread_tasks[message->receiver];
    if (message->sender != header->tasks[from].first_thread ||
        message->receiver != header->tasks[to].first_thread)
        return false;
    const RankCalls *receiver = &matching->ranks[to];
    int64_t posted_ns = message->logical_receive_ns;
    int64_t done_ns = MAX(message->physical_receive_ns, posted_ns);
    MpiCall *send = find_call(&matching->ranks[from], message->logical_send_ns, &hints[from]);
    MpiCall *receive = find_call(receiver, done_ns, &hints[to]);
    if (!send || !receive)
        return false;
    /* Where one call ends as the next begins, an arrival belongs to the first. */
    if (done_ns > posted_ns && receive > receiver->calls.at && receive[-1].exit_ns == done_ns)
        receive--;
    add_wait(matching, receive, send);
    if (message->size >= RENDEZVOUS_BYTES && send->kind == CALL_BLOCKING_SEND) {
        MpiCall *post = find_call(receiver, posted_ns, &hints[to]);
        if (post)
            add_wait(matching, send, MIN(post, receive));
    }
    return true;
}

/* Lines from a host thread to a GPU stream are no MPI messages. */
static void match_messages(Matching *matching, Span period)
{
    const Trace *trace = matching->trace;
    const RunThread *threads = run_of(trace)->threads;
    g_autofree size_t *hints = g_new0(size_t, trace->header->task_count);
    for (size_t i = 0; i < trace->messages.count; i++) {
        const Message *message = &trace->messages.at[i];
        pool_trim_at_step(trace->job->pool, i);
        if (threads[message->sender].kind != THREAD_CPU ||
            threads[message->receiver].kind != THREAD_CPU)
            continue;
        matching->counts.messages++;
        if (!match_message(matching, message, hints))
            matching->counts.unmatched_messages += message->logical_send_ns >= period.begin_ns &&
                                                   message->physical_receive_ns <= period.end_ns;
    }
}

/* A cut loses the messages that cross its edges, so a rank's first and last calls are excused. */
static void count_calls_without_messages(Matching *matching, const RankCalls *rank, Span period)
{
    size_t excused = matching->trace->header->cut_count > 0;
    int64_t sum_ns = 0;
    for (size_t i = excused; i + excused < rank->calls.count; i++) {
        const MpiCall *call = &rank->calls.at[i];
        if (!call->needs_message || call->signals || call->awaits)
            continue;
        int64_t time_ns = span_overlap_ns((Span){call->enter_ns, call->exit_ns}, period);
        matching->counts.calls_without_messages += time_ns > 0;
        sum_ns += time_ns;
    }
    matching->counts.without_messages_ns = MAX(matching->counts.without_messages_ns, sum_ns);
}

static Collectives *find_collectives(const Trace *trace, CollectivesByCommunicator *groups,
                                     uint32_t application, uint32_t id)
{
    uint32_t number = intmap_number(&groups->numbers, pair_key(application, id));
    if (number == groups->list.count) {
        uint32_t size = id == 0 ? trace->header->applications[application].task_count : 0;
        column_push(trace->job->pool, &groups->list, (Collectives){.size = size});
    }
    return &groups->list.at[number];
}

typedef void (*CollectiveVisitor)(Matching *matching, Collectives *group, MpiCall *call,
                                  bool is_first);

static void walk_collectives(Matching *matching, CollectivesByCommunicator *groups,
                             CollectiveVisitor visit)
{
    const Header *header = matching->trace->header;
    for (size_t i = 0; i < groups->list.count; i++)
        groups->list.at[i].task = 0;
    for (uint32_t task = 0; task < header->task_count; task++) {
        RankCalls *rank = &matching->ranks[task];
        pool_trim(matching->trace->job->pool);
        for (size_t i = 0; i < rank->calls.count; i++) {
            MpiCall *call = &rank->calls.at[i];
            if (call->kind < CALL_COLLECTIVE)
                continue;
            Collectives *group = find_collectives(
                matching->trace, groups, header->tasks[task].application, call->communicator);
            visit(matching, group, call, group->task != task + 1);
            group->task = task + 1;
        }
    }
}

static void note_first_call(G_GNUC_UNUSED Matching *matching, Collectives *group, MpiCall *call,
                            bool is_first)
{
    if (is_first)
        group->all_here_ns = MAX(group->all_here_ns, call->enter_ns);
}

static void join_gate(Matching *matching, Collectives *group, MpiCall *call, bool is_first)
{
    if (is_first)
        group->next = 0;
    /* In a cut, a barrier that ends before some member's first call has lost that member's part. */
    if (is_first && call->is_barrier && call->exit_ns < group->all_here_ns) {
        matching->counts.unmatched_collectives++;
        return;
    }
    if (group->next == group->gates.count)
        column_push(matching->trace->job->pool, &group->gates, add_gate(matching));
    uint32_t gate = group->gates.at[group->next++];
    add_signal(matching, call, gate);
    if (call->kind == CALL_COLLECTIVE && call->waits_for_all)
        add_link(matching, &call->awaits, gate);
}

static void match_collectives(Matching *matching, bool is_cut)
{
    const Header *header = matching->trace->header;
    CollectivesByCommunicator groups = {0};
    for (guint i = 0; i < header->communicators->len; i++) {
        const Communicator *known = &g_array_index(header->communicators, Communicator, i);
        find_collectives(matching->trace, &groups, known->application, (uint32_t)known->id)->size =
            known->task_count;
    }
    if (is_cut)
        walk_collectives(matching, &groups, note_first_call);
    walk_collectives(matching, &groups, join_gate);
    for (size_t i = 0; i < groups.list.count; i++) {
        Collectives *group = &groups.list.at[i];
        for (size_t j = 0; j < group->gates.count; j++)
            matching->counts.unmatched_collectives +=
                matching->gates.at[group->gates.at[j]].signals < group->size;
        column_clear(&group->gates);
    }
    column_clear(&groups.list);
    intmap_clear(&groups.numbers);
}

/*
 * A trace does not say which wait completes a non-blocking collective. It is taken to be the first
 * one that could have: it has a request to spare, and ended after every member had begun.
 */
static void match_requests(Matching *matching, RankCalls *rank)
{
    COLUMN(uint32_t) started = {0};
    size_t done = 0;
    for (size_t i = 0; i < rank->calls.count; i++) {
        MpiCall *call = &rank->calls.at[i];
        if (call->kind == CALL_NONBLOCKING_COLLECTIVE && call->waits_for_all)
            column_push(matching->trace->job->pool, &started,
                        matching->links.at[call->signals].gate);
        while (done < started.count &&
               (call->kind == CALL_WAIT_MANY || (call->kind == CALL_WAIT_ONE && !call->awaits)) &&
               matching->gates.at[started.at[done]].latest_ns <= call->exit_ns)
            add_link(matching, &call->awaits, started.at[done++]);
    }
    column_clear(&started);
}

static size_t count_calls(const Trace *trace, const RankCalls *ranks)
{
    size_t count = 0;
    for (uint32_t task = 0; task < trace->header->task_count; task++)
        count += ranks[task].calls.count;
    return count;
}

void matching_make(Matching *matching, const Trace *trace, RankCalls *ranks, Span period)
{
    *matching = (Matching){trace, ranks};
    column_resize(trace->job->pool, &matching->gates, 2 * trace->messages.count);
    column_resize(trace->job->pool, &matching->links,
                  4 * trace->messages.count + count_calls(trace, ranks) + 1);
    column_push(trace->job->pool, &matching->links, (Link){0});
    match_messages(matching, period);
    match_collectives(matching, trace->header->cut_count > 0);
    for (uint32_t task = 0; task < trace->header->task_count; task++) {
        pool_trim(trace->job->pool);
        count_calls_without_messages(matching, &ranks[task], period);
        match_requests(matching, &ranks[task]);
    }
}

void matching_clear(Matching *matching)
{
    column_clear(&matching->gates);
    column_clear(&matching->links);
}
