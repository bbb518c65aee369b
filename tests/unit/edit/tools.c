#include "edit/tools.h"

#include "fixture.h"

#define HEADER(end) "#Paraver (01/01/25 at 10:00):" #end "_ns:1(2):1:2(1:1,1:1)\n"

static const char labels[] = "STATES\n1 Running\n3 Waiting\n"
                             "EVENT_TYPE\n0 50000001 MPI\nVALUES\n0 End\n1 Send\n2 Recv\n"
                             "EVENT_TYPE\n0 42000050 Instructions\n";

static const char two_tasks[] = HEADER(1000) "1:1:1:1:1:0:300:1\n"
                                             "1:2:1:2:1:0:200:1\n"
                                             "1:2:1:2:1:200:500:3\n"
                                             "2:2:1:2:1:200:50000001:2:42000050:20\n"
                                             "1:1:1:1:1:300:400:3\n"
                                             "2:1:1:1:1:300:50000001:1:42000050:30\n"
                                             "3:1:1:1:1:300:310:2:1:2:1:200:500:64:7\n"
                                             "1:1:1:1:1:400:800:1\n"
                                             "2:1:1:1:1:400:50000001:0:42000050:5\n"
                                             "2:2:1:2:1:500:50000001:0:42000050:6\n"
                                             "2:1:1:1:1:800:50000001:1:42000050:40\n";

static bool run_tool(const char *trace, ToolKind kind, const char *parameter, GError **error)
{
    fixture_file("in.pcf", labels);
    g_autofree char *result =
        tools_run(fixture_job(), fixture_file("in.prv", trace), &(ToolStep){kind, parameter}, 1,
                  fixture_path("out.prv"), error);
    return result != NULL;
}

/* Comments after the first line are not compared. */
static void assert_file(const char *name, const char *expected)
{
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(fixture_path(name), &text, NULL, NULL), "no %s", name);
    g_auto(GStrv) parts = g_regex_split_simple("\n#.*", text, 0, 0);
    g_autofree char *records = g_strjoinv("", parts);
    cr_assert_str_eq(records, expected);
}

/* The result must be the same wherever the blocks end, and on any number of workers. */
static void assert_result(const char *trace, ToolKind kind, const char *parameter,
                          const char *expected)
{
    static const size_t block_bytes[] = {4096, 50, 7};
    fixture_job()->workers = 3;
    for (size_t i = 0; i < G_N_ELEMENTS(block_bytes); i++) {
        fixture_job()->block_bytes = block_bytes[i];
        assert_ok(run_tool(trace, kind, parameter, &error));
        assert_file("out.prv", expected);
    }
}

static const char *options(const char *section, const char *elements)
{
    g_autofree char *text =
        g_strdup_printf("<config>\n<%s>\n%s</%s></config>", section, elements, section);
    return fixture_file("options.xml", text);
}

#define FROM_250_TO_450                                                                            \
    "<by_time>1</by_time><minimum_time>250</minimum_time><maximum_time>450</maximum_time>"

Test(cutter, breaks_states_zeroes_first_readings_and_closes_counters)
{
    assert_result(two_tasks, TOOL_CUTTER,
                  options("cutter", FROM_250_TO_450 "<original_time>0</original_time>"),
                  HEADER(200) "1:1:1:1:1:0:50:1\n"
                              "1:2:1:2:1:0:200:3\n"
                              "1:1:1:1:1:50:150:3\n"
                              "2:1:1:1:1:50:50000001:1:42000050:0\n"
                              "1:1:1:1:1:150:200:1\n"
                              "2:1:1:1:1:150:50000001:0:42000050:5\n"
                              "2:1:1:1:1:200:42000050:0\n");
}

Test(cutter, starts_at_the_first_whole_state_of_the_chosen_tasks)
{
    assert_result(two_tasks, TOOL_CUTTER,
                  options("cutter",
                          FROM_250_TO_450 "<tasks>2</tasks><original_time>0</original_time>"
                                          "<break_states>0</break_states>"),
                  HEADER(300) "1:2:1:2:1:0:300:3\n");
}

