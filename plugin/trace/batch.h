/* The wanted records of one block, until they are copied to their threads' columns. For load.c. */
#pragma once

#include "trace/block.h"
#include "trace/pattern.h"
#include "trace/trace.h"

typedef struct {
    size_t states, lines, events, wide_values;
} ColumnCounts;

/* One thread's part of a batch. */
typedef struct {
    uint32_t thread;
    bool has_states;
    ColumnCounts size;
    ColumnCounts place; /* where in the thread's columns it goes; set by the load */
} BatchThread;

typedef struct {
    State state;
    uint32_t owner; /* an index into Batch.threads */
} BatchState;

typedef struct {
    int64_t time_ns;
    uint32_t cpu, owner;
    size_t event_count;
} BatchLine;

typedef struct {
    COLUMN(BatchThread) threads;
    COLUMN(BatchState) states;
    COLUMN(BatchLine) lines;
    COLUMN(Event) events;
    COLUMN(int64_t) wide_values;
    COLUMN(Message) messages;
    int patterns_to_learn; /* limited, so that types in no fixed order cost little */

    /* These carry over from block to block. */
    uint32_t *owners;  /* for each thread; valid where Batch.threads names the thread back */
    IntMap type_slots; /* the types that this worker has met */
    Pattern *patterns; /* a cache */
    RecordCounts counts;
    int64_t last_ns;
    uint64_t misplaced_count;
    bool too_many_types;
} Batch;

/* Replaces the batch's records with the block's. Workers may share the trace. */
void batch_fill(Batch *batch, Trace *trace, Block *block);
/* Copies states and events to the places of their threads. */
void batch_deliver(Batch *batch, Thread *threads);
void batch_clear(Batch *batch);
