#include "cli/roofs_measure.h"

#ifdef HAVE_HWLOC

#include "base/output.h"
#include "base/paths.h"
#include "base/quantity.h"
#include "measure/results.h"

#include <string.h>

enum {
    ROUNDS_DEFAULT = 6,
    CACHE_KIB_MIN = 8,
};

static const char file_suffix[] = "_roofline.csv";

static const Usage usage = {
    .arguments = "",
    .summary = "Measures this machine's bandwidths and peaks, and adds them to its roofs file.",
    .example = "prvroof roofs measure --name mycluster\n"
               "prvroof roofs measure --isa avx512 --threads 1,14,56 -o node_roofline.csv",
};

typedef struct {
    SurveyChoices choices;
    char *name, *path, *caches;
} Options;

static void options_clear(Options *options)
{
    g_free(options->choices.isas);
    g_free(options->choices.precisions);
    g_free(options->choices.ratios);
    g_free(options->choices.threads);
    g_free(options->name);
    g_free(options->path);
    g_free(options->caches);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse_options(Cli *cli, Options *options, GError **error)
{
    SurveyChoices *choices = &options->choices;
    const GOptionEntry entries[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &options->name,
         "The machine's name, for --roofs (default: from the CPU's model)", "NAME"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->path,
         "Add to FILE (default: NAME_roofline.csv in your data folder)", "FILE"},
        {"isa", 0, 0, G_OPTION_ARG_FILENAME, &choices->isas,
         "Of scalar, sse, avx2, avx512, neon (default: all that the CPU has)", "LIST"},
        {"precision", 0, 0, G_OPTION_ARG_FILENAME, &choices->precisions,
         "Of dp, sp (default: both)", "LIST"},
        {"load-store", 0, 0, G_OPTION_ARG_FILENAME, &choices->ratios,
         "Of 1:0, 4:1, 2:1, 1:1, 0:1 (the default), 3:1, 1:2, 1:3", "LIST"},
        {"threads", 0, 0, G_OPTION_ARG_FILENAME, &choices->threads,
         "Thread counts (default: 1,cores)", "LIST"},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &choices->rounds,
         "Keep the best of N rounds (default: 6)", "N"},
        {"caches", 0, 0, G_OPTION_ARG_FILENAME, &options->caches,
         "The sizes of one cache of each level, such as 64K,1M,32M", "L1,L2[,L3]"},
        {NULL},
    };
    return cli_parse(cli, &usage, entries, NULL, error);
}

static bool set_caches(Host *host, const char *list, GError **error)
{
    if (!list)
        return host->cache_bytes[0] > 0 ||
               fail(error, "this system does not tell its cache sizes; give them with --caches");
    g_auto(GStrv) sizes = g_strsplit(list, ",", -1);
    guint count = g_strv_length(sizes);
    if (count < CACHE_LEVELS - 1 || count > CACHE_LEVELS)
        return fail_usage(error, "--caches takes two or three sizes, such as 64K,1M,32M");
    memset(host->cache_bytes, 0, sizeof host->cache_bytes);
    for (guint level = 0; level < count; level++) {
        if (!quantity_parse_size(sizes[level], &host->cache_bytes[level], error))
            return false;
        if (host->cache_bytes[level] < (size_t)CACHE_KIB_MIN << 10)
            return fail_usage(error, "--caches: a cache has at least %dK", CACHE_KIB_MIN);
    }
    return true;
}

/* "Intel(R) Xeon(R) Platinum 8480+" gives "intel-xeon-platinum-8480". */
static char *name_from_model(const char *model)
{
    static const char *const noise[] = {"", "r", "tm", "cpu", "processor", NULL};
    g_autofree char *lower = g_ascii_strdown(model, (gssize)strcspn(model, "@"));
    g_auto(GStrv) words = g_strsplit(g_strcanon(lower, G_CSET_a_2_z G_CSET_DIGITS, ' '), " ", -1);
    GString *name = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (!g_strv_contains(noise, *word))
            g_string_append_printf(name, "%s%s", name->len ? "-" : "", *word);
    return g_string_free(name->len ? name : g_string_append(name, "unnamed"), FALSE);
}

/* All nodes of a cluster share a CPU model, as they share a home, but not a host name. */
static bool choose_file(Options *options, const Host *host, GError **error)
{
    if (!options->name)
        options->name = name_from_model(host->model ? host->model : g_get_host_name());
    if (!*options->name || strpbrk(options->name, "/,\"\n\r"))
        return fail_usage(error, "--name takes a word without slashes, commas or quotes");
    if (options->path)
        return !g_str_has_suffix(options->path, ".gz") ||
               fail_usage(error, "a roofs file cannot be compressed");
    g_autofree char *folder = paths_user_data("carm_results");
    options->path = g_strconcat(folder, "/", options->name, file_suffix, NULL);
    return g_mkdir_with_parents(folder, 0777) == 0 || fail_errno(error, folder, "create");
}

/* Without rows, it only checks that they could be added. */
static bool add_rows(Output *output, const Options *options, const Host *host, const GArray *rows,
                     const Core *core, GError **error)
{
    g_autoptr(GString) csv = results_start(options->path, options->name, host, error);
    if (!csv || !rows)
        return csv != NULL;
    results_append(csv, rows);
    results_set_core(csv, host, core,
                     rows->len > 0 && g_array_index(rows, SurveyRow, 0).threads == 1);
    return output_write(output, csv->str, csv->len, error) && output_commit(output, error);
}

static bool show_rows(const Cli *cli, const char *path, const GArray *rows, const Core *core,
                      GError **error)
{
    if (strcmp(path, "-") == 0)
        return true;
    g_autoptr(Table) table = results_table(rows);
    g_autoptr(GString) text = g_string_new(NULL);
    table_write_text(table, rows->len, text);
    core_describe(core, g_string_append_c(text, '\n'));
    g_string_append_printf(text, "The rows' rates are totals over the threads. Added to:\n%s\n",
                           path);
    return cli_print(cli, text, error);
}

bool command_roofs_measure(Cli *cli, GError **error)
{
    g_auto(Options) options = {.choices.rounds = ROUNDS_DEFAULT};
    if (!parse_options(cli, &options, error))
        return false;
    g_autoptr(Host) host = host_open(error);
    g_autoptr(Survey) survey = host ? survey_plan(host, &options.choices, error) : NULL;
    if (!survey || !set_caches(host, options.caches, error) || !choose_file(&options, host, error))
        return false;
    g_autoptr(Output) output = output_open(cli->job, options.path, error);
    if (!output || !add_rows(output, &options, host, NULL, NULL, error))
        return false;
    Core core;
    g_autoptr(GArray) rows = survey_run(cli->job, host, survey, &core, error);
    return rows && add_rows(output, &options, host, rows, &core, error) &&
           show_rows(cli, options.path, rows, &core, error);
}

#else

bool command_roofs_measure(G_GNUC_UNUSED Cli *cli, GError **error)
{
    return cli_fail_left_out("roofs measure", "hwloc", error);
}

#endif
