/* The wanted records of one block, on their way to their threads' columns. For load.c. */
#pragma once

#include "trace/block.h"
#include "trace/trace.h"

typedef struct {
    size_t states, lines, events, wide_values;
} Extent;

/* One thread's part of a batch. */
typedef struct {
    uint32_t thread;
    bool has_states;
    Extent size;
    Extent place; /* where in the thread's columns it goes; set by the load */
} Share;

typedef struct {
    State state;
    uint32_t share;
} BatchState;

typedef struct {
    int64_t time_ns;
    uint32_t cpu, share, event_count, wide_count;
} BatchLine;

enum {
    RECENT_TYPES_LOG2 = 10
};

typedef struct {
    uint32_t number;
    uint16_t slot;
} RecentType;

typedef struct {
    COLUMN(Share) shares;
    COLUMN(BatchState) states;
    COLUMN(BatchLine) lines;
    COLUMN(Event) events;
    COLUMN(int64_t) wide_values;
    COLUMN(Message) messages;

    /* These carry over from block to block. */
    uint32_t *thread_shares; /* valid where the share names the thread back */
    IntMap type_slots;       /* the types that this worker has met */
    RecentType recent_types[1 << RECENT_TYPES_LOG2];
    RecordCounts counts;
    int64_t last_ns;
    uint64_t misplaced_count;
    bool too_many_types;
} Batch;

/* Replaces the batch's records with the block's. Workers may share the trace. */
void batch_fill(Batch *batch, Trace *trace, Block *block);
/* Copies states and events to the places of their shares. */
void batch_deliver(Batch *batch, Thread *threads);
void batch_clear(Batch *batch);