Test(cutter, closes_open_calls_from_the_inside)
{
    assert_result(HEADER(1000) "2:1:1:1:1:300:7:1:8:1:9:1\n2:1:1:1:1:310:8:0:7:2:7:0\n",
                  TOOL_CUTTER, options("cutter", FROM_250_TO_450),
                  HEADER(1000) "2:1:1:1:1:300:7:1:8:1:9:1\n2:1:1:1:1:310:8:0:7:2:7:0\n"
                               "2:1:1:1:1:450:9:0:7:0\n");
}

Test(cutter, removes_the_states_that_cross_its_edges)
{
    assert_result(two_tasks, TOOL_CUTTER,
                  options("cutter", FROM_250_TO_450 "<tasks>1</tasks>"
                                                    "<remove_first_states>1</remove_first_states>"
                                                    "<remove_last_states>1</remove_last_states>"),
                  HEADER(1000) "1:1:1:1:1:300:400:3\n2:1:1:1:1:300:50000001:1:42000050:0\n"
                               "2:1:1:1:1:400:50000001:0\n2:1:1:1:1:400:42000050:0\n");
}

Test(filter, keeps_long_named_states_listed_values_and_large_messages)
{
    assert_result(two_tasks, TOOL_FILTER,
                  options("filter", "<states>Running<min_state_time>300</min_state_time></states>"
                                    "<types><type>50000001<value>2</value></type></types>"
                                    "<comms>64</comms>"),
                  HEADER(1000) "1:1:1:1:1:0:300:1\n2:2:1:2:1:200:50000001:2\n"
                               "3:1:1:1:1:300:310:2:1:2:1:200:500:64:7\n1:1:1:1:1:400:800:1\n");
}

Test(filter, discards_a_range_of_types_from_lines_with_signs_and_crlf)
{
    assert_result(HEADER(9) "2:1:1:1:1:1:5:-1:6:2:8:-3\r\n2:1:1:1:1:2:7:1\r\n", TOOL_FILTER,
                  options("filter", "<types use='discard'><type>6-7</type></types>"),
                  HEADER(9) "2:1:1:1:1:1:5:-1:8:-3\n");
}

Test(software_counters, count_each_value_between_long_bursts_and_lose_none)
{
    assert_result(two_tasks, TOOL_SOFTWARE_COUNTERS,
                  options("software_counters",
                          "<range><by_intervals_vs_by_states>0</by_intervals_vs_by_states>"
                          "<minimum_burst_time>300</minimum_burst_time>"
                          "<events>50000001</events></range>"),
                  HEADER(1000) "1:1:1:1:1:0:300:1\n"
                               "2:0:1:1:1:400:15001001:1\n"
                               "1:1:1:1:1:400:800:1\n"
                               "2:0:1:1:1:300:15001001:0\n"
                               "2:0:1:1:1:1000:15001001:1\n"
                               "2:0:1:2:1:1000:15001002:1\n");
}

Test(software_counters, sum_values_and_running_time_by_intervals)
{
    assert_result(two_tasks, TOOL_SOFTWARE_COUNTERS,
                  options("software_counters",
                          "<range><sampling_interval>500</sampling_interval>"
                          "<events>42000050</events></range><algorithm>"
                          "<count_events_vs_acummulate_values>0</count_events_vs_acummulate_values>"
                          "<summarize_useful_states>1</summarize_useful_states></algorithm>"),
                  HEADER(1000) "2:0:1:1:1:400:42000050:30\n2:0:1:1:1:400:1:300\n"
                               "2:0:1:1:1:1000:42000050:45\n2:0:1:1:1:1000:1:400\n"
                               "2:0:1:2:1:1000:42000050:26\n2:0:1:2:1:1000:1:200\n");
}

