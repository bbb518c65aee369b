#include "run/grouping.h"

#include "base/print.h"
#include "base/ranks.h"
#include "run/extrae.h"

#include <inttypes.h>
#include <string.h>

/* Two names fit in one key if both are this small, as the numbers that Extrae gives are. */
#define SMALL_NAME_MAX INT32_MAX

static const Grouping named[] = {
    {"function", "user function", GROUP_BY_NESTING, {EVENT_USER_FUNCTION}},
    {"openmp",
     "OpenMP function",
     GROUP_BY_NESTING,
     {EVENT_OPENMP_FUNCTION, EVENT_OPENMP_TASK_FUNCTION}},
    {"call", "library call", GROUP_BY_NESTING, {EVENT_LIBRARY_CALL}},
    {"sample", "sampled function", GROUP_BY_ENDING, {EVENT_SAMPLED_FUNCTION}, true},
    {"callsite", "MPI call site", GROUP_BY_ENDING, {EVENT_MPI_CALLER_LINE, EVENT_MPI_CALLER}},
    {"cluster", "cluster", GROUP_BY_LATEST, {EVENT_CLUSTER}},
    {"thread", "thread", GROUP_BY_THREAD},
    {"window", "window value", GROUP_BY_WINDOW},
    {0},
};

const Grouping *groupings_named(void)
{
    return named;
}

/* Samples and callers have one type for each depth of the stack. */
static Grouping grouping_of_type(const Trace *trace, int64_t type)
{
    const PcfType *declared = pcf_type(trace->pcf, type);
    Grouping grouping = {
        NULL, declared ? declared->label : "event value", GROUP_BY_NESTING, {type}};
    grouping.is_sampled = type >= EVENT_SAMPLED_FUNCTION && type < EVENT_SAMPLED_LINE + 100;
    if (grouping.is_sampled || (type >= EVENT_MPI_CALLER && type < EVENT_MPI_CALLER + 99) ||
        (type >= EVENT_MPI_CALLER_LINE && type < EVENT_MPI_CALLER_LINE + 99))
        grouping.rule = GROUP_BY_ENDING;
    if (type == EVENT_CLUSTER)
        grouping.rule = GROUP_BY_LATEST;
    return grouping;
}

static bool grouping_parse(Grouping *grouping, const Trace *trace, const char *by, GError **error)
{
    *grouping = (Grouping){BY_NOTHING, "nothing", GROUP_BY_NOTHING};
    if (strcmp(by, BY_NOTHING) == 0)
        return true;
    for (const Grouping *known = named; known->name; known++)
        if (strcmp(by, known->name) == 0 || g_ascii_strcasecmp(by, known->title) == 0) {
            *grouping = *known;
            return true;
        }
    int64_t type = pcf_find_type(trace->pcf, by);
    if (type <= 0)
        return fail_usage(error,
                          "--by takes function, openmp, call, sample, callsite, cluster, thread, "
                          "window, or an event type's number or label; '%s' is none of them",
                          by);
    *grouping = grouping_of_type(trace, type);
    return true;
}

static void want_types(Trace *trace, const Grouping *grouping)
{
    for (int i = 0; i < BURST_NAMES && grouping->types[i]; i++)
        trace_want_type(trace, grouping->types[i]);
}

bool grouping_want(Trace *trace, const char *by, GError **error)
{
    Grouping grouping;
    if (by && !grouping_parse(&grouping, trace, by, error))
        return false;
    if (by)
        want_types(trace, &grouping);
    for (const Grouping *known = named; known->name && !by; known++)
        want_types(trace, known);
    return true;
}

/* The cutter closes every type that the .pcf declares, so a type may be there with only zeros. */
static bool has_value(const Trace *trace, int64_t type)
{
    int slot = type && trace_has_type(trace, type) ? trace_slot(trace, type) : TRACE_NO_SLOT;
    for (uint32_t i = 0; slot != TRACE_NO_SLOT && i < trace->header->thread_count; i++) {
        const Thread *thread = &trace->threads[i];
        for (size_t j = 0; j < thread->events.count; j++)
            if (thread->events.at[j].slot == slot && event_value(thread, thread->events.at[j]))
                return true;
    }
    return false;
}

