#include "analysis/pop.h"

#include <math.h>

enum {
    THREADED = POP_OPENMP | POP_HYBRID,
    BY_MPI_CALLS = POP_BSC | POP_GPU,
    ANY = POP_MPI | THREADED | BY_MPI_CALLS,
    WAITING = 1 << LOSS_COMMUNICATION | 1 << LOSS_IO,
    UNEVEN = 1 << LOSS_IMBALANCE,
};

/* Work that grows with the threads to at least this power scales weakly. */
#define WEAK_EXPONENT_MIN 0.75
/* A share that is nearer to perfect is not shown, or not blamed. */
#define SHOWN_SHARE_MIN 0.001
#define BLAMED_SHARE_MIN 0.01

static const char imbalance[] = "the work is spread unevenly";
static const char communication[] = "even the busiest thread spends time outside computation";
static const char serialisation[] = "ranks wait for each other in turn, on any network";
static const char transfer[] = "time goes to moving data and to the MPI library";

static const PopMetric metrics[POP_METRIC_COUNT] = {
    [POP_GLOBAL] = {"global_efficiency", "Global efficiency", 0, ANY},
    [POP_PARALLEL] = {"parallel_efficiency", "Parallel efficiency", 1, ANY,
                      "threads do not compute"},
    [POP_LOAD_BALANCE] = {"load_balance", "Load balance", 2, POP_MPI, imbalance, UNEVEN},
    [POP_COMMUNICATION] = {"communication_efficiency", "Communication efficiency", 2, POP_MPI,
                           communication, WAITING},
    [POP_SERIALISATION] = {"serialisation_efficiency", "Serialisation efficiency", 3, POP_MPI,
                           serialisation, WAITING},
    [POP_TRANSFER] = {"transfer_efficiency", "Transfer efficiency", 3, POP_MPI, transfer, WAITING},
    [POP_PROCESS] = {"process_efficiency", "Process efficiency", 2, THREADED,
                     "the first thread spends time outside both computation and OpenMP", WAITING},
    [POP_MPI_LOAD_BALANCE] = {"mpi_load_balance", "MPI load balance", 3, POP_HYBRID, imbalance,
                              UNEVEN},
    [POP_MPI_COMMUNICATION] = {"mpi_communication_efficiency", "MPI communication efficiency", 3,
                               POP_HYBRID, communication, WAITING},
    [POP_MPI_SERIALISATION] = {"mpi_serialisation_efficiency", "MPI serialisation efficiency", 4,
                               POP_HYBRID, serialisation, WAITING},
    [POP_MPI_TRANSFER] = {"mpi_transfer_efficiency", "MPI transfer efficiency", 4, POP_HYBRID,
                          transfer, WAITING},
    [POP_THREAD] =
        {"thread_efficiency", "Thread efficiency", 2, THREADED,
         "threads wait in OpenMP, or while one works alone; burst mode cannot tell which"},
    [POP_OPENMP_REGION] = {"openmp_region_efficiency", "OpenMP region efficiency", 3, THREADED,
                           "threads wait inside parallel regions", 1 << LOSS_OPENMP},
    [POP_SERIAL_REGION] = {"serial_region_efficiency", "Serial region efficiency", 3, THREADED,
                           "one thread works outside parallel regions while the others wait",
                           1 << LOSS_SERIAL},
    [POP_BSC_MPI_PARALLEL] = {"bsc_mpi_parallel_efficiency", "MPI parallel efficiency", 2,
                              BY_MPI_CALLS},
    [POP_BSC_MPI_LOAD_BALANCE] = {"bsc_mpi_load_balance", "MPI load balance", 3, BY_MPI_CALLS,
                                  imbalance, UNEVEN},
    [POP_BSC_MPI_COMMUNICATION] = {"bsc_mpi_communication_efficiency",
                                   "MPI communication efficiency", 3, BY_MPI_CALLS,
                                   "even the busiest rank spends time in MPI", WAITING},
    [POP_BSC_MPI_SERIALISATION] = {"bsc_mpi_serialisation_efficiency",
                                   "MPI serialisation efficiency", 4, BY_MPI_CALLS, serialisation,
                                   WAITING},
    [POP_BSC_MPI_TRANSFER] = {"bsc_mpi_transfer_efficiency", "MPI transfer efficiency", 4,
                              BY_MPI_CALLS, transfer, WAITING},
    [POP_BSC_OPENMP_PARALLEL] = {"bsc_openmp_parallel_efficiency", "OpenMP parallel efficiency", 2,
                                 POP_BSC},
    [POP_BSC_OPENMP_LOAD_BALANCE] =
        {"bsc_openmp_load_balance", "OpenMP load balance", 3, POP_BSC,
         "the work is spread unevenly over a rank's threads, serial code included"},
    [POP_BSC_OPENMP_COMMUNICATION] = {"bsc_openmp_communication_efficiency",
                                      "OpenMP communication efficiency", 3, POP_BSC,
                                      "even the busiest thread waits outside MPI"},
    /* A host that waits for a busy GPU loses nothing, so the device's metrics take the blame. */
    [POP_OFFLOAD] = {"device_offload_efficiency", "Device offload efficiency", 2, POP_GPU},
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
    [POP_DEVICE_GLOBAL] = {"device_global_efficiency", "Device global efficiency", 0, POP_GPU},
    [POP_DEVICE_PARALLEL] = {"device_parallel_efficiency", "Device parallel efficiency", 1,
                             POP_GPU},
    [POP_DEVICE_LOAD_BALANCE] = {"device_load_balance", "Device load balance", 2, POP_GPU,
                                 "the kernels are spread unevenly over the GPUs"},
    [POP_DEVICE_COMMUNICATION] = {"device_communication_efficiency",
                                  "Device communication efficiency", 2, POP_GPU,
                                  "the GPUs move data while no kernel runs"},
    [POP_DEVICE_ORCHESTRATION] = {"device_orchestration_efficiency",
                                  "Device orchestration efficiency", 2, POP_GPU,
                                  "even the busiest GPU waits for the host to give it work"},
    [POP_DEVICE_COMPUTATION] = {"device_computation_scaling", "Device computation scaling", 1,
                                POP_GPU, "the kernels take longer than in the reference run"},
    [POP_IO] = {"io_efficiency", "I/O efficiency", 0, ANY,
                "time goes to reading and writing files"},
    [POP_IO_LOAD_BALANCE] = {"io_load_balance", "I/O load balance", 0, ANY},
    [POP_ON_CPU] = {"on_cpu_share", "Useful time on the CPU", 0, ANY,
                    "threads are blocked, asleep or descheduled while they should compute. The "
                    "other efficiencies take that time as useful"},
    [POP_ELAPSED] = {"elapsed_s", "Elapsed time (s)", 0, ANY},
    [POP_IDEAL] = {"ideal_elapsed_s", "Elapsed time on an ideal network (s)"},
    [POP_SPEEDUP] = {"speedup", "Speed-up", 0, ANY},
    [POP_IPC] = {"ipc", "IPC", 0, ANY},
    [POP_FREQUENCY] = {"frequency_ghz", "Frequency (GHz)", 0, ANY},
    [POP_GFLOPS] = {"gflops", "GFLOP/s of a thread", 0, ANY},
    [POP_DISTANCE] = {"distance", "Distance to the roof", 0, ANY},
    [POP_FLOPS_SHARE] = {"flops_share", "Time with FLOP counts", 0, ANY},
    [POP_FLUSH_SHARE] = {"flush_share", "Time flushing the trace", 0, ANY,
                         "the tracer writes its buffers, which is not the program's loss. Raise "
                         "<buffer><size> in extrae.xml, or trace less"},
    [POP_POSIX_IO_SHARE] = {"posix_io_share", "Time in POSIX I/O", 0, ANY},
    [POP_MPI_IO_SHARE] = {"mpi_io_share", "Time in MPI-IO", 0, ANY},
};

