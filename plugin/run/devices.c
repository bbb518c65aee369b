#include "run/devices.h"

#include "base/ranks.h"
#include "base/sort.h"
#include "run/extrae.h"

#include <string.h>

static const int64_t stream_types[] = {EVENT_CUDA_KERNEL, EVENT_CUDA_TRANSFER, EVENT_NCCL_KERNEL,
                                       0};
static const int64_t host_types[] = {EVENT_CUDA_CALL,
                                     EVENT_MPI_POINT_TO_POINT,
                                     EVENT_MPI_COLLECTIVE,
                                     EVENT_MPI_OTHER,
                                     EVENT_MPI_ONE_SIDED,
                                     EVENT_MPI_IO,
                                     0};

ThreadKind devices_kind_by_name(const Trace *trace, uint32_t thread)
{
    const char *name = row_name(trace->row, "THREAD", thread);
    if (!name)
        return THREAD_CPU;
    if (g_str_has_prefix(name, "CUDA-") || g_str_has_prefix(name, "GPU-D") ||
        g_str_has_prefix(name, "GPU_"))
        return THREAD_GPU_STREAM;
    return g_str_has_prefix(name, "Metrics GPU") ? THREAD_UNCORE_READER : THREAD_CPU;
}

/* The node, and the stream's name less its own number: "GPU-D1.S2-a1b2" is on "GPU-D1-a1b2". */
static char *device_key(const Trace *trace, uint32_t stream)
{
    uint32_t task = trace->header->thread_tasks[stream];
    if (devices_kind_by_name(trace, stream) != THREAD_GPU_STREAM)
        return g_strdup_printf("%u", task);
    const char *name = row_name(trace->row, "THREAD", stream);
    size_t length = strcspn(name, ".");
    return g_strdup_printf("%u %.*s%s", trace->header->tasks[task].node, (int)length, name,
                           name + length + strspn(name + length, ".S0123456789"));
}

void devices_number(Run *run)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < run->trace->header->thread_count; i++) {
        if (run->threads[i].kind != THREAD_GPU_STREAM)
            continue;
        char *key = device_key(run->trace, i);
        uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
        number = number ? number : ++run->device_count;
        g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
        run->threads[i].device = number - 1;
    }
}

void devices_want(Trace *trace)
{
    trace->wants.states = true;
    for (const int64_t *type = stream_types; *type; type++)
        trace_want_types(trace, *type, *type);
    for (const int64_t *type = host_types; *type; type++)
        trace_want_types(trace, *type, *type);
}

/* Older releases of nsys2prv list copies among the kernels. */
static bool region_is_kernel(const Trace *trace, const OpenRegion *region)
{
    if (region->slot != trace_slot(trace, EVENT_CUDA_KERNEL))
        return false;
    const char *name = pcf_value_label(trace->pcf, EVENT_CUDA_KERNEL, region->value);
    return !name || !(g_str_has_prefix(name, "CUDA mem") || g_str_has_prefix(name, "nccl"));
}

static void read_stream_events(const Trace *trace, uint32_t stream, Span period, Spans *kernels,
                               Spans *transfers)
{
    g_auto(RegionTypes) types = region_types_of(trace, stream_types, NESTING_STACKS);
    g_auto(RegionWalk) walk = {0};
    for (region_walk_start(&walk, &types, stream, period.end_ns); region_walk_next(&walk);)
        if (!walk.enters && walk.depth == 0)
            spans_add(trace->job->pool, region_is_kernel(trace, walk.region) ? kernels : transfers,
                      (Span){walk.region->begin_ns, walk.time_ns}, period);
}

/* A kernel or a transfer. */
typedef struct {
    Span span;
    uint32_t device;
    uint32_t is_kernel;
} Operation;

static void pack_stream(Parcel *parcel, const Run *run, uint32_t stream, Span period)
{
    const Trace *trace = run->trace;
    g_auto(Spans) kernels = spans_of_state(trace, stream, STATE_RUNNING, period);
    g_auto(Spans) transfers = spans_of_state(trace, stream, STATE_MEMORY_TRANSFER, period);
    if (!trace->threads[stream].has_states)
        read_stream_events(trace, stream, period, &kernels, &transfers);
    for (size_t i = 0; i < kernels.count + transfers.count; i++) {
        bool is_kernel = i < kernels.count;
        Operation operation = {is_kernel ? kernels.at[i] : transfers.at[i - kernels.count],
                               run->threads[stream].device, is_kernel};
        parcel_add(trace->job, parcel, &operation, sizeof operation);
    }
}

static bool task_is_chosen(const Header *header, const Scope *scope, uint32_t thread)
{
    return scope_has_thread(scope, thread) ||
           scope_has_thread(scope, header->tasks[header->thread_tasks[thread]].first_thread);
}

/* Adds the part of a span that lies after all earlier ones, which end at `*until_ns`. */
static void add_uncovered(int64_t *sum_ns, int64_t *until_ns, Span span)
{
    *sum_ns += span_overlap_ns(span, (Span){*until_ns, INT64_MAX});
    *until_ns = MAX(*until_ns, span.end_ns);
}

DeviceTime *devices_measure(const Run *run, const Scope *scope, Span period)
{
    const Job *job = run->trace->job;
    DeviceTime *times = pool_array0(job->pool, DeviceTime, run->device_count);
    g_auto(Parcel) own = {0};
    for (uint32_t i = 0; i < run->trace->header->thread_count; i++) {
        if (run->threads[i].kind != THREAD_GPU_STREAM ||
            !task_is_chosen(run->trace->header, scope, i))
            continue;
        times[run->threads[i].device].is_chosen = true;
        pack_stream(&own, run, i, period);
    }
    g_autoptr(Parcels) parcels = ranks_share(job, own.bytes.at, own.bytes.count);
    COLUMN(Operation) all = {0};
    for (int rank = 0; rank < parcels->count; rank++)
        for (Operation operation; parcel_take(&parcels->at[rank], &operation, sizeof operation);)
            column_push(job->pool, &all, operation);
    sort_by_time(job->pool, all.at, all.count, sizeof *all.at);
    pool_auto DeviceTime *ends = pool_array0(job->pool, DeviceTime, run->device_count);
    for (size_t i = 0; i < all.count; i++) {
        uint32_t device = all.at[i].device;
        add_uncovered(&times[device].active_ns, &ends[device].active_ns, all.at[i].span);
        if (all.at[i].is_kernel)
            add_uncovered(&times[device].computing_ns, &ends[device].computing_ns, all.at[i].span);
    }
    column_clear(&all);
    return times;
}

Spans devices_host_useful(const Run *run, uint32_t thread, Span period)
{
    g_auto(RegionTypes) types = region_types_of(run->trace, host_types, NESTING_STACKS);
    g_auto(Spans) calls = spans_of_regions(run->trace, thread, &types, period);
    return spans_without(run->trace->job->pool, &(Spans){&period, 1}, &calls);
}