bool grouping_is_possible(const Grouping *grouping, const Trace *trace, const Window *window)
{
    if (grouping->rule == GROUP_BY_WINDOW)
        return window != NULL;
    if (grouping->rule == GROUP_BY_NOTHING || grouping->rule == GROUP_BY_THREAD)
        return true;
    uint64_t possible =
        has_value(trace, grouping->types[0]) || has_value(trace, grouping->types[1]);
    ranks_sum(trace->job, &possible, 1);
    return possible > 0;
}

bool grouping_choose(Grouping *grouping, const Trace *trace, const char *by, const Window *window,
                     GError **error)
{
    if (!by) {
        const Grouping *known = named;
        while (!grouping_is_possible(known, trace, window))
            known++;
        *grouping = *known;
    } else if (!grouping_parse(grouping, trace, by, error)) {
        return false;
    } else if (grouping->rule == GROUP_BY_WINDOW && !window) {
        return fail_usage(error, "--by window needs --window or --window-csv");
    } else if (!grouping_is_possible(grouping, trace, window)) {
        return fail(error, "%s has no events of type %" PRId64 " to group by '%s'", trace->path,
                    grouping->types[0], by);
    }
    for (int i = 0; i < BURST_NAMES; i++)
        grouping->slots[i] =
            grouping->types[i] ? trace_slot(trace, grouping->types[i]) : TRACE_NO_SLOT;
    grouping->trace = trace;
    grouping->window = window;
    return true;
}

static double value_of_region(int64_t region)
{
    double value;
    memcpy(&value, &region, sizeof value);
    return value;
}

/* A pair is kept as a negative key. */
int64_t region_of_names(const int64_t names[BURST_NAMES])
{
    if (names[1] != 0 && ((uint64_t)names[0] | (uint64_t)names[1]) <= SMALL_NAME_MAX)
        return INT64_MIN | names[1] << 32 | names[0];
    return (names[0] ? names[0] : names[1]) & INT64_MAX;
}

char *label_unshortened(const char *label)
{
    const char *dots = strstr(label, ".."), *whole = dots ? strstr(dots, " [") : NULL;
    if (!whole || !g_str_has_suffix(whole, "]"))
        return g_strdup(label);
    whole += strlen(" [");
    return g_strndup(whole, strlen(whole) - 1);
}

static char *value_name(const Grouping *grouping, int type, int64_t value)
{
    const char *label = NULL;
    for (int i = type; i < BURST_NAMES && !label; i++)
        label = pcf_value_label(grouping->trace->pcf, grouping->types[i], value);
    return label && *label ? label_unshortened(label) : g_strdup_printf("%" PRId64, value);
}

/* Extrae's "149 (balance.F90, epoch2d)" in function "f" gives "f (balance.F90:149)". */
static char *call_site_name(const Grouping *grouping, int64_t region)
{
    int64_t line = region & SMALL_NAME_MAX;
    g_autofree char *function = value_name(grouping, 1, region >> 32 & SMALL_NAME_MAX);
    g_autofree char *place = value_name(grouping, 0, line);
    int digits = (int)strspn(place, "0123456789");
    if (line == 0)
        return g_steal_pointer(&function);
    if (!g_str_has_prefix(place + digits, " ("))
        return g_strdup_printf("%s (%s)", function, place);
    const char *file = place + digits + strlen(" (");
    return g_strdup_printf("%s (%.*s:%.*s)", function, (int)strcspn(file, ",)"), file, digits,
                           place);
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
    if (region == 0 && grouping->rule == GROUP_BY_ENDING)
        return g_strdup(grouping->is_sampled ? "(no sample)" : "(no call site)");
    /* A cut loses the entries to the functions that it starts in. */
    if (region == 0)
        return g_strdup(grouping->trace->header->cut_count ? "(outside or unknown)" : "(outside)");
    return grouping->rule == GROUP_BY_ENDING && region < 0 ? call_site_name(grouping, region)
                                                           : value_name(grouping, 0, region);
}

int32_t grouping_region_colour(const Grouping *grouping, int64_t region)
{
    const LegendEntry *entry = grouping->rule == GROUP_BY_WINDOW
                                   ? window_find_legend(grouping->window, value_of_region(region))
                                   : NULL;
    return entry ? entry->colour : -1;
}
