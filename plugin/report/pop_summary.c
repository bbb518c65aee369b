#include "report/pop_summary.h"

#include "base/print.h"
#include "base/quantity.h"
#include "report/pop_report.h"
#include "run/names.h"

enum {
    THREAD_RANGES_MAX = 4,
};

/* A smaller loss, as a share of the run, is not worth a line of its own. */
#define LOST_SHARE_MIN 0.03
/* A factor is named if it makes this much of an imbalance, in logarithms. */
#define FACTOR_SHARE_MIN 0.25
/* The efficiency over time is shown if it varies by this much. */
#define PERIODS_RANGE_MIN 0.05

static void append_time(GString *out, const char *before, int64_t time_ns, const char *after)
{
    text_print(g_string_append(out, before), print_time, (double)time_ns);
    g_string_append(out, after);
}

static void append_place(GString *out, const PopRun *run, const PopPlace *place)
{
    if (place->region) {
        g_autofree char *name = name_shortened(place->region->name, POP_NAME_CHARACTERS);
        g_string_append(out, ", ");
        if (place->region_share < 0.9)
            g_string_append_printf(out, "%.0f%% of it ", 100 * place->region_share);
        g_string_append_printf(out, "%s %s", run->regions_end_in_calls ? "before" : "in", name);
    }
    if (span_length_ns(place->when) == 0)
        return;
    if (place->when.end_ns == run->range.judged.end_ns) {
        append_time(out, ", mostly from ", place->when.begin_ns, " on");
    } else if (place->when.begin_ns == run->range.judged.begin_ns) {
        append_time(out, ", mostly until ", place->when.end_ns, "");
    } else {
        append_time(out, ", mostly from ", place->when.begin_ns, "");
        append_time(out, " to ", place->when.end_ns, "");
    }
}

static void append_thread(GString *out, const PopThread *thread, bool as_rank)
{
    if (as_rank)
        text_print(out, print_u64, thread->rank);
    else
        g_string_append(out, thread->name);
}

/* "MPI ranks 0, 4 to 7 and 9 more", or "thread 1.1.2". */
static void append_threads(GString *out, const PopRun *run, const GArray *threads, bool as_ranks)
{
    const uint32_t *at = (const uint32_t *)threads->data;
    g_string_append_printf(out, "%s%s ", as_ranks ? "MPI rank" : "thread",
                           threads->len > 1 ? "s" : "");
    guint first = 0;
    for (int ranges = 0; first < threads->len && ranges < THREAD_RANGES_MAX; ranges++) {
        guint last = first;
        while (last + 1 < threads->len &&
               (as_ranks ? run->threads[at[last + 1]].rank == run->threads[at[last]].rank + 1
                         : at[last + 1] == at[last] + 1))
            last++;
        last = last > first + 1 ? last : first;
        g_string_append(out, first == 0 ? "" : last + 1 == threads->len ? " and " : ", ");
        append_thread(out, &run->threads[at[first]], as_ranks);
        if (last > first)
            append_thread(g_string_append(out, " to "), &run->threads[at[last]], as_ranks);
        first = last + 1;
    }
    if (first < threads->len)
        g_string_append_printf(out, " and %u more", threads->len - first);
}

/* The time is the instructions over the IPC and the frequency. */
static void append_factors(GString *out, const PopImbalance *uneven)
{
    double speed_ratio = uneven->instruction_ratio / uneven->time_ratio;
    const struct {
        double ratio, power;
        const char *name;
    } factors[] = {
        {uneven->instruction_ratio, 1, "instructions"},
        {uneven->ipc_ratio, -1, "IPC"},
        {uneven->frequency_ratio, -1, "frequency"},
        {isnan(uneven->ipc_ratio) ? speed_ratio : NAN, -1, "instructions a second"},
    };
    if (!(uneven->instruction_ratio > 0)) {
        g_string_append(out, "; without counts of instructions, work cannot be told from speed");
        return;
    }
    bool is_named[G_N_ELEMENTS(factors)], is_speed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        is_named[i] =
            factors[i].power * log(factors[i].ratio) >= FACTOR_SHARE_MIN * log(uneven->time_ratio);
        is_speed |= i > 0 && is_named[i];
    }
    const char *joint = !is_speed     ? ". It is more work: "
                        : is_named[0] ? ". It is more work, and less speed: "
                                      : ". It is less speed, not more work: ";
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        if (!is_named[i])
            continue;
        text_print(g_string_append(out, joint), print_rounded, factors[i].ratio, 3);
        g_string_append_printf(out, " times the %s", factors[i].name);
        joint = " and ";
    }
}

static void add_imbalance(Facts *facts, const PopRun *run, Loss loss, bool is_largest)
{
    const PopPlace *place = &run->places[loss];
    const PopImbalance *uneven = &place->imbalance;
    double share = run->loads.lost_ns[loss] / run->loads.elapsed_ns;
    if (!uneven->threads && is_largest && loss == LOSS_OPENMP &&
        !spread_is_uneven(&run->loads.team))
        facts_add(facts, "Imbalance",
                  "none that lasts: each thread computes about as long, so the time goes to "
                  "imbalance that moves between them, to barriers and locks, or to the runtime");
    if (!uneven->threads || (share < LOST_SHARE_MIN && !is_largest))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!is_largest) {
        g_string_printf(text, "%.1f%% of the run%s", 100 * share,
                        loss == LOSS_OPENMP ? " is waiting in OpenMP regions" : "");
        append_place(text, run, place);
        g_string_append(text, ": ");
    }
    append_threads(text, run, uneven->threads,
                   loss == LOSS_IMBALANCE && run->has_mpi && run->compares_ranks);
    g_string_append(text, uneven->threads->len > 1 ? " compute" : " computes");
    g_string_append(text, place->region         ? " there"
                          : loss == LOSS_OPENMP ? " in parallel regions"
                                                : "");
    if (isfinite(uneven->time_ratio)) {
        text_print(g_string_append(text, " for "), print_rounded, uneven->time_ratio, 3);
        g_string_append(text, " times as long as the others");
        append_factors(text, uneven);
    } else {
        g_string_append(text, ", and the others do not");
    }
    facts_add(facts, "Imbalance", "%s", text->str);
}

