/* The states and event types of a recorded trace. */
#pragma once

#include "run/extrae.h"

/* More of Extrae's. */
enum {
    RECORDED_IDLE = 0,
    RECORDED_NOT_CREATED = 2,
    RECORDED_WAITING_A_MESSAGE = 3,
    RECORDED_BLOCKING_SEND = 4,
    RECORDED_SYNCHRONIZATION = 5,
    RECORDED_PROBE = 6,
    RECORDED_FORK_JOIN = 7,
    RECORDED_WAIT = 8,
    RECORDED_IMMEDIATE_SEND = 10,
    RECORDED_IMMEDIATE_RECEIVE = 11,
    RECORDED_GROUP = 13,
    RECORDED_OTHERS = 15,
    RECORDED_SEND_RECEIVE = 16,
    RECORDED_LINE_OFFSET = 100, /* from the type of an OpenMP function to that of its line */
    RECORDED_LOCK_NAME = 60000032,
    RECORDED_APPLICATION = 40000001,
    RECORDED_PRESET_COUNTER = EVENT_FIRST_COUNTER, /* + PAPI's number */
    RECORDED_NATIVE_COUNTER = 42001000,            /* and up */
};

/* Our own, which are never renumbered. */
enum {
    RECORDED_CALL = EVENT_LIBRARY_CALL, /* the routine; 0 ends the innermost */
    RECORDED_SHAPE = 96100002,          /* the routine with its arguments; likewise */
    RECORDED_THREADS = 96100003,        /* at a call's end, if the library used several */
    RECORDED_CUT_SHORT = 96100004,      /* at the end of a call that never returned */
    RECORDED_MPI_MISSES = EVENT_MPI_MISSES,
    RECORDED_OPENMP_BRIEF = 96100007,

    RECORDED_FLOPS_DP = EVENT_FIRST_CALL_COUNT,
    RECORDED_FLOPS_SP = 96100012,
    RECORDED_BYTES = EVENT_LAST_CALL_COUNT,
    RECORDED_BURST_THREADS = 96100014,
    RECORDED_LEAST_BYTES = 96100015,
    RECORDED_UNCOUNTED = 96100016,

    RECORDED_CALLER = 96100101, /* and up, by depth */
    RECORDED_CALLER_LINE = 96100201,
};
