/* paramedir's command line. GOption cannot parse it: -tu and -npr are single options. */
#include "cli/paramedir.h"

#include "base/ranks.h"
#include "cli/commands.h"
#include "edit/tools.h"

#include <stdio.h>
#include <string.h>

typedef enum {
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_MANY_FILES,
    OPTION_TRACE_UNITS,
    OPTION_EMPTY_COLUMNS,
    OPTION_PRINT_PLANE,
    OPTION_NO_PRECISION,
    OPTION_NO_LOAD,
    OPTION_OUTPUT,
    OPTION_FIRST_TOOL, /* then one for each ToolKind */
    OPTION_LAST_TOOL = OPTION_FIRST_TOOL + TOOL_TRANSLATOR,
    OPTION_ROOFS,
    OPTION_JOBS,
    OPTION_MEMORY,
    OPTION_SKIP_BAD_RECORDS,
    OPTION_COUNT,
} OptionId;

typedef struct {
    const char *short_name, *long_name;
    const char *parameter; /* NULL for a flag */
    const char *help;      /* NULL hides the option */
    const char *heading;   /* starts a section of the help */
} Option;

static const Option options[OPTION_COUNT] = {
    [OPTION_HELP] = {"-h", "--help", NULL, "Show this help", "General"},
    [OPTION_VERSION] = {"-v", "--version", NULL, "Show the version"},
    [OPTION_MANY_FILES] = {"-m", "--many-files", NULL, "Write a timeline as one file per object",
                           "Views"},
    [OPTION_TRACE_UNITS] = {"-tu", "--trace-units", NULL,
                            "Write times in the trace's unit, not the view's"},
    [OPTION_EMPTY_COLUMNS] = {"-e", "--empty-columns", NULL, "Hide a histogram's empty columns"},
    [OPTION_PRINT_PLANE] = {"-p", "--print-plane", NULL,
                            "Write only the selected plane of a 3D histogram"},
    [OPTION_NO_PRECISION] = {"-npr", "--no-preferences-precision", NULL,
                             "Ignore the precision in Paraver's preferences"},
    /* In paramedir it trades time for memory, and changes no result. */
    [OPTION_NO_LOAD] = {"-n", "--no-load"},
    [OPTION_OUTPUT] = {"-o", "--output-name", "OUT.prv",
                       "Name the result (default: beside the trace)",
                       "Trace tools, applied in the order given and before any views"},
    [OPTION_FIRST_TOOL +
        TOOL_CUTTER] = {"-c", "--cutter", NULL, "Cut out a period, as OPTIONS.xml says"},
    [OPTION_FIRST_TOOL +
        TOOL_FILTER] = {"-f", "--filter", NULL, "Keep some records, as OPTIONS.xml says"},
    [OPTION_FIRST_TOOL + TOOL_SOFTWARE_COUNTERS] = {"-s", "--software-counters", NULL,
                                                    "Count or sum events, as OPTIONS.xml says"},
    [OPTION_FIRST_TOOL + TOOL_THREAD_SHIFTER] = {"-t", "--thread-shifter", "TIMES",
                                                 "Shift each thread by its line of TIMES"},
    [OPTION_FIRST_TOOL +
        TOOL_TASK_SHIFTER] = {"-tt", "--task-shifter", "TIMES", "Likewise each task"},
    [OPTION_FIRST_TOOL +
        TOOL_APPLICATION_SHIFTER] = {"-ta", "--app-shifter", "TIMES", "Likewise each application"},
    [OPTION_FIRST_TOOL +
        TOOL_WORKLOAD_SHIFTER] = {"-tw", "--workload-shifter", "TIMES", "Likewise the whole trace"},
    [OPTION_FIRST_TOOL + TOOL_EVENT_CUTTER] = {"-g", "--event-cutter", "TYPE",
                                               "Start a new part at each event of TYPE"},
    [OPTION_FIRST_TOOL + TOOL_TRANSLATOR] = {"-et", "--event-translator", "REF.prv",
                                             "Number event values as REF.prv does"},
    [OPTION_ROOFS] = {NULL, "--roofs", "ROOFS", "The roofs for the CARM functions",
                      "Beyond paramedir"},
    [OPTION_JOBS] = {"-j", "--jobs", "N", "Use N workers (default: all allowed CPUs)"},
    [OPTION_MEMORY] = {NULL, "--memory", "SIZE", "Stay under SIZE (default: half the memory)"},
    [OPTION_SKIP_BAD_RECORDS] = {NULL, "--skip-bad-records", NULL,
                                 "Leave out damaged lines, and count them"},
};

