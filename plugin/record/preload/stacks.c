#include "record/preload/stacks.h"

#include "record/preload/recorder.h"
#include "record/preload/unwind.h"

#include <stdlib.h>

enum {
    KNOWN_OBJECTS = 16,
    OWN_FRAMES_MAX = 16,
};

bool stacks_wanted;

/* The objects that the stream described last. None overlaps another. */
static THREAD_LOCAL struct {
    unsigned stream_number, count;
    struct KnownObject {
        uintptr_t begin, end;
        uint64_t stamp;
    } objects[KNOWN_OBJECTS];
} known;

void stacks_start(void)
{
    stacks_wanted = getenv(RAW_ENV_BACKTRACE);
}

/* Also forgets the objects that this one has replaced. */
static bool is_known(const LoadedObject *object)
{
    if (known.stream_number != this_thread.stream_number)
        known = (typeof(known)){this_thread.stream_number};
    for (struct KnownObject *other = known.objects; other < known.objects + KNOWN_OBJECTS;
         other++) {
        if (other->end <= object->begin || other->begin >= object->end)
            continue;
        if (other->stamp == object->stamp)
            return true;
        *other = (struct KnownObject){0};
    }
    return false;
}

__attribute__((noinline)) static void add_object(Stream *stream, const LoadedObject *object)
{
    char path[RAW_TEXT_MAX];
    const int64_t values[] = {(int64_t)object->begin, (int64_t)object->end, (int64_t)object->bias};
    stream_add_text(stream, RAW_OBJECT, values, 3, object_full_path(object, path, sizeof path));
    known.objects[known.count++ % KNOWN_OBJECTS] =
        (struct KnownObject){object->begin, object->end, object->stamp};
}

bool stack_describe_object(Stream *stream, uintptr_t address, LoadedObject *object)
{
    if (object_holds(object, address))
        return true;
    if (!object_find(address, object))
        return false;
    if (!is_known(object))
        add_object(stream, object);
    return true;
}

void stack_describe_address(Stream *stream, uintptr_t address)
{
    stack_describe_object(stream, address, &(LoadedObject){0});
}

/* Records `first`, and the frames beyond it that are not the recorder's. */
static void add_stack(Stream *stream, RawKind kind, StackWalk *walk, uintptr_t first)
{
    int64_t addresses[RAW_FRAMES_MAX] = {(int64_t)first};
    int count = 1;
    bool is_past_first = false;
    LoadedObject object = {0};
    stack_describe_object(stream, first, &object);
    unwind_begin(walk);
    for (int frame = 0; frame < OWN_FRAMES_MAX + RAW_FRAMES_MAX && stacks_wanted; frame++) {
        uintptr_t pc = walk->registers.pc;
        bool has_object = stack_describe_object(stream, pc, &object);
        if (is_past_first && !address_is_recorders(pc))
            addresses[count++] = (int64_t)pc;
        is_past_first |= pc == first;
        if (count == RAW_FRAMES_MAX || !has_object || !unwind_step(walk, &object))
            break;
    }
    stream_add(stream, kind, addresses, count);
}

void stack_add_sample(Stream *stream, const ucontext_t *context)
{
    StackWalk walk = {context_registers(context), .is_interrupted = true};
    add_stack(stream, RAW_SAMPLE, &walk, walk.registers.pc);
}

/* The caller's pc, stack pointer and frame pointer, on the CPUs where calls are wrapped. */
__attribute__((noinline)) static void read_own_registers(Registers *registers)
{
    registers->pc = (uintptr_t)__builtin_return_address(0);
    registers->at[REGISTER_STACK] = (uintptr_t)__builtin_dwarf_cfa();
    registers->at[REGISTER_FRAME] = *(const uintptr_t *)__builtin_frame_address(0);
}

void stack_add_callers(Stream *stream, uintptr_t caller)
{
    __builtin_unwind_init(); /* puts the callers' other registers where the walk finds them */
    StackWalk walk = {0};
    read_own_registers(&walk.registers);
    add_stack(stream, RAW_CALLERS, &walk, caller);
}
