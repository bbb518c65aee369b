/* Lists of event types, each with all its values or with some. */
#pragma once

#include "trace/trace.h"

typedef struct {
    TypeRange types;
    GArray *values; /* of int64_t; empty for all */
} EventRule;

typedef enum {
    COVER_NONE,
    COVER_ALL,
    COVER_SOME, /* ask rules_match */
} Cover;

/* An empty array of EventRule. Free it with g_array_unref. */
GArray *rules_new(void);
/* The new rule, to be filled before the next is added. */
EventRule *rules_add(GArray *rules);

/* Which values of the type the list holds. */
Cover rules_cover(const GArray *rules, int64_t type);
bool rules_match(const GArray *rules, int64_t type, int64_t value);
