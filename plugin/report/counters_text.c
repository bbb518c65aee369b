#include "report/counters_text.h"

#include "base/escape.h"
#include "base/print.h"
#include "base/ranks.h"

static void append_names(GString *out, char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", names[i]);
}

/* What a full count lacks, as a new list of borrowed names. */
static GPtrArray *list_missing(const Counters *counters, GroupKind kind)
{
    const GPtrArray *partly =
        kind == GROUP_FLOPS ? counters->missing_flops : counters->missing_memory;
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < partly->len; i++)
        g_ptr_array_add(names, partly->pdata[i]);
    const Family *family =
        kind == GROUP_MEMORY && !counters->memory_family ? counters->flops_family : NULL;
    for (unsigned i = 0; family && i < family->groups->len && names->len == 0; i++) {
        const CounterGroup *group = family->groups->pdata[i];
        for (unsigned rule = 0; group->kind == kind && rule < group->count; rule++)
            if (group_missing(group, 0) >> rule & 1)
                g_ptr_array_add(names, group->rules[rule].name);
    }
    return names;
}

char *counters_describe_width(const Counters *counters)
{
    if (counters->width_rule == WIDTH_NONE)
        return g_strdup("FLOPs and bytes come from the program, not the CPU");
    if (counters->counts_bytes)
        return g_strdup("bytes are counted");
    if (counters->width_rule == WIDTH_COUNTED)
        return g_strdup("bytes = (loads + stores) x the mean width of the FP operations");
    GString *text = g_string_new("bytes = (loads + stores) x ");
    if (counters->bytes_mask == counters->memory_mask)
        text_print(text, print_real, counters->default_width_bytes);
    else
        g_string_append(text, "4 or 8 by precision");
    g_string_append(text, counters->width_rule == WIDTH_GIVEN
                              ? ", from --width"
                              : ", assuming scalar code (--width changes it)");
    return g_string_free(text, FALSE);
}

static void append_item(GString *out, bool is_there, const char *words)
{
    if (is_there)
        g_string_append_printf(out, "%s%s", out->len ? ", " : "", words);
}

char *counters_describe(const Counters *counters)
{
    static const char *const amounts[AMOUNT_COUNT] = {"instructions",
                                                      "cycles",
                                                      "L1 misses",
                                                      "L2 misses",
                                                      "L3 misses",
                                                      "L1 write-backs",
                                                      "L2 write-backs",
                                                      "L3 write-backs",
                                                      "mispredictions",
                                                      "divisions",
                                                      "the divider's cycles",
                                                      "the divider's time",
                                                      "dependency chains",
                                                      "time in the kernel"};
    const Family *flops = counters->flops_family, *memory = counters->memory_family;
    if (counters->sparse_mask == counters_all(counters) && memory)
        return g_strdup(memory->title);
    GString *text = g_string_new(flops ? flops->title : NULL);
    append_item(text, memory && memory != flops,
                flops && memory ? memory->title : "loads and stores");
    for (Amount amount = 0; amount < AMOUNT_SLOWED_NS; amount++)
        append_item(text, counters->amount_masks[amount], amounts[amount]);
    append_item(text, text->len == 0, "none");
    return g_string_free(text, FALSE);
}

char *counters_describe_missing(const Counters *counters)
{
    g_autoptr(GPtrArray) flops = list_missing(counters, GROUP_FLOPS),
                         memory = list_missing(counters, GROUP_MEMORY);
    g_autoptr(GString) text = g_string_new(NULL);
    append_names(text, (char **)flops->pdata, flops->len);
    g_string_append(text, flops->len ? ", so FLOPs are a lower bound" : "");
    g_string_append(text, flops->len && memory->len ? "; " : "");
    if (memory->len && !counters->memory_family)
        g_string_append(text, "loads and stores, so there is no intensity: record ");
    append_names(text, (char **)memory->pdata, memory->len);
    g_string_append(text,
                    memory->len && counters->memory_family ? ", so bytes are a lower bound" : "");
    return text->len ? g_strdup(text->str) : NULL;
}

static void add_missing(Facts *facts, const Counters *counters)
{
    g_autofree char *missing = counters_describe_missing(counters);
    if (missing)
        facts_add(facts, "Missing", "%s", missing);
    else if (!counters->flops_mask && !counters->run->trace->pcf->exists)
        facts_add(facts, "Missing", "%s, which names the counters",
                  counters->run->trace->pcf->path);
    else if (!counters->flops_mask)
        facts_add(facts, "Missing",
                  "floating-point counters, so %s; 'prvroof counters' advises a set",
                  counters->amount_masks[AMOUNT_INSTRUCTIONS] ? "the roofline is of instructions"
                                                              : "there is no roofline");
}

