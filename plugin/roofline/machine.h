/* A machine's measured roofs, from either of the CARM Tool's formats. */
#pragma once

#include "run/isa.h"
#include "trace/trace.h"

typedef enum {
    LEVEL_L1,
    LEVEL_L2,
    LEVEL_L3,
    LEVEL_DRAM,
    LEVEL_COUNT,
} Level;

const char *level_name(Level level);
/* "2:1"; false unless both are numbers and one is above 0. */
MUST_CHECK bool ratio_parse(const char *text, double *loads, double *stores);

/* A rate of 0 is absent. */
typedef struct {
    double bandwidth_gbs[LEVEL_COUNT];
    double peak_gflops; /* with FMA; the plain peak where that was not measured */
    double plain_peak_gflops;
} Roof;

/* One measurement. Its strings are never NULL, and belong to the machine. */
typedef struct {
    const char *date, *isa, *interleaved, *dram_bytes, *fp_instruction;
    Precision precision;
    uint32_t threads;
    double loads, stores;
    Roof totals; /* over the row's threads */
    uint64_t line;
    Isa named_isa; /* ISA_COUNT if `isa` tells no width */
} RoofRow;

/* What one core can do beside moving data and multiplying. Each is 0 if it was not measured. */
typedef struct {
    double frequency_ghz;
    double issue_width;      /* instructions a cycle */
    double divisions_per_ns; /* independent instructions, of double precision */
} Core;

typedef struct {
    char *name, *path;
    double cache_kib[LEVEL_DRAM]; /* 0 if unknown */
    GArray *rows;                 /* of RoofRow; at least one */
    GStringChunk *texts;
    Core core;
    const char *cpu; /* as run/cpu.h names it; NULL if unknown */
    struct {
        int users;
    } private;
} Machine;

/* In the CSV's first line, each of these is followed by its value. */
#define ROOFS_KEY_CPU "CPU:"
#define ROOFS_KEY_FREQUENCY "GHz:"
#define ROOFS_KEY_ISSUE_WIDTH "Issue Width:"
#define ROOFS_KEY_DIVISIONS "Divisions/ns:"

MUST_CHECK Machine *machine_read(Job *job, const char *path, GError **error);
void machine_close(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_close)

/* Appends a line for people, if the core was measured. */
void core_describe(const Core *core, GString *out);

/* The machine that a roofs file is named for, as a new string. */
char *machine_name_of_path(const char *path);
/* The roofs files in the user's data folder and then the installed ones, as new strings. */
GPtrArray *machines_list(void);
/* The file that --roofs means: a file, a folder with one, or a machine's name. A new string. */
MUST_CHECK char *machine_resolve(const char *roofs, GError **error);
/*
 * The roofs for a trace: from `roofs` if not NULL, else PRVROOF_ROOFS, else the only roofs file
 * beside the trace or its original, else the only known machine with the trace's CPU. Succeeds with
 * NULL if there are none. A job reads each file once, so it may be a pipe.
 */
MUST_CHECK bool machine_find(const Trace *trace, const char *roofs, Machine **machine,
                             GError **error);
