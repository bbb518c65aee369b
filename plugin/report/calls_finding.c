#include "report/calls_finding.h"

#include "analysis/calls_groups.h"
#include "analysis/findings.h"
#include "base/print.h"
#include "base/quantity.h"
#include "roofline/limits.h"

/* A shorter call goes mostly to checking its arguments and packing its operands. */
#define SHORT_CALL_NS 5e3

static char *key_routine(const CallUse *use)
{
    return g_strdup(use->routine);
}

/* NaN without roofs, or without a formula for its FLOPs. */
static double share_of_peak(const Calls *calls, const CallUse *use)
{
    const Roofs *roofs = calls->roofs[call_use_precision(use)];
    CallTotal finished = call_use_finished(use);
    return roofs ? use->flops * finished.calls / finished.time_ns /
                       roofs_for_threads(roofs, use->threads)->peak_gflops
                 : NAN;
}

static const char *advise(const Calls *calls, const CallGroup *group)
{
    const CallUse *use = group->first;
    CallTotal all = group->totals[CALLS_ALL];
    if (group->self_ns < FINDING_LEAST_SHARE * calls->thread_ns)
        return "No routine has 5% of the time, so look at the program's own code with 'prvroof "
               "report'.";
    if (g_str_has_prefix(use->stem, "plan_"))
        return "Make each plan once and keep it, load saved wisdom, or plan with FFTW_ESTIMATE.";
    if (all.time_ns < SHORT_CALL_NS * all.calls)
        return "Its calls are short: join them into larger ones, or use a batched routine.";
    if (share_of_peak(calls, use) >= limits_thresholds()->binding_use)
        return "It is near the peak, so only fewer FLOPs or more threads can shorten it.";
    if (use->level == '1' || use->level == '2')
        return "Routines of levels 1 and 2 do few FLOPs a byte: work on several vectors at once, "
               "with level 3.";
    return "Check that the library is tuned for this CPU, and that it has the threads you expect.";
}

static char *describe_longest(const Calls *calls, const CallGroup *group)
{
    const CallUse *use = group->first;
    CallTotal all = group->totals[CALLS_ALL], finished = call_use_finished(use);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.0f call%s ", all.calls,
                    all.calls == 1 ? ", of" : "s, with a mean time of");
    text_print(text, print_time, all.time_ns / all.calls);
    if (*use->arguments) {
        g_string_append_printf(text, ". Those with %s take most, ", use->arguments);
        text_print(text, print_time, use->totals[CALLS_ALL].time_ns);
    }
    double gflops = use->flops * finished.calls / finished.time_ns;
    if (gflops > 0) {
        text_print(g_string_append(text, ", at "), print_rounded, gflops, 3);
        g_string_append(text, " GFLOP/s");
    }
    if (share_of_peak(calls, use) > 0)
        g_string_append_printf(text, ", %.0f%% of the FP peak", 100 * share_of_peak(calls, use));
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

FindingText calls_finding(const Calls *calls, double *share)
{
    g_autoptr(GPtrArray) groups = calls_group(calls, key_routine, CALLS_ALL);
    const CallGroup *longest = groups->pdata[0];
    for (unsigned i = 1; i < groups->len; i++)
        if (((const CallGroup *)groups->pdata[i])->self_ns > longest->self_ns)
            longest = groups->pdata[i];
    *share = longest->self_ns / MAX(calls->thread_ns, 1);
    g_autofree char *time = quantity_time_text(longest->self_ns);
    return (FindingText){
        g_strconcat(longest->key, " is the longest routine", NULL),
        g_strdup_printf("%s, %.0f%% of the calling threads' time", time, 100 * *share),
        describe_longest(calls, longest), g_strdup(advise(calls, longest))};
}
