#include "report/findings_text.h"

#include "base/escape.h"
#include "base/quantity.h"
#include "report/causes.h"
#include "run/extrae.h"
#include "run/names.h"

enum {
    NAME_CHARACTERS = 60,
    TEXT_COLUMNS = 100,
};

#define NOTABLE_SHARE 0.05

/* Short strings for one printf, which last as long as their list. */
static const char *keep(GPtrArray *scraps, char *text)
{
    g_ptr_array_add(scraps, text);
    return text;
}

static const char *time_of(GPtrArray *scraps, double time_ns)
{
    return keep(scraps, quantity_time_text(time_ns));
}

/* Of a finding's listed region, as part of a sentence. */
static const char *name_of(GPtrArray *scraps, const Finding *finding, size_t index)
{
    const Region *region = finding->regions[index];
    const Grouping *grouping = finding->groupings[index];
    if (region->key == 0 && region_is_unnamed(grouping, 0))
        return keep(scraps, g_strconcat("the time in no ", grouping->title, NULL));
    const char *name = keep(scraps, name_shortened(region->name, NAME_CHARACTERS));
    return grouping->rule == GROUP_BY_THREAD ? keep(scraps, g_strconcat("thread ", name, NULL))
                                             : name;
}

/* A call site is where its region ends, and may be far from the code that takes the time. */
static bool is_call_site(const Finding *finding)
{
    return finding->groupings[0]->rule == GROUP_BY_CALL_SITE && finding->regions[0]->key != 0;
}

static const char *thread_of(GPtrArray *scraps, const Findings *findings, uint32_t thread)
{
    char name[THREAD_NAME_BYTES];
    *header_print_thread(findings->roofline->trace->header, name, thread, '.') = '\0';
    return keep(scraps, g_strdup(name));
}

/* "prvroof COMMAND TRACE OPTIONS" */
static const char *command_of(GPtrArray *scraps, const Findings *findings, const char *command,
                              const char *options)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "prvroof %s ", command);
    escape_shell(text, findings->roofline->trace->path);
    return keep(scraps, g_string_free(g_string_append(text, options), FALSE));
}

static const char *places_of(GPtrArray *scraps, const Finding *finding)
{
    size_t listed = MIN(finding->region_count, FINDING_REGIONS_MAX);
    if (listed == 0)
        return "";
    bool of_threads = finding->groupings[0]->rule == GROUP_BY_THREAD;
    if (of_threads && finding->region_count > FINDING_REGIONS_MAX)
        return keep(scraps, g_strdup_printf(" in %zu threads", finding->region_count));
    /* A region that has a tenth of the first one's gain is not worth its name. */
    while (finding->regions[listed - 1]->highest_gain_ns <
           finding->regions[0]->highest_gain_ns / 10)
        listed--;
    GString *text =
        g_string_new(is_call_site(finding) ? " in the work before the MPI call in " : " in ");
    for (size_t i = 0; i < listed; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0                           ? ""
                               : i + 1 == finding->region_count ? " and "
                                                                : ", ",
                               name_of(scraps, finding, i));
    if (finding->region_count > listed)
        g_string_append_printf(text, " and %zu more", finding->region_count - listed);
    return keep(scraps, g_string_free(text, FALSE));
}

static void describe_cause(FindingText *text, GPtrArray *scraps, const Findings *findings,
                           const Finding *finding)
{
    const Roofline *roofline = findings->roofline;
    const Region *region = finding->regions[0];
    g_autofree char *evidence = cause_evidence(region, roofline);
    const char *words = cause_words(&region->verdict, &roofline->model);
    Cause cause = finding->computation.cause;
    bool is_limit = cause != CAUSE_OFF_CPU && cause != CAUSE_UNKNOWN;
    text->title = g_strconcat(is_limit ? "Limited by " : "",
                              cause == CAUSE_UNKNOWN ? "room of unknown cause"
                              : cause == CAUSE_CORE  ? "the core"
                                                     : words,
                              places_of(scraps, finding), NULL);
    text->title[0] = g_ascii_toupper(text->title[0]);
    text->evidence =
        finding->region_count == 1
            ? g_strdup_printf("It takes %s: %s.", time_of(scraps, region->time_ns), evidence)
            : g_strdup_printf("%s takes %s: %s.",
                              finding->groupings[0]->rule == GROUP_BY_THREAD
                                  ? keep(scraps, g_strconcat("Thread ", region->name, NULL))
                                  : "The first",
                              time_of(scraps, region->time_ns), evidence);
    text->next = cause_advice(region, roofline);
}

