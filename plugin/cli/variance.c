#include "base/escape.h"
#include "cli/commands.h"
#include "cli/delivery.h"
#include "report/html.h"
#include "report/variance_plot.h"
#include "report/variance_report.h"

enum {
    TEXT_ROWS = 4,
    HTML_ROWS = 10,
};

static const double threshold_min = 1.01, threshold_max = 1000;

static const Usage usage = {
    "TRACE",
    "Finds bursts that did the same work, and shows where and when they ran slower than their\n"
    "best: the threads, nodes and periods that stand out.",
    "prvroof variance run.prv --svg map.svg\n"
    "prvroof variance run.prv --begin 2s --format csv",
    1,
    1,
    true};

typedef struct {
    char *format, *threshold, *svg, *html;
    RooflineOptions bursts;
} Request;

static void request_clear(Request *request)
{
    g_free(request->format);
    g_free(request->threshold);
    g_free(request->svg);
    g_free(request->html);
    options_clear(&request->bursts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool parse_request(Cli *cli, Request *request, GError **error)
{
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &request->format,
         "text, csv (each thread in each period) or json", "FORMAT"},
        {"svg", 0, 0, G_OPTION_ARG_FILENAME, &request->svg, "Write the heat map", "FILE"},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &request->html,
         "Write the heat map and the tables as one page", "FILE"},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &request->threshold,
         "Name what is this many times slower than its peers (default 1.15)", "RATIO"},
        {NULL},
    };
    return cli_parse(cli, &usage, entries,
                     options_group(&request->bursts, OPTIONS_SCOPE | OPTIONS_BY), error);
}

/* A ranking of one says nothing. */
static void write_rankings(const Variance *variance, size_t rows,
                           void (*write)(const Table *, size_t, GString *), const char *gap,
                           GString *out)
{
    for (Ranking ranking = 0; ranking < RANKING_COUNT; ranking++) {
        g_autoptr(Table) table = variance_ranking(variance, ranking, rows);
        if (table_row_count(table) > 1)
            write(table, rows, g_string_append(out, gap));
    }
}

static void write_page(const Variance *variance, GString *out)
{
    g_autofree char *name = g_path_get_basename(variance->trace->path);
    g_autofree char *title = g_strconcat("Variance in ", name, NULL);
    g_autoptr(Facts) facts = variance_facts(variance);
    html_begin(out, title);
    facts_write_html(facts, out);
    variance_plot(variance, out);
    write_rankings(variance, HTML_ROWS, table_write_html, "<br>\n", out);
    html_end(out);
}

static bool print_csv(const Job *job, const Variance *variance, GError **error)
{
    g_autoptr(Output) output = output_open(job, "-", error);
    return output && variance_write_csv(variance, output, error) && output_commit(output, error);
}

/* CSV is too large to hold, and is left to print_csv. */
static void write_result(const Variance *variance, Format format, GString *out)
{
    if (format == FORMAT_TEXT) {
        g_autoptr(Facts) facts = variance_facts(variance);
        facts_write_text(facts, out);
        write_rankings(variance, TEXT_ROWS, table_write_text, "\n", out);
    } else if (format == FORMAT_JSON) {
        g_autoptr(json_t) document = variance_json(variance);
        escape_json_dump(out, document);
    }
}

bool command_variance(Cli *cli, GError **error)
{
    g_auto(Request) request = {0};
    Format format;
    double threshold = VARIANCE_USUAL_THRESHOLD;
    if (!parse_request(cli, &request, error) || !format_parse(request.format, &format, error) ||
        !option_number("threshold", request.threshold, threshold_min, threshold_max, &threshold,
                       error))
        return false;
    g_autoptr(Trace) trace = trace_open(cli->job, cli->argv[1], error);
    if (!trace || !variance_want(trace, &request.bursts, error) || !trace_load(trace, error))
        return false;
    g_autoptr(Variance) variance = variance_new(trace, &request.bursts, threshold, error);
    if (!variance)
        return false;

    g_auto(Delivery) delivery = {0};
    GString *out = delivery_add(&delivery, request.svg);
    if (out)
        variance_plot(variance, out);
    if ((out = delivery_add(&delivery, request.html)))
        write_page(variance, out);
    if ((out = delivery_add_standard(&delivery)))
        write_result(variance, format, out);
    return delivery_save(&delivery, cli, error) &&
           (!out || format != FORMAT_CSV || print_csv(cli->job, variance, error));
}
