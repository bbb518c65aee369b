#include "record/count/place.h"

#include "record/count/dispatch.h"
#include "record/count/emit.h"
#include "record/count/fine.h"
#include "record/count/system.h"
#include "record/count/window.h"

#include <string.h>
#include <sys/param.h>

enum {
    REGISTERS = REG_RIP + 1, /* the general ones come first */
    KERNEL_NS_OWED_MAX = 20000000,
    SCRATCH_BYTES = SLOT_IN_COPY, /* the slots that belong to the code that was interrupted */
};

typedef struct __attribute__((may_alias)) {
    greg_t in_copy[REGISTERS], original[REGISTERS];
    uint8_t scratch[SCRATCH_BYTES];
    const Mark *mark;
    Copy *copy;
    unsigned switches;
    CountWhere where;
    bool was_in_copy, may_enter, enters;
} Place;

_Static_assert(sizeof(Place) <= sizeof(CountPlace), "a CountPlace holds a Place");

static const uint8_t in_context[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                     REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                     REG_R12, REG_R13, REG_R14, REG_R15};

static bool is_between(uintptr_t address, const uint8_t *begin, const uint8_t *end)
{
    return address >= (uintptr_t)begin && address < (uintptr_t)end;
}

static void recover_at_mark(greg_t *registers, const Mark *mark, size_t bytes_past)
{
    const Block *block = mark->block;
    uintptr_t address = block->address + mark->original + (mark->kind == MARK_RUN ? bytes_past : 0);
    if (mark->kind == MARK_TARGET)
        address = block->target;
    if (mark->kind == MARK_NEXT)
        address = block->address + block->bytes;
    registers[REG_RIP] = mark->kind == MARK_IN_RAX ? registers[REG_RAX] : (greg_t)address;
    if (mark->first != NO_REGISTER)
        registers[in_context[mark->first]] = (greg_t)count_slots.first;
    if (mark->second != NO_REGISTER)
        registers[in_context[mark->second]] = (greg_t)count_slots.second;
}

/* False if the registers are not from switch.S or from the code that it ends with. */
static bool recover_in_switch(greg_t *registers)
{
    const Slots *slots = &count_slots;
    uintptr_t address = (uintptr_t)registers[REG_RIP];
    if (is_between(address, count_all_in_slots, count_switch_end) ||
        is_between(address, dispatch_return_area.begin, dispatch_return_area.end)) {
        registers[REG_RIP] = (greg_t)slots->target;
        registers[REG_RDX] = (greg_t)slots->rdx;
        registers[REG_RSI] = (greg_t)slots->rsi;
        registers[REG_RDI] = (greg_t)slots->rdi;
        registers[REG_R10] = (greg_t)slots->r10;
        registers[REG_R11] = (greg_t)slots->r11;
    } else if (is_between(address, count_target_in_rax, count_all_in_slots)) {
        registers[REG_RIP] = registers[REG_RAX];
    } else {
        return false;
    }
    registers[REG_RAX] = (greg_t)slots->first;
    registers[REG_RCX] = (greg_t)slots->second;
    return true;
}

/* While `in_copy` is set, no signal that arrives on top of this one enters the copy. */
static void set_in_copy(bool in_copy)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    count_slots.in_copy = in_copy;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* A plain copy borrows its first register only around what it adds, such as a return's look-up. */
static bool is_in_programs_code(const Copier *copier, const Mark *mark)
{
    return mark && (mark->first == NO_REGISTER || copier->kind == COPY_TRACING);
}

static void leave(Copier *copier, ucontext_t *context, Place *place)
{
    greg_t *registers = context->uc_mcontext.gregs;
    uintptr_t address = (uintptr_t)registers[REG_RIP];
    memcpy(place->in_copy, registers, sizeof place->in_copy);
    size_t bytes_past;
    place->mark = chunks_find_mark(copier, address, &bytes_past);
    if (place->mark) {
        recover_at_mark(registers, place->mark, bytes_past);
    } else if (!recover_in_switch(registers)) {
        bool is_ours = mapping_holds(&count_process.module, address);
        place->where = is_ours ? COUNT_IN_OVERHEAD : COUNT_IN_NATIVE_CODE;
        place->may_enter = !is_ours && !count_slots.in_copy;
        return;
    }
    place->where = is_in_programs_code(copier, place->mark) ? COUNT_IN_COPY : COUNT_IN_OVERHEAD;
    place->copy = place->mark ? &place->mark->block->copies[copier->kind] : NULL;
    place->was_in_copy = count_slots.in_copy || address == (uintptr_t)count_target_in_rax;
    place->may_enter = true;
    place->switches = copier->switches;
    memcpy(place->original, registers, sizeof place->original);
    memcpy(place->scratch, &count_slots, sizeof place->scratch);
    count_slots.request = 0;
    /* The thread may never come back to where switch.S unblocks them. */
    context->uc_sigmask.__val[0] &= ~count_slots.held_signals;
    count_slots.held_signals = 0;
    set_in_copy(false);
}

