/*
 * Preloaded, this stands in for a CPU's counters: it counts with prvroof's own module, and offers
 * the counts as PAPI's software-defined events. Some of them are wrong on purpose.
 */
#include "record/count/module.h"

#include <dlfcn.h>
#include <sde_lib.h>
#include <stdlib.h>

static const CountModule *module;
static long long totals[COUNT_READING_VALUES];

typedef struct {
    const char *name;
    CountKind first, last;
    double factor;
} Event;

static long long read_event(void *data)
{
    const Event *event = data;
    int64_t counts[COUNT_READING_VALUES];
    module->read(counts);
    for (int kind = 0; kind < COUNT_READING_VALUES; kind++)
        totals[kind] += counts[kind];
    long long sum = 0;
    for (CountKind kind = event->first; kind <= event->last; kind++)
        sum += totals[kind];
    module->enter();
    return (long long)((double)sum * event->factor);
}

__attribute__((constructor)) static void start(void)
{
    static Event events[] = {
        {"PAPI_DP_OPS", COUNT_FLOPS_DOUBLE, COUNT_FLOPS_DOUBLE + 3, 1},
        {"PAPI_SP_OPS", COUNT_FLOPS_DOUBLE, COUNT_FLOPS_SINGLE + 3, 1},
        {"PAPI_FP_OPS", COUNT_FLOPS_DOUBLE, COUNT_FLOPS_SINGLE + 3, 0},
        {"PAPI_LD_INS", COUNT_LOADS, COUNT_LOADS, 1},
        {"PAPI_SR_INS", COUNT_STORES, COUNT_STORES, 2},
        {"PAPI_TOT_INS", COUNT_INSTRUCTIONS, COUNT_INSTRUCTIONS, 1},
        {"PAPI_BR_MSP", COUNT_INSTRUCTIONS, COUNT_INSTRUCTIONS, 0},
    };
    module = dlsym(dlopen(getenv("COUNT_MODULE"), RTLD_NOW), COUNT_MODULE_SYMBOL);
    if (!module || module->start(0, 0) || !module->start_thread())
        abort();
    papi_handle_t library = papi_sde_init("test");
    for (size_t i = 0; i < sizeof events / sizeof *events; i++)
        papi_sde_register_counter_cb(library, events[i].name, PAPI_SDE_RO | PAPI_SDE_DELTA,
                                     PAPI_SDE_long_long, read_event, &events[i]);
}
