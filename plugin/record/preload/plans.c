#include "record/preload/plans.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUCKET_BITS = 10
};

/* Entries are reused but never freed, so that readers need no lock. */
typedef struct Entry {
    Word address; /* 0 if it is free */
    struct Entry *next;
    Plan plan;
} Entry;

static Entry *buckets[1 << BUCKET_BITS];

static Entry **bucket_of(Word address)
{
    return &buckets[(uint64_t)address * 0x9e3779b97f4a7c15U >> (64 - BUCKET_BITS)];
}

static Entry *find_entry(Word address)
{
    Entry *entry = address ? __atomic_load_n(bucket_of(address), __ATOMIC_ACQUIRE) : NULL;
    while (entry && __atomic_load_n(&entry->address, __ATOMIC_RELAXED) != address)
        entry = entry->next;
    return entry;
}

static Entry *claim_entry(Word address)
{
    Entry **bucket = bucket_of(address), *entry = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    for (; entry; entry = entry->next)
        if (__atomic_compare_exchange_n(&entry->address, &(Word){0}, address, false,
                                        __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return entry;
    if (!(entry = calloc(1, sizeof *entry)))
        return NULL;
    entry->address = address;
    while (!__atomic_compare_exchange_n(bucket, &entry->next, entry, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
    return entry;
}

/* Only a plan's own text tells its threads: "(dft-thr-ct-dit-x2/32 ...". */
static int count_threads(Word address, const Binding *planner)
{
    char symbol[32];
    const char *name = routines[planner->routine].name;
    snprintf(symbol, sizeof symbol, "%.*s_sprint_plan", (int)strcspn(name, "_"), name);
    char *(*print)(Word) = (char *(*)(Word))dlsym(planner->library, symbol);
    char *text = print ? print(address) : NULL;
    long threads = 1;
    for (const char *at = text; at && (at = strstr(at, "-thr-")) && (at = strstr(at, "-x"));) {
        long count = strtol(at + strlen("-x"), NULL, 10);
        threads = count > threads ? count : threads;
    }
    free(text);
    return (int)threads;
}

void plan_remember(Word address, const Binding *planner, const CallValues *call)
{
    Entry *entry = find_entry(address);
    if (address && (entry || (entry = claim_entry(address))))
        entry->plan = (Plan){*call, count_threads(address, planner)};
}

const Plan *plan_find(Word address)
{
    const Entry *entry = find_entry(address);
    return entry ? &entry->plan : NULL;
}

void plan_forget(Word address)
{
    Entry *entry = find_entry(address);
    if (entry)
        __atomic_store_n(&entry->address, 0, __ATOMIC_RELEASE);
}
