#include "analysis/profile.h"

#include "run/extrae.h"
#include "run/suggestion.h"
#include "run/totals.h"

#include <inttypes.h>

enum {
    THREADS_PER_WORKER = 32, /* whose trees are in memory at once */
};

/* In the order in which the default is sought. */
static const char *const default_kinds[] = {"kernel", "function", "sample", "openmp",
                                            "call",   "mpi",      NULL};

bool profile_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    trace->wants.states = true;
    trace_want_types(trace, EVENT_SAMPLED_FUNCTION, EVENT_SAMPLED_LINE + CALLER_DEPTH_MAX - 1);
    return selection_want(trace, options, error) &&
           (options->by ||
            (grouping_want(trace, "mpi", error) && grouping_want(trace, "kernel", error)));
}

static Selection *select_regions(const Counters *counters, RooflineOptions *options, GError **error)
{
    if (options->by)
        return selection_new(counters, options, NULL, error);
    for (const char *const *kind = default_kinds; *kind; kind++) {
        options->by = (char *)*kind;
        Selection *selection = selection_new(counters, options, NULL, NULL);
        if (selection)
            return selection;
    }
    g_autofree char *advice = grouping_suggest(counters->run->trace);
    fail(error,
         "%s has no user functions, samples, OpenMP functions, MPI calls or kernels to profile%s%s",
         counters->run->trace->path, advice ? "; try " : "", advice ? advice : "");
    return NULL;
}

/* Adds in the order of the threads, so that the sums do not depend on the workers. */
static void sum_threads(Profile *profile)
{
    const Trace *trace = profile->trace;
    Span period = trace_period(trace);
    int workers = job_workers_for(trace->job, trace->counts.event_lines);
    uint32_t batch = MIN(THREADS_PER_WORKER * (uint32_t)workers, trace->header->thread_count);
    g_autofree CallTree *trees = g_new(CallTree, batch);
    g_autofree bool *is_shown = g_new(bool, batch);
    for (uint32_t i = 0; i < batch; i++)
        calltree_init(&trees[i], trace->job->pool);
    for (uint32_t first = 0; first < trace->header->thread_count; first += batch) {
        uint32_t count = MIN(batch, trace->header->thread_count - first);
#pragma omp parallel for schedule(dynamic) num_threads(workers)
        for (uint32_t i = 0; i < count; i++) {
            CallTree tree = trees[i]; /* apart from other workers' cache lines */
            calltree_restart(&tree);
            is_shown[i] = selection_has_thread(profile->selection, first + i) &&
                          profile_walk(profile, first + i, period, &tree);
            trees[i] = tree;
        }
        for (uint32_t i = 0; i < count; i++)
            if (is_shown[i])
                calltree_add_thread(&profile->tree, &trees[i], first + i);
    }
    for (uint32_t i = 0; i < batch; i++)
        calltree_clear(&trees[i]);
}

static void counter_clear(void *data)
{
    ProfileCounter *counter = data;
    g_free(counter->name);
    pool_release(counter->counts);
}

/* Software's notes, such as how many threads a call used, are no counts. */
static bool is_listed(const CounterType *type)
{
    bool is_note = type->is_software;
    for (Term term = 0; is_note && term < TERM_COUNT; term++)
        is_note = type->rule->terms[term] == 0 || term == TERM_THREADS || term == TERM_LEAST_BYTES;
    return !type->is_absolute && !type->is_uncore && !is_note;
}

/* Gives the place of each counter type among the profile's counters. */
static int *list_counters(Profile *profile, const Run *run)
{
    int *places = g_new(int, run->counter_types->len + 1);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    profile->counters = g_array_new(FALSE, FALSE, sizeof(ProfileCounter));
    g_array_set_clear_func(profile->counters, counter_clear);
    for (unsigned i = 0; i < run->counter_types->len; i++) {
        const CounterType *type = run_counter_type(run, i);
        places[i] = is_listed(type) ? (int)profile->counters->len : -1;
        if (places[i] < 0)
            continue;
        ProfileCounter counter = {g_hash_table_contains(names, type->name)
                                      ? g_strdup_printf("%s (%" PRId64 ")", type->name, type->type)
                                      : g_strdup(type->name),
                                  type};
        g_hash_table_add(names, counter.name);
        g_array_append_val(profile->counters, counter);
    }
    return places;
}

static void sum_bursts(RegionSums *sums, const Profile *profile, const Counters *counters,
                       bool all_states)
{
    Selection selection = *profile->selection;
    selection.counters = counters;
    selection.all_states = all_states;
    region_sums_init(sums, &selection);
    region_sums_add_selection(sums, &selection);
}

