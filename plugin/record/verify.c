/* Each kernel does one kind of work, so a counter that is right counts all of that or none. */
#include "record/verify.h"

#include "measure/kernels.h"

#include <math.h>

/* For the loops' own instructions, the reading of the counter, and speculation. */
#define TOLERANCE 0.1

enum {
    ARITHMETIC_PASSES = 200000,
    MEMORY_PASSES = 4000,
    DATA_BYTES = 8 * KERNEL_UNIT_BYTES,
};

typedef enum {
    TRIAL_ADDITIONS,
    TRIAL_PEAK,
    TRIAL_LOADS,
    TRIAL_STORES,
    TRIAL_COUNT,
} Trial;

static const char *const trial_names[] = {"additions", "multiply-adds", "loads", "stores"};

typedef struct {
    const PapiModule *papi;
    PapiSet *set;
    const CounterRule *rule;
    bool is_tried, has_counted;
    /* The trial that is furthest from what it should be. */
    char trial[64];
    double error, known, counted;
} Check;

static MemoryKernel find_memory_kernel(const Form *form, bool stores)
{
    int i = 0;
    while (kernel_ratios[i].loads != !stores || kernel_ratios[i].stores != stores)
        i++;
    return form->memory[i];
}

static double run_trial(const Check *check, const Form *form, Trial trial)
{
    _Alignas(64) char data[DATA_BYTES] = {0};
    int64_t counts[RAW_COUNTERS_MAX] = {0};
    if (check->papi->set_read(check->set, counts) == 0)
        return NAN;
    if (trial >= TRIAL_LOADS)
        find_memory_kernel(form, trial == TRIAL_STORES)(data, DATA_BYTES, MEMORY_PASSES);
    else
        (trial == TRIAL_PEAK ? form->peak : form->add)(data, ARITHMETIC_PASSES);
    return check->papi->set_read(check->set, counts) ? (double)counts[0] : NAN;
}

/* What the counter would give if it counted this trial's work; 0 if that is not its kind. */
static double full_count(const CounterRule *rule, const Form *form, Trial trial)
{
    const double *terms = rule->terms;
    double instructions = (double)ARITHMETIC_PASSES * kernel_instructions_per_pass();
    if (trial >= TRIAL_LOADS)
        return terms[TERM_FLOPS] == 0 && terms[TERM_MOVES] > 0
                   ? (double)MEMORY_PASSES * DATA_BYTES / form->operand_bytes / terms[TERM_MOVES]
                   : 0;
    if (terms[TERM_FLOPS] > 0 && terms[TERM_SCALABLE] == 0)
        return instructions * form->operand_bytes / form->element_bytes *
               (trial == TRIAL_PEAK ? form->peak_flops_per_element : 1) / terms[TERM_FLOPS];
    return terms[TERM_BY_AMOUNT + AMOUNT_INSTRUCTIONS] > 0 ? instructions : 0;
}

/* 1 if the counter must count the trial, 0 if it must not, and NaN if its rule allows either. */
static double expected_share(const CounterRule *rule, const Form *form, Trial trial)
{
    const double *terms = rule->terms;
    if (trial >= TRIAL_LOADS)
        return terms[trial == TRIAL_LOADS ? TERM_LOADS : TERM_STORES] > 0 ||
               terms[TERM_LOADS] + terms[TERM_STORES] == 0;
    if (terms[TERM_FLOPS] == 0)
        return 1;
    Precision precision = form->element_bytes == 8 ? PRECISION_DOUBLE : PRECISION_SINGLE;
    if (rule->precision != PRECISION_COUNT && rule->precision != precision)
        return 0;
    return rule->precision != PRECISION_COUNT && terms[TERM_OPERATIONS] > 0
               ? terms[TERM_OPERAND_BYTES] == form->operand_bytes
               : (double)NAN;
}

static void check_trial(Check *check, const Form *form, Trial trial)
{
    double full = full_count(check->rule, form, trial);
    if (full == 0)
        return;
    double counted = run_trial(check, form, trial),
           share = expected_share(check->rule, form, trial);
    if (isnan(share))
        share = counted > TOLERANCE * full;
    check->is_tried = true;
    check->has_counted |= share > 0;
    /* A trial that it rightly passes over is the least telling. */
    double error = isnan(counted) ? INFINITY : fabs(counted / full - share);
    if (error > TOLERANCE ? error <= check->error : share == 0 || error < check->error)
        return;
    g_snprintf(check->trial, sizeof check->trial, "%s %s %s", form->isa, form->precision,
               trial_names[trial]);
    check->error = error;
    check->known = share * full;
    check->counted = counted;
}

static const char *check_counter(Check *check, const char *name)
{
    PapiEvent event;
    check->set = check->papi->set_new();
    const char *fault = !check->set ? "no memory" : check->papi->set_add(check->set, name, &event);
    fault = fault ? fault : check->papi->set_start(check->set);
    Form forms[KERNEL_FORMS_MAX];
    size_t form_count = !fault && check->rule ? kernel_list_forms(forms) : 0;
    for (size_t i = 0; i < form_count; i++)
        for (Trial trial = 0; trial < TRIAL_COUNT; trial++)
            check_trial(check, &forms[i], trial);
    if (check->set)
        check->papi->set_free(check->set);
    return fault;
}

Table *verify_counters(const PapiModule *papi, const GPtrArray *families, char *const *names,
                       bool *is_right)
{
    static const TableColumn columns[] = {
        {NULL, "Counter", CELL_TEXT}, {NULL, "Verdict", CELL_TEXT},  {NULL, "Worst on", CELL_TEXT},
        {NULL, "Known", CELL_COUNT},  {NULL, "Counted", CELL_COUNT},
    };
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    *is_right = true;
    for (; *names; names++) {
        bool is_absolute;
        const Family *family;
        g_autofree char *name = counter_name_from_label(*names, &is_absolute);
        Check check = {papi, .rule = families_find_rule(families, name, &family), .known = NAN,
                       .counted = NAN};
        const char *fault = check_counter(&check, *names);
        bool is_wrong = check.error > TOLERANCE;
        *is_right &= !fault && !is_wrong;
        table_add_text(table, *names);
        table_add_text(table, fault               ? "cannot be counted"
                              : is_wrong          ? "wrong"
                              : check.has_counted ? "right"
                              : check.is_tried    ? "counted nothing"
                                                  : "not tried");
        table_add_text(table, fault ? fault : *check.trial ? check.trial : NULL);
        table_add_number(table, round(check.known));
        table_add_number(table, check.counted);
    }
    return table;
}
