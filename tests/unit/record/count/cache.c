#include "record/count/cache.h"

#include <criterion/criterion.h>

enum {
    KIB = 1 << 10,
    MIB = 1 << 20,
    LINE = 64,
};

static const CacheShape shapes[] = {{32 * KIB, 8}, {512 * KIB, 8}, {8 * MIB, 16}};
static const uint64_t array = UINT64_C(0x7f1234500000);
static Caches caches;

static void start(void)
{
    cr_assert(caches_start(&caches, shapes));
    caches_begin_window(&caches, 1);
}

/* Expects misses and write-backs of each level, for each line touched, within 3%. */
static void expect_sweep(uint64_t from, size_t bytes, size_t stride, bool writes, const int *each)
{
    uint64_t lines[COUNT_TRAFFIC_KINDS] = {0};
    for (size_t at = 0; at < bytes; at += stride)
        caches_touch(&caches, array + from + at, 8, writes, lines);
    double touched = (double)bytes / (double)(stride > LINE ? stride : LINE);
    for (int i = 0; each && i < COUNT_TRAFFIC_KINDS; i++)
        cr_expect_float_eq(lines[i] / touched, each[i], 0.03, "%zu bytes: kind %d has %g a line",
                           bytes, i, lines[i] / touched);
}

static void expect_second_sweep(size_t bytes, size_t stride, bool writes, const int *each)
{
    expect_sweep(0, bytes, stride, writes, NULL);
    expect_sweep(0, bytes, stride, writes, each);
}

Test(count_cache, an_array_misses_each_level_that_it_does_not_fit, .init = start)
{
    expect_second_sweep(24 * KIB, 8, true, (int[]){0, 0, 0, 0, 0, 0});
    expect_second_sweep(256 * KIB, 8, true, (int[]){1, 0, 0, 1, 0, 0});
    expect_second_sweep(6 * MIB, 8, true, (int[]){1, 1, 0, 1, 1, 0});
    expect_second_sweep(16 * MIB, 8, true, (int[]){1, 1, 1, 1, 1, 1});
    expect_second_sweep(16 * MIB, 8, false, (int[]){1, 1, 1, 0, 0, 0});
}

Test(count_cache, a_column_whose_stride_is_a_power_of_two_falls_into_few_sets, .init = start)
{
    expect_second_sweep(256 * (size_t)(32 * KIB + LINE), 32 * KIB + LINE, false, (int[6]){0});
    expect_second_sweep(256 * (size_t)32 * KIB, 32 * KIB, false, (int[6]){1, 1, 0});
    expect_second_sweep(65536 * (size_t)32 * KIB, 32 * KIB, false, (int[6]){1, 1, 1});
}

Test(count_cache, threads_share_l3, .init = start)
{
    caches_begin_window(&caches, 2);
    expect_second_sweep(6 * MIB, 8, false, (int[6]){1, 1, 1});
}

Test(count_cache, short_windows_tell_data_that_fits_l3_from_data_that_does_not, .init = start)
{
    const uint64_t small[] = {0, 2, 4, 0, 4}, large[] = {20, 8, 14, 30, 10, 24, 14};
    for (int i = 0; i < 5; i++) {
        caches_begin_window(&caches, 1);
        expect_sweep(small[i] * MIB, 2 * MIB, LINE, false, (int[6]){1, 1, i < 3});
    }
    for (int i = 0; i < 7; i++) {
        caches_begin_window(&caches, 1);
        expect_sweep(large[i] * MIB, 2 * MIB, LINE, false, (int[6]){1, 1, 1});
    }
}
