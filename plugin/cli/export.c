#include "export/export.h"

#include "base/output.h"
#include "cli/commands.h"

#include <string.h>

typedef struct {
    char *format, *output, *events;
    RooflineOptions scope;
    gint64 rank_slices_max;
    gboolean force;
} Request;

static void request_clear(Request *request)
{
    g_free(request->format);
    g_free(request->output);
    options_clear(&request->scope);
    g_free(request->events);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

typedef bool (*Exporter)(const Export *export, const char *path, GError **error);

static bool choose_exporter(const char *format, Exporter *exporter, GError **error)
{
    *exporter = export_chrome;
    if (g_strcmp0(format, "otf2") != 0)
        return g_strcmp0(format, "chrome") == 0 || fail_usage(error, "--to takes chrome or otf2");
#ifdef HAVE_OTF2
    *exporter = export_otf2;
    return true;
#else
    return cli_fail_left_out("export --to otf2", "OTF2", error);
#endif
}

static bool read_limits(const Request *request, ExportLimits *limits, GError **error)
{
    *limits = (ExportLimits){&request->scope, request->events, (size_t)request->rank_slices_max};
    return request->rank_slices_max > 0 || fail_usage(error, "--per-rank must be at least 1");
}

/* For OTF2 it is the anchor file. */
static char *result_path(const Request *request, const char *trace_path, bool is_otf2)
{
    g_autofree char *name = request->output
                                ? g_strdup(request->output)
                                : trace_sibling_path(trace_path, is_otf2 ? "_otf2" : ".json");
    return is_otf2 && !g_str_has_suffix(name, ".otf2") ? g_build_filename(name, "traces.otf2", NULL)
                                                       : g_steal_pointer(&name);
}

static bool check_absent(const char *path, GError **error)
{
    return !(g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_DIR)) ||
           fail(error, "%s: exists; --force replaces it", path);
}

static bool check_free(const char *path, bool is_otf2, GError **error)
{
    if (!is_otf2)
        return output_is_standard(path) || check_absent(path, error);
    g_autofree char *folder = g_strndup(path, strlen(path) - strlen(".otf2"));
    g_autofree char *definitions = g_strconcat(folder, ".def", NULL);
    return check_absent(path, error) && check_absent(definitions, error) &&
           check_absent(folder, error);
}

static bool run(Cli *cli, const Request *request, GError **error)
{
    Exporter exporter;
    ExportLimits limits;
    if (!choose_exporter(request->format, &exporter, error) ||
        !read_limits(request, &limits, error))
        return false;
    bool is_otf2 = exporter != export_chrome;
    if (request->output && !*request->output)
        return fail_usage(error, "-o needs a name");
    if (is_otf2 && request->output && output_is_standard(request->output))
        return fail_usage(error, "OTF2 is several files, and cannot go to standard output");
    g_autofree char *path = result_path(request, cli->argv[1], is_otf2);
    if (!request->force && !check_free(path, is_otf2, error))
        return false;
    g_autoptr(Trace) trace = trace_open(cli->job, cli->argv[1], error);
    g_autoptr(Export) export = trace ? export_new(trace, &limits, error) : NULL;
    if (!export || !exporter(export, path, error))
        return false;
    g_autoptr(GString) line = g_string_append_c(g_string_new(path), '\n');
    return output_is_standard(path) || cli_print(cli, line, error);
}

bool command_export(Cli *cli, GError **error)
{
    static const Usage usage = {
        "TRACE",
        "Converts a trace's states, calls, counters, messages and roofline labels for other\n"
        "viewers: Perfetto and chrome://tracing, or Vampir and other readers of OTF2.",
        "prvroof export --to chrome run.prv --begin 2s --end 2.5s -o run.json.gz\n"
        "prvroof export --to otf2 run.prv --events 'MPI_*,messages'",
        1,
        1,
        true};
    g_auto(Request) request = {.rank_slices_max = INT64_MAX};
    const GOptionEntry entries[] = {
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &request.format, "chrome or otf2", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
         "Write here (default: beside the trace)", "PATH"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &request.force, "Replace an earlier result"},
        {"events", 0, 0, G_OPTION_ARG_FILENAME, &request.events,
         "Only these names, or states, calls, counters, messages, roofline", "LIST"},
        {"per-rank", 0, 0, G_OPTION_ARG_INT64, &request.rank_slices_max,
         "Only each rank's first N states and calls", "N"},
        {NULL}};
    return cli_parse(cli, &usage, entries, options_group(&request.scope, OPTIONS_SCOPE), error) &&
           run(cli, &request, error);
}
