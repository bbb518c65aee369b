#include "analysis/pop.h"

#include <math.h>

enum {
    THREADED = POP_OPENMP | POP_HYBRID,
    ANY = POP_MPI | THREADED,
};

static const char imbalance[] = "the work is spread unevenly";
static const char communication[] = "even the busiest thread spends time outside computation";
static const char serialisation[] = "ranks wait for each other in turn, on any network";
static const char transfer[] = "time goes to moving data and to the MPI library";

static const PopMetric metrics[POP_METRIC_COUNT] = {
    [POP_GLOBAL] = {"global_efficiency", "Global efficiency", 0, ANY},
    [POP_PARALLEL] = {"parallel_efficiency", "Parallel efficiency", 1, ANY,
                      "threads do not compute"},
    [POP_LOAD_BALANCE] = {"load_balance", "Load balance", 2, POP_MPI, imbalance},
    [POP_COMMUNICATION] = {"communication_efficiency", "Communication efficiency", 2, POP_MPI,
                           communication},
    [POP_SERIALISATION] = {"serialisation_efficiency", "Serialisation efficiency", 3, POP_MPI,
                           serialisation},
    [POP_TRANSFER] = {"transfer_efficiency", "Transfer efficiency", 3, POP_MPI, transfer},
    [POP_PROCESS] = {"process_efficiency", "Process efficiency", 2, THREADED,
                     "the first thread spends time outside both computation and OpenMP"},
    [POP_MPI_LOAD_BALANCE] = {"mpi_load_balance", "MPI load balance", 3, POP_HYBRID, imbalance},
    [POP_MPI_COMMUNICATION] = {"mpi_communication_efficiency", "MPI communication efficiency", 3,
                               POP_HYBRID, communication},
    [POP_MPI_SERIALISATION] = {"mpi_serialisation_efficiency", "MPI serialisation efficiency", 4,
                               POP_HYBRID, serialisation},
    [POP_MPI_TRANSFER] = {"mpi_transfer_efficiency", "MPI transfer efficiency", 4, POP_HYBRID,
                          transfer},
    [POP_THREAD] = {"thread_efficiency", "Thread efficiency", 2, THREADED},
    [POP_OPENMP_REGION] = {"openmp_region_efficiency", "OpenMP region efficiency", 3, THREADED,
                           "threads wait inside parallel regions"},
    [POP_SERIAL_REGION] = {"serial_region_efficiency", "Serial region efficiency", 3, THREADED,
                           "one thread works outside parallel regions while the others wait"},
    [POP_COMPUTATION] = {"computation_scaling", "Computation scaling", 1, ANY,
                         "the computation itself takes longer than in the reference run"},
    [POP_INSTRUCTIONS] = {"instruction_scaling", "Instruction scaling", 2, ANY,
                          "it executes more instructions than the reference run"},
    [POP_IPC_SCALING] = {"ipc_scaling", "IPC scaling", 2, ANY,
                         "instructions take more cycles than in the reference run, as when cores "
                         "share memory bandwidth"},
    [POP_FREQUENCY_SCALING] = {"frequency_scaling", "Frequency scaling", 2, ANY,
                               "the cores run slower than in the reference run, or are taken away "
                               "from the program"},
    [POP_ELAPSED] = {"elapsed_s", "Elapsed time (s)", 0, ANY},
    [POP_IDEAL] = {"ideal_elapsed_s", "Elapsed time on an ideal network (s)"},
    [POP_SPEEDUP] = {"speedup", "Speed-up", 0, ANY},
    [POP_IPC] = {"ipc", "IPC", 0, ANY},
    [POP_FREQUENCY] = {"frequency_ghz", "Frequency (GHz)", 0, ANY},
    [POP_GFLOPS] = {"gflops", "GFLOP/s of a thread", 0, ANY},
    [POP_DISTANCE] = {"distance", "Distance to the roof", 0, ANY},
};

const PopMetric *pop_metric(PopMetricId id)
{
    return &metrics[id];
}

const char *pop_model_name(PopModel model)
{
    return model == POP_MPI ? "mpi" : model == POP_OPENMP ? "openmp" : "hybrid";
}

/* The efficiency of a step that shrinks `whole_ns` to `part_ns`. */
static double step(const Pop *pop, const PopRun *run, double part_ns, double whole_ns)
{
    return pop->choices.is_additive ? 1 - (whole_ns - part_ns) / run->elapsed_ns
                                    : part_ns / whole_ns;
}

/* Load balance, communication, serialisation and transfer. */
static void compute_mpi(const Pop *pop, const PopRun *run, double mean_ns, double max_ns,
                        double at[4])
{
    at[0] = step(pop, run, mean_ns, max_ns);
    at[1] = max_ns / run->elapsed_ns;
    at[2] = step(pop, run, max_ns, run->ideal_ns);
    at[3] = run->ideal_ns / run->elapsed_ns;
}

static void compute_parallel(const Pop *pop, const PopRun *run, double *at)
{
    double perfect_regions_ns = run->mean_parallel_ns + run->mean_serial_ns;
    at[POP_PARALLEL] = run->mean_useful_ns / run->elapsed_ns;
    compute_mpi(pop, run, run->mean_useful_ns, run->max_useful_ns, &at[POP_LOAD_BALANCE]);
    at[POP_PROCESS] = run->mean_process_ns / run->elapsed_ns;
    compute_mpi(pop, run, run->mean_process_ns, run->max_process_ns, &at[POP_MPI_LOAD_BALANCE]);
    at[POP_THREAD] = step(pop, run, run->mean_useful_ns, run->mean_process_ns);
    at[POP_OPENMP_REGION] = step(pop, run, perfect_regions_ns, run->mean_process_ns);
    at[POP_SERIAL_REGION] = step(pop, run, run->mean_useful_ns, perfect_regions_ns);
}