static void describe_imbalance(FindingText *text, GPtrArray *scraps, const Findings *findings,
                               const Finding *finding)
{
    const Spread *loads = &finding->imbalance;
    bool is_openmp = finding->kind == FINDING_OPENMP_IMBALANCE;
    if (is_openmp && findings->roofline->run->is_burst_mode) {
        text->title = g_strdup("OpenMP threads wait");
        text->evidence = g_strdup("Burst mode does not tell serial code from waiting in regions.");
        text->next = g_strdup("Trace a short run in detail.");
        return;
    }
    if (is_openmp && loads->count == 1) {
        text->title = g_strdup("Time in OpenMP's runtime");
        text->evidence = g_strdup("With one thread in a region, it is the cost of the calls.");
        text->next = g_strdup("Make the regions fewer and larger.");
        return;
    }
    if (is_openmp && !spread_is_uneven(loads)) {
        text->title = g_strdup("Threads wait inside OpenMP regions");
        text->evidence =
            g_strdup_printf("Each thread works about as long (%s), so the time goes to imbalance "
                            "that moves between them, to barriers and locks, or to the runtime.",
                            time_of(scraps, spread_mean_ns(loads)));
        text->next = g_strdup_printf(
            "Make the regions fewer and larger, or drop barriers with nowait. To look closer: %s",
            command_of(scraps, findings, "pop", ""));
        return;
    }
    text->title = g_strconcat(is_openmp ? "Imbalance among OpenMP threads" : "Imbalance",
                              places_of(scraps, finding), NULL);
    text->evidence = g_strdup_printf(
        "%s works for %s%s, the mean is %s, and %s works for %s.",
        thread_of(scraps, findings, loads->busiest), time_of(scraps, loads->most_ns),
        is_openmp ? " in parallel regions" : "", time_of(scraps, spread_mean_ns(loads)),
        thread_of(scraps, findings, loads->idlest), time_of(scraps, loads->least_ns));
    text->next = g_strdup_printf("%s. To see whether it is work or speed that differs: %s",
                                 is_openmp ? "Share the work evenly, or try a dynamic schedule"
                                           : "Share the work evenly",
                                 command_of(scraps, findings, "pop", ""));
}

