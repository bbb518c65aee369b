#include "record/merge/flow.h"

#include <criterion/criterion.h>

enum {
    NEXT = COUNT_EXIT_NEXT,
    JUMPS = COUNT_EXIT_TARGET,
    BRANCHES = NEXT | JUMPS,
};

static Flow flow;
static Pool *pool;

static void finish(void)
{
    flow_clear(&flow);
    pool_free(pool, 1);
}

/* Each byte is an instruction. */
static void add(uint64_t address, uint64_t end, unsigned exits, uint64_t target, double passes)
{
    pool = pool ? pool : pool_new(1 << 20);
    uint32_t number = flow_add_block(&flow, pool, 0, address);
    flow.blocks.at[number] =
        (FlowBlock){0, address, end, target, exits, {(double)(end - address)}, passes};
}

static const FlowBlock *part_at(uint64_t address)
{
    return &flow.blocks.at[flow_find_part(&flow, 0, address)];
}

/* The address of the first block of the loop, or 0. */
static uint64_t loop_at(uint64_t address)
{
    return part_at(address)->loop == FLOW_NONE ? 0 : flow.blocks.at[part_at(address)->loop].address;
}

Test(flow, a_block_that_runs_into_a_loop_is_split_at_its_top, .fini = finish)
{
    /* 3 calls of a loop of 10 trips from 20 to 50. Half of them take a branch to cold code at 60.
     */
    add(10, 30, BRANCHES, 60, 3);
    add(20, 30, BRANCHES, 60, 27);
    add(30, 50, BRANCHES, 20, 15);
    add(40, 50, BRANCHES, 20, 15);
    add(50, 55, 0, 0, 3);
    add(60, 70, JUMPS, 40, 15);
    flow_find_loops(&flow);
    cr_expect_eq(loop_at(15), 0);
    cr_expect_eq(loop_at(52), 0);
    cr_expect(loop_at(25) == 20 && loop_at(35) == 20 && loop_at(45) == 20 && loop_at(65) == 20);
    cr_expect_eq(flow_part_weight(&flow, part_at(10), part_at(10), COUNT_INSTRUCTIONS), 10);
    cr_expect_eq(part_at(20)->part_passes, 30);
    cr_expect_eq(part_at(20)->entries, 3);
    cr_expect_eq(flow_find_part(&flow, 0, 57), FLOW_NONE);
}

Test(flow, an_inner_loop_is_entered_by_the_trips_that_do_not_skip_it, .fini = finish)
{
    add(10, 20, NEXT, 0, 1);
    add(20, 25, BRANCHES, 40, 8);
    add(25, 30, NEXT, 0, 6);
    add(30, 40, BRANCHES, 30, 600);
    add(40, 50, BRANCHES, 20, 8);
    add(50, 55, 0, 0, 1);
    flow_find_loops(&flow);
    cr_expect(loop_at(22) == 20 && loop_at(27) == 20 && loop_at(35) == 30 && loop_at(45) == 20);
    cr_expect_eq(part_at(20)->entries, 1);
    cr_expect_eq(part_at(30)->entries, 6);
}
