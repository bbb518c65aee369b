#include "label/label.h"
#include "analysis/study.h"
#include "cli/commands.h"
#include "paraver/run_menu.h"

bool command_label(Cli *cli, GError **error)
{
    static const Usage usage = {
        "TRACE",
        "Writes the trace with roofline events at the start of each burst, with its .pcf, its\n"
        ".row and views that open in any Paraver, and prints their paths.",
        "prvroof label run.prv --roofs MN5_roofline.csv -o labelled.prv",
        1,
        1,
        true};
    g_autofree char *path = NULL;
    gboolean only_labels = FALSE, csv = FALSE;
    g_auto(RooflineOptions) options = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
         "A name in .prv or .prv.gz (default: TRACE.carm.prv)", "OUT.prv"},
        {"only-labels", 0, 0, G_OPTION_ARG_NONE, &only_labels, "Leave the other records out"},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "Also write CSV windows, beside the output"},
        {NULL},
    };
    if (!cli_parse(cli, &usage, entries, options_group(&options, OPTIONS_ROOFS | OPTIONS_BURSTS),
                   error))
        return false;
    LabelOptions choices = (only_labels ? LABEL_ONLY_LABELS : 0) | (csv ? LABEL_WITH_CSV : 0) |
                           (path ? LABEL_NAMED_BY_USER : 0);
    if (!path)
        path = label_default_path(cli->argv[1]);
    if (!g_str_has_suffix(path, ".prv") && !g_str_has_suffix(path, ".prv.gz"))
        return fail_usage(error, "Paraver opens only names in .prv or .prv.gz, not '%s'", path);

    if (!options.by)
        options.by = g_strdup(BY_NOTHING);

    g_autoptr(Study) study = study_open(cli->job, cli->argv[1], &options, error);
    if (!study)
        return false;
    study->trace->wants.origins = true;
    g_autoptr(Points) points = study_take_points(study, &options, error);
    if (!points)
        return false;
    if (!study->roofline->roofs && study->roofline->counters->flops_mask)
        job_note(cli->job, "no roofs, so no roof or distance labels: %s", ROOFLINE_NO_ROOFS_ADVICE);
    roofline_note_split_counters(study->roofline);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    if (!label_save(points, path, choices, written, error))
        return false;

    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < written->len; i++) {
        if (run_menu_is_parent())
            run_menu_announce(text, written->pdata[i], false);
        else
            g_string_append_printf(text, "%s\n", (char *)written->pdata[i]);
    }
    if (study->roofline->roofs) {
        g_autofree char *row = roof_row_describe(study->roofline->roofs->row);
        job_note(cli->job, "roofs of %s: %s", study->roofline->machine->name, row);
    }
    return cli_print(cli, text, error);
}
