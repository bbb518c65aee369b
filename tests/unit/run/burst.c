#include "small_run.h"

#define PAPI "PAPI_FP_OPS|PAPI_LST_INS|PAPI_TOT_INS"
#define START AT "0:42000001:0:42000002:0\n"

Test(burst, is_opened_by_the_first_reading_and_may_end_on_several_lines)
{
    const Region *total =
        &model(PAPI,
               AT "100:42000001:999:42000002:999\n" AT "300:42000001:50\n" AT "300:42000002:5\n",
               DEFAULTS)
             ->total;
    cr_assert(total->time_ns == 200 && total->point.flops == 50 && total->point.bytes == 40);
}

Test(burst, counts_when_mostly_running)
{
    const char *records =
        "1:1:1:1:1:0:140:1\n1:1:1:1:1:20:30:1\n1:1:1:1:1:140:220:13\n1:1:1:1:1:220:300:1\n" START AT
        "100:42000001:1:42000002:1\n" AT "200:42000001:10:42000002:1\n" AT
        "300:42000001:100:42000002:1\n";
    const Region *total = &model(PAPI, records, DEFAULTS)->total;
    cr_assert(total->point.flops == 101 && total->waiting_ns == 20);
    cr_assert_eq(model(PAPI, records, (RooflineOptions){.all_states = TRUE})->total.point.flops,
                 111);
}

Test(burst, before_the_cutters_zeros_is_unmeasured)
{
#define CUT START AT "100:42000001:200:42000002:1\n" AT "400:42000001:0:42000002:0\n"
    cr_assert_eq(model(PAPI, CUT, DEFAULTS)->total.verdict.at[METRIC_GFLOPS], 0.5);
    const Region *total =
        &model(PAPI, "#1:CUTTER:ORIGINAL:\"x.prv\":0:0:400\n" CUT, DEFAULTS)->total;
    cr_assert(total->verdict.at[METRIC_GFLOPS] == 2 && total->point.flops == 200 &&
              total->flops_ns == 100);
}

Test(burst, with_a_wrapped_counter_has_no_value)
{
    const Region *total = &model(PAPI,
                                 START AT "100:42000001:200:42000002:1\n" AT
                                          "200:42000001:9223372036854775808:42000002:1\n",
                                 DEFAULTS)
                               ->total;
    cr_assert(total->verdict.at[METRIC_GFLOPS] == 2 && total->flops_ns == 100 &&
              total->memory_ns == 200);
}

Test(burst, takes_the_old_sets_counts_at_a_change_and_not_the_markers)
{
    const Region *total =
        &model(PAPI,
               AT "0:41999999:1:42000001:0\n" AT "100:42000001:300:41999999:2:42000002:0\n" AT
                  "300:42000002:100:41999999:3:42000003:0\n" AT "600:42000003:7\n",
               DEFAULTS)
             ->total;
    /* 3 FLOPs and 4 bytes a nanosecond, over all 600. */
    cr_assert(total->is_estimate && total->point.flops == 1800 && total->point.bytes == 2400);
    cr_assert(total->flops_ns == 100 && total->memory_ns == 200);
}

Test(burst, is_unmeasured_when_newer_extrae_changes_the_set)
{
    const Region *total =
        &model(PAPI,
               START AT "100:42000001:300:42000002:1\n" AT "500:41999999:2:42000001:0:42000002:0\n",
               DEFAULTS)
             ->total;
    cr_assert(!total->is_estimate && total->verdict.at[METRIC_GFLOPS] == 3 &&
              total->time_ns == 500);
}

Test(burst, takes_differences_of_running_totals)
{
    cr_assert_eq(model("Absolute PAPI_FP_OPS",
                       AT "0:42000001:50\n" AT "9:42000001:80\n" AT "20:42000001:100\n", DEFAULTS)
                     ->total.point.flops,
                 50);
}

Test(burst, that_software_did_not_count_is_unmeasured)
{
    const Region *total = &model("PRVROOF_FLOPS_DP|PRVROOF_BYTES|PRVROOF_UNCOUNTED|PAPI_TOT_INS",
                                 AT "0:42000003:1\n" AT "50:42000004:9\n" AT
                                    "100:42000001:400:42000002:8\n" AT "900:42000003:1\n",
                                 DEFAULTS)
                               ->total;
    cr_assert(total->verdict.at[METRIC_GFLOPS] == 4 && total->point.flops == 400);
}

Test(region, keeps_a_cut_bursts_rates_and_weighs_it_by_the_overlap)
{
    const Region *total = &model(PAPI, START AT "100:42000001:400:42000002:8\n",
                                 (RooflineOptions){.begin = "25ns", .end = "0.05us"})
                               ->total;
    cr_assert(total->time_ns == 25 && total->point.flops == 100 && total->point.bytes == 16);
}

Test(region, nests_and_shares_a_burst_that_crosses_its_edge)
{
    const Roofline *roofline =
        model(PAPI,
              START AT "0:60000019:1\n" AT "10:60000019:2\n" AT "40:60000019:0\n" AT
                       "90:60000019:0\n" AT "100:42000001:1000:42000002:0\n",
              DEFAULTS);
    cr_assert_eq(model_region(roofline, "1")->point.flops, 600);
    cr_assert_eq(model_region(roofline, "2")->point.flops, 300);
    cr_assert_eq(model_region(roofline, "(outside)")->point.flops, 100);
    cr_assert(model_region(roofline, "2")->is_blended && roofline->total.bursts == 1);
    cr_assert(isinf(roofline->total.verdict.at[METRIC_INTENSITY]));
}

