#include "run/clocks.h"

#include "base/quantity.h"
#include "base/ranks.h"
#include "run/spans.h"

#include <inttypes.h>

ClockSkew clocks_check(const Trace *trace)
{
    const uint32_t *tasks = trace->header->thread_tasks;
    ThreadRange own = trace_share(trace, job_rank(trace->job));
    uint64_t count = 0;
    int64_t most_ns = 0;
#pragma omp parallel for reduction(+ : count) reduction(max : most_ns)                             \
    num_threads(job_workers_for(trace->job, trace->messages.count))
    for (size_t i = 0; i < trace->messages.count; i++) {
        const Message *message = &trace->messages.at[i];
        pool_trim_at_step(trace->job->pool, i);
        int64_t early_ns = message->logical_send_ns -
                           MAX(message->physical_receive_ns, message->logical_receive_ns);
        if (early_ns <= 0 || tasks[message->sender] == tasks[message->receiver] ||
            message->sender < own.first || message->sender >= own.end)
            continue;
        count++;
        most_ns = MAX(most_ns, early_ns);
    }
    ranks_sum(trace->job, &count, 1);
    return (ClockSkew){count, span_over_ranks(trace->job, (Span){0, most_ns}).end_ns};
}

char *clocks_describe(ClockSkew skew)
{
    if (skew.count == 0)
        return NULL;
    g_autofree char *most = quantity_time_text((double)skew.most_ns);
    return g_strdup_printf("the tasks' clocks disagree by %s or more: %" PRIu64 " %s", most,
                           skew.count,
                           skew.count > 1 ? "messages arrive before they are sent"
                                          : "message arrives before it is sent");
}