const PopMetric *pop_metric(PopMetricId id)
{
    return &metrics[id];
}

const char *pop_model_name(PopModel model)
{
    static const char *const names[] = {"mpi", "openmp", "hybrid", "bsc", "gpu"};
    return names[__builtin_ctz(model)];
}

/* The efficiency of a step that shrinks `whole_ns` to `part_ns`. */
static double step(const Pop *pop, const PopRun *run, double part_ns, double whole_ns)
{
    return pop->choices.is_additive ? 1 - (whole_ns - part_ns) / run->loads.elapsed_ns
                                    : part_ns / whole_ns;
}

/* What is left of an efficiency without one of its parts. */
static double without(const Pop *pop, double whole, double part)
{
    return pop->choices.is_additive ? 1 + whole - part : whole / part;
}

/* Load balance, communication, serialisation and transfer. */
static void compute_mpi(const Pop *pop, const PopRun *run, const Spread *work, double ideal_ns,
                        double at[4])
{
    at[0] = step(pop, run, spread_mean_ns(work), work->most_ns);
    at[1] = work->most_ns / run->loads.elapsed_ns;
    at[2] = step(pop, run, work->most_ns, ideal_ns);
    at[3] = ideal_ns / run->loads.elapsed_ns;
}

static void compute_parallel(const Pop *pop, const PopRun *run, double *at)
{
    const Loads *loads = &run->loads;
    double useful_ns = spread_mean_ns(&loads->useful), busy_ns = spread_mean_ns(&loads->busy);
    double perfect_regions_ns = loads->mean_parallel_ns + loads->mean_serial_ns;
    double ideal_ns = run->replays_outside_mpi ? NAN : run->ideal_ns;
    at[POP_PARALLEL] = useful_ns / loads->elapsed_ns;
    compute_mpi(pop, run, &loads->useful, ideal_ns, &at[POP_LOAD_BALANCE]);
    at[POP_PROCESS] = busy_ns / loads->elapsed_ns;
    compute_mpi(pop, run, &loads->busy, ideal_ns, &at[POP_MPI_LOAD_BALANCE]);
    at[POP_THREAD] = step(pop, run, useful_ns, busy_ns);
    at[POP_OPENMP_REGION] = step(pop, run, perfect_regions_ns, busy_ns);
    at[POP_SERIAL_REGION] = step(pop, run, useful_ns, perfect_regions_ns);
    if (run->is_burst_mode)
        at[POP_OPENMP_REGION] = at[POP_SERIAL_REGION] = NAN;
    /* Then the time that is missing could make up any of the losses. */
    for (PopMetricId id = POP_PARALLEL + 1; run->is_lower_bound && id <= POP_SERIAL_REGION; id++)
        at[id] = NAN;
}

