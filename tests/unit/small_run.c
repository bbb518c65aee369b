#include "small_run.h"

/* Keeps results reachable for the leak checker. */
static GPtrArray *kept;

const Roofline *model_try(const char *labels, const char *records, RooflineOptions options,
                          GError **error)
{
    g_autoptr(GString) pcf = g_string_new("EVENT_TYPE\n");
    g_auto(GStrv) names = g_strsplit(labels, "|", -1);
    for (int i = 0; names[i]; i++)
        g_string_append_printf(pcf, "7 %d %s\n", 42000001 + i, names[i]);
    g_autofree char *prv = g_strconcat("#Paraver (1):1_ns:0:1:1(1:1)\n", records, NULL);
    kept = kept ? kept : g_ptr_array_new();
    Trace *trace = fixture_trace(prv, pcf->str);
    g_ptr_array_add(kept, trace);
    if (!roofline_want(trace, &options, error) || !trace_load(trace, error))
        return NULL;
    Roofline *roofline = roofline_new(trace, &options, NULL, error);
    g_ptr_array_add(kept, roofline);
    for (size_t i = 0; roofline && i < roofline->regions.count; i++)
        g_ptr_array_add(kept, roofline->regions.at[i].name);
    return roofline;
}

const Roofline *model(const char *labels, const char *records, RooflineOptions options)
{
    const Roofline *roofline;
    assert_ok(roofline = model_try(labels, records, options, &error));
    return roofline;
}

const Region *model_burst(const char *labels, const char *counts, RooflineOptions options)
{
    g_autoptr(GString) records = g_string_new(AT "0:42000001:0\n" AT "1000");
    g_auto(GStrv) values = g_strsplit(counts, "|", -1);
    for (int i = 0; values[i]; i++)
        g_string_append_printf(records, ":%d:%s", 42000001 + i, values[i]);
    return &model(labels, records->str, options)->total;
}

const Region *model_region(const Roofline *roofline, const char *name)
{
    for (size_t i = 0; i < roofline->regions.count; i++)
        if (strcmp(roofline->regions.at[i].name, name) == 0)
            return &roofline->regions.at[i];
    cr_assert_fail("there is no region %s", name);
    return NULL;
}
