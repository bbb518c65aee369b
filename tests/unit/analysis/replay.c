/* Each ideal time is worked out on paper from the rules in docs/pop.md. */
#include "analysis/pop_run.h"

#include "fixture.h"

#include <math.h>

#define SEND "50000001:1"
#define RECV "50000001:2"
#define ISEND "50000001:3"
#define IRECV "50000001:4"
#define WAIT "50000001:5"
#define BCAST "50000002:7:50100004:1"
#define REDUCE "50000002:9:50100004:1"
#define ALLREDUCE(communicator) "50000002:10:50100004:" #communicator
#define IALLREDUCE "50000002:155:50100004:1"
#define AS_ROOT ":50100003:1"

enum {
    CALLS_MAX = 3
};

/* A rank is Running from 0 to its end, except in its calls. */
typedef struct {
    int end_ns;
    struct {
        const char *events;
        int enter_ns, exit_ns;
    } calls[CALLS_MAX + 1];
} Script;

static void write_rank(GString *prv, int task, const Script *script)
{
    int now_ns = 0;
    for (int i = 0; script->calls[i].events; now_ns = script->calls[i++].exit_ns) {
        const char *events = script->calls[i].events;
        int enter_ns = script->calls[i].enter_ns, exit_ns = script->calls[i].exit_ns;
        g_string_append_printf(prv, "1:0:1:%d:1:%d:%d:1\n1:0:1:%d:1:%d:%d:5\n", task, now_ns,
                               enter_ns, task, enter_ns, exit_ns);
        g_string_append_printf(prv, "2:0:1:%d:1:%d:%s\n2:0:1:%d:1:%d:%.8s:0\n", task, enter_ns,
                               events, task, exit_ns, events);
    }
    g_string_append_printf(prv, "1:0:1:%d:1:%d:%d:1\n", task, now_ns, script->end_ns);
}

/* `ranks` ends with {0}. */
static PopRun *replay(const char *remarks, const Script *ranks, const char *records)
{
    g_autoptr(GString) layout = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    int count = 0;
    for (; ranks[count].end_ns; count++) {
        g_string_append(layout, count ? ",1:0" : "1:0");
        write_rank(body, count + 1, &ranks[count]);
    }
    g_autofree char *prv =
        g_strdup_printf("#Paraver (01/01/2025 at 00:00):200_ns:0:1:%d(%s)\n%s%s%s", count,
                        layout->str, remarks, body->str, records);
    g_autoptr(Trace) trace = fixture_trace(prv, NULL);
    PopOptions options = {.whole_run = true};
    assert_ok(pop_want(trace, &options, &error) && trace_load(trace, &error));
    PopRun *run = NULL;
    assert_ok((run = pop_run_new(trace, &options, &error)));
    return run;
}

#define MESSAGE(from, sent, to, posted, received, bytes)                                           \
    "3:0:1:" #from ":1:" #sent ":" #sent ":0:1:" #to ":1:" #posted ":" #received ":" #bytes ":0\n"

static void assert_ideal(const char *remarks, const Script *ranks, const char *records, double ns)
{
    g_autoptr(PopRun) run = replay(remarks, ranks, records);
    cr_assert_eq(run->ideal_ns, ns, "the ideal time is %g", run->ideal_ns);
    cr_assert_eq(run->notes->len, 0, "%s", (char *)run->notes->pdata[0]);
}

static void assert_no_ideal(const Script *ranks, const char *records, const char *reason)
{
    g_autoptr(PopRun) run = replay("", ranks, records);
    cr_assert(isnan(run->ideal_ns));
    cr_assert(strstr(run->notes->pdata[0], reason), "%s", (char *)run->notes->pdata[0]);
}

static const Script late_sender[] = {{120, {{SEND, 100, 110}}}, {200, {{RECV, 20, 130}}}, {0}};
static const Script late_receiver[] = {{200, {{SEND, 10, 110}}}, {120, {{RECV, 100, 110}}}, {0}};

Test(replay, a_receive_waits_for_a_late_sender)
{
    assert_ideal("", late_sender, MESSAGE(1, 100, 2, 20, 130, 8), 100 + 70);
}

Test(replay, a_small_message_never_delays_its_sender)
{
    assert_ideal("", late_receiver, MESSAGE(1, 10, 2, 100, 110, 32767), 100 + 10);
}

Test(replay, a_large_message_waits_for_its_receive)
{
    assert_ideal("", late_receiver, MESSAGE(1, 10, 2, 100, 110, 32768), 100 + 90);
}

Test(replay, a_large_message_waits_for_the_post_and_not_for_the_wait)
{
    const Script ranks[] = {
        {200, {{SEND, 10, 90}}}, {130, {{IRECV, 50, 55}, {WAIT, 120, 125}}}, {0}};
    assert_ideal("", ranks, MESSAGE(1, 10, 2, 55, 125, 40000), 50 + 110);
}

Test(replay, a_large_nonblocking_send_does_not_wait)
{
    const Script ranks[] = {{200, {{ISEND, 10, 110}}}, {120, {{RECV, 100, 110}}}, {0}};
    assert_ideal("", ranks, MESSAGE(1, 10, 2, 100, 110, 40000), 100 + 10);
}

