#include "view/small.h"

#include "view/view_window.h"

static Window *window_of(const char *cfg, GError **error)
{
    g_autoptr(Trace) trace = small_open();
    g_autoptr(View) view = view_window_open(fixture_file("v.cfg", cfg), trace, NULL, error);
    return view && trace_load(trace, error) ? view_window_compute(view, error) : NULL;
}

static void assert_segments(const Window *window, uint32_t thread, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < window->threads[thread].count; i++) {
        Segment segment = window->threads[thread].at[i];
        g_string_append_printf(text, "%d-%d=%g ", (int)segment.begin_ns, (int)segment.end_ns,
                               segment.value);
    }
    cr_assert_str_eq(g_strchomp(text->str), expected);
}

Test(view_window, holds_the_last_timeline_with_its_labels_and_colours)
{
    g_autoptr(Window) window = NULL;
    assert_ok(window = window_of(STATE PHASE
                                 "window_custom_color_enabled true\nwindow_custom_color_palette "
                                 "{6.000000:255,128,0}\n" HISTOGRAM("1", "1", "Time"),
                                 &error));
    assert_segments(window, 0, "10-20=4 20-50=6 70-80=4");
    assert_segments(window, 1, "");
    cr_assert_not(window->is_gradient);
    cr_assert_str_eq(window_find_legend(window, 4)->label, "solve [solver.c]");
    cr_assert_eq(window_find_legend(window, 4)->colour, 0x0000ff);
    cr_assert_eq(window_find_legend(window, 6)->colour, 0xff8000);
}

Test(view_window, threads_take_the_value_of_their_task_within_the_zoom)
{
    g_autoptr(Window) window = NULL;
    assert_ok(window = window_of(STATE "window_level task\nwindow_begin_time 45\nwindow_stop_time "
                                       "70\nwindow_color_mode window_in_null_gradient_mode\n",
                                 &error));
    assert_segments(window, 1, "45-50=2 50-70=4");
    assert_segments(window, 2, "45-60=1 60-70=2");
    cr_assert(window->is_gradient && window->minimum == 1 && window->maximum == 4);
}

Test(view_window, refuses_what_cannot_select_bursts)
{
    assert_fails(window_of(STATE "window_level cpu\n", &error), "the last timeline is of CPUs");
    assert_fails(window_of(SINGLE FILTER("evt_type", "=", "1 99"), &error), "None of the events");
}
