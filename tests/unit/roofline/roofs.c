#include "small_run.h"

#define HEADINGS                                                                                   \
    "Date,ISA,Precision,Threads,Loads,Stores,Interleaved,DRAM Bytes,FP "                           \
    "Inst.,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,Gflop/s,I/Cycle,Gflop/s,I/Cycle\n"

static const char rows[] =
    HEADINGS "2026-01-02,scalar,dp,1,2,1,No,1,add,100,0,50,0,20,0,10,0,4,0,8,0\n" /* line 2 */
             "2026-01-01,scalar,dp,1,2,1,No,1,add,1,0,1,0,1,0,1,0,1,0,1,0\n"
             "2026-01-01,scalar,dp,1,1,1,No,1,add,80,0,40,0,0,0,8,0,4,0,8,0\n"
             "2026-01-01,scalar,dp,8,2,1,No,1,add,800,0,400,0,96,0,24,0,32,0,64,0\n" /* line 5 */
             "2026-01-01,scalar,sp,1,2,1,No,1,add,50,0,25,0,10,0,5,0,4,0,8,0\n"
             "2026-01-01,avx2,dp,1,2,1,No,1,add,400,0,100,0,120,0,16,0,16,0,32,0\n"
             "2026-01-01,avx2,dp,1,2,1,No,1,add,401,0,100,0,120,0,16,0,16,0,32,0\n"; /* line 8 */

static Machine *read_machine(const char *name, const char *text)
{
    Machine *machine;
    assert_ok(machine = machine_read(fixture_job(), fixture_file(name, text), &error));
    return machine;
}

Test(roofs, are_chosen_by_isa_precision_threads_ratio_and_date)
{
    static const struct {
        Workload workload;
        uint64_t line;
        bool mismatch;
    } cases[] = {
        {{ISA_SCALAR, PRECISION_DOUBLE, 0.7, 1, 1, 1}, 2},
        {{ISA_SCALAR, PRECISION_DOUBLE, 0.5, 1, 1, 1}, 4},
        {{ISA_SCALAR, PRECISION_DOUBLE, 0.5, 2, 2, 1}, 5},
        {{ISA_SCALAR, PRECISION_DOUBLE, 0.7, 99, 1, 1}, 5},
        {{ISA_SCALAR, PRECISION_SINGLE, 0.7, 8, 8, 1}, 6},
        {{ISA_COUNT, PRECISION_DOUBLE, 0.7, 1, 1, 1}, 8},
        {{ISA_512, PRECISION_DOUBLE, 0.7, 1, 1, 1}, 8, true},
        {{ISA_256, PRECISION_SINGLE, 0.7, 1, 1, 1}, 8, true},
    };
    g_autoptr(Machine) machine = read_machine("m_roofline.csv", rows);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Roofs) roofs = roofs_choose(machine, &DEFAULTS, &cases[i].workload, NULL);
        cr_assert(roofs->row->line == cases[i].line &&
                      (roofs->mismatch != NULL) == cases[i].mismatch,
                  "case %zu", i);
    }
    assert_fails(
        roofs_choose(machine, &(RooflineOptions){.isa = "neon"}, &cases[0].workload, &error),
        "no row has --isa neon");
}

Test(roofs, share_l3_and_dram_among_the_traces_threads)
{
    g_autoptr(Machine) machine = read_machine("m_roofline.csv", rows);
    Workload workload = {ISA_SCALAR, PRECISION_DOUBLE, 0.7, 4, 1, 8};
    g_autoptr(Roofs) roofs = roofs_choose(machine, &DEFAULTS, &workload, NULL);
    /* 96 / 4 is more than one thread's 20; 24 / 4 is less than its 10. */
    cr_assert_arr_eq(roofs_for_threads(roofs, 1), (&(Roof){{100, 50, 20, 6}, 8, 4}), sizeof(Roof));
    cr_assert_arr_eq(roofs_for_threads(roofs, 8), (&(Roof){{800, 400, 96, 24}, 64, 32}),
                     sizeof(Roof));
    cr_assert_eq(roofs->widest_peak_gflops, 32);
    g_autoptr(Roofs) whole =
        roofs_choose(machine, &(RooflineOptions){.whole_machine = TRUE}, &workload, NULL);
    cr_assert_eq(roofs_for_threads(whole, 1)->peak_gflops, 64);
}

Test(roofs, read_the_same_from_a_spreadsheet)
{
    g_autofree char *headings = g_strdelimit(g_strdup(HEADINGS), ",", ';');
    g_autofree char *text =
        g_strconcat("\xef\xbb\xbfMy machine;;\r\n", headings,
                    ";;;\r\n\r\n"
                    "02.01.2026 10:00;\"avx2\"; DP "
                    ";2;2;1;No;1;add;\"400,5\";0;1,25E+02;0;;;16;0;16;0;32,75;0;;\r\n",
                    NULL);
    g_autoptr(Machine) machine = read_machine("m_roofline.csv", text);
    cr_assert_eq(machine->rows->len, 1);
    cr_assert_arr_eq(&g_array_index(machine->rows, RoofRow, 0).totals,
                     (&(Roof){{400.5, 125, 0, 16}, 32.75, 16}), sizeof(Roof));
}

