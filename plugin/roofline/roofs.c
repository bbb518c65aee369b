#include "roofline/roofs.h"

#include "base/print.h"

#include <math.h>
#include <string.h>

/* What a row is sought for. Rows are compared by these in turn; lower costs are better. */
typedef struct {
    Isa isa;
    const char *isa_name; /* or NULL */
    Precision precision;
    uint32_t threads;
    double load_share;
} RowQuery;

enum {
    COST_ISA,
    COST_PRECISION,
    COST_THREADS,
    COST_RATIO,
    COST_COUNT,
};

typedef struct {
    const RooflineOptions *options;
    GPtrArray *rows;        /* those that the options allow... */
    GPtrArray *any_threads; /* ...apart from --roof-threads */
    double sve_bits;
} Choice;

/* An ISA of no known width, such as SVE without --sve-bits, is some vector. */
static Isa row_isa(const Choice *choice, const RoofRow *row)
{
    return row->named_isa < ISA_COUNT ? row->named_isa
                                      : isa_from_width(MAX(choice->sve_bits / 8, 16));
}

static void row_costs(const Choice *choice, const RoofRow *row, const RowQuery *query,
                      double *costs)
{
    int wider_by = (int)row_isa(choice, row) - (int)query->isa;
    double accesses = row->loads + row->stores;
    costs[COST_ISA] = wider_by >= 0 ? wider_by : 0.5 - wider_by;
    if (query->isa_name && strcmp(query->isa_name, row->isa) != 0)
        costs[COST_ISA] += ISA_COUNT;
    costs[COST_PRECISION] = row->precision != query->precision;
    costs[COST_THREADS] = row->threads >= query->threads ? row->threads : 0x1p40 - row->threads;
    costs[COST_RATIO] = accesses > 0 ? fabs(row->loads / accesses - query->load_share) : 1;
}

static bool is_iso_date(const char *date)
{
    return strspn(date, "0123456789") == 4 && date[4] == '-';
}

/* A spreadsheet may have rewritten the dates in its own order; then the last row is the latest. */
static bool is_older(const RoofRow *row, const RoofRow *than)
{
    return is_iso_date(row->date) && is_iso_date(than->date) && strcmp(row->date, than->date) < 0;
}

static const RoofRow *best_row_of(const Choice *choice, const GPtrArray *rows,
                                  const RowQuery *query)
{
    const RoofRow *best = NULL;
    double best_costs[COST_COUNT] = {0}, costs[COST_COUNT];
    for (unsigned i = 0; i < rows->len; i++) {
        const RoofRow *row = rows->pdata[i];
        row_costs(choice, row, query, costs);
        int differs = 0;
        while (differs < COST_COUNT && costs[differs] == best_costs[differs])
            differs++;
        if (!best ||
            (differs < COST_COUNT ? costs[differs] < best_costs[differs] : !is_older(row, best))) {
            best = row;
            memcpy(best_costs, costs, sizeof costs);
        }
    }
    return best;
}

static const RoofRow *best_row(const Choice *choice, const RowQuery *query)
{
    return best_row_of(choice, choice->rows, query);
}

static bool text_allows(const char *wanted, const char *text)
{
    return !wanted || g_ascii_strcasecmp(wanted, text) == 0;
}

static bool isa_allows(const char *wanted, const char *isa)
{
    if (text_allows(wanted, isa))
        return true;
    const char *prefix_end = strrchr(isa, '_');
    return isa_from_name(wanted) < ISA_COUNT ? isa_from_name(wanted) == isa_from_name(isa)
                                             : prefix_end && text_allows(wanted, prefix_end + 1);
}

static bool row_is_allowed(const RooflineOptions *options, const RoofRow *row)
{
    return isa_allows(options->isa, row->isa) &&
           (!options->precision || precision_from_name(options->precision) == row->precision) &&
           text_allows(options->interleaved, row->interleaved) &&
           text_allows(options->dram_bytes, row->dram_bytes) &&
           text_allows(options->fp_instruction, row->fp_instruction) &&
           (!options->roof_date || g_str_has_prefix(row->date, options->roof_date));
}

