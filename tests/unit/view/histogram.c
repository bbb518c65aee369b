#include "view/small.h"

#define BINS(first, last, delta)                                                                   \
    "Analyzer2D.ComputeYScale: False\nAnalyzer2D.Minimum: " first "\nAnalyzer2D.Maximum: " last    \
    "\nAnalyzer2D.Delta: " delta "\n"

static void assert_first_row(const char *statistic, const char *cells)
{
    g_autofree char *cfg =
        g_strdup_printf(STATE PHASE HISTOGRAM("1", "2", "%s") BINS("0", "3", "1"), statistic);
    g_autofree char *row = g_strdup_printf("\nmaster\t%s\t\n", cells);
    assert_text(cfg, row);
}

/* In state 1, the phase is 0, 4, 6, 0, 4 and 0 for 10, 10, 10, 20, 10 and 20 ns; else 6 for 10. */
Test(view_histogram, statistics_of_time)
{
    assert_first_row("Time", "10.00\t80.00\t0.00\t10.00");
    assert_first_row("% Time", "10.00\t80.00\t0.00\t10.00");
    assert_first_row("% Time Not Zero", "0.00\t88.89\t0.00\t11.11");
    assert_first_row("% Window Time", "10.00\t80.00\t0.00\t10.00");
    assert_first_row("# Bursts", "1.00\t6.00\t0.00\t1.00");
    assert_first_row("% # Bursts", "12.50\t75.00\t0.00\t12.50");
    assert_first_row("# Bursts != 0", "1.00\t3.00\t0.00\t1.00");
    assert_first_row("Integral", "60.00\t140.00\t0.00\t60.00");
    assert_first_row("Average value", "6.00\t1.75\t0.00\t6.00");
    assert_first_row("Average value != 0", "6.00\t4.67\t0.00\t6.00");
    assert_first_row("Maximum", "6.00\t6.00\t0.00\t6.00");
    assert_first_row("Minimum", "6.00\t4.00\t0.00\t6.00");
    assert_first_row("Average Burst Time", "10.00\t13.33\t0.00\t10.00");
    assert_first_row("Stdev Burst Time", "0.00\t4.71\t0.00\t0.00");
    assert_first_row("Average per Burst", "6.00\t2.33\t0.00\t6.00");
    assert_first_row("Average per Burst != 0", "6.00\t4.67\t0.00\t6.00");
    assert_first_row("Sum bursts", "6.00\t14.00\t0.00\t6.00");
}

Test(view_histogram, statistics_of_messages_have_a_column_a_partner)
{
    assert_first_row("#Sends", "0.00\t0.00\t2.00");
    assert_first_row("#Receives", "0.00\t0.00\t1.00");
    assert_first_row("Bytes sent", "0.00\t0.00\t408.00");
    assert_first_row("Bytes received", "0.00\t0.00\t100.00");
    assert_first_row("Average bytes sent", "0.00\t0.00\t204.00");
    assert_first_row("Average bytes received", "0.00\t0.00\t100.00");
    assert_first_row("Minimum bytes sent", "0.00\t0.00\t8.00");
    assert_first_row("Minimum bytes received", "0.00\t0.00\t100.00");
    assert_first_row("Maximum bytes sent", "0.00\t0.00\t400.00");
    assert_first_row("Maximum bytes received", "0.00\t0.00\t100.00");
}

#define TIME_BY_STATE STATE HISTOGRAM("1", "1", "Time")

Test(view_histogram, summaries_count_only_cells_with_a_sample)
{
    assert_text(TIME_BY_STATE, "\tRunning\tUnknown state 2\tWaiting\t\n"
                               "master\t80.00\t0.00\t10.00\t\n"
                               "worker\t50.00\t0.00\t50.00\t\n"
                               "THREAD 1.2.1\t50.00\t40.00\t0.00\t\n\n"
                               "Total\t180.00\t40.00\t60.00\t\n"
                               "Average\t60.00\t40.00\t30.00\t\n"
                               "Maximum\t80.00\t40.00\t50.00\t\n"
                               "Minimum\t50.00\t40.00\t10.00\t\n"
                               "StDev\t14.14\t0.00\t20.00\t\n"
                               "Avg/Max\t0.75\t1.00\t0.60\t\n\n");
}

Test(view_histogram, a_vertical_table_sums_each_row)
{
    assert_text(TIME_BY_STATE "Analyzer2D.HorizVert: Vertical\n",
                "Waiting\t10.00\t50.00\t0.00\t\n\nTotal\t90.00\t100.00\t90.00\t\n");
}

Test(view_histogram, columns_are_sorted_and_hidden)
{
#define SORTED                                                                                     \
    TIME_BY_STATE BINS("1", "4", "1") "Analyzer2D.SortCols: True\nAnalyzer2D.HideCols: True\n"
    assert_text(SORTED, "\tRunning\tUnknown state 2\tWaiting\t\n");
    assert_text(SORTED "Analyzer2D.SortCriteria: Total\n",
                "\tRunning\tWaiting\tUnknown state 2\t\n");
    assert_text(SORTED "Analyzer2D.SortReverse: True\n", "\tWaiting\tUnknown state 2\tRunning\t\n");
}

Test(view_histogram, wide_bins_are_named_by_their_bounds)
{
    assert_text(TIME_BY_STATE BINS("0", "2500", "2000"),
                "\t[0.00..2,000.00)\t[2,000.00..2,500.00]\t\nmaster\t100.00\t0.00\t\n");
    /* 1 to 3, and 5% more, in 200 columns. */
    assert_text(STATE "window_color_mode window_in_gradient_mode\n" HISTOGRAM("1", "1", "Time"),
                "\t[3.09..3.10]\t\n");
}

Test(view_histogram, each_filled_plane_is_a_table)
{
    const char *cfg =
        STATE STATE PHASE HISTOGRAM("1", "2", "Time") "Analyzer2D.3D_ControlWindow: 3\n";
    assert_text(cfg,
                "solve \n\tRunning\tUnknown state 2\tWaiting\t\nmaster\t20.00\t0.00\t0.00\t\n");
    assert_text(
        cfg, "\n\nupdate\n\tRunning\tUnknown state 2\tWaiting\t\nmaster\t10.00\t0.00\t10.00\t\n");
}

Test(view_histogram, rows_and_times_follow_the_control_window)
{
    assert_text(
        STATE
        "window_object thread { 0, 0, 2, { 0, 1 } }\nwindow_end_time_relative 0.75\n" HISTOGRAM(
            "1", "1", "% Window Time") "Analyzer2D.AnalysisLimits: Allwindow\n",
        "Waiting\t\nworker\t66.67\t0.00\t33.33\t\nTHREAD 1.2.1\t66.67\t20.00\t0.00\t\n\n");
}

Test(view_histogram, windows_that_paraver_will_not_combine_leave_the_timeline)
{
    assert_steps(STATE "window_level task\n" PHASE HISTOGRAM("1", "2", "Time"), "1.1.1",
                 "0 4 6 0 4 0");
}

Test(view_histogram, an_absurd_size_is_refused)
{
    assert_fails(small_run(TIME_BY_STATE BINS("0", "1e12", "1"), &error),
                 "v.cfg:5: the histogram has too many columns");
    assert_fails(small_run(TIME_BY_STATE BINS("0", "1", "0"), &error), "too many columns");
}
