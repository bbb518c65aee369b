#include "base/escape.h"
#include "cli/commands.h"
#include "cli/delivery.h"
#include "report/html.h"
#include "report/pop_plot.h"
#include "report/pop_report.h"

#include <string.h>
#include <unistd.h>

static const Usage usage = {
    "TRACE...",
    "The POP efficiency metrics of one run, or of several at different scales: how much time\n"
    "goes to imbalance, to communication, and to computation that does not scale.",
    "prvroof pop run.prv\n"
    "prvroof pop run-*.prv.gz --scaling weak --roi --html scaling.html",
    1,
    -1,
    true};

typedef struct {
    char *format, *model, *scaling, *reference, *colour;
    char *threads_csv, *svg, *html;
    gboolean additive, roi, whole_run;
    RooflineOptions chosen;
} Request;

static void request_clear(Request *request)
{
    char *texts[] = {request->format, request->model,       request->scaling, request->reference,
                     request->colour, request->threads_csv, request->svg,     request->html};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    options_clear(&request->chosen);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool check_word(const char *option, const char *word, const char *list, GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ", ", -1);
    return !word || g_strv_contains((const char *const *)words, word) ||
           fail_usage(error, "--%s takes one of %s, not '%s'", option, list, word);
}

static bool parse_request(Cli *cli, Request *request, GError **error)
{
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &request->format, "text, csv or json", "FORMAT"},
        {"additive", 0, 0, G_OPTION_ARG_NONE, &request->additive,
         "Make losses add up, instead of efficiencies multiply"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &request->model,
         "Show the mpi, openmp, hybrid, bsc or gpu hierarchy (default: by the traces)", "MODEL"},
        {"scaling", 0, 0, G_OPTION_ARG_FILENAME, &request->scaling,
         "strong, or weak if the work grows with the threads (default: by the instructions)",
         "KIND"},
        {"reference", 0, 0, G_OPTION_ARG_FILENAME, &request->reference,
         "Scale against this one of the traces (default: the smallest)", "TRACE"},
        {"whole-run", 0, 0, G_OPTION_ARG_NONE, &request->whole_run,
         "Judge the start-up and the shutdown too"},
        {"roi", 0, 0, G_OPTION_ARG_NONE, &request->roi,
         "Take only what lies between the restart of tracing and its last stop"},
        {"threads-csv", 0, 0, G_OPTION_ARG_FILENAME, &request->threads_csv,
         "Write the statistics of each thread", "FILE"},
        {"svg", 0, 0, G_OPTION_ARG_FILENAME, &request->svg,
         "Write the heat table and the scaling plot", "FILE"},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &request->html, "Write them as a page", "FILE"},
        {"color", 0, 0, G_OPTION_ARG_FILENAME, &request->colour,
         "always, never or auto (on a terminal)", "WHEN"},
        {NULL},
    };
    return cli_parse(cli, &usage, entries,
                     options_group(&request->chosen, OPTIONS_ROOFS | OPTIONS_SCOPE | OPTIONS_BY),
                     error) &&
           check_word("model", request->model, "mpi, openmp, hybrid, bsc, gpu", error) &&
           check_word("scaling", request->scaling, "strong, weak", error) &&
           check_word("color", request->colour, "always, never, auto", error);
}

/* The reference's place among the traces, or -1 for the default. */
static bool find_reference(const Cli *cli, const char *path, int *place, GError **error)
{
    g_autofree char *wanted = path ? g_canonicalize_filename(path, NULL) : NULL;
    *place = -1;
    for (int i = 1; path && i < cli->argc && *place < 0; i++) {
        g_autofree char *given = g_canonicalize_filename(cli->argv[i], NULL);
        *place = strcmp(given, wanted) == 0 ? i - 1 : -1;
    }
    return !path || *place >= 0 ||
           fail_usage(error, "--reference %s is not among the traces", path);
}

static PopModel read_model(const char *name)
{
    for (PopModel model = POP_MPI; model <= POP_GPU; model *= 2)
        if (g_strcmp0(name, pop_model_name(model)) == 0)
            return model;
    return 0;
}

/* One trace is in memory at a time. */
static bool measure_runs(const Cli *cli, const Request *request, GPtrArray *runs, GError **error)
{
    PopOptions options = {request->chosen, read_model(request->model), true, request->whole_run,
                          request->roi};
    for (int i = 1; i < cli->argc; i++) {
        g_autoptr(Trace) trace = trace_open(cli->job, cli->argv[i], error);
        if (!trace || !pop_want(trace, &options, error) || !trace_load(trace, error))
            return false;
        PopRun *run = pop_run_new(trace, &options, error);
        if (!run)
            return false;
        g_ptr_array_add(runs, run);
    }
    return true;
}

static PopChoices read_choices(const Request *request, const PopRun *reference)
{
    Scaling scaling = !request->scaling                       ? SCALING_BY_TRACES
                      : strcmp(request->scaling, "weak") == 0 ? SCALING_WEAK
                                                              : SCALING_STRONG;
    return (PopChoices){read_model(request->model), request->additive, scaling, reference};
}

static bool wants_colour(const char *when)
{
    const char *no_colour = g_getenv("NO_COLOR");
    if (when && strcmp(when, "auto") != 0)
        return strcmp(when, "always") == 0;
    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void write_result(const Job *job, const Pop *pop, Format format, bool coloured, GString *out)
{
    if (format == FORMAT_TEXT) {
        pop_write_text(pop, coloured, out);
    } else if (format == FORMAT_JSON) {
        g_autoptr(json_t) document = pop_json(pop);
        escape_json_dump(out, document);
    } else {
        g_autoptr(Table) table = pop_runs_table(pop);
        table_write_csv(table, out);
        for (const PopColumn *column = pop->columns; column < pop->columns + pop->count; column++)
            for (guint i = 0; i < column->run->notes->len; i++)
                job_note(job, "%s: %s", column->run->path, (char *)column->run->notes->pdata[i]);
    }
}

static bool deliver(const Cli *cli, const Request *request, Format format, const Pop *pop,
                    GError **error)
{
    g_auto(Delivery) delivery = {0};
    GString *out = delivery_add(&delivery, request->threads_csv);
    if (out) {
        g_autoptr(Table) table = pop_threads_table(pop);
        table_write_csv(table, out);
    }
    if ((out = delivery_add(&delivery, request->svg)))
        pop_plot(pop, out);
    if ((out = delivery_add(&delivery, request->html))) {
        html_begin(out, "POP efficiency metrics");
        pop_write_html(pop, out);
        html_end(out);
    }
    if ((out = delivery_add_standard(&delivery)))
        write_result(cli->job, pop, format, wants_colour(request->colour), out);
    return delivery_save(&delivery, cli, error);
}

bool command_pop(Cli *cli, GError **error)
{
    g_auto(Request) request = {0};
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)pop_run_free);
    Format format;
    int reference;
    if (!parse_request(cli, &request, error) || !format_parse(request.format, &format, error) ||
        !find_reference(cli, request.reference, &reference, error) ||
        !measure_runs(cli, &request, runs, error))
        return false;
    PopChoices choices = read_choices(&request, reference < 0 ? NULL : runs->pdata[reference]);
    g_autoptr(Pop) pop = pop_new((PopRun **)runs->pdata, runs->len, choices);
    return deliver(cli, &request, format, pop, error);
}