static bool allow_rows(Choice *choice, const Machine *machine, GError **error)
{
    for (unsigned i = 0; i < machine->rows->len; i++) {
        RoofRow *row = &g_array_index(machine->rows, RoofRow, i);
        const char *threads = choice->options->roof_threads;
        if (!row_is_allowed(choice->options, row))
            continue;
        g_ptr_array_add(choice->any_threads, row);
        if (!threads || g_ascii_strtod(threads, NULL) == row->threads)
            g_ptr_array_add(choice->rows, row);
    }
    if (choice->rows->len > 0)
        return true;
    const RooflineOptions *all = choice->options;
    RooflineOptions of_rows = {.isa = all->isa,
                               .precision = all->precision,
                               .roof_threads = all->roof_threads,
                               .interleaved = all->interleaved,
                               .dram_bytes = all->dram_bytes,
                               .fp_instruction = all->fp_instruction,
                               .roof_date = all->roof_date};
    g_autoptr(GString) asked = g_string_new(NULL);
    options_write(&of_rows, asked);
    return fail(error, "%s: no row has%s; 'prvroof roofs show' lists the rows", machine->path,
                asked->str);
}

static Roof roof_scaled(Roof roof, double factor)
{
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
        roof.bandwidth_gbs[level] *= factor;
    roof.peak_gflops *= factor;
    roof.plain_peak_gflops *= factor;
    return roof;
}

/* One thread's share of a row, on a node that runs `query->threads`. */
static Roof thread_share(const Choice *choice, const RoofRow *row, const RowQuery *query)
{
    Roof roof = roof_scaled(row->totals, 1.0 / row->threads);
    if (row->threads <= query->threads)
        return roof;
    /* Without a row of one thread, the row of fewest is the best that is known of one. */
    RowQuery alone = {row_isa(choice, row), row->isa, row->precision, 1, query->load_share};
    const RoofRow *fewest = best_row_of(choice, choice->any_threads, &alone);
    for (Level level = LEVEL_L3; level <= LEVEL_DRAM; level++) {
        double alone_gbs = fewest->totals.bandwidth_gbs[level] / fewest->threads;
        if (alone_gbs > 0)
            roof.bandwidth_gbs[level] =
                MIN(row->totals.bandwidth_gbs[level] / query->threads, alone_gbs);
    }
    return roof;
}

static void scale_roofs(Roofs *roofs, const Choice *choice, RowQuery query,
                        const Workload *workload)
{
    roofs->count = roofs->whole_machine ? 1 : workload->most_library_threads;
    roofs->private.by_threads = g_new(Roof, roofs->count);
    for (uint32_t threads = 1; threads <= roofs->count; threads++) {
        query.threads = MAX(workload->threads_per_node, threads * workload->tasks_per_node);
        const RoofRow *row = best_row(choice, &query);
        roofs->private.by_threads[threads - 1] =
            roofs->whole_machine ? row->totals
                                 : roof_scaled(thread_share(choice, row, &query), threads);
    }
}

static char *describe_mismatch(const Choice *choice, const RoofRow *row, const RowQuery *query)
{
    bool wrong_isa =
        !choice->options->isa && query->isa < ISA_COUNT && row_isa(choice, row) != query->isa;
    bool wrong_precision = !choice->options->precision && row->precision != query->precision;
    if (!wrong_isa && !wrong_precision)
        return NULL;
    return g_strdup_printf("the file has no row for %s%s%s-precision work, so this is the nearest",
                           wrong_isa ? isa_name(query->isa) : "", wrong_isa ? " " : "",
                           precision_name(query->precision));
}

/* What follows is of all rows, as --isa must not hide the room that there is. */
static void allow_all_rows(Choice *choice, const Machine *machine)
{
    g_ptr_array_set_size(choice->rows, 0);
    g_ptr_array_set_size(choice->any_threads, 0);
    for (unsigned i = 0; i < machine->rows->len; i++) {
        g_ptr_array_add(choice->rows, &g_array_index(machine->rows, RoofRow, i));
        g_ptr_array_add(choice->any_threads, &g_array_index(machine->rows, RoofRow, i));
    }
}

static double row_width_bytes(const Choice *choice, const RoofRow *row)
{
    return isa_width_bytes(row_isa(choice, row), row->precision);
}

