#include "view/small.h"

typedef struct {
    const char *function, *parameters, *expected;
} Case;

#define CHECK(window, where, object, ...)                                                          \
    check(window, where, object, (const Case[]){__VA_ARGS__, {0}})

/* Gives the window each function in turn. */
static void check(const char *window, const char *where, const char *object, const Case *cases)
{
    for (const Case *c = cases; c->function; c++) {
        g_autofree char *cfg = g_strdup_printf(
            "%s" CHOOSE("%s", "%s") "window_semantic_module %s %s { %s }\n", window, where,
            c->function, where, c->function, *c->parameters ? c->parameters : "0");
        assert_steps(cfg, object, c->expected);
    }
}

/* clang-format off */
Test(view_functions, states_leave_a_gap_of_zero)
{
    CHECK(STATE, "thread", "1.1.1",
        {"State As Is", "", "0=1 20=3 30=0 40=1"},
        {"Useful", "", "1 0 0 1"},
        {"State Sign", "", "1 1 0 1"},
        {"Given State", "1, { 1 3 }", "0 3 0 0"},
        {"In State", "1, { 2 0 3 }", "0 1 1 0"},
        {"Not In State", "1, { 1 1 }", "0 1 1 0"},
        {"State Record Dur.", "1, { 2 0 1 }", "20 0 10 60"});
}

Test(view_functions, events_look_back_and_ahead)
{
    CHECK(PHASE, "thread", "1.1.1",
        {"Last Evt Val", "", "0=0 10=4 20=6 50=0 70=4 80=0"},
        {"Last Evt Val w/o Bursts", "", "0 4 6 6 4 4"},
        {"Next Evt Val", "", "4 6 0 4 0 0"},
        {"Last Evt Type", "", "0 7 7 7 7 7"},
        {"Next Evt Type", "", "7 7 7 7 7 0"},
        {"Avg Next Evt Val", "1, { 1 10 }", "4 6 0 2 0 0"},
        {"Avg Last Evt Val", "1, { 1 10 }", "0 4 2 0 4 0"},
        {"Given Evt Val", "1, { 1 4 }", "0 4 0 0 4 0"},
        {"In Evt Val", "1, { 2 4 6 }", "0 1 1 0 1 0"},
        {"Not In Evt Val", "1, { 1 4 }", "0 0 1 1 0 1"},
        {"In Evt Range", "2, { 1 5, 1 6 }", "0 0 1 0 0 0"},
        {"Int. Between Evt", "", "0 10 30 20 10 0"},
        {"Event Bytes", "", "0 0 400 0 100 0"},
        {"Event Sent Bytes", "", "0 0 400 0 0 0"});
}

Test(view_functions, messages_at_their_sender)
{
    CHECK(STATE, "thread", "1.1.1",
        {"Comm Size", "", "0=0 20=400 80=100 90=8"},
        {"Comm Partner", "", "0=0 20=3 90=3"},
        {"Last Send Dur.", "", "0 40 -5"},
        {"Last Send Size", "", "0 400 8"},
        {"Send Bytes in Transit", "", "0=0 15=0 20=400 60=0 85=0 85=0 90=0"},
        {"Send Messages in Transit", "", "0 0 1 0 0 0 0"},
        {"Send BandWidth", "1, { 1 2 }", "0 0 5 0 0 0 0"},
        {"Number Of Sends", "", "0 1 2"},
        {"Number Of Send Bytes", "", "0 400 408"});
}

Test(view_functions, messages_at_their_receiver)
{
    CHECK(STATE, "thread", "1.2.1",
        {"Last Tag", "", "0=0 60=5 85=5"},
        {"Comm Recv. Partner", "", "0=0 15=1 60=1 85=1 85=0"},
        {"Next Recv Dur.", "", "0=0 15=5 85=0"},
        {"Recv Bytes in Transit", "", "0=0 15=0 20=400 60=0 85=0 85=0 90=0"},
        {"Recv Messages in Transit", "", "0 0 1 0 0 0 0"},
        {"Recv BandWidth", "", "0 0 10 0 0 0 0"},
        {"Recv Negative Messages", "", "0 0 0 0 1 1 0"},
        {"Recv Negative Bytes", "", "0 0 0 0 8 8 0"},
        {"Number Of Receives", "", "0 0 1 2 2"},
        {"Number Of Receive Bytes", "", "0 0 400 408 408"});
}

