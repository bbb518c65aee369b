#include "record/preload/unwind.h"

#include "record/preload/frame_rules.h"
#include "record/preload/recorder.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CACHED_RULES = 509,
    PAGE_BYTES_MIN = 4096,
};

typedef struct {
    uintptr_t address;
    uint64_t stamp;   /* of its object */
    uint64_t changed; /* a bit for each register that has a rule */
    FrameRules rules;
} CachedRules;

static THREAD_LOCAL CachedRules *cache;
/* Adjoining pages of a stack. They are trusted for as long as the thread stands on one of them. */
static THREAD_LOCAL struct {
    uintptr_t first, end;
} readable;

static const CachedRules *find_rules(const LoadedObject *object, uintptr_t address)
{
    if (!cache && !(cache = recorder_map(CACHED_RULES * sizeof *cache)))
        return NULL;
    CachedRules *entry = &cache[address % CACHED_RULES];
    if (entry->address != address || entry->stamp != object->stamp) {
        bool is_found = frame_rules_find(object->frame_index, address, &entry->rules);
        entry->address = is_found ? address : 0;
        entry->stamp = object->stamp;
        entry->changed = 0;
        for (int i = 0; i < REGISTER_COUNT; i++)
            entry->changed |= (uint64_t)(entry->rules.registers[i].kind != RULE_UNCHANGED) << i;
    }
    return entry->address ? entry : NULL;
}

void unwind_end_thread(void)
{
    if (cache)
        munmap(cache, CACHED_RULES * sizeof *cache);
    cache = NULL;
}

/* The kernel reads the new mask before it refuses an operation that does not exist. */
static bool probe(uintptr_t page)
{
    int saved_errno = errno;
    syscall(SYS_rt_sigprocmask, -1, page * PAGE_BYTES_MIN, NULL, NSIG / 8);
    bool is_readable = page > 0 && errno == EINVAL;
    errno = saved_errno;
    return is_readable;
}

static bool is_readable(uintptr_t address)
{
    uintptr_t page = address / PAGE_BYTES_MIN;
    if (address % sizeof(uintptr_t) != 0)
        return false;
    if (page >= readable.first && page < readable.end)
        return true;
    if (!probe(page))
        return false;
    readable.first = page == readable.end ? readable.first : page;
    readable.end = page + 1;
    return true;
}

void unwind_begin(const StackWalk *walk)
{
    uintptr_t page = walk->registers.at[REGISTER_STACK] / PAGE_BYTES_MIN;
    if (page < readable.first || page >= readable.end)
        readable.first = readable.end = 0;
}

/* 0 if the value cannot be known. */
static uintptr_t apply(const StackWalk *walk, Rule rule, uintptr_t frame)
{
    if (rule.kind == RULE_UNKNOWN)
        return 0;
    uintptr_t sum = (rule.base == BASE_FRAME ? frame : walk->registers.at[rule.base]) + rule.offset;
    if (rule.kind == RULE_SUM)
        return sum;
    return is_readable(sum) ? *(const uintptr_t *)sum : 0;
}

bool unwind_step(StackWalk *walk, const LoadedObject *object)
{
    /* A call may be its function's last instruction. */
    const CachedRules *found = find_rules(object, walk->registers.pc - !walk->is_interrupted);
    uintptr_t frame = found ? apply(walk, found->rules.frame, 0) : 0;
    if (!frame)
        return false;
    /* Every rule is about this frame's registers, so none changes before all are read. */
    uintptr_t values[REGISTER_COUNT];
    for (uint64_t rest = found->changed; rest; rest &= rest - 1)
        values[__builtin_ctzll(rest)] =
            apply(walk, found->rules.registers[__builtin_ctzll(rest)], frame);
    Registers *registers = &walk->registers;
    uintptr_t old_pc = registers->pc, old_stack = registers->at[REGISTER_STACK];
    registers->at[REGISTER_STACK] = frame;
    for (uint64_t rest = found->changed; rest; rest &= rest - 1)
        registers->at[__builtin_ctzll(rest)] = values[__builtin_ctzll(rest)];
    registers->pc = plain_return_address(registers->at[REGISTER_RETURN]);
    walk->is_interrupted = found->rules.is_signal;
    return registers->pc && (registers->pc != old_pc || frame != old_stack);
}
