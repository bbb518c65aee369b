#include "run/selection.h"

#include "base/quantity.h"

static bool parse_time(const char *name, const char *text, int64_t *time_ns, GError **error)
{
    if (!text || quantity_parse_time(text, time_ns, error))
        return true;
    g_prefix_error(error, "--%s: ", name);
    return false;
}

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
    *selection = (Selection){.trace = trace,
                             .window_masks = true,
                             .end_ns = INT64_MAX,
                             .all_states = options->all_states};
    if (!parse_time("begin", options->begin, &selection->begin_ns, error) ||
        !parse_time("end", options->end, &selection->end_ns, error) ||
        !parse_time("min-duration", options->min_duration, &selection->min_duration_ns, error) ||
        !parse_kinds(options->only_isa, true, &selection->isas, error) ||
        !parse_kinds(options->only_precision, false, &selection->precisions, error) ||
        !option_number("min-value", options->min_value, 0, 1e9, &selection->min_value, error))
        return NULL;
    if (selection->begin_ns >= selection->end_ns) {
        fail_usage(error, "--end must be later than --begin");
        return NULL;
    }
    if (options->threads)
        selection->threads = header_select_threads(trace->header, options->threads, error);
    return !options->threads || selection->threads ? g_steal_pointer(&selection) : NULL;
}

bool selection_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    g_autoptr(Selection) selection = selection_parse(trace, options, error);
    trace->wants.running_states = true;
    return selection && grouping_want(trace, options->by, error);
}

Selection *selection_new(const Trace *trace, const Counters *counters,
                         const RooflineOptions *options, const Window *window, GError **error)
{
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
    return g_steal_pointer(&selection);
}

void selection_free(Selection *selection)
{
    g_free(selection->threads);
    g_free(selection);
}

int selection_workers(const Selection *selection)
{
    return job_workers_for(selection->trace->job, selection->trace->counts.event_lines);
}

int selection_chunk(const Selection *selection)
{
    return job_chunk_for(selection->trace->job, selection->trace->header->thread_count);
}