Test(view_functions, objects_step_at_every_record)
{
    CHECK(STATE, "thread", "1.2.1",
        {"Cpu ID", "", "0=0 10=3 60=3 60=3"},
        {"Node ID", "", "0 2 2 2"},
        {"Thread ID", "", "3 3 3 3"},
        {"TaskID", "", "2 2 2 2"},
        {"Application ID", "", "1 1 1 1"},
        {"In Cpu ID", "1, { 1 3 }", "0 3 3 3"},
        {"In Node ID", "1, { 1 1 }", "0 1 1 1"},
        {"In Thread ID", "1, { 1 2 }", "0 0 0 0"},
        {"In Task ID", "1, { 1 2 }", "0 2 2 2"},
        {"In Appl ID", "1, { 1 1 }", "0 1 1 1"});
}

/* The input is 0 4 6 0 4 0. */
Test(view_functions, composes_of_one_value)
{
    CHECK(PHASE, "compose_thread", "1.1.1",
        {"Sign", "", "0 1 1 0 1 0"},
        {"1-Sign", "", "1 0 0 1 0 1"},
        {"Mod", "1, { 1 5 }", "0 4 1 0 4 0"},
        {"Mod+1", "1, { 1 5 }", "1 5 2 1 5 1"},
        {"Div", "1, { 1 8 }", "0 0.5 0.75 0 0.5 0"},
        {"Prod", "1, { 1 3 }", "0 12 18 0 12 0"},
        {"Add", "1, { 1 1 }", "1 5 7 1 5 1"},
        {"Subs", "1, { 1 1 }", "-1 3 5 -1 3 -1"},
        {"Complement", "1, { 1 5 }", "5 1 -1 5 1 5"},
        {"Inverse Div", "1, { 1 12 }", "0 3 2 0 3 0"},
        {"Select Range", "2, { 1 6, 1 5 }", "0 0 6 0 0 0"},
        {"Select Range [)", "2, { 1 6, 1 4 }", "0 4 0 0 4 0"},
        {"Is In Range", "2, { 2 0 9, 2 0 5 }", "1 0 1 1 0 1"},
        {"Is In Range [)", "2, { 1 4, 1 0 }", "1 0 0 1 0 1"},
        {"Is Equal", "1, { 1 6 }", "0 0 6 0 0 0"},
        {"Is Equal (Sign)", "1, { 2 0 6 }", "1 0 1 1 0 1"},
        {"Translate", "1, { 4 4 40 0 9 }", "9 40 6 9 40 9"},
        {"Translate", "2, { 2 4 6, 2 40 60 }", "0 40 60 0 40 0"},
        {"sin", "", "0 -0.76 -0.28 0 -0.76 0"},
        {"cos", "", "1 -0.65 0.96 1 -0.65 1"},
        {"arc tan", "", "0 1.33 1.41 0 1.33 0"},
        {"sqrt (abs)", "", "0 2 2.45 0 2 0"},
        {"log N", "1, { 1 2 }", "0 2 2.58 0 2 0"},
        {"exp", "1, { 1 2 }", "1 16 64 1 16 1"});
    /* Here it is 0 -2.5 -3.75 0 -2.5 0. */
    CHECK(PHASE CHOOSE("topcompose2", "Div") "window_semantic_module topcompose2 Div { 1, { 1 -1.6 } }\n",
        "topcompose1", "1.1.1",
        {"Floor", "", "-0 -3 -4 -0 -3 -0"},
        {"Ceil", "", "-0 -2 -3 -0 -2 -0"},
        {"Round", "", "-0 -2 -4 -0 -2 -0"},
        {"Abs", "", "0 2.5 3.75 0 2.5 0"});
}

