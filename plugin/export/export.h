/* A trace as other viewers see one: nested slices, counter readings and messages. */
#pragma once

#include "export/catalogue.h"
#include "run/scope.h"

typedef struct {
    const RooflineOptions *options; /* for the scope */
    const char *events;             /* the option's text, or NULL */
    size_t rank_slices_max;         /* INT64_MAX for no limit */
} ExportLimits;

typedef struct {
    int64_t begin_ns, end_ns;
    uint32_t region; /* an index into the catalogue's */
    uint32_t outer;  /* the slice around it, or NO_SLICE */
} Slice;

#define NO_SLICE UINT32_MAX

/* Those of one track: sorted by begin, and the outer before the inner. No two cross. */
typedef COLUMN(Slice) Slices;

typedef struct {
    bool is_selected;
    Slices tracks[TRACK_COUNT];
    int64_t end_ns;              /* the last time at which it has readings and messages */
    size_t first_line, end_line; /* the event lines whose counters are taken */
} ExportThread;

typedef struct {
    Trace *trace; /* its `messages` are only those that are taken */
    Catalogue *catalogue;
    ExportThread *threads;
    int64_t begin_ns, end_ns;
} Export;

/* Loads the trace, which must outlive the export. */
MUST_CHECK Export *export_new(Trace *trace, const ExportLimits *limits, GError **error);
void export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

/* Whether a format gives the track a row: every selected thread has one for its calls. */
bool export_has_track(const Export *export, uint32_t thread, TrackKind track);
bool export_has_task(const Export *export, uint32_t task);
/* Each is a new string of valid UTF-8: from the .row, or else the object's numbers. */
char *export_track_title(const Export *export, uint32_t thread, TrackKind track);
char *export_task_title(const Export *export, uint32_t task);
char *export_node_title(const Export *export, uint32_t node);

/* Trace-event JSON. */
MUST_CHECK bool export_chrome(const Export *export, const char *path, GError **error);
/* An OTF2 archive; `anchor` ends in .otf2. Any earlier one of that name is replaced. */
MUST_CHECK bool export_otf2(const Export *export, const char *anchor, GError **error);