/* NULL if the entry's region has no bursts. */
static const Exact *row_of_entry(const Profile *profile, const RegionSums *sums, size_t entry)
{
    uint32_t row = intmap_get(&sums->rows, profile->tree.entries.at[entry].region);
    return row == INTMAP_ABSENT ? NULL : region_sums_row(sums, row);
}

static void take_counts(Profile *profile, const Counters *counters, const int *places,
                        bool all_states)
{
    g_auto(RegionSums) sums;
    sum_bursts(&sums, profile, counters, all_states);
    size_t entries = profile->tree.entries.count;
    double *columns[COUNTERS_MAX] = {0};
    for (unsigned i = 0; i < counters->count; i++)
        if (places[counters->at[i].type_index] >= 0)
            columns[i] =
                g_array_index(profile->counters, ProfileCounter, places[counters->at[i].type_index])
                    .counts = pool_array(sums.pool, double, entries);
    for (size_t entry = 0; entry < entries; entry++) {
        const Exact *row = row_of_entry(profile, &sums, entry);
        RegionTotals totals = {0};
        if (row)
            totals_from_sums(&totals, counters, row);
        profile->is_estimate |= totals.is_estimate;
        for (unsigned i = 0; i < counters->count; i++)
            if (columns[i])
                columns[i][entry] =
                    totals.counts.present >> i & 1 ? round(totals.counts.at[i]) : NAN;
    }
}

static bool counts_ipc(const Counters *counters)
{
    bool found = false;
    for (unsigned i = 0; i < counters->count; i++)
        found |= counters->at[i].terms[TERM_BY_AMOUNT + AMOUNT_INSTRUCTIONS] > 0 ||
                 counters->at[i].terms[TERM_BY_AMOUNT + AMOUNT_CYCLES] > 0;
    return found;
}

static bool count_bursts(Profile *profile, const RooflineOptions *options, bool all_counters,
                         GError **error)
{
    const Run *run = profile->states->run;
    g_autoptr(Counters) modelled = counters_new(run, options, error);
    if (!modelled)
        return false;
    g_auto(RegionSums) sums;
    sum_bursts(&sums, profile, modelled, false);
    profile->running_ns = pool_array(sums.pool, double, profile->tree.entries.count);
    for (size_t entry = 0; entry < profile->tree.entries.count; entry++) {
        const Exact *row = row_of_entry(profile, &sums, entry);
        profile->running_ns[entry] = row ? exact_value(row[SUM_NS]) : 0;
    }
    g_autofree int *places = list_counters(profile, run);
    for (CounterSource source = COUNTERS_OF_CORES; source <= COUNTERS_OF_SOFTWARE; source++) {
        for (unsigned next = 0; next < run->counter_types->len;) {
            g_autoptr(Counters) counters = counters_take_types(run, source, &next);
            if (all_counters ? counters->count > 0 : counts_ipc(counters))
                take_counts(profile, counters, places,
                            options->all_states || profile->selection->grouping.is_not_running);
        }
    }
    return true;
}

Profile *profile_new(const Trace *trace, const RooflineOptions *options, bool all_counters,
                     GError **error)
{
    g_autoptr(Profile) profile = g_new(Profile, 1);
    *profile = (Profile){trace, counters_new_empty(run_of(trace))};
    calltree_init(&profile->tree, trace->job->pool);
    RooflineOptions chosen = options_of_kinds(options, OPTIONS_SCOPE | OPTIONS_BY);
    chosen.all_states = true;
    profile->selection = select_regions(profile->states, &chosen, error);
    if (!profile->selection)
        return NULL;
    sum_threads(profile);
    bool ok =
        count_bursts(profile, options, all_counters, error) && pool_check(trace->job->pool, error);
    return ok ? g_steal_pointer(&profile) : NULL;
}

void profile_free(Profile *profile)
{
    calltree_clear(&profile->tree);
    g_clear_pointer(&profile->counters, g_array_unref);
    pool_release(profile->running_ns);
    g_clear_pointer(&profile->selection, selection_free);
    counters_free(profile->states);
    g_free(profile);
}

const ProfileCounter *profile_find_counter(const Profile *profile, Amount amount)
{
    for (unsigned i = 0; i < profile->counters->len; i++) {
        const ProfileCounter *counter = &g_array_index(profile->counters, ProfileCounter, i);
        if (counter->counts && counter->type->rule &&
            counter->type->rule->terms[TERM_BY_AMOUNT + amount] > 0)
            return counter;
    }
    return NULL;
}
