/* From the folder that the recorder filled to a Paraver trace. */
#pragma once

#include "base/job.h"

typedef struct {
    uint32_t tasks, threads;
    int64_t duration_ns;

    bool is_blank; /* it has no calls, regions, counters or samples */
} MergeSummary;

/* Writes `path`, its .pcf and its .row. The folder is left as it is. */
MUST_CHECK bool recording_merge(const Job *job, const char *folder, const char *path,
                                MergeSummary *summary, GError **error);
