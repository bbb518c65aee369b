#include "report/calls_tables.h"

#include "analysis/calls_groups.h"
#include "base/quantity.h"
#include "roofline/metrics.h"
#include "roofline/roofline.h"

#include <math.h>
#include <string.h>

/* A row or a group has these two columns for each view that it shows. */
#define TOTAL_COLUMNS(prefix, calls_heading, time_heading)                                         \
    {prefix "calls", calls_heading, CELL_COUNT},                                                   \
    {                                                                                              \
        prefix "time_s", time_heading, CELL_SECONDS                                                \
    }

#define NEW_TABLE(...)                                                                             \
    table_new((const TableColumn[]){__VA_ARGS__},                                                  \
              sizeof((const TableColumn[]){__VA_ARGS__}) / sizeof(TableColumn))

static void add_total(Table *table, CallTotal total)
{
    table_add_number(table, total.calls);
    table_add_number(table, total.time_ns / 1e9);
}

static void add_rate(Table *table, const CallGroup *group)
{
    table_add_number(table, group->counted_ns > 0 ? group->flops / group->counted_ns : NAN);
}

/* Each word of a key is a cell, and the last takes the rest. */
static void add_key(Table *table, const char *key, int cells)
{
    g_auto(GStrv) words = g_strsplit(key, " ", cells);
    for (int i = 0, count = (int)g_strv_length(words); i < cells; i++)
        table_add_text(table, i < count ? words[i] : NULL);
}

static char *key_library(const CallUse *use)
{
    return g_strdup(use->library);
}

static char *key_routine(const CallUse *use)
{
    return g_strconcat(use->library, " ", use->routine, NULL);
}

static void add_usage(Table *table, const Calls *calls, const CallGroup *group, CallView view)
{
    /* Every call counts, but a call within another of its kind adds no time. */
    add_total(table, (CallTotal){group->totals[CALLS_ALL].calls, group->totals[view].time_ns});
    add_total(table, group->totals[CALLS_FROM_PROGRAM]);
    table_add_number(table, group->self_ns / 1e9);
    table_add_number(table, group->self_ns / calls->thread_ns);
}

#define USAGE_COLUMNS                                                                              \
    TOTAL_COLUMNS("", "calls", "time"), TOTAL_COLUMNS("user_", "user calls", "user time"),         \
        {"self_time_s", "self time", CELL_SECONDS},                                                \
    {                                                                                              \
        "self_share", "of run", CELL_SHARE                                                         \
    }

static Table *make_libraries(const Calls *calls)
{
    Table *table = NEW_TABLE({"library", "library", CELL_TEXT}, USAGE_COLUMNS);
    g_autoptr(GPtrArray) groups = calls_group(calls, key_library, CALLS_OUTER_LIBRARY);
    for (guint i = 0; i < groups->len; i++) {
        const CallGroup *group = groups->pdata[i];
        table_add_text(table, group->key);
        add_usage(table, calls, group, CALLS_OUTER_LIBRARY);
    }
    return table;
}

static Table *make_routines(const Calls *calls)
{
    Table *table = NEW_TABLE({"library", "library", CELL_TEXT}, {"routine", "routine", CELL_TEXT},
                             USAGE_COLUMNS, {"gflops", "GFLOP/s", CELL_REAL});
    g_autoptr(GPtrArray) groups = calls_group(calls, key_routine, CALLS_OUTER_ROUTINE);
    for (guint i = 0; i < groups->len; i++) {
        const CallGroup *group = groups->pdata[i];
        add_key(table, group->key, 2);
        add_usage(table, calls, group, CALLS_OUTER_ROUTINE);
        add_rate(table, group);
    }
    return table;
}

static void add_verdict(Table *table, const Calls *calls, const CallUse *use)
{
    CallTotal finished = call_use_finished(use);
    Point point = {finished.time_ns, use->flops * finished.calls, use->bytes * finished.calls,
                   .threads = use->threads};
    Verdict verdict;
    metrics_place(&point, calls->roofs[call_use_precision(use)], &verdict);
    double roof = verdict.at[METRIC_ROOF];
    table_add_number(table, verdict.at[METRIC_GFLOPS]);
    table_add_number(table, verdict.at[METRIC_INTENSITY]);
    table_add_text(table,
                   roof > ROOF_UNMEASURED ? metric_get(METRIC_ROOF)->codes[(int)roof].name : NULL);
    table_add_number(table, verdict.at[METRIC_DISTANCE]);
}