static void find_core_ceilings(Ceilings *ceilings, const Choice *choice, RowQuery query)
{
    for (query.isa = ISA_SCALAR; query.isa < ISA_COUNT; query.isa++) {
        for (int step = 0; step <= LOAD_SHARE_STEPS; step++) {
            query.load_share = (double)step / LOAD_SHARE_STEPS;
            const RoofRow *row = best_row(choice, &query);
            double width_bytes = row_width_bytes(choice, row),
                   gbs = row->totals.bandwidth_gbs[LEVEL_L1];
            double lane_gflops = row->totals.peak_gflops / row->threads *
                                 precision_bytes(row->precision) / width_bytes;
            ceilings->l1_accesses_per_ns[query.isa][step] =
                gbs > 0 ? gbs / row->threads / width_bytes : NAN;
            ceilings->lane_gflops[query.isa] = MAX(ceilings->lane_gflops[query.isa], lane_gflops);
            ceilings->widest = MAX(ceilings->widest, row_isa(choice, row));
        }
    }
}

static void find_ceilings(Roofs *roofs, const Choice *choice, RowQuery query)
{
    Ceilings *ceilings = &roofs->ceilings;
    for (unsigned i = 0; i < choice->rows->len; i++) {
        const RoofRow *row = choice->rows->pdata[i];
        if (row->threads != roofs->row->threads)
            continue;
        Roof share = thread_share(choice, row, &query);
        for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
            ceilings->level_gbs[level] =
                MAX(ceilings->level_gbs[level], share.bandwidth_gbs[level]);
    }
    find_core_ceilings(
        ceilings, choice,
        (RowQuery){.precision = roofs->row->precision, .threads = roofs->row->threads});
}

static void find_widest(Roofs *roofs, const Choice *choice, RowQuery query)
{
    query =
        (RowQuery){ISA_COUNT, NULL, roofs->row->precision, roofs->row->threads, query.load_share};
    const RoofRow *row = best_row(choice, &query);
    double peak_gflops =
        row->totals.peak_gflops / row->threads * (roofs->whole_machine ? roofs->row->threads : 1);
    if (row_isa(choice, row) > row_isa(choice, roofs->row) &&
        peak_gflops > roofs->private.by_threads[0].peak_gflops) {
        roofs->widest_row = row;
        roofs->widest_peak_gflops = peak_gflops;
    }
}

bool roofs_check_options(const RooflineOptions *options, GError **error)
{
    double loads, stores, threads;
    if (options->load_store && !ratio_parse(options->load_store, &loads, &stores))
        return fail_usage(error, "--load-store takes a ratio such as 2:1, not '%s'",
                          options->load_store);
    if (options->precision && precision_from_name(options->precision) == PRECISION_COUNT)
        return fail_usage(error, "--precision takes dp or sp, not '%s'", options->precision);
    return option_number("roof-threads", options->roof_threads, 1, 1e6, &threads, error);
}

Roofs *roofs_choose(const Machine *machine, const RooflineOptions *options,
                    const Workload *workload, GError **error)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new(), any_threads = g_ptr_array_new();
    Choice choice = {options, rows, any_threads};
    RowQuery query = {workload->isa, NULL, workload->precision, workload->threads_per_node,
                      workload->load_share};
    double loads, stores;
    if (options->load_store && ratio_parse(options->load_store, &loads, &stores))
        query.load_share = loads / (loads + stores);
    if (!roofs_check_options(options, error) ||
        !option_number("sve-bits", options->sve_bits, 128, 2048, &choice.sve_bits, error) ||
        !allow_rows(&choice, machine, error))
        return NULL;

    Roofs *roofs = g_new(Roofs, 1);
    *roofs = (Roofs){machine, best_row(&choice, &query), options->whole_machine};
    roofs->shares_scaled = roofs->row->threads > query.threads && !options->whole_machine;
    roofs->mismatch = describe_mismatch(&choice, roofs->row, &query);
    scale_roofs(roofs, &choice, query, workload);
    allow_all_rows(&choice, machine);
    find_widest(roofs, &choice, query);
    find_ceilings(roofs, &choice, query);
    return roofs;
}

void roofs_free(Roofs *roofs)
{
    g_free(roofs->mismatch);
    g_free(roofs->private.by_threads);
    g_free(roofs);
}

char *roof_row_describe(const RoofRow *row)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, %s, %u thread%s, ", row->isa, precision_name(row->precision),
                    row->threads, row->threads == 1 ? "" : "s");
    text_print(text, print_real, row->loads);
    text_print(g_string_append_c(text, ':'), print_real, row->stores);
    g_string_append_printf(text, " loads to stores%s%s", *row->date ? ", " : "", row->date);
    return g_string_free(text, FALSE);
}
