#include "view/visits.h"

#include "base/sort.h"
#include "view/carm.h"

/* A record, with the value that its CPU has if a step begins there. */
typedef struct {
    int64_t time_ns;
    double value;
    uint32_t thread;
    uint32_t cpu : 24, kind : 4;
    uint32_t begins_step : 1;
} Visit;

typedef COLUMN(Visit) VisitList;

/* Consecutive visits of one thread to one CPU. */
typedef struct {
    int64_t cpu;
    const Visit *first;
    size_t count;
} CpuPeriod;

struct Visits {
    const SharedRecords *records;
    const Operator *source;
    Pool *pool;
    VisitList *threads;
    COLUMN(CpuPeriod) cpu_periods; /* by CPU, and then by thread */
};

Visits *visits_new(const SharedRecords *records, const Operator *op)
{
    Visits *visits = g_new(Visits, 1);
    *visits = (Visits){records, operator_source(op), records->trace->job->pool,
                       g_new0(VisitList, records->trace->header->thread_count)};
    return visits;
}

void visits_free(Visits *visits)
{
    for (uint32_t i = 0; i < visits->records->trace->header->thread_count; i++)
        column_clear(&visits->threads[i]);
    g_free(visits->threads);
    column_clear(&visits->cpu_periods);
    g_free(visits);
}

/* A record takes the CPU from another thread only if it is its thread's first at that time. */
static bool is_needed(const Mark *mark, uint32_t steps_at)
{
    const Mark *last = mark - 1;
    return mark->cpu != 0 &&
           ((mark->passes && mark_is_in(mark, steps_at)) || last->time_ns != mark->time_ns ||
            last->cpu != mark->cpu || last->kind >= MARK_MESSAGE);
}

void visits_add_thread(Visits *visits, MarkLists *mark_lists, uint32_t thread, const Series *values)
{
    const Trace *trace = visits->records->trace;
    uint32_t steps_at = visits->source->call.function->steps_at;
    Marks *marks = marks_collect(mark_lists, visits->source, thread, MARKS_STATES | MARKS_EVENTS);
    if (visits->source->call.function == &carm_function)
        carm_filter_marks(trace, values, marks);
    const Step *step = values->at;
    const Mark *passed = marks->at + 1;
    uint32_t step_cpu = 0;
    VisitList list = {0};
    size_t count = 0;
    for (const Mark *mark = marks->at + 1; mark->kind != MARK_EDGE; mark++)
        count += is_needed(mark, steps_at);
    column_reserve(visits->pool, &list, count);
    for (const Mark *mark = marks->at + 1; mark->kind != MARK_EDGE; mark++) {
        if (!is_needed(mark, steps_at))
            continue;
        while (step < series_last(values) && step_end(step) <= ticks_of(trace, mark->time_ns))
            step++;
        for (; passed->kind != MARK_EDGE && ticks_of(trace, passed->time_ns) <= step->begin;
             passed++)
            if (mark_begins_step(passed))
                step_cpu = passed->cpu;
        /* A value counts only on the CPU where its step began. */
        column_push(visits->pool, &list,
                    (Visit){mark->time_ns, step_cpu == mark->cpu ? step->value : 0, thread,
                            mark->cpu, mark->kind, mark->passes && mark_is_in(mark, steps_at)});
    }
    visits->threads[thread] = list;
}

void visits_finish(Visits *visits)
{
    for (uint32_t thread = 0; thread < visits->records->trace->header->thread_count; thread++) {
        const VisitList *list = &visits->threads[thread];
        for (size_t first = 0, end = 0; first < list->count; first = end) {
            while (end < list->count && list->at[end].cpu == list->at[first].cpu)
                end++;
            column_push(visits->pool, &visits->cpu_periods,
                        (CpuPeriod){list->at[first].cpu - 1, list->at + first, end - first});
        }
    }
    sort_by_time(visits->pool, visits->cpu_periods.at, visits->cpu_periods.count,
                 sizeof(CpuPeriod));
}

static size_t first_stay(const Visits *visits, int64_t cpu)
{
    return search_first(visits->cpu_periods.at, visits->cpu_periods.count, sizeof(CpuPeriod), cpu);
}

/* As on a thread, but here any thread's state that begins at that moment closes the gap. */
static bool begins_gap(const Visits *visits, const Visit *visit, const Visit *end)
{
    if (visits->source->call.function->steps_at != MARKS_STATES)
        return true;
    for (const Visit *next = visit + 1; next < end && next->time_ns == visit->time_ns; next++)
        if (next->kind == MARK_STATE_BEGIN)
            return false;
    return visits->records->fill_state_gaps;
}

static void walk(const Visits *visits, const Visit *first, size_t count, Series *out)
{
    const Trace *trace = visits->records->trace;
    column_restart(visits->pool, out, count + 3);
    out->at[out->count++] = (Step){0};
    for (size_t i = 0, current = 0; i < count; i++) {
        const Visit *visit = &first[i];
        bool begins_step = visit->begins_step && (visit->kind != MARK_STATE_END ||
                                                  begins_gap(visits, visit, first + count));
        if (begins_step || visit->thread != first[current].thread) {
            out->at[out->count++] = (Step){ticks_of(trace, visit->time_ns), visit->value};
            current = i;
        }
    }
    out->at[out->count++] = (Step){trace_end_ticks(trace)};
    series_close(visits->pool, out);
}

void visits_run(const Visits *visits, uint32_t cpu, Series *out)
{
    size_t first = first_stay(visits, cpu), end = first_stay(visits, cpu + 1);
    if (end == first + 1) {
        walk(visits, visits->cpu_periods.at[first].first, visits->cpu_periods.at[first].count, out);
        return;
    }
    VisitList all = {0};
    for (size_t i = first; i < end; i++) {
        const CpuPeriod *cpu_period = &visits->cpu_periods.at[i];
        column_reserve(visits->pool, &all, cpu_period->count);
        memcpy(all.at + all.count, cpu_period->first, cpu_period->count * sizeof(Visit));
        all.count += cpu_period->count;
    }
    sort_by_time(visits->pool, all.at, all.count, sizeof(Visit));
    walk(visits, all.at, all.count, out);
    column_clear(&all);
}
