/* The thread functions of states, events and objects. */
#include "view/reading.h"

void reading_run(const MarkLists *mark_lists, const Operator *op, uint32_t thread,
                 const Marks *marks, Series *out)
{
    const Trace *trace = mark_lists->records->trace;
    const Function *function = op->call.function;
    bool reads_edges = function->flags & FUNCTION_READS_EDGES;
    Reading reading = {op, op->call.parameters, trace, thread, mark_lists->messages.at};
    column_restart(trace->job->pool, out, marks->count + 1);
    for (size_t i = 0; i < marks->count; i++) {
        const Mark *mark = &marks->at[i];
        reading.previous =
            mark->kind != MARK_EDGE || reads_edges ? function->read(&reading, mark) : 0;
        out->at[i] = (Step){ticks_of(trace, mark->time_ns), reading.previous};
    }
    out->count = marks->count;
    series_close(trace->job->pool, out);
}

static bool is_listed(const Reading *reading, double value)
{
    return numbers_have(&reading->parameters[0], value);
}

static double if_listed(const Reading *reading, double value)
{
    return is_listed(reading, value) ? value : 0;
}

READ(last_value, mark->value)
READ(next_value, mark[1].value)
READ(useful, mark->value == 1)
READ(sign, mark->value != 0)
READ(given_value, if_listed(reading, mark->value))
READ(in_values, is_listed(reading, mark->value))
READ(not_in_values, !is_listed(reading, mark->value))
READ(in_range, mark->value >= numbers_first(&reading->parameters[0]) &&
                   mark->value <= numbers_first(&reading->parameters[1]))
READ(last_value_not_zero, mark->value != 0 ? mark->value : reading->previous)
READ(last_type, (double)g_array_index(reading->trace->slot_types, int64_t, mark->index))
READ(next_type, mark[1].kind == MARK_EDGE ? 0 : last_type(reading, mark + 1))
READ(interval,
     mark[1].kind == MARK_EDGE ? 0 : reading_time(reading, mark[1].time_ns - mark->time_ns))

static double rate(Reading *reading, const Mark *mark, double value)
{
    double time = interval(reading, mark);
    return time == 0 ? 0 : value * numbers_first(&reading->parameters[0]) / time;
}

READ(last_rate, rate(reading, mark, mark->value))
READ(next_rate, rate(reading, mark, mark[1].value))

static double state_duration(Reading *reading, const Mark *mark)
{
    if (!is_listed(reading, mark->value))
        return 0;
    const State *state = &reading->trace->threads[reading->thread].states.at[mark->index];
    if (mark->kind == MARK_STATE_BEGIN)
        return reading_time(reading, state->end_ns - state->begin_ns);
    const Mark *next = mark + 1;
    while (next->kind == MARK_STATE_END)
        next++;
    /* For the gap after the last state, Paraver gives the time of its begin. */
    return reading_time(reading,
                        next->kind == MARK_EDGE ? mark->time_ns : next->time_ns - mark->time_ns);
}

/* Counts from 1. */
static double object_number(const Reading *reading, const Mark *mark, ObjectLevel level)
{
    return filter_object(reading->trace->header, level, reading->thread, mark->cpu) + 1.0;
}

READ(application, object_number(reading, mark, LEVEL_APPLICATION))
READ(task, object_number(reading, mark, LEVEL_TASK))
READ(thread, reading->thread + 1.0)
READ(node, mark->cpu == 0 ? 0 : object_number(reading, mark, LEVEL_NODE))
READ(cpu, mark->cpu)
READ(in_application, if_listed(reading, application(reading, mark)))
READ(in_task, if_listed(reading, task(reading, mark)))
READ(in_thread, if_listed(reading, thread(reading, mark)))
/* In this function only, Paraver counts nodes from 0. */
READ(in_node, if_listed(reading, object_number(reading, mark, LEVEL_NODE) - 1))
READ(in_cpu, if_listed(reading, mark->cpu))

#define STATES .steps_at = MARKS_STATES
#define EVENTS .steps_at = MARKS_EVENTS
#define BOTH .steps_at = (MARKS_STATES | MARKS_EVENTS)
#define EDGES .flags = FUNCTION_READS_EDGES

const Function record_functions[] = {
    {"State As Is", {last_value}, MEANS_STATE, STATES},
    {"Useful", {useful}, MEANS_STATE, STATES},
    {"State Sign", {sign}, STATES},
    {"Given State", {given_value}, MEANS_STATE, 1, {1}, STATES},
    {"In State", {in_values}, MEANS_NUMBER, 1, {1}, STATES},
    {"Not In State", {not_in_values}, MEANS_NUMBER, 1, {1}, STATES},
    {"State Record Dur.", {state_duration}, MEANS_TIME, 1, {1}, STATES},

    {"Last Evt Type", {last_type}, MEANS_EVENT_TYPE, EVENTS},
    {"Last Evt Val", {last_value}, MEANS_EVENT_VALUE, EVENTS},
    {"Last Evt Val w/o Bursts",
     {last_value_not_zero},
     MEANS_EVENT_VALUE,
     .flags = FUNCTION_RESUMES,
     EVENTS},
    {"Next Evt Type", {next_type}, MEANS_EVENT_TYPE, EDGES, EVENTS},
    {"Next Evt Val", {next_value}, MEANS_EVENT_VALUE, EDGES, EVENTS},
    {"Avg Next Evt Val", {next_rate}, MEANS_NUMBER, 1, {1}, EDGES, EVENTS},
    {"Avg Last Evt Val", {last_rate}, MEANS_NUMBER, 1, {1}, EVENTS},
    {"Given Evt Val", {given_value}, MEANS_EVENT_VALUE, 1, {1}, EVENTS},
    {"In Evt Val", {in_values}, MEANS_NUMBER, 1, {1}, EVENTS},
    {"Not In Evt Val", {not_in_values}, MEANS_NUMBER, 1, {1}, EVENTS},
    {"In Evt Range", {in_range}, MEANS_NUMBER, 2, {0, 1}, EVENTS},
    {"Int. Between Evt", {interval}, MEANS_TIME, EVENTS},

    {"Application ID", {application}, MEANS_APPLICATION, EDGES, BOTH},
    {"TaskID", {task}, MEANS_TASK, EDGES, BOTH},
    {"Thread ID", {thread}, MEANS_THREAD, EDGES, BOTH},
    {"Node ID", {node}, MEANS_NODE, BOTH},
    {"Cpu ID", {cpu}, MEANS_CPU, BOTH},
    {"In Appl ID", {in_application}, MEANS_NUMBER, 1, {1}, BOTH},
    {"In Task ID", {in_task}, MEANS_NUMBER, 1, {1}, BOTH},
    {"In Thread ID", {in_thread}, MEANS_NUMBER, 1, {1}, BOTH},
    {"In Node ID", {in_node}, MEANS_NUMBER, 1, {1}, BOTH},
    {"In Cpu ID", {in_cpu}, MEANS_NUMBER, 1, {1}, BOTH},
    {0},
};
