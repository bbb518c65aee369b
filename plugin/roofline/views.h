/* The bundled Paraver views, all made from the table of metrics. cfgs/ holds their text. */
#pragma once

#include "roofline/metrics.h"

typedef struct {
    char *name; /* of its file, without .cfg */
    GString *text;
    bool needs_roofs;
} BundledView;

/* A new array of BundledView, for labelled traces. */
GPtrArray *views_for_labels(void);
