/* Errors of the whole library. A message names the file, the line and the remedy. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MUST_CHECK G_GNUC_WARN_UNUSED_RESULT
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRVROOF_ERROR (error_domain())

typedef enum {
    ERROR_FAILED, /* exit status 1 */
    ERROR_USAGE,  /* a wrong call: exit status 2 */
} ErrorCode;

GQuark error_domain(void);

/* Each of these sets `error` and returns false, for `return fail(error, ...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "PATH:LINE: message" */
bool fail_at(GError **error, const char *path, uint64_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* "PATH: cannot VERB: what errno says" */
bool fail_errno(GError **error, const char *path, const char *verb);
