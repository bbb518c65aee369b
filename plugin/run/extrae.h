/* The states and event types that Extrae writes. */
#pragma once

#include "trace/trace.h"

enum {
    STATE_NOT_CREATED = 2,
    STATE_MEMORY_TRANSFER = 17,
};

enum {
    /* The OpenMP libraries of Extrae 5. */
    EVENT_NEW_OPENMP_PARALLEL = 60002,
    EVENT_NEW_OPENMP_FUNCTION = 60012,
    EVENT_NEW_OPENMP_TASK_FUNCTION = 60018,

    EVENT_SAMPLED_FUNCTION = 30000000,
    EVENT_SAMPLED_LINE = 30000100,
    EVENT_APPLICATION = 40000001,
    EVENT_TRACER_START = 40000002,
    EVENT_FLUSH = 40000003,
    EVENT_IO = 40000004,
    EVENT_TRACING = 40000012,
    EVENT_TRACING_MODE = 40000018,
    EVENT_COUNTER_SET = 41999999,
    EVENT_MPI_POINT_TO_POINT = 50000001,
    EVENT_MPI_COLLECTIVE = 50000002,
    EVENT_MPI_OTHER = 50000003,
    EVENT_MPI_ONE_SIDED = 50000004,
    EVENT_MPI_IO = 50000005,
    EVENT_MPI_SEND_BYTES = 50100001,
    EVENT_MPI_RECEIVE_BYTES = 50100002,
    EVENT_MPI_ROOT = 50100003,
    EVENT_MPI_COMMUNICATOR = 50100004,
    /* Burst mode's sums of the time since the last long burst. */
    EVENT_OPENMP_USEFUL_TIME = 54000100,
    EVENT_OPENMP_SYNCHRONISATION_TIME = 54000101,
    EVENT_OPENMP_OVERHEAD_TIME = 54000102,
    EVENT_OPENMP_PARALLEL = 60000001,
    EVENT_OPENMP_BARRIER = 60000005,
    EVENT_OPENMP_FUNCTION = 60000018,
    EVENT_USER_FUNCTION = 60000019,
    EVENT_OPENMP_TASK_FUNCTION = 60000023,
    EVENT_CUDA_CALL = 63000000,
    EVENT_CUDA_TRANSFER = 63000001,
    EVENT_CUDA_KERNEL = 63000006,
    EVENT_NCCL_KERNEL = 63000007, /* in nsys2prv's traces; Extrae has a kernel's line there */
    EVENT_CUDA_DEVICE_CALL = 63100000,
    EVENT_HIP_TRANSFER = 63500001,
    EVENT_HIP_KERNEL = 63500006,
    EVENT_HIP_DEVICE_CALL = 63510000,
    EVENT_OPENCL_DEVICE_CALL = 64100000,
    EVENT_MPI_CALLER = 70000001,
    EVENT_MPI_CALLER_LINE = 80000001,
    EVENT_CLUSTER = 90000001,
    EVENT_FIRST_OWN = 96000000, /* the labels and notes that prvroof adds */
    EVENT_LAST_OWN = 96999999,
    EVENT_LIBRARY_CALL = 96100001, /* from `prvroof record` */
    EVENT_OFF_CPU = 96100006,      /* likewise: within a region, where the state stays Running */
    EVENT_MPI_MISSES = 96100005,
    EVENT_FIRST_CALL_COUNT = 96100011, /* FLOPs and bytes, from library calls and prvroof_count */
    EVENT_LAST_CALL_COUNT = 96100013,
    EVENT_LAST_RECORDED = 96100299,
};

enum {
    CALLER_DEPTH_MAX = 100, /* samples and MPI calls have one event type for each depth */
    MPI_VALUE_INIT = 31,    /* of EVENT_MPI_OTHER */
    MPI_VALUE_FINALIZE = 32,
    TRACING_MODE_BURSTS = 2, /* of EVENT_TRACING_MODE */
};

/* Burst mode's sum of the time in MPI. Its number differs between releases. */
#define LABEL_MPI_TIME "Elapsed time in MPI"

/* Hardware counters, whether or not the .pcf declares them. The rest are running totals. */
enum {
    EVENT_FIRST_COUNTER = 42000000,
    EVENT_LAST_PRESET_COUNTER = 42999999, /* older releases put native events here too */
    EVENT_FIRST_NATIVE_COUNTER = 44000000,
    EVENT_LAST_NATIVE_COUNTER = 44999999,
    EVENT_FIRST_UNCORE_COUNTER = 46000000,
    EVENT_LAST_UNCORE_COUNTER = 46999999,
    EVENT_LAST_COUNTER = 49999999,
};

/* Whether the type's value is what a thread counted since its last reading. */
static inline bool event_is_count(int64_t type)
{
    return (type >= EVENT_FIRST_COUNTER && type <= EVENT_LAST_PRESET_COUNTER) ||
           (type >= EVENT_FIRST_NATIVE_COUNTER && type <= EVENT_LAST_NATIVE_COUNTER);
}

static inline bool event_is_mpi_call(int64_t type)
{
    return type >= EVENT_MPI_POINT_TO_POINT && type <= EVENT_MPI_IO;
}
