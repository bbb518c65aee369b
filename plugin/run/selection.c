#include "run/selection.h"

static bool parse_kinds(const char *list, bool isas, unsigned *mask, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++) {
        unsigned kind = isas ? isa_from_name(*name) : precision_from_name(*name);
        if (isas && kind == ISA_COUNT)
            return fail_usage(
                error, "--only-isa takes scalar, sse, neon, avx2 and avx512, not '%s'", *name);
        if (!isas && kind == PRECISION_COUNT)
            return fail_usage(error, "--only-precision takes dp, sp and hp, not '%s'", *name);
        *mask |= 1U << kind;
    }
    return true;
}

static Selection *selection_parse(const Trace *trace, const RooflineOptions *options,
                                  GError **error)
{
    g_autoptr(Selection) selection = g_new(Selection, 1);
    *selection = (Selection){trace, .window_masks = true, .all_states = options->all_states};
    bool ok =
        scope_parse(&selection->scope, trace->header, options, error) &&
        option_time("min-duration", options->min_duration, &selection->min_duration_ns, error) &&
        parse_kinds(options->only_isa, true, &selection->isas, error) &&
        parse_kinds(options->only_precision, false, &selection->precisions, error) &&
        option_number("min-value", options->min_value, 0, 1e9, &selection->min_value, error);
    return ok ? g_steal_pointer(&selection) : NULL;
}

bool selection_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    g_autoptr(Selection) selection = selection_parse(trace, options, error);
    trace->wants.states |= options->all_states;
    return selection && grouping_want(trace, options->by, error) && run_want(trace, error);
}

Selection *selection_new(const Counters *counters, const RooflineOptions *options,
                         const Window *window, GError **error)
{
    const Trace *trace = counters->run->trace;
    g_autoptr(Selection) selection = selection_parse(trace, options, error);
    if (!selection || !grouping_choose(&selection->grouping, trace, options->by, window, error))
        return NULL;
    bool blind_to_isa = selection->isas && !counters->isa_mask;
    if (blind_to_isa || (selection->precisions && !counters->tells_precision)) {
        fail(error, "%s: its counters do not tell the %s, so bursts cannot be chosen by it",
             trace->path, blind_to_isa ? "ISA" : "precision");
        return NULL;
    }
    selection->counters = counters;
    selection->window = window;
    selection->all_states |= selection->grouping.is_not_running;
    selection->thread_kind = selection->grouping.is_of_gpus ? THREAD_GPU_STREAM : THREAD_CPU;
    return g_steal_pointer(&selection);
}

Selection selection_of_all(const Counters *counters)
{
    return (Selection){counters->run->trace, counters, .scope = {.end_ns = INT64_MAX}};
}

void selection_free(Selection *selection)
{
    scope_clear(&selection->scope);
    grouping_clear(&selection->grouping);
    g_free(selection);
}

bool selection_is_filtered(const Selection *selection)
{
    return scope_is_narrowed(&selection->scope) || selection->min_duration_ns > 0 ||
           selection->isas || selection->precisions || selection->min_value > 0 ||
           selection->all_states || selection->outer ||
           (selection->window && selection->window_masks);
}

int selection_workers(const Selection *selection)
{
    return job_workers_for(selection->trace->job, selection->trace->counts.event_lines);
}

int selection_chunk(const Selection *selection)
{
    return job_chunk_for(selection->trace->job, selection->trace->header->thread_count);
}
