#include "paraver/module/values.h"

/* Paraver mostly walks forward, so a look-up is near the one before. Only speed rests on this. */
static _Thread_local struct {
    size_t step;
    /* The last event that was the first of its moment. */
    uint32_t trace_number, thread;
    double ticks;
    int64_t event_value;
} recent;

/* NULL from the trace's end on. */
static const Step *find_step(const Values *values, uint32_t thread, double ticks)
{
    if (thread >= values->thread_count || ticks >= series_last(&values->threads[thread])->begin)
        return NULL;
    const Series *series = &values->threads[thread];
    for (size_t i = recent.step; i <= recent.step + 1 && i < series->count; i++)
        if (series->at[i].begin <= ticks && ticks < step_end(&series->at[i]))
            return &series->at[recent.step = i];
    size_t first = 0;
    for (size_t count = series->count; count > 1; count -= count / 2)
        first += series->at[first + count / 2].begin <= ticks ? count / 2 : 0;
    return &series->at[recent.step = first];
}

double values_at(const Values *values, KRecord *record)
{
    const Step *step = find_step(values, record_thread(record), record_ticks(record));
    return step ? step->value : 0;
}

/* Paraver makes a record of each event, and a reading has several. */
static bool is_first_of_moment(KRecord *event, uint32_t thread, double ticks)
{
    KRecord *before = object_call(KRecord *, event, kernel.record.clone);
    bool is_first = true;
    while (is_first) {
        object_call(void, before, kernel.record.step_back);
        if (object_call(bool, before, kernel.record.is_null) || record_ticks(before) != ticks)
            break;
        is_first = record_type(before) != RECORD_EVENT || record_thread(before) != thread;
    }
    object_call(void, before, kernel.record.destroy);
    return is_first;
}

bool values_change_at(const Values *values, KRecord *event)
{
    uint32_t thread = record_thread(event);
    double ticks = record_ticks(event);
    int64_t value = record_event_value(event);
    bool follows_recent = ticks == recent.ticks && thread == recent.thread &&
                          values->trace_number == recent.trace_number &&
                          value != recent.event_value;
    if (follows_recent || !is_first_of_moment(event, thread, ticks))
        return false;
    recent = (typeof(recent)){recent.step, values->trace_number, thread, ticks, value};
    const Step *step = find_step(values, thread, ticks);
    return step && step->begin == ticks;
}
