/* What the files that turn one thread's records into a track have in common. */
#pragma once

#include "record/merge/reader.h"
#include "record/merge/recording.h"

/* A region or a call that has begun and not ended. */
typedef struct {
    int64_t begin_ns;
    size_t first_piece;
    PieceWork work;
} OpenScope;

typedef struct {
    OpenScope scope;
    int64_t inner_counts[WORK_COUNTS]; /* of the calls that it made */
} OpenCall;

typedef struct {
    int64_t begin, end, bias;
    uint32_t number; /* among the recording's symbols */
    bool is_mpi;
} MappedObject;

typedef struct {
    Recording *recording;
    Track *track;
    int64_t now_ns;
    uint32_t state;
    int64_t entries_ns;        /* the time of the track's last entry */
    COLUMN(OpenScope) regions; /* the first is the thread itself */
    COLUMN(OpenCall) calls;
    IntMap routines; /* from the recorder's numbers to the recording's */

    uint32_t counter_types[RAW_COUNTERS_MAX];
    int counter_count;
    uint64_t reading_count;
    bool is_counted; /* in software */
    COLUMN(MappedObject) objects;
    int64_t callers[RAW_FRAMES_MAX]; /* of the next call */
    int caller_count;
    int64_t sample_ns; /* 0 if it is not sampled */

    uint32_t mpi_type; /* of the MPI call that is open, or 0 */
    uint32_t mpi_value;
    OpenScope mpi_scope;
    uint32_t meeting_communicator; /* if that call is a meeting; else 0 */

    COLUMN(uint8_t) constructs; /* of OpenMP, that have begun and not ended */
    OpenScope openmp_wait;
    bool is_openmp_worker;
} Translator;

static inline void translator_add_event(Translator *translator, uint32_t type, int64_t value)
{
    Pool *pool = translator->recording->pool;
    Track *track = translator->track;
    if (translator->entries_ns != translator->now_ns)
        column_push(pool, &track->entries, (TrackEntry){ENTRY_TIME, translator->now_ns});
    translator->entries_ns = translator->now_ns;
    column_push(pool, &track->entries, (TrackEntry){type, value});
}

static inline OpenScope translator_open_scope(const Translator *translator)
{
    return (OpenScope){translator->now_ns, translator->track->pieces.counted.count};
}

/* Gives the scope's work to the time in it that inner scopes have not claimed. */
void translator_close_scope(Translator *translator, const OpenScope *scope);
void translator_set_state(Translator *translator, uint32_t state);

/* Each takes the records of its kinds, and returns false for one that makes no sense. */
bool translate_call_record(Translator *translator, const RawRecord *record);
bool translate_mpi_record(Translator *translator, const RawRecord *record);
bool translate_openmp_record(Translator *translator, const RawRecord *record);
bool translate_stack_record(Translator *translator, const RawRecord *record);
bool translate_count_record(Translator *translator, const RawRecord *record);

typedef struct {
    uint32_t object;  /* among the recording's symbols */
    uint64_t address; /* as in its file */
} CodeAddress;

CodeAddress translator_find_code(Translator *translator, int64_t address);
/* Ends a burst in which a counted thread ran nothing. */
void translator_add_no_counts(Translator *translator);
/* Adds the loops' counts that were reported up to a time of the node's clock. */
void translator_add_loops(Translator *translator, int64_t until_ns);

CodePlace translator_resolve(Translator *translator, int64_t address, bool is_return);
/* Adds the stack of the call that begins now, under types that go up from these. */
void translator_add_callers(Translator *translator, uint32_t function_type, uint32_t line_type,
                            int *deepest);
/* These end what a thread left open. */
void translator_end_construct(Translator *translator);
void translator_cut_call_short(Translator *translator);
void translator_end_mpi_call(Translator *translator);
