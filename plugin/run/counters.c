#include "run/counters.h"

#include "run/extrae.h"

#include <string.h>

/* Far more than any core does. A counter that no family knows may count joules or bytes. */
#define UNKNOWN_PER_NS_MAX 1e5
#define FLOP_COUNTS_PER_CYCLE_MAX 256

enum {
    USUAL_LINE_BYTES = 64,
    A64FX_SVE_BITS = 512,
    A64FX_LINE_BYTES = 256,
};

typedef struct {
    double width_bytes, sve_bits, line_bytes; /* 0 if not given */
} Sizes;

static bool read_sizes(const RooflineOptions *options, Sizes *sizes, GError **error)
{
    *sizes = (Sizes){0};
    return option_number("width", options->width, 1, 256, &sizes->width_bytes, error) &&
           option_number("sve-bits", options->sve_bits, 128, 2048, &sizes->sve_bits, error) &&
           option_number("line-bytes", options->line_bytes, 16, 1024, &sizes->line_bytes, error);
}

bool counters_check_options(const RooflineOptions *options, GError **error)
{
    Sizes sizes;
    return read_sizes(options, &sizes, error);
}

Counters *counters_new_empty(const Run *run)
{
    Counters *counters = g_new0(Counters, 1);
    size_t slots = run->trace->slot_types->len + 1;
    counters->run = run;
    counters->missing_flops = g_ptr_array_new();
    counters->missing_memory = g_ptr_array_new();
    counters->slot_roles = memset(g_malloc(slots), ROLE_NONE, slots);
    counters->line_bytes = USUAL_LINE_BYTES;
    return counters;
}

void counters_free(Counters *counters)
{
    g_ptr_array_unref(counters->missing_flops);
    g_ptr_array_unref(counters->missing_memory);
    g_free(counters->slot_roles);
    g_free(counters);
}

static CounterSource source_of(const CounterType *type)
{
    return type->is_uncore     ? COUNTERS_OF_UNCORE
           : type->is_software ? COUNTERS_OF_SOFTWARE
                               : COUNTERS_OF_CORES;
}

static uint8_t *role_of(const Counters *counters, const CounterType *type)
{
    return &counters->slot_roles[trace_slot(counters->run->trace, type->type)];
}

static void set_bounds(Counters *counters, unsigned index, const CounterType *type)
{
    const double *terms = type->rule ? type->rule->terms : NULL;
    if (type->is_software || type->is_sparse || type->is_uncore)
        counters->most_per_ns[index] = INFINITY;
    else if (!terms)
        counters->most_per_ns[index] = UNKNOWN_PER_NS_MAX;
    else if (terms[TERM_BY_AMOUNT + AMOUNT_CYCLES] > 0)
        counters->most_per_ns[index] = CORE_GHZ_MAX;
    else if (terms[TERM_FLOPS] > 0 || terms[TERM_BYTES] > 0)
        counters->most_per_cycle[index] = FLOP_COUNTS_PER_CYCLE_MAX * MAX(terms[TERM_BYTES], 1);
    else
        counters->most_per_cycle[index] = COUNTS_PER_CYCLE_MAX;
}

/* Makes a type a counter, unless it is one already. Adds the terms of `rule`, which may be NULL. */
static unsigned add_counter(Counters *counters, unsigned type_index, const CounterRule *rule)
{
    const CounterType *type = run_counter_type(counters->run, type_index);
    uint8_t *role = role_of(counters, type);
    if (*role >= COUNTERS_MAX) {
        *role = (uint8_t)counters->count++;
        counters->at[*role] = (Counter){rule ? rule->name : type->name, type_index};
        counters->absolute_mask |= (CounterMask)type->is_absolute << *role;
        counters->sparse_mask |= (CounterMask)type->is_sparse << *role;
        set_bounds(counters, *role, type);
    }
    for (Term term = 0; rule && term < TERM_COUNT; term++)
        counters->at[*role].terms[term] += rule->terms[term];
    for (Amount amount = AMOUNT_L1_MISSES; amount <= AMOUNT_L3_WRITE_BACKS; amount++)
        if (type->is_sparse && counters->at[*role].terms[TERM_BY_AMOUNT + amount] > 0)
            counters->modelled_mask |= (CounterMask)1 << *role;
    counters->sees_prefetches |= rule && rule->prefetches;
    return *role;
}

