/* The BLAS, LAPACK and FFTW calls of recorded traces, summed by routine and arguments. */
#pragma once

#include "roofline/roofs.h"

typedef struct {
    double calls, time_ns;
} CallTotal;

/* Calls nest, so each sum over several rows has a view of its own in which no time counts twice. */
typedef enum {
    CALLS_ALL,
    CALLS_FROM_PROGRAM,  /* not made by another library call */
    CALLS_OUTER_ROUTINE, /* not inside the same routine */
    CALLS_OUTER_LIBRARY, /* not inside the same library */
    CALLS_OUTER_BLAS,    /* BLAS or CBLAS, and not inside either */
    CALLS_CUT_SHORT,     /* they never returned, so their work is unknown */
    CALLS_VIEW_COUNT,
} CallView;

/* One routine, with one set of arguments, on one number of threads. */
typedef struct {
    /* Never NULL. Equal strings are one string. */
    const char *library, *routine, *stem;
    const char *arguments; /* "transa=N m=4" */
    char level, precision; /* '1' to '3'; s, d, c or z; or '-' */
    double flops, bytes;   /* of one call; NaN if there is no formula */
    uint32_t threads;

    CallTotal totals[CALLS_VIEW_COUNT];
    double self_ns; /* outside the library calls that it made */
} CallUse;

typedef struct {
    GPtrArray *paths;
    GPtrArray *uses;  /* of CallUse, the longest first */
    double thread_ns; /* of all threads that made a call */
    Machine *machine; /* NULL without roofs; likewise each of `roofs` */
    Roofs *roofs[PRECISION_HALF];

    struct {
        GStringChunk *texts;
    } private;
} Calls;

/* `paths` ends with NULL. Fails if the traces have no library call. */
MUST_CHECK Calls *calls_read(Job *job, char *const *paths, const RooflineOptions *options,
                             GError **error);
void calls_free(Calls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calls, calls_free)

/* The text after "NAME=" in its arguments, up to a space or the end; NULL if there is none. */
const char *call_use_argument(const CallUse *use, const char *name);

static inline Precision call_use_precision(const CallUse *use)
{
    return use->precision == 's' || use->precision == 'c' ? PRECISION_SINGLE : PRECISION_DOUBLE;
}

static inline void call_total_add(CallTotal *total, CallTotal more)
{
    total->calls += more.calls;
    total->time_ns += more.time_ns;
}
