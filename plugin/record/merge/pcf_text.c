/* The .pcf of a recording. */
#include "base/escape.h"
#include "record/merge/recording.h"
#include "record/types.h"
#include "run/counted.h"
#include "run/cpu.h"

#include <string.h>

/* Extrae's names and colours, which Paraver's users know by sight. */
static const struct {
    const char *name, *colour;
} states[] = {
    {"Idle", "117,195,255"},
    {"Running", "0,0,255"},
    {"Not created", "255,255,255"},
    {"Waiting a message", "255,0,0"},
    {"Blocking Send", "255,0,174"},
    {"Synchronization", "179,0,0"},
    {"Test/Probe", "0,255,0"},
    {"Scheduling and Fork/Join", "255,255,0"},
    {"Wait/WaitAll", "235,0,0"},
    {"Blocked", "0,162,0"},
    {"Immediate Send", "255,0,255"},
    {"Immediate Receive", "100,100,177"},
    {"I/O", "172,174,41"},
    {"Group Communication", "255,144,26"},
    {"Tracing Disabled", "2,255,177"},
    {"Others", "192,224,0"},
    {"Send Receive", "66,66,66"},
};

static void print_states(GString *out)
{
    g_string_append(out, "DEFAULT_OPTIONS\n\nLEVEL THREAD\nUNITS NANOSEC\n\n\n"
                         "DEFAULT_SEMANTIC\n\nTHREAD_FUNC State As Is\n\n\nSTATES\n");
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        g_string_append_printf(out, "%zu    %s\n", i, states[i].name);
    g_string_append(out, "\n\nSTATES_COLOR\n");
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        g_string_append_printf(out, "%zu    {%s}\n", i, states[i].colour);
}

static void print_label(GString *out, const char *prefix, uint32_t number, const char *label)
{
    g_string_append_printf(out, "%s%u    ", prefix, number);
    escape_plain(out, label);
    g_string_append_c(out, '\n');
}

static void print_type(GString *out, uint32_t type, const char *label)
{
    print_label(out, "\n\nEVENT_TYPE\n0    ", type, label);
}

/* Extrae marks counters with a 7. */
static void print_counter(GString *out, uint32_t type, const char *label)
{
    print_label(out, "\n\nEVENT_TYPE\n7    ", type, label);
}

static void print_values(GString *out, const ValueNames *names)
{
    g_string_append(out, "VALUES\n0    End\n");
    for (uint32_t i = 0; i < value_names_count(names); i++)
        print_label(out, "", i + 1, names->labels->pdata[i]);
}

static void print_named_type(GString *out, uint32_t type, const char *label,
                             const ValueNames *names)
{
    if (value_names_count(names) == 0)
        return;
    print_type(out, type, label);
    print_values(out, names);
}

static void print_software_counts(GString *out)
{
    print_counter(out, RECORDED_FLOPS_DP,
                  "PRVROOF_FLOPS_DP [Double-precision FLOPs, software-counted]");
    print_counter(out, RECORDED_FLOPS_SP,
                  "PRVROOF_FLOPS_SP [Single-precision FLOPs, software-counted]");
    print_counter(out, RECORDED_BYTES, "PRVROOF_BYTES [Bytes loaded and stored, software-counted]");
    print_type(out, RECORDED_BURST_THREADS, "PRVROOF_THREADS [Threads that did the counted work]");
    print_type(out, RECORDED_LEAST_BYTES, "PRVROOF_LEAST_BYTES [The bytes are a lower bound]");
    print_type(out, RECORDED_UNCOUNTED, "PRVROOF_UNCOUNTED [No software counts for this burst]");
}