uint64_t *place_leave(ucontext_t *context, CountPlace *place)
{
    *(Place *)place = (Place){.where = COUNT_IN_NATIVE_CODE};
    if (count_slots.is_busy)
        return &count_slots.held_signals;
    if (count_slots.copier)
        leave(count_slots.copier, context, (Place *)place);
    return NULL;
}

/* Counts the whole of a pass that was cut short. The block that runs its rest must then not count.
 */
static void settle_pass(Copier *copier, const Place *place, bool runs_rest)
{
    if (!place->copy || !place->copy->counter)
        return;
    const Mark *mark = place->mark;
    uint64_t pass = mark->block->repeats ? (uint64_t)place->original[REG_RCX] : 1;
    *place->copy->counter += mark->uncounted * pass;
    *place->copy->dirty = 1;
    if (runs_rest && (mark->kind == MARK_RUN || mark->kind == MARK_INSIDE))
        copier->skipped_passes = pass;
}

void place_resume(ucontext_t *context, const CountPlace *opaque)
{
    const Place *place = (const Place *)opaque;
    Slots *slots = &count_slots;
    Copier *copier = slots->copier;
    greg_t *registers = context->uc_mcontext.gregs;
    if (!copier || count_is_stopped || !(place->was_in_copy || place->enters))
        return;
    set_in_copy(true);
    bool is_unchanged = memcmp(registers, place->original, sizeof place->original) == 0;
    if (place->was_in_copy && is_unchanged && place->switches == copier->switches &&
        memcmp(&slots->cursor, &place->scratch[SLOT_CURSOR], sizeof slots->cursor) == 0) {
        memcpy(registers, place->in_copy, sizeof place->in_copy);
        memcpy(slots, place->scratch, sizeof place->scratch);
        return;
    }
    settle_pass(copier, place, is_unchanged);
    slots->first = (uint64_t)registers[REG_RAX];
    slots->second = (uint64_t)registers[REG_RCX];
    slots->request = (uint64_t)REQUEST_ENTRY << REQUEST_KIND_SHIFT;
    registers[REG_RAX] = registers[REG_RIP];
    registers[REG_RIP] = (greg_t)count_miss;
}

/* The kernel charges each of its ticks to the program or to itself, and these clocks show which. */
static int64_t take_kernel_ns(Copier *copier)
{
    const clockid_t charged_clock = -4, user_clock = -3; /* the calling thread's PROF and VIRT */
    int64_t kernel_ns = system_clock_ns(charged_clock) - system_clock_ns(user_clock);
    int64_t new_ns = MAX(kernel_ns - copier->tick_kernel_ns, 0);
    copier->tick_kernel_ns += new_ns;
    return new_ns;
}

/* A charge may be longer than a fine tick, so the block's next samples take the rest. */
static int64_t take_kernel_part(Copier *copier, Block *block, int64_t ns)
{
    int64_t owed_ns = take_kernel_ns(copier) + (block ? block->kernel_ns : 0);
    int64_t part_ns = MIN(owed_ns, MAX(ns, 0));
    if (block)
        block->kernel_ns = (int32_t)MIN(owed_ns - part_ns, KERNEL_NS_OWED_MAX);
    return part_ns;
}

void place_start_thread(Copier *copier)
{
    copier->tick_kernel_ns = 0;
    take_kernel_ns(copier);
    copier->tick_cpu_ns = system_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    copier->window.tick_ns = 0;
}

CountTick place_tick(CountPlace *opaque)
{
    Place *place = (Place *)opaque;
    Copier *copier = count_slots.copier;
    if (!copier)
        return (CountTick){COUNT_IN_NATIVE_CODE};
    int64_t now_ns = system_clock_ns(CLOCK_REALTIME);
    window_add_costs(copier);
    int64_t cpu_ns = system_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    CountTick tick = {place->where, .overhead_ns = copier->window.tick_ns};
    copier->window.tick_ns = 0;
    tick.ns = cpu_ns - copier->tick_cpu_ns - tick.overhead_ns;
    int64_t delivery_ns = fine_take_delivery_ns(&copier->fine);
    if (delivery_ns < tick.ns) {
        tick.ns -= delivery_ns;
        tick.overhead_ns += delivery_ns;
    }
    Block *block = place->mark ? place->mark->block : NULL;
    tick.kernel_ns = take_kernel_part(copier, block, tick.ns);
    copier->tick_cpu_ns = cpu_ns;
    STORE(copier->tick_ns, now_ns);
    if (place->may_enter && !place->was_in_copy && !count_is_stopped) {
        window_end(copier);
        copiers_forget_changed();
    }
    place->enters = place->may_enter;
    if (place->was_in_copy && !count_is_stopped)
        window_tick(copier, block, now_ns);
    if (block || place->where != COUNT_IN_OVERHEAD)
        fine_tick(copier, place->was_in_copy && !count_is_stopped ? block : NULL);
    return tick;
}
