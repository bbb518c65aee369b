/* Each burst lasts 1000 ns. The toy machine has, for one thread, L2 100, L3 40 and DRAM 16 GB/s. */
#include "roofline/limits.h"
#include "report/causes.h"
#include "small_run.h"

#define EXTRAE "PAPI_TOT_INS|PAPI_TOT_CYC|PAPI_L1_DCM|PAPI_L2_DCM|PAPI_L3_TCM|PAPI_BR_MSP"
#define SCALAR_AND_AVX2 "FP_ARITH:SCALAR_DOUBLE|FP_ARITH:256B_PACKED_DOUBLE|PAPI_LST_INS"

static RooflineOptions with_roofs(void)
{
    return (RooflineOptions){
        .roofs = (char *)fixture_file(
            "toy.csv",
            "Name:,toy,L1 Size:,32,L2 Size:,1024,L3 "
            "Size:,32768,,L1,L1,L2,L2,L3,L3,DRAM,DRAM,FP,FP,FP FMA,FP_FMA\n"
            "Date,ISA,Precision,Threads,Loads,Stores,Interleaved,DRAM Bytes,FP "
            "Inst.,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,Gflop/s,I/Cycle,Gflop/s,I/"
            "Cycle\n"
            "2026-01-01,scalar,dp,1,2,1,No,1,add,80,1,50,1,20,1,10,1,4,1,8,1\n"
            "2026-01-01,avx2,dp,1,2,1,No,1,add,320,1,100,1,40,1,16,1,16,1,32,1\n")};
}

static Cause cause_of(const char *labels, const char *counts, RooflineOptions options)
{
    return verdict_cause(&model_burst(labels, counts, options)->verdict);
}

Test(limits, rates_and_uses_follow_from_the_misses)
{
    const Region *burst = model_burst(EXTRAE, "3000|2000|500|250|200|0", with_roofs());
    const double *at = burst->verdict.at;
    cr_assert(at[METRIC_GIPS] == 3 && at[METRIC_IPC] == 1.5 && at[METRIC_FREQUENCY] == 2);
    assert_near(at[METRIC_L2_GBS], 32);
    assert_near(at[METRIC_USE_L2], 0.32);
    assert_near(at[METRIC_USE_L3], 0.4);
    assert_near(at[METRIC_USE_DRAM], 0.8);
    assert_near(at[METRIC_USE_ISSUE], 0.375);
    assert_near(at[METRIC_HEADROOM], 1.25);
    assert_near(burst->highest_gain_ns, 200);
    cr_assert(verdict_cause(&burst->verdict) == CAUSE_DRAM && isnan(at[METRIC_USE_FP]));
}

Test(limits, a_use_binds_if_the_error_of_a_sampled_time_may_hide_the_rest)
{
    static const struct {
        const char *counts; /* the misses of L1 make a use of 0.64, 0.512 or 0.256 */
        double error;
        Cause cause;
    } cases[] = {
        {"3000|2000|800|0|0|0", 0.05, CAUSE_CORE}, {"3000|2000|800|0|0|0", 0.1, CAUSE_L2},
        {"3000|2000|400|0|0|0", 0.45, CAUSE_CORE}, {"3000|2000|400|0|0|0", 1, CAUSE_UNKNOWN},
        {"3000|2000|1000|0|0|0", 0.45, CAUSE_L2},  {"3000|2000|1000|0|0|0", 1, CAUSE_UNKNOWN},
        {"500|200|0|0|0|0", 1, CAUSE_OFF_CPU},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Verdict verdict = model_burst(EXTRAE, cases[i].counts, with_roofs())->verdict;
        limits_allow_for_error(cases[i].error, &verdict);
        cr_expect_eq(verdict_cause(&verdict), cases[i].cause, "case %zu", i);
    }
}

Test(limits, the_cause_is_the_first_that_holds)
{
    static const struct {
        const char *counts;
        Cause without_roofs, under_roofs;
    } cases[] = {
        {"500|200|0|0|0|0", CAUSE_OFF_CPU, CAUSE_OFF_CPU},
        {"5000|2000|0|0|0|50", CAUSE_ISSUE, CAUSE_ISSUE},
        {"3000|2000|1000|0|0|0", CAUSE_UNKNOWN, CAUSE_L2},
        {"1000|2000|400|400|0|0", CAUSE_MEMORY, CAUSE_L3},
        {"1000|2000|10|10|10|30", CAUSE_BRANCHES, CAUSE_BRANCHES},
        {"1000|2000|6|6|6|0", CAUSE_MEMORY, CAUSE_MEMORY},
        {"1000|2000|4|4|4|0", CAUSE_CORE, CAUSE_CORE},
        {"3000|2000|20|20|20|0", CAUSE_CORE, CAUSE_CORE},
        /* 3.2 GB/s may be a thread's whole share of a machine's DRAM. */
        {"3000|2000|50|50|50|0", CAUSE_UNKNOWN, CAUSE_CORE},
        /* DRAM's use is 0.44: the highest, of a stream; under that of issue; and with stalls. */
        {"3000|2000|110|110|110|0", CAUSE_UNKNOWN, CAUSE_DRAM},
        {"4000|2000|110|110|110|0", CAUSE_UNKNOWN, CAUSE_CORE},
        {"1000|2000|110|110|110|0", CAUSE_MEMORY, CAUSE_MEMORY},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        cr_assert_eq(cause_of(EXTRAE, cases[i].counts, DEFAULTS), cases[i].without_roofs, "%zu", i);
        cr_assert_eq(cause_of(EXTRAE, cases[i].counts, with_roofs()), cases[i].under_roofs, "%zu",
                     i);
    }
}

