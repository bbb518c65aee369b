#include "report/counters_text.h"
#include "small_run.h"

#define FP "FP_ARITH_INST_RETIRED:"

Test(counters, follow_each_familys_formula)
{
    static const struct {
        const char *labels, *counts;
        double flops, bytes;
    } cases[] = {
        /* Width (10 x 8 + 30 x 64) / 40 = 50. */
        {FP "SCALAR_DOUBLE|" FP
            "512B_PACKED_DOUBLE|MEM_INST_RETIRED:ALL_LOADS|MEM_INST_RETIRED:ALL_STORES",
         "10|30|3|1", 250, 200},
        {"(skx::fp_arith:128b_packed_single:u=1) text|MEM_UOPS_RETIRED:ALL ([text])", "10|5", 40,
         80},
        {FP "SCALAR|" FP "SCALAR_DOUBLE|" FP "4_FLOPS|PAPI_LST_INS", "10|7|10|2", 50, 40},
        {FP "SCALAR|" FP "SCALAR_DOUBLE|" FP "SCALAR_SINGLE|PAPI_LST_INS", "10|5|5|2", 10, 12},
        {"FP_ARITH_INST_RETIRED2:256B_PACKED_HALF|MEM_INST_RETIRED:ANY|MEM_INST_RETIRED:ALL_LOADS",
         "2|5|4", 32, 160},
        {"RETIRED_SSE_AVX_FLOPS:ANY|RETIRED_SSE_AVX_FLOPS:MAC_FLOPS|LS_DISPATCH:LD_DISPATCH|LS_"
         "DISPATCH:LD_ST_DISPATCH",
         "100|60|3|1", 100, 40},
        {"RETIRED_SSE_AVX_FLOPS:ADD_SUB_FLOPS|RETIRED_SSE_AVX_FLOPS:MAC_FLOPS|LS_DISPATCH:LD_"
         "DISPATCH|RETIRED_FP_OPS_BY_WIDTH:PACK256_UOPS_RETIRED",
         "40|60|3|9", 100, 96},
        {"RETIRED_SSE_AVX_FLOPS:ANY:FLOP_TYPE_PACKED_SINGLE|LS_DISPATCH:LD_DISPATCH", "8|3", 8, 12},
        {"FP_FIXED_OPS_SPEC|FP_SCALE_OPS_SPEC|LDST_SPEC", "5|0|2", 5, 16},
        {"PAPI_DP_OPS|PAPI_SP_OPS|PAPI_FP_OPS|PAPI_LD_INS|PAPI_SR_INS|PAPI_LST_INS",
         "30|10|99|2|1|77", 40, 21},
        {"PAPI_FP_OPS|Absolute PAPI_FP_OPS|PAPI_FP_OPS:u=1|PAPI_LD_INS", "5|500|5|1", 5, 8},
        {"PAPI_SP_OPS|PAPI_FP_OPS|PAPI_LD_INS", "0|5|1", 5, 8},
        {"PRVROOF_FLOPS_DP|PRVROOF_FLOPS_SP|PRVROOF_BYTES", "5|6|7", 11, 7},
        {"PAPI_FP_OPS|PAPI_LD_INS|PRVROOF_FLOPS_DP|PRVROOF_BYTES", "5|1|100|100", 5, 8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Point point = model_burst(cases[i].labels, cases[i].counts, DEFAULTS)->point;
        cr_assert(point.flops == cases[i].flops && point.bytes == cases[i].bytes,
                  "%s: %g FLOPs, %g bytes", cases[i].labels, point.flops, point.bytes);
    }
}

Test(counters, need_the_vector_length_for_scalable_counts)
{
    const char *labels = "FP_FIXED_OPS_SPEC|FP_SCALE_OPS_SPEC";
    assert_fails(
        model_try(labels, AT "0:42000001:0\n" AT "9:42000001:5:42000002:10\n", DEFAULTS, &error),
        "--sve-bits");
    cr_assert_eq(model_burst(labels, "5|10", (RooflineOptions){.sve_bits = "512"})->point.flops,
                 45);
}

Test(counters, take_a_given_width)
{
    cr_assert_eq(model_burst("PAPI_FP_OPS|PAPI_LD_INS", "5|3", (RooflineOptions){.width = "32"})
                     ->point.bytes,
                 96);
}

Test(counters, give_shares)
{
    const Region *total = model_burst(
        FP "SCALAR_SINGLE|" FP "256B_PACKED_DOUBLE|PAPI_LD_INS|PAPI_SR_INS", "40|30|3|1", DEFAULTS);
    cr_assert_eq(total->point.double_share, 0.75);
    cr_assert_eq(total->point.load_share, 0.75);
    cr_assert_eq(total->isa_shares[ISA_SCALAR], 0.25);
    cr_assert(isnan(model_burst("PAPI_FP_OPS|PAPI_LST_INS", "1|1", DEFAULTS)->point.load_share));
}

Test(counters, are_named_when_the_trace_lacks_them)
{
    assert_fails(roofline_require_counts(
                     model("PAPI_FP_INS|PAPI_VEC_DP", AT "0:42000001:0\n", DEFAULTS), &error),
                 "no counters of instructions, cache misses or FLOPs");
    const Roofline *roofline =
        model("PAPI_DP_OPS|PAPI_LD_INS", AT "0:42000001:0:42000002:0\n", DEFAULTS);
    g_autofree char *missing = counters_describe_missing(roofline->counters);
    cr_assert_str_eq(
        missing,
        "PAPI_SP_OPS, so FLOPs are a lower bound; PAPI_SR_INS, so bytes are a lower bound");
}
