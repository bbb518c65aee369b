/* Counts that no core could reach. */
#include "small_run.h"

#define COUNTERS "PAPI_TOT_INS|PAPI_TOT_CYC|PAPI_L3_TCM"

/* Bursts of 1 us with 10 misses each, apart from so many that have `garbage`. */
static const Roofline *with_garbage(int bursts, int garbled, const char *garbage)
{
    g_autoptr(GString) records = g_string_new(NULL);
    for (int i = 0; i <= bursts; i++)
        g_string_append_printf(records, AT "%d:42000001:2000:42000002:2000:42000003:%s\n", 1000 * i,
                               i > bursts - garbled ? garbage : "10");
    return model(COUNTERS, records->str, DEFAULTS);
}

Test(survey, leaves_a_stray_reading_out)
{
    const Region *total = &with_garbage(10, 1, "8116177988089764528")->total;
    assert_near(total->verdict.at[METRIC_DRAM_GBS], 0.64);
    cr_assert(total->is_estimate && total->verdict.at[METRIC_IPC] == 1);
}

Test(survey, leaves_a_counter_with_more_out_whole)
{
    const Roofline *roofline = with_garbage(10, 2, "4717485");
    cr_assert(isnan(roofline->total.verdict.at[METRIC_DRAM_GBS]));
    cr_assert(run_counter_type(roofline->run, 2)->is_garbage &&
              !run_counter_type(roofline->run, 0)->is_garbage);
}

Test(survey, finds_garbage_that_its_sample_of_a_large_trace_misses)
{
    cr_assert(run_counter_type(with_garbage(50000, 3, "140662836829595")->run, 2)->is_garbage);
}

Test(survey, believes_a_short_burst_whose_reading_was_moved)
{
    assert_near(model_burst(COUNTERS, "1200000|1300000|10", DEFAULTS)->point.amounts[AMOUNT_CYCLES],
                1300000);
}
