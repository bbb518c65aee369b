/* What to tell people about a trace's counters. */
#include "base/escape.h"
#include "base/print.h"
#include "run/counters.h"

static void append_names(GString *out, char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", names[i]);
}

/* The names in a family's first group of a kind that a full count needs. */
static void append_needed(GString *out, const Family *family, GroupKind kind)
{
    for (unsigned i = 0; i < family->groups->len; i++) {
        const CounterGroup *group = family->groups->pdata[i];
        if (group->kind != kind)
            continue;
        for (unsigned rule = 0; rule < group->count; rule++)
            if (group_missing(group, 0) >> rule & 1)
                g_string_append_printf(out, " %s", group->rules[rule].name);
        return;
    }
}

bool counters_require(const Counters *counters, const Trace *trace, GError **error)
{
    if (counters->flops_mask)
        return true;
    if (!trace->pcf->exists)
        return fail(error, "%s: not found; counters are known only by their labels in the .pcf",
                    trace->pcf->path);
    g_autoptr(GString) advice = g_string_new(NULL);
    for (unsigned i = 0; i < counters->families->len; i++) {
        const Family *family = counters->families->pdata[i];
        const CpuAdvice *cpu = family->cpus->len ? family->cpus->pdata[0] : NULL;
        if (!cpu || cpu->sets->len == 0)
            continue;
        g_string_append_printf(advice, "\n  %s: ", family->title);
        append_names(advice, cpu->sets->pdata[0], g_strv_length(cpu->sets->pdata[0]));
    }
    return fail(error,
                "%s: the trace has no floating-point counters. %s one of these sets:%s\n"
                "'prvroof counters' gives the Extrae XML for a CPU, and 'prvroof record' works "
                "without hardware counters.",
                trace->path,
                trace->header->cut_count
                    ? "If its original has them in one of several sets, cut more; else record"
                    : "Record",
                advice->str);
}

char *counters_describe_width(const Counters *counters)
{
    if (counters->width_rule == WIDTH_NONE)
        return g_strdup("FLOPs and bytes come from the program, not the CPU");
    if (counters->width_rule == WIDTH_COUNTED)
        return g_strdup("bytes = (loads + stores) x the mean width of the FP operations");
    GString *text = g_string_new("bytes = (loads + stores) x ");
    if (counters->bytes_mask == counters->memory_mask)
        text_print(text, print_real, counters->default_width_bytes);
    else
        g_string_append(text, "4 or 8 by precision");
    g_string_append(text, counters->width_rule == WIDTH_GIVEN
                              ? ", from --width"
                              : ", assuming scalar code (--width changes it)");
    return g_string_free(text, FALSE);
}

static void append_missing(GString *out, const GPtrArray *names, const char *what)
{
    if (names->len == 0)
        return;
    g_string_append(out, out->len ? "; " : "");
    append_names(out, (char **)names->pdata, names->len);
    g_string_append_printf(out, ", so %s are a lower bound", what);
}

char *counters_describe_missing(const Counters *counters)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_missing(text, counters->missing_flops, "FLOPs");
    append_missing(text, counters->missing_memory, "bytes");
    if (counters->flops_family && !counters->memory_family) {
        g_string_append(text, text->len ? "; " : "");
        g_string_append(text, "loads and stores, so there is no intensity: record");
        append_needed(text, counters->flops_family, GROUP_MEMORY);
    }
    return text->len ? g_strdup(text->str) : NULL;
}

static json_t *names_json(const GPtrArray *first, const GPtrArray *second)
{
    json_t *names = json_array();
    for (unsigned i = 0; i < first->len + second->len; i++)
        json_array_append_new(
            names,
            escape_json_text(i < first->len ? first->pdata[i] : second->pdata[i - first->len]));
    return names;
}

json_t *counters_to_json(const Counters *counters)
{
    static const char *const rules[] = {"counted", "scalar", "given", "software"};
    json_t *used = json_array();
    for (unsigned i = 0; i < counters->summed_count; i++)
        json_array_append_new(used, escape_json_text(counters->at[i].name));
    return json_pack("{s:o, s:o, s:o, s:s}", "family",
                     escape_json_text(counters->flops_family ? counters->flops_family->name : NULL),
                     "used", used, "missing",
                     names_json(counters->missing_flops, counters->missing_memory), "width_rule",
                     rules[counters->width_rule]);
}
