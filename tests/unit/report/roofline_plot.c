#include "report/report_plot.h"

#include "fixture.h"

/* Two functions of 1000 ns each, under roofs whose L2 and L3 are nearly one line. */
static char *draw(void)
{
    RooflineOptions options = {0};
    options.roofs = (char *)fixture_file(
        "m_roofline.csv",
        "Name:,m,L1 Size:,32,L2 Size:,1024,L3 Size:,32768,,L1,L1,L2,L2,L3,L3,DRAM,DRAM,FP,FP,"
        "FP FMA,FP_FMA\n"
        "Date,ISA,Precision,Threads,Loads,Stores,Interleaved,DRAM Bytes,FP Inst.,GB/s,I/Cycle,"
        "GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,Gflop/s,I/Cycle,Gflop/s,I/Cycle\n"
        "2026-01-01,scalar,dp,1,2,1,No,512,add,100,1,40,1,39.9,1,10,1,8,1,16,1\n");
    g_autoptr(Trace) trace = fixture_trace(
        "#Paraver (01/01/2026 at 12:00):2000_ns:1(1):1:1(1:1)\n2:1:1:1:1:0:1:0:2:0:60000019:1\n"
        "2:1:1:1:1:1000:1:1000:2:1000:60000019:0:60000019:2\n2:1:1:1:1:2000:1:3000:2:100\n",
        "EVENT_TYPE\n7 1 PAPI_DP_OPS\n7 2 PAPI_LST_INS\n\nEVENT_TYPE\n0 60000019 Function\n"
        "VALUES\n1 __particles_MOD_push_all (particles.F90:829)\n2 copy (a.c:3)\n");
    assert_ok(roofline_want(trace, &options, &error) && findings_want(trace, &error) &&
              trace_load(trace, &error));
    g_autoptr(Roofline) roofline = roofline_new(trace, &options, NULL, NULL);
    cr_assert(roofline);
    GString *svg = g_string_new(NULL);
    g_autoptr(Findings) findings = findings_new(roofline, &options);
    assert_ok(report_plot(findings, NULL, PLOT_KIND_COUNT, svg, &error));
    return g_string_free(svg, FALSE);
}

Test(roofline_plot, names_the_total_and_keeps_the_telling_part_of_a_long_name)
{
    g_autofree char *svg = draw();
    cr_assert(strstr(svg, ">Total</text>"));
    cr_assert(strstr(svg, ">push_all (particles.F90:829)</text>"));
    cr_assert(strstr(svg, ">copy (a.c:3)</text>"));
}

Test(roofline_plot, lets_a_covered_roof_show_through)
{
    g_autofree char *svg = draw();
    cr_assert(g_regex_match_simple("<line[^>]*#0072b2[^>]*dasharray", svg, 0, 0));
    cr_assert_not(g_regex_match_simple("<line[^>]*#(009e73|e69f00)[^>]*dasharray", svg, 0, 0));
}
