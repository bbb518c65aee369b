#include "run/grouping.h"

#include "base/print.h"
#include "base/ranks.h"
#include "run/extrae.h"
#include "run/names.h"
#include "run/run.h"
#include "trace/pcf_list.h"

#include <inttypes.h>
#include <string.h>

/* Two names fit in one key if both are this small, as the numbers that Extrae gives are. */
#define SMALL_NAME_MAX INT32_MAX

static const Grouping named[] = {
    {"function", "user function", GROUP_BY_NESTING, {EVENT_USER_FUNCTION}},
    {"loop", "loop", GROUP_BY_SAMPLE, {EVENT_LOOP}, .has_own_counts = true},
    {"openmp",
     "OpenMP function",
     GROUP_BY_NESTING,
     {EVENT_OPENMP_FUNCTION, EVENT_OPENMP_TASK_FUNCTION, EVENT_NEW_OPENMP_FUNCTION,
      EVENT_NEW_OPENMP_TASK_FUNCTION}},
    {"call", "library call", GROUP_BY_NESTING, {EVENT_LIBRARY_CALL}},
    {"sample", "sampled function", GROUP_BY_SAMPLE, {EVENT_SAMPLED_FUNCTION}},
    {"line", "sampled line", GROUP_BY_SAMPLE, {EVENT_SAMPLED_LINE}},
    {"callsite", "MPI call site", GROUP_BY_CALL_SITE, {EVENT_MPI_CALLER_LINE, EVENT_MPI_CALLER}},
    {"cluster", "cluster", GROUP_BY_LATEST, {EVENT_CLUSTER}},
    {"thread", "thread", GROUP_BY_THREAD},
    {"mpi",
     "MPI call",
     GROUP_BY_NESTING,
     {EVENT_MPI_POINT_TO_POINT, EVENT_MPI_COLLECTIVE, EVENT_MPI_OTHER, EVENT_MPI_ONE_SIDED,
      EVENT_MPI_IO},
     .is_not_running = true},
    {"kernel",
     "GPU kernel",
     GROUP_BY_NESTING,
     {EVENT_CUDA_KERNEL, EVENT_HIP_KERNEL},
     .is_of_gpus = true},
    {"window", "window value", GROUP_BY_WINDOW},
    {0},
};

const Grouping *groupings_named(void)
{
    return named;
}

static bool is_at_some_depth(int64_t type, int64_t top)
{
    return type >= top && type < top + CALLER_DEPTH_MAX;
}

static bool is_line_type(int64_t type)
{
    return is_at_some_depth(type, EVENT_SAMPLED_LINE) ||
           is_at_some_depth(type, EVENT_MPI_CALLER_LINE);
}

static Grouping grouping_of_type(const Trace *trace, int64_t type)
{
    const PcfType *declared = pcf_type(trace->pcf, type);
    Grouping grouping = {
        NULL, declared ? declared->label : "event value", GROUP_BY_NESTING, {type}};
    if (is_at_some_depth(type, EVENT_SAMPLED_FUNCTION) ||
        is_at_some_depth(type, EVENT_SAMPLED_LINE))
        grouping.rule = GROUP_BY_SAMPLE;
    if (is_at_some_depth(type, EVENT_MPI_CALLER) || is_at_some_depth(type, EVENT_MPI_CALLER_LINE))
        grouping.rule = GROUP_BY_CALL_SITE;
    /* ovni writes the top of each stack whenever it changes, and always has this date. */
    if (type == EVENT_CLUSTER ||
        g_str_has_prefix(trace->header->line, "#Paraver (19/01/38 at 03:14)"))
        grouping.rule = GROUP_BY_LATEST;
    return grouping;
}

static bool grouping_parse(Grouping *grouping, const Trace *trace, const char *by, GError **error)
{
    *grouping = (Grouping){BY_NOTHING, "nothing", GROUP_BY_NOTHING};
    if (strcmp(by, BY_NOTHING) == 0)
        return true;
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Grouping *known = named; known->name; known++) {
        g_string_append_printf(names, "%s, ", known->name);
        if (strcmp(by, known->name) == 0 || g_ascii_strcasecmp(by, known->title) == 0) {
            *grouping = *known;
            return true;
        }
    }
    int64_t type = pcf_find_type(trace->pcf, by);
    if (type <= 0)
        return fail_usage(error,
                          "--by takes %sor an event type's number or label; '%s' is none of them",
                          names->str, by);
    *grouping = grouping_of_type(trace, type);
    return true;
}

