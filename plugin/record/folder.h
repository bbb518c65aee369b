/*
 * The folder of a recording. Under `mpirun prvroof record`, every rank has a launcher of its own
 * and all share the folder; the last one to finish merges it.
 */
#pragma once

#include "base/error.h"

typedef struct {
    char *path;
    int rank, rank_count; /* of this launcher: 0 of 1 unless mpirun or srun started it */
} RecordingFolder;

/* Only names it. */
RecordingFolder recording_folder_beside(const char *trace_path);
/* Makes or joins it. Refuses one that an earlier run has left. */
MUST_CHECK bool recording_folder_join(const RecordingFolder *folder, GError **error);
/* Whether this launcher is the last to leave. That is true for one of them at most. */
bool recording_folder_leave(const RecordingFolder *folder);
void recording_folder_clear(RecordingFolder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RecordingFolder, recording_folder_clear)

bool recording_folder_has_threads(const char *path);
/* Removes the recorder's and the launchers' files, and the folder if that empties it. */
void recording_folder_remove(const char *path);
/* "run.recording" gives "run", as a new string. */
char *recording_folder_stem(const char *path);
