#include "view/small.h"

#include "view/view.h"

static void assert_refused(const char *cfg, const char *message)
{
    assert_fails(small_run(cfg, &error), message);
}

Test(view_cfg, old_forms_and_unknown_keys_are_read)
{
    assert_steps(
        "\xef\xbb\xbfversion 3.1\r\nnumber_of_windows 1\r\nwindow_name old\r\n"
        "window_type single \r\nwindow_units Nanoseconds\r\nwindow_tilt 3\r\nwindow_level ptask\r\n"
        "window_compose_functions { 2, { {compose1, Sign}, {compose2, Subs} } }\r\n"
        "window_semantic_module compose2 Subs { 1, { 1 5.000000 } }\r\n"
        "window_semantic_module compose1 Mod { 1, { 1 5.000000 } }",
        "1", "1 1 0 1 1 0 1");
}

#define LABELLED(part, number, label)                                                              \
    FILTER(part, "=", "1 " number) "window_filter_module " part "_label 1 \"" label "\"\n"

Test(view_cfg, a_label_that_the_trace_has_replaces_its_number)
{
#define EVENTS SINGLE CHOOSE("thread", "Last Evt Val")
    assert_steps(EVENTS LABELLED("evt_type", "7", "Residual"), "1.1.1", "0 1.25");
    assert_steps(EVENTS LABELLED("evt_type", "7", "R*d*l"), "1.1.1", "0 1.25");
    assert_steps(EVENTS LABELLED("evt_type", "8", "Pha"), "1.1.1", "0 1.25");
    assert_steps(PHASE LABELLED("evt_value", "4", "update"), "1.1.1", "0=0 20=6");
}

Test(view_cfg, units_convert_times_and_durations)
{
    assert_text(STATE CHOOSE("compose_thread", "Burst Time") "window_units Microseconds\n",
                "1.1.1\t0.04\t0.06\t0.06\n");
}

Test(view_cfg, a_synchronised_window_takes_its_groups_zoom)
{
    assert_steps(STATE "window_begin_time 75\nwindow_synchronize 1\n" PHASE
                       "window_synchronize 1\n",
                 "1.1.1", "70=4 80=0");
}

Test(view_cfg, faults_name_their_line_and_cause)
{
    assert_refused("", "v.cfg:1: not a Paraver view");
    assert_refused("window_level task\n", "v.cfg:1: window_level: no window_type comes before it");
    assert_refused(SINGLE CHOOSE("thread", "Guess"),
                   "v.cfg:4: window_selected_functions: unknown thread function 'Guess'");
    assert_refused(SINGLE CHOOSE("thread", "Adding"), "unknown thread function 'Adding'");
    assert_refused(SINGLE "window_filter_module evt_type 2 7\n",
                   "v.cfg:4: window_filter_module: the line ends where a number should be");
    assert_refused(SINGLE "window_stop_time 1e999\n", "expected a number, not '1e999'");
    assert_refused(SINGLE DERIVED("add", "1 2"),
                   "v.cfg:7: window_identifiers: window 2 refers to itself");
    assert_refused(SINGLE DERIVED("add", "1 9"), "there is no window 9");
    assert_refused(SINGLE "window_type composed\n", "v.cfg:4: a composed window needs");
    assert_refused(SINGLE HISTOGRAM("2", "1", "Time"),
                   "v.cfg:5: Analyzer2D.ControlWindow: there is no window 2");
    assert_refused(SINGLE HISTOGRAM("1", "1", "Median"), "unknown statistic 'Median'");
}

/* Each of `count` windows adds the one before to itself, or to the first. */
static char *chain(int count, bool doubles)
{
    GString *cfg = g_string_new(STATE);
    for (int i = 1; i <= count; i++)
        g_string_append_printf(cfg, DERIVED("add", "%d %d"), i, doubles ? i : 1);
    return g_string_free(cfg, FALSE);
}

Test(view_cfg, nesting_works_up_to_its_limits)
{
    g_autofree char *deep = chain(CFG_DEPTH_MAX, false), *wide = chain(15, true);
    assert_steps(deep, "1.1.2", "201 603");
    assert_steps(wide, "1.1.2", "32768 98304");
    g_autofree char *deeper = chain(CFG_DEPTH_MAX + 1, false), *wider = chain(16, true);
    assert_refused(deeper, "windows nest too far");
    assert_refused(wider, "windows nest too far");
}

Test(view_cfg, too_many_windows_are_refused)
{
    g_autoptr(GString) cfg = g_string_new(NULL);
    for (int i = 0; i <= CFG_WINDOWS_MAX; i++)
        g_string_append(cfg, "window_type single\n");
    assert_refused(cfg->str, "v.cfg:10001: window_type: too many windows");
}

Test(view_cfg, equal_windows_share_their_operators)
{
    g_autoptr(Trace) trace = small_open();
    const char *path = fixture_file("v.cfg", STATE PHASE DERIVED("add", "1 2") STATE PHASE DERIVED(
                                                 "add", "4 5") DERIVED("product", "3 6"));
    Preferences preferences = preferences_default();
    g_autoptr(View) view = NULL;
    assert_ok(view = view_open(path, trace, &preferences, NULL, VIEW_RESULT, &error));
    cr_assert_eq(view->graph->operators->len, 4);
}