static void want_types(Trace *trace, const Grouping *grouping)
{
    for (const int64_t *type = grouping->types; *type; type++)
        trace_want_type(trace, *type);
    if (grouping_is_sampled(grouping))
        trace_want_type(trace, EVENT_OFF_CPU);
    if (grouping->has_own_counts)
        trace_want_types(trace, EVENT_LOOP, EVENT_LAST_LOOP_COUNT);
}

bool grouping_want(Trace *trace, const char *by, GError **error)
{
    Grouping grouping;
    if (by && !grouping_parse(&grouping, trace, by, error))
        return false;
    if (by)
        want_types(trace, &grouping);
    trace->wants.states |= by && grouping.is_not_running;
    for (const Grouping *known = named; !by && known->rule != GROUP_BY_THREAD; known++)
        want_types(trace, known);
    return true;
}

/* The cutter closes every type that the .pcf declares, so a type may be there with only zeros. */
static bool has_value(const Trace *trace, const int64_t *types)
{
    g_auto(RegionTypes) kept = region_types_of(trace, types, NESTING_STACKS);
    const Run *run = run_of(trace);
    for (uint32_t i = 0; kept.slots && i < trace->header->thread_count; i++)
        if (run->threads[i].kind != THREAD_UNCORE_READER &&
            thread_has_nonzero(&trace->threads[i], kept.slots))
            return true;
    return false;
}

bool grouping_is_possible(const Grouping *grouping, const Trace *trace, const Window *window)
{
    if (grouping->rule == GROUP_BY_WINDOW)
        return window != NULL;
    if (grouping->rule == GROUP_BY_NOTHING || grouping->rule == GROUP_BY_THREAD)
        return true;
    uint64_t possible = has_value(trace, grouping->types);
    ranks_sum(trace->job, &possible, 1);
    return possible > 0;
}

/* Where each rank loads the program at its own address, Extrae gives a line one value a rank. */
static void find_namesakes(IntMap *firsts, const PcfType *type)
{
    g_autoptr(GArray) values = pcf_list_values(type);
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < values->len; i++) {
        const PcfLabel *value = &g_array_index(values, PcfLabel, i);
        if (value->number <= 0 || value->number > SMALL_NAME_MAX)
            continue;
        uint32_t first = GPOINTER_TO_UINT(g_hash_table_lookup(by_label, value->label));
        if (first)
            intmap_set(firsts, value->number, first);
        else
            g_hash_table_insert(by_label, (char *)value->label, GUINT_TO_POINTER(value->number));
    }
}

static void bind_types(Grouping *grouping)
{
    const Trace *trace = grouping->trace;
    const int64_t *nested =
        grouping_is_sampled(grouping) ? (const int64_t[]){EVENT_OFF_CPU, 0} : grouping->types;
    grouping->region_types = region_types_of(
        trace, nested, grouping->rule == GROUP_BY_NESTING ? NESTING_STACKS : NESTING_REPLACES);
    for (int i = 0; i < GROUPING_NAMES; i++) {
        int64_t type = grouping->types[i];
        const PcfType *declared = type ? pcf_type(trace->pcf, type) : NULL;
        grouping->name_slots[i] = type ? trace_slot(trace, type) : TRACE_NO_SLOT;
        if (declared && is_line_type(grouping->types[0]))
            find_namesakes(&grouping->first_namesakes[i], declared);
    }
}

bool grouping_choose(Grouping *grouping, const Trace *trace, const char *by, const Window *window,
                     GError **error)
{
    if (!by) {
        const Grouping *known = named;
        while (!grouping_is_possible(known, trace, window))
            known++;
        *grouping = *known;
        grouping->is_fallback = known->rule == GROUP_BY_THREAD;
    } else if (!grouping_parse(grouping, trace, by, error)) {
        return false;
    } else if (grouping->rule == GROUP_BY_WINDOW && !window) {
        return fail_usage(error, "--by window needs --window or --window-csv");
    } else if (!grouping_is_possible(grouping, trace, window)) {
        return fail(error, "%s has no events of type %" PRId64 " to group by '%s'", trace->path,
                    grouping->types[0], by);
    }
    grouping->trace = trace;
    grouping->window = window;
    bind_types(grouping);
    return true;
}

