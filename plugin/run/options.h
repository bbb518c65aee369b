/* The options that the commands, the CARM functions and the module share, as typed. */
#pragma once

#include "base/error.h"

/* NULL and FALSE take the default. The strings belong to the structure. */
typedef struct {
    /* Which roofs. */
    char *roofs, *isa, *precision, *roof_threads, *load_store;
    char *interleaved, *dram_bytes, *fp_instruction, *roof_date;
    gboolean whole_machine;

    /* How counters become FLOPs and bytes. */
    char *family, *width, *sve_bits, *line_bytes;

    /* Which bursts, and in which groups. */
    char *begin, *end, *threads, *min_duration, *only_isa, *only_precision, *min_value;
    char *window, *window_csv, *by;
    gboolean all_states;
} RooflineOptions;

typedef enum {
    OPTIONS_ROOFS = 1, /* and the counters' */
    OPTIONS_SCOPE = 2, /* --begin, --end and --threads */
    OPTIONS_BY = 4,
    OPTIONS_FILTERS = 8,
    OPTIONS_BURSTS = OPTIONS_SCOPE | OPTIONS_BY | OPTIONS_FILTERS,
} OptionKinds;

void options_clear(RooflineOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RooflineOptions, options_clear)
void options_copy(RooflineOptions *to, const RooflineOptions *from);
/* Only those of some kinds. The result borrows the strings: do not clear it. */
RooflineOptions options_of_kinds(const RooflineOptions *options, OptionKinds kinds);

/* A new group for GLib's parser, which fills `options`. */
GOptionGroup *options_group(RooflineOptions *options, OptionKinds kinds);
/* Sets one by its long name; a flag takes any value as true. False if there is no such option. */
MUST_CHECK bool options_set(RooflineOptions *options, const char *name, const char *value);
/* Appends those that are set, as " --name value" quoted for a shell. */
void options_write(const RooflineOptions *options, GString *out);
/* Takes the OPTIONS_ROOFS kind from PRVROOF_OPTIONS, which holds them as options_write gives. */
MUST_CHECK bool options_read_environment(RooflineOptions *options, GError **error);

/* Parses the value of an option, if it is set. A bad one is a usage error that names the option. */
MUST_CHECK bool option_number(const char *name, const char *text, double least, double most,
                              double *number, GError **error);
MUST_CHECK bool option_time(const char *name, const char *text, int64_t *time_ns, GError **error);
