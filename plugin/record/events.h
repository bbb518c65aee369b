/* Which PAPI events to record on a CPU: what share/counters advises, and what PAPI finds. */
#pragma once

#include "record/papi/module.h"
#include "run/family.h"

typedef struct {
    const Family *family;
    const CpuAdvice *cpu;
} CpuChoice;

/* The started module. It fails in a build without PAPI. */
MUST_CHECK const PapiModule *events_open_papi(GError **error);

/* A usage error lists the names. */
MUST_CHECK bool events_find_cpu(const GPtrArray *families, const char *name, CpuChoice *choice,
                                GError **error);
/* The advice for the CPU that this runs on; for one that is not known, that of PAPI's presets. */
MUST_CHECK bool events_detect_cpu(const GPtrArray *families, const PapiModule *papi,
                                  CpuChoice *choice, GError **error);

/*
 * Splits names into sets that this CPU can count at once, as a new array of NULL-terminated
 * vectors. Those that it cannot count at all are left out, and noted.
 */
GPtrArray *events_pack(const Job *job, const PapiModule *papi, char *const *names);

/* As much of this CPU's advised sets as fits in one, with commas between, as a new string. */
MUST_CHECK char *events_for_roofline(Job *job, const PapiModule *papi, bool speaks, GError **error);

/*
 * The events for a recording, with commas between, as a new string; NULL for none. `asked` is the
 * user's list, or NULL for the roofline's. Only a bad list fails; `lack` tells why the CPU gives
 * none. Notes are made if `speaks`.
 */
MUST_CHECK bool events_choose(Job *job, const char *asked, bool speaks, char **events,
                              GError **lack, GError **error);