static void describe_waiting(FindingText *text, GPtrArray *scraps, const Findings *findings,
                             const Finding *finding)
{
    const char *length = time_of(scraps, findings->run_ns / findings->thread_count);
    if (finding->kind == FINDING_SERIAL) {
        text->title = g_strdup("Serial code");
        text->evidence = g_strdup_printf(
            "For %s of the run's %s, one thread works outside OpenMP while the others wait.",
            time_of(scraps, finding->serial.length_ns), length);
        const Trace *trace = findings->roofline->trace;
        bool is_sampled = trace_has_type(trace, EVENT_SAMPLED_FUNCTION);
        text->next = g_strconcat(
            finding->serial.is_off_cpu
                ? "That thread is mostly off the CPU, so find what it waits for. "
                : "Parallelise that part, or shorten it. ",
            "To see what it runs", is_sampled ? ": " : ", trace it with sampling on.",
            is_sampled ? command_of(scraps, findings, "profile", " --by sample --threads '*.*.1'")
                       : "",
            NULL);
    } else if (finding->kind == FINDING_IDLE) {
        text->title = g_strdup("Off the CPU");
        text->evidence = g_strdup_printf("Outside MPI and OpenMP's waits, a thread is blocked, "
                                         "asleep or descheduled for %s of the run's %s%s.",
                                         time_of(scraps, finding->time_ns / findings->thread_count),
                                         length, findings->thread_count > 1 ? " on average" : "");
        text->next = g_strdup("Look for sleeps, locks and I/O, and for more threads than cores.");
    } else if (finding->kind == FINDING_IO) {
        text->title = g_strdup(finding->io.is_flush ? "The tracer writes its buffers" : "I/O");
        text->evidence = g_strdup_printf("%s spends %s of the run's %s on it.",
                                         thread_of(scraps, findings, finding->io.busiest),
                                         time_of(scraps, finding->io.length_ns), length);
        text->next = g_strdup(
            finding->io.is_flush
                ? "This is not the program's. Raise <buffer><size> in extrae.xml, or trace less."
                : "Write less, in larger pieces, or while the program computes.");
    } else if (finding->communication.has_gpu) {
        text->title = g_strconcat("Waiting for the GPU",
                                  finding->communication.is_mpi ? " or for MPI" : "", NULL);
        text->evidence =
            g_strdup_printf("Even the busiest CPU thread does not compute for %s of the run's %s.",
                            time_of(scraps, finding->communication.length_ns), length);
        text->next =
            g_strdup_printf("That is no loss while the GPUs are busy. To see if they are: %s",
                            command_of(scraps, findings, "pop", ""));
    } else if (finding->communication.is_mpi) {
        text->title = g_strdup("Communication");
        text->evidence =
            g_strdup_printf("Even the busiest rank does not compute for %s of the run's %s.",
                            time_of(scraps, finding->communication.length_ns), length);
        text->next = g_strdup_printf("To see which calls take it: %s",
                                     command_of(scraps, findings, "profile", " --by mpi"));
    } else {
        text->title = g_strdup("Waiting");
        text->evidence = g_strdup_printf("%s not Running for %s of the run's %s.",
                                         findings->thread_count > 1 ? "Even the busiest thread is"
                                                                    : "The thread is",
                                         time_of(scraps, finding->communication.length_ns), length);
        text->next = g_strdup("Look for locks, sleeps and I/O; Paraver's state view shows which.");
    }
}

static void describe_variance(FindingText *text, GPtrArray *scraps, const Findings *findings,
                              const Slowdown *slow)
{
    text->title =
        slow->kind == SLOW_THREAD
            ? g_strconcat("A slow thread, ", thread_of(scraps, findings, slow->which), NULL)
        : slow->kind == SLOW_NODE ? g_strdup_printf("A slow node, number %u", slow->which)
                                  : g_strdup("A slow period");
    text->evidence = g_strdup_printf(
        "From %s to %s, the same work takes %.2f times as long as %s.",
        time_of(scraps, (double)slow->when.begin_ns), time_of(scraps, (double)slow->when.end_ns),
        slow->slowdown, slow->kind == SLOW_PERIOD ? "at other times" : "on the other threads");
    text->next = g_strdup_printf(
        "Check the pinning, the clock rate and what else ran there. To look closer: %s",
        command_of(scraps, findings, "variance", ""));
}

FindingText finding_describe(const Findings *findings, const Finding *finding)
{
    g_autoptr(GPtrArray) scraps = g_ptr_array_new_with_free_func(g_free);
    FindingText text = {.cost = g_strdup_printf("up to %s, %.0f%% of the run",
                                                time_of(scraps, finding->time_ns),
                                                100 * finding->time_ns / findings->run_ns)};
    if (finding->kind == FINDING_CAUSE)
        describe_cause(&text, scraps, findings, finding);
    else if (finding->kind == FINDING_IMBALANCE || finding->kind == FINDING_OPENMP_IMBALANCE)
        describe_imbalance(&text, scraps, findings, finding);
    else if (finding->kind == FINDING_VARIANCE)
        describe_variance(&text, scraps, findings, &finding->variance);
    else
        describe_waiting(&text, scraps, findings, finding);
    return text;
}

void finding_text_clear(FindingText *text)
{
    g_free(text->title);
    g_free(text->cost);
    g_free(text->evidence);
    g_free(text->next);
}

