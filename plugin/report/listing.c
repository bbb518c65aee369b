#include "report/listing.h"

#include "base/escape.h"
#include "base/print.h"
#include "roofline/points.h"

/* The columns before the ISAs' shares, and those after them. */
static const MetricId carm_columns[] = {
    METRIC_INTENSITY,   METRIC_GFLOPS,      METRIC_ROOF,         METRIC_DISTANCE,
    METRIC_DISTANCE_L1, METRIC_DISTANCE_L2, METRIC_DISTANCE_L3,  METRIC_DISTANCE_DRAM,
    METRIC_BOUND,       METRIC_GBS,         METRIC_LOAD_PERCENT, METRIC_DOUBLE_PERCENT,
    METRIC_WIDTH,
};
static const MetricId limit_columns[] = {
    METRIC_IPC,      METRIC_GIPS,      METRIC_FREQUENCY,   METRIC_L2_GBS,   METRIC_L3_GBS,
    METRIC_DRAM_GBS, METRIC_USE_FP,    METRIC_USE_L1,      METRIC_USE_L2,   METRIC_USE_L3,
    METRIC_USE_DRAM, METRIC_USE_ISSUE, METRIC_USE_DIVIDER, METRIC_HEADROOM,
};

enum {
    NUMBER_CELLS = 2 + METRIC_COUNT + ISA_COUNT + 3
};

typedef struct {
    IntMap rows;
    GPtrArray *cells; /* each region's name, escaped */
} Names;

static inline char *print_cell(char *out, double value)
{
    *out++ = ',';
    return isnan(value) ? out : print_real(out, value);
}

static void format_burst(GString *text, const Points *points, uint32_t thread, size_t index,
                         const void *data)
{
    const Names *names = data;
    Point stored, *point = &stored;
    points_get(points, thread, index, point);
    const BurstDetail *detail = &points->threads[thread].details.at[index];
    const char *name = names->cells->pdata[intmap_get(&names->rows, detail->region)];
    double weight = (double)detail->selected_ns / point->duration_ns;
    Verdict verdict;
    metrics_compute(point, &points->roofline->model, &verdict);

    char *out = text_reserve(text, strlen(name) + (NUMBER_CELLS + 1) * PRINT_BYTES_MAX);
    out = header_print_thread(points->roofline->trace->header, out, thread, '.');
    *out++ = ',';
    out = print_i64(out, detail->begin_ns);
    *out++ = ',';
    out = print_i64(out, detail->selected_ns);
    *out++ = ',';
    out = stpcpy(out, name);
    out = print_cell(out, point->flops * weight);
    out = print_cell(out, point->bytes * weight);
    for (size_t i = 0; i < G_N_ELEMENTS(carm_columns); i++)
        out = print_cell(out, verdict.at[carm_columns[i]]);
    for (Isa isa = 0; isa < ISA_COUNT; isa++)
        out = print_cell(out, detail->isa_shares[isa] * 100);
    for (size_t i = 0; i < G_N_ELEMENTS(limit_columns); i++)
        out = print_cell(out, verdict.at[limit_columns[i]]);
    const char *cause = metric_get(METRIC_CAUSE)->codes[verdict_cause(&verdict)].key;
    out = stpcpy(stpcpy(out, ","), cause ? cause : "");
    out = print_cell(out, point->amounts[AMOUNT_INSTRUCTIONS] * weight);
    out = print_cell(out, point->amounts[AMOUNT_CYCLES] * weight);
    *out++ = '\n';
    text_commit(text, out);
}

bool listing_write(const Roofline *roofline, Output *output, GError **error)
{
    g_autoptr(GString) heading = g_string_new("thread,begin_ns,duration_ns,region,flops,bytes");
    for (size_t i = 0; i < G_N_ELEMENTS(carm_columns); i++)
        g_string_append_printf(heading, ",%s", metric_get(carm_columns[i])->key);
    g_string_append(heading, ",scalar_percent,128b_percent,256b_percent,512b_percent");
    for (size_t i = 0; i < G_N_ELEMENTS(limit_columns); i++)
        g_string_append_printf(heading, ",%s", metric_get(limit_columns[i])->key);
    g_string_append(heading, ",cause,instructions,cycles\n");

    Names names = {.cells = g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < roofline->regions.count; i++) {
        GString *cell = g_string_new(NULL);
        escape_csv(cell, roofline->regions.at[i].name);
        g_ptr_array_add(names.cells, g_string_free(cell, FALSE));
        intmap_set(&names.rows, roofline->regions.at[i].key, (uint32_t)i);
    }
    g_autoptr(Points) points = points_new(roofline, true);
    bool ok = output_write(output, heading->str, heading->len, error) &&
              points_write(points, output, format_burst, &names, error);
    intmap_clear(&names.rows);
    g_ptr_array_unref(names.cells);
    return ok;
}
