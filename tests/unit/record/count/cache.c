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
    caches_empty_l3(&caches, 1);
}

/* Expects so many of each kind, for each line touched, within 3%. */
static void expect_sweep(uint64_t from, size_t bytes, size_t stride, bool writes, const int *each)
{
    uint64_t lines[CACHE_KINDS] = {0};
    for (size_t at = 0; at < bytes; at += stride)
        caches_touch(&caches, array + from + at, 8, writes, lines);
    double touched = (double)bytes / (double)(stride > LINE ? stride : LINE);
    for (int i = 0; each && i < CACHE_KINDS; i++)
        cr_expect_float_eq(lines[i] / touched, each[i], 0.03, "%zu bytes: kind %d has %g a line",
                           bytes, i, lines[i] / touched);
}

static void expect_second_sweep(size_t bytes, size_t stride, bool writes, const int *each)
{
    expect_sweep(0, bytes, stride, writes, NULL);
    expect_sweep(0, bytes, stride, writes, each);
}

#define EACH(...) ((int[CACHE_KINDS]){__VA_ARGS__})
#define L1_MISS [0] = 1
#define L2_MISS L1_MISS, [1] = 1
#define FAR L2_MISS, [CACHE_FAR] = 1
#define L3_MISS FAR, [CACHE_FAR_MISSES] = 1
#define L1_WRITE [COUNT_CACHE_LEVELS] = 1
#define L2_WRITE L1_WRITE, [COUNT_CACHE_LEVELS + 1] = 1
#define FAR_WRITE L2_WRITE, [CACHE_FAR_WRITES] = 1

Test(count_cache, an_array_misses_each_level_that_it_does_not_fit, .init = start)
{
    expect_second_sweep(24 * KIB, 8, true, EACH(0));
    expect_second_sweep(256 * KIB, 8, true, EACH(L1_MISS, L1_WRITE));
    expect_second_sweep(3 * MIB, 8, true, EACH(L2_MISS, L2_WRITE));
    caches_empty_l3(&caches, 1);
    expect_second_sweep(6 * MIB, 8, true, EACH(FAR, FAR_WRITE));
    expect_second_sweep(16 * MIB, 8, true, EACH(L3_MISS, FAR_WRITE));
    expect_second_sweep(16 * MIB, 8, false, EACH(L3_MISS));
}

Test(count_cache, a_column_whose_stride_is_a_power_of_two_falls_into_few_sets, .init = start)
{
    expect_second_sweep(256 * (size_t)(32 * KIB + LINE), 32 * KIB + LINE, false, EACH(0));
    expect_second_sweep(256 * (size_t)32 * KIB, 32 * KIB, false, EACH(L2_MISS));
    expect_second_sweep(65536 * (size_t)32 * KIB, 32 * KIB, false, EACH(L3_MISS));
}

Test(count_cache, threads_share_l3, .init = start)
{
    caches_empty_l3(&caches, 2);
    expect_second_sweep(6 * MIB, 8, false, EACH(L3_MISS));
}

Test(count_cache, l3_is_full_after_its_size_in_new_lines, .init = start)
{
    expect_second_sweep(6 * MIB, LINE, false, NULL);
    cr_expect_not(caches_have_full_l3(&caches));
    cr_expect_float_eq(caches.l3.filled, 6 * MIB, 0.02 * 6 * MIB);
    expect_sweep(6 * MIB, 3 * MIB, LINE, false, NULL);
    cr_expect(caches_have_full_l3(&caches));
    caches_empty_l3(&caches, 1);
    expect_sweep(0, 2 * MIB, LINE, false, EACH(L3_MISS));
}
