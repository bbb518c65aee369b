/* Numbers the labels of an event type's values, from 1, in the order in which they are met. */
#pragma once

#include "base/error.h"

/* A zeroed one is empty. */
typedef struct {
    GPtrArray *labels; /* value - 1 is the index */
    GHashTable *values;
} ValueNames;

uint32_t value_names_add(ValueNames *names, const char *label);
/* 0 if it has none. */
uint32_t value_names_find(const ValueNames *names, const char *label);
void value_names_clear(ValueNames *names);

static inline uint32_t value_names_count(const ValueNames *names)
{
    return names->labels ? names->labels->len : 0;
}
