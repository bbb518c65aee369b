#include "label/names.h"

#include "base/textfile.h"

#include <string.h>

bool label_is_earlier(const Trace *trace, int64_t type)
{
    const PcfType *declared =
        type >= LABEL_FIRST_TYPE && type <= LABEL_LAST_TYPE ? pcf_type(trace->pcf, type) : NULL;
    return declared && g_str_has_prefix(declared->label, "CARM ");
}

bool label_check_types(const Roofline *roofline, GError **error)
{
    const Trace *trace = roofline->trace;
    for (MetricId id = 0; id < METRIC_LABEL_COUNT; id++) {
        const Metric *metric = metric_get(id);
        int type = LABEL_FIRST_TYPE + (int)id;
        if (roofline_has_metric(roofline, id) && !label_is_earlier(trace, type) &&
            (trace_has_type(trace, type) || pcf_type(trace->pcf, type)))
            return fail(error,
                        "%s: has its own events of type %d, which is that of the label '%s'; "
                        "'prvroof paraver' shows the same metrics without labels",
                        trace->path, type, metric->function);
    }
    return true;
}

/* Whether a line under EVENT_TYPE, "GRADIENT TYPE LABEL", declares a label. */
static bool declares_label(const Trace *trace, const char *line)
{
    char *type;
    g_ascii_strtoull(line, &type, 10);
    return label_is_earlier(trace, g_ascii_strtoll(type, NULL, 10));
}

/* Copies all but the label types, and the sections that they leave without a type. */
static void copy_other_names(const Trace *trace, TextFile *file, GString *out)
{
    size_t section_start = 0;
    bool in_types = false, has_label = false, has_other = false;
    for (char *line = ""; line;) {
        line = textfile_next_line(file);
        const char *text = line ? line + strspn(line, " \t") : "END";
        if (g_ascii_isupper(*text) && !g_str_has_prefix(text, "PRECISION")) {
            in_types = g_str_has_prefix(text, "EVENT_TYPE");
            if (!g_str_has_prefix(text, "VALUES")) {
                section_start =
                    g_string_truncate(out, has_label && !has_other ? section_start : out->len)->len;
                has_label = has_other = false;
            }
        } else if (in_types && g_ascii_isdigit(*text)) {
            bool is_label = declares_label(trace, text);
            has_label |= is_label;
            has_other |= !is_label;
            if (is_label)
                continue;
        }
        if (line)
            g_string_append_c(g_string_append(out, line), '\n');
    }
    while (out->len > 0 && g_ascii_isspace(out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
}

GString *label_names_new(const Roofline *roofline, GError **error)
{
    g_autoptr(TextFile) file =
        textfile_open(roofline->trace->job, roofline->trace->pcf->path, error);
    if (!file)
        return NULL;
    GString *out = g_string_new(NULL);
    copy_other_names(roofline->trace, file, out);
    g_string_append_c(out, '\n');
    for (MetricId id = 0; id < METRIC_LABEL_COUNT; id++) {
        const Metric *metric = metric_get(id);
        if (!roofline_has_metric(roofline, id))
            continue;
        g_string_append_printf(out, "\n\nEVENT_TYPE\n0    %d    %s\n", LABEL_FIRST_TYPE + id,
                               metric->function);
        if (metric->codes)
            g_string_append(out, "VALUES\n");
        else
            g_string_append_printf(out, "PRECISION %d\n", LABEL_DECIMALS);
        for (unsigned code = 0; code < metric->code_count; code++)
            g_string_append_printf(out, "%u    %s\n", code, metric->codes[code].name);
    }
    return g_string_append_c(out, '\n');
}
