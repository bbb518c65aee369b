#include "run/counters.h"

#include "run/extrae.h"

#include <string.h>

/* An event type of the .pcf, as a counter. */
typedef struct {
    int64_t type;
    char *name;
    bool absolute;
} Label;

typedef struct {
    const Trace *trace;
    Counters *counters;
    GArray *labels; /* of the types that are in the trace */
} Binding;

static void label_clear(void *label)
{
    g_free(((Label *)label)->name);
}

static GArray *labels_new(const Trace *trace, bool only_loaded)
{
    GArray *labels = g_array_new(FALSE, FALSE, sizeof(Label));
    g_array_set_clear_func(labels, label_clear);
    for (unsigned i = 0; i < trace->pcf->types->len; i++) {
        const PcfType *type = trace->pcf->types->pdata[i];
        if (only_loaded &&
            (!trace_has_type(trace, type->type) || trace_slot(trace, type->type) == TRACE_NO_SLOT))
            continue;
        Label label = {type->type};
        label.name = counter_name_from_label(type->label, &label.absolute);
        g_array_append_val(labels, label);
    }
    return labels;
}

/* The first family that has a counter of this name, or NULL. */
static const Family *family_of(const GPtrArray *families, const char *name)
{
    for (unsigned i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        for (unsigned j = 0; j < family->groups->len; j++)
            if (family_find_counter(family, family->groups->pdata[j], name) >= 0)
                return family;
    }
    return NULL;
}

static bool has_deltas(const GArray *labels, const char *name)
{
    for (unsigned i = 0; i < labels->len; i++) {
        const Label *label = &g_array_index(labels, Label, i);
        if (!label->absolute && strcmp(label->name, name) == 0)
            return true;
    }
    return false;
}

static bool read_widths(const RooflineOptions *options, double *width_bytes, double *sve_bits,
                        GError **error)
{
    return option_number("width", options->width, 1, 256, width_bytes, error) &&
           option_number("sve-bits", options->sve_bits, 128, 2048, sve_bits, error);
}

bool counters_check_options(const RooflineOptions *options, GError **error)
{
    double width_bytes, sve_bits;
    return read_widths(options, &width_bytes, &sve_bits, error);
}

bool counters_want(Trace *trace, GError **error)
{
    g_autoptr(GPtrArray) families = families_load(trace->job, error);
    if (!families)
        return false;
    g_autoptr(GArray) labels = labels_new(trace, false);
    for (unsigned i = 0; i < labels->len; i++) {
        const Label *label = &g_array_index(labels, Label, i);
        if (family_of(families, label->name))
            trace_want_type(trace, label->type);
    }
    /* Any counter's reading ends a burst, in the sets that hold none of ours too. */
    trace_want_types(trace, EVENT_FIRST_COUNTER, EVENT_LAST_PRESET_COUNTER);
    trace_want_types(trace, EVENT_FIRST_NATIVE_COUNTER, EVENT_LAST_NATIVE_COUNTER);
    trace_want_type(trace, EVENT_COUNTER_SET);
    return true;
}

static uint32_t group_present(const Binding *binding, const Family *family,
                              const CounterGroup *group)
{
    uint32_t present = 0;
    for (unsigned i = 0; i < binding->labels->len; i++) {
        int rule =
            family_find_counter(family, group, g_array_index(binding->labels, Label, i).name);
        present |= rule < 0 ? 0 : 1U << rule;
    }
    return present;
}

static CounterMask bind_rule(Binding *binding, const Family *family, const CounterGroup *group,
                             int rule)
{
    Counters *counters = binding->counters;
    unsigned index = counters->count++;
    Counter *counter = &counters->at[index];
    counter->name = group->rules[rule].name;
    memcpy(counter->terms, group->rules[rule].terms, sizeof counter->terms);
    for (unsigned i = 0; i < binding->labels->len; i++) {
        const Label *label = &g_array_index(binding->labels, Label, i);
        if (family_find_counter(family, group, label->name) != rule ||
            (label->absolute && has_deltas(binding->labels, label->name)))
            continue;
        counter->type = label->type;
        counters->slot_roles[trace_slot(binding->trace, label->type)] = (uint8_t)index;
        counters->absolute_mask |= (CounterMask)label->absolute << index;
    }
    return (CounterMask)1 << index;
}