Test(roofs, refuse_a_bad_file_with_its_line)
{
    static const char *const cases[][2] = {
        {"hello\n", "m.csv:1: not a roofs file"},
        {HEADINGS "d,avx2,dp,1,2,1,No,1,add,4oo,0,1,0,1,0,1,0,1,0,1,0\n",
         "m.csv:2: column 10 (GB/s): '4oo'"},
        {HEADINGS "d,avx2,dp,1,2,1,No,1,add,400,5,0,1,0,1,0,1,0,1,0,1,0\n",
         "m.csv:2: the row has 22 cells"},
        {HEADINGS "d,avx2,dp,0,2,1,No,1,add,4,0,1,0,1,0,1,0,1,0,1,0\n",
         "m.csv:2: '0' is not a number of threads"},
        {HEADINGS "d,avx2,dp,1,2,1,No,1,add,\"4,673\",0,95,0,1,0,1,0,1,0,1,0\n",
         "m.csv:2: '4,673' may be thousands"},
        {"{\"type\": \"memory\"}\n", "m.csv:1: a line needs"},
        {"{\"type\": \"other\"}\n{oops\n", "m.csv:2: not a whole JSON object"},
        {"{\n\"empirical\": {}\n}\n", "m.csv: is a result of the Empirical Roofline Tool, not"},
        {"[\n{\"peak\": 1}\n]\n", "m.csv: is another tool's JSON, not"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fails(machine_read(fixture_job(), fixture_file("m.csv", cases[i][0]), &error),
                     cases[i][1]);
}

#define LINE(date, rest)                                                                           \
    "{\"machine\":\"m\",\"isa\":\"x86_avx2\",\"data_type\":\"f64\",\"num_threads\":2,"             \
    "\"timestamp\":\"" date "\"," rest "}\n"
#define MEMORY(level, gbs)                                                                         \
    "\"type\":\"memory\",\"cache_level\":\"" level                                                 \
    "\",\"load_store_ratio\":\"2:1\",\"bandwidth_gbps\":" gbs

Test(roofs, are_put_together_from_json_lines)
{
    g_autoptr(Machine) machine = read_machine(
        "benchmarks.jsonl",
        LINE("2026-02", MEMORY("L1", "300")) LINE("2026-01", MEMORY("L1", "1"))
            LINE("2026-01", MEMORY("DRAM", "20.5")) LINE(
                "2026-01", "\"type\":\"arithmetic\",\"operation\":\"fma\",\"performance_gops\":64")
                LINE("2026-01",
                     "\"type\":\"arithmetic\",\"operation\":\"add\",\"performance_gops\":32"));
    const RoofRow *row = &g_array_index(machine->rows, RoofRow, 0);
    cr_assert(machine->rows->len == 1 && row->threads == 2 && isa_from_name(row->isa) == ISA_256);
    cr_assert_arr_eq(&row->totals, (&(Roof){{300, 0, 0, 20.5}, 64, 32}), sizeof(Roof));
}

Test(roofs, refuses_a_thread_count_that_it_would_have_to_change)
{
    const char *path = fixture_file(
        "benchmarks.jsonl",
        "{\"type\":\"memory\",\"isa\":\"avx2\",\"data_type\":\"f64\",\"num_threads\":4e9}\n");
    assert_fails(machine_read(fixture_job(), path, &error), ":1: num_threads must be a whole");
}

Test(roofs, know_the_carm_tools_names_for_scalar_code)
{
    cr_assert(isa_from_name("armscalar") == ISA_SCALAR &&
              isa_from_name("riscvscalar") == ISA_SCALAR);
}

static Verdict verdict_of(double intensity, double gflops)
{
    /* L3 is faster than L2, as in real files. */
    Roof roof = {{400, 100, 120, 10}, 32, 16};
    Verdict verdict;
    metrics_place(&(Point){1, gflops, gflops ? gflops / intensity : 1, .threads = 1},
                  &(Roofs){.count = 1, .private.by_threads = &roof}, &verdict);
    return verdict;
}

Test(metrics, take_the_lowest_roof_that_a_point_is_under)
{
    static const struct {
        double intensity, gflops, roof, distance, bound;
    } cases[] = {
        {0.05, 0.25, ROOF_DRAM, 2, BOUND_MEMORY},
        {0.1, 1.25 * 0.84, ROOF_DRAM, 1 / 1.05, BOUND_MIXED},
        {0.1, 1.25, ROOF_L2, 8, BOUND_MIXED},
        {0.1, 12, ROOF_L3, 1, BOUND_MIXED},
        {0.05, 10, ROOF_L1, 2, BOUND_MEMORY},
        {0.05, 40, ROOF_ABOVE, 0.5, BOUND_MEMORY},
        {1, 16, ROOF_PEAK, 2, BOUND_MIXED},
        {INFINITY, 8, ROOF_PEAK, 4, BOUND_COMPUTE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Verdict verdict = verdict_of(cases[i].intensity, cases[i].gflops);
        cr_assert(verdict.at[METRIC_ROOF] == cases[i].roof &&
                      verdict.at[METRIC_BOUND] == cases[i].bound,
                  "case %zu", i);
        assert_near(verdict.at[METRIC_DISTANCE], cases[i].distance);
    }
    cr_assert(verdict_of(0, 0).at[METRIC_ROOF] == ROOF_NO_FLOPS &&
              isnan(verdict_of(0, 0).at[METRIC_DISTANCE]));
}

Test(metrics, give_one_verdict_either_side_of_a_roof)
{
    Verdict under = verdict_of(0.1, 0.98), over = verdict_of(0.1, 1.02);
    cr_assert(under.at[METRIC_ROOF] == ROOF_DRAM && over.at[METRIC_ROOF] == ROOF_DRAM);
    cr_assert_eq(metrics_gain_ns(100, over.at[METRIC_DISTANCE]), 0);
    cr_assert_eq(metrics_gain_ns(100, 4), 75);
}
