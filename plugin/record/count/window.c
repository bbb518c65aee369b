#include "record/count/window.h"

#include "record/count/system.h"
#include "record/count/tracing.h"

#include <stdlib.h>
#include <sys/resource.h>

enum {
    /* A window begins in each period. Both grow with the run, so that L3 gets to fill. */
    FIRST_PERIOD_NS = 45000000,
    LAST_PERIOD_NS = 32 * FIRST_PERIOD_NS,
    PERIODS_A_RUN = 32,
    WINDOWS_A_PERIOD = 16,
    /* Hot code that none has met gets a short one of its own, in at most so much of the time. */
    HOT_PASSES = 10000,
    EXTRA_ONE_IN = 32,
    WARMING_PARTS = 2,  /* the first of these only warms the model */
    BUSY_NS = 50000000, /* a thread with a tick this recent is using L3 */
    BUFFER_BYTES = 16 << 10,
    REPEATED_BYTES_MAX = 16 << 20,
    LINE_BYTES = 1 << CACHE_LINE_SHIFT,
};

static CacheShape shapes[COUNT_CACHE_LEVELS];
static bool has_shapes;
static long node_processes = 1;

bool windows_start(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                        "SLURM_STEP_TASKS_PER_NODE"};
    for (size_t i = 0; i < sizeof names / sizeof *names && node_processes <= 1; i++)
        node_processes = getenv(names[i]) ? strtol(getenv(names[i]), NULL, 10) : 1;
    return has_shapes = cache_shapes_read(shapes);
}

static uint64_t count_instructions(const Copier *copier)
{
    return copier->totals[COUNT_INSTRUCTIONS] + copier->read_instructions;
}

void window_add_costs(Copier *copier)
{
    Window *window = &copier->window;
    chunks_add_passes(copier);
    if (copier->kind == COPY_PLAIN)
        return;
    int64_t cpu_ns = system_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t instructions = count_instructions(copier);
    window->tick_ns += cpu_ns - window->cpu_ns;
    window->reading_ns += cpu_ns - window->cpu_ns;
    window->reading_instructions += (int64_t)(instructions - window->instructions);
    window->cpu_ns = cpu_ns;
    window->instructions = instructions;
}

static unsigned count_l3_threads(int64_t now_ns)
{
    long threads = 0, cpus = shapes[COUNT_CACHE_LEVELS - 1].cpus;
    for (Copier *copier = LOAD(count_process.copiers); copier; copier = copier->next)
        threads += now_ns - LOAD(copier->tick_ns) < BUSY_NS;
    threads *= node_processes;
    threads = threads < cpus ? threads : cpus;
    return threads > 1 ? (unsigned)threads : 1;
}

static bool all_fits_l3(void)
{
    struct rusage usage;
    const CacheShape *l3 = &shapes[COUNT_CACHE_LEVELS - 1];
    long sharers = node_processes < l3->cpus ? node_processes : l3->cpus;
    return system_call(SYS_getrusage, RUSAGE_SELF, (long)&usage, 0, 0) == 0 &&
           ((size_t)usage.ru_maxrss << 10) * (sharers > 1 ? sharers : 1) < l3->bytes;
}

static bool make_buffer(Window *window)
{
    uintptr_t memory = (uintptr_t)system_allocate(3 * TRACING_SPARE_BYTES);
    if (!memory || !caches_start(&window->caches, shapes))
        return has_shapes = false;
    window->buffer_end = (uint64_t *)((memory / TRACING_SPARE_BYTES + 2) * TRACING_SPARE_BYTES);
    window->buffer = window->buffer_end - BUFFER_BYTES / sizeof *window->buffer;
    return true;
}

static uint64_t plain_passes(const Block *block)
{
    return block->copies[COPY_PLAIN].counter ? *block->copies[COPY_PLAIN].counter : 0;
}

static bool is_modelled(const Block *block)
{
    return block->traced &&
           count_is_modelled((double)block->traced->recent.passes, (double)plain_passes(block),
                             (double)block->weights[COUNT_BYTES] / COUNT_WEIGHT_ONE);
}

static bool is_hot_and_unseen(const Block *block)
{
    return block && plain_passes(block) >= HOT_PASSES && block->weights[COUNT_BYTES] > 0 &&
           !is_modelled(block);
}

/*
 * 0 if no window is due. Periods go by the time of day, so that threads and ranks that wait for
 * each other are slow together.
 */
static int64_t choose_length_ns(Window *window, const Block *block, int64_t now_ns)
{
    int64_t period_ns = FIRST_PERIOD_NS, run_ns = now_ns - count_process.begin_ns;
    while (period_ns < LAST_PERIOD_NS && period_ns * PERIODS_A_RUN < run_ns)
        period_ns *= 2;
    if (now_ns / period_ns != window->periodic_ns / period_ns) {
        window->periodic_ns = now_ns;
        return period_ns / WINDOWS_A_PERIOD;
    }
    if (!is_hot_and_unseen(block) || window->extra_ns * EXTRA_ONE_IN > run_ns)
        return 0;
    window->extra_ns += FIRST_PERIOD_NS / WINDOWS_A_PERIOD;
    return FIRST_PERIOD_NS / WINDOWS_A_PERIOD;
}