void grouping_clear(Grouping *grouping)
{
    region_types_clear(&grouping->region_types);
    for (int i = 0; i < GROUPING_NAMES; i++)
        intmap_clear(&grouping->first_namesakes[i]);
}

static double value_of_region(int64_t region)
{
    double value;
    memcpy(&value, &region, sizeof value);
    return value;
}

static inline int64_t first_namesake(const IntMap *firsts, int64_t value)
{
    uint32_t first = intmap_get(firsts, value);
    return first == INTMAP_ABSENT ? value : first;
}

/* A pair is kept as a negative key. */
int64_t grouping_region_of_names(const Grouping *grouping, const int64_t names[GROUPING_NAMES])
{
    int64_t line = first_namesake(&grouping->first_namesakes[0], names[0]);
    int64_t function = first_namesake(&grouping->first_namesakes[1], names[1]);
    if (function != 0 && ((uint64_t)line | (uint64_t)function) <= SMALL_NAME_MAX)
        return INT64_MIN | function << 32 | line;
    return (line ? line : function) & INT64_MAX;
}

/* The label that the first of the `types` to have one gives the value. */
static char *value_name(const Grouping *grouping, const int64_t *types, int64_t value)
{
    for (; *types; types++) {
        const char *label = pcf_value_label(grouping->trace->pcf, *types, value);
        if (label && *label)
            return is_line_type(*types) ? name_of_line(label) : name_of_function(label);
    }
    return g_strdup_printf("%" PRId64, value);
}

static char *call_site_name(const Grouping *grouping, int64_t region)
{
    int64_t line = region & SMALL_NAME_MAX;
    g_autofree char *function =
        value_name(grouping, grouping->types + 1, region >> 32 & SMALL_NAME_MAX);
    g_autofree char *place = value_name(grouping, (int64_t[]){grouping->types[0], 0}, line);
    return line == 0 || g_str_has_suffix(place, ":0") ? g_steal_pointer(&function)
                                                      : g_strdup_printf("%s (%s)", function, place);
}

static const char *unnamed_name(const Grouping *grouping, int64_t region)
{
    if (region == LOOP_OF_OVERHEAD)
        return "(counting)";
    if (region != 0)
        return region == REGION_START_UP ? "(start-up)" : "(not Running)";
    if (grouping->rule >= GROUP_BY_CALL_SITE)
        return grouping_is_sampled(grouping) ? "(no sample)" : "(no call site)";
    /* A cut loses the entries to the functions that it starts in. */
    return grouping->trace->header->cut_count ? "(outside or unknown)" : "(outside)";
}

char *grouping_region_name(const Grouping *grouping, int64_t region)
{
    char text[PRINT_BYTES_MAX];
    if (grouping->rule == GROUP_BY_NOTHING)
        return g_strdup("(all)");
    if (grouping->rule == GROUP_BY_THREAD) {
        *header_print_thread(grouping->trace->header, text, (uint32_t)region, '.') = '\0';
        return g_strdup(text);
    }
    if (grouping->rule == GROUP_BY_WINDOW) {
        const LegendEntry *entry = window_find_legend(grouping->window, value_of_region(region));
        *print_real(text, value_of_region(region)) = '\0';
        if (!entry || !entry->label)
            return g_strdup(text);
        return entry->first == entry->last ? g_strdup(entry->label)
                                           : g_strdup_printf("%s (%s)", entry->label, text);
    }
    if (region_is_unnamed(grouping, region))
        return g_strdup(unnamed_name(grouping, region));
    return grouping->rule == GROUP_BY_CALL_SITE && region < 0
               ? call_site_name(grouping, region)
               : value_name(grouping, grouping->types, region);
}

int32_t grouping_region_colour(const Grouping *grouping, int64_t region)
{
    const LegendEntry *entry = grouping->rule == GROUP_BY_WINDOW
                                   ? window_find_legend(grouping->window, value_of_region(region))
                                   : NULL;
    return entry ? entry->colour : -1;
}