/* Takes the family's first group of a kind that has any of the `needed` counters in the trace. */
static CounterMask bind_group_with(Binding *binding, const Family *family, GroupKind kind,
                                   uint32_t needed, GPtrArray *missing)
{
    CounterMask mask = 0;
    for (unsigned i = 0; i < family->groups->len && !mask; i++) {
        const CounterGroup *group = family->groups->pdata[i];
        uint32_t present = group->kind == kind ? group_present(binding, family, group) : 0;
        for (unsigned rule = 0; present & needed && rule < group->count; rule++) {
            if (group_choose(group, present) >> rule & 1)
                mask |= bind_rule(binding, family, group, (int)rule);
            if (missing && group_missing(group, present) >> rule & 1)
                g_ptr_array_add(missing, group->rules[rule].name);
        }
    }
    return mask;
}

/* A group's first counter is its main one: any group that has it beats those that lack theirs. */
static CounterMask bind_group(Binding *binding, const Family *family, GroupKind kind,
                              GPtrArray *missing)
{
    CounterMask mask = bind_group_with(binding, family, kind, 1, missing);
    return mask ? mask : bind_group_with(binding, family, kind, UINT32_MAX, missing);
}

/* Tries the FP counters' own family first, and never mixes hardware with software. */
static const Family *bind_from_any(Binding *binding, GroupKind kind, GPtrArray *missing,
                                   CounterMask *mask)
{
    const Counters *counters = binding->counters;
    const Family *family = counters->flops_family;
    *mask = family ? bind_group(binding, family, kind, missing) : 0;
    for (unsigned i = 0; i < counters->families->len && !*mask; i++) {
        family = counters->families->pdata[i];
        if (family->software == counters->software)
            *mask = bind_group(binding, family, kind, missing);
    }
    return *mask ? family : NULL;
}

static bool bind_flops(Binding *binding, const char *wanted, GError **error)
{
    Counters *counters = binding->counters;
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < counters->families->len; i++) {
        const Family *family = counters->families->pdata[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", family->name);
        if (wanted && strcmp(wanted, family->name) != 0)
            continue;
        counters->flops_mask = bind_group(binding, family, GROUP_FLOPS, counters->missing_flops);
        if (counters->flops_mask) {
            counters->flops_family = family;
            counters->software = family->software;
            return true;
        }
    }
    return !wanted || fail(error, "%s has no FP counters of a family '%s'; the families are %s",
                           binding->trace->path, wanted, names->str);
}

/* Counters of the other kind are read at other times, so their readings must not end bursts. */
static void assign_other_roles(Binding *binding)
{
    const Trace *trace = binding->trace;
    Counters *counters = binding->counters;
    uint8_t *roles = counters->slot_roles;
    for (unsigned slot = 0; slot < trace->slot_types->len && !counters->software; slot++) {
        int64_t type = g_array_index(trace->slot_types, int64_t, slot);
        if (roles[slot] == ROLE_NONE && event_is_count(type))
            roles[slot] = ROLE_OTHER_COUNTER;
        if (type == EVENT_COUNTER_SET)
            roles[slot] = ROLE_SET_CHANGE;
    }
    for (unsigned i = 0; i < binding->labels->len; i++) {
        const Label *label = &g_array_index(binding->labels, Label, i);
        const Family *family = family_of(counters->families, label->name);
        uint8_t *role = &roles[trace_slot(trace, label->type)];
        if (family && *role >= COUNTERS_MAX)
            *role = family->software == counters->software ? ROLE_OTHER_COUNTER : ROLE_NONE;
    }
}

/* The counters that add to any of `count` terms from `first`. */
static CounterMask mask_of_terms(const Counters *counters, Term first, unsigned count)
{
    CounterMask mask = 0;
    for (unsigned i = 0; i < counters->count; i++)
        for (unsigned j = 0; j < count; j++)
            mask |= (CounterMask)(counters->at[i].terms[first + j] > 0) << i;
    return mask;
}

static Precision counter_precision(const Counter *counter)
{
    Precision precision = PRECISION_DOUBLE;
    while (precision < PRECISION_COUNT && counter->terms[TERM_BY_PRECISION + precision] == 0)
        precision++;
    return precision;
}

