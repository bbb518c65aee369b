#include "run/run.h"

#include "base/quantity.h"
#include "base/ranks.h"
#include "run/counted.h"
#include "run/event_walk.h"
#include "run/extrae.h"
#include "run/survey.h"
#include "run/threads.h"

#include <inttypes.h>
#include <math.h>

#define WHOLE_LENGTH_SHARE 0.98

enum {
    BYTES_A_STEP = 100 /* about a record */
};

static const char kept_families[] = "counter families", kept_run[] = "run";

static GPtrArray *families_of(const Trace *trace)
{
    return g_datalist_get_data((GData **)&trace->kept, kept_families);
}

/* False if the type is no counter. Otherwise the caller owns the name. */
static bool counter_type_find(const Trace *trace, int64_t type, CounterType *counter)
{
    const GPtrArray *families = families_of(trace);
    const PcfType *declared = pcf_type(trace->pcf, type);
    const char *usual = declared ? NULL : families_name_of_type(families, type);
    *counter = (CounterType){type};
    counter->name = declared
                        ? families_name_of_label(families, declared->label, &counter->is_absolute)
                    : usual ? g_strdup(usual)
                            : g_strdup_printf("%" PRId64, type);
    const Family *family = NULL;
    counter->rule = families_find_rule(families, counter->name, &family);
    counter->is_software = family && family->software;
    counter->is_sparse = family && family->sparse;
    counter->is_uncore =
        (type >= EVENT_FIRST_UNCORE_COUNTER && type <= EVENT_LAST_UNCORE_COUNTER) ||
        (counter->rule && rule_is_uncore(counter->rule));
    if (counter->rule || counter->is_uncore || event_is_count(type) ||
        g_str_has_prefix(counter->name, "PAPI_"))
        return true;
    g_free(counter->name);
    return false;
}

bool run_want(Trace *trace, GError **error)
{
    if (families_of(trace))
        return true;
    /* Only a trace that will need the workers anyway is worth their start. */
    int workers = job_workers_for(trace->job, source_size_estimate(trace->source) / BYTES_A_STEP);
    GPtrArray *families = families_load(trace->job, workers, error);
    if (!families)
        return false;
    g_datalist_set_data_full(&trace->kept, kept_families, families,
                             (GDestroyNotify)g_ptr_array_unref);
    trace_want_types(trace, EVENT_COUNTER_SET, EVENT_LAST_PRESET_COUNTER);
    trace_want_types(trace, EVENT_FIRST_NATIVE_COUNTER, EVENT_LAST_NATIVE_COUNTER);
    trace_want_types(trace, EVENT_FIRST_UNCORE_COUNTER, EVENT_LAST_UNCORE_COUNTER);
    for (unsigned i = 0; i < trace->pcf->types->len; i++) {
        int64_t type = ((const PcfType *)trace->pcf->types->pdata[i])->type;
        CounterType counter;
        if (event_is_count(type) || !counter_type_find(trace, type, &counter))
            continue;
        trace_want_type(trace, type);
        g_free(counter.name);
    }
    trace_want_types(trace, EVENT_COUNTED_NS, EVENT_OVERHEAD_NS);
    threads_want(trace);
    return true;
}

bool run_declares_flops(const Trace *trace)
{
    bool declares = false;
    for (unsigned i = 0; i < trace->pcf->types->len && !declares; i++) {
        CounterType counter;
        if (!counter_type_find(trace, ((const PcfType *)trace->pcf->types->pdata[i])->type,
                               &counter))
            continue;
        declares = counter.rule && counter.rule->terms[TERM_FLOPS] > 0;
        g_free(counter.name);
    }
    return declares;
}

static void counter_type_clear(void *counter)
{
    g_free(((CounterType *)counter)->name);
}

static GArray *list_counter_types(const Trace *trace)
{
    GArray *counters = g_array_new(FALSE, FALSE, sizeof(CounterType));
    g_array_set_clear_func(counters, counter_type_clear);
    g_autoptr(GArray) types = trace_list_types(trace);
    for (unsigned i = 0; i < types->len; i++) {
        int64_t type = g_array_index(types, int64_t, i);
        CounterType counter;
        if (trace_slot(trace, type) != TRACE_NO_SLOT && counter_type_find(trace, type, &counter))
            g_array_append_val(counters, counter);
    }
    CounterType *at = (CounterType *)counters->data;
    for (unsigned i = 0; i < counters->len; i++)
        for (unsigned j = 0; at[i].rule && at[i].rule->unless && j < counters->len; j++)
            if (rule_is_voided_by(at[i].rule, at[j].name))
                at[i].rule = NULL;
    return counters;
}

static Counting measure_counting(const Trace *trace)
{
    const int64_t types[] = {EVENT_COUNTED_NS, EVENT_NATIVE_NS, EVENT_OVERHEAD_NS, 0};
    g_autofree bool *slots = event_slots_new(trace, types);
    uint64_t ns[3] = {0};
    uint32_t count = slots ? trace->header->thread_count : 0;
#pragma omp parallel for schedule(dynamic, job_chunk_for(trace->job, count)) reduction(+ : ns)     \
    num_threads(slots ? job_workers_for(trace->job, trace->counts.event_lines) : 1)
    for (uint32_t thread = 0; thread < count; thread++)
        for (EventWalk at = {&trace->threads[thread], slots}; event_walk_next(&at);)
            ns[g_array_index(trace->slot_types, int64_t, at.slot) - types[0]] += MAX(at.value, 0);
    ranks_sum(trace->job, ns, G_N_ELEMENTS(ns));
    double program_ns = ns[0] + ns[1] ? (double)(ns[0] + ns[1]) : NAN;
    return (Counting){trace_has_type(trace, EVENT_FIRST_COUNTED), (double)ns[0] / program_ns,
                      (double)ns[2] / program_ns};
}

static void run_free(void *data)
{
    Run *run = data;
    g_array_unref(run->counter_types);
    pool_release(run->threads);
    g_free(run);
}

/* A file that was cut off at the end of a line has no other fault to tell by. */
static void note_early_end(const Trace *trace)
{
    const Header *header = trace->header;
    if (header->cut_count > 0 ||
        (double)trace->last_ns >= WHOLE_LENGTH_SHARE * (double)header->end_ns)
        return;
    g_autofree char *last = quantity_time_text((double)trace->last_ns);
    g_autofree char *declared = quantity_time_text((double)header->end_ns);
    job_note(trace->job,
             "%s: its records end at %s, but its header says %s; the file may be cut off",
             trace->path, last, declared);
}

const Run *run_of(const Trace *trace)
{
    GData **kept = (GData **)&trace->kept;
    Run *run = g_datalist_get_data(kept, kept_run);
    if (run)
        return run;
    run = g_new(Run, 1);
    *run = (Run){trace, families_of(trace), .counter_types = list_counter_types(trace)};
    threads_classify(run);
    survey_counters(run);
    note_early_end(trace);
    run->counting = measure_counting(trace);
    g_datalist_set_data_full(kept, kept_run, run, run_free);
    return run;
}

bool run_has_mpi(const Run *run)
{
    bool found = false;
    for (int64_t type = EVENT_MPI_POINT_TO_POINT; event_is_mpi_call(type); type++)
        found |= trace_has_type(run->trace, type);
    return found;
}