Test(view_functions, composes_of_time_and_history)
{
    CHECK(PHASE, "extratopcompose1", "1.1.1",
        {"Burst Time", "", "10 10 30 20 10 20"},
        {"Divide by Burst Time", "", "0 0.4 0.2 0 0.4 0"},
        {"Begin Time", "", "0 10 20 50 70 80"},
        {"End Time", "", "10 20 50 70 80 100"},
        {"Stacked Val", "", "0 4 6 4 4 4"},
        {"In Stacked Val", "1, { 1 6 }", "0 0 6 0 0 0"},
        {"Nesting level", "", "0 1 2 1 2 1"},
        {"LRU Depth", "1, { 1 8 }", "0 9 9 0 2 0"},
        {"LRU Depth", "1, { 1 1 }", "0 2 2 0 2 0"},
        {"Enumerate", "", "0 1 2 2 3 3"},
        {"Accumulate", "", "0 4 10 10 14 14"},
        {"Delta", "", "0 4 2 -6 4 -4"},
        {"Timer", "1, { 1 15 }", "0=0 10=4 20=6 25=0 50=0 70=4 80=0"});
    CHECK(PHASE CHOOSE("compose_thread", "Sign"), "topcompose", "1.1.1",
        {"Join Bursts", "", "0=0 10=1 50=0 70=1 80=0"});
}

/* The threads are in states 1 and 1, 3 and 1, 0 and 1, 1 and 1, and then 1 and 3. */
Test(view_functions, aggregates_of_a_task)
{
    CHECK(STATE "window_level task\n", "task", "1.1",
        {"Adding", "", "0=2 20=4 30=1 40=2 50=4"},
        {"AddingSign", "", "1 1 1 1 1"},
        {"Average", "", "1 2 0.5 1 2"},
        {"Maximum", "", "1 3 1 1 3"},
        {"Minimum", "", "1 1 1 1 1"},
        {"Activity", "1, { 1 1 }", "1 0 0 1 0"},
        {"In Activity", "1, { 1 3 }", "0 0 0 0 0"},
        {"Mode", "", "1 3 0 1 1"},
        {"Thread i", "1, { 1 2 }", "1 1 1 1 3"},
        {"Add Tasks", "1, { 3 0 0 7 }", "2 6 0 2 2"},
        {"Changed value", "", "1 3 0 1 3"});
}

Test(view_functions, cpus_show_their_thread)
{
    CHECK(STATE "window_level cpu\n", "cpu", "0",
        {"Active Thd", "", "0=1 20=3 30=0 40=1"},
        {"Active Thd Sign", "", "1 1 0 1"},
        {"Active Thd Val", "1, { 1 3 }", "0 3 0 0"},
        {"Active Thd Val Sign", "1, { 1 3 }", "0 1 0 0"});
}
/* clang-format on */

Test(view_functions, every_level_adds_its_children)
{
    const char *all = "0=2 10=3 20=5 30=2 40=3 50=5 60=6";
    assert_steps(STATE "window_level appl\n", "1", all);
    assert_steps(STATE "window_level workload\n", "", all);
    assert_steps(STATE "window_level system\n", "", all);
    assert_steps(STATE "window_level node\n", "1", "0=0 10=1 60=2");
}

/* The state is 1 1 3 0 1 1 1 1, and the phase 0 4 6 6 6 0 4 0. */
Test(view_functions, derived_windows_step_with_either_parent)
{
    assert_steps(STATE PHASE DERIVED("add", "1 2"), "1.1.1",
                 "0=1 10=5 20=9 30=6 40=7 50=1 70=5 80=1");
    assert_steps(STATE PHASE DERIVED("product", "1 2"), "1.1.1", "0 4 18 0 6 0 4 0");
    assert_steps(STATE PHASE DERIVED("substract", "1 2"), "1.1.1", "1 -3 -3 -6 -5 1 -3 1");
    assert_steps(STATE PHASE DERIVED("divide", "2 1"), "1.1.1", "0 4 2 0 6 0 4 0");
    assert_steps(STATE PHASE DERIVED("maximum", "1 2"), "1.1.1", "1 4 6 6 6 1 4 1");
    assert_steps(STATE PHASE DERIVED("minimum", "1 2"), "1.1.1", "0 1 3 0 1 0 1 0");
    assert_steps(STATE STATE DERIVED("different", "1 2"), "1.1.1", "0 0 0 0");
}

