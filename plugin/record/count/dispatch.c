#include "record/count/dispatch.h"

#include "record/count/block.h"
#include "record/count/copy.h"
#include "record/count/emit.h"
#include "record/count/fine.h"
#include "record/count/system.h"
#include "record/count/window.h"

#include <string.h>
#include <xmmintrin.h>

#ifndef SYS_clone3
#define SYS_clone3 435
#endif
#ifndef SYS_rseq
#define SYS_rseq 334
#endif

enum {
    CALL_IS_PLAIN,
    CALL_IS_NATIVE,   /* it makes a thread or a process, or changes the thread's registers */
    CALL_CHANGES_MAP, /* of the addresses in its first two arguments */
    CALL_STOPS_COUNTING,
    CALL_MAY_WAIT,
};

enum {
    RETURN_BYTES = 4096,
    RETURN_MARKS = 4,
    RSEQ_SECTION_OFFSET = 8,
};

/* Since glibc 2.35: where the kernel looks for a thread's restartable sequence. */
extern const ptrdiff_t __rseq_offset __attribute__((weak, visibility("default")));

Area dispatch_return_area;
const uint8_t *count_return_code;
static const uint8_t *native_code; /* a `next` that leaves the copy */

static void watch_system_calls(void)
{
    static const uint16_t never_waiting[] = {SYS_brk,           SYS_madvise, SYS_sched_yield,
                                             SYS_getpid,        SYS_gettid,  SYS_getrusage,
                                             SYS_clock_gettime, SYS_times};
    static const uint16_t calls[][2] = {
        {SYS_clone, CALL_IS_NATIVE},
        {SYS_clone3, CALL_IS_NATIVE},
        {SYS_fork, CALL_IS_NATIVE},
        {SYS_vfork, CALL_IS_NATIVE},
        {SYS_rt_sigreturn, CALL_IS_NATIVE},
        {SYS_arch_prctl, CALL_IS_NATIVE},
        {SYS_mmap, CALL_CHANGES_MAP},
        {SYS_munmap, CALL_CHANGES_MAP},
        {SYS_mremap, CALL_CHANGES_MAP},
        {SYS_mprotect, CALL_CHANGES_MAP},
        {SYS_pkey_mprotect, CALL_CHANGES_MAP},
        {SYS_rseq, CALL_STOPS_COUNTING},
        {SYS_seccomp, CALL_STOPS_COUNTING},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        watched_system_calls.always[calls[i][0]] = (uint8_t)calls[i][1];
    memset(watched_system_calls.in_fine_ticks, CALL_MAY_WAIT,
           sizeof watched_system_calls.in_fine_ticks);
    for (size_t i = 0; i < sizeof never_waiting / sizeof *never_waiting; i++)
        watched_system_calls.in_fine_ticks[never_waiting[i]] = CALL_IS_PLAIN;
}

bool dispatch_start(void)
{
    watch_system_calls();
    static Mark marks[RETURN_MARKS];
    uint8_t *code = system_map(0, RETURN_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC);
    if (!code)
        return false;
    dispatch_return_area = (Area){code, code, code + RETURN_BYTES, marks, 0, RETURN_MARKS};
    Emitter out = {&dispatch_return_area, {.first = RAX, .second = RCX}};
    count_return_code = code;
    emit_give_back(&out);
    emit_jump_through(&out, address_of_slot(SLOT_NEXT));
    native_code = out.area->at;
    emit_store_constant(&out, address_of_slot(SLOT_IN_COPY), 0);
    emit_jump_through(&out, address_of_slot(SLOT_TARGET));
    return true;
}

/* The kernel restarts such a sequence by its original address, so a copy of it would be unsafe. */
static bool uses_restartable_sequences(void)
{
    uintptr_t section = 0;
    if (&__rseq_offset)
        __asm__ volatile("mov %%fs:(%1), %0"
                         : "=r"(section)
                         : "r"(__rseq_offset + RSEQ_SECTION_OFFSET));
    return section;
}

static bool may_copy_system_call(const Slots *slots)
{
    uint16_t number = (uint16_t)slots->first;
    uint8_t kind = watched_system_calls.always[number];
    if (kind == CALL_STOPS_COUNTING)
        count_is_stopped = true;
    if (kind == CALL_IS_PLAIN)
        fine_before_system_call(slots->copier, number, slots->rsi);
    if (kind != CALL_CHANGES_MAP)
        return kind == CALL_IS_PLAIN;
    if (number != SYS_mmap || slots->r10 & MAP_FIXED)
        copiers_forget(slots->rdi, slots->rdi + slots->rsi);
    return true;
}

static void skip_passes(Copier *copier, Block *block)
{
    block->reported_passes += copier->skipped_passes;
    for (int kind = 0; kind < COUNT_KINDS; kind++)
        copier->totals[kind] -= copier->skipped_passes * block->weights[kind];
}

static const uint8_t *find_copy(Copier *copier, uintptr_t address, RequestKind request)
{
    Block *block = block_find(copier, address);
    Range *range = block ? block->range : copier_find_range(copier, address);
    if ((range && range->mapping.kind == MAPPING_RUNTIME) || uses_restartable_sequences())
        count_is_stopped = true;
    if (!range || range->mapping.kind != MAPPING_FIXED_CODE || count_is_stopped ||
        !(block = block_get(copier, range, address)))
        return NULL;
    const uint8_t *code = request == REQUEST_LOOK_UP ? copy_block_for_look_ups(copier, block)
                                                     : copy_block(copier, block);
    if (copier->skipped_passes && block->copies[copier->kind].counter)
        skip_passes(copier, block);
    return code;
}

void count_dispatch(void)
{
    Slots *slots = &count_slots;
    Copier *copier = slots->copier;
    RequestKind request = (RequestKind)(slots->request >> REQUEST_KIND_SHIFT);
    uint8_t *site = (uint8_t *)(slots->request & ((UINT64_C(1) << REQUEST_KIND_SHIFT) - 1));
    const uint8_t *next = NULL;
    _mm_setcsr(_MM_MASK_MASK); /* the program may have unmasked exceptions */
    if (request == REQUEST_DRAIN)
        window_drain(copier);
    if (request == REQUEST_SYSTEM_CALL)
        next = may_copy_system_call(slots) ? site : NULL;
    else if (request != REQUEST_NATIVE)
        copier->has_missed |= !(next = find_copy(copier, slots->target, request));
    if (!next)
        fine_stop(copier);
    if (request == REQUEST_LINK && next && chunk_reaches(site, (uintptr_t)next))
        emit_patch(site, next);
    slots->next = next ? next : native_code;
    slots->request = 0;
    copier->skipped_passes = 0;
}
