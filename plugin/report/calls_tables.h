/* Library calls as facts and tables, which text, CSV, JSON and HTML all show. */
#pragma once

#include "analysis/calls.h"
#include "base/facts.h"
#include "base/table.h"

typedef struct {
    const char *name; /* for --table, and in JSON */
    const char *title;
    Table *(*make)(const Calls *calls);
} CallsTable;

enum {
    CALLS_TABLE_LIBRARIES,
    CALLS_TABLE_ROUTINES,
    CALLS_TABLE_BLAS,
    CALLS_TABLE_TRANSPOSES,
    CALLS_TABLE_GEMM,
    CALLS_TABLE_PLANS,
    CALLS_TABLE_SHAPES,
    CALLS_TABLE_COUNT,
};

extern const CallsTable calls_tables[CALLS_TABLE_COUNT];

Facts *calls_facts(const Calls *calls);
