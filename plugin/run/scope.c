#include "run/scope.h"

bool scope_parse(Scope *scope, const Header *header, const RooflineOptions *options, GError **error)
{
    *scope = (Scope){.end_ns = INT64_MAX};
    if (!option_time("begin", options->begin, &scope->begin_ns, error) ||
        !option_time("end", options->end, &scope->end_ns, error))
        return false;
    if (scope->begin_ns >= scope->end_ns)
        return fail_usage(error, "--end must be later than --begin");
    if (options->threads)
        scope->threads = header_select_threads(header, options->threads, error);
    return !options->threads || scope->threads;
}

void scope_clear(Scope *scope)
{
    g_clear_pointer(&scope->threads, g_free);
}
