#include "base/textfile.h"
#include "cli/commands.h"
#include "record/events.h"
#include "record/extrae_xml.h"
#include "record/verify.h"

/* The advice's sets, split again so that they fit the counters that this CPU really offers. */
static GPtrArray *fit_sets(const Job *job, const PapiModule *papi, const CpuAdvice *cpu)
{
    const char *fault = papi->check_cpu();
    if (fault) {
        job_note(job, "no CPU counters here (%s), so the block could not be tried", fault);
        return g_ptr_array_ref(cpu->sets);
    }
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint i = 0; i < cpu->sets->len; i++) {
        g_autoptr(GPtrArray) parts = events_pack(job, papi, cpu->sets->pdata[i]);
        for (guint j = 0; j < parts->len; j++)
            g_ptr_array_add(sets, g_strdupv(parts->pdata[j]));
    }
    if (sets->len > cpu->sets->len)
        job_note(job, "the counters do not fit in one set here, so Extrae will take turns with %u",
                 sets->len);
    return sets;
}

static void note_caveats(const Job *job, const GPtrArray *caveats)
{
    for (guint i = 0; i < caveats->len; i++)
        job_note(job, "%s", (const char *)caveats->pdata[i]);
}

static bool advise(const Cli *cli, const GPtrArray *families, const char *name, GError **error)
{
    CpuChoice choice;
    g_autoptr(GError) cause = NULL;
    const PapiModule *papi = name ? NULL : events_open_papi(&cause);
    if (name && !events_find_cpu(families, name, &choice, error))
        return false;
    if (!name && !(papi && events_detect_cpu(families, papi, &choice, &cause)))
        return fail(error, "%s; or name the CPU with --cpu", cause->message);
    job_note(cli->job, "for %s (--cpu %s)", choice.cpu->title, choice.cpu->name);
    g_autoptr(GPtrArray) sets =
        papi ? fit_sets(cli->job, papi, choice.cpu) : g_ptr_array_ref(choice.cpu->sets);
    if (sets->len == 0)
        return fail(error, "none of the roofline's counters can be counted on this CPU");
    note_caveats(cli->job, choice.cpu->caveats);
    note_caveats(cli->job, choice.family->caveats);
    g_autoptr(GString) text = g_string_new(NULL);
    extrae_xml_write_counters(sets, text);
    return cli_print(cli, text, error);
}

static bool check(Cli *cli, const GPtrArray *families, const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_enough;
    if (!extrae_xml_check(cli->job, families, path, text, &is_enough, error))
        return false;
    cli->exit_status = is_enough ? 0 : 1;
    return cli_print(cli, text, error);
}

#ifdef HAVE_HWLOC
/* A new vector of the names in all of this CPU's advised sets. */
static char **list_advised(const GPtrArray *families, const PapiModule *papi, GError **error)
{
    CpuChoice choice;
    const char *fault = papi->check_cpu();
    if (fault)
        fail(error, "no CPU counters here (%s); 'prvroof record' counts in software", fault);
    if (fault || !events_detect_cpu(families, papi, &choice, error))
        return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < choice.cpu->sets->len; i++)
        for (char **name = choice.cpu->sets->pdata[i]; *name; name++)
            if (!g_ptr_array_find_with_equal_func(names, *name, g_str_equal, NULL))
                g_ptr_array_add(names, g_strdup(*name));
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}
#endif

static bool verify(Cli *cli, const GPtrArray *families, const char *events, GError **error)
{
#ifdef HAVE_HWLOC
    const PapiModule *papi = events_open_papi(error);
    if (!papi)
        return false;
    g_auto(GStrv) names = events ? text_split_words(events) : list_advised(families, papi, error);
    if (!names)
        return false;
    if (!*names)
        return fail_usage(error, "--events names no counter");
    bool is_right;
    g_autoptr(Table) table = verify_counters(papi, families, names, &is_right);
    g_autoptr(GString) text = g_string_new(NULL);
    table_write_text(table, SIZE_MAX, text);
    cli->exit_status = is_right ? 0 : 1;
    return cli_print(cli, text, error);
#else
    (void)cli, (void)families, (void)events;
    return cli_fail_left_out("--verify", "hwloc", error);
#endif
}

bool command_counters(Cli *cli, GError **error)
{
    static const Usage usage = {
        "",
        "Prints the <counters> block for extrae.xml that puts a trace on the roofline, for this\n"
        "CPU or another. Its caveats go to standard error.",
        "prvroof counters\nprvroof counters --cpu icelake\nprvroof counters --check extrae.xml",
    };
    g_autofree char *cpu = NULL, *path = NULL, *events = NULL;
    gboolean verifies = FALSE;
    const GOptionEntry entries[] = {
        {"cpu", 0, 0, G_OPTION_ARG_FILENAME, &cpu,
         "For this CPU, such as icelake, zen4 or neoverse-v2, without asking PAPI", "NAME"},
        {"check", 0, 0, G_OPTION_ARG_FILENAME, &path,
         "Say what this file lacks; exit 1 unless it gives FLOPs and bytes", "extrae.xml"},
        {"verify", 0, 0, G_OPTION_ARG_NONE, &verifies,
         "Try this CPU's counters on kernels of known work; exit 1 if any is wrong"},
        {"events", 0, 0, G_OPTION_ARG_FILENAME, &events, "With --verify: try these PAPI events",
         "NAME,..."},
        {NULL},
    };
    if (!cli_parse(cli, &usage, entries, NULL, error))
        return false;
    if (cpu && path)
        return fail_usage(error, "--check finds the family from the file, and takes no --cpu");
    if (verifies ? cpu || path : events != NULL)
        return fail_usage(error, verifies ? "--verify tries this CPU, and takes no --cpu or --check"
                                          : "--events needs --verify");
    g_autoptr(GPtrArray) families = families_load(cli->job, 1, error);
    return families && (verifies ? verify(cli, families, events, error)
                        : path   ? check(cli, families, path, error)
                                 : advise(cli, families, cpu, error));
}
