#include "base/quantity.h"
#include "cli/commands.h"
#include "record/events.h"
#include "record/folder.h"
#include "record/launch.h"
#include "record/merge.h"
#include "trace/destination.h"

#include <string.h>
#include <sys/wait.h>

enum {
    EXIT_BY_SIGNAL = 128, /* plus the signal's number, as in a shell */
    DEFAULT_SAMPLE_NS = 10000000,
    COUNTING_SAMPLE_NS = 4000000, /* samples are all that times a loop */
    SAMPLE_NS_MIN = 1000000,      /* no kernel's tick is shorter */
};

typedef struct {
    char *output, *events, *sample, *count, *merge;
    gboolean backtrace, keep, skip_bad_records;
} Options;

static void options_clear(Options *options)
{
    g_free(options->output);
    g_free(options->events);
    g_free(options->sample);
    g_free(options->count);
    g_free(options->merge);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool merge(const Job *job, const char *folder, const char *path, GError **error)
{
    /* Otherwise libdw would ask a server for the symbols of each library. */
    g_unsetenv("DEBUGINFOD_URLS");
    MergeSummary summary;
    if (!recording_merge(job, folder, path, &summary, error))
        return false;
    g_autofree char *duration = quantity_time_text((double)summary.duration_ns);
    job_note(job, "wrote %s: %s, %u thread%s in %u task%s", path, duration, summary.threads,
             summary.threads == 1 ? "" : "s", summary.tasks, summary.tasks == 1 ? "" : "s");
    if (summary.is_blank)
        job_note(job, "the trace has no calls and no samples: the program was too short for a "
                      "sample, or --sample 0 was given");
    return true;
}

static bool finish(const Cli *cli, const Options *options, const char *folder, GError **error)
{
    if (!recording_folder_has_threads(folder)) {
        recording_folder_remove(folder);
        return fail(error,
                    "nothing was recorded: %s is statically linked or set-user-ID, or "
                    "the disk is full",
                    cli->argv[1]);
    }
    g_autoptr(GError) cause = NULL;
    if (!merge(cli->job, folder, options->output, &cause))
        return fail(error, "%s; the recording is kept, for 'prvroof record --merge %s -o TRACE'",
                    cause->message, folder);
    if (!options->keep)
        recording_folder_remove(folder);
    return true;
}

static bool parse_interval(const char *text, int64_t *interval_ns, GError **error)
{
    return quantity_parse_time(text, interval_ns, error) &&
           (*interval_ns >= SAMPLE_NS_MIN || *interval_ns == 0 ||
            fail_usage(error, "--sample takes 1ms or more, or 0"));
}

static bool check_stacks(const Options *options, GError **error)
{
#ifndef HAVE_DW
    if (options->backtrace || options->sample)
        return cli_fail_left_out("naming sampled functions", "libdw", error);
#endif
    return (void)options, (void)error, true;
}

/* Whether to count in software, if the CPU's counters give no FLOPs or that was asked for. */
static bool may_count(const Options *options, const RecorderSettings *settings, bool *may,
                      GError **error)
{
    const char *count = options->count ? options->count : "auto";
    bool is_on = strcmp(count, "on") == 0;
    if (!is_on && strcmp(count, "auto") != 0 && strcmp(count, "off") != 0)
        return fail_usage(error, "--count takes auto, on or off");
    if (is_on && settings->sample_ns == 0)
        return fail_usage(error, "--count on needs samples, so --sample cannot be 0");
#ifdef HAVE_ZYDIS
    *may = strcmp(count, "off") != 0 && settings->sample_ns > 0;
    return true;
#else
    *may = false;
    return !is_on || cli_fail_left_out("--count on", "Zydis, on x86-64", error);
#endif
}

static bool choose_counting(const Cli *cli, const Options *options, bool speaks,
                            RecorderSettings *settings, char **events, GError **error)
{
    if (!may_count(options, settings, &settings->counts, error))
        return false;
    bool is_on = g_strcmp0(options->count, "on") == 0;
    g_autoptr(GError) lack = NULL;
    /* The CPU's counters would count the copy's instructions too. */
    if (!events_choose(cli->job, is_on && !options->events ? "none" : options->events, speaks,
                       events, &lack, error))
        return false;
    settings->counts &= is_on || lack;
    if (lack && speaks && !settings->counts)
        job_note(cli->job, "no CPU counters (%s): going on with library calls and software counts",
                 lack->message);
    if (lack && speaks && settings->counts)
        job_note(cli->job, "counting in software, as there are no CPU counters");
    if (settings->counts && !options->sample)
        settings->sample_ns = COUNTING_SAMPLE_NS;
    return true;
}

static bool record(Cli *cli, const Options *options, GError **error)
{
    RecorderSettings settings = {.sample_ns = DEFAULT_SAMPLE_NS, .backtrace = options->backtrace};
    g_auto(RecordingFolder) folder = recording_folder_beside(options->output);
    g_autofree char *events = NULL;
    if ((options->sample && !parse_interval(options->sample, &settings.sample_ns, error)) ||
        !check_stacks(options, error) ||
        !choose_counting(cli, options, folder.rank == 0, &settings, &events, error) ||
        !recording_folder_join(&folder, error))
        return false;
    settings.events = events;
    settings.folder = folder.path;
    int status = 0;
    if (!launch_recorded(cli->argv + 1, &settings, &status, error)) {
        if (recording_folder_leave(&folder))
            recording_folder_remove(folder.path);
        return false;
    }
    cli->exit_status =
        WIFSIGNALED(status) ? EXIT_BY_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
    if (WIFSIGNALED(status))
        job_note(cli->job, "%s was ended by a signal: %s", cli->argv[1],
                 g_strsignal(WTERMSIG(status)));
    g_autoptr(GError) cause = NULL;
    if (!recording_folder_leave(&folder) || finish(cli, options, folder.path, &cause))
        return true;
    /* The program's own failure is the status that a script needs. */
    job_note(cli->job, "%s", cause->message);
    cli->exit_status = cli->exit_status ? cli->exit_status : 1;
    return true;
}

static char *name_trace(const Cli *cli, const Options *options)
{
    g_autofree char *stem =
        options->merge ? recording_folder_stem(options->merge) : g_path_get_basename(cli->argv[1]);
    return destination_unused(stem);
}

bool command_record(Cli *cli, GError **error)
{
    static const Usage usage = {
        "-- COMMAND [ARGUMENT...]",
        "Runs a program, and writes a Paraver trace of its samples, counters, regions and its\n"
        "OpenMP, MPI, BLAS, LAPACK and FFTW calls. Exits with the program's status.",
        "prvroof record -o run.prv -- ./solver input.dat\n"
        "mpirun -n 64 prvroof record -o run.prv -- ./solver",
        .most = -1,
        .runs_program = true,
    };
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
         "Write this .prv or .prv.gz (default: COMMAND.prv, or COMMAND-2.prv if that exists)",
         "FILE"},
        {"events", 0, 0, G_OPTION_ARG_FILENAME, &options.events,
         "Count these PAPI events, or none (default: the roofline's)", "NAME,..."},
        {"count", 0, 0, G_OPTION_ARG_FILENAME, &options.count,
         "Count in software (default: auto, without CPU counters or --events)", "auto|on|off"},
        {"sample", 0, 0, G_OPTION_ARG_FILENAME, &options.sample,
         "Sample after so much CPU time (default: 10ms, or 4ms when counting; 0 for none)",
         "INTERVAL"},
        {"backtrace", 0, 0, G_OPTION_ARG_NONE, &options.backtrace,
         "Record the call stacks of samples and calls"},
        {"keep", 0, 0, G_OPTION_ARG_NONE, &options.keep, "Keep the folder of raw records"},
        {"merge", 0, 0, G_OPTION_ARG_FILENAME, &options.merge,
         "Run nothing: make the trace of a folder that was left", "FOLDER"},
        {"skip-bad-records", 0, 0, G_OPTION_ARG_NONE, &options.skip_bad_records,
         "End a thread where its file is damaged"},
        {NULL},
    };
    if (!cli_parse(cli, &usage, entries, NULL, error))
        return false;
    if ((cli->argc > 1) == (options.merge != NULL))
        return fail_usage(error, options.merge ? "--merge takes no command" : "missing COMMAND");
    cli->job->skip_bad_records = options.skip_bad_records;
    if (!options.output)
        options.output = name_trace(cli, &options);
    if (!g_str_has_suffix(options.output, ".prv") && !g_str_has_suffix(options.output, ".prv.gz"))
        return fail_usage(error, "the name of the trace must end in .prv or .prv.gz");
    if (!destination_check(options.output, error))
        return false;
    return options.merge ? merge(cli->job, options.merge, options.output, error)
                         : record(cli, &options, error);
}