typedef struct {
    const char *given[OPTION_COUNT]; /* an option's parameter, or a flag's name; else NULL */
    const char *trace_path, *options_path;
    GArray *steps;     /* of ToolStep */
    GArray *views;     /* of ViewRequest */
    GPtrArray *strays; /* words that mean nothing here */
} Call;

static void call_clear(Call *call)
{
    g_array_unref(call->steps);
    g_array_unref(call->views);
    g_ptr_array_unref(call->strays);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

static void print_help(void)
{
    const char *name = g_get_prgname();
    printf("Usage:\n  %s [OPTION...] TRACE.prv[.gz] [OPTIONS.xml] [VIEW.cfg [OUTPUT]]...\n\n"
           "Writes Paraver views as text, and cuts, filters and shifts traces, with the command\n"
           "line and the files of paramedir.\n",
           name);
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        if (option->heading)
            printf("\n%s:\n", option->heading);
        g_autofree char *names = g_strjoin(" ", option->long_name, option->parameter, NULL);
        if (option->help)
            printf("  %-4s %-28s %s\n", option->short_name ? option->short_name : "", names,
                   option->help);
    }
    printf("\nExample:\n  %s run.prv mpi_stats.cfg stats.csv\n"
           "  %s -c -f run.prv options.xml -o small.prv\n",
           name, name);
}

/* Also takes --name=VALUE and -j2, for which it sets `attached`. */
static OptionId find_option(const char *word, const char **attached)
{
    if (g_str_has_prefix(word, "-j") && g_ascii_isdigit(word[2])) {
        *attached = word + strlen("-j");
        return OPTION_JOBS;
    }
    OptionId id = 0;
    for (; id < OPTION_COUNT; id++) {
        const Option *option = &options[id];
        if (g_strcmp0(word, option->short_name) == 0 || strcmp(word, option->long_name) == 0)
            break;
        size_t length = strlen(option->long_name);
        if (option->parameter && g_str_has_prefix(word, option->long_name) && word[length] == '=') {
            *attached = word + length + 1;
            break;
        }
    }
    return id;
}

/* Moves `word` to the last word of the option. */
static bool take_option(Call *call, char ***word, GError **error)
{
    const char *name = **word, *value = NULL;
    OptionId id = find_option(name, &value);
    if (id == OPTION_COUNT)
        return fail_usage(error, "unknown option '%s'", name);
    if (!value)
        value = options[id].parameter ? *++*word : name;
    if (options[id].parameter && (!value || !*value || *value == '-'))
        return fail_usage(error, "%s needs %s", name, options[id].parameter);
    call->given[id] = value;
    if (id >= OPTION_FIRST_TOOL && id <= OPTION_LAST_TOOL) {
        ToolStep step = {id - OPTION_FIRST_TOOL, options[id].parameter ? value : NULL};
        g_array_append_val(call->steps, step);
    }
    return true;
}

/* As in paramedir, views run in the order of their names, and a repeated one runs once. */
static ViewRequest *add_view(Call *call, const char *path)
{
    unsigned at = 0;
    int order = -1;
    while (at < call->views->len &&
           (order = strcmp(g_array_index(call->views, ViewRequest, at).view_path, path)) < 0)
        at++;
    if (order == 0)
        g_array_remove_index(call->views, at);
    ViewRequest request = {path};
    return &g_array_index(g_array_insert_val(call->views, at, request), ViewRequest, at);
}

static bool names_trace(const char *word)
{
    return g_str_has_suffix(word, ".prv") || g_str_has_suffix(word, ".prv.gz");
}