/* Settles the width rule, and with it what a burst needs for its bytes. */
static void choose_width(Counters *counters, double given_bytes)
{
    CounterMask counted = mask_of_terms(counters, TERM_OPERATIONS, 1);
    double narrowest = 8, widest = 0;
    for (unsigned i = 0; i < counters->summed_count; i++) {
        if (counters->flops_mask >> i & 1) {
            narrowest = MIN(narrowest, precision_bytes(counter_precision(&counters->at[i])));
            widest = MAX(widest, precision_bytes(counter_precision(&counters->at[i])));
        }
    }
    counters->width_rule = counters->software ? WIDTH_NONE
                           : given_bytes > 0  ? WIDTH_GIVEN
                           : counted          ? WIDTH_COUNTED
                                              : WIDTH_SCALAR;
    counters->default_width_bytes = counters->software ? 1
                                    : given_bytes > 0  ? given_bytes
                                    : widest > 0       ? widest
                                                       : 8;
    if (counters->width_rule == WIDTH_SCALAR)
        counted = narrowest < widest ? counters->flops_mask : 0;
    else if (counters->width_rule != WIDTH_COUNTED)
        counted = 0;
    for (unsigned i = 0; i < counters->count; i++) {
        double *terms = counters->at[i].terms;
        terms[TERM_OPERATIONS] = counted >> i & 1;
        if (counters->width_rule == WIDTH_SCALAR)
            terms[TERM_OPERAND_BYTES] =
                terms[TERM_OPERATIONS] * precision_bytes(counter_precision(&counters->at[i]));
    }
    counters->bytes_mask = counters->memory_mask ? counters->memory_mask | counted : 0;
}

static void find_what_is_told(Counters *counters)
{
    CounterMask instructions = mask_of_terms(counters, TERM_INSTRUCTIONS, 1);
    CounterMask cycles = mask_of_terms(counters, TERM_CYCLES, 1);
    counters->ipc_mask = instructions && cycles ? instructions | cycles : 0;
    counters->isa_mask = mask_of_terms(counters, TERM_BY_ISA, ISA_COUNT);
    counters->tells_loads =
        mask_of_terms(counters, TERM_LOADS, 1) && mask_of_terms(counters, TERM_STORES, 1);
    counters->tells_precision =
        mask_of_terms(counters, TERM_BY_PRECISION, PRECISION_COUNT) == counters->flops_mask;
}

static void scale_sve(Counters *counters, double sve_bits)
{
    for (unsigned i = 0; i < counters->count; i++) {
        double *terms = counters->at[i].terms;
        if (terms[TERM_SCALABLE] == 0)
            continue;
        counters->needs_sve_bits = sve_bits == 0;
        terms[TERM_FLOPS] *= sve_bits / 128;
        for (Term term = TERM_BY_PRECISION; term < TERM_COUNT && sve_bits > 0; term++)
            terms[term] *= sve_bits / 128;
    }
}

Counters *counters_new(const Trace *trace, const RooflineOptions *options, GError **error)
{
    double width_bytes = 0, sve_bits = 0;
    if (!read_widths(options, &width_bytes, &sve_bits, error))
        return NULL;
    g_autoptr(Counters) counters = g_new0(Counters, 1);
    counters->missing_flops = g_ptr_array_new();
    counters->missing_memory = g_ptr_array_new();
    size_t slots = trace->slot_types->len + 1;
    counters->slot_roles = memset(g_malloc(slots), ROLE_NONE, slots);
    counters->families = families_load(trace->job, error);
    g_autoptr(GArray) labels = labels_new(trace, true);
    Binding binding = {trace, counters, labels};
    if (!counters->families || !bind_flops(&binding, options->family, error))
        return NULL;

    CounterMask widths, extras;
    counters->memory_family =
        bind_from_any(&binding, GROUP_MEMORY, counters->missing_memory, &counters->memory_mask);
    bind_from_any(&binding, GROUP_WIDTH, NULL, &widths);
    counters->summed_count = counters->count;
    bind_from_any(&binding, GROUP_EXTRA, NULL, &extras);
    find_what_is_told(counters);
    assign_other_roles(&binding);
    choose_width(counters, width_bytes);
    scale_sve(counters, sve_bits);
    return g_steal_pointer(&counters);
}

void counters_free(Counters *counters)
{
    g_ptr_array_unref(counters->missing_flops);
    g_ptr_array_unref(counters->missing_memory);
    g_clear_pointer(&counters->families, g_ptr_array_unref);
    g_free(counters->slot_roles);
    g_free(counters);
}
