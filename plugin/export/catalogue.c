#include "export/catalogue.h"

#include "base/escape.h"
#include "roofline/metrics.h"
#include "run/counted.h"
#include "run/extrae.h"
#include "run/names.h"
#include "trace/pcf_list.h"

#include <fnmatch.h>
#include <inttypes.h>

typedef struct {
    TypeRange types;
    EventUse use;
} KnownTypes;

/* The first that holds a type decides. USE_NONE is for what describes a call, and is not one. */
static const KnownTypes known_types[] = {
    {{EVENT_NEW_OPENMP_PARALLEL, EVENT_NEW_OPENMP_PARALLEL}, USE_NESTING},
    {{EVENT_NEW_OPENMP_FUNCTION, EVENT_NEW_OPENMP_FUNCTION}, USE_NESTING},
    {{EVENT_NEW_OPENMP_TASK_FUNCTION, EVENT_NEW_OPENMP_TASK_FUNCTION}, USE_NESTING},
    {{EVENT_SAMPLED_FUNCTION, 39999999}, USE_NONE},
    {{EVENT_FIRST_COUNTER, EVENT_LAST_PRESET_COUNTER}, USE_COUNT},
    {{EVENT_FIRST_NATIVE_COUNTER, EVENT_LAST_NATIVE_COUNTER}, USE_COUNT},
    {{EVENT_FIRST_COUNTER, EVENT_LAST_COUNTER}, USE_LEVEL}, /* absolute and uncore counters */
    {{EVENT_MPI_POINT_TO_POINT, EVENT_MPI_IO}, USE_REPLACING},
    {{EVENT_OPENMP_PARALLEL, EVENT_OPENMP_PARALLEL}, USE_NESTING},
    {{EVENT_OPENMP_FUNCTION, 60000020}, USE_NESTING}, /* then user and pthread functions */
    {{EVENT_OPENMP_TASK_FUNCTION, EVENT_OPENMP_TASK_FUNCTION}, USE_NESTING},
    {{60000100, 60000199}, USE_NONE}, /* their source lines */
    {{70000000, 89999999}, USE_NONE}, /* callers */
    {{LABEL_FIRST_TYPE + METRIC_ROOF, LABEL_FIRST_TYPE + METRIC_ROOF}, USE_REPLACING},
    {{LABEL_FIRST_TYPE, LABEL_LAST_TYPE}, USE_LEVEL},
    {{EVENT_LIBRARY_CALL, EVENT_LIBRARY_CALL}, USE_NESTING},
    {{EVENT_OFF_CPU, EVENT_OFF_CPU}, USE_REPLACING},
    {{EVENT_MPI_MISSES, EVENT_MPI_MISSES}, USE_COUNT},
    {{EVENT_FIRST_CALL_COUNT, EVENT_LAST_CALL_COUNT}, USE_COUNT},
    {{EVENT_FIRST_COUNTED, EVENT_KERNEL_NS}, USE_COUNT},
    {{EVENT_LIBRARY_CALL, EVENT_LAST_RECORDED},
     USE_NONE}, /* arguments, samples, loops and callers */
};

static const TypeRange extrae_types = {EVENT_SAMPLED_FUNCTION, 89999999};

typedef struct {
    char *text;
    bool has_matched;
} Pattern;

const char *track_name(TrackKind track)
{
    return (const char *[]){"calls", "states", "roofline"}[track];
}

static bool range_holds(TypeRange range, int64_t type)
{
    return type >= range.first && type <= range.last;
}

static bool is_label(int64_t type)
{
    return range_holds((TypeRange){LABEL_FIRST_TYPE, LABEL_LAST_TYPE}, type);
}

static bool starts_with_any(const char *label, const char *const *words)
{
    for (; label && *words; words++)
        if (g_ascii_strncasecmp(label, *words, strlen(*words)) == 0)
            return true;
    return false;
}

static EventUse type_use(const Pcf *pcf, int64_t type)
{
    static const char *const endings[] = {"End", "Outside", "Close", "Exit", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(known_types); i++)
        if (range_holds(known_types[i].types, type))
            return known_types[i].use;
    if (range_holds(extrae_types, type))
        return starts_with_any(pcf_value_label(pcf, type, 0), endings) ? USE_REPLACING : USE_NONE;
    const PcfType *declared = pcf_type(pcf, type);
    return declared && pcf_has_values(declared) ? USE_REPLACING : USE_LEVEL;
}

