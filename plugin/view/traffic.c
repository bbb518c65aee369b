#include "view/traffic.h"

/* How often Paraver lists a mark: a receive once for each of the moments that it stands for. */
static int listings(const Mark *mark, const Message *message, const Filter *filter)
{
    if (!(mark->kind & MARK_RECEIVE))
        return 1;
    bool logical_is_later = message->logical_receive_ns > message->physical_receive_ns;
    if (!(mark->kind & MARK_PHYSICAL))
        return logical_is_later;
    return 1 + (!logical_is_later && filter->logical && filter->physical);
}

/* With a `cpu` other than 0, only the messages on that one. */
static void collect_thread(MarkLists *mark_lists, const Operator *op, uint32_t thread, uint32_t cpu,
                           Period period, Traffic *traffic)
{
    const Trace *trace = mark_lists->records->trace;
    int64_t step_begin_ns = 0;
    for (const Mark *mark = marks_collect(mark_lists, op, thread, MARKS_OWN_MESSAGES)->at + 1;
         mark->kind != MARK_EDGE; mark++) {
        double time = ticks_of(trace, mark->time_ns);
        if (mark->passes && mark_is_in(mark, MARKS_OWN_MESSAGES) && (!cpu || mark->cpu == cpu) &&
            time >= period.begin && time <= period.end) {
            const Message *message = &trace->messages.at[mark->index];
            for (int i = listings(mark, message, &op->window->filter); i > 0; i--)
                column_push(trace->job->pool, traffic,
                            (CountedMessage){step_begin_ns, message, mark->kind & MARK_RECEIVE});
        }
        if (mark_begins_step(mark))
            step_begin_ns = mark->time_ns;
    }
}

static bool has_message_on(const SharedRecords *records, uint32_t thread, uint32_t cpu)
{
    for (size_t i = records->message_starts[thread]; i < records->message_starts[thread + 1]; i++) {
        const Message *message = &records->trace->messages.at[records->message_indices[i]];
        if ((message->sender == thread && message->sender_cpu == cpu) ||
            (message->receiver == thread && message->receiver_cpu == cpu))
            return true;
    }
    return false;
}

static void collect_cpu(MarkLists *mark_lists, const Operator *op, uint32_t cpu, Period period,
                        Traffic *traffic)
{
    const Header *header = mark_lists->records->trace->header;
    uint32_t node = level_ancestor(header, LEVEL_CPU, cpu, LEVEL_NODE);
    for (uint32_t thread = 0; thread < header->thread_count; thread++)
        if (header->tasks[header->thread_tasks[thread]].node == node + 1 &&
            has_message_on(mark_lists->records, thread, cpu + 1))
            collect_thread(mark_lists, operator_source(op), thread, cpu + 1, period, traffic);
}

void traffic_collect(Evaluator *evaluator, const Operator *op, uint32_t object, Period period,
                     Traffic *traffic)
{
    MarkLists *mark_lists = evaluator_marker(evaluator);
    const Header *header = mark_lists->records->trace->header;
    if (op->kind == OPERATOR_THREAD) {
        collect_thread(mark_lists, op, object, 0, period, traffic);
    } else if (op->kind == OPERATOR_CPU) {
        collect_cpu(mark_lists, op, object, period, traffic);
    } else if (op->kind == OPERATOR_AGGREGATE) {
        ObjectRange children = level_children(header, op->level, object);
        for (uint32_t i = 0; i < children.count; i++)
            traffic_collect(evaluator, op->inputs[0], children.first + i, period, traffic);
    } else {
        for (int i = 0; i < 2 && op->inputs[i]; i++)
            traffic_collect(evaluator, op->inputs[i],
                            level_ancestor(header, op->level, object, op->inputs[i]->level), period,
                            traffic);
    }
}
