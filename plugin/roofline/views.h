/* The bundled Paraver views, all made from the table of metrics. cfgs/ holds their text. */
#pragma once

#include "roofline/metrics.h"

typedef struct {
    char *name; /* of its file, without .cfg */
    char *title;
    GString *text;
    Needs needs;
} BundledView;

/* Each gives a new array of BundledView, with the same names. */
GPtrArray *views_for_labels(void);
/* These read raw traces, through the CARM functions. */
GPtrArray *views_for_functions(void);