void catalogue_want(Trace *trace)
{
    trace->wants.states = trace->wants.messages = true;
    trace_want_types(trace, 0, extrae_types.first - 1);
    trace_want_types(trace, extrae_types.last + 1, INT64_MAX);
    for (size_t i = 0; i < G_N_ELEMENTS(known_types); i++)
        if (known_types[i].use != USE_NONE)
            trace_want_types(trace, known_types[i].types.first, known_types[i].types.last);
    for (unsigned i = 0; i < trace->pcf->types->len; i++) {
        int64_t type = ((const PcfType *)trace->pcf->types->pdata[i])->type;
        if (range_holds(extrae_types, type) && type_use(trace->pcf, type) == USE_REPLACING)
            trace_want_types(trace, type, type);
    }
}

/* Whether --events takes something that goes by any of these names. */
static bool is_asked_for(const Catalogue *catalogue, const char *const *names)
{
    bool asked = catalogue->private.patterns->len == 0;
    for (unsigned i = 0; i < catalogue->private.patterns->len; i++) {
        Pattern *pattern = catalogue->private.patterns->pdata[i];
        for (const char *const *name = names; *name; name++)
            if (g_ascii_strcasecmp(pattern->text, *name) == 0 ||
                fnmatch(pattern->text, *name, FNM_CASEFOLD) == 0)
                asked = pattern->has_matched = true;
    }
    return asked;
}

static char *plain_text(const char *text)
{
    GString *plain = g_string_new(NULL);
    escape_plain(plain, text);
    return g_string_free(plain, FALSE);
}

static char *type_title(const Pcf *pcf, int64_t type)
{
    const PcfType *declared = pcf_type(pcf, type);
    return declared && *declared->label ? plain_text(declared->label)
                                        : g_strdup_printf("Event %" PRId64, type);
}

/* "PAPI_TOT_INS [Instr completed]" and "(PAPI_TOT_INS) Instr completed" give "PAPI_TOT_INS". */
static char *counter_name(const Catalogue *catalogue, const char *title, EventUse use, int64_t type)
{
    const char *word = title + (*title == '(');
    bool is_shortened = use == USE_COUNT && pcf_type(catalogue->private.trace->pcf, type);
    g_autofree char *name = is_shortened ? g_strndup(word, strcspn(word, " )")) : g_strdup(title);
    return g_hash_table_contains(catalogue->private.counter_names, name)
               ? g_strdup_printf("%s (%" PRId64 ")", name, type)
               : g_steal_pointer(&name);
}

static void plan_counter(Catalogue *catalogue, TypeExport *plan, int64_t type)
{
    const PcfType *declared = pcf_type(catalogue->private.trace->pcf, type);
    g_autofree char *title = type_title(catalogue->private.trace->pcf, type);
    g_autofree char *name = counter_name(catalogue, title, plan->use, type);
    g_autofree char *number = g_strdup_printf("%" PRId64, type);
    const char *kind = is_label(type) ? track_name(TRACK_ROOFS) : "counters";
    if (!is_asked_for(catalogue, (const char *[]){name, title, number, kind, NULL})) {
        plan->use = USE_NONE;
        return;
    }
    plan->counter = catalogue->counters->len;
    CounterName counter = {g_steal_pointer(&name), g_steal_pointer(&title), plan->use,
                           declared ? declared->precision : 0};
    g_array_append_val(catalogue->counters, counter);
    g_hash_table_add(catalogue->private.counter_names, counter.name);
}

static void plan_slots(Catalogue *catalogue)
{
    const Trace *trace = catalogue->private.trace;
    g_autoptr(GArray) types = trace_list_types(trace);
    for (unsigned i = 0; i < types->len; i++) {
        int64_t type = g_array_index(types, int64_t, i);
        int slot = trace_slot(trace, type);
        if (slot == TRACE_NO_SLOT)
            continue;
        TypeExport *plan = &catalogue->slots[slot];
        *plan =
            (TypeExport){type_use(trace->pcf, type), is_label(type) ? TRACK_ROOFS : TRACK_CALLS};
        if (plan->use == USE_COUNT || plan->use == USE_LEVEL)
            plan_counter(catalogue, plan, type);
    }
}

/* Takes the region's strings. */
static void add_region(Catalogue *catalogue, TypeExport *plan, int64_t value, SliceName region,
                       const char *number)
{
    const char *names[] = {region.name, region.category, track_name(plan->track), number, NULL};
    bool is_taken = is_asked_for(catalogue, names);
    intmap_set(&plan->regions, value, is_taken ? catalogue->regions->len : CATALOGUE_LEFT_OUT);
    g_array_append_val(catalogue->regions, region);
    g_array_set_size(catalogue->regions, catalogue->regions->len - !is_taken);
}

static void name_state(Catalogue *catalogue, uint32_t state)
{
    const char *label = pcf_state_label(catalogue->private.trace->pcf, state);
    SliceName region = {label ? plain_text(label) : g_strdup_printf("State %u", state),
                        g_strdup("State")};
    add_region(catalogue, &catalogue->states, state, region, NULL);
}

