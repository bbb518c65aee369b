#include "record/affinity.h"

#include <sched.h>
#include <stdbool.h>

/* Written once, before main. It has room for the kernel's most, 8192 CPUs. */
static cpu_set_t first_cpus[8192 / CPU_SETSIZE];
static bool is_known;

static void remember_cpus(void)
{
    is_known = sched_getaffinity(0, sizeof first_cpus, first_cpus) == 0;
}

/* libgomp pins in its constructor, and only this section runs before a library's. */
__attribute__((section(".preinit_array"),
               used)) static void (*const remember)(void) = remember_cpus;

void affinity_restore(void)
{
    if (is_known)
        sched_setaffinity(0, sizeof first_cpus, first_cpus);
}