static Table *make_shapes(const Calls *calls)
{
    bool has_roofs = calls->machine;
    Table *table =
        NEW_TABLE({"library", NULL, CELL_TEXT}, {"routine", "routine", CELL_TEXT},
                  TOTAL_COLUMNS("", "calls", "time"), TOTAL_COLUMNS("user_", "user calls", NULL),
                  {"threads", "threads", CELL_COUNT}, {"flops_per_call", NULL, CELL_COUNT},
                  {"least_bytes_per_call", NULL, CELL_COUNT}, {"gflops", "GFLOP/s", CELL_REAL},
                  {"most_intensity", "FLOP/byte <=", CELL_REAL},
                  {"roof", has_roofs ? "roof" : NULL, CELL_TEXT},
                  {"distance", has_roofs ? "distance" : NULL, CELL_RATIO},
                  {"arguments", "arguments", CELL_TEXT});
    for (guint i = 0; i < calls->uses->len; i++) {
        const CallUse *use = calls->uses->pdata[i];
        table_add_text(table, use->library);
        table_add_text(table, use->routine);
        add_total(table, use->totals[CALLS_ALL]);
        add_total(table, use->totals[CALLS_FROM_PROGRAM]);
        table_add_number(table, use->threads);
        table_add_number(table, use->flops);
        table_add_number(table, use->bytes);
        add_verdict(table, calls, use);
        table_add_text(table, use->arguments);
    }
    return table;
}

#define BLAS_COLUMNS                                                                               \
    TOTAL_COLUMNS("", "calls", "time"), {"share", "share", CELL_SHARE},                            \
    {                                                                                              \
        "gflops", "GFLOP/s", CELL_REAL                                                             \
    }

static Table *fill_blas(Table *table, const Calls *calls, CallKey key, int key_cells)
{
    g_autoptr(GPtrArray) groups = calls_group(calls, key, CALLS_OUTER_BLAS);
    double all_ns = 0;
    for (guint i = 0; i < groups->len; i++)
        all_ns += ((const CallGroup *)groups->pdata[i])->totals[CALLS_OUTER_BLAS].time_ns;
    for (guint i = 0; i < groups->len; i++) {
        const CallGroup *group = groups->pdata[i];
        add_key(table, group->key, key_cells);
        add_total(table, group->totals[CALLS_OUTER_BLAS]);
        table_add_number(table, group->totals[CALLS_OUTER_BLAS].time_ns / all_ns);
        add_rate(table, group);
    }
    return table;
}

static Table *make_blas(const Calls *calls)
{
    return fill_blas(NEW_TABLE({"level", "level", CELL_TEXT}, {"precision", "precision", CELL_TEXT},
                               BLAS_COLUMNS),
                     calls, call_key_blas_kind, 2);
}

static Table *make_transposes(const Calls *calls)
{
    return fill_blas(NEW_TABLE({"routine", "routine", CELL_TEXT},
                               {"transposes", "transposes", CELL_TEXT}, BLAS_COLUMNS),
                     calls, call_key_gemm_transposes, 2);
}

static char *key_gemm_size(const CallUse *use)
{
    int classes[GEMM_SIZES];
    g_autofree char *transposes = call_key_gemm_transposes(use);
    if (!transposes || !call_use_gemm_classes(use, classes))
        return NULL;
    GString *key = g_string_new(transposes);
    /* With a dash, a spreadsheet would take 4-7 for a date. */
    for (int i = 0; i < GEMM_SIZES; i++)
        g_string_append_printf(key, " %lld..%lld", classes[i] ? 1LL << classes[i] : 0,
                               (2LL << classes[i]) - 1);
    return g_string_free(key, FALSE);
}

static Table *make_gemm(const Calls *calls)
{
    return fill_blas(NEW_TABLE({"routine", "routine", CELL_TEXT},
                               {"transposes", "transposes", CELL_TEXT}, {"m", "m", CELL_TEXT},
                               {"n", "n", CELL_TEXT}, {"k", "k", CELL_TEXT}, BLAS_COLUMNS),
                     calls, key_gemm_size, 2 + GEMM_SIZES);
}

/* An execution's arguments are "plan=", its planner's name and the planner's arguments. */
static char *key_execution(const CallUse *use)
{
    return g_strdup(call_use_argument(use, "plan"));
}

