/* Measures the roofs of every wanted ISA, precision, load:store ratio and thread count. */
#pragma once

#include "measure/host.h"
#include "measure/kernels.h"
#include "roofline/machine.h"

/* Comma-separated lists, as the user typed them. NULL takes the default. */
typedef struct {
    char *isas, *precisions, *ratios, *threads;
    int rounds;
} SurveyChoices;

typedef struct {
    Form forms[KERNEL_FORMS_MAX];
    size_t form_count;
    bool ratios[KERNEL_RATIO_COUNT]; /* which of kernel_ratios */
    GArray *thread_counts;           /* of int */
    int rounds;
} Survey;

/* Rates are totals over the threads. An absent level has 0. */
typedef struct {
    const Form *form;
    Ratio ratio;
    int threads;
    size_t dram_bytes;
    double bandwidth_gbs[MEMORY_LEVELS];
    double add_gflops, peak_gflops;
    double clock_ghz;
} SurveyRow;

/* Fails with a usage error that lists what this machine offers. */
MUST_CHECK Survey *survey_plan(const Host *host, const SurveyChoices *choices, GError **error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* A new array of SurveyRow, which point into the survey. Fills in `core` too. */
MUST_CHECK GArray *survey_run(const Job *job, const Host *host, const Survey *survey, Core *core,
                              GError **error);
