#include "cli/cli.h"

#include "base/output.h"
#include "base/quantity.h"
#include "base/ranks.h"
#include "cli/abrupt.h"
#include "cli/console.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum {
    MEMORY_MIB_MIN = 64,
};

void cli_start_job(Cli *cli, int workers, size_t memory_bytes)
{
    cli->job = cli->ranks ? job_new_for_rank(cli->ranks, workers, memory_bytes)
                          : job_new(workers, memory_bytes);
    console_attach(cli->job);
    abrupt_watch(cli->job);
}

bool cli_parse_memory(const char *text, size_t *bytes, GError **error)
{
    return quantity_parse_size(text, bytes, error) &&
           (*bytes >= (size_t)MEMORY_MIB_MIN << 20 ||
            fail_usage(error, "--memory must be at least %dM", MEMORY_MIB_MIN));
}

static char *describe_example(const char *example)
{
    g_auto(GStrv) lines = g_strsplit(example, "\n", -1);
    g_autofree char *indented = g_strjoinv("\n  ", lines);
    return g_strdup_printf("Example:\n  %s\n", indented);
}

/* GLib takes "-j 2" but not "-j2". */
static char **split_worker_option(const Cli *cli, const Usage *usage)
{
    GPtrArray *words = g_ptr_array_new();
    bool in_options = !usage->runs_program;
    for (int i = 0; i < cli->argc; i++) {
        char *word = cli->argv[i];
        in_options &= strcmp(word, "--") != 0;
        if (in_options && g_str_has_prefix(word, "-j") && g_ascii_isdigit(word[2])) {
            g_ptr_array_add(words, "-j");
            word += strlen("-j");
        }
        g_ptr_array_add(words, word);
    }
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

/* GLib's own --help would print its ellipsis as '?' in the C locale. */
static void print_help(GOptionContext *context)
{
    g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
    g_auto(GStrv) parts = g_strsplit(help, "…", -1);
    g_autofree char *plain = g_strjoinv("...", parts);
    printf("%s\n", g_strchomp(plain));
}

/* Leaves only the command's name and its arguments in cli->argv. */
static bool take_options(Cli *cli, const Usage *usage, GOptionContext *context, GError **error)
{
    g_autofree char **words = split_worker_option(cli, usage);
    int count = (int)g_strv_length(words);
    g_autoptr(GError) cause = NULL;
    gboolean help = FALSE;
    const GOptionEntry entries[] = {{"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help"},
                                    {NULL}};
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &count, &words, &cause))
        return fail_usage(error, "%s", cause->message);
    if (help) {
        print_help(context);
        cli->gave_help = true;
        return fail_usage(error, "only help was asked for");
    }
    cli->argc = 0;
    bool separator_seen = false;
    for (int i = 0; i < count; i++) {
        if (!separator_seen && strcmp(words[i], "--") == 0 && (i == 1 || !usage->runs_program))
            separator_seen = true;
        else
            cli->argv[cli->argc++] = words[i];
    }
    cli->argv[cli->argc] = NULL;
    if (cli->argc - 1 < usage->least)
        return fail_usage(error, "missing %s", usage->arguments);
    if (usage->most >= 0 && cli->argc - 1 > usage->most)
        return fail_usage(error, "unexpected argument '%s'", cli->argv[usage->most + 1]);
    return true;
}

bool cli_parse(Cli *cli, const Usage *usage, const GOptionEntry *entries, GOptionGroup *group,
               GError **error)
{
    int workers = 0;
    gboolean skip_bad_records = FALSE;
    g_autofree char *memory = NULL;
    const GOptionEntry common[] = {
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &workers, "Use N workers (default: all allowed CPUs)",
         "N"},
        {usage->reads_traces ? "memory" : NULL, 0, 0, G_OPTION_ARG_FILENAME, &memory,
         "Stay under SIZE, such as 4G (default: half the memory)", "SIZE"},
        {"skip-bad-records", 0, 0, G_OPTION_ARG_NONE, &skip_bad_records,
         "Leave out damaged lines, and count them"},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(usage->arguments);
    g_autofree char *example = describe_example(usage->example);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_set_description(context, example);
    g_option_context_set_strict_posix(context, usage->runs_program);
    if (group)
        g_option_context_set_main_group(context, group);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    size_t memory_bytes = 0;
    if (!take_options(cli, usage, context, error) ||
        (memory && !cli_parse_memory(memory, &memory_bytes, error)))
        return false;
    if (workers < 0 || workers > WORKERS_MAX)
        return fail_usage(error, "-j takes a number from 1 to %d", WORKERS_MAX);
    cli_start_job(cli, workers, memory_bytes);
    cli->job->skip_bad_records = skip_bad_records;
    return true;
}

void cli_allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

bool cli_print(const Cli *cli, const GString *text, GError **error)
{
    console_finish(cli->job);
    if (!ranks_check(cli->job, error))
        return false;
    return output_save(cli->job, "-", text, error);
}

bool cli_fail_left_out(const char *what, const char *library, GError **error)
{
    return fail(error, "%s is not in this build: install %s and build again", what, library);
}