Test(region, of_a_sample_is_the_burst_that_it_ends)
{
    const Roofline *roofline =
        model(PAPI,
              START AT "10:30000000:7:42000001:1\n" AT "40:30000000:8:42000003:1\n" AT
                       "100:30000000:7:42000001:1\n",
              DEFAULTS);
    cr_assert(model_region(roofline, "7")->time_ns == 70 &&
              model_region(roofline, "7")->bursts == 2);
    cr_assert(isnan(model_region(roofline, "8")->point.flops));
}

Test(region, sums_bytes_burst_by_burst)
{
    const Region *total = &model("FP_ARITH:SCALAR_DOUBLE|FP_ARITH:512B_PACKED_DOUBLE|PAPI_LST_INS",
                                 START AT "10:42000001:1:42000002:0:42000003:100\n" AT
                                          "20:42000001:0:42000002:1:42000003:1\n",
                                 DEFAULTS)
                               ->total;
    assert_near(total->verdict.at[METRIC_INTENSITY], 9.0 / 864);
}

Test(burst, before_the_zeros_of_each_cut_is_unmeasured)
{
#define CUTTER "#1:CUTTER:ORIGINAL:\"x.prv\":0:0:400\n"
#define ZEROS(time) AT time ":42000001:0:42000002:0\n"
    const char *records = CUTTER CUTTER START AT "100:42000001:200:42000002:1\n" ZEROS("200")
        ZEROS("300") ZEROS("400");
    cr_assert_eq(model(PAPI, records, DEFAULTS)->total.flops_ns, 200);
}

Test(region, has_no_rate_from_a_sliver_of_its_time)
{
    const Region *total =
        &model(PAPI, START AT "9:42000001:5\n" AT "1000:42000002:100\n", DEFAULTS)->total;
    cr_assert(isnan(total->point.flops) && total->flops_ns == 9);
}

Test(region, with_most_of_a_burst_counts_it)
{
    const Roofline *roofline = model(PAPI,
                                     START AT "0:60000019:1\n" AT "30:60000019:2\n" AT
                                              "70:60000019:0\n" AT "100:42000001:1\n",
                                     DEFAULTS);
    cr_assert(model_region(roofline, "1")->bursts == 1 && model_region(roofline, "2")->bursts == 0);
}

Test(burst, keeps_a_count_of_zero_that_comes_before_a_change_of_set)
{
    const Region *total = &model(PAPI,
                                 AT "0:41999999:1:42000001:0\n" AT "100:42000001:100\n" AT
                                    "200:42000001:0:41999999:2:42000002:0\n" AT
                                    "400:42000002:50:41999999:1:42000001:0\n",
                                 DEFAULTS)
                               ->total;
    cr_assert(total->flops_ns == 200 && total->verdict.at[METRIC_GFLOPS] == 0.5);
}

Test(burst, adds_a_type_within_a_record_but_not_a_later_reading_of_the_same_time)
{
    cr_assert_eq(model(PAPI, START AT "10:42000001:1:42000001:2\n" AT "10:42000001:40\n", DEFAULTS)
                     ->total.point.flops,
                 3);
}

Test(burst, is_a_running_state_where_nothing_is_counted)
{
    const Region *total =
        &model("", "1:1:1:1:1:0:10:2\n1:1:1:1:1:10:40:1\n1:1:1:1:1:40:50:5\n1:1:1:1:1:70:90:1\n",
               DEFAULTS)
             ->total;
    cr_assert(total->bursts == 2 && total->time_ns == 50);
    cr_assert_eq(verdict_cause(&total->verdict), CAUSE_UNMEASURED);
}

Test(region, of_a_sample_has_the_running_time_since_the_one_before)
{
    /* The sample at 50 is in a wait, and that at 80 stands for the Running time from 20 on. */
    const Roofline *roofline = model("",
                                     "1:1:1:1:1:0:40:1\n1:1:1:1:1:40:60:5\n1:1:1:1:1:60:100:1\n" AT
                                     "20:30000000:7\n" AT "50:30000000:9\n" AT "80:30000000:8\n",
                                     DEFAULTS);
    cr_assert(model_region(roofline, "7")->time_ns == 20 &&
              model_region(roofline, "8")->time_ns == 40);
    cr_assert(model_region(roofline, "8")->samples == 1 &&
              model_region(roofline, "(no sample)")->time_ns == 20);
    cr_assert_eq(roofline->regions.count, 3);
}

Test(region, of_a_call_site_has_the_running_time_that_it_ends_and_start_up_has_its_own)
{
    const Roofline *roofline =
        model(PAPI,
              "1:1:1:1:1:0:30:1\n1:1:1:1:1:30:40:15\n1:1:1:1:1:40:100:1\n" START AT
              "30:42000001:1:50000003:31\n" AT "40:42000001:1:50000003:0\n" AT "60:42000001:20\n" AT
              "100:42000001:40:50000001:1:80000001:5\n",
              DEFAULTS);
    cr_assert(model_region(roofline, "(start-up)")->time_ns == 30 &&
              model_region(roofline, "5")->point.flops == 60);
}
