#include "base/error.h"

#include <errno.h>
#include <inttypes.h>

GQuark error_domain(void)
{
    return g_quark_from_static_string("prvroof");
}

G_GNUC_PRINTF(3, 0)
static void error_set(GError **error, ErrorCode code, const char *format, va_list arguments)
{
    g_propagate_error(error, g_error_new_valist(PRVROOF_ERROR, code, format, arguments));
}

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set(error, ERROR_FAILED, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_usage(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set(error, ERROR_USAGE, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at(GError **error, const char *path, uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set(error, ERROR_FAILED, format, arguments);
    va_end(arguments);
    g_prefix_error(error, "%s:%" PRIu64 ": ", path, line);
    return false;
}

bool fail_errno(GError **error, const char *path, const char *verb)
{
    return fail(error, "%s: cannot %s: %s", path, verb, g_strerror(errno));
}
