#include "fixture.h"
#include "trace/window_csv.h"

static Header *parse(const char *line)
{
    Header *header;
    assert_ok(header = header_parse("t.prv", line, &error));
    return header;
}

Test(header, takes_several_applications_in_both_spellings)
{
    const char *lines[] = {"#Paraver (1):5_ns:2(2,4):2:2(1:1,2:2),1(3:2),7",
                           "#Paraver (1):5_ns:2(2,4):2:2(1:1,2:2),0:1(3:2),0"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Header) header = parse(lines[i]);
        cr_assert_eq(header_find_thread(header, 2, 1, 3), 5);
        cr_assert_eq(header_find_thread(header, 1, 1, 2), -1);
        cr_assert_eq(header_most_per_node(header, true), 5);
    }
}

Test(header, refuses_what_cannot_be_a_trace)
{
    static const char *const cases[][2] = {
        {"Dear reader", "t.prv:1: not a Paraver trace"},
        {"#Paraver (1):5_ns:0:1:2000000000(1:1)", "declares 2000000000 tasks but lists 1"},
        {"#Paraver (1):5_ns:0:1:1(2000000000:1)", "up to 4194304"},
        {"#Paraver (1):5_ns:0:1:2(0:0,1:1)", "failed merge"},
        {"#Paraver (1):5_ns:2(1):1:1(1:1)", "a CPU count for each node at column 22"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fails(header_parse("t.prv", cases[i][0], &error), cases[i][1]);
}

Test(header, adds_up_the_offsets_of_cuts)
{
    g_autoptr(Header) header = parse("#Paraver (1):5:0:1:1(1:1)");
    assert_ok(
        header_add_line(header, "t", "#1:CUTTER:ORIGINAL:\"/a:b/run.prv\":30:30:60", &error) &&
        header_add_line(header, "t", "#2:CUTTER:CUT:\"cut.prv\":4:4:9", &error));
    cr_assert_str_eq(header->cut_original, "/a:b/run.prv");
    cr_assert_eq(header->cut_offset_ns, 34000);
}

Test(header, selects_threads_by_pattern)
{
    g_autoptr(Header) header = parse("#Paraver (1):5:0:1:3(2:1,2:1,2:1)");
    g_autofree bool *selected = header_select_threads(header, "1.1.2, 1.2-3.1", NULL);
    cr_assert_arr_eq(selected, ((bool[]){false, true, true, false, true, false}), 6);
    assert_fails(header_select_threads(header, "1.4", &error), "the trace has 1.1.1 to 1.3.2");
}

Test(window_csv, reads_rows_of_threads_and_tasks_with_their_legend)
{
    g_autoptr(Header) header = parse("#Paraver (1):5:0:1:2(1:1,2:1)");
    fixture_file("w.legend.csv", "1 \"one, \"first\"\" 255,0,16\r\n2-5 \"more\",0,0,1\n");
    const char *path =
        fixture_file("w.csv", "#1:CSV:RUNAPP:C:/t.prv:MICROSECONDS:window_in_code_mode:1:5\r\n"
                              "1.1.1\t2.50\t1.00\t3\n1.1.1\t0.00\t2.51\t1\n1.2\t4\t1\t2\n");
    g_autoptr(Window) window = NULL;
    assert_ok(window = window_csv_read(fixture_job(), path, header, &error));
    cr_assert_arr_eq(window->threads[0].at, ((Segment[]){{0, 2500, 1}, {2500, 3500, 3}}),
                     2 * sizeof(Segment));
    cr_assert(window->threads[1].count == 1 && window->threads[2].at[0].end_ns == 5000);
    cr_assert_str_eq(window_find_legend(window, 1)->label, "one, \"first\"");
    cr_assert_eq(window_find_legend(window, 1)->colour, 0xff0010);
    cr_assert_str_eq(window_find_legend(window, 4)->label, "more");

    fixture_file("w.csv", "#1:CSV:RUNAPP:t.prv:Seconds:window_in_code_mode:1:5\n1.3.1\t0\t1\t1\n");
    assert_fails(window_csv_read(fixture_job(), path, header, &error),
                 "w.csv:2: the trace has no thread '1.3.1'");
}
