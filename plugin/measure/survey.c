#include "measure/survey.h"

#include "measure/team.h"

#include <math.h>

static const double undisturbed_cpu_share = 0.9;
static const double clock_error = 0.03;

typedef struct {
    Trial trial;
    double best;
} Score;

/* The trial's entry, which is added if it is new: many rows share a kernel. */
static Score *find_score(GArray *scores, Trial trial)
{
    for (guint i = 0; i < scores->len; i++) {
        Score *score = &g_array_index(scores, Score, i);
        if (score->trial.memory == trial.memory && score->trial.level == trial.level &&
            score->trial.arithmetic == trial.arithmetic)
            return score;
    }
    g_array_append_vals(scores, &(Score){trial}, 1);
    return &g_array_index(scores, Score, scores->len - 1);
}

static double arithmetic_rate(GArray *scores, const Form *form, ArithmeticKernel kernel)
{
    return find_score(scores, (Trial){.arithmetic = kernel, .element_bytes = form->element_bytes})
        ->best;
}

static SurveyRow make_row(GArray *scores, const Team *team, int threads, const Form *form,
                          size_t ratio)
{
    SurveyRow row = {form, kernel_ratios[ratio], threads, team_set_bytes(team, CACHE_LEVELS)};
    for (int level = 0; level < MEMORY_LEVELS; level++)
        if (team_set_bytes(team, level) > 0)
            row.bandwidth_gbs[level] =
                find_score(scores, (Trial){form->memory[ratio], row.ratio, level})->best;
    int lanes = form->operand_bytes / form->element_bytes;
    row.add_gflops = arithmetic_rate(scores, form, form->add) * lanes;
    row.peak_gflops =
        arithmetic_rate(scores, form, form->peak) * lanes * form->peak_flops_per_element;
    row.clock_ghz = arithmetic_rate(scores, form, kernel_count_cycles) / threads;
    return row;
}

static void add_rows(GArray *rows, GArray *scores, const Survey *survey, const Team *team,
                     int threads)
{
    for (size_t ratio = 0; ratio < KERNEL_RATIO_COUNT; ratio++) {
        for (size_t i = 0; survey->ratios[ratio] && i < survey->form_count; i++) {
            SurveyRow row = make_row(scores, team, threads, &survey->forms[i], ratio);
            g_array_append_val(rows, row);
        }
    }
}

static Core make_core(GArray *scores, const Host *host, const Survey *survey, int threads)
{
    const Form *any = &survey->forms[0];
    int cores = MIN(threads, host->core_count);
    double frequency_ghz = arithmetic_rate(scores, any, kernel_count_cycles) / threads;
    double per_cycle = arithmetic_rate(scores, any, kernel_issue) / cores / frequency_ghz;
    /* The issue width is an integer and the loop runs just below it, so this rounds up. */
    return (Core){frequency_ghz, ceil(per_cycle * (1 - clock_error)),
                  arithmetic_rate(scores, any, kernel_divide) / cores};
}

/* Each round visits every trial, so that a disturbance of some seconds spoils none of them. */
static void run_rounds(const Job *job, const Survey *survey, guint team_number, Team *team,
                       GArray *scores)
{
    guint steps = scores->len * (guint)survey->rounds;
    for (guint step = 0; step < steps; step++) {
        Score *score = &g_array_index(scores, Score, step % scores->len);
        double rate = team_run(team, &score->trial);
        score->best = MAX(score->best, rate);
        job_progress(job, "measuring",
                     (team_number + (step + 1.0) / steps) / survey->thread_counts->len);
    }
}

GArray *survey_run(const Job *job, const Host *host, const Survey *survey, Core *core,
                   GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(SurveyRow));
    for (guint i = 0; i < survey->thread_counts->len; i++) {
        int threads = g_array_index(survey->thread_counts, int, i);
        g_autoptr(Team) team = team_new(host, threads, error);
        if (!team)
            return NULL;
        /* Making the rows once without results lists the trials that they need. */
        g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(Score));
        guint row_count = rows->len;
        add_rows(rows, scores, survey, team, threads);
        /* The core is measured with the fewest threads. */
        if (i == 0)
            make_core(scores, host, survey, threads);
        run_rounds(job, survey, i, team, scores);
        if (i == 0)
            *core = make_core(scores, host, survey, threads);
        add_rows(g_array_set_size(rows, row_count), scores, survey, team, threads);
        if (team_cpu_share(team) < undisturbed_cpu_share)
            job_note(job,
                     "other programs took %d%% of the CPU time, so the %d-thread roofs may be low; "
                     "measure again when the machine is idle",
                     (int)(100 * (1 - team_cpu_share(team))), threads);
    }
    return g_steal_pointer(&rows);
}
