/*
 * PAPI behind a few calls, in a module that is loaded only when counters are wanted: PAPI's tables
 * take milliseconds to load. A call that can fail returns the fault's text, or NULL.
 */
#pragma once

#include "record/raw.h"

#include <stdbool.h>

#define PAPI_MODULE_FILE "libprvroof-record-papi.so"
#define PAPI_MODULE_SYMBOL "prvroof_papi_module"

typedef struct PapiSet PapiSet;

typedef struct {
    int preset;      /* its number among PAPI's presets, or -1 */
    char label[256]; /* "NAME [description]" */
} PapiEvent;

typedef struct {
    /* Also after a fork. */
    const char *(*start)(void);
    /* NULL if the CPU's counters can be used. */
    const char *(*check_cpu)(void);
    /* By libpfm's name, such as "spr". */
    bool (*has_pmu)(const char *name);
    /* NULL if PAPI knows the event's name, on this CPU. */
    const char *(*check_name)(const char *name);

    /* A set belongs to the thread that made it, and may mix PAPI's components. */
    PapiSet *(*set_new)(void);
    const char *(*set_add)(PapiSet *set, const char *name, PapiEvent *event);
    const char *(*set_start)(PapiSet *set);
    /* The counts since the last read, in the order of adding. Returns how many; 0 on failure. */
    int (*set_read)(PapiSet *set, int64_t *counts);
    /* Gives the hardware back, and is safe in a signal handler. */
    void (*set_stop)(PapiSet *set);
    void (*set_free)(PapiSet *set);
} PapiModule;
