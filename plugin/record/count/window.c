#include "record/count/window.h"

#include "record/count/block.h"
#include "record/count/replay.h"
#include "record/count/system.h"
#include "record/count/tracing.h"
#include "record/count/warming.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

enum {
    /* A window begins in each period. Both grow with the run, so that threads overlap in it. */
    FIRST_PERIOD_NS = 64000000,
    LAST_PERIOD_NS = 4 * FIRST_PERIOD_NS,
    PERIODS_A_RUN = 32,
    WINDOWS_A_PERIOD = 30,
    /* Hot code that none has met gets a short one of its own, in at most so much of the time.
     * These take the place of the next periodic ones. */
    HOT_PASSES = 10000,
    EXTRA_NS = 2000000,
    EXTRA_GAP_NS = 10000000,
    EXTRA_ONE_IN = 16,
    SETTLING_ONE_IN = 2, /* this part of a window fills L1 and L2, and is not counted */
    BUFFER_BYTES = 16 << 10,
};

static CacheShape shapes[COUNT_CACHE_LEVELS];
static bool has_shapes;
static struct {
    int64_t last_ns, all_ns; /* when the last began; the length of all */
} extras;

bool windows_start(void)
{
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
    return MAX(MIN(copiers_count_busy(now_ns), shapes[COUNT_CACHE_LEVELS - 1].cpus), 1);
}

/* The peak resident size leaves them out. */
static size_t huge_page_bytes(void)
{
    char text[4096];
    const char *line =
        strstr(system_read_file("/proc/self/status", text, sizeof text), "HugetlbPages:");
    return line ? strtoul(line + strlen("HugetlbPages:"), NULL, 10) << 10 : 0;
}

