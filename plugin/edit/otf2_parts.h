/*
 * The parts of an OTF2 export. They leave the library's results unchecked: it also reports each
 * failure to a callback, which export_otf2 sets.
 */
#pragma once

#include "edit/export.h"

#include <otf2/otf2.h>

/* One end of a message. */
typedef struct {
    int64_t time_ns;
    uint64_t message : 63, is_receive : 1;
} MessageEnd;

typedef struct {
    const Export *export;
    OTF2_Archive *archive;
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

/* May be called for several threads at once. */
void otf2_write_thread(const Otf2 *otf2, uint32_t thread);
/* After all threads. */
void otf2_write_definitions(const Otf2 *otf2);
