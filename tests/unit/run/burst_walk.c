/* A walk that starts in the middle of a thread finds the bursts that a whole walk finds there. */
#include "small_run.h"

#include <inttypes.h>

enum {
    LINES = 300
};

/* Readings of changing sets, of which some are 0, between regions and overlapping states. */
static char *random_records(GRand *random, int change_every)
{
    GString *text = g_string_new(NULL);
    for (int line = 0, time = 0; line < LINES; line++, time += g_rand_int_range(random, 0, 9)) {
        if (g_rand_boolean(random))
            g_string_append_printf(text, "1:1:1:1:1:%d:%d:1\n", time,
                                   time + g_rand_int_range(random, 0, 20));
        g_string_append_printf(text, AT "%d:60000019:%d", time, g_rand_int_range(random, 0, 3));
        if (g_rand_int_range(random, 0, change_every) == 0)
            g_string_append_printf(text, ":41999999:%d", g_rand_int_range(random, 0, 5));
        for (int counter = 1; counter <= 3; counter++)
            if (g_rand_int_range(random, 0, 3) == 0)
                g_string_append_printf(text, ":4200000%d:%d", counter,
                                       g_rand_boolean(random) ? time : 0);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static void describe_bursts(GString *text, const Selection *selection, uint32_t piece_count,
                            int64_t from_ns)
{
    g_auto(BurstWalk) walk = {0};
    for (uint32_t piece = 0; piece < piece_count; piece++)
        for (burst_walk_restart_chunk(&walk, selection, 0, piece, piece_count);
             burst_walk_next(&walk);) {
            const Burst *burst = walk.burst;
            if (burst->end_ns <= from_ns)
                continue;
            g_string_append_printf(text, "\n%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64,
                                   burst->begin_ns, burst->end_ns, burst->running_ns,
                                   walk.parts.at[walk.parts.count - 1].region);
            for (unsigned i = 0; i < selection->counters->count; i++)
                if (burst->counts.present >> i & 1)
                    g_string_append_printf(text, " %u=%g", i, burst->counts.at[i]);
        }
}

static void assert_same_bursts(const Selection *whole, uint32_t piece_count, int64_t begin_ns)
{
    g_autoptr(GString) expected = g_string_new(NULL), found = g_string_new(NULL);
    Selection later = *whole;
    later.scope.begin_ns = begin_ns;
    describe_bursts(expected, whole, 1, begin_ns);
    describe_bursts(found, &later, piece_count, 0);
    cr_assert_gt(expected->len, 0);
    cr_assert_str_eq(found->str, expected->str);
}

Test(walk, finds_the_same_bursts_in_pieces_and_from_any_time)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 12; round++) {
        g_autofree char *records = random_records(random, round % 3 ? 8 : 100);
        const char *labels = round % 2 ? "PAPI_FP_OPS|PAPI_LST_INS|PAPI_TOT_INS"
                                       : "Absolute PAPI_FP_OPS|PAPI_LST_INS|PAPI_L1_DCM";
        const Roofline *roofline = model(labels, records, (RooflineOptions){.all_states = TRUE});
        for (uint32_t pieces = 1; pieces < 2 * LINES; pieces += pieces / 2 + 1) {
            assert_same_bursts(roofline->selection, pieces, 0);
            assert_same_bursts(roofline->selection, pieces, g_rand_int_range(random, 1, 2 * LINES));
        }
    }
}
