/* Counter families, from share/counters and the user's data folder. See docs/counters.md. */
#pragma once

#include "base/job.h"
#include "run/isa.h"

enum {
    GROUP_COUNTERS_MAX = 16
};

/* What one count adds to. The first four are all that most bursts need. */
typedef enum {
    TERM_FLOPS,
    TERM_MOVES,         /* loads and stores; for software counts, bytes */
    TERM_OPERATIONS,    /* FP counts of known width */
    TERM_OPERAND_BYTES, /* those, each times its width */
    TERM_LOADS,
    TERM_STORES,
    TERM_INSTRUCTIONS,
    TERM_CYCLES,
    TERM_THREADS,
    TERM_LEAST_BYTES,
    TERM_SCALABLE,
    TERM_BY_PRECISION,                                 /* FLOPs, + a Precision */
    TERM_BY_ISA = TERM_BY_PRECISION + PRECISION_COUNT, /* in proportion to FLOPs, + an Isa */
    TERM_COUNT = TERM_BY_ISA + ISA_COUNT,
} Term;

typedef struct {
    char *name;
    char *also; /* another name, or NULL */
    double terms[TERM_COUNT];
    Precision precision;
    uint32_t parts; /* the counters of its group that it merges, one bit each */
    bool optional;  /* not worth naming when it is missing */
} CounterRule;

typedef enum {
    GROUP_FLOPS,
    GROUP_MEMORY,
    GROUP_WIDTH,
    GROUP_EXTRA,
    GROUP_KIND_COUNT,
} GroupKind;

/* One way to count something. Groups of one kind are alternatives, and are never added. */
typedef struct {
    GroupKind kind;
    unsigned count;
    CounterRule rules[GROUP_COUNTERS_MAX];
} CounterGroup;

typedef struct {
    char *name, *title;
    char **pmus;        /* the names that libpfm gives such CPUs */
    GPtrArray *sets;    /* of NULL-terminated vectors of counter names, each to be one set */
    GPtrArray *caveats; /* of strings */
} CpuAdvice;

typedef struct {
    char *name, *title, *path;
    double priority; /* the lowest is tried first */
    bool software;
    GPtrArray *aliases; /* of strings: from, to, from, to... */
    GPtrArray *groups;  /* of CounterGroup */
    GPtrArray *cpus;    /* of CpuAdvice */
    GPtrArray *caveats; /* of strings */
} Family;

/*
 * A new reference to an array of Family, by priority, which a job reads once. A user's family
 * replaces an installed one of its name.
 */
MUST_CHECK GPtrArray *families_load(Job *job, GError **error);

/*
 * The counter that a .pcf label or a PAPI event name means, as a new string: in capitals, without
 * description, PMU or modifiers. `absolute` tells whether the label is of a running total.
 */
char *counter_name_from_label(const char *label, bool *absolute);
/* The index in the group of the counter that has such a name, or -1. */
int family_find_counter(const Family *family, const CounterGroup *group, const char *name);

/* Of the counters that are there, one bit each, those to add so that nothing counts twice. */
uint32_t group_choose(const CounterGroup *group, uint32_t present);
/* The counters that a full count would need besides. */
uint32_t group_missing(const CounterGroup *group, uint32_t present);