static bool has_extension(const char *word, const char *extension)
{
    const char *dot = strrchr(word, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

static void replace_path(Call *call, const char **path, const char *word)
{
    if (*path)
        g_ptr_array_add(call->strays, (char *)*path);
    *path = word;
}

static bool parse_words(Call *call, char **words, GError **error)
{
    ViewRequest *view = NULL;
    for (char **word = words; *word; word++) {
        ViewRequest *view_before = g_steal_pointer(&view);
        if (**word == '-') {
            if (!take_option(call, &word, error))
                return false;
            if (call->given[OPTION_HELP] || call->given[OPTION_VERSION])
                break;
        } else if (has_extension(*word, ".cfg")) {
            /* paramedir takes "B.CFG" in "a.cfg B.CFG" for an output, and overwrites that view. */
            view = add_view(call, *word);
        } else if (names_trace(*word)) {
            replace_path(call, &call->trace_path, *word);
        } else if (has_extension(*word, ".xml")) {
            replace_path(call, &call->options_path, *word);
        } else if (view_before) {
            view_before->output_path = *word;
        } else {
            g_ptr_array_add(call->strays, *word);
        }
    }
    return true;
}

static bool complete_call(Call *call, GError **error)
{
    if (!call->trace_path)
        return fail_usage(error, "missing a trace, whose name ends in .prv or .prv.gz");
    for (unsigned i = 0; i < call->steps->len; i++) {
        ToolStep *step = &g_array_index(call->steps, ToolStep, i);
        if (!step->parameter && !(step->parameter = call->options_path))
            return fail_usage(error, "%s needs a file of options, whose name ends in .xml",
                              options[OPTION_FIRST_TOOL + step->kind].short_name);
    }
    return call->views->len + call->steps->len > 0 ||
           fail_usage(error, "missing a view, whose name ends in .cfg, or a trace tool");
}

static bool start_job(Cli *cli, const Call *call, GError **error)
{
    const char *jobs = call->given[OPTION_JOBS], *memory = call->given[OPTION_MEMORY];
    guint64 workers = 0;
    size_t memory_bytes = 0;
    if (jobs && !g_ascii_string_to_unsigned(jobs, 10, 1, WORKERS_MAX, &workers, NULL))
        return fail_usage(error, "-j takes a number from 1 to %d", WORKERS_MAX);
    if (memory && !cli_parse_memory(memory, &memory_bytes, error))
        return false;
    if (call->given[OPTION_ROOFS])
        g_setenv("PRVROOF_ROOFS", call->given[OPTION_ROOFS], TRUE);
    cli_start_job(cli, (int)workers, memory_bytes);
    cli->job->skip_bad_records = call->given[OPTION_SKIP_BAD_RECORDS];
    /* paramedir passes over them in silence, so scripts may hold some. */
    for (unsigned i = 0; i < call->strays->len; i++)
        job_note(cli->job, "ignored the argument '%s'", (char *)call->strays->pdata[i]);
    return true;
}

static bool run_views(Job *job, const Call *call, const char *trace_path, GError **error)
{
    const ViewCall views = {
        .trace_path = trace_path,
        .requests = (const ViewRequest *)call->views->data,
        .request_count = call->views->len,
        .many_files = call->given[OPTION_MANY_FILES],
        .trace_units = call->given[OPTION_TRACE_UNITS],
        .hide_empty_columns = call->given[OPTION_EMPTY_COLUMNS],
        .selected_plane_only = call->given[OPTION_PRINT_PLANE],
        .ignore_preferred_precision = call->given[OPTION_NO_PRECISION],
    };
    return views.request_count == 0 || paramedir_run_views(job, &views, error);
}

static bool run_call(Job *job, const Call *call, GError **error)
{
    if (call->steps->len == 0)
        return run_views(job, call, call->trace_path, error);
    /* The tools follow the order of the file, so under MPI the first rank works alone. */
    if (job_rank(job) > 0)
        return true;
    job->ranks = NULL;
    cli_allow_many_files(); /* for the parts of the event cutter */
    g_autofree char *result = tools_run(job, call->trace_path, (const ToolStep *)call->steps->data,
                                        call->steps->len, call->given[OPTION_OUTPUT], error);
    return result && run_views(job, call, result, error);
}

bool command_paramedir(Cli *cli, GError **error)
{
    g_auto(Call) call = {.steps = g_array_new(FALSE, FALSE, sizeof(ToolStep)),
                         .views = g_array_new(FALSE, FALSE, sizeof(ViewRequest)),
                         .strays = g_ptr_array_new()};
    if (!parse_words(&call, cli->argv + 1, error))
        return false;
    if (cli->argc == 1 || call.given[OPTION_HELP]) {
        print_help();
        return true;
    }
    if (call.given[OPTION_VERSION]) {
        puts(PACKAGE_STRING ", with the command line of paramedir 4.11.4");
        return true;
    }
    return complete_call(&call, error) && start_job(cli, &call, error) &&
           run_call(cli->job, &call, error);
}
