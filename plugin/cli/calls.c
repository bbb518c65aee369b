#include "base/escape.h"
#include "cli/commands.h"
#include "cli/delivery.h"
#include "report/calls_finding.h"
#include "report/calls_plots.h"
#include "report/calls_tables.h"
#include "report/html.h"

#include <string.h>

enum {
    TEXT_ROWS = 10,
    HTML_ROWS = 40,
    UNFOLDED_ROWS = 8,
};

#define MEANING                                                                                    \
    "Time includes the library calls that a call makes; self time does not. User calls are those " \
    "from the program's own code. Bytes are the least that the arguments allow, so FLOP/byte is "  \
    "an upper bound."

/* `only` is NULL for all. */
static void write_text(const Calls *calls, const CallsTable *only, size_t rows, GString *out)
{
    g_autoptr(Facts) facts = calls_facts(calls);
    facts_write_text(facts, out);
    for (const CallsTable *kind = calls_tables; kind < calls_tables + CALLS_TABLE_COUNT; kind++) {
        g_autoptr(Table) table = !only || kind == only ? kind->make(calls) : NULL;
        if (!table || (!only && table_row_count(table) == 0))
            continue;
        g_string_append_printf(out, "\n%s\n", kind->title);
        table_write_text(table, rows, out);
    }
}

static void write_json(const Calls *calls, const CallsTable *only, GString *out)
{
    g_autoptr(json_t) document = json_object();
    json_t *paths = json_array();
    for (guint i = 0; i < calls->paths->len; i++)
        json_array_append_new(paths, escape_json_text(calls->paths->pdata[i]));
    json_object_set_new(document, "traces", paths);
    json_object_set_new(document, "machine",
                        escape_json_text(calls->machine ? calls->machine->name : NULL));
    json_object_set_new(document, "thread_time_s", escape_json_number(calls->thread_ns / 1e9));
    for (const CallsTable *kind = calls_tables; kind < calls_tables + CALLS_TABLE_COUNT; kind++) {
        g_autoptr(Table) table = !only || kind == only ? kind->make(calls) : NULL;
        if (table)
            json_object_set_new(document, kind->name, table_to_json(table));
    }
    escape_json_dump(out, document);
}

static void write_section(const Calls *calls, int kind, bool is_folded, GString *page)
{
    g_autoptr(Table) table = calls_tables[kind].make(calls);
    const char *title = calls_tables[kind].title;
    if (table_row_count(table) == 0)
        return;
    (is_folded ? html_begin_fold : html_heading)(page, title);
    if (kind == CALLS_TABLE_BLAS)
        calls_plot_shares(calls, call_key_blas_kind, "level ", title, page);
    if (kind == CALLS_TABLE_TRANSPOSES)
        calls_plot_shares(calls, call_key_gemm_transposes, "", title, page);
    if (kind == CALLS_TABLE_GEMM)
        calls_plot_gemm(calls, page);
    html_table(page, table, UNFOLDED_ROWS, HTML_ROWS);
    if (is_folded)
        html_end_fold(page);
}

static void write_page(const Calls *calls, const RooflineOptions *options, GString *page)
{
    double share;
    g_auto(FindingText) finding = calls_finding(calls, &share);
    g_autoptr(Facts) facts = calls_facts(calls);
    html_begin(page, "Library calls");
    html_filters(page, options);
    html_finding(page, &finding, share);
    write_section(calls, CALLS_TABLE_ROUTINES, false, page);
    write_section(calls, CALLS_TABLE_SHAPES, false, page);
    html_paragraph(page, MEANING);
    for (int kind = 0; kind < CALLS_TABLE_COUNT; kind++)
        if (kind != CALLS_TABLE_ROUTINES && kind != CALLS_TABLE_SHAPES)
            write_section(calls, kind, true, page);
    html_heading(page, "What was measured");
    facts_write_html(facts, page);
    html_end(page);
}

static void write_result(const Calls *calls, Format format, const CallsTable *only, int top,
                         GString *out)
{
    if (format == FORMAT_TEXT) {
        write_text(calls, only, top ? (size_t)top : SIZE_MAX, out);
    } else if (format == FORMAT_JSON) {
        write_json(calls, only, out);
    } else {
        g_autoptr(Table) table = (only ? only : &calls_tables[CALLS_TABLE_SHAPES])->make(calls);
        table_write_csv(table, out);
    }
}

static bool find_table(const char *name, const CallsTable **found, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    *found = NULL;
    for (int i = 0; name && i < CALLS_TABLE_COUNT; i++) {
        *found = strcmp(name, calls_tables[i].name) == 0 ? &calls_tables[i] : *found;
        g_string_append_printf(names, "%s%s", i ? ", " : "", calls_tables[i].name);
    }
    return !name || *found || fail_usage(error, "--table takes %s; not '%s'", names->str, name);
}

bool command_calls(Cli *cli, GError **error)
{
    static const Usage usage = {
        "TRACE...",
        "The BLAS, LAPACK and FFTW calls in traces from 'prvroof record', summed: by library, by\n"
        "routine and by set of arguments, each set with its GFLOP/s and distance from the roof.",
        "prvroof calls run.prv --html calls.html\n"
        "prvroof calls small.prv large.prv --table routines --format csv",
        1,
        -1,
        true};
    g_autofree char *format_name = NULL, *table_name = NULL, *html = NULL;
    int top = TEXT_ROWS;
    g_auto(RooflineOptions) options = {0};
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "text, csv or json", "FORMAT"},
        {"table", 0, 0, G_OPTION_ARG_FILENAME, &table_name,
         "Only libraries, routines, shapes (CSV's default), blas, transposes, gemm or plans",
         "NAME"},
        {"top", 0, 0, G_OPTION_ARG_INT, &top, "Show N rows as text (default 10; 0 for all)", "N"},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &html, "Write the tables and the plots as one page",
         "FILE"},
        {NULL},
    };
    Format format;
    const CallsTable *only;
    if (!cli_parse(cli, &usage, entries, options_group(&options, OPTIONS_ROOFS | OPTIONS_SCOPE),
                   error) ||
        !format_parse(format_name, &format, error) || !find_table(table_name, &only, error))
        return false;
    if (top < 0)
        return fail_usage(error, "--top takes a number from 0 up");
    g_autoptr(Calls) calls = calls_read(cli->job, cli->argv + 1, &options, error);
    if (!calls)
        return false;

    g_auto(Delivery) delivery = {0};
    GString *out = delivery_add(&delivery, html);
    if (out)
        write_page(calls, &options, out);
    if ((out = delivery_add_standard(&delivery)))
        write_result(calls, format, only, top, out);
    return delivery_save(&delivery, cli, error);
}