static double useful_ns(const PopRun *run)
{
    return run->mean_useful_ns * run->thread_count;
}

static void compute_scaling(const Pop *pop, const PopRun *run, double *at)
{
    const PopRun *base = pop->choices.reference;
    double growth = pop->choices.is_weak ? (double)run->thread_count / base->thread_count : 1;
    at[POP_IPC] = run->instructions / run->cycles;
    at[POP_FREQUENCY] = run->cycles / useful_ns(run);
    at[POP_COMPUTATION] = growth * useful_ns(base) / useful_ns(run);
    at[POP_INSTRUCTIONS] = growth * base->instructions / run->instructions;
    at[POP_IPC_SCALING] = at[POP_IPC] / (base->instructions / base->cycles);
    at[POP_FREQUENCY_SCALING] = at[POP_FREQUENCY] / (base->cycles / useful_ns(base));
    at[POP_GLOBAL] = at[POP_PARALLEL] * at[POP_COMPUTATION];
    at[POP_SPEEDUP] = growth * base->elapsed_ns / run->elapsed_ns;
    at[POP_ELAPSED] = run->elapsed_ns / 1e9;
    at[POP_IDEAL] = run->ideal_ns / 1e9;
    at[POP_GFLOPS] = run->gflops;
    at[POP_DISTANCE] = run->distance;
}

static int compare_columns(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const PopRun *left = ((const PopColumn *)a)->run, *right = ((const PopColumn *)b)->run;
    return left->thread_count != right->thread_count
               ? (int)left->thread_count - (int)right->thread_count
               : (int)left->rank_count - (int)right->rank_count;
}

static PopModel model_of_runs(PopRun *const *runs, size_t count)
{
    bool has_openmp = false, has_ranks = false;
    for (size_t i = 0; i < count; i++) {
        has_openmp |= runs[i]->has_openmp;
        has_ranks |= runs[i]->rank_count > 1;
    }
    return !has_openmp ? POP_MPI : has_ranks ? POP_HYBRID : POP_OPENMP;
}

/* "16", or "4x4" for ranks x threads; runs of one size are numbered. */
static char *make_label(const Pop *pop, size_t index)
{
    const PopColumn *column = &pop->columns[index];
    const PopRun *run = column->run;
    GString *label = g_string_new(NULL);
    if (pop->choices.model != POP_HYBRID)
        g_string_printf(label, "%u", run->thread_count);
    else if (run->thread_count % run->rank_count == 0)
        g_string_printf(label, "%ux%u", run->rank_count, run->thread_count / run->rank_count);
    else
        g_string_printf(label, "%u/%u", run->rank_count, run->thread_count);
    size_t alike = 0, alike_before = 0;
    for (size_t i = 0; i < pop->count; i++) {
        bool same = pop->choices.model == POP_HYBRID
                        ? compare_columns(&pop->columns[i], column, NULL) == 0
                        : pop->columns[i].run->thread_count == run->thread_count;
        alike += same;
        alike_before += same && i < index;
    }
    if (alike > 1)
        g_string_append_printf(label, " #%zu", alike_before + 1);
    return g_string_free(label, FALSE);
}

static bool is_worth_showing(const Pop *pop, PopMetricId id)
{
    bool needs_runs = id == POP_GLOBAL || id == POP_SPEEDUP ||
                      (id >= POP_COMPUTATION && id <= POP_FREQUENCY_SCALING);
    bool has_value = false;
    for (size_t i = 0; i < pop->count; i++)
        has_value |= !isnan(pop->columns[i].at[id]);
    return has_value && metrics[id].models & pop->choices.model && (pop->count > 1 || !needs_runs);
}

Pop *pop_new(PopRun *const *runs, size_t count, PopChoices choices)
{
    Pop *pop = g_new(Pop, 1);
    *pop = (Pop){choices, count, g_new0(PopColumn, count)};
    for (size_t i = 0; i < count; i++)
        pop->columns[i].run = runs[i];
    g_qsort_with_data(pop->columns, (int)count, sizeof(PopColumn), compare_columns, NULL);
    pop->choices.model = choices.model ? choices.model : model_of_runs(runs, count);
    pop->choices.reference = choices.reference ? choices.reference : pop->columns[0].run;
    for (size_t i = 0; i < count; i++) {
        PopColumn *column = &pop->columns[i];
        column->label = make_label(pop, i);
        compute_parallel(pop, column->run, column->at);
        compute_scaling(pop, column->run, column->at);
    }
    for (PopMetricId id = 0; id < POP_METRIC_COUNT; id++)
        if (is_worth_showing(pop, id))
            pop->shown[pop->shown_count++] = id;
    return pop;
}

void pop_free(Pop *pop)
{
    for (size_t i = 0; i < pop->count; i++)
        g_free(pop->columns[i].label);
    g_free(pop->columns);
    g_free(pop);
}

int pop_depth(const Pop *pop, PopMetricId id)
{
    return MAX(metrics[id].depth - metrics[pop->shown[0]].depth, 0);
}

PopMetricId pop_largest_loss(const Pop *pop, const PopColumn *column)
{
    PopMetricId worst = POP_PARALLEL;
    double lowest = INFINITY;
    for (size_t i = 0; i < pop->shown_count && pop->shown[i] < POP_EFFICIENCY_COUNT; i++) {
        /* The elapsed time always follows the efficiencies. */
        PopMetricId id = pop->shown[i], next = pop->shown[i + 1];
        bool has_parts = metrics[next].depth > metrics[id].depth && !isnan(column->at[next]);
        if (metrics[id].cause && !has_parts && column->at[id] < lowest) {
            worst = id;
            lowest = column->at[id];
        }
    }
    return worst;
}
