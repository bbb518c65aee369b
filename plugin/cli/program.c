#include "cli/program.h"

#include "cli/abrupt.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    Command run;
    const char *summary;
} Entry;

static const Entry commands[] = {
    {"report", command_report, "the roofline of a trace, by region"},
    {"label", command_label, "write the trace with roofline events, and views for it"},
    {"gui", command_gui, "the interactive roofline, in a browser"},
    {"paraver", command_paraver, "start Paraver with the roofline's semantic functions"},
    {"paramedir", command_paramedir, "paramedir's command line, on this engine"},
    {"info", command_info, "what a trace holds, and which counters it lacks"},
    {"counters", command_counters, "which counters to record on a CPU, as Extrae XML"},
    {"roofs", command_roofs, "list or show machines' roofs, or measure this machine's"},
    {"record", command_record, "record a trace of a program"},
    {"calls", command_calls, "the BLAS, LAPACK and FFTW calls in a recording"},
    {"pop", command_pop, "POP efficiency metrics of one or more runs"},
    {"profile", command_profile, "a flat profile"},
    {"variance", command_variance, "where the same work ran slower"},
    {"export", command_export, "convert a trace for Chrome's viewer or to OTF2"},
};

/* Names under which the program is one command. */
static const Entry aliases[] = {
    {"paramedir", command_paramedir},
    {"Paraver_CARM.py", command_run_menu},
};

static const Entry *find_entry(const Entry *entries, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(entries[i].name, name) == 0)
            return &entries[i];
    return NULL;
}

static void print_help(FILE *to)
{
    fputs("Usage: prvroof COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Puts the bursts of a Paraver trace on the Cache-Aware Roofline Model.\n\n",
          to);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(to, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\nExample:\n  prvroof report run.prv --roofs MN5_roofline.csv\n\n"
          "'prvroof COMMAND --help' lists a command's options.\n",
          to);
}

/* How many letters to add, drop or change, counted up to `limit` + 1. */
static int edit_distance(const char *a, const char *b, int limit)
{
    while (*a && *a == *b)
        a++, b++;
    if (!*a || !*b)
        return (int)MIN(strlen(a) + strlen(b), (size_t)limit + 1);
    if (limit == 0)
        return 1;
    int changed = edit_distance(a + 1, b + 1, limit - 1);
    int dropped = edit_distance(a + 1, b, limit - 1);
    int added = edit_distance(a, b + 1, limit - 1);
    return 1 + MIN(changed, MIN(dropped, added));
}

static void refuse_command(const char *name)
{
    if (!name) {
        print_help(stderr);
        return;
    }
    const char *nearest = g_strrstr(name, ".prv") ? "report" : NULL;
    for (int limit = 0; limit <= 2 && !nearest; limit++)
        for (size_t i = 0; i < G_N_ELEMENTS(commands) && !nearest; i++)
            if (edit_distance(name, commands[i].name, limit) <= limit ||
                (strlen(name) > 2 && g_str_has_prefix(commands[i].name, name)))
                nearest = commands[i].name;
    g_autofree char *message =
        nearest ? g_strdup_printf("'%s' is not a command; did you mean '%s'?", name, nearest)
                : g_strdup_printf("'%s' is not a command; see 'prvroof --help'", name);
    console_say(message);
}

static bool run_command(const Entry *entry, Cli *cli, GError **error)
{
    static const char *const divisible[] = {"report", "label", "pop", "paramedir", NULL};
    if (cli->ranks && !g_strv_contains(divisible, entry->name))
        return fail_usage(error, "only report, label, pop and paramedir run on several ranks");
    bool ok = entry->run(cli, error);
    if (cli->gave_help) {
        g_clear_error(error);
        ok = true;
    }
    if (cli->job) {
        console_detach(cli->job);
        abrupt_watch(NULL);
        job_free(cli->job);
    }
    return ok && ((fflush(stdout) == 0 && !ferror(stdout)) ||
                  fail_errno(error, "standard output", "write"));
}

static int run(const Entry *entry, const char *name, Cli cli)
{
    g_autoptr(GError) error = NULL;
    g_set_prgname(name);
    if (ranks_agree(cli.ranks, run_command(entry, &cli, &error)))
        return cli.exit_status;
    bool is_usage = g_error_matches(error, PRVROOF_ERROR, ERROR_USAGE);
    if (!cli.ranks || cli.ranks->failed_rank == cli.ranks->rank) {
        console_say(error->message);
        if (is_usage)
            fprintf(stderr, "See '%s --help'.\n", g_get_prgname());
    }
    return is_usage ? 2 : 1;
}

int program_run(int argc, char **argv, Ranks *ranks)
{
    abrupt_install();
    g_autofree char *program = g_path_get_basename(argv[0]);
    const Entry *entry = find_entry(aliases, G_N_ELEMENTS(aliases), program);
    if (entry)
        return run(entry, program, (Cli){argc, argv, ranks});
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        puts(PACKAGE_STRING);
        return 0;
    }
    if (argc > 1 && g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        if (argc == 2) {
            print_help(stdout);
            return 0;
        }
        memmove(&argv[1], &argv[2], (size_t)(argc - 2) * sizeof *argv);
        argv[argc - 1] = "--help";
    }
    entry = argc > 1 ? find_entry(commands, G_N_ELEMENTS(commands), argv[1]) : NULL;
    if (!entry) {
        if (!ranks || ranks->rank == 0)
            refuse_command(argv[1]);
        return 2;
    }
    g_autofree char *name = g_strconcat("prvroof ", entry->name, NULL);
    return run(entry, name, (Cli){argc - 1, argv + 1, ranks});
}
