/* The newer CARM Tool's benchmarks.jsonl, in which each line is one rate. */
#include "base/escape.h"
#include "roofline/machine_formats.h"

#include <inttypes.h>
#include <string.h>

/* A line, as a row with one rate. */
typedef struct {
    RoofRow row;
    bool is_memory;
} Rate;

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Returns what is wrong, or NULL. */
static const char *parse_memory(const json_t *object, RoofRow *row)
{
    Level level = LEVEL_L1;
    while (level < LEVEL_COUNT &&
           g_ascii_strcasecmp(text_of(object, "cache_level"), level_name(level)) != 0)
        level++;
    if (level == LEVEL_COUNT)
        return "cache_level must be L1, L2, L3 or DRAM";
    if (!ratio_parse(text_of(object, "load_store_ratio"), &row->loads, &row->stores))
        return "load_store_ratio must read like \"2:1\"";
    const json_t *rate = json_object_get(object, "bandwidth_gbps");
    row->totals.bandwidth_gbs[level] = json_number_value(rate);
    return json_is_number(rate) && json_number_value(rate) >= 0
               ? NULL
               : "bandwidth_gbps must be a number from 0 up";
}

static const char *parse_arithmetic(Machine *machine, const json_t *object, RoofRow *row)
{
    const char *operation = text_of(object, "operation");
    const json_t *rate = json_object_get(object, "performance_gops");
    if (g_ascii_strcasecmp(operation, "fma") == 0) {
        row->totals.peak_gflops = json_number_value(rate);
    } else {
        row->totals.plain_peak_gflops = json_number_value(rate);
        row->fp_instruction = g_string_chunk_insert_const(machine->texts, operation);
    }
    return json_is_number(rate) && json_number_value(rate) >= 0
               ? NULL
               : "performance_gops must be a number from 0 up";
}

static bool parse_line(const Job *job, Machine *machine, const TextFile *file, const char *line,
                       GArray *rates, GError **error)
{
    json_error_t cause;
    g_autoptr(json_t) object = json_loads(line, 0, &cause);
    if (!object)
        return fail_at(error, file->path, file->line, "not a whole JSON object on one line: %s",
                       cause.text);
    g_autofree char *type = g_strstrip(g_ascii_strdown(text_of(object, "type"), -1));
    double threads = json_number_value(json_object_get(object, "num_threads"));
    Rate rate = {{g_string_chunk_insert_const(machine->texts, text_of(object, "timestamp")),
                  g_string_chunk_insert_const(machine->texts, text_of(object, "isa")), "", "", "",
                  precision_from_name(text_of(object, "data_type")),
                  (uint32_t)CLAMP(threads, 0, ROOF_THREADS_MAX), .line = file->line},
                 strcmp(type, "memory") == 0};
    /* The tool also records mixed benchmarks and integer types, which are no roofs of FLOPs. */
    if (*type && !rate.is_memory && strcmp(type, "arithmetic") != 0) {
        if (strcmp(type, "mixed") != 0)
            job_note(job, "%s:%" PRIu64 ": left out a rate of the unknown type '%s'", file->path,
                     file->line, type);
        return true;
    }
    if (*text_of(object, "data_type") && rate.row.precision == PRECISION_COUNT)
        return true;
    /* A sweep over sizes gives each size a level too, but most lie between two roofs. */
    const char *measured = text_of(object, "memory_level_name");
    if (rate.is_memory && *measured &&
        g_ascii_strcasecmp(measured, text_of(object, "cache_level")) != 0)
        return true;
    if (rate.row.threads != threads)
        return fail_at(error, file->path, file->line, "num_threads must be a whole number up to %d",
                       ROOF_THREADS_MAX);
    const char *fault =
        !*type || !*rate.row.isa || rate.row.precision == PRECISION_COUNT || rate.row.threads == 0
            ? "a line needs type, isa, data_type and num_threads"
        : rate.is_memory ? parse_memory(object, &rate.row)
                         : parse_arithmetic(machine, object, &rate.row);
    g_array_append_val(rates, rate);
    return !fault || fail_at(error, file->path, file->line, "%s", fault);
}

static bool same_setup(const RoofRow *a, const RoofRow *b)
{
    return a->isa == b->isa && a->precision == b->precision && a->threads == b->threads;
}

static int compare_dates(const void *a, const void *b)
{
    return strcmp(((const Rate *)a)->row.date, ((const Rate *)b)->row.date);
}

static void add_bandwidth(GArray *rows, const RoofRow *rate)
{
    for (unsigned i = 0; i < rows->len; i++) {
        RoofRow *row = &g_array_index(rows, RoofRow, i);
        if (!same_setup(row, rate) || row->loads != rate->loads || row->stores != rate->stores)
            continue;
        for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
            if (rate->totals.bandwidth_gbs[level] > 0)
                row->totals.bandwidth_gbs[level] = rate->totals.bandwidth_gbs[level];
        row->date = rate->date;
        return;
    }
    g_array_append_vals(rows, rate, 1);
}

/* Of several plain operations, the fastest is the roof. */
static void add_peak(GArray *rows, const RoofRow *rate)
{
    for (unsigned i = 0; i < rows->len; i++) {
        RoofRow *row = &g_array_index(rows, RoofRow, i);
        if (!same_setup(row, rate))
            continue;
        if (rate->totals.peak_gflops > 0) {
            row->totals.peak_gflops = rate->totals.peak_gflops;
        } else if (rate->fp_instruction == row->fp_instruction ||
                   rate->totals.plain_peak_gflops > row->totals.plain_peak_gflops) {
            row->totals.plain_peak_gflops = rate->totals.plain_peak_gflops;
            row->fp_instruction = rate->fp_instruction;
        }
    }
}

/* Other tools spread a document over many lines, of which none is JSON by itself. */
static bool check_not_foreign(const TextFile *file, GError **error)
{
    g_autoptr(json_t) first = json_loads(file->next, JSON_DISABLE_EOF_CHECK, NULL);
    if (!first || json_object_get(first, "type") || json_object_get(first, "isa"))
        return true;
    return fail(error,
                "%s: is %s, not roofs of the CARM Tool (NAME_roofline.csv or benchmarks.jsonl); "
                "'prvroof roofs measure' makes those",
                file->path,
                json_object_get(first, "empirical") ? "a result of the Empirical Roofline Tool"
                                                    : "another tool's JSON");
}

bool machine_parse_jsonl(const Job *job, Machine *machine, TextFile *file, GError **error)
{
    if (!check_not_foreign(file, error))
        return false;
    g_autoptr(GArray) rates = g_array_new(FALSE, FALSE, sizeof(Rate));
    for (char *line; (line = textfile_next_line(file));)
        if (*g_strstrip(line) && !parse_line(job, machine, file, line, rates, error))
            return false;
    /* The sort is stable, and later rates replace earlier ones. */
    g_array_sort(rates, compare_dates);
    for (unsigned i = 0; i < rates->len; i++)
        if (g_array_index(rates, Rate, i).is_memory)
            add_bandwidth(machine->rows, &g_array_index(rates, Rate, i).row);
    for (unsigned i = 0; i < rates->len; i++)
        if (!g_array_index(rates, Rate, i).is_memory)
            add_peak(machine->rows, &g_array_index(rates, Rate, i).row);
    return true;
}
