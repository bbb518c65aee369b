/* What the parts of the .cfg reader share. Each `take` moves past what it reads of the line. */
#pragma once

#include "base/textfile.h"
#include "view/cfg.h"

#define CFG_WHOLE_TRACE ((CfgPeriod){{0, true}, {1, true}})

typedef struct {
    Cfg *cfg;
    const Trace *trace;
    const Preferences *preferences;
    TextFile *file;
    GError **error;
    const char *key;
    char *rest; /* of the line */

    const char *next_name;
    CfgWindow *window;
    CfgHistogram *earlier_histogram;
    bool has_stopped;
    GHashTable *sync_periods; /* from a group's number to its CfgPeriod */
    /* Of the current window. */
    GPtrArray *type_labels, *value_labels;
    uint32_t extra_with_next_parameter;
} Parser;

/* Either `parse`, or the offset of a bool or a double in the window or histogram. */
typedef struct {
    const char *name;
    bool (*parse)(Parser *parser);
    size_t flag, number;
} Key;

/* Each table ends in a row without a name. */
extern const Key window_keys[], function_keys[], filter_keys[], histogram_keys[];

/* Names the file, the line and its key. */
bool parser_fail(Parser *parser, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The text up to one of `stops`, without the spaces around it. It lives as long as the file. */
char *take_text(Parser *parser, const char *stops);
/* Skips spaces, commas and braces, and tells whether more follows. */
bool take_separators(Parser *parser);
MUST_CHECK bool take_number(Parser *parser, double *number);
MUST_CHECK bool take_count(Parser *parser, uint32_t *count);
/* A count, and then so many numbers, which are added to the list. */
MUST_CHECK bool take_numbers(Parser *parser, Numbers *numbers);
MUST_CHECK bool take_flag(Parser *parser, bool *flag);
/* One of `words`, a list that ends in NULL. */
MUST_CHECK bool take_choice(Parser *parser, const char *const *words, int *choice);
/* The number of one of the first `count` windows. */
MUST_CHECK bool take_window(Parser *parser, uint32_t count, const CfgWindow **window);
/* A group's number. The period becomes that of the group's first member. */
MUST_CHECK bool take_sync_group(Parser *parser, CfgPeriod *period);

/* The place of `word` in a list that ends in NULL, or -1. */
int word_index(const char *const *words, const char *word);
/* The level that a view calls `name`, or -1. */
int level_named(const char *name);

MUST_CHECK bool window_start(Parser *parser);
MUST_CHECK bool window_finish(Parser *parser);
void window_release(void *data);
void window_set_default_functions(CfgWindow *window);
/* Sets one comparison of the filter, by the names that window_selected_functions gives. */
MUST_CHECK bool window_set_comparison(Parser *parser, const char *part, const char *comparison);
MUST_CHECK bool window_resolve_labels(Parser *parser);

void histogram_start(Parser *parser);
MUST_CHECK bool histogram_finish(Parser *parser);
void histogram_release(CfgHistogram *histogram);
