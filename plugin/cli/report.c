#include "report/report.h"
#include "analysis/study.h"
#include "base/escape.h"
#include "base/output.h"
#include "cli/commands.h"
#include "cli/delivery.h"
#include "report/changes.h"
#include "report/findings_text.h"
#include "report/listing.h"
#include "report/long_table.h"
#include "report/report_html.h"
#include "report/report_plot.h"

enum {
    TEXT_ROWS = 15,
};

typedef struct {
    char *format, *bursts, *svg, *html, *baseline, *plot;
    PlotKind plot_kind;
    int top;
    RooflineOptions options;
} Request;

static void request_clear(Request *request)
{
    g_free(request->format);
    g_free(request->bursts);
    g_free(request->svg);
    g_free(request->html);
    g_free(request->baseline);
    g_free(request->plot);
    options_clear(&request->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static void write_text(const Request *request, const Findings *findings, const Comparison *baseline,
                       GString *out)
{
    const Roofline *roofline = findings->roofline, *parts = findings->breakdown;
    size_t rows = request->top ? (size_t)request->top + 1 : SIZE_MAX;
    g_autoptr(Facts) facts = report_facts(findings, &request->options);
    g_autoptr(Table) regions = report_top_regions(roofline, rows);
    g_autoptr(Facts) notes = report_notes(roofline, parts, rows);
    findings_write_text(findings, out);
    facts_write_text(facts, g_string_append_c(out, '\n'));
    table_write_text(regions, rows, g_string_append_c(out, '\n'));
    if (parts) {
        g_autoptr(Table) table = report_top_regions(parts, rows);
        g_autofree char *heading = report_breakdown_heading(findings);
        escape_plain(g_string_append_c(out, '\n'), heading);
        table_write_text(table, rows, g_string_append(out, ":\n"));
    }
    if (baseline) {
        g_autoptr(Table) changes = changes_table(baseline, roofline);
        g_autofree char *summary = changes_summary(baseline, roofline);
        escape_plain(g_string_append_c(out, '\n'), summary);
        table_write_text(changes, rows, g_string_append_c(out, '\n'));
    }
    facts_write_text(notes, g_string_append_c(out, '\n'));
}

static bool print_table(const Cli *cli, Format format, const Findings *findings,
                        const Comparison *baseline, GError **error)
{
    const Roofline *roofline = findings->roofline;
    if (!roofline->roofs && roofline->counters->flops_mask)
        job_note(cli->job, "no roofs, so no distances: %s", ROOFLINE_NO_ROOFS_ADVICE);
    g_autoptr(Output) output = output_open(cli->job, "-", error);
    return output && long_table_write(findings, baseline, format, output, error) &&
           output_commit(output, error);
}

static bool deliver(const Cli *cli, const Request *request, Format format, const Roofline *roofline,
                    const Comparison *baseline, GError **error)
{
    g_autoptr(Findings) findings = findings_new(roofline, &request->options);
    g_auto(Delivery) delivery = {0};
    g_autoptr(GString) plot = g_string_new(NULL);
    bool has_plot = projection_new(roofline, PLOT_KIND_COUNT).kind != PLOT_KIND_COUNT;
    if ((request->svg || (request->html && (has_plot || request->plot))) &&
        !report_plot(findings, baseline, request->plot_kind, plot, error))
        return false;
    GString *out = delivery_add(&delivery, request->svg);
    if (out)
        g_string_append(out, plot->str);
    out = delivery_add(&delivery, request->html);
    /* A copy, which owns nothing, since --html must not change the other results. */
    Findings completed = *findings;
    if (out)
        report_complete_findings(&completed, &request->options);
    if (out && !report_html(&completed, baseline, &request->options, plot->str, out, error))
        return false;
    if (request->bursts) {
        Output *output = delivery_open(&delivery, cli, request->bursts, error);
        if (!output || !listing_write(roofline, output, error))
            return false;
    }
    out = delivery_add_standard(&delivery);
    if (out && format == FORMAT_TEXT)
        write_text(request, findings, baseline, out);
    return delivery_save(&delivery, cli, error) &&
           (!out || format == FORMAT_TEXT || print_table(cli, format, findings, baseline, error));
}

bool command_report(Cli *cli, GError **error)
{
    static const Usage usage = {
        "TRACE",
        "What to fix first in a whole trace; and its regions by time, each with its place on the\n"
        "roofline, what limits it, and the most time that can be saved.",
        "prvroof report run.prv --roofs MN5_roofline.csv --svg roofline.svg\n"
        "prvroof report run.prv --by sample --begin 2.5s --end 4s --format csv",
        1,
        1,
        true};
    g_auto(Request) request = {.top = TEXT_ROWS};
    RooflineOptions *options = &request.options;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &request.format, "text, csv or json", "FORMAT"},
        {"top", 0, 0, G_OPTION_ARG_INT, &request.top,
         "Show N regions as text (default 15; 0 for all)", "N"},
        {"bursts", 0, 0, G_OPTION_ARG_FILENAME, &request.bursts, "Write each burst as CSV", "FILE"},
        {"svg", 0, 0, G_OPTION_ARG_FILENAME, &request.svg, "Write the plot", "FILE"},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &request.html,
         "Write the findings, the plot and the tables as one page", "FILE"},
        {"plot", 0, 0, G_OPTION_ARG_FILENAME, &request.plot,
         "Plot flops (the default, if they are counted) or instructions", "WHAT"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &request.baseline,
         "Show how each region moved since this trace", "TRACE"},
        {NULL},
    };
    Format format;
    if (!cli_parse(cli, &usage, entries, options_group(options, OPTIONS_ROOFS | OPTIONS_BURSTS),
                   error) ||
        !format_parse(request.format, &format, error) ||
        !plot_kind_parse(request.plot, &request.plot_kind, error))
        return false;
    if (request.top < 0)
        return fail_usage(error, "--top takes a number from 0 up");

    g_autoptr(Study) study = study_open(cli->job, cli->argv[1], options, error);
    if (!study || !findings_want(study->trace, error) ||
        (request.html && !report_html_want(study->trace, options, error)))
        return false;
    g_autoptr(Study) before =
        request.baseline ? comparison_open_baseline(cli->job, request.baseline, options, error)
                         : NULL;
    if ((request.baseline && !before) || !study_analyse(study, options, error) ||
        (before && !study_load(before, error)))
        return false;
    g_autoptr(Comparison) comparison =
        before ? comparison_new(study->roofline, before, options, error) : NULL;
    return (!before || comparison) &&
           deliver(cli, &request, format, study->roofline, comparison, error);
}
