/* The short windows in which a thread runs tracing copies, and feeds the cache model. */
#pragma once

#include "record/count/copier.h"

/* Once a process. False if the caches are not known, and then no window ever begins. */
bool windows_start(void);

/* At a tick, after window_add_costs: begins or ends a window if one is due. `block` may be NULL. */
void window_tick(Copier *copier, const Block *block, int64_t now_ns);
/* Empties the buffer into the model, and ends the window if that is due. */
void window_drain(Copier *copier);
/* Brings the copier's totals up to date, and with them the window's time and instructions. */
void window_add_costs(Copier *copier);
/* Does nothing outside a window. */
void window_end(Copier *copier);
