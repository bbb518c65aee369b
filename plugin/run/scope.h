/* The time and the threads that --begin, --end and --threads choose, for every command alike. */
#pragma once

#include "run/options.h"
#include "trace/header.h"

typedef struct {
    int64_t begin_ns, end_ns; /* 0 and INT64_MAX for all */
    bool *threads;            /* one flag each, or NULL for all */
} Scope;

MUST_CHECK bool scope_parse(Scope *scope, const Header *header, const RooflineOptions *options,
                            GError **error);
void scope_clear(Scope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

static inline bool scope_has_thread(const Scope *scope, uint32_t thread)
{
    return !scope->threads || scope->threads[thread];
}

static inline bool scope_is_narrowed(const Scope *scope)
{
    return scope->begin_ns > 0 || scope->end_ns < INT64_MAX || scope->threads;
}