char *findings_summary(const Findings *findings)
{
    g_autoptr(GPtrArray) scraps = g_ptr_array_new_with_free_func(g_free);
    const Roofline *roofline = findings->roofline;
    bool is_unjudged = findings->unjudged_ns > NOTABLE_SHARE * findings->run_ns;
    GString *text = g_string_new(NULL);
    if (findings->count == 0)
        g_string_append(text, is_unjudged || !findings->judges_waiting
                                  ? "Nothing that could be judged costs 5% of the run. "
                                  : "The run is healthy: nothing costs 5% of it. ");
    g_string_append_printf(text, "The run is %s", time_of(scraps, findings->run_ns));
    if (findings->thread_count > 1)
        g_string_append_printf(text, ", summed over %u threads", findings->thread_count);
    if (findings->start_up_ns > NOTABLE_SHARE * findings->run_ns)
        g_string_append_printf(text, ", from the end of its start-up at %s",
                               time_of(scraps, (double)findings->period.begin_ns));
    g_string_append_c(text, '.');
    if (is_unjudged)
        g_string_append_printf(text, " Computation of %s (%.0f%%) is not judged, for want of %s.",
                               time_of(scraps, findings->unjudged_ns),
                               MIN(100 * findings->unjudged_ns / findings->run_ns, 100),
                               roofline_has_counts(roofline) && !roofline->roofs ? "roofs"
                                                                                 : "counters");
    if (!findings->judges_waiting && findings->thread_count > 1)
        g_string_append(
            text,
            roofline->selection->all_states
                ? " Waiting is not judged apart from it."
                : " Waiting is not judged, since the trace does not show all of the computation.");
    return g_string_free(text, FALSE);
}

/* Breaks lines at spaces, but not in a closing command, which must stay whole to be copied. */
static void write_wrapped(GString *out, const char *first_indent, const char *indent,
                          const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    escape_plain(plain, text);
    size_t line_start = out->len;
    g_string_append(out, first_indent);
    for (const char *word = plain->str; *word;) {
        size_t length = g_str_has_prefix(word, "prvroof ") ? strlen(word) : strcspn(word, " ");
        if (word > plain->str && out->len - line_start + 1 + length > TEXT_COLUMNS) {
            line_start = g_string_append_c(out, '\n')->len;
            g_string_append(out, indent);
        } else if (word > plain->str) {
            g_string_append_c(out, ' ');
        }
        g_string_append_len(out, word, (gssize)length);
        word += length + (word[length] == ' ');
    }
    g_string_append_c(out, '\n');
}

void findings_write_text(const Findings *findings, GString *out)
{
    for (size_t i = 0; i < findings->count; i++) {
        g_auto(FindingText) text = finding_describe(findings, &findings->at[i]);
        g_autofree char *number = g_strdup_printf("%zu. ", i + 1);
        g_autofree char *heading = g_strconcat(text.title, ": ", text.cost, NULL);
        write_wrapped(out, number, "   ", heading);
        write_wrapped(out, "   ", "   ", text.evidence);
        write_wrapped(out, "   Next: ", "   ", text.next);
    }
    g_autofree char *summary = findings_summary(findings);
    write_wrapped(out, "", "", summary);
}

json_t *findings_to_json(const Findings *findings)
{
    json_t *list = json_array();
    for (const Finding *finding = findings->at; finding < findings->at + findings->count;
         finding++) {
        g_auto(FindingText) text = finding_describe(findings, finding);
        g_autofree char *whole =
            g_strconcat(text.title, ": ", text.cost, ". ", text.evidence, NULL);
        json_t *regions = json_array();
        for (size_t i = 0; i < MIN(finding->region_count, FINDING_REGIONS_MAX); i++)
            json_array_append_new(regions, escape_json_text(finding->regions[i]->name));
        json_array_append_new(
            list,
            json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "kind", finding_key(finding), "time_s",
                      escape_json_number(finding->time_ns / 1e9), "share",
                      escape_json_number(finding->time_ns / findings->run_ns), "regions", regions,
                      "text", escape_json_text(whole), "next", escape_json_text(text.next)));
    }
    return list;
}