/* Stands for a thread's counters if it rotates its sets: then others may not have got to one yet.
 */
#define ROTATES_SETS ((CounterMask)1 << (COUNTERS_MAX - 1))

/* The counters that a thread ever reads. */
static CounterMask counters_of_thread(const Counters *counters, const Thread *thread)
{
    CounterMask seen = 0;
    for (size_t i = 0; i < thread->events.count && seen != counters_all(counters); i++) {
        unsigned role = counters->slot_roles[thread->events.at[i].slot];
        if (role == ROLE_SET_CHANGE && seen)
            return event_value(thread, thread->events.at[i]) ? ROTATES_SETS : seen;
        seen |= role < COUNTERS_MAX ? (CounterMask)1 << role : 0;
    }
    return seen;
}

static void add_thread_that_lacks(Facts *facts, const Counters *counters)
{
    const Trace *trace = counters->run->trace;
    uint32_t count = trace->header->thread_count, first = 0, lacking = 0;
    pool_auto CounterMask *seen = pool_array0(trace->job->pool, CounterMask, count);
    for (uint32_t i = 0; i < count; i++)
        seen[i] = counters_of_thread(counters, &trace->threads[i]);
    ranks_merge(trace->job, seen, count * sizeof *seen);
    for (uint32_t i = count; i-- > 0;) {
        if (seen[i] == ROTATES_SETS)
            return;
        if (seen[i] && seen[i] != counters_all(counters)) {
            first = i;
            lacking++;
        }
    }
    if (lacking == 0)
        return;
    char thread[THREAD_NAME_BYTES];
    *header_print_thread(trace->header, thread, first, '.') = '\0';
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < counters->count; i++)
        append_item(names, !(seen[first] >> i & 1), counters->at[i].name);
    if (lacking > 1)
        g_string_append_printf(names, ", and %u more threads lack some too", lacking - 1);
    facts_add(facts, "Lacking", "thread %s lacks %s", thread, names->str);
}

void counters_add_garbage_fact(Facts *facts, const Run *run)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < run->counter_types->len; i++)
        append_item(names, run_counter_type(run, i)->is_garbage, run_counter_type(run, i)->name);
    if (names->len > 0)
        facts_add(facts, "Left out", "%s, for counts that no core could reach", names->str);
}

void counters_add_facts(Facts *facts, const Counters *counters)
{
    g_autofree char *counted = counters_describe(counters);
    g_autofree char *width = counters->memory_family ? counters_describe_width(counters) : NULL;
    facts_add(facts, "Counters", "%s%s%s", counted, width ? "; " : "", width ? width : "");
    add_missing(facts, counters);
    if (!counters->software && !counters->sparse_mask)
        add_thread_that_lacks(facts, counters);
    counters_add_garbage_fact(facts, counters->run);
}

json_t *counters_to_json(const Counters *counters)
{
    static const char *const rules[] = {"counted", "scalar", "given", "software"};
    json_t *used = json_array(), *missing = json_array(), *left_out = json_array();
    for (unsigned i = 0; i < counters->count; i++) {
        bool is_used = counters->work_mask >> i & 1;
        for (Amount amount = 0; amount < AMOUNT_COUNT; amount++)
            is_used |= counters->amount_masks[amount] >> i & 1;
        if (is_used)
            json_array_append_new(used, escape_json_text(counters->at[i].name));
    }
    for (GroupKind kind = GROUP_FLOPS; kind <= GROUP_MEMORY; kind++) {
        g_autoptr(GPtrArray) names = list_missing(counters, kind);
        for (unsigned i = 0; i < names->len; i++)
            json_array_append_new(missing, escape_json_text(names->pdata[i]));
    }
    for (unsigned i = 0; i < counters->run->counter_types->len; i++)
        if (run_counter_type(counters->run, i)->is_garbage)
            json_array_append_new(left_out,
                                  escape_json_text(run_counter_type(counters->run, i)->name));
    return json_pack("{s:o, s:o, s:o, s:s, s:o}", "family",
                     escape_json_text(counters->flops_family ? counters->flops_family->name : NULL),
                     "used", used, "missing", missing, "width_rule", rules[counters->width_rule],
                     "left_out", left_out);
}
