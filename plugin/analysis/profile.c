#include "analysis/profile.h"

#include "analysis/hardware.h"
#include "run/extrae.h"

#include <string.h>

enum {
    THREADS_PER_WORKER = 32, /* whose trees are in memory at once */
};

/* In the order in which the default is sought. */
static const char *const default_kinds[] = {"function", "sample", "openmp", "call", "mpi", NULL};

static const char sampled_line[] = "30000100";
G_STATIC_ASSERT(EVENT_SAMPLED_LINE == 30000100);

static bool is_mpi_type(int64_t type)
{
    return type >= EVENT_MPI_POINT_TO_POINT && type <= EVENT_MPI_IO;
}

/* The roofline's groupings have no MPI calls, and know sampled lines only by number. */
static const char *grouping_text(const char *by)
{
    return strcmp(by, "line") == 0 ? sampled_line : by;
}

static bool want_kind(Trace *trace, const char *by, GError **error)
{
    if (strcmp(by, "mpi") == 0) {
        for (int64_t type = EVENT_MPI_POINT_TO_POINT; is_mpi_type(type); type++)
            trace_want_type(trace, type);
        return true;
    }
    if (strcmp(by, "thread") == 0 || strcmp(by, "window") == 0 ||
        !grouping_want(trace, grouping_text(by), NULL))
        return fail_usage(error,
                          "--by takes function, openmp, mpi, sample, line, call, callsite, "
                          "cluster, or an event type's number or label; '%s' is none of them",
                          by);
    return true;
}

bool profile_want(Trace *trace, const char *by, GError **error)
{
    trace->wants.states = true;
    hardware_want_all(trace);
    trace_want_type(trace, EVENT_COUNTER_SET);
    trace_want_types(trace, EVENT_SAMPLED_FUNCTION, EVENT_SAMPLED_LINE + PROFILE_STACK_MAX - 1);
    for (const char *const *kind = default_kinds; !by && *kind; kind++)
        if (!want_kind(trace, *kind, error))
            return false;
    return !by || want_kind(trace, by, error);
}

static bool choose_kind(Profile *profile, const char *by, GError **error)
{
    const Trace *trace = profile->trace;
    profile->is_mpi = strcmp(by, "mpi") == 0;
    if (!profile->is_mpi) {
        if (!grouping_choose(&profile->grouping, trace, grouping_text(by), NULL, error))
            return false;
        if (strcmp(by, "line") == 0)
            profile->grouping.title = "sampled line";
        return true;
    }
    for (int64_t type = EVENT_MPI_POINT_TO_POINT; is_mpi_type(type); type++) {
        profile->grouping = (Grouping){"mpi", "MPI call", GROUP_BY_NESTING, {type}, .trace = trace};
        if (grouping_is_possible(&profile->grouping, trace, NULL))
            return true;
    }
    return fail(error, "%s has no MPI calls", trace->path);
}

static bool choose_default(Profile *profile)
{
    for (const char *const *kind = default_kinds; *kind; kind++)
        if (choose_kind(profile, *kind, NULL))
            return true;
    return false;
}

static SlotUse use_of_type(const Profile *profile, int64_t type)
{
    const Grouping *grouping = &profile->grouping;
    for (int i = 0; i < BURST_NAMES; i++)
        if ((type != 0 && type == grouping->types[i]) || (profile->is_mpi && is_mpi_type(type)))
            return (SlotUse){SLOT_REGION, (uint16_t)i};
    int64_t top = grouping->types[0];
    if ((top == EVENT_SAMPLED_FUNCTION || top == EVENT_SAMPLED_LINE) && type > top &&
        type < top + PROFILE_STACK_MAX)
        return (SlotUse){SLOT_CALLER, (uint16_t)(type - top)};
    bool is_software = hardware_is_software(profile->trace, type);
    MeterKind meter = is_software ? METER_SOFTWARE : METER_HARDWARE;
    for (guint i = 0; i < profile->counters->len; i++)
        if (g_array_index(profile->counters, Hardware, i).type == type)
            return (SlotUse){SLOT_COUNTER + meter, (uint16_t)i};
    return (SlotUse){is_software || type == EVENT_COUNTER_SET ? SLOT_MARK + meter : SLOT_UNUSED};
}

/* Adds in the order of the threads, so that the sums do not depend on the workers. */
static void sum_threads(Profile *profile)
{
    const Trace *trace = profile->trace;
    int workers = job_workers_for(trace->job, trace->counts.event_lines);
    uint32_t batch = MIN(THREADS_PER_WORKER * (uint32_t)workers, trace->header->thread_count);
    g_autofree CallTree *trees = g_new(CallTree, batch);
    for (uint32_t i = 0; i < batch; i++)
        calltree_init(&trees[i], trace->job->pool, profile->counters->len);
    for (uint32_t first = 0; first < trace->header->thread_count; first += batch) {
        uint32_t count = MIN(batch, trace->header->thread_count - first);
#pragma omp parallel for schedule(dynamic) num_threads(workers)
        for (uint32_t i = 0; i < count; i++) {
            CallTree tree = trees[i]; /* apart from other workers' cache lines */
            calltree_restart(&tree);
            profile_walk(profile, first + i, &tree);
            trees[i] = tree;
        }
        for (uint32_t i = 0; i < count; i++)
            if (trees[i].entries.count > 1)
                calltree_add_thread(&profile->tree, &trees[i], first + i);
    }
    for (uint32_t i = 0; i < batch; i++)
        calltree_clear(&trees[i]);
}

Profile *profile_new(const Trace *trace, const char *by, GError **error)
{
    Profile chosen = {trace};
    if (!by && !choose_default(&chosen)) {
        fail(error,
             "%s has no user functions, samples, OpenMP functions or MPI calls to "
             "profile",
             trace->path);
        return NULL;
    }
    if (by && !choose_kind(&chosen, by, error))
        return NULL;
    g_autoptr(Profile) profile = g_new(Profile, 1);
    *profile = chosen;
    profile->counters = hardware_list(trace);
    profile->period = trace_period(trace);
    profile->slots = g_new(SlotUse, trace->slot_types->len);
    for (guint slot = 0; slot < trace->slot_types->len; slot++)
        profile->slots[slot] =
            use_of_type(profile, g_array_index(trace->slot_types, int64_t, slot));
    calltree_init(&profile->tree, trace->job->pool, profile->counters->len);
    sum_threads(profile);
    return pool_check(trace->job->pool, error) ? g_steal_pointer(&profile) : NULL;
}

void profile_free(Profile *profile)
{
    calltree_clear(&profile->tree);
    g_array_unref(profile->counters);
    g_free(profile->slots);
    g_free(profile);
}

char *profile_region_name(const Profile *profile, int64_t region)
{
    Grouping grouping = profile->grouping;
    /* The five types of MPI calls share one numbering. */
    for (int64_t type = EVENT_MPI_POINT_TO_POINT; profile->is_mpi && is_mpi_type(type); type++)
        if (pcf_value_label(profile->trace->pcf, type, region))
            grouping.types[0] = type;
    return grouping_region_name(&grouping, region);
}
