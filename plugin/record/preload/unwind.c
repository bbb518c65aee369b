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
    uint64_t stamp; /* of its object */
    FrameRules rules;
} CachedRules;

static THREAD_LOCAL CachedRules *cache;

static const FrameRules *find_rules(const LoadedObject *object, uintptr_t address)
{
    if (!cache && !(cache = recorder_map(CACHED_RULES * sizeof *cache)))
        return NULL;
    CachedRules *entry = &cache[address % CACHED_RULES];
    if (entry->address != address || entry->stamp != object->stamp) {
        bool is_found = frame_rules_find(object->frame_index, address, &entry->rules);
        entry->address = is_found ? address : 0;
        entry->stamp = object->stamp;
    }
    return entry->address ? &entry->rules : NULL;
}

void unwind_end_thread(void)
{
    if (cache)
        munmap(cache, CACHED_RULES * sizeof *cache);
    cache = NULL;
}

/* The kernel reads the new mask before it refuses an operation that does not exist. */
static bool is_readable(StackWalk *walk, uintptr_t address)
{
    uintptr_t page = address / PAGE_BYTES_MIN;
    if (page == 0 || address % sizeof(uintptr_t) != 0)
        return false;
    if (page == walk->readable_page)
        return true;
    int saved_errno = errno;
    syscall(SYS_rt_sigprocmask, -1, page * PAGE_BYTES_MIN, NULL, NSIG / 8);
    if (errno == EINVAL)
        walk->readable_page = page;
    errno = saved_errno;
    return page == walk->readable_page;
}

/* 0 if the value cannot be known. */
static uintptr_t apply(StackWalk *walk, Rule rule, uintptr_t frame)
{
    if (rule.kind == RULE_UNKNOWN)
        return 0;
    uintptr_t sum = (rule.base == BASE_FRAME ? frame : walk->registers.at[rule.base]) + rule.offset;
    if (rule.kind == RULE_SUM)
        return sum;
    return is_readable(walk, sum) ? *(const uintptr_t *)sum : 0;
}

bool unwind_step(StackWalk *walk, const LoadedObject *object)
{
    /* A call may be its function's last instruction. */
    const FrameRules *rules = find_rules(object, walk->registers.pc - !walk->is_interrupted);
    uintptr_t frame = rules ? apply(walk, rules->frame, 0) : 0;
    if (!frame)
        return false;
    Registers caller = walk->registers;
    caller.at[REGISTER_STACK] = frame;
    for (int i = 0; i < REGISTER_COUNT; i++)
        if (rules->registers[i].kind != RULE_UNCHANGED)
            caller.at[i] = apply(walk, rules->registers[i], frame);
    caller.pc = plain_return_address(caller.at[REGISTER_RETURN]);
    bool has_moved = caller.pc != walk->registers.pc || frame != walk->registers.at[REGISTER_STACK];
    walk->registers = caller;
    walk->is_interrupted = rules->is_signal;
    return caller.pc && has_moved;
}
