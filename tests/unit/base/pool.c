#include "base/column.h"
#include "base/exact.h"
#include "base/sort.h"
#include "fixture.h"

Test(pool, keeps_data_beyond_its_limit_on_disk)
{
    enum {
        ITEMS = 6 << 20
    };
    Pool *pool = pool_new(16 << 20);
    COLUMN(int64_t) squares = {0};
    for (int64_t i = 0; i < ITEMS; i++)
        column_push(pool, &squares, i * i);
    g_autofree char *maps = NULL;
    cr_assert(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
    cr_assert(strstr(maps, "/prvroof-") && strstr(maps, "(deleted)"));
    int64_t right = 0;
    for (int64_t i = 0; i < ITEMS; i++)
        right += squares.at[i] == i * i;
    cr_assert_eq(right, ITEMS);
    assert_ok(pool_check(pool, &error));
    column_clear(&squares);
    pool_free(pool, 2);
}

Test(pool, says_when_the_disk_will_not_take_the_rest)
{
    g_setenv("TMPDIR", "/no/such/folder", TRUE);
    Pool *pool = pool_new(16 << 20);
    pool_release(pool_alloc(pool, 32 << 20));
    assert_fails(pool_check(pool, &error), "/no/such/folder: cannot hold the data");
    pool_free(pool, 2);
}

Test(pool, zeroes_memory_that_it_reuses)
{
    Pool *pool = fixture_job()->pool;
    pool_release(memset(pool_alloc(pool, 1000), 0xff, 1000));
    pool_auto char *memory = pool_alloc0(pool, 1000);
    cr_assert_arr_eq(memory, (char[1000]){0}, 1000);
}

Test(sort, keeps_the_order_of_equal_times)
{
    int64_t items[][2] = {{5, 0}, {1, 1}, {5, 2}, {-3, 3}, {1, 4}, {5, 5}, {0, 6}};
    const int64_t sorted[][2] = {{-3, 3}, {0, 6}, {1, 1}, {1, 4}, {5, 0}, {5, 2}, {5, 5}};
    sort_by_time(fixture_job()->pool, items, G_N_ELEMENTS(items), sizeof items[0]);
    cr_assert_arr_eq(items, sorted, sizeof sorted);
}

Test(exact, loses_nothing_beside_a_large_term)
{
    Exact sum = exact_from_real(0x1p80) + exact_from_real(0.25) + exact_from_integer(3);
    cr_assert_eq(exact_value(sum - exact_from_real(0x1p80)), 3.25);
}