/* Counters of another source are read at other times, so their readings must not end bursts. */
static void assign_other_roles(Counters *counters, CounterSource source)
{
    const Run *run = counters->run;
    for (unsigned i = 0; i < run->counter_types->len; i++) {
        const CounterType *type = run_counter_type(run, i);
        if (source_of(type) != source)
            continue;
        *role_of(counters, type) = MIN(*role_of(counters, type), ROLE_OTHER_COUNTER);
        counters->has_readings = true;
    }
    int slot = trace_slot(run->trace, EVENT_COUNTER_SET);
    if (source == COUNTERS_OF_CORES && slot != TRACE_NO_SLOT)
        counters->slot_roles[slot] = ROLE_SET_CHANGE;
    counters->software = source == COUNTERS_OF_SOFTWARE;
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

Counters *counters_take_types(const Run *run, CounterSource source, unsigned *next)
{
    Counters *counters = counters_new_empty(run);
    for (; *next < run->counter_types->len && counters->count < COUNTERS_MAX; ++*next) {
        const CounterType *type = run_counter_type(run, *next);
        if (source_of(type) == source && !type->is_absolute && !type->is_garbage)
            add_counter(counters, *next, type->rule);
    }
    assign_other_roles(counters, source);
    /* The bounds need the cycles, and software's readings need their FLOPs and bytes. */
    CounterMask cycles = mask_of_terms(counters, TERM_BY_AMOUNT + AMOUNT_CYCLES, 1);
    counters->amount_masks[AMOUNT_CYCLES] = cycles & -cycles;
    counters->flops_mask = mask_of_terms(counters, TERM_FLOPS, 1);
    counters->memory_mask = mask_of_terms(counters, TERM_MOVES, TERM_BYTES - TERM_MOVES + 1);
    return counters;
}

/* The rule of the group that the trace's counter is, or -1. */
static int rule_of(const CounterType *type, const Family *family, const CounterGroup *group)
{
    bool is_usable = type->rule && !type->is_garbage && !type->is_uncore;
    return is_usable ? family_find_counter(family, group, type->name) : -1;
}

static uint32_t rules_present(const Counters *counters, const Family *family,
                              const CounterGroup *group)
{
    uint32_t present = 0;
    for (unsigned i = 0; i < counters->run->counter_types->len; i++) {
        int rule = rule_of(run_counter_type(counters->run, i), family, group);
        present |= rule >= 0 ? 1U << rule : 0;
    }
    return present;
}

/* The type that counts a group's rule: the first with plain counts, or else with totals; or -1. */
static int find_type(const Counters *counters, const Family *family, const CounterGroup *group,
                     unsigned rule)
{
    int found = -1;
    for (unsigned i = 0; i < counters->run->counter_types->len; i++) {
        const CounterType *type = run_counter_type(counters->run, i);
        if (rule_of(type, family, group) != (int)rule)
            continue;
        if (!type->is_absolute)
            return (int)i;
        found = found < 0 ? (int)i : found;
    }
    return found;
}

static CounterMask bind_rule(Counters *counters, const Family *family, const CounterGroup *group,
                             unsigned rule)
{
    unsigned first = (unsigned)find_type(counters, family, group, rule);
    unsigned index = add_counter(counters, first, &group->rules[rule]);
    /* Two types of one name, such as with and without a modifier, count the same thing. */
    for (unsigned i = first + 1; i < counters->run->counter_types->len; i++) {
        const CounterType *type = run_counter_type(counters->run, i);
        if (type->is_absolute == run_counter_type(counters->run, first)->is_absolute &&
            rule_of(type, family, group) == (int)rule)
            *role_of(counters, type) = (uint8_t)index;
    }
    return (CounterMask)1 << index;
}

/* Takes the family's first group of a kind that has any of the `needed` counters in the trace. */
static CounterMask bind_group_with(Counters *counters, const Family *family, GroupKind kind,
                                   uint32_t needed, GPtrArray *missing)
{
    CounterMask mask = 0;
    for (unsigned i = 0; i < family->groups->len && !mask; i++) {
        const CounterGroup *group = family->groups->pdata[i];
        uint32_t present = group->kind == kind ? rules_present(counters, family, group) : 0;
        if (!(present & needed) || counters->count + __builtin_popcount(present) > COUNTERS_MAX)
            continue;
        for (unsigned rule = 0; rule < group->count; rule++) {
            if (group_choose(group, present) >> rule & 1)
                mask |= bind_rule(counters, family, group, rule);
            if (missing && group_missing(group, present) >> rule & 1)
                g_ptr_array_add(missing, group->rules[rule].name);
        }
    }
    return mask;
}

/* A group's first counter is its main one: any group that has it beats those that lack theirs. */
static CounterMask bind_group(Counters *counters, const Family *family, GroupKind kind,
                              GPtrArray *missing)
{
    CounterMask mask = bind_group_with(counters, family, kind, 1, missing);
    return mask ? mask : bind_group_with(counters, family, kind, UINT32_MAX, missing);
}

/* Tries the FP counters' own family first, and never mixes hardware with software. */
static const Family *bind_from_any(Counters *counters, GroupKind kind, GPtrArray *missing,
                                   CounterMask *mask)
{
    const GPtrArray *families = counters->run->families;
    const Family *family = counters->flops_family;
    *mask = family ? bind_group(counters, family, kind, missing) : 0;
    for (unsigned i = 0; i < families->len && !*mask; i++) {
        family = families->pdata[i];
        if (family->software == counters->software)
            *mask = bind_group(counters, family, kind, missing);
    }
    return *mask ? family : NULL;
}

static bool bind_flops(Counters *counters, const char *wanted, GError **error)
{
    const GPtrArray *families = counters->run->families;
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", family->name);
        if (wanted && strcmp(wanted, family->name) != 0)
            continue;
        counters->flops_mask = bind_group(counters, family, GROUP_FLOPS, counters->missing_flops);
        if (counters->flops_mask) {
            counters->flops_family = family;
            counters->software = family->software;
            return true;
        }
    }
    return !wanted || fail(error, "%s has no FP counters of a family '%s'; the families are %s",
                           counters->run->trace->path, wanted, names->str);
}

