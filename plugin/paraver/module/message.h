/* Telling Paraver's user something. */
#pragma once

#include <glib.h>

/* Writes to standard error and, in wxparaver, opens a dialog. Safe from any thread. */
void message_show(const char *format, ...) G_GNUC_PRINTF(1, 2);
