#include "measure/host.h"

#include "fixture.h"
#include "run/cpu.h"

/* 2 packages of 4 cores of 2 CPUs each; CPUs 2n and 2n + 1 share a core. */
static Host *open_synthetic(void)
{
    g_setenv("HWLOC_SYNTHETIC",
             "package:2 l3:1(size=33554432) l2:4(size=1048576) l1d:1(size=32768) core:1 pu:2",
             TRUE);
    Host *host = NULL;
    assert_ok((host = host_open(&error)));
    return host;
}

Test(host, threads_spread_over_packages_and_cores_before_they_share_one)
{
    g_autoptr(Host) host = open_synthetic();
    cr_assert_eq(host->core_count, 8);
    g_autofree Seat *two = host_seat_team(host, 2);
    cr_assert_eq(hwloc_bitmap_first(two[1].cpu), 8);
    g_autofree Seat *nine = host_seat_team(host, 9);
    cr_assert_eq(hwloc_bitmap_first(nine[7].cpu), 14);
    cr_assert_eq(hwloc_bitmap_first(nine[8].cpu), 1);
}

Test(host, a_level_gets_data_that_it_holds_and_the_levels_before_do_not)
{
    g_autoptr(Host) host = open_synthetic();
    g_autofree Seat *seats = host_seat_team(host, 16);
    const size_t share_kib[CACHE_LEVELS] = {16, 512, 4096};
    for (size_t level = 0, before_kib = 0; level < CACHE_LEVELS; before_kib += share_kib[level++]) {
        cr_assert_gt(seats[5].set_bytes[level] >> 10, 2 * before_kib);
        cr_assert_leq(seats[5].set_bytes[level] >> 10, share_kib[level] / 2);
    }
    cr_assert_eq(seats[5].set_bytes[CACHE_LEVELS] >> 10, (size_t)8 * (16 + 512 + 4096));
}

Test(host, a_cpu_is_named_with_the_numbers_of_its_generation)
{
    g_autofree char *x86 = cpu_name_from_info("cpu family\t: 26\nmodel\t\t: 2\n"
                                              "model name\t: AMD EPYC \n\nmodel\t\t: 3\n");
    g_autofree char *arm = cpu_name_from_info("CPU implementer\t: 0x41\nCPU part\t: 0xd4f\n");
    cr_assert_str_eq(x86, "AMD EPYC (family 26 model 2)");
    cr_assert_str_eq(arm, "Arm (implementer 0x41 part 0xd4f)");
    cr_assert_null(cpu_name_from_info("cpu\t: POWER9\nmodel\t: 8335\n"));
}