static void compute_bsc(const Pop *pop, const PopRun *run, double *at)
{
    at[POP_BSC_MPI_PARALLEL] = spread_mean_ns(&run->outside_mpi) / run->loads.elapsed_ns;
    compute_mpi(pop, run, &run->outside_mpi, run->replays_outside_mpi ? run->ideal_ns : NAN,
                &at[POP_BSC_MPI_LOAD_BALANCE]);
    at[POP_BSC_OPENMP_PARALLEL] = without(pop, at[POP_PARALLEL], at[POP_BSC_MPI_PARALLEL]);
    at[POP_BSC_OPENMP_LOAD_BALANCE] =
        without(pop, at[POP_LOAD_BALANCE], at[POP_BSC_MPI_LOAD_BALANCE]);
    at[POP_BSC_OPENMP_COMMUNICATION] =
        without(pop, at[POP_COMMUNICATION], at[POP_BSC_MPI_COMMUNICATION]);
}

/* How much more work than the reference a run should have, from its count of threads or devices. */
static double growth(const Pop *pop, uint32_t count, uint32_t reference_count)
{
    return pop->choices.scaling == SCALING_WEAK ? (double)count / reference_count : 1;
}

static void compute_devices(const Pop *pop, const PopRun *run, double *at)
{
    const Spread *devices = &run->devices, *base = &pop->choices.reference->devices;
    if (devices->count == 0)
        return;
    at[POP_OFFLOAD] = at[POP_BSC_OPENMP_PARALLEL];
    at[POP_DEVICE_PARALLEL] = spread_mean_ns(devices) / run->loads.elapsed_ns;
    at[POP_DEVICE_LOAD_BALANCE] = step(pop, run, spread_mean_ns(devices), devices->most_ns);
    at[POP_DEVICE_COMMUNICATION] = step(pop, run, devices->most_ns, run->most_device_active_ns);
    at[POP_DEVICE_ORCHESTRATION] = run->most_device_active_ns / run->loads.elapsed_ns;
    if (base->count > 0 && devices->sum_ns > 0)
        at[POP_DEVICE_COMPUTATION] =
            growth(pop, devices->count, base->count) * base->sum_ns / devices->sum_ns;
    at[POP_DEVICE_GLOBAL] = at[POP_DEVICE_PARALLEL] * at[POP_DEVICE_COMPUTATION];
}

