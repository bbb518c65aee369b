#include "run/options.h"

#include "base/csv.h"
#include "base/escape.h"
#include "base/quantity.h"

#include <string.h>

typedef struct {
    OptionKinds kind;
    const char *name;
    const char *argument; /* NULL for a flag */
    size_t offset;
    const char *help;
} Option;

#define AT(field) offsetof(RooflineOptions, field)

static const Option all_options[] = {
    {OPTIONS_ROOFS, "roofs", "ROOFS", AT(roofs),
     "A roofs file, a folder with one, or a machine's name"},
    {OPTIONS_ROOFS, "isa", "ISA", AT(isa), "Take the roofs of scalar, sse, avx2, avx512, neon..."},
    {OPTIONS_ROOFS, "precision", "dp|sp", AT(precision), "Take the roofs of this precision"},
    {OPTIONS_ROOFS, "roof-threads", "N", AT(roof_threads), "Take the roofs measured on N threads"},
    {OPTIONS_ROOFS, "load-store", "L:S", AT(load_store),
     "Take the roofs nearest this ratio, such as 2:1"},
    {OPTIONS_ROOFS, "interleaved", "yes|no", AT(interleaved),
     "Take the roofs with this thread placement"},
    {OPTIONS_ROOFS, "dram-bytes", "N", AT(dram_bytes), "Take the roofs with this DRAM test size"},
    {OPTIONS_ROOFS, "fp-instruction", "NAME", AT(fp_instruction),
     "Take the roofs with this FP instruction"},
    {OPTIONS_ROOFS, "roof-date", "DATE", AT(roof_date), "Take the roofs whose date starts so"},
    {OPTIONS_ROOFS, "whole-machine", NULL, AT(whole_machine),
     "Do not divide the roofs by their threads"},
    {OPTIONS_ROOFS, "family", "NAME", AT(family),
     "Use this counter family, if the trace has several"},
    {OPTIONS_ROOFS, "width", "BYTES", AT(width), "Bytes that a load or store moves"},
    {OPTIONS_ROOFS, "sve-bits", "BITS", AT(sve_bits), "The vector length of an Arm CPU"},
    {OPTIONS_ROOFS, "line-bytes", "BYTES", AT(line_bytes),
     "The cache line's size (default: 64, or A64FX's 256)"},
    {OPTIONS_SCOPE, "begin", "TIME", AT(begin), "Start at this time, such as 2.5s or 300ms"},
    {OPTIONS_SCOPE, "end", "TIME", AT(end), "Stop at this time"},
    {OPTIONS_SCOPE, "threads", "LIST", AT(threads), "Only these threads, such as 1.1.1,1.4-8"},
    {OPTIONS_FILTERS, "min-duration", "TIME", AT(min_duration), "Only bursts at least this long"},
    {OPTIONS_FILTERS, "only-isa", "LIST", AT(only_isa), "Only bursts with FLOPs of these ISAs"},
    {OPTIONS_FILTERS, "only-precision", "LIST", AT(only_precision),
     "Only bursts with FLOPs of these precisions"},
    {OPTIONS_FILTERS, "min-value", "X", AT(min_value),
     "Only bursts whose GFLOP/s and intensity reach X"},
    {OPTIONS_FILTERS, "all-states", NULL, AT(all_states), "Take all bursts, not only Running ones"},
    {OPTIONS_FILTERS, "window", "VIEW.cfg", AT(window),
     "Only where this view's last timeline is not 0"},
    {OPTIONS_FILTERS, "window-csv", "FILE", AT(window_csv),
     "Only where this window from Paraver is not 0"},
    {OPTIONS_BY, "by", "WHAT", AT(by),
     "Regions by function, loop, openmp, call, sample, line, callsite, cluster, mpi, kernel, "
     "thread, window, or "
     "an event type"},
    {0},
};

static void *field_of(const RooflineOptions *options, const Option *option)
{
    return (char *)options + option->offset;
}

/* The option's text, "" for a flag that is on, or NULL. */
static const char *value_of(const RooflineOptions *options, const Option *option)
{
    if (option->argument)
        return *(char **)field_of(options, option);
    return *(gboolean *)field_of(options, option) ? "" : NULL;
}

static void assign(RooflineOptions *options, const Option *option, const char *value)
{
    if (option->argument) {
        char **text = field_of(options, option);
        char *copy = g_strdup(value);
        g_free(*text);
        *text = copy;
    } else {
        *(gboolean *)field_of(options, option) = value != NULL;
    }
}

void options_clear(RooflineOptions *options)
{
    options_copy(options, &(RooflineOptions){0});
}

void options_copy(RooflineOptions *to, const RooflineOptions *from)
{
    for (const Option *option = all_options; option->name; option++)
        assign(to, option, value_of(from, option));
}

RooflineOptions options_of_kinds(const RooflineOptions *options, OptionKinds kinds)
{
    RooflineOptions chosen = {0};
    for (const Option *option = all_options; option->name; option++)
        if (kinds & option->kind)
            memcpy(field_of(&chosen, option), field_of(options, option),
                   option->argument ? sizeof(char *) : sizeof(gboolean));
    return chosen;
}

GOptionGroup *options_group(RooflineOptions *options, OptionKinds kinds)
{
    GOptionGroup *group = g_option_group_new("roofline", "", "", NULL, NULL);
    for (const Option *option = all_options; option->name; option++) {
        const GOptionEntry entries[] = {
            {option->name, 0, 0, option->argument ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
             field_of(options, option), option->help, option->argument},
            {NULL},
        };
        if (kinds & option->kind)
            g_option_group_add_entries(group, entries);
    }
    return group;
}

bool options_set(RooflineOptions *options, const char *name, const char *value)
{
    for (const Option *option = all_options; option->name; option++)
        if (strcmp(option->name, name) == 0) {
            assign(options, option, value);
            return true;
        }
    return false;
}

void options_write(const RooflineOptions *options, GString *out)
{
    for (const Option *option = all_options; option->name; option++) {
        const char *value = value_of(options, option);
        if (value)
            g_string_append_printf(out, " --%s", option->name);
        if (value && option->argument)
            escape_shell(g_string_append_c(out, ' '), value);
    }
}

bool options_read_environment(RooflineOptions *options, GError **error)
{
    const char *text = g_getenv("PRVROOF_OPTIONS");
    if (!text)
        return true;
    g_autofree char *command = g_strconcat("prvroof ", text, NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_main_group(context, options_group(options, OPTIONS_ROOFS));
    if (!g_shell_parse_argv(command, NULL, &words, &cause) ||
        !g_option_context_parse_strv(context, &words, &cause))
        return fail(error, "PRVROOF_OPTIONS: %s", cause->message);
    return !words[1] || fail(error, "PRVROOF_OPTIONS: '%s' is not an option", words[1]);
}

bool option_number(const char *name, const char *text, double least, double most, double *number,
                   GError **error)
{
    return !text || (csv_number(text, number) && *number >= least && *number <= most) ||
           fail_usage(error, "--%s takes a number from %.0f to %.0f, not '%s'", name, least, most,
                      text);
}

bool option_time(const char *name, const char *text, int64_t *time_ns, GError **error)
{
    if (!text || quantity_parse_time(text, time_ns, error))
        return true;
    g_prefix_error(error, "--%s: ", name);
    return false;
}
