/* Shows a job's notes and progress: a bar on a terminal, Paraver's line under Paraver. */
#pragma once

#include "base/job.h"

void console_attach(Job *job);
/* Under Paraver, whose pop-up waits for the end of the progress: shows it however short the work.
 */
void console_open_pop_up(Job *job);
/* Ends any progress display. A command that goes on to wait or serve calls it itself. */
void console_finish(Job *job);
void console_detach(Job *job);

/* "prvroof: MESSAGE" on standard error, with control characters made harmless. */
void console_say(const char *message);