void window_tick(Copier *copier, const Block *block, int64_t now_ns)
{
    Window *window = &copier->window;
    if (copier->kind == COPY_TRACING) {
        if (now_ns >= window->end_ns)
            window_end(copier);
        return;
    }
    int64_t length_ns = has_shapes ? choose_length_ns(window, block, now_ns) : 0;
    if (!length_ns || (!window->buffer && !make_buffer(window)) ||
        !copier_switch(copier, COPY_TRACING))
        return;
    window->cpu_ns = copier->tick_cpu_ns;
    window->instructions = count_instructions(copier);
    window->end_ns = now_ns + length_ns;
    window->warm_ns = now_ns + length_ns / WARMING_PARTS;
    count_slots.cursor = window->buffer;
    window->caches.all_fits = all_fits_l3();
    caches_begin_window(&window->caches, count_l3_threads(now_ns));
}

static void traffic_add(Traffic *sum, const Traffic *traffic)
{
    sum->passes += traffic->passes;
    for (int i = 0; i < COUNT_TRAFFIC_KINDS; i++)
        sum->lines[i] += traffic->lines[i];
}

/* Readings follow a program whose data changes: a good look halves the say of those before. */
static void learn(Traced *traced)
{
    Block *block = traced->block;
    Traffic *recent = &traced->recent;
    int halves = 4 * traced->seen.passes >= recent->passes;
    recent->passes >>= halves;
    for (int i = 0; i < COUNT_TRAFFIC_KINDS; i++)
        recent->lines[i] >>= halves;
    traffic_add(recent, &traced->seen);
    traffic_add(&traced->modelled, &traced->seen);
    traced->seen = (Traffic){0};
    if (!is_modelled(block))
        return;
    block->weights[COUNT_MODELLED_BYTES] = block->weights[COUNT_BYTES];
    for (int i = 0; i < COUNT_TRAFFIC_KINDS; i++)
        block->weights[COUNT_MISSES + i] =
            (uint32_t)((recent->lines[i] * COUNT_WEIGHT_ONE + recent->passes / 2) / recent->passes);
}

void window_end(Copier *copier)
{
    if (copier->kind == COPY_PLAIN)
        return;
    for (Window *window = &copier->window; window->seen; window->seen = window->seen->next_seen)
        learn(window->seen);
    window_add_costs(copier);
    copier_switch(copier, COPY_PLAIN);
}

static void touch_lanes(Caches *caches, Access access, const uint64_t *words, uint64_t *lines)
{
    typedef int32_t __attribute__((may_alias)) Index32;
    for (int lane = 0; lane < access.lanes; lane++) {
        uint64_t index = access.index_bytes == 8 ? words[1 + lane]
                                                 : (uint64_t)((const Index32 *)&words[1])[lane];
        caches_touch(caches, words[0] + index * access.scale, access.bytes, access.writes, lines);
    }
}

/* These run one pass of the buffer through the model, and return the words after it. */
static const uint64_t *model_pass(Caches *caches, const Traced *traced, const uint64_t *words,
                                  Traffic *traffic)
{
    for (int i = 0; i < traced->access_count; i++, words++) {
        Access access = traced->accesses[i];
        if (access.lanes) {
            touch_lanes(caches, access, words, traffic->lines);
            words += TRACING_INDEX_WORDS;
        } else if (access.bypasses_caches) {
            traffic->lines[COUNT_TRAFFIC_KINDS - 1] += *words % LINE_BYTES == 0;
        } else {
            caches_touch(caches, *words, access.bytes, access.writes, traffic->lines);
        }
    }
    traffic->passes++;
    return words;
}

static const uint64_t *model_repeat(Caches *caches, const Traced *traced, const uint64_t *words,
                                    Traffic *traffic)
{
    uint64_t element_bytes = traced->accesses[0].bytes, most = REPEATED_BYTES_MAX / element_bytes;
    uint64_t elements = *words < most ? *words : most;
    words++;
    for (uint64_t at = 0; at < elements * element_bytes; at += LINE_BYTES)
        for (int i = 0; i < traced->access_count; i++)
            caches_touch(caches, words[i] + at, 1, traced->accesses[i].writes, traffic->lines);
    traffic->passes += elements;
    return words + traced->access_count;
}

static void note_traffic(Window *window, Traced *traced, const Traffic *traffic)
{
    if (!traced->seen.passes) {
        traced->next_seen = window->seen;
        window->seen = traced;
    }
    traffic_add(&traced->seen, traffic);
}

void window_drain(Copier *copier)
{
    Window *window = &copier->window;
    int64_t now_ns = system_clock_ns(CLOCK_REALTIME);
    for (const uint64_t *words = window->buffer; words < count_slots.cursor;) {
        Traced *traced = (Traced *)*words;
        Traffic traffic = {0};
        do
            words = traced->block->repeats
                        ? model_repeat(&window->caches, traced, words + 1, &traffic)
                        : model_pass(&window->caches, traced, words + 1, &traffic);
        while (words < count_slots.cursor && (Traced *)*words == traced);
        if (now_ns >= window->warm_ns && traffic.passes)
            note_traffic(window, traced, &traffic);
    }
    count_slots.cursor = window->buffer;
    copier->switches++;
    if (now_ns >= window->end_ns)
        window_end(copier);
}