static void name_value(Catalogue *catalogue, int slot, int64_t value)
{
    const Pcf *pcf = catalogue->private.trace->pcf;
    int64_t type = g_array_index(catalogue->private.trace->slot_types, int64_t, slot);
    const char *label = pcf_value_label(pcf, type, value);
    SliceName region = {NULL, type_title(pcf, type), event_is_mpi_call(type)};
    g_autofree char *whole = label ? name_of_function(label) : NULL;
    region.name = !label ? g_strdup_printf("%s %" PRId64, region.category, value)
                  : g_ascii_strcasecmp(label, "Begin") == 0 ? g_strdup(region.category)
                                                            : plain_text(whole);
    g_autofree char *number = g_strdup_printf("%" PRId64, type);
    add_region(catalogue, &catalogue->slots[slot], value, region, number);
}

static void name_regions(Catalogue *catalogue, const Thread *thread)
{
    for (size_t i = 0; i < thread->states.count; i++)
        if (intmap_get(&catalogue->states.regions, thread->states.at[i].state) == INTMAP_ABSENT)
            name_state(catalogue, thread->states.at[i].state);
    for (size_t i = 0; i < thread->events.count; i++) {
        Event event = thread->events.at[i];
        const TypeExport *plan = &catalogue->slots[event.slot];
        if (!use_makes_slices(plan->use))
            continue;
        int64_t value = event_value(thread, event);
        if (value != 0 && intmap_get(&plan->regions, value) == INTMAP_ABSENT)
            name_value(catalogue, event.slot, value);
    }
}

static void pattern_free(void *pattern)
{
    g_free(((Pattern *)pattern)->text);
    g_free(pattern);
}

static GPtrArray *parse_patterns(const char *events)
{
    GPtrArray *patterns = g_ptr_array_new_with_free_func(pattern_free);
    g_auto(GStrv) words = g_strsplit(events ? events : "", ",", -1);
    for (char **word = words; *word; word++) {
        Pattern *pattern = g_new0(Pattern, 1);
        pattern->text = g_strdup(g_strstrip(*word));
        g_ptr_array_add(patterns, pattern);
    }
    return patterns;
}

static bool check_patterns(const Catalogue *catalogue, GError **error)
{
    /* A kind is a good name even in a trace that has none of it. */
    is_asked_for(catalogue, (const char *[]){"calls", "states", "roofline", "counters", NULL});
    for (unsigned i = 0; i < catalogue->private.patterns->len; i++) {
        const Pattern *pattern = catalogue->private.patterns->pdata[i];
        if (!pattern->has_matched)
            return fail(error, "%s: no state, call or counter matches '%s' of --events",
                        catalogue->private.trace->path, pattern->text);
    }
    return true;
}

static void region_clear(void *data)
{
    SliceName *region = data;
    g_free(region->name);
    g_free(region->category);
}

static void counter_clear(void *data)
{
    CounterName *counter = data;
    g_free(counter->name);
    g_free(counter->description);
}

Catalogue *catalogue_new(const Trace *trace, const char *events, GError **error)
{
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){g_new0(TypeExport, trace->slot_types->len),
                             {USE_REPLACING, TRACK_STATES},
                             g_array_new(FALSE, FALSE, sizeof(SliceName)),
                             g_array_new(FALSE, FALSE, sizeof(CounterName)),
                             .private.trace = trace,
                             .private.patterns = parse_patterns(events),
                             .private.counter_names = g_hash_table_new(g_str_hash, g_str_equal)};
    g_array_set_clear_func(catalogue->regions, region_clear);
    g_array_set_clear_func(catalogue->counters, counter_clear);
    catalogue->has_messages = is_asked_for(catalogue, (const char *[]){"messages", NULL});
    plan_slots(catalogue);
    for (uint32_t thread = 0; thread < trace->header->thread_count; thread++)
        name_regions(catalogue, &trace->threads[thread]);
    if (check_patterns(catalogue, error))
        return catalogue;
    catalogue_free(catalogue);
    return NULL;
}

void catalogue_free(Catalogue *catalogue)
{
    for (unsigned i = 0; i < catalogue->private.trace->slot_types->len; i++)
        intmap_clear(&catalogue->slots[i].regions);
    intmap_clear(&catalogue->states.regions);
    g_free(catalogue->slots);
    g_array_unref(catalogue->regions);
    g_array_unref(catalogue->counters);
    g_ptr_array_unref(catalogue->private.patterns);
    g_hash_table_unref(catalogue->private.counter_names);
    g_free(catalogue);
}