/* A family's <extra> may give instructions and cycles too. */
static void bind_amounts(Counters *counters)
{
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++) {
        CounterMask *mask = &counters->amount_masks[amount];
        *mask = mask_of_terms(counters, TERM_BY_AMOUNT + amount, 1);
        if (!*mask)
            bind_from_any(counters, GROUP_BY_AMOUNT + amount, NULL, mask);
    }
    /* A counter that holds garbage still tells which CPU this is. */
    for (unsigned i = 0; i < counters->run->counter_types->len; i++) {
        const CounterType *type = run_counter_type(counters->run, i);
        counters->sees_prefetches |= type->is_garbage && type->rule && type->rule->prefetches;
    }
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
    for (unsigned i = 0; i < counters->count; i++) {
        if (counters->flops_mask >> i & 1) {
            narrowest = MIN(narrowest, precision_bytes(counter_precision(&counters->at[i])));
            widest = MAX(widest, precision_bytes(counter_precision(&counters->at[i])));
        }
    }
    if (counters->software || counters->counts_bytes)
        counters->width_rule = counted ? WIDTH_COUNTED : WIDTH_NONE;
    else
        counters->width_rule = given_bytes > 0 ? WIDTH_GIVEN
                               : counted       ? WIDTH_COUNTED
                                               : WIDTH_SCALAR;
    counters->default_width_bytes = counters->width_rule == WIDTH_NONE    ? NAN
                                    : counters->width_rule == WIDTH_GIVEN ? given_bytes
                                    : widest > 0                          ? widest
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
    counters->work_mask = mask_of_terms(counters, TERM_FLOPS, TERM_OPERAND_BYTES + 1);
    counters->isa_mask = mask_of_terms(counters, TERM_BY_ISA, ISA_COUNT);
    counters->counts_moves = mask_of_terms(counters, TERM_MOVES, 1) != 0;
    counters->counts_bytes = mask_of_terms(counters, TERM_BYTES, 1) != 0;
    counters->tells_loads =
        mask_of_terms(counters, TERM_LOADS, 1) && mask_of_terms(counters, TERM_STORES, 1);
    counters->tells_precision =
        counters->flops_mask &&
        mask_of_terms(counters, TERM_BY_PRECISION, PRECISION_COUNT) == counters->flops_mask;
}

