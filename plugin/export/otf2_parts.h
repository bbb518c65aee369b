/*
 * The parts of an OTF2 export. They leave the library's results unchecked: it also reports each
 * failure to a callback, which sets `fault`.
 */
#pragma once

#include "export/export.h"

#include <otf2/otf2.h>
#include <stdatomic.h>

/* One end of a message. */
typedef struct {
    int64_t time_ns;
    uint64_t message : 63, is_receive : 1;
} MessageEnd;

typedef struct {
    const Export *export;
    atomic_int fault;                 /* the first OTF2_ErrorCode */
    uint32_t *task_ranks;             /* in the one communicator, which holds the selected tasks */
    uint64_t *event_counts;           /* for each location */
    COLUMN(MessageEnd) *message_ends; /* for each thread */
} Otf2;

enum {
    OTF2_ALL_TASKS = 0 /* the communicator */
};

/* Each track is a location; a thread's calls have the thread's own index. */
static inline OTF2_LocationRef otf2_location(const Export *export, uint32_t thread, TrackKind track)
{
    return (uint64_t)track * export->trace->header->thread_count + thread;
}

/*
 * After a fault nothing may be flushed or closed, and is left to leak: OTF2 3.0 frees a file's
 * buffer when a write fails, and then uses it again.
 */
static inline bool otf2_has_no_error(const Otf2 *otf2)
{
    return otf2->fault == OTF2_SUCCESS;
}

#define OTF2_NAME "traces"

/* Writes the archive FOLDER/OTF2_NAME. */
OTF2_ErrorCode otf2_write_archive(const Export *export, const char *folder);
/* Removes STEM.otf2, STEM.def and the locations' files in the folder STEM. */
void otf2_remove_archive(const char *stem);

/* May be called for several archives at once. */
void otf2_write_thread(const Otf2 *otf2, OTF2_Archive *archive, uint32_t thread);
/* After all threads. */
void otf2_write_definitions(const Otf2 *otf2, OTF2_Archive *archive);
