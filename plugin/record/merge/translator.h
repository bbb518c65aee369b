/* What the files that turn one thread's records into a track have in common. */
#pragma once

#include "record/merge/reader.h"
#include "record/merge/recording.h"

/* A region or a call that has begun and not ended. */
typedef struct {
    int64_t begin_ns;
    size_t first_piece;
    Work work;
} OpenScope;

typedef struct {
    Recording *recording;
    Track *track;
    int64_t now_ns;
    int64_t entries_ns;        /* the time of the track's last entry */
    COLUMN(OpenScope) regions; /* the first is the thread itself */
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
    return (OpenScope){translator->now_ns, translator->track->pieces.count};
}

/* Gives the scope's work to the time in it that inner scopes have not claimed. */
void translator_close_scope(Translator *translator, const OpenScope *scope);
void translator_set_state(Translator *translator, uint32_t state);