/* Rare counters still add to the FLOPs wherever they were read, but no burst needs them. */
static void excuse_rare(Counters *counters)
{
    CounterMask rare = 0;
    for (unsigned i = 0; i < counters->count; i++)
        rare |= (CounterMask)run_counter_type(counters->run, counters->at[i].type_index)->is_rare
                << i;
    if (!(counters->flops_mask & ~rare))
        return;
    counters->flops_mask &= ~rare;
    counters->bytes_mask &= ~rare;
    counters->isa_mask &= ~rare;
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

Counters *counters_new(const Run *run, const RooflineOptions *options, GError **error)
{
    Sizes sizes;
    g_autoptr(Counters) counters = counters_new_empty(run);
    if (!read_sizes(options, &sizes, error) || !bind_flops(counters, options->family, error))
        return NULL;
    CounterMask widths, extras;
    counters->memory_family =
        bind_from_any(counters, GROUP_MEMORY, counters->missing_memory, &counters->memory_mask);
    bind_from_any(counters, GROUP_WIDTH, NULL, &widths);
    bind_from_any(counters, GROUP_EXTRA, NULL, &extras);
    bind_amounts(counters);
    find_what_is_told(counters);
    assign_other_roles(counters, counters->software ? COUNTERS_OF_SOFTWARE : COUNTERS_OF_CORES);
    choose_width(counters, sizes.width_bytes);
    excuse_rare(counters);
    scale_sve(counters, sizes.sve_bits);
    /* The A64FX names its counters as Neoverse does, and is the only CPU with such vectors. */
    counters->has_no_l3 = sizes.sve_bits == A64FX_SVE_BITS;
    if (sizes.line_bytes > 0 || counters->has_no_l3)
        counters->line_bytes = sizes.line_bytes > 0 ? sizes.line_bytes : A64FX_LINE_BYTES;
    return g_steal_pointer(&counters);
}

Counters *counters_new_for_ipc(const Run *run, const RooflineOptions *options, GError **error)
{
    g_autoptr(Counters) all = counters_new(run, options, error);
    if (!all || all->software || all->sparse_mask || all->absolute_mask)
        return g_steal_pointer(&all);
    Counters *kept = counters_new_empty(run);
    uint8_t roles[COUNTERS_MAX];
    for (unsigned i = 0; i < all->count; i++) {
        roles[i] = ROLE_OTHER_COUNTER;
        if (!((all->amount_masks[AMOUNT_INSTRUCTIONS] | all->amount_masks[AMOUNT_CYCLES]) >> i & 1))
            continue;
        roles[i] = (uint8_t)add_counter(kept, all->at[i].type_index, NULL);
        kept->at[roles[i]] = all->at[i];
    }
    for (unsigned slot = 0; slot < run->trace->slot_types->len; slot++) {
        uint8_t role = all->slot_roles[slot];
        kept->slot_roles[slot] = role < COUNTERS_MAX ? roles[role] : role;
    }
    kept->has_readings = all->has_readings;
    kept->amount_masks[AMOUNT_INSTRUCTIONS] =
        mask_of_terms(kept, TERM_BY_AMOUNT + AMOUNT_INSTRUCTIONS, 1);
    kept->amount_masks[AMOUNT_CYCLES] = mask_of_terms(kept, TERM_BY_AMOUNT + AMOUNT_CYCLES, 1);
    return kept;
}
