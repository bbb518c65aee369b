#include "measure/results.h"

#include "base/escape.h"
#include "base/print.h"
#include "base/textfile.h"

#include <math.h>
#include <string.h>

#define CORE_START "," ROOFS_KEY_CPU ","

enum {
    DECIMALS = 4,
};

static const char level_headings[] = ",L1,L1,L2,L2,L3,L3,DRAM,DRAM,FP,FP,FP FMA,FP_FMA\n";
static const char column_headings[] =
    "Date,ISA,Precision,Threads,Loads,Stores,Interleaved,DRAM Bytes,FP Inst.,GB/s,I/Cycle,GB/s,"
    "I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,Gflop/s,I/Cycle,Gflop/s,I/Cycle\n";

static char *describe_caches(const Host *host)
{
    const size_t *bytes = host->cache_bytes;
    return g_strdup_printf(",L1 Size:,%zu,L2 Size:,%zu,L3 Size:,%zu,", bytes[0] >> 10,
                           bytes[1] >> 10, bytes[2] >> 10);
}

/* The cells that start the core's description. The CARM Tool reads none after its own. */
static char *describe_cpu(const Host *host)
{
    GString *text = g_string_new(CORE_START);
    escape_csv(text, host->cpu_name ? host->cpu_name : "");
    return g_string_free(g_string_append_c(text, ','), FALSE);
}

static bool check_existing(const char *path, char *text, const Host *host, GError **error)
{
    text = text_skip_bom(text);
    if (!g_str_has_prefix(text, "Name:,"))
        return fail_at(error, path, 1,
                       "rows can be added only to the CARM Tool's own CSV, with commas and no "
                       "quotes, which starts 'Name:,'; choose another file with -o");
    g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
    g_autofree char *caches = describe_caches(host), *cpu = describe_cpu(host);
    const char *difference = !strstr(line, caches)                            ? "other cache sizes"
                             : strstr(line, CORE_START) && !strstr(line, cpu) ? "another CPU"
                                                                              : NULL;
    return !difference ||
           fail_at(error, path, 1,
                   "these roofs are of a machine with %s; choose another --name or -o", difference);
}

GString *results_start(const char *path, const char *name, const Host *host, GError **error)
{
    g_autofree char *caches = describe_caches(host);
    g_autofree char *text = NULL;
    gsize length = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        (!g_file_get_contents(path, &text, &length, error) ||
         (length > 0 && !check_existing(path, text, host, error))))
        return NULL;
    GString *csv = g_string_new_len(text, (gssize)length);
    if (length == 0) {
        escape_csv(g_string_append(csv, "Name:,"), name);
        g_string_append_printf(csv, "%s%s%s", caches, level_headings, column_headings);
    } else if (text[length - 1] != '\n') {
        g_string_append_c(csv, '\n');
    }
    return csv;
}

void results_set_core(GString *csv, const Host *host, const Core *core, bool replaces)
{
    size_t end = strcspn(csv->str, "\r\n");
    const char *earlier = g_strstr_len(csv->str, (gssize)end, CORE_START);
    if (earlier && !replaces)
        return;
    size_t start = earlier ? (size_t)(earlier - csv->str) : end;
    g_autofree char *cpu = describe_cpu(host);
    g_autoptr(GString) cells = g_string_append(g_string_new(cpu), ROOFS_KEY_FREQUENCY ",");
    text_print(cells, print_fixed, core->frequency_ghz, DECIMALS);
    text_print(g_string_append(cells, "," ROOFS_KEY_ISSUE_WIDTH ","), print_fixed,
               core->issue_width, 0);
    text_print(g_string_append(cells, "," ROOFS_KEY_DIVISIONS ","), print_fixed,
               core->divisions_per_ns, DECIMALS);
    g_string_insert(g_string_erase(csv, (gssize)start, (gssize)(end - start)), (gssize)start,
                    cells->str);
}

/* A rate, and the instructions a cycle that it stands for. */
static void append_rate(GString *csv, const SurveyRow *row, double rate, int per_instruction)
{
    g_string_append_c(csv, ',');
    text_print(csv, print_fixed, rate, DECIMALS);
    g_string_append_c(csv, ',');
    text_print(csv, print_fixed, rate / per_instruction / row->clock_ghz, DECIMALS);
}

void results_append(GString *csv, const GArray *rows)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%d %H:%M:%S");
    const char *line_end = g_str_has_suffix(csv->str, "\r\n") ? "\r\n" : "\n";
    for (guint i = 0; i < rows->len; i++) {
        const SurveyRow *row = &g_array_index(rows, SurveyRow, i);
        const Form *form = row->form;
        /* The CARM Tool's "DRAM Bytes" are KiB. */
        g_string_append_printf(csv, "%s,%s,%s,%d,%d,%d,No,%zu,add", date, form->isa,
                               form->precision, row->threads, row->ratio.loads, row->ratio.stores,
                               row->dram_bytes >> 10);
        for (int level = 0; level < MEMORY_LEVELS; level++)
            append_rate(csv, row, row->bandwidth_gbs[level], form->operand_bytes);
        int lanes = form->operand_bytes / form->element_bytes;
        append_rate(csv, row, row->add_gflops, lanes);
        append_rate(csv, row, row->peak_gflops, lanes * form->peak_flops_per_element);
        g_string_append(csv, line_end);
    }
}

Table *results_table(const GArray *rows)
{
    static const TableColumn columns[] = {
        {NULL, "threads", CELL_COUNT},   {NULL, "load:store", CELL_TEXT},
        {NULL, "ISA", CELL_TEXT},        {NULL, "precision", CELL_TEXT},
        {NULL, "L1 GB/s", CELL_REAL},    {NULL, "L2 GB/s", CELL_REAL},
        {NULL, "L3 GB/s", CELL_REAL},    {NULL, "DRAM GB/s", CELL_REAL},
        {NULL, "FP GFLOP/s", CELL_REAL}, {NULL, "FMA GFLOP/s", CELL_REAL},
    };
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < rows->len; i++) {
        const SurveyRow *row = &g_array_index(rows, SurveyRow, i);
        g_autofree char *ratio = g_strdup_printf("%d:%d", row->ratio.loads, row->ratio.stores);
        table_add_number(table, row->threads);
        table_add_text(table, ratio);
        table_add_text(table, row->form->isa);
        table_add_text(table, row->form->precision);
        for (int level = 0; level < MEMORY_LEVELS; level++)
            table_add_number(table,
                             row->bandwidth_gbs[level] > 0 ? row->bandwidth_gbs[level] : NAN);
        table_add_number(table, row->add_gflops);
        table_add_number(table, row->peak_gflops);
    }
    return table;
}