static void print_counted(const Recording *recording, GString *out)
{
    static const struct {
        const char *name, *text;
    } kinds[COUNT_KINDS] = {
        {"INSTRUCTIONS", "Instructions"},
        {"FP_SCALAR_DOUBLE", "Scalar double-precision operations"},
        {"FP_128B_DOUBLE", "128-bit double-precision operations"},
        {"FP_256B_DOUBLE", "256-bit double-precision operations"},
        {"FP_512B_DOUBLE", "512-bit double-precision operations"},
        {"FP_SCALAR_SINGLE", "Scalar single-precision operations"},
        {"FP_128B_SINGLE", "128-bit single-precision operations"},
        {"FP_256B_SINGLE", "256-bit single-precision operations"},
        {"FP_512B_SINGLE", "512-bit single-precision operations"},
        {"LOADS", "Loads"},
        {"STORES", "Stores"},
        {"MOVED_BYTES", "Bytes loaded and stored"},
        {"DIVIDER_NS", "Nanoseconds of the divider"},
        {"CHAIN_NS", "Nanoseconds of carried chains"},
        [COUNT_MISSES] = {"L1_MISSES", "Modelled L1 misses"},
        {"L2_MISSES", "Modelled L2 misses"},
        {"L3_MISSES", "Modelled L3 misses"},
        {"L1_WRITE_BACKS", "Modelled L1 write-backs"},
        {"L2_WRITE_BACKS", "Modelled L2 write-backs"},
        {"L3_WRITE_BACKS", "Modelled L3 write-backs"},
    };
    for (int kind = 0; kind < COUNT_KINDS; kind++) {
        if (!kinds[kind].name)
            continue;
        g_autofree char *counter = g_strdup_printf("PRVROOF_%s [%s, software-counted]",
                                                   kinds[kind].name, kinds[kind].text);
        g_autofree char *of_loop = g_strconcat("Loop total: ", kinds[kind].text, NULL);
        print_counter(out, EVENT_FIRST_COUNTED + kind, counter);
        print_type(out, EVENT_FIRST_LOOP_COUNT + kind, of_loop);
    }
    print_counter(out, EVENT_WINDOW_NS, "PRVROOF_MODEL_NS [Nanoseconds under the cache model]");
    print_counter(out, EVENT_WINDOW_INSTRUCTIONS,
                  "PRVROOF_MODEL_INSTRUCTIONS [Instructions under the cache model]");
    print_counter(out, EVENT_KERNEL_NS, "PRVROOF_KERNEL_NS [Nanoseconds in the kernel, sampled]");
    print_type(out, EVENT_NOT_COUNTED, "PRVROOF_NOT_COUNTED [Part of this burst ran natively]");
    print_named_type(out, EVENT_LOOP, "Sampled loop", &recording->loops.names);
    print_type(out, EVENT_COUNTED_NS, "Sample's nanoseconds in counted code");
    print_type(out, EVENT_NATIVE_NS, "Sample's nanoseconds in code that was not counted");
    print_type(out, EVENT_OVERHEAD_NS, "Sample's nanoseconds in the recorder");
    print_named_type(out, EVENT_COUNTS_OF_LOOP, "Loop whose totals follow",
                     &recording->loops.names);
    print_type(out, EVENT_LOOP_TRIPS, "Loop's trips for each entry, in hundredths");
    print_type(out, EVENT_LOOP_WINDOW_INSTRUCTIONS,
               "Loop total: Instructions under the cache model");
}

static void print_calls(const Recording *recording, GString *out)
{
    if (value_names_count(&recording->shapes.routine_names) == 0)
        return;
    print_named_type(out, RECORDED_CALL, "Library call", &recording->shapes.routine_names);
    print_type(out, RECORDED_SHAPE, "Library call with arguments");
    g_string_append(out, "VALUES\n0    End\n");
    for (guint i = 0; i < recording->shapes.all->len; i++)
        print_label(out, "", i + 1, ((const CallShape *)recording->shapes.all->pdata[i])->label);
    print_type(out, RECORDED_THREADS, "Threads that the library call used");
    print_type(out, RECORDED_CUT_SHORT, "Library call that never returned");
}

static void print_stack_types(GString *out, uint32_t first_type, int depth, const char *label,
                              const ValueNames *names)
{
    if (depth == 0)
        return;
    g_string_append(out, "\n\nEVENT_TYPE\n");
    for (int level = 0; level < depth; level++) {
        /* Extrae numbers callers from 1, and the frames around a sample too. */
        unsigned number = (first_type + level) % 100;
        g_string_append_printf(out, "0    %u    %s", first_type + level, label);
        if (number)
            g_string_append_printf(out, " at level %u", number);
        g_string_append_c(out, '\n');
    }
    print_values(out, names);
}

static void print_stacks(const Recording *recording, GString *out)
{
    const ValueNames *functions = &recording->symbols.functions, *lines = &recording->symbols.lines;
    int depth = recording->sample_depth;
    print_stack_types(out, EVENT_SAMPLED_FUNCTION, depth, "Sampled functions", functions);
    print_stack_types(out, EVENT_SAMPLED_LINE, depth, "Sampled line functions", lines);
    depth = recording->mpi_caller_depth;
    print_stack_types(out, EVENT_MPI_CALLER, depth, "Caller", functions);
    print_stack_types(out, EVENT_MPI_CALLER_LINE, depth, "Caller line", lines);
    depth = recording->caller_depth;
    print_stack_types(out, RECORDED_CALLER, depth, "Library caller", functions);
    print_stack_types(out, RECORDED_CALLER_LINE, depth, "Library caller line", lines);
}