Test(view_functions, controlled_windows_follow_their_second_parent)
{
    assert_steps(STATE PHASE DERIVED("controlled: add", "2 1"), "1.1.1", "0=4 20=6 30=6 40=10");
    assert_steps(STATE PHASE DERIVED("controlled: maximum", "2 1"), "1.1.1", "4 6 6 6");
    /* The last is (6 x 30 + 4 x 10) / 80: a step that is touched counts whole. */
    assert_steps(STATE PHASE DERIVED("controlled: average", "2 1"), "1.1.1", "2 6 6 2.75");
    assert_steps(STATE PHASE DERIVED("controlled: clear by", "2 1"), "1.1.1", "0 4 6 0 0 0 4 0");
    assert_steps(STATE PHASE DERIVED("controlled: enumerate", "2 1"), "1.1.1", "1 2 3 0 0 0 1 1");
}

Test(view_functions, factors_and_shifts_apply_to_each_parent)
{
    assert_steps(PHASE PHASE DERIVED("add", "1 2") "window_factors 10 -0.5\n", "1.1.1",
                 "0 38 57 0 38 0");
    assert_steps(PHASE PHASE DERIVED("substract", "1 2") "window_shifts 1 -1\n", "1.1.1",
                 "4 6 -4 -2 0 -4");
}

Test(view_functions, a_thread_meets_its_own_task)
{
    assert_steps(STATE STATE "window_level task\n" DERIVED("divide", "1 2"), "1.1.2",
                 "0=0.5 20=0.25 30=1 40=0.5 50=0.75");
}

Test(view_functions, a_zoom_keeps_whole_steps_and_the_history)
{
#define ZOOM "window_begin_time_relative 0.55\nwindow_stop_time 75\n"
    assert_steps(PHASE ZOOM, "1.1.1", "50=0 70=4");
    assert_steps(PHASE ZOOM CHOOSE("compose_thread", "Accumulate"), "1.1.1", "50=10 70=14");
    assert_steps(PHASE ZOOM CHOOSE("thread", "Last Evt Val w/o Bursts"), "1.1.1", "50=6 70=4");
}

Test(view_functions, event_filters_test_types_and_scaled_values)
{
#define EVENTS SINGLE CHOOSE("thread", "Last Evt Val")
    assert_steps(EVENTS FILTER("evt_type", "!=", "1 7"), "1.1.1", "0=0 20=1.25");
    assert_steps(EVENTS FILTER("evt_type", ">", "1 7"), "1.1.1", "0=0 20=1.25");
    assert_steps(EVENTS FILTER("evt_type", "<", "1 8"), "1.1.1", "0 4 6 0 4 0");
    assert_steps(EVENTS FILTER("evt_value", "[x,y]", "2 1 4"), "1.1.1", "0=0 10=4 20=1.25 70=4");
    assert_steps(EVENTS FILTER("evt_type", "=", "1 8")
                     FILTER("evt_value", "=", "1 6") "window_comm_typeval false\n",
                 "1.1.1", "0=0 20=6 20=1.25");
}

Test(view_functions, message_filters_test_each_field)
{
#define SIZES STATE CHOOSE("thread", "Comm Size")
    assert_steps(SIZES FILTER("from_obj", "=", "1 3"), "1.1.1", "0=0 80=100");
    assert_steps(SIZES FILTER("to_obj", "=", "1 3"), "1.1.1", "0 400 8");
    assert_steps(SIZES FILTER("tag_msg", "!=", "1 5"), "1.1.1", "0 100");
    assert_steps(SIZES FILTER("size_msg", "<", "1 100"), "1.1.1", "0 8");
    assert_steps(SIZES FILTER("bw_msg", ">", "1 6"), "1.1.1", "0 400");
    assert_steps(SIZES "window_intercomms_enabled false\n", "1.1.1", "0");
    assert_steps(SIZES "window_logical_filtered false\nwindow_physical_filtered true\n", "1.1.1",
                 "0=0 22=400 70=100 90=8");
}
