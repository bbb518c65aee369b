#include "view/marks.h"

#include "view/carm.h"

#include <math.h>

static void index_messages(SharedRecords *records)
{
    const Trace *trace = records->trace;
    const Message *messages = trace->messages.at;
    size_t count = trace->messages.count, thread_count = trace->header->thread_count;
    size_t *starts = records->message_starts = g_new0(size_t, thread_count + 2);
    for (size_t i = 0; i < count; i++) {
        starts[messages[i].sender + 2]++;
        starts[messages[i].receiver + 2] += messages[i].receiver != messages[i].sender;
    }
    for (size_t i = 2; i < thread_count + 2; i++)
        starts[i] += starts[i - 1];
    uint32_t *indices = records->message_indices =
        pool_array(trace->job->pool, uint32_t, 2 * count);
    for (size_t i = 0; i < count; i++) {
        indices[starts[messages[i].sender + 1]++] = (uint32_t)i;
        if (messages[i].receiver != messages[i].sender)
            indices[starts[messages[i].receiver + 1]++] = (uint32_t)i;
    }
}

static TypeRule judge_type(const Operator *op, int64_t type)
{
    if (op->call.function == &carm_function)
        return TYPE_PASSED;
    return type == TRACE_OTHER_TYPE ? TYPE_REJECTED : filter_judge_type(&op->window->filter, type);
}

void records_init(SharedRecords *records, const Trace *trace, const Graph *graph,
                  bool fill_state_gaps)
{
    const int64_t *types = (const int64_t *)trace->slot_types->data;
    unsigned slot_count = trace->slot_types->len;
    *records = (SharedRecords){trace,
                               fill_state_gaps,
                               trace_end_ns(trace),
                               g_new(double, slot_count),
                               g_new0(uint8_t *, graph->operators->len),
                               .operator_count = graph->operators->len};
    for (unsigned slot = 0; slot < slot_count; slot++) {
        const PcfType *declared = pcf_type(trace->pcf, types[slot]);
        records->slot_scales[slot] = declared ? pow(10, -declared->precision) : 1;
    }
    for (uint32_t i = 0; i < records->operator_count; i++) {
        const Operator *op = graph->operators->pdata[i];
        const CfgWindow *window = op->window;
        records->type_rules[i] = window ? g_new(uint8_t, slot_count) : NULL;
        for (unsigned slot = 0; window && slot < slot_count; slot++)
            records->type_rules[i][slot] = judge_type(op, types[slot]);
    }
    index_messages(records);
}

void records_clear(SharedRecords *records)
{
    for (uint32_t i = 0; i < records->operator_count; i++)
        g_free(records->type_rules[i]);
    g_free(records->type_rules);
    g_free(records->slot_scales);
    g_free(records->message_starts);
    pool_release(records->message_indices);
}