static char *key_planner(const CallUse *use)
{
    bool plans = g_str_has_prefix(use->stem, "plan_") && call_use_argument(use, "flags");
    return plans ? g_strconcat(use->routine, " ", use->arguments, NULL) : NULL;
}

static void add_plan(Table *table, const char *key, const CallGroup *made,
                     const CallGroup *executed)
{
    static const CallGroup none;
    add_total(table, (made ? made : &none)->totals[CALLS_OUTER_LIBRARY]);
    add_total(table, (executed ? executed : &none)->totals[CALLS_OUTER_LIBRARY]);
    add_rate(table, executed ? executed : &none);
    table_add_text(table, key);
}

static Table *make_plans(const Calls *calls)
{
    Table *table =
        NEW_TABLE({"plans", "plans", CELL_COUNT}, {"planning_time_s", "planning", CELL_SECONDS},
                  {"executions", "executions", CELL_COUNT}, {"time_s", "time", CELL_SECONDS},
                  {"gflops", "GFLOP/s", CELL_REAL}, {"plan", "plan", CELL_TEXT});
    g_autoptr(GPtrArray) executed = calls_group(calls, key_execution, CALLS_OUTER_LIBRARY);
    g_autoptr(GPtrArray) made = calls_group(calls, key_planner, CALLS_OUTER_LIBRARY);
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < made->len; i++)
        g_hash_table_insert(unmatched, ((CallGroup *)made->pdata[i])->key, made->pdata[i]);
    for (guint i = 0; i < executed->len; i++) {
        const CallGroup *group = executed->pdata[i];
        add_plan(table, group->key, g_hash_table_lookup(unmatched, group->key), group);
        g_hash_table_remove(unmatched, group->key);
    }
    for (guint i = 0; i < made->len; i++) {
        const CallGroup *group = made->pdata[i];
        if (g_hash_table_contains(unmatched, group->key))
            add_plan(table, group->key, group, NULL);
    }
    return table;
}

const CallsTable calls_tables[CALLS_TABLE_COUNT] = {
    {"libraries", "Libraries", make_libraries},
    {"routines", "Routines", make_routines},
    {"blas", "BLAS by level and precision", make_blas},
    {"transposes", "GEMM by transposes", make_transposes},
    {"gemm", "GEMM by size", make_gemm},
    {"plans", "FFTW plans", make_plans},
    {"shapes", "Sets of arguments", make_shapes},
};

static void add_roof_facts(Facts *facts, const Calls *calls)
{
    if (!calls->machine) {
        facts_add(facts, "Roofs", "none, so no distances: %s", ROOFLINE_NO_ROOFS_ADVICE);
        return;
    }
    bool is_used[PRECISION_HALF] = {false};
    for (guint i = 0; i < calls->uses->len; i++)
        is_used[call_use_precision(calls->uses->pdata[i])] = true;
    const char *label = "Roofs";
    for (Precision precision = 0; precision < PRECISION_HALF; precision++) {
        const Roofs *roofs = calls->roofs[precision];
        if (!is_used[precision])
            continue;
        g_autofree char *row = roof_row_describe(roofs->row);
        facts_add(facts, label, "%s: %s", calls->machine->name, row);
        label = "";
        if (roofs->mismatch)
            facts_add(facts, label, "%s", roofs->mismatch);
    }
}

Facts *calls_facts(const Calls *calls)
{
    Facts *facts = facts_new();
    for (guint i = 0; i < calls->paths->len; i++)
        facts_add(facts, i ? "" : "Trace", "%s", (const char *)calls->paths->pdata[i]);
    CallTotal user = {0}, cut = {0};
    for (guint i = 0; i < calls->uses->len; i++) {
        const CallUse *use = calls->uses->pdata[i];
        call_total_add(&user, use->totals[CALLS_FROM_PROGRAM]);
        call_total_add(&cut, use->totals[CALLS_CUT_SHORT]);
    }
    g_autofree char *inside = quantity_time_text(user.time_ns);
    g_autofree char *all = quantity_time_text(calls->thread_ns);
    facts_add(facts, "Calls", "%.0f from the user's code, in %s of the calling threads' %s",
              user.calls, inside, all);
    if (cut.calls > 0)
        facts_add(facts, "", "%.0f never returned, and are in no rate", cut.calls);
    add_roof_facts(facts, calls);
    return facts;
}
