#include "record/count/module.h"

#include "record/count/chunk.h"
#include "record/count/dispatch.h"
#include "record/count/fine.h"
#include "record/count/place.h"
#include "record/count/system.h"
#include "record/count/window.h"

#include <cpuid.h>
#include <stdlib.h>

static bool has_xsave(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx & bit_OSXSAVE;
}

static bool has_shadow_stack(void)
{
    uint64_t pointer = 0;
    __asm__ volatile(".byte 0xf3, 0x48, 0x0f, 0x1e, 0xc8" : "+a"(pointer)); /* rdssp, or a nop */
    return pointer;
}

static unsigned count_node_processes(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                        "SLURM_STEP_TASKS_PER_NODE"};
    long count = 1;
    for (size_t i = 0; i < sizeof names / sizeof *names && count <= 1; i++)
        count = getenv(names[i]) ? strtol(getenv(names[i]), NULL, 10) : 1;
    return count > 1 && count <= UINT16_MAX ? (unsigned)count : 1;
}

static const char *start(uintptr_t recorder, int fine_signal)
{
    if (!has_xsave())
        return "the CPU has no XSAVE";
    if (has_shadow_stack())
        return "the process has a shadow stack";
    if (!maps_find((uintptr_t)start, &count_process.module))
        return "/proc is not mounted";
    if (!dispatch_start())
        return "the system forbids executable memory";
    maps_find(recorder, &count_process.recorder);
    timings_measure(&count_process.timings);
    windows_start();
    count_process.node_processes = count_node_processes();
    count_process.fine_signal = fine_signal;
    count_process.begin_ns = system_clock_ns(CLOCK_REALTIME);
    return NULL;
}

static bool read_counts(int64_t *counts)
{
    Copier *copier = count_slots.copier;
    Window *window = &copier->window;
    window_add_costs(copier);
    counts[COUNT_WINDOW_NS] = window->reading_ns;
    counts[COUNT_WINDOW_INSTRUCTIONS] = window->reading_instructions / COUNT_WEIGHT_ONE;
    window->reading_ns = window->reading_instructions = 0;
    for (int kind = 0; kind < COUNT_KINDS; kind++) {
        /* A total is below 0 between skipping a pass and making it. */
        int64_t total = (int64_t)copier->totals[kind];
        counts[kind] = total > 0 ? total / COUNT_WEIGHT_ONE : 0;
        copier->totals[kind] -= counts[kind] * COUNT_WEIGHT_ONE;
    }
    copier->read_instructions += counts[COUNT_INSTRUCTIONS] * COUNT_WEIGHT_ONE;
    bool is_whole = !copier->has_missed && !count_is_stopped;
    copier->has_missed = false;
    return is_whole;
}

static uint64_t passes_of(const Copy *copy)
{
    const uint64_t *counter = LOAD(copy->counter);
    return counter ? LOAD(*counter) : 0;
}

typedef struct {
    const Copier *copier;
    CountReport *report; /* NULL to forget the passes */
    void *data;
} Reporter;

static void report_block(Block *block, void *data)
{
    const Reporter *reporter = data;
    const Copier *copier = reporter->copier;
    uint64_t in_windows = passes_of(&block->copies[COPY_TRACING]);
    uint64_t passes = in_windows + passes_of(&block->copies[COPY_PLAIN]) - block->reported_passes;
    if ((int64_t)passes <= 0 || LOAD(block->range->is_gone))
        return;
    uint64_t window_passes = in_windows - block->reported_window_passes;
    window_passes = window_passes < passes ? window_passes : passes;
    block->reported_passes += passes;
    block->reported_window_passes = in_windows;
    CountedBlock counted = {copier->tid,    block->described_to != copier->owner,
                            block->address, block->target,
                            block->bytes,   block->exits,
                            block->weights, passes,
                            window_passes};
    Traced *traced = LOAD(block->traced);
    if (traced) {
        Traffic before = traced->reported;
        counted.modelled = traced->reported = traced->modelled;
        counted.modelled.passes -= before.passes;
        for (int kind = 0; kind < COUNT_TRAFFIC_KINDS; kind++)
            counted.modelled.lines[kind] -= before.lines[kind];
    }
    if (!reporter->report)
        return;
    block->described_to = copier->owner;
    reporter->report(&counted, reporter->data);
}

static void report_blocks(bool all_threads, CountReport *report, void *data)
{
    for (Copier *copier = LOAD(count_process.copiers); copier; copier = copier->next) {
        if (!LOAD(copier->tid) || (!all_threads && copier != count_slots.copier) ||
            __atomic_exchange_n(&copier->is_reporting, true, __ATOMIC_ACQUIRE))
            continue;
        chunks_visit_grown(copier, report_block, &(Reporter){copier, report, data});
        STORE(copier->is_reporting, false);
    }
}

/* The other threads of a fork's parent may have been anywhere, so their copiers stay taken. */
static void forget_parent(Copier *own)
{
    for (Copier *copier = count_process.copiers; copier; copier = copier->next) {
        copier->tick_ns = 0;
        if (copier != own)
            copier->tid = 0;
    }
    own->is_reporting = false;
    own->fine.has_timer = false; /* a child inherits none */
    window_end(own);
    report_blocks(false, NULL, NULL);
}

static bool start_thread(void)
{
    if (count_slots.copier)
        forget_parent(count_slots.copier);
    else if (!copier_take())
        return false;
    Copier *copier = count_slots.copier;
    read_counts((int64_t[COUNT_READING_VALUES]){0});
    copier->owner++;
    fine_reset(copier);
    place_start_thread(copier);
    STORE(copier->tid, (int)system_call(SYS_gettid, 0, 0, 0, 0));
    return true;
}

static void end_thread(void)
{
    Copier *copier = count_slots.copier;
    fine_reset(copier);
    window_end(copier);
    report_blocks(false, NULL, NULL);
    STORE(copier->tid, 0);
    copier_give_back();
}

static void stop_fine_ticks(void)
{
    if (count_slots.copier)
        fine_stop(count_slots.copier);
}

__attribute__((visibility("default"))) extern const CountModule prvroof_count_module;
const CountModule prvroof_count_module = {
    .start = start,
    .start_thread = start_thread,
    .end_thread = end_thread,
    .enter = count_enter,
    .leave = place_leave,
    .resume = place_resume,
    .tick = place_tick,
    .stop_fine_ticks = stop_fine_ticks,
    .read = read_counts,
    .report = report_blocks,
    .forget_changed = copiers_forget_changed,
};
