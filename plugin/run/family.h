/* Counter families, from share/counters and the user's data folder. See docs/counters.md. */
#pragma once

#include "base/job.h"
#include "run/isa.h"

enum {
    GROUP_COUNTERS_MAX = 16
};

/* What the model of limits takes from the counters, beside FLOPs, loads and stores. */
typedef enum {
    AMOUNT_INSTRUCTIONS,
    AMOUNT_CYCLES,
    AMOUNT_L1_MISSES, /* in lines; likewise the write-backs */
    AMOUNT_L2_MISSES,
    AMOUNT_L3_MISSES,
    AMOUNT_L1_WRITE_BACKS,
    AMOUNT_L2_WRITE_BACKS,
    AMOUNT_L3_WRITE_BACKS,
    AMOUNT_MISPREDICTIONS,
    AMOUNT_DIVISIONS,      /* and square roots */
    AMOUNT_DIVIDER_CYCLES, /* in which the divider was busy */
    AMOUNT_DIVIDER_NS,     /* likewise, from software */
    AMOUNT_CHAIN_NS,       /* that the loops' carried chains of latencies take */
    AMOUNT_KERNEL_NS,
    AMOUNT_SLOWED_NS, /* in which a cache model slowed the thread, and what it ran then */
    AMOUNT_SLOWED_INSTRUCTIONS,
    AMOUNT_COUNT,
} Amount;

/* What one count adds to. The first five are all that most bursts need. */
typedef enum {
    TERM_FLOPS,
    TERM_MOVES,         /* loads and stores */
    TERM_BYTES,         /* that they move, where those are counted */
    TERM_OPERATIONS,    /* FP counts of known width */
    TERM_OPERAND_BYTES, /* those, each times its width */
    TERM_LOADS,
    TERM_STORES,
    TERM_THREADS,
    TERM_LEAST_BYTES,
    TERM_UNCOUNTED,
    TERM_SCALABLE,
    TERM_NODE_READS, /* lines, at the memory controllers */
    TERM_NODE_WRITES,
    TERM_BY_AMOUNT,                                    /* + an Amount */
    TERM_BY_PRECISION = TERM_BY_AMOUNT + AMOUNT_COUNT, /* FLOPs, + a Precision */
    TERM_BY_ISA = TERM_BY_PRECISION + PRECISION_COUNT, /* in proportion to FLOPs, + an Isa */
    TERM_COUNT = TERM_BY_ISA + ISA_COUNT,
} Term;

typedef struct {
    char *name;
    char **also;       /* its other names */
    int64_t type;      /* under which Extrae writes it, for a .pcf that does not say; or 0 */
    char *description; /* the whole label that old tracers gave it; or NULL */
    char *unless;      /* it means something else beside a counter whose name starts so; or NULL */
    double terms[TERM_COUNT];
    Precision precision;
    uint32_t parts;  /* the counters of its group that it merges, one bit each */
    bool optional;   /* not worth naming when it is missing */
    bool prefetches; /* a CPU that has it counts prefetches among its misses */
} CounterRule;

typedef enum {
    GROUP_FLOPS,
    GROUP_MEMORY,
    GROUP_WIDTH,
    GROUP_EXTRA,
    GROUP_NODE_READS,
    GROUP_NODE_WRITES,
    GROUP_BY_AMOUNT, /* + an Amount */
    GROUP_KIND_COUNT = GROUP_BY_AMOUNT + AMOUNT_COUNT,
} GroupKind;

/* One way to count something. Groups of one kind are alternatives, and are never added. */
typedef struct {
    GroupKind kind;
    unsigned count;
    CounterRule rules[]; /* at most GROUP_COUNTERS_MAX */
} CounterGroup;

typedef struct {
    char *name, *title;
    char **also;     /* its other names */
    char **pmus;     /* the names that libpfm gives such CPUs; "*" for any that is not known */
    GPtrArray *sets; /* of NULL-terminated vectors of counter names, one a set, most needed first */
    GPtrArray *caveats; /* of strings */
} CpuAdvice;

typedef struct {
    char *name, *title, *path;
    double priority; /* the lowest is tried first */
    bool software;
    bool sparse;        /* a reading leaves out the counters that are 0 */
    GPtrArray *aliases; /* of strings: from, to, from, to... */
    GPtrArray *groups;  /* of CounterGroup */
    GPtrArray *cpus;    /* of CpuAdvice */
    GPtrArray *caveats; /* of strings */
} Family;

/*
 * A new reference to an array of Family, by priority, which a job reads once. A user's family
 * replaces an installed one of its name.
 */
MUST_CHECK GPtrArray *families_load(Job *job, int workers, GError **error);

/*
 * The counter that a .pcf label or a PAPI event name means, as a new string: in capitals, without
 * description, PMU or modifiers. `absolute` tells whether the label is of a running total.
 */
char *counter_name_from_label(const char *label, bool *absolute);
/* Likewise, but the name of the counter whose description starts the label, if there is one. */
char *families_name_of_label(const GPtrArray *families, const char *label, bool *absolute);
/* The name of the counter that Extrae writes under this type, or NULL. */
const char *families_name_of_type(const GPtrArray *families, int64_t type);
/* The first rule for a counter of this name, and its family; or NULL. */
const CounterRule *families_find_rule(const GPtrArray *families, const char *name,
                                      const Family **family);
/* The index in the group of the counter that has such a name, or -1. */
int family_find_counter(const Family *family, const CounterGroup *group, const char *name);

/* Whether another counter of the same trace shows that the rule does not hold for its CPU. */
bool rule_is_voided_by(const CounterRule *rule, const char *other_name);

/* Of the counters that are there, one bit each, those to add so that nothing counts twice. */
uint32_t group_choose(const CounterGroup *group, uint32_t present);
/* The counters that a full count would need besides. */
uint32_t group_missing(const CounterGroup *group, uint32_t present);

static inline bool rule_is_uncore(const CounterRule *rule)
{
    return rule->terms[TERM_NODE_READS] > 0 || rule->terms[TERM_NODE_WRITES] > 0;
}
