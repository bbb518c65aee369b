/* Files and traces for unit tests. Each test is a process, whose folder goes when it ends. */
#pragma once

#include "trace/trace.h"

#include <criterion/criterion.h>

/* A path in the test's own folder. It lives as long as the test. */
const char *fixture_path(const char *name);
/* Writes a file there, and returns its path. */
const char *fixture_file(const char *name, const char *text);
/* A job that lives as long as the test. */
Job *fixture_job(void);

/* Opens t.prv, without loading it. `pcf` may be NULL. */
Trace *fixture_trace(const char *prv, const char *pcf);

/* Runs a call that takes `&error` last, and asserts how it ended. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        g_autoptr(GError) error = NULL;                                                            \
        cr_assert(call, "%s", error ? error->message : "failed without an error");                 \
    } while (0)

#define assert_fails(call, text)                                                                   \
    do {                                                                                           \
        g_autoptr(GError) error = NULL;                                                            \
        cr_assert_not(call);                                                                       \
        cr_assert(strstr(error->message, text), "the message is: %s", error->message);             \
    } while (0)
