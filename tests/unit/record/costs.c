#include "record/merge/costs.h"

#include "fixture.h"

/* `arguments` reads as "m=2 side=L". */
static PieceWork cost_of(char precision, const char *stem, const char *arguments)
{
    g_auto(GStrv) words = g_strsplit_set(arguments, " =", -1);
    CallArguments call = {stem, precision, .executes_plan = g_str_has_prefix(stem, "plan")};
    for (char **word = words; *word; word += 2) {
        double value = g_ascii_isalpha(*word[1]) ? *word[1] : g_ascii_strtod(word[1], NULL);
        call.at[call.count++] = (CallArgument){word[0], value, value};
    }
    return call_cost(&call);
}

static void assert_cost(char precision, const char *stem, const char *arguments, int64_t flops,
                        int64_t bytes)
{
    PieceWork work = cost_of(precision, stem, arguments);
    bool is_single = precision == 's' || precision == 'c';
    cr_assert(work.is_counted && work.is_derived, "%s", stem);
    cr_assert_eq(work.counts[is_single ? WORK_FLOPS_SP : WORK_FLOPS_DP], flops, "%s %s", stem,
                 arguments);
    cr_assert_eq(work.counts[is_single ? WORK_FLOPS_DP : WORK_FLOPS_SP], 0);
    cr_assert_eq(work.counts[WORK_BYTES], bytes, "%s %s", stem, arguments);
}

Test(call_cost, follows_the_precision)
{
    /* 24 multiply-adds, and 8 + 12 + 6 elements. */
    assert_cost('s', "gemm", "m=2 n=3 k=4", 48, 104);
    assert_cost('d', "gemm", "m=2 n=3 k=4", 48, 208);
    assert_cost('c', "gemm", "m=2 n=3 k=4", 192, 208);
    assert_cost('z', "gemm", "m=2 n=3 k=4", 192, 416);
    assert_cost('z', "scal", "n=10", 60, 320);
    assert_cost('z', "nrm2", "n=10", 40, 160);
}

Test(call_cost, counts_only_the_triangle_that_is_stored)
{
    /* Each of 5 columns takes 3 multiply-adds and 3 divisions; A has 6 entries. */
    assert_cost('d', "trsm", "side=L diag=N m=3 n=5", 45, (6 + 30) * 8);
    assert_cost('d', "trsm", "side=L diag=U m=3 n=5", 30, (3 + 30) * 8);
    assert_cost('d', "trsm", "side=R diag=N m=3 n=5", 75, (15 + 30) * 8);
    assert_cost('d', "syrk", "n=3 k=7", 6 * 14, (21 + 6) * 8);
}

Test(call_cost, counts_the_entries_of_any_band)
{
    for (int shape = 0; shape < 6 * 6 * 7 * 7; shape++) {
        int m = 1 + shape % 6, n = 1 + shape / 6 % 6, kl = shape / 36 % 7, ku = shape / 252;
        int entries = 0;
        for (int cell = 0; cell < m * n; cell++)
            entries += cell % m - cell / m <= kl && cell / m - cell % m <= ku;
        g_autofree char *arguments = g_strdup_printf("m=%d n=%d kl=%d ku=%d", m, n, kl, ku);
        assert_cost('d', "gbmv", arguments, 2 * entries, (entries + m + n) * 8);
    }
}

Test(call_cost, gives_the_leading_terms_of_factorisations)
{
    assert_cost('d', "getrf", "m=30 n=30", 18000, 14400);
    assert_cost('d', "getrf", "m=60 n=30", 45000, 28800);
    assert_cost('d', "potrf", "n=30", 9000, 2 * 465 * 8);
    assert_cost('d', "geqrf", "m=30 n=30 lwork=900", 36000, 14400);
    assert_cost('d', "orgqr", "m=30 n=30 k=30", 36000, 7200);
    assert_cost('d', "gehrd", "n=30 ilo=1 ihi=30", 90000, 14400);
}

Test(call_cost, gives_a_transform_five_n_log_n)
{
    assert_cost('d', "plan_dft_1d", "n=8", 120, 256);
    /* 32 reals in, and 4 x 5 complex numbers out. */
    assert_cost('s', "plan_dft_r2c_2d", "n0=4 n1=8", 400, (32 + 40) * 4);
    assert_cost('d', "plan_many_r2r", "n=16 howmany=3", 480, 768);
}

Test(call_cost, counts_nothing_where_nothing_is_known_or_done)
{
    cr_assert_not(cost_of('d', "syev", "n=30").is_counted);
    cr_assert_not(cost_of('d', "geqrf", "m=30 n=30 lwork=-1").is_counted);
    cr_assert_not(cost_of('d', "gemm", "m=-2 n=-3 k=4").is_counted);
    cr_assert_not(cost_of('d', "gemm", "m=2e9 n=2e9 k=2e9").is_counted);
    cr_assert_not(cost_of('d', "scal", "n=10 incx=0").is_counted);
    cr_assert_not(cost_of('-', "plan_dft_1d", "n=8").is_counted);
}