/* The share of touches that would miss L3 if they went anywhere in the program's memory. */
static double share_beyond_l3(void)
{
    struct rusage usage;
    const CacheShape *l3 = &shapes[COUNT_CACHE_LEVELS - 1];
    unsigned sharers = MAX(MIN(count_process.node_processes, l3->cpus), 1);
    if (system_call(SYS_getrusage, RUSAGE_SELF, (long)&usage, 0, 0) != 0)
        return 1;
    size_t bytes = (((size_t)usage.ru_maxrss << 10) + huge_page_bytes()) * sharers;
    return bytes > l3->bytes ? 1 - (double)l3->bytes / (double)bytes : 0;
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

static bool is_modelled(const Block *block)
{
    return block->traced &&
           count_is_modelled((double)block->traced->recent.passes,
                             (double)block_plain_passes(block), block_bytes_moved(block));
}

static bool is_hot_and_unseen(const Block *block)
{
    return block && block_plain_passes(block) >= HOT_PASSES && block->weights[COUNT_BYTES] > 0 &&
           !is_modelled(block);
}

/* Threads that wait for each other should be slow together, so they share these, and their cost. */
static bool takes_extra_window(const Window *window, const Block *block, int64_t now_ns)
{
    int64_t last_ns = LOAD(extras.last_ns);
    if (now_ns - last_ns < EXTRA_GAP_NS)
        return last_ns > window->end_ns && now_ns - last_ns < EXTRA_NS / 2;
    if (!is_hot_and_unseen(block) || now_ns - window->end_ns < EXTRA_GAP_NS ||
        LOAD(extras.all_ns) * EXTRA_ONE_IN > now_ns - count_process.begin_ns)
        return false;
    if (__atomic_compare_exchange_n(&extras.last_ns, &last_ns, now_ns, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
        __atomic_add_fetch(&extras.all_ns, EXTRA_NS, __ATOMIC_RELAXED);
    return true;
}

/*
 * 0 if no window is due. Periods go by the time of day, so that ranks are slow together too.
 * Lengths vary, so that the steps of a program cannot keep time with the kernel's ticks for long.
 */
static int64_t choose_length_ns(Window *window, const Block *block, int64_t now_ns)
{
    if (takes_extra_window(window, block, now_ns))
        return count_vary(EXTRA_NS, LOAD(extras.last_ns));
    int64_t period_ns = FIRST_PERIOD_NS, run_ns = now_ns - count_process.begin_ns;
    while (period_ns < LAST_PERIOD_NS && period_ns * PERIODS_A_RUN < run_ns)
        period_ns *= 2;
    if (now_ns / period_ns == window->periodic_ns / period_ns)
        return 0;
    window->periodic_ns = now_ns;
    int64_t length_ns = period_ns / WINDOWS_A_PERIOD, extra_ns = LOAD(extras.all_ns);
    if (extra_ns - window->made_up_ns < length_ns)
        return count_vary(length_ns, now_ns / period_ns);
    window->made_up_ns = MAX(window->made_up_ns + length_ns, extra_ns - length_ns);
    return 0;
}

/* Called again while L3 warms, so that the warming does not shorten the window. */
static void set_times(Window *window, int64_t now_ns)
{
    window->warm_ns = now_ns + window->length_ns / SETTLING_ONE_IN;
    window->end_ns = now_ns + window->length_ns;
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
    window->length_ns = length_ns;
    set_times(window, now_ns);
    count_slots.cursor = window->buffer;
    window->share_beyond_l3 = share_beyond_l3();
    window->caches.all_fits = window->share_beyond_l3 == 0;
    window->warming.step_end_ns = window->warming.judging_end_ns = 0;
    if (window->caches.all_fits || !shapes[COUNT_CACHE_LEVELS - 1].bytes)
        return;
    caches_empty_l3(&window->caches, count_l3_threads(now_ns));
    warming_begin(&window->warming, now_ns);
}

static void traffic_add(Traffic *sum, const Traffic *traffic)
{
    sum->passes += traffic->passes;
    for (int i = 0; i < COUNT_TRAFFIC_KINDS; i++)
        sum->lines[i] += traffic->lines[i];
}

static Traffic judge_sighting(const Window *window, const Traced *traced)
{
    const uint64_t *lines = traced->seen.lines;
    double share = warming_share_missed(window, traced);
    Traffic traffic = {traced->seen.passes};
    memcpy(traffic.lines, lines, sizeof traffic.lines);
    traffic.lines[COUNT_CACHE_LEVELS - 1] += (uint64_t)(share * (double)lines[CACHE_FAR]);
    traffic.lines[COUNT_TRAFFIC_KINDS - 1] += (uint64_t)(share * (double)lines[CACHE_FAR_WRITES]);
    return traffic;
}

/* The weights follow changing data: a window with many passes first halves the earlier ones. */
static void learn(Traced *traced, const Traffic *seen)
{
    Block *block = traced->block;
    Traffic *recent = &traced->recent;
    int halves = 4 * seen->passes >= recent->passes;
    recent->passes >>= halves;
    for (int i = 0; i < COUNT_TRAFFIC_KINDS; i++)
        recent->lines[i] >>= halves;
    traffic_add(recent, seen);
    traffic_add(&traced->modelled, seen);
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
    Window *window = &copier->window;
    for (Traced *traced; (traced = window->seen); window->seen = traced->next_seen) {
        Traffic traffic = judge_sighting(window, traced);
        learn(traced, &traffic);
        warming_judge(window, traced, &traced->seen);
        traced->seen = (Sighting){0};
    }
    window_add_costs(copier);
    copier_switch(copier, COPY_PLAIN);
}

static void drain_into_all_levels(Window *window, const uint64_t *end, bool is_warm)
{
    Sighting unseen = {0};
    for (const uint64_t *words = window->buffer; words < end;) {
        Traced *traced = (Traced *)*words;
        bool is_new = !traced->seen.passes;
        words =
            replay_in_all_levels(&window->caches, words, end, is_warm ? &traced->seen : &unseen);
        if (is_new && traced->seen.passes) {
            traced->next_seen = window->seen;
            window->seen = traced;
        }
    }
}

void window_drain(Copier *copier)
{
    Window *window = &copier->window;
    int64_t now_ns = system_clock_ns(CLOCK_REALTIME);
    if (window->warming.step_end_ns) {
        warming_drain(window, count_slots.cursor, now_ns);
        set_times(window, now_ns);
    } else {
        drain_into_all_levels(window, count_slots.cursor, now_ns >= window->warm_ns);
    }
    count_slots.cursor = window->buffer;
    copier->switches++;
    if (now_ns >= window->end_ns)
        window_end(copier);
}
