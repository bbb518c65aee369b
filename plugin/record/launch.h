/* Runs a command with the recorder preloaded. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *folder;
    const char *events;     /* PAPI's names, with commas between; or NULL */
    int64_t sample_ns;      /* or 0 */
    bool backtrace, counts; /* in software, which needs samples */
} RecorderSettings;

/*
 * Waits for the command and gives its status as waitpid does. Meanwhile, signals that are sent to
 * this process go to the command instead. Fails only if the command could not start.
 */
MUST_CHECK bool launch_recorded(char **command, const RecorderSettings *settings, int *wait_status,
                                GError **error);