static void compute_io(const PopRun *run, double *at)
{
    const Loads *loads = &run->loads;
    double thread_ns = loads->elapsed_ns * loads->useful.count, most_ns = 0;
    double io_ns = loads->io_ns[IO_POSIX] + loads->io_ns[IO_MPI];
    for (const PopThread *own = run->threads; own < run->threads + run->thread_count; own++)
        most_ns =
            MAX(most_ns, (double)(own->activity.io_ns[IO_POSIX] + own->activity.io_ns[IO_MPI]));
    at[POP_IO] = loads->useful.sum_ns / (loads->useful.sum_ns + io_ns);
    at[POP_IO_LOAD_BALANCE] =
        (loads->useful.sum_ns + io_ns) / (loads->useful.sum_ns + most_ns * loads->useful.count);
    at[POP_FLUSH_SHARE] = loads->io_ns[IO_FLUSH] / thread_ns;
    at[POP_POSIX_IO_SHARE] = loads->io_ns[IO_POSIX] / thread_ns;
    at[POP_MPI_IO_SHARE] = loads->io_ns[IO_MPI] / thread_ns;
}

/* NaN unless they were counted in nearly all of the useful time. */
static double all_instructions(const PopRun *run)
{
    const PopCounts *counts = &run->counts;
    if (!(counts->instructions > 0) || run->is_lower_bound ||
        !pop_covers_run(run, counts->counted_ns))
        return NAN;
    /* The counts take in what a rank's other threads did while it had tracing off. */
    return counts->instructions *
           (run->loads.untraced_ns > 0 ? MIN(run->loads.useful.sum_ns / counts->time_ns, 1) : 1);
}

static void compute_scaling(const Pop *pop, const PopRun *run, double *at)
{
    const PopRun *base = pop->choices.reference;
    double more = growth(pop, run->loads.useful.count, base->loads.useful.count);
    at[POP_IPC] = pop_ipc(&run->counts);
    at[POP_FREQUENCY] = pop_frequency_ghz(&run->counts);
    if (!run->is_lower_bound && !base->is_lower_bound)
        at[POP_COMPUTATION] = more * base->loads.useful.sum_ns / run->loads.useful.sum_ns;
    at[POP_INSTRUCTIONS] = more * all_instructions(base) / all_instructions(run);
    at[POP_IPC_SCALING] = at[POP_IPC] / pop_ipc(&base->counts);
    at[POP_FREQUENCY_SCALING] = at[POP_FREQUENCY] / pop_frequency_ghz(&base->counts);
    at[POP_GLOBAL] = at[POP_PARALLEL] * at[POP_COMPUTATION];
    at[POP_SPEEDUP] = more * base->loads.elapsed_ns / run->loads.elapsed_ns;
}

static void compute_column(const Pop *pop, PopColumn *column)
{
    const PopRun *run = column->run;
    double *at = column->at;
    for (PopMetricId id = 0; id < POP_METRIC_COUNT; id++)
        at[id] = NAN;
    compute_parallel(pop, run, at);
    compute_bsc(pop, run, at);
    compute_devices(pop, run, at);
    compute_io(run, at);
    compute_scaling(pop, run, at);
    at[POP_ON_CPU] = run->on_cpu_share < 1 ? run->on_cpu_share : NAN;
    at[POP_ELAPSED] = run->loads.elapsed_ns / 1e9;
    at[POP_IDEAL] = run->ideal_ns / 1e9;
    at[POP_GFLOPS] = run->gflops;
    at[POP_DISTANCE] = run->distance;
    at[POP_FLOPS_SHARE] = isnan(run->gflops) ? NAN : run->flops_share;
}