Test(limits, few_misses_rule_memory_out_only_if_prefetches_are_counted)
{
    const char *blind = "PAPI_TOT_INS|PAPI_TOT_CYC|PAPI_L1_DCM|PAPI_L2_DCM|PAPI_L3_DCM";
    cr_assert_eq(cause_of(blind, "1000|2000|1|1|1", with_roofs()), CAUSE_UNKNOWN);
    cr_assert_eq(cause_of(blind, "1000|2000|200|200|200", with_roofs()), CAUSE_DRAM);
    cr_assert_eq(cause_of("PAPI_TOT_INS|PAPI_TOT_CYC", "1000|2000", DEFAULTS), CAUSE_UNKNOWN);
}

Test(limits, write_backs_add_to_the_traffic_and_lines_have_the_machines_size)
{
    const char *arm = "L1D_CACHE_REFILL|L1D_CACHE_WB|L2D_CACHE_REFILL";
    const double *at = model_burst(arm, "100|50|10", DEFAULTS)->verdict.at;
    assert_near(at[METRIC_L2_GBS], 9.6);
    assert_near(at[METRIC_L3_GBS], 0.64);
    at = model_burst(arm, "100|50|10", (RooflineOptions){.sve_bits = "512"})->verdict.at;
    assert_near(at[METRIC_DRAM_GBS], 2.56);
    cr_assert(isnan(at[METRIC_L3_GBS]));
}

Test(limits, the_peak_and_l1_are_those_of_the_regions_own_width)
{
    /* 6 of 8 scalar GFLOP/s; 24 of 32 with AVX2; 8 of 10 accesses a nanosecond at either width. */
    assert_near(model_burst(SCALAR_AND_AVX2, "6000|0|1", with_roofs())->verdict.at[METRIC_USE_FP],
                0.75);
    cr_assert_eq(cause_of(SCALAR_AND_AVX2, "0|6000|1", with_roofs()), CAUSE_FP);
    assert_near(model_burst(SCALAR_AND_AVX2, "0|10|8000", with_roofs())->verdict.at[METRIC_USE_L1],
                0.8);
    cr_assert_eq(cause_of(SCALAR_AND_AVX2, "10|0|8000", with_roofs()), CAUSE_L1);
}

Test(limits, give_no_cause_that_another_width_would_change)
{
    const char *papi = "PAPI_DP_OPS|PAPI_LST_INS";
    const Region *burst = model_burst(papi, "6000|1", with_roofs());
    cr_assert(verdict_cause(&burst->verdict) == CAUSE_UNKNOWN && burst->verdict.hangs_on_width);
    assert_near(burst->verdict.at[METRIC_USE_FP], 6.0 / 32);
    RooflineOptions scalar = with_roofs();
    scalar.width = "8";
    cr_assert_eq(cause_of(papi, "6000|1", scalar), CAUSE_FP);
    /* No scalar code is this fast. */
    cr_assert_eq(cause_of(papi, "24000|1", with_roofs()), CAUSE_FP);
}

Test(limits, a_position_under_a_roof_is_no_cause)
{
    const Region *burst = model_burst(SCALAR_AND_AVX2, "500|0|1000", with_roofs());
    cr_assert_eq(burst->verdict.at[METRIC_ROOF], ROOF_DRAM);
    cr_assert_eq(verdict_cause(&burst->verdict), CAUSE_UNKNOWN);
}

Test(limits, a_busy_divider_needs_no_roof)
{
    cr_assert_eq(
        cause_of("PAPI_TOT_INS|PAPI_TOT_CYC|ARITH:DIVIDER_ACTIVE", "500|2000|1600", DEFAULTS),
        CAUSE_DIVIDER);
}

Test(limits, without_a_clock_an_idle_divider_does_not_make_all_the_time_a_gain)
{
    const Region *burst =
        model_burst("PRVROOF_INSTRUCTIONS|PRVROOF_DIVIDER_NS", "12000|0", DEFAULTS);
    assert_near(burst->highest_gain_ns, 750);
}

Test(limits, off_the_cpu_is_judged_against_the_traces_busy_bursts)
{
    /* 1 ms at 3 GHz, then 2 ms at 1 GHz, both at an IPC of 2. */
    const Roofline *roofline =
        model("PAPI_TOT_INS|PAPI_TOT_CYC",
              AT "0:42000001:0:42000002:0:60000019:1\n" AT
                 "1000000:42000001:6000000:42000002:3000000:60000019:0:60000019:2\n" AT
                 "3000000:42000001:4000000:42000002:2000000:60000019:0\n",
              DEFAULTS);
    const Region *slow = model_region(roofline, "2");
    cr_assert_eq(verdict_cause(&model_region(roofline, "1")->verdict), CAUSE_UNKNOWN);
    cr_assert_eq(verdict_cause(&slow->verdict), CAUSE_OFF_CPU);
    assert_near(slow->verdict.at[METRIC_HEADROOM], 6);
    g_autofree char *evidence = cause_evidence(slow, roofline);
    cr_assert(strstr(evidence, "1.00 GHz") && strstr(evidence, "3.00"), "%s", evidence);
}

Test(limits, no_filter_changes_the_roofs)
{
    const char *records = AT "0:42000001:0\n" AT "100:42000001:50:42000002:0:42000003:1\n" AT
                             "200:42000001:0:42000002:50:42000003:1\n";
    RooflineOptions early = with_roofs();
    early.end = "100ns";
    cr_assert_str_eq(model(SCALAR_AND_AVX2, records, early)->roofs->row->isa, "avx2");
}