Test(shifter, moves_each_task_and_joins_the_events_of_one_moment)
{
    assert_result(HEADER(50) "2:1:1:1:1:5:7:1\n2:1:1:1:1:5:8:2\n1:2:1:2:1:20:50:1\n"
                             "3:1:1:1:1:30:31:2:1:2:1:32:33:64:7\n",
                  TOOL_TASK_SHIFTER, fixture_file("times", "# ns\r\n100\r\n\r\n-20\r\n"),
                  HEADER(150) "2:1:1:1:1:105:7:1:8:2\n1:2:1:2:1:0:30:1\n"
                              "3:1:1:1:1:130:131:2:1:2:1:132:133:64:7\n");
}

Test(shifter, refuses_too_few_times_bad_times_and_times_below_zero)
{
    assert_fails(run_tool(two_tasks, TOOL_THREAD_SHIFTER, fixture_file("t", "5\n"), &error),
                 "has 1 of the 2 times");
    assert_fails(run_tool(two_tasks, TOOL_THREAD_SHIFTER, fixture_file("t", "5\n1,5\n"), &error),
                 "t:2: expected one time");
    assert_fails(run_tool(two_tasks, TOOL_WORKLOAD_SHIFTER, fixture_file("t", "-1\n"), &error),
                 "below 0");
    cr_assert_not(g_file_test(fixture_path("out.prv"), G_FILE_TEST_EXISTS));
}

Test(event_cutter, moves_each_task_on_at_its_own_marks)
{
    assert_result(HEADER(50) "1:1:1:1:1:0:10:1\n2:1:1:1:1:10:7:1\n1:2:1:2:1:15:20:1\n"
                             "2:2:1:2:1:20:7:1\n2:1:1:1:1:30:7:2\n",
                  TOOL_EVENT_CUTTER, "7", HEADER(50) "1:1:1:1:1:0:10:1\n1:2:1:2:1:15:20:1\n");
    assert_file("out-part2.prv", HEADER(50) "2:1:1:1:1:10:7:1\n2:2:1:2:1:20:7:1\n");
    assert_file("out-part3.prv", HEADER(50) "2:1:1:1:1:30:7:2\n");
    assert_file("out-part3.pcf", labels);
}

Test(translator, takes_the_references_numbers_and_moves_a_label_that_is_in_the_way)
{
    fixture_file("ref.pcf", "EVENT_TYPE\n0 50000001 MPI\nVALUES\n0 End\n1 Recv\n");
    assert_result(HEADER(9) "2:1:1:1:1:1:50000001:1:7:1\n2:1:1:1:1:2:7:2:50000001:2\n",
                  TOOL_TRANSLATOR, fixture_path("ref.prv"),
                  HEADER(9) "2:1:1:1:1:1:50000001:2:7:1\n2:1:1:1:1:2:7:2:50000001:1\n");
    g_autoptr(Pcf) pcf = pcf_read(fixture_job(), fixture_path("out.pcf"), NULL);
    cr_assert_str_eq(pcf_value_label(pcf, 50000001, 1), "Recv");
    cr_assert_str_eq(pcf_value_label(pcf, 50000001, 2), "Send");
}

Test(settings, name_the_file_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {"<minimum_time>1e9</minimum_time>", "options.xml:3: <minimum_time> needs a whole number"},
        {"\n<by_time>yes</by_time>", "options.xml:4: <by_time> needs 0 or 1"},
        {"<tasks>4-2</tasks>", "options.xml:3: the range '4-2'"},
        {"<tasks>1</task>", "options.xml:3: not valid XML"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fails(run_tool(two_tasks, TOOL_CUTTER, options("cutter", cases[i][0]), &error),
                     cases[i][1]);
    assert_fails(run_tool(two_tasks, TOOL_FILTER, options("cutter", ""), &error),
                 "options.xml:1: <config> holds no <filter>");
}