static int compare_columns(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const Loads *left = &((const PopColumn *)a)->run->loads;
    const Loads *right = &((const PopColumn *)b)->run->loads;
    return left->useful.count != right->useful.count
               ? (int)left->useful.count - (int)right->useful.count
               : (int)left->rank_count - (int)right->rank_count;
}

static PopModel model_of_runs(PopRun *const *runs, size_t count)
{
    bool has_openmp = false, has_ranks = false;
    for (size_t i = 0; i < count; i++) {
        if (runs[i]->devices.count > 0)
            return POP_GPU;
        has_openmp |= runs[i]->loads.openmp_rank_count > 0;
        has_ranks |= runs[i]->loads.rank_count > 1;
    }
    return !has_openmp ? POP_MPI : has_ranks ? POP_HYBRID : POP_OPENMP;
}

/* From how the work grows between the smallest run and the largest. */
static void choose_scaling(Pop *pop)
{
    const PopRun *small = pop->columns[0].run, *large = pop->columns[pop->count - 1].run;
    bool by_devices = pop->choices.model == POP_GPU;
    double work = by_devices ? large->devices.sum_ns / small->devices.sum_ns
                             : all_instructions(large) / all_instructions(small);
    double size = by_devices ? (double)large->devices.count / small->devices.count
                             : (double)large->loads.useful.count / small->loads.useful.count;
    bool is_told = size > 1 && isfinite(work);
    pop->choices.scaling =
        is_told && work >= pow(size, WEAK_EXPONENT_MIN) ? SCALING_WEAK : SCALING_STRONG;
    pop->scaling_basis = !is_told ? NULL : by_devices ? "kernel times" : "instruction counts";
    pop->is_scaling_assumed = size > 1 && !is_told;
}

/* "16"; "4x4" for ranks x threads; or "4+2" for threads and GPUs. */
static char *size_text(const Pop *pop, const PopColumn *column)
{
    uint32_t threads = column->run->loads.useful.count, ranks = column->run->loads.rank_count;
    bool shows_ranks = pop->choices.model & (POP_HYBRID | POP_BSC);
    GString *label = g_string_new(NULL);
    if (pop->choices.model == POP_GPU)
        g_string_printf(label, "%u+%u", threads, column->run->devices.count);
    else if (!shows_ranks)
        g_string_printf(label, "%u", threads);
    else if (threads % ranks == 0)
        g_string_printf(label, "%ux%u", ranks, threads / ranks);
    else
        g_string_printf(label, "%u/%u", ranks, threads);
    return g_string_free(label, FALSE);
}

/* Runs of one size are numbered. */
static void label_columns(Pop *pop)
{
    g_autoptr(GPtrArray) sizes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < pop->count; i++)
        g_ptr_array_add(sizes, size_text(pop, &pop->columns[i]));
    for (size_t i = 0; i < pop->count; i++) {
        size_t alike = 0, alike_before = 0;
        for (size_t j = 0; j < pop->count; j++) {
            alike += g_str_equal(sizes->pdata[i], sizes->pdata[j]);
            alike_before += j < i && g_str_equal(sizes->pdata[i], sizes->pdata[j]);
        }
        pop->columns[i].label =
            alike > 1 ? g_strdup_printf("%s #%zu", (char *)sizes->pdata[i], alike_before + 1)
                      : g_strdup(sizes->pdata[i]);
    }
}

static bool tells_something(const PopColumn *column, PopMetricId id)
{
    double value = column->at[id];
    if (id == POP_IO || id == POP_IO_LOAD_BALANCE || id == POP_FLOPS_SHARE)
        return value < 1 - (id == POP_FLOPS_SHARE ? BLAMED_SHARE_MIN : SHOWN_SHARE_MIN);
    if (id >= POP_FLUSH_SHARE)
        return value > SHOWN_SHARE_MIN;
    bool is_of_mpi = id >= POP_BSC_MPI_PARALLEL && id <= POP_BSC_MPI_TRANSFER;
    return !isnan(value) && (!is_of_mpi || column->run->has_mpi);
}

