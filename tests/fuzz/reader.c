/* The input as a .prv: two block sizes and two vector paths must give the same records or error. */
#include "harness.h"
#include "trace/trace.h"

static char *digest(const char *path, size_t block_bytes, VectorPath vector)
{
    g_autoptr(Job) job = job_new(1, 1 << 30);
    job->block_bytes = block_bytes;
    job->vector = vector;
    g_autoptr(GError) error = NULL;
    g_autoptr(Trace) trace = trace_open(job, path, &error);
    /* Larger headers are legal, and only slow the search. */
    if (!trace || trace->header->thread_count > 1000)
        return NULL;
    trace->wants.states = trace->wants.messages = true;
    trace_want_types(trace, INT64_MIN, INT64_MAX);
    if (!trace_load(trace, &error))
        return g_strdup(error->message);
    uint64_t sum = (uint64_t)trace->last_ns + trace->messages.count;
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        const Thread *thread = &trace->threads[i];
        for (size_t j = 0; j < thread->events.count; j++)
            sum = sum * 31 + (uint64_t)event_value(thread, thread->events.at[j]);
        for (size_t j = 0; j < thread->states.count; j++)
            sum = sum * 31 + (uint64_t)thread->states.at[j].end_ns;
    }
    return g_strdup_printf("%" G_GUINT64_FORMAT, sum);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = harness_file("t.prv", data, size);
    g_autofree char *small = digest(path, 16 + size % 200, VECTOR_PLAIN);
    g_autofree char *large = digest(path, 1 << 14, vector_default());
    if (g_strcmp0(small, large) != 0)
        abort();
    return 0;
}
