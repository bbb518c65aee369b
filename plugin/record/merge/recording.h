/*
 * A recording on its way to a trace. The steps, each in the file of its name, are: gather the
 * threads' files, translate each into a track, lay the tracks out as tasks, match the messages,
 * align the clocks, and write.
 */
#pragma once

#include "base/output.h"
#include "record/merge/loops.h"
#include "record/merge/messages.h"
#include "record/merge/shapes.h"
#include "record/merge/symbols.h"

#include "record/raw.h"

/* An event, or with a type of ENTRY_TIME the time of the events that follow. */
typedef struct __attribute__((packed)) {
    uint32_t type;
    int64_t value;
} TrackEntry;

enum {
    ENTRY_TIME = 0
};

typedef struct __attribute__((packed)) {
    int64_t begin_ns; /* it lasts until the next, or the track's end */
    uint32_t state;
} TrackState;

typedef struct RecordedProcess RecordedProcess;

/* One thread. Its times are the trace's. */
typedef struct Track {
    char *path; /* NULL in the stand-in for a rank that was not recorded */
    RawHeader header;
    RecordedProcess *process;
    int64_t begin_ns, end_ns;
    bool has_ended;
    COLUMN(TrackEntry) entries;
    COLUMN(TrackState) states;
    Pieces pieces;
    size_t first_report, last_added_report; /* of the loops' passes, + 1; or 0 */
    char object[48];                        /* "cpu:application:task:thread:" */
    uint32_t object_length;
} Track;

struct RecordedProcess {
    GPtrArray *tracks;                  /* the main thread first */
    uint32_t node;                      /* from 1 */
    int64_t offset_ns;                  /* from the node's clock to the trace's */
    bool has_calls;                     /* or regions, or counts */
    bool has_readings;                  /* or samples */
    int32_t rank, rank_count;           /* the count is 0 without MPI */
    int64_t init_begin_ns, init_end_ns; /* of MPI_Init */
    uint32_t application;               /* from 1; 0 if it is left out */
    IntMap communicators;               /* the numbers of those that it is in, as keys */
};

/* Of the regions' and the tasks' code. */
typedef struct {
    bool is_used;
    ValueNames functions, lines;
    IntMap indices; /* from a place among the symbols to one of `places` */
    COLUMN(CodePlace) places;
} OpenMpNames;

typedef struct {
    const Job *job;
    Pool *pool;
    GPtrArray *processes;    /* in the order in which they began */
    GPtrArray *applications; /* each a GPtrArray of processes */
    ValueNames nodes, cpus, regions;
    ValueNames counters;   /* their labels */
    GArray *counter_types; /* of uint32_t, in the same order */
    Shapes shapes;
    Symbols symbols;
    Loops loops;
    bool is_counted;                                  /* in software, in some thread */
    int sample_depth, caller_depth, mpi_caller_depth; /* of the deepest stack of each kind */
    OpenMpNames openmp;
    Messages messages;
    int64_t wall_begin_ns, end_ns;
    bool has_counts, has_time_off_cpu;
} Recording;

MUST_CHECK bool recording_gather(Recording *recording, const char *folder, GError **error);
RecordedProcess *recording_add_process(Recording *recording, uint32_t node);
Track *recording_add_track(RecordedProcess *process);
void recording_clear(Recording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

MUST_CHECK bool recording_gather_loops(Recording *recording, GError **error);
MUST_CHECK bool recording_translate(Recording *recording, RecordedProcess *process, GError **error);
void recording_lay_out(Recording *recording);

/* The tracks in the order of the trace's threads, as a new array. */
GPtrArray *recording_list_tracks(const Recording *recording);
void recording_print_header(const Recording *recording, GString *out);
void recording_print_row(const Recording *recording, GString *out);
void recording_print_pcf(const Recording *recording, GString *out);
MUST_CHECK bool recording_write_records(const Recording *recording, Output *output, GError **error);
