/* What all commands share: their options, their job, and how they reach the user. */
#pragma once

#include "base/job.h"

enum {
    WORKERS_MAX = 4096,
};

/*
 * A command. argv[0] is its name. On failure main prints the error and exits with 1, or with 2 for
 * a usage error. A command with another exit status to give sets `exit_status` and returns true.
 */
typedef struct {
    int argc;
    char **argv;
    struct Ranks *ranks; /* NULL outside MPI */
    Job *job;            /* set by cli_parse or cli_start_job; main frees it */
    int exit_status;
    bool gave_help; /* cli_parse failed only to end the command */
} Cli;

typedef bool (*Command)(Cli *cli, GError **error);

typedef struct {
    const char *arguments; /* "TRACE" */
    const char *summary;
    const char *example; /* one or more command lines */
    int least, most;     /* how many arguments; most -1 for any number */
    bool reads_traces;   /* adds --memory and --skip-bad-records */
    bool runs_program;   /* options end at the first argument */
} Usage;

/*
 * Parses the options, with -j and --help, and starts the job. Afterwards argv[1] onward are the
 * arguments. `group` may be NULL, and is taken. Give text options G_OPTION_ARG_FILENAME, which
 * leaves their bytes alone.
 */
MUST_CHECK bool cli_parse(Cli *cli, const Usage *usage, const GOptionEntry *entries,
                          GOptionGroup *group, GError **error);

/* For a command that parses its own options. 0 takes the default. */
void cli_start_job(Cli *cli, int workers, size_t memory_bytes);
/* The value of --memory. */
MUST_CHECK bool cli_parse_memory(const char *text, size_t *bytes, GError **error);

/* Raises the limit on open files as far as the user may. */
void cli_allow_many_files(void);

/* Writes a result to standard output. */
MUST_CHECK bool cli_print(const Cli *cli, const GString *text, GError **error);
/* The error of a command that configure left out. */
bool cli_fail_left_out(const char *what, const char *library, GError **error);
