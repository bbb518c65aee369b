#include "trace/trace.h"

#include "base/sort.h"

#include <string.h>

char *trace_sibling_path(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    if (g_str_has_suffix(path, ".prv.gz"))
        length -= strlen(".prv.gz");
    else if (g_str_has_suffix(path, ".prv"))
        length -= strlen(".prv");
    return g_strdup_printf("%.*s%s", (int)length, path, suffix);
}

Trace *trace_open(Job *job, const char *path, GError **error)
{
    g_autoptr(Trace) trace = g_new0(Trace, 1);
    trace->job = job;
    trace->wants.private.type_ranges = g_array_new(FALSE, FALSE, sizeof(TypeRange));
    trace->slot_types = g_array_new(FALSE, FALSE, sizeof(int64_t));
    trace->source = source_open(job, path, error);
    if (!trace->source)
        return NULL;
    trace->path = source_path(trace->source);
    trace->header = source_header(trace->source);
    trace->threads = pool_array0(job->pool, Thread, trace->header->thread_count);

    g_autofree char *pcf_path = trace_sibling_path(path, ".pcf");
    g_autofree char *row_path = trace_sibling_path(path, ".row");
    trace->pcf = pcf_read(job, pcf_path, error);
    trace->row = trace->pcf ? row_read(job, row_path, error) : NULL;
    return trace->row ? g_steal_pointer(&trace) : NULL;
}

void thread_clear(Thread *thread)
{
    column_clear(&thread->states);
    column_clear(&thread->lines);
    column_clear(&thread->events);
    column_clear(&thread->wide_values);
    column_clear(&thread->origins);
}

static void clear_threads(Trace *trace)
{
    /* Long columns give their pages back. Short ones would only wait for the pool's lock. */
    const size_t long_lines = 1 << 14;
    uint32_t count = trace->header->thread_count;
    bool are_long = trace->counts.event_lines > long_lines * count;
#pragma omp parallel for num_threads(are_long ? (int)MIN(count, (uint32_t)trace->job->workers) : 1)
    for (uint32_t i = 0; i < count; i++) {
        thread_prefetch(&trace->threads[MIN(i + 2, count - 1)]);
        thread_clear(&trace->threads[i]);
    }
}

void trace_free(Trace *trace)
{
    g_datalist_clear(&trace->kept);
    if (trace->threads)
        clear_threads(trace);
    pool_release(trace->threads);
    column_clear(&trace->messages);
    intmap_clear(&trace->private.type_slots);
    intmap_clear(&trace->private.seen_types);
    g_array_unref(trace->slot_types);
    g_array_unref(trace->wants.private.type_ranges);
    g_clear_pointer(&trace->pcf, pcf_free);
    g_clear_pointer(&trace->row, row_free);
    g_clear_pointer(&trace->source, source_free);
    g_free(trace);
}

int trace_slot(const Trace *trace, int64_t type)
{
    uint32_t slot = intmap_get(&trace->private.type_slots, type);
    return slot == INTMAP_ABSENT ? TRACE_NO_SLOT : (int)slot;
}

int trace_want_type(Trace *trace, int64_t type)
{
    if (trace_slot(trace, type) == TRACE_NO_SLOT) {
        intmap_set(&trace->private.type_slots, type, trace->slot_types->len);
        g_array_append_val(trace->slot_types, type);
    }
    return trace_slot(trace, type);
}

void trace_want_types(Trace *trace, int64_t first, int64_t last)
{
    TypeRange range = {first, last};
    g_array_append_val(trace->wants.private.type_ranges, range);
}

void trace_want_line_ends(Trace *trace)
{
    trace->wants.private.line_ends = true;
    trace->wants.private.other_slot = trace_want_type(trace, TRACE_OTHER_TYPE);
}

bool trace_has_type(const Trace *trace, int64_t type)
{
    return intmap_get(&trace->private.seen_types, type) != INTMAP_ABSENT;
}

GArray *trace_list_types(const Trace *trace)
{
    GArray *types = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (size_t i = 0; i < trace->private.seen_types.capacity; i++)
        if (trace->private.seen_types.entries[i].value != INTMAP_ABSENT)
            g_array_append_val(types, trace->private.seen_types.entries[i].key);
    sort_by_time(trace->job->pool, types->data, types->len, sizeof(int64_t));
    return types;
}
