#include "base/print.h"
#include "fixture.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void assert_fixed_equals_printf(double value, int decimals)
{
    char ours[PRINT_BYTES_MAX], theirs[PRINT_BYTES_MAX];
    *print_fixed(ours, value, decimals) = '\0';
    snprintf(theirs, sizeof theirs, "%.*f", decimals, value);
    if (strcmp(ours, theirs) != 0)
        cr_assert_fail("%a to %d decimals: %s, not %s", value, decimals, ours, theirs);
    if (decimals != 2 || signbit(value) || !(value < 0x1p52))
        return;
    *print_hundredths(ours, value) = '\0';
    if (strcmp(ours, theirs) != 0)
        cr_assert_fail("%a in hundredths: %s, not %s", value, ours, theirs);
}

Test(print, fixed_equals_printf)
{
    const double edges[] = {0,     -0.0,       0.5,    1.5,    2.5,      0.125,    0.375,
                            9.995, 99.9999999, 5e-324, 0x1p63, -DBL_MAX, INFINITY, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        for (int decimals = 0; decimals <= PRINT_DECIMALS_MAX; decimals++)
            assert_fixed_equals_printf(edges[i], decimals);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200000; i++) {
        double mantissa =
            i % 2 ? g_rand_double_range(random, -1, 1) : g_rand_int_range(random, 0, 4096);
        assert_fixed_equals_printf(ldexp(mantissa, g_rand_int_range(random, -75, 66)),
                                   g_rand_int_range(random, 0, 21));
    }
}

Test(print, integers_equal_printf)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 100000; i++) {
        int64_t value =
            (int64_t)((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> i % 64;
        char ours[PRINT_BYTES_MAX], theirs[32];
        *print_i64(ours, value) = '\0';
        snprintf(theirs, sizeof theirs, "%" PRId64, value);
        if (strcmp(ours, theirs) != 0)
            cr_assert_fail("%s, not %s", ours, theirs);
    }
}

Test(print, reals_keep_ten_digits_and_whole_numbers)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const double values[] = {200e9, 1.0 / 3, -0.00012345678912, 2.5, 1e-12, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        text_print(text, print_real, values[i]);
        g_string_append_c(text, ' ');
    }
    cr_assert_str_eq(text->str, "200000000000 0.3333333333 -0.0001234567891 2.5 1e-12 inf ");
}
