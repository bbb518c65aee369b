/* A timeline as paramedir's text: a line for each step, with its object, begin, length and value.
 */
#pragma once

#include "view/view.h"

typedef struct {
    bool many_files; /* PATH_00001 and so on: a file an object; needs SPLIT_NOTHING */
    bool in_ticks;   /* whole ticks, and not the window's unit */
} TimelineStyle;

MUST_CHECK bool timeline_write(const View *view, const Job *job, const char *path,
                               TimelineStyle style, GError **error);
