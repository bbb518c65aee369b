/*
 * make-trace OUT.prv [OPTION...]: a synthetic trace of any size and shape, for tests and
 * benchmarks. Ranks alternate between computing and MPI calls. The counts are random, but of a
 * plausible size.
 */
#include "base/output.h"
#include "base/print.h"
#include "run/extrae.h"
#include "trace/trace.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    STEP_NS = 100000,
    RANK_STEPS_PER_BLOCK = 512,
    STEPS_PER_SET = 16,
    STATE_SEND_RECEIVE = 16,
    MPI_SENDRECV = 41,
    FIRST_PADDING_TYPE = 1000,
    INSTRUCTIONS = 42000050,
    CYCLES = 42000059,
};

static const struct {
    int type;
    const char *name;
} counters[] = {
    {44548973, "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE"},
    {44561246, "FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE"},
    {44995982, "FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE"},
    {44021956, "FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE"},
    {44723342, "MEM_INST_RETIRED:ALL_LOADS"},
    {44604811, "MEM_INST_RETIRED:ALL_STORES"},
};

typedef struct {
    int tasks, threads, regions, sets, messages, padding, region_type;
    int64_t steps;
    gboolean by_thread;
} Shape;

/* A number that depends on nothing but its arguments, so that blocks can be made in any order. */
static uint64_t noise(uint64_t a, uint64_t b, uint64_t below)
{
    uint64_t mixed = (a + 1) * 0x9e3779b97f4a7c15U ^ (b + 1) * 0xc2b2ae3d27d4eb4fU;
    mixed = (mixed ^ mixed >> 31) * 0xd6e8feb86659fd93U;
    return (mixed >> 32) % below;
}

static void add_numbers(GString *text, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_print(g_string_append_c(text, ':'), print_i64, numbers[i]);
}
#define ADD(text, ...)                                                                             \
    add_numbers(text, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static void add_thread(GString *text, const Shape *shape, int64_t thread)
{
    ADD(text, thread + 1, 1, thread / shape->threads + 1, thread % shape->threads + 1);
}

static void start_record(GString *text, char kind, const Shape *shape, int64_t thread,
                         int64_t time_ns)
{
    add_thread(g_string_append_c(text, kind), shape, thread);
    ADD(text, time_ns);
}

/* `region` shapes the counts; a reading at a change of set is the old set's. */
static void add_reading(GString *text, const Shape *shape, int64_t step, int64_t region,
                        int64_t duration_ns)
{
    ADD(text, INSTRUCTIONS, duration_ns * 4, CYCLES, duration_ns * 3);
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        uint64_t per_mille = (1000 >> noise((uint64_t)region, i, 7)) *
                             (70 + noise((uint64_t)duration_ns, i, 60)) / 100;
        if ((int64_t)i * shape->sets / (int64_t)G_N_ELEMENTS(counters) ==
            step / STEPS_PER_SET % shape->sets)
            ADD(text, counters[i].type, duration_ns * (int64_t)per_mille / (i < 4 ? 4000 : 1000));
    }
    for (int i = 0; i < shape->padding; i++)
        ADD(text, FIRST_PADDING_TYPE + i, step + i);
}

static int64_t computing_ns(int64_t thread, int64_t step)
{
    return STEP_NS / 2 + (int64_t)noise((uint64_t)thread, (uint64_t)step, STEP_NS * 2 / 5);
}

static void add_step(GString *text, const Shape *shape, int64_t thread, int64_t step)
{
    int64_t begin_ns = step * STEP_NS, call_ns = begin_ns + computing_ns(thread, step),
            end_ns = begin_ns + STEP_NS;
    int64_t region =
        1 + (int64_t)noise((uint64_t)step, (uint64_t)thread / 4, (uint64_t)shape->regions);
    bool is_sampled = shape->region_type == EVENT_SAMPLED_FUNCTION;

    start_record(text, '1', shape, thread, begin_ns);
    ADD(text, call_ns, STATE_RUNNING);
    start_record(g_string_append_c(text, '\n'), '2', shape, thread, begin_ns);
    ADD(text, EVENT_MPI_POINT_TO_POINT, 0);
    if (!is_sampled)
        ADD(text, shape->region_type, region);
    add_reading(text, shape, MAX(step - 1, 0), 0,
                step ? STEP_NS - computing_ns(thread, step - 1) : 0);
    if (shape->sets > 1 && step % STEPS_PER_SET == 0)
        ADD(text, EVENT_COUNTER_SET, 1 + step / STEPS_PER_SET % shape->sets);

    start_record(g_string_append_c(text, '\n'), '1', shape, thread, call_ns);
    ADD(text, end_ns, STATE_SEND_RECEIVE);
    start_record(g_string_append_c(text, '\n'), '2', shape, thread, call_ns);
    ADD(text, shape->region_type, is_sampled ? region : 0, EVENT_MPI_POINT_TO_POINT, MPI_SENDRECV);
    add_reading(text, shape, step, region, call_ns - begin_ns);
    for (int i = 1; i <= shape->messages && thread % shape->threads == 0; i++) {
        int64_t receiver = (thread / shape->threads + i) % shape->tasks * shape->threads;
        start_record(g_string_append_c(text, '\n'), '3', shape, thread, call_ns);
        ADD(text, call_ns);
        add_thread(text, shape, receiver);
        ADD(text, begin_ns + computing_ns(receiver, step), end_ns, 1024 * i, i);
    }
    if (step + 1 == shape->steps) {
        start_record(g_string_append_c(text, '\n'), '2', shape, thread, end_ns);
        ADD(text, EVENT_MPI_POINT_TO_POINT, 0);
    }
    g_string_append_c(text, '\n');
}

