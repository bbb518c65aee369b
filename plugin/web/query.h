/* The arguments of a request. Each describes the whole view, so the server keeps no page state. */
#pragma once

#include "report/axes.h"
#include "run/options.h"

#include <jansson.h>

#define QUERY_TIME_NS_MAX 0x1p62

/* From names to values, both strings. */
typedef GHashTable Query;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, g_hash_table_unref)

Query *query_new(void);
/* NULL if the argument is absent or empty. */
const char *query_text(Query *query, const char *name);

/* These leave the result alone if the argument is absent. A bad one is a usage error. */
MUST_CHECK bool query_number(Query *query, const char *name, double least, double most,
                             double *number, GError **error);
/* Exactly `count` numbers between commas. */
MUST_CHECK bool query_numbers(Query *query, const char *name, double *numbers, size_t count,
                              GError **error);

/* "left,right,bottom,top" */
MUST_CHECK bool query_box(Query *query, const char *name, Box *box, GError **error);

/* The reverse, as a new array. */
json_t *box_json(Box box);

/*
 * Replaces those options that a page may set by the arguments named `prefix` + the option's name.
 * No option that names a file is among them.
 */
void query_take_options(Query *query, const char *prefix, RooflineOptions *options);
/* The reverse: adds to a JSON object the arguments that give these options. */
void query_describe_options(const RooflineOptions *options, json_t *arguments);