static void print_mpi_calls(const Messages *messages, GString *out, uint32_t type,
                            const char *label)
{
    print_type(out, type, label);
    g_string_append(out, "VALUES\n0    Outside MPI\n");
    for (uint32_t stored = 0; stored < MPI_CALL_VALUES; stored++) {
        const MpiCallKind *kind = messages->has_call[stored] ? mpi_call_kind(stored) : NULL;
        if (kind && kind->type == type)
            print_label(out, "", kind->value, kind->name);
    }
}

static void print_mpi(const Messages *messages, GString *out)
{
    if (!memchr(messages->has_call, true, sizeof messages->has_call))
        return;
    print_mpi_calls(messages, out, EVENT_MPI_POINT_TO_POINT, "MPI Point-to-point");
    print_mpi_calls(messages, out, EVENT_MPI_COLLECTIVE, "MPI Collective Comm");
    print_mpi_calls(messages, out, EVENT_MPI_OTHER, "MPI Other");
    print_type(out, EVENT_MPI_SEND_BYTES, "Send Size in MPI Global OP");
    print_type(out, EVENT_MPI_RECEIVE_BYTES, "Recv Size in MPI Global OP");
    print_type(out, EVENT_MPI_ROOT, "Root in MPI Global OP");
    print_type(out, EVENT_MPI_COMMUNICATOR, "Communicator in MPI Global OP");
    print_type(out, RECORDED_MPI_MISSES, "MPI probes and tests that found nothing");
}

static void print_openmp(const OpenMpNames *names, GString *out)
{
#define BEGIN_END "0    End\n1    Begin\n"
#define LOCK_STATUS "0    Unlocked status\n3    Lock\n6    Locked status\n"
    static const struct {
        uint32_t type;
        const char *label, *values; /* without values, it names code */
    } types[] = {
        {60000001, "Parallel (OMP)",
         "0    close\n1    DO (open)\n2    SECTIONS (open)\n3    REGION (open)\n"},
        {60000002, "Worksharing (OMP)", "0    End\n4    DO\n5    SECTIONS\n6    SINGLE\n"},
        {60000005, "OpenMP barrier", BEGIN_END},
        {60000006, "OpenMP named-Lock", LOCK_STATUS},
        {60000007, "OpenMP unnamed-Lock", LOCK_STATUS},
        {60000011, "OpenMP Worksharing work dispatcher", BEGIN_END},
        {60000016, "OpenMP Worksharing join", "0    End\n1    Join (w wait)\n"},
        {60000018, "Executed OpenMP parallel function"},
        {60000022, "OMP taskwait", BEGIN_END},
        {60000023, "Executed OpenMP task function"},
        {60000024, "Instantiated OpenMP task function"},
        {60000025, "OpenMP task group", "0    End\n2    Waiting for its tasks\n"},
        {60000033, "OpenMP ordered section", "0    Outside\n3    Waiting to enter\n6    Inside\n"},
    };
    if (!names->is_used)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (types[i].values) {
            print_type(out, types[i].type, types[i].label);
            g_string_append_printf(out, "VALUES\n%s", types[i].values);
            continue;
        }
        g_autofree char *line_label = g_strconcat(types[i].label, " line and file", NULL);
        print_named_type(out, types[i].type, types[i].label, &names->functions);
        print_named_type(out, types[i].type + RECORDED_LINE_OFFSET, line_label, &names->lines);
    }
    print_type(out, RECORDED_LOCK_NAME, "OpenMP named-Lock address name");
    print_type(out, RECORDED_OPENMP_BRIEF,
               "From here on, OpenMP locks and loop parts only if they wait");
}

void recording_print_pcf(const Recording *recording, GString *out)
{
    print_states(out);
    print_type(out, RECORDED_APPLICATION, "Application");
    g_string_append(out, "VALUES\n0    End\n1    Begin\n");
    print_named_type(out, EVENT_USER_FUNCTION, "User function", &recording->regions);
    if (recording->has_time_off_cpu) {
        print_type(out, EVENT_OFF_CPU, "Off the CPU");
        g_string_append(out, "VALUES\n0    End\n1    Begin\n");
    }
    print_calls(recording, out);
    print_stacks(recording, out);
    print_mpi(&recording->messages, out);
    print_openmp(&recording->openmp, out);
    for (guint i = 0; i < recording->counter_types->len; i++)
        print_counter(out, g_array_index(recording->counter_types, uint32_t, i),
                      recording->counters.labels->pdata[i]);
    print_named_type(out, EVENT_CPU_NAME, "CPU", &recording->cpus);
    if (recording->is_counted)
        print_counted(recording, out);
    if (recording->has_counts)
        print_software_counts(out);
}