static void format_block(GString *text, size_t number, void *data)
{
    const Shape *shape = data;
    int64_t threads = (int64_t)shape->tasks * shape->threads;
    int64_t first = (int64_t)number * RANK_STEPS_PER_BLOCK;
    for (int64_t i = first; i < MIN(first + RANK_STEPS_PER_BLOCK, threads * shape->steps); i++)
        add_step(text, shape, shape->by_thread ? i / shape->steps : i % threads,
                 shape->by_thread ? i % shape->steps : i / threads);
}

static bool save_names(const Job *job, const char *path, const Shape *shape, GError **error)
{
    g_autoptr(GString) text = g_string_new("STATES\n0 Idle\n1 Running\n16 Send Receive\n\n");
    g_string_append_printf(
        text,
        "EVENT_TYPE\n9 %d MPI Point-to-point\nVALUES\n0 Outside MPI\n%d MPI_Sendrecv\n\n"
        "EVENT_TYPE\n7 %d PAPI_TOT_INS [Instr completed]\n7 %d PAPI_TOT_CYC [Total cycles]\n",
        EVENT_MPI_POINT_TO_POINT, MPI_SENDRECV, INSTRUCTIONS, CYCLES);
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        g_string_append_printf(text, "7 %d %s [synthetic]\n", counters[i].type, counters[i].name);
    g_string_append_printf(text, "\nEVENT_TYPE\n0 %d Function\nVALUES\n0 End\n",
                           shape->region_type);
    for (int i = 1; i <= shape->regions; i++)
        g_string_append_printf(text, "%d kernel_%d\n", i, i);
    g_autofree char *pcf_path = trace_sibling_path(path, ".pcf");
    g_autoptr(Output) output = output_open_replacing(job, pcf_path, REPLACE_ANY, error);
    return output && output_write(output, text->str, text->len, error) &&
           output_commit(output, error);
}

static bool save_records(const Job *job, const char *path, Shape *shape, GError **error)
{
    int threads = shape->tasks * shape->threads;
    g_autoptr(GString) header = g_string_new(NULL);
    g_string_printf(header, "#Paraver (01/01/2026 at 00:00):%" PRId64 "_ns:1(%d):1:%d(",
                    shape->steps * STEP_NS, threads, shape->tasks);
    for (int task = 1; task <= shape->tasks; task++)
        g_string_append_printf(header, "%d:1%s", shape->threads,
                               task < shape->tasks ? "," : "),0\n");
    size_t blocks = (size_t)((threads * shape->steps - 1) / RANK_STEPS_PER_BLOCK + 1);
    g_autoptr(Output) output = output_open(job, path, error);
    return output && output_write(output, header->str, header->len, error) &&
           output_write_blocks(output, blocks, format_block, shape, error) &&
           output_commit(output, error);
}

int main(int argc, char **argv)
{
    Shape shape = {.tasks = 16,
                   .threads = 1,
                   .regions = 12,
                   .sets = 1,
                   .messages = 1,
                   .region_type = EVENT_USER_FUNCTION,
                   .steps = 1000};
    const GOptionEntry entries[] = {
        {"tasks", 0, 0, G_OPTION_ARG_INT, &shape.tasks, "Ranks", "N"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &shape.threads, "Threads a rank", "N"},
        {"steps", 0, 0, G_OPTION_ARG_INT64, &shape.steps, "Steps a thread, of some 550 bytes", "N"},
        {"regions", 0, 0, G_OPTION_ARG_INT, &shape.regions, "Different functions", "N"},
        {"region-type", 0, 0, G_OPTION_ARG_INT, &shape.region_type, "Their event type", "TYPE"},
        {"sets", 0, 0, G_OPTION_ARG_INT, &shape.sets, "Counter sets", "N"},
        {"messages", 0, 0, G_OPTION_ARG_INT, &shape.messages, "Messages a step", "N"},
        {"padding", 0, 0, G_OPTION_ARG_INT, &shape.padding, "Further events a reading", "N"},
        {"by-thread", 0, 0, G_OPTION_ARG_NONE, &shape.by_thread, "Write thread after thread"},
        {NULL},
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("OUT.prv");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(Job) job = job_new(0, 0);
    if (g_option_context_parse(context, &argc, &argv, &error) &&
        (argc == 2 || fail(&error, "name one output; see --help")) &&
        save_names(job, argv[1], &shape, &error) && save_records(job, argv[1], &shape, &error))
        return 0;
    fprintf(stderr, "make-trace: %s\n", error->message);
    return 1;
}
