/*
 * Whether the process has room for our work. GLib and OpenMP end a process that is refused memory
 * or a thread, as under a login node's limits, and this process is Paraver.
 */
#pragma once

#include "base/job.h"

/* Fails if the system would refuse so much more memory. Lowers the workers to those that fit. */
MUST_CHECK bool room_make(Job *job, size_t bytes, GError **error);
