#include "base/escape.h"
#include "cli/commands.h"
#include "report/profile_report.h"

enum {
    TEXT_ROWS = 25,
};

static const Usage usage = {
    "TRACE",
    "A flat profile: calls, inclusive and exclusive time, imbalance across threads, and counters.",
    "prvroof profile run.prv --by mpi\n"
    "prvroof profile run.prv --by sample --folded | flamegraph.pl >run.svg",
    1,
    1,
    true};

static void write_profile(const Profile *profile, Format format, int top, bool counters,
                          GString *out)
{
    g_autoptr(Table) table =
        profile_table(profile, counters, format == FORMAT_TEXT && top ? (size_t)top : SIZE_MAX);
    g_autoptr(Facts) facts = profile_facts(profile);
    if (format == FORMAT_TEXT) {
        table_write_text(table, top ? (size_t)top : SIZE_MAX, out);
        facts_write_text(facts, g_string_append_c(out, '\n'));
    } else if (format == FORMAT_CSV) {
        table_write_csv(table, out);
    } else {
        g_autoptr(json_t) document =
            json_pack("{s:o, s:o, s:o, s:o}", "trace", escape_json_text(profile->trace->path), "by",
                      escape_json_text(profile->selection->grouping.title), "regions",
                      table_to_json(table), "notes", facts_to_json(facts));
        escape_json_dump(out, document);
    }
}

bool command_profile(Cli *cli, GError **error)
{
    g_autofree char *format_name = NULL;
    g_auto(RooflineOptions) options = {0};
    gboolean folded = FALSE, counters = FALSE;
    int top = TEXT_ROWS;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "text, csv or json", "FORMAT"},
        {"top", 0, 0, G_OPTION_ARG_INT, &top, "Show N rows as text (default 25; 0 for all)", "N"},
        {"counters", 0, 0, G_OPTION_ARG_NONE, &counters, "Show every counter as text too"},
        {"all-states", 0, 0, G_OPTION_ARG_NONE, &options.all_states,
         "Count in all bursts, not only Running ones"},
        {"folded", 0, 0, G_OPTION_ARG_NONE, &folded, "Print stacks for a flame graph instead"},
        {NULL},
    };
    Format format;
    if (!cli_parse(cli, &usage, entries, options_group(&options, OPTIONS_SCOPE | OPTIONS_BY),
                   error) ||
        !format_parse(format_name, &format, error))
        return false;
    if (top < 0)
        return fail_usage(error, "--top takes a number from 0 up");
    if (folded && format_name)
        return fail_usage(error, "--folded is a format of its own; leave out --format");

    g_autoptr(Trace) trace = trace_open(cli->job, cli->argv[1], error);
    if (!trace || !profile_want(trace, &options, error) || !trace_load(trace, error))
        return false;
    g_autoptr(Profile) profile =
        profile_new(trace, &options, counters || format != FORMAT_TEXT, error);
    if (!profile)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    if (folded)
        profile_write_folded(profile, text);
    else
        write_profile(profile, format, top, counters, text);
    return cli_print(cli, text, error);
}
