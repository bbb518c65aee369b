#include "analysis/hardware.h"

#include "run/extrae.h"
#include "run/family.h"

#include <inttypes.h>
#include <string.h>

enum {
    EVENT_INSTRUCTIONS = 42000050,
    EVENT_CYCLES = 42000059,
};

static int64_t find_type(const Trace *trace, const char *wanted, int64_t usual)
{
    for (guint i = 0; i < trace->pcf->types->len; i++) {
        const PcfType *type = trace->pcf->types->pdata[i];
        bool absolute = false;
        g_autofree char *name = counter_name_from_label(type->label, &absolute);
        if (!absolute && strcmp(name, wanted) == 0)
            return type->type;
    }
    return usual;
}

int64_t hardware_instructions_type(const Trace *trace)
{
    return find_type(trace, "PAPI_TOT_INS", EVENT_INSTRUCTIONS);
}

int64_t hardware_cycles_type(const Trace *trace)
{
    return find_type(trace, "PAPI_TOT_CYC", EVENT_CYCLES);
}

static bool counts_flops(const Family *family, const char *name)
{
    for (guint i = 0; i < family->groups->len; i++) {
        const CounterGroup *group = family->groups->pdata[i];
        if (group->kind == GROUP_FLOPS && family_find_counter(family, group, name) >= 0)
            return true;
    }
    return false;
}

bool hardware_declares_flops(const Trace *trace, bool *declares, GError **error)
{
    g_autoptr(GPtrArray) families = families_load(trace->job, error);
    *declares = false;
    for (guint i = 0; families && i < trace->pcf->types->len; i++) {
        const PcfType *type = trace->pcf->types->pdata[i];
        bool absolute = false;
        g_autofree char *name = counter_name_from_label(type->label, &absolute);
        for (guint j = 0; j < families->len; j++)
            *declares |= counts_flops(families->pdata[j], name);
    }
    return families != NULL;
}

/* `prvroof record` names its software counts. */
static bool is_counter(int64_t type, const char *name)
{
    return event_is_count(type) || g_str_has_prefix(name, "PAPI_") ||
           g_str_has_prefix(name, "PRVROOF_FLOPS") || strcmp(name, "PRVROOF_BYTES") == 0;
}

/* A new string, or NULL if the type is no counter or a running total. */
static char *counter_name(const Trace *trace, int64_t type)
{
    const PcfType *declared = pcf_type(trace->pcf, type);
    bool absolute = false;
    g_autofree char *name = declared ? counter_name_from_label(declared->label, &absolute)
                                     : g_strdup_printf("%" PRId64, type);
    return is_counter(type, name) && !absolute ? g_steal_pointer(&name) : NULL;
}

bool hardware_is_software(const Trace *trace, int64_t type)
{
    const PcfType *declared = pcf_type(trace->pcf, type);
    return declared && g_str_has_prefix(declared->label, "PRVROOF_");
}

void hardware_want_all(Trace *trace)
{
    trace_want_types(trace, EVENT_FIRST_COUNTER, EVENT_LAST_PRESET_COUNTER);
    trace_want_types(trace, EVENT_FIRST_NATIVE_COUNTER, EVENT_LAST_NATIVE_COUNTER);
    for (guint i = 0; i < trace->pcf->types->len; i++) {
        int64_t type = ((const PcfType *)trace->pcf->types->pdata[i])->type;
        g_autofree char *name = counter_name(trace, type);
        if (name || hardware_is_software(trace, type))
            trace_want_type(trace, type);
    }
}

static void hardware_clear(void *counter)
{
    g_free(((Hardware *)counter)->name);
}

GArray *hardware_list(const Trace *trace)
{
    GArray *counters = g_array_new(FALSE, FALSE, sizeof(Hardware));
    g_array_set_clear_func(counters, hardware_clear);
    g_autoptr(GArray) types = trace_list_types(trace);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < types->len; i++) {
        int64_t type = g_array_index(types, int64_t, i);
        g_autofree char *name = counter_name(trace, type);
        if (!name)
            continue;
        Hardware counter = {type, g_hash_table_contains(names, name)
                                      ? g_strdup_printf("%s (%" PRId64 ")", name, type)
                                      : g_strdup(name)};
        g_hash_table_add(names, counter.name);
        g_array_append_val(counters, counter);
    }
    return counters;
}