static bool is_worth_showing(const Pop *pop, PopMetricId id)
{
    bool needs_runs = id == POP_GLOBAL || id == POP_SPEEDUP || id == POP_DEVICE_GLOBAL ||
                      id == POP_DEVICE_COMPUTATION ||
                      (id >= POP_COMPUTATION && id <= POP_FREQUENCY_SCALING);
    bool tells = false;
    for (size_t i = 0; i < pop->count; i++)
        tells |= tells_something(&pop->columns[i], id);
    return tells && metrics[id].models & pop->choices.model && (pop->count > 1 || !needs_runs);
}

Pop *pop_new(PopRun *const *runs, size_t count, PopChoices choices)
{
    Pop *pop = g_new(Pop, 1);
    *pop = (Pop){choices, .count = count, g_new0(PopColumn, count)};
    for (size_t i = 0; i < count; i++)
        pop->columns[i].run = runs[i];
    g_qsort_with_data(pop->columns, (int)count, sizeof(PopColumn), compare_columns, NULL);
    pop->choices.model = choices.model ? choices.model : model_of_runs(runs, count);
    pop->choices.reference = choices.reference ? choices.reference : pop->columns[0].run;
    if (choices.scaling == SCALING_BY_TRACES)
        choose_scaling(pop);
    label_columns(pop);
    for (size_t i = 0; i < count; i++)
        compute_column(pop, &pop->columns[i]);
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

static PopMetricId lowest_efficiency(const Pop *pop, const PopColumn *column)
{
    PopMetricId worst = POP_PARALLEL;
    double lowest = INFINITY;
    for (size_t i = 0; i < pop->shown_count && pop->shown[i] < POP_EFFICIENCY_COUNT; i++) {
        /* The elapsed time always follows the efficiencies. */
        PopMetricId id = pop->shown[i], next = pop->shown[i + 1];
        bool has_parts = pop_depth(pop, next) > pop_depth(pop, id) && !isnan(column->at[next]);
        /* I/O is already within the communication. */
        if (metrics[id].cause && id != POP_IO && !has_parts && column->at[id] < lowest) {
            worst = id;
            lowest = column->at[id];
        }
    }
    return worst;
}

/* The region whose time grows most beyond what the reference run leads one to expect. */
static PopPlace place_of_growth(const Pop *pop, const PopRun *run)
{
    const PopRun *base = pop->choices.reference;
    double more = growth(pop, run->loads.useful.count, base->loads.useful.count);
    double lost_ns = run->loads.useful.sum_ns - more * base->loads.useful.sum_ns;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < base->regions.count; i++)
        g_hash_table_insert(by_name, base->regions.at[i].name, &base->regions.at[i]);
    PopPlace place = {0};
    for (size_t i = 0; i < run->regions.count && lost_ns > 0; i++) {
        const PopRegion *region = &run->regions.at[i];
        const PopRegion *before = g_hash_table_lookup(by_name, region->name);
        if (before)
            pop_place_offer(&place, region,
                            (region->counts.time_ns - more * before->counts.time_ns) / lost_ns);
    }
    return place;
}

PopLoss pop_largest_loss(const Pop *pop, const PopColumn *column)
{
    const PopRun *run = column->run;
    const double *lost_ns = run->loads.lost_ns;
    PopMetricId id = lowest_efficiency(pop, column);
    PopLoss largest = {id, column->at[id] > 1 - BLAMED_SHARE_MIN, LOSS_COUNT};
    if (id >= POP_COMPUTATION && id <= POP_FREQUENCY_SCALING)
        largest.place = place_of_growth(pop, run);
    /* Each model divides the time its own way, so a loss must be much of the efficiency's. */
    double least_ns = LOSS_PLACE_SHARE * (1 - column->at[id]) * spread_mean_ns(&run->loads.busy);
    for (Loss loss = 0; loss < LOSS_COUNT; loss++) {
        if (metrics[id].losses >> loss & 1 && lost_ns[loss] > least_ns) {
            least_ns = lost_ns[loss];
            largest.loss = loss;
            largest.place = run->places[loss];
        }
    }
    if (largest.loss == LOSS_IO)
        largest.id = activity_io_is_flush(&run->threads[run->loads.io_thread].activity)
                         ? POP_FLUSH_SHARE
                         : POP_IO;
    return largest;
}