static void add_losses(Facts *facts, const Pop *pop)
{
    const PopColumn *column = &pop->columns[pop->count - 1];
    const PopRun *run = column->run;
    g_autofree char *where =
        g_strconcat(pop->count > 1 ? " at " : "", pop->count > 1 ? column->label : "", NULL);
    if (run->is_lower_bound) {
        facts_add(
            facts, "Largest loss",
            "not known%s: burst mode left out the short bursts, so the parallel efficiency is "
            "a lower bound. Trace with <mpi-statistics enabled=\"yes\"/>, or in detail",
            where);
        return;
    }
    PopLoss largest = pop_largest_loss(pop, column);
    if (largest.is_small) {
        facts_add(facts, "Largest loss", "none%s: no efficiency loses 1%%", where);
        return;
    }
    const PopMetric *metric = pop_metric(largest.id);
    g_autofree char *value = pop_value_text(column, largest.id);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s, %s%s", metric->title, value, where);
    append_place(text, run, &largest.place);
    facts_add(facts, "Largest loss", "%s: %s", text->str, metric->cause);
    if (largest.id == POP_ON_CPU)
        return;
    /* The largest comes first, as it goes on from the line above. */
    Loss first = largest.loss == LOSS_OPENMP ? LOSS_OPENMP : LOSS_IMBALANCE;
    add_imbalance(facts, run, first, largest.loss == first);
    add_imbalance(facts, run, first == LOSS_OPENMP ? LOSS_IMBALANCE : LOSS_OPENMP, false);
}

static void append_range(GString *out, const PopRun *run)
{
    const RunRange *range = &run->range;
    const struct {
        int64_t time_ns;
        const char *what;
    } parts[] = {{range->start_up_ns, " of start-up"},
                 {range->untraced_ns + (int64_t)run->loads.untraced_ns, " with tracing off"},
                 {range->shutdown_ns, " of shutdown"}};
    append_time(out, "", range->judged.begin_ns, "");
    append_time(out, " to ", range->judged.end_ns, "");
    const char *joint = ", leaving out ";
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].time_ns == 0)
            continue;
        append_time(out, joint, parts[i].time_ns, parts[i].what);
        joint = ", ";
    }
}

Facts *pop_summary(const Pop *pop)
{
    Facts *facts = facts_new();
    add_losses(facts, pop);
    for (const PopColumn *column = pop->columns; column < pop->columns + pop->count; column++) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (pop->count > 1)
            g_string_printf(text, "%s: ", column->label);
        append_range(text, column->run);
        facts_add(facts, column == pop->columns ? "Judged" : "", "%s", text->str);
    }
    return facts;
}

bool pop_shows_periods(const PopRun *run)
{
    double least = INFINITY, most = 0;
    for (uint32_t i = 0; i < run->period_count; i++) {
        least = fmin(least, pop_period_efficiency(run, i));
        most = fmax(most, pop_period_efficiency(run, i));
    }
    double lost_ns = run->loads.elapsed_ns - spread_mean_ns(&run->loads.useful);
    return most - least >= PERIODS_RANGE_MIN && lost_ns >= LOST_SHARE_MIN * run->loads.elapsed_ns &&
           !run->is_lower_bound && run->devices.count == 0;
}

static void add_kind(Facts *facts, const Pop *pop)
{
    g_autoptr(GString) text =
        g_string_new(pop->choices.is_additive ? "additive" : "multiplicative");
    if (pop->count > 1)
        g_string_append(text, pop->choices.scaling == SCALING_WEAK ? "; weak scaling"
                                                                   : "; strong scaling");
    if (pop->scaling_basis)
        g_string_append_printf(text, ", as the %s show (--scaling overrides it)",
                               pop->scaling_basis);
    if (pop->is_scaling_assumed)
        g_string_append(text, " is assumed, for want of instruction counts (see --scaling)");
    facts_add(facts, "Metrics", "%s", text->str);
}

Facts *pop_remarks(const Pop *pop)
{
    Facts *facts = facts_new();
    add_kind(facts, pop);
    for (size_t i = 0; i < pop->count; i++) {
        const PopColumn *column = &pop->columns[i];
        if (pop->count == 1)
            facts_add(facts, "Trace", "%s", column->run->path);
        else
            facts_add(facts, i ? "" : "Runs", "%s: %s%s", column->label, column->run->path,
                      column->run == pop->choices.reference ? " (the reference)" : "");
    }
    const char *label = "Notes";
    for (const PopColumn *column = pop->columns; column < pop->columns + pop->count; column++)
        for (guint j = 0; j < column->run->notes->len; j++, label = "")
            facts_add(facts, label, "%s%s%s", pop->count > 1 ? column->label : "",
                      pop->count > 1 ? ": " : "", (char *)column->run->notes->pdata[j]);
    return facts;
}