Test(replay, a_nonblocking_receive_holds_up_only_its_wait)
{
    const Script ranks[] = {
        {110, {{ISEND, 100, 105}}}, {200, {{IRECV, 10, 15}, {WAIT, 55, 120}}}, {0}};
    assert_ideal("", ranks, MESSAGE(1, 100, 2, 15, 120, 8), 100 + 80);
}

Test(replay, an_arrival_between_adjacent_calls_belongs_to_the_first)
{
    const Script ranks[] = {{120, {{SEND, 100, 110}}},
                            {130, {{RECV, 20, 112}, {SEND, 112, 115}}},
                            {200, {{RECV, 10, 120}}},
                            {0}};
    assert_ideal("", ranks, MESSAGE(1, 100, 2, 20, 112, 8) MESSAGE(2, 112, 3, 10, 120, 8),
                 100 + 80);
}

Test(replay, a_collective_joins_only_its_communicator)
{
    const Script ranks[] = {{200, {{ALLREDUCE(2), 10, 60}}},
                            {100, {{ALLREDUCE(2), 50, 60}}},
                            {170, {{ALLREDUCE(3), 100, 160}}},
                            {170, {{ALLREDUCE(3), 150, 160}}},
                            {0}};
    assert_ideal("c:1:2:2:1:2\nc:1:3:2:3:4\n", ranks, "", 50 + 140);
}

Test(replay, only_the_root_of_a_reduction_waits)
{
    const Script ranks[] = {{150, {{REDUCE, 10, 20}}},
                            {170, {{REDUCE AS_ROOT, 30, 110}}},
                            {120, {{REDUCE, 100, 110}}},
                            {0}};
    assert_ideal("", ranks, "", 100 + 60);
}

Test(replay, a_nonblocking_collective_holds_up_only_its_wait)
{
    const Script ranks[] = {{200, {{IALLREDUCE, 10, 15}, {WAIT, 45, 110}}},
                            {120, {{IALLREDUCE, 100, 105}, {WAIT, 106, 110}}},
                            {0}};
    assert_ideal("", ranks, "", 100 + 90);
}

Test(replay, a_wait_that_ended_too_early_is_not_the_collectives)
{
    const Script ranks[] = {{200, {{IALLREDUCE, 10, 15}, {WAIT, 20, 25}, {WAIT, 75, 110}}},
                            {120, {{IALLREDUCE, 100, 105}, {WAIT, 106, 110}}},
                            {0}};
    assert_ideal("", ranks, "", 100 + 90);
}

Test(replay, what_is_unmatched_is_counted_and_left_out)
{
    const Script ranks[] = {
        {120, {{ALLREDUCE(1), 30, 40}, {SEND, 100, 110}}}, {200, {{RECV, 20, 130}}}, {0}};
    g_autoptr(PopRun) run = replay("c:1:1:2:1:2\n", ranks,
                                   MESSAGE(1, 100, 2, 20, 130, 8) MESSAGE(1, 60, 2, 150, 160, 8));
    cr_assert_eq(run->replay.counts.unmatched_messages, 1);
    cr_assert_eq(run->replay.counts.unmatched_collectives, 1);
    cr_assert_eq(run->ideal_ns, 90 + 70);
    cr_assert_str_eq(run->notes->pdata[0], "the replay left out 1 unmatched message");
}

Test(replay, sends_that_would_deadlock_are_let_go_in_their_real_order)
{
    const Script ranks[] = {
        {200, {{SEND, 10, 20}, {RECV, 30, 110}}}, {130, {{SEND, 100, 105}, {RECV, 110, 120}}}, {0}};
    g_autoptr(PopRun) run =
        replay("", ranks, MESSAGE(1, 10, 2, 110, 120, 40000) MESSAGE(2, 100, 1, 30, 110, 40000));
    cr_assert_eq(run->replay.deadlocks, 1);
    cr_assert_eq(run->ideal_ns, 100 + 90);
}

Test(replay, a_collective_that_a_cut_split_does_not_shift_the_later_ones)
{
    const Script ranks[] = {{200, {{ALLREDUCE(1), 5, 10}, {ALLREDUCE(1), 50, 110}}},
                            {120, {{ALLREDUCE(1), 100, 110}}},
                            {0}};
    g_autoptr(PopRun) run =
        replay("#2025010100000:CUTTER:RUNAPP:whole.prv:1000:1000:1200\n", ranks, "");
    cr_assert_eq(run->replay.counts.unmatched_collectives, 1);
    cr_assert_eq(run->ideal_ns, 100 + 90);
}

Test(replay, an_ideal_time_beyond_the_real_one_is_no_value)
{
    const Script ranks[] = {{200, {{BCAST AS_ROOT, 10, 20}}}, {120, {{BCAST, 100, 110}}}, {0}};
    assert_no_ideal(ranks, "", "longer than the real run");
}

Test(replay, a_trace_without_its_messages_has_no_ideal_time)
{
    assert_no_ideal(late_sender, "", "no messages");
    assert_no_ideal(late_sender, "2:0:1:1:1:0:40000018:2\n", "burst mode");
}
