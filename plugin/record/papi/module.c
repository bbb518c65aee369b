#include "record/papi/module.h"

#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PARTS_MAX = 4
};

/* One of PAPI's own sets, which can hold the events of only one component. */
typedef struct {
    int component, handle, count;
    int places[RAW_COUNTERS_MAX]; /* of its events in the whole */
    long long totals[RAW_COUNTERS_MAX];
} Part;

struct PapiSet {
    Part parts[PARTS_MAX];
    int part_count, count;
};

static const char *fault_of(int status)
{
    if (status >= PAPI_OK)
        return NULL;
    const char *text = PAPI_strerror(status);
    return text ? text : "PAPI failed";
}

static unsigned long identify_thread(void)
{
    return (unsigned long)pthread_self();
}

static const char *start(void)
{
    int version = PAPI_library_init(PAPI_VER_CURRENT);
    if (version >= 0 && version != PAPI_VER_CURRENT)
        return "its version is not the one that prvroof was built with";
    return fault_of(version < 0 ? version : PAPI_thread_init(identify_thread));
}

static const char *check_name(const char *name)
{
    int code;
    return fault_of(PAPI_event_name_to_code(name, &code));
}

static bool has_pmu(const char *name)
{
    const PAPI_component_info_t *cpu = PAPI_get_component_info(0);
    for (int i = 0; cpu && i < PAPI_PMU_MAX; i++)
        if (cpu->pmu_names[i] && strcmp(cpu->pmu_names[i], name) == 0)
            return true;
    return false;
}

static PapiSet *set_new(void)
{
    return PAPI_register_thread() == PAPI_OK ? calloc(1, sizeof(PapiSet)) : NULL;
}

static Part *find_part(PapiSet *set, int component)
{
    for (int i = 0; i < set->part_count; i++)
        if (set->parts[i].component == component)
            return &set->parts[i];
    if (set->part_count == PARTS_MAX)
        return NULL;
    Part *part = &set->parts[set->part_count];
    *part = (Part){component, PAPI_NULL};
    if (PAPI_create_eventset(&part->handle) != PAPI_OK)
        return NULL;
    set->part_count++;
    return part;
}

static void describe(int code, const char *name, PapiEvent *event)
{
    PAPI_event_info_t *info = malloc(sizeof *info); /* too large for a small thread's stack */
    bool is_described = info && PAPI_get_event_info(code, info) == PAPI_OK && *info->long_descr;
    event->preset = IS_PRESET(code) ? code & PAPI_PRESET_AND_MASK : -1;
    snprintf(event->label, sizeof event->label, "%.120s [%.120s]", name,
             is_described ? info->long_descr : name);
    free(info);
}

static const char *set_add(PapiSet *set, const char *name, PapiEvent *event)
{
    int code, status = PAPI_event_name_to_code(name, &code);
    if (status != PAPI_OK)
        return fault_of(status);
    Part *part =
        set->count < RAW_COUNTERS_MAX ? find_part(set, PAPI_get_event_component(code)) : NULL;
    status = part ? PAPI_add_event(part->handle, code) : PAPI_ECOUNT;
    if (status != PAPI_OK)
        return fault_of(status);
    part->places[part->count++] = set->count++;
    describe(code, name, event);
    return NULL;
}

static const char *set_start(PapiSet *set)
{
    int status = PAPI_OK;
    for (int i = 0; i < set->part_count && status == PAPI_OK; i++)
        status = set->parts[i].count ? PAPI_start(set->parts[i].handle) : PAPI_OK;
    return fault_of(status);
}

static int set_read(PapiSet *set, int64_t *counts)
{
    /* No total moves on unless all can, so that the next reading makes up for one that failed. */
    long long totals[PARTS_MAX][RAW_COUNTERS_MAX];
    for (int p = 0; p < set->part_count; p++)
        if (set->parts[p].count && PAPI_read(set->parts[p].handle, totals[p]) != PAPI_OK)
            return 0;
    for (int p = 0; p < set->part_count; p++) {
        Part *part = &set->parts[p];
        for (int i = 0; i < part->count; i++) {
            /* So reads a software-defined event that the program has yet to define. */
            long long total = totals[p][i] == -1 ? part->totals[i] : totals[p][i];
            counts[part->places[i]] = (int64_t)((uint64_t)total - (uint64_t)part->totals[i]);
            part->totals[i] = total;
        }
    }
    return set->count;
}

static void set_stop(PapiSet *set)
{
    for (Part *part = set->parts; part < set->parts + set->part_count; part++)
        PAPI_stop(part->handle, part->totals);
}

static void set_free(PapiSet *set)
{
    set_stop(set);
    for (Part *part = set->parts; part < set->parts + set->part_count; part++) {
        PAPI_cleanup_eventset(part->handle);
        PAPI_destroy_eventset(&part->handle);
    }
    free(set);
    /* The C library gives a new thread the identity of one that has ended. */
    PAPI_unregister_thread();
}

/* In a virtual machine PAPI may know the CPU's events and yet be refused them, so try one. */
static const char *check_cpu(void)
{
    const PAPI_component_info_t *cpu = PAPI_get_component_info(0);
    if (cpu && cpu->disabled)
        return cpu->disabled_reason;
    PapiSet *set = set_new();
    PapiEvent event;
    bool works = set && !set_add(set, "perf::INSTRUCTIONS", &event) && !set_start(set);
    if (set)
        set_free(set);
    return works ? NULL : "the kernel offers none, as in most virtual machines";
}

__attribute__((visibility("default"))) const PapiModule prvroof_papi_module = {
    start,   check_cpu, has_pmu,  check_name, set_new,
    set_add, set_start, set_read, set_stop,   set_free,
};
