#include "record/preload/gomp.h"

#include "record/preload/forward.h"
#include "record/preload/openmp.h"
#include "record/preload/recorder.h"

/*
 * The runtime is given a thunk in place of each function that it is to run, which puts its own
 * number in the second argument. So a region's or a task's data stays as the runtime knows it.
 */
#define THUNKS 8192
#define THUNK_BYTES 16
#if defined(__x86_64__)
#define THUNK_CODE "endbr64; mov $.Lthunk, %esi; jmp run_outlined"
#elif defined(__aarch64__)
#define THUNK_CODE "hint 34; mov w1, .Lthunk; b run_outlined"
#else
#define THUNK_CODE "" /* no function is wrapped here */
#endif
#define TEXT(number) #number
#define THUNK_TABLE(count, bytes)                                                                  \
    __asm__(".pushsection .text; .balign " TEXT(                                                   \
        bytes) "; .globl thunks; .hidden thunks; thunks:"                                          \
               ".set .Lthunk, 0; .rept " TEXT(count) ";" THUNK_CODE "; .balign " TEXT(             \
                   bytes) ";"                                                                      \
                          ".set .Lthunk, .Lthunk + 1; .endr; .popsection")
THUNK_TABLE(THUNKS, THUNK_BYTES);

extern const char thunks[] __attribute__((visibility("hidden")));

/* A hash table by thunk: twice the function's address, plus 1 for a task's. */
static uintptr_t outlined[THUNKS];

static THREAD_LOCAL uintptr_t passed_function;

__attribute__((used)) void run_outlined(void *data, unsigned thunk);

void run_outlined(void *data, unsigned thunk)
{
    uintptr_t entry = __atomic_load_n(&outlined[thunk], __ATOMIC_RELAXED);
    OpenMpConstruct construct = entry % 2 ? OPENMP_TASK : OPENMP_FUNCTION;
    openmp_begin_function(construct, entry / 2);
    forward_callback((void (*)(void *))(entry / 2), data);
    openmp_end(construct);
}

static Word find_thunk(Word function, bool is_task)
{
    static bool has_complained;
    uintptr_t entry = (uintptr_t)function * 2 + is_task;
    for (unsigned step = 0; step < THUNKS; step++) {
        unsigned thunk = (unsigned)(entry / 32 + step) % THUNKS;
        uintptr_t found = __atomic_load_n(&outlined[thunk], __ATOMIC_RELAXED);
        if (!found)
            __atomic_compare_exchange_n(&outlined[thunk], &found, entry, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED);
        if (!found || found == entry)
            return (Word)(thunks + thunk * THUNK_BYTES);
    }
    if (!__atomic_exchange_n(&has_complained, true, __ATOMIC_RELAXED))
        say("the program has too many OpenMP regions and tasks; further ones are not recorded",
            NULL);
    return 0;
}

typedef struct {
    const Binding *binding;
    Word *words;
    OpenMpConstruct construct;
} GompCall;

static inline Word call_runtime(GompCall call)
{
    typedef Word W;
    const W *w = call.words;
    return ((W(*)(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W,
                  W))call.binding->definition.function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6],
                                                        w[7], w[8], w[9], w[10], w[11], w[12],
                                                        w[13], w[14], w[15]);
}

static Word handle_span(GompCall call)
{
    openmp_begin(call.construct);
    Word result = call_runtime(call);
    openmp_end(call.construct);
    return result;
}

static Word handle_brief(GompCall call)
{
    int64_t begin_ns = openmp_begin_brief(call.construct);
    Word result = call_runtime(call);
    openmp_end_brief(call.construct, begin_ns, call.construct == OPENMP_LOCK ? call.words[0] : 0);
    return result;
}

/* A test never waits, and may not get the lock. */
static Word handle_test(GompCall call)
{
    Word result = call_runtime(call);
    if ((int)result)
        openmp_end_brief(call.construct, openmp_begin_brief(call.construct), call.words[0]);
    return result;
}

static Word handle_release(GompCall call)
{
    Word result = call_runtime(call);
    openmp_release(call.construct);
    return result;
}

static Word handle_parallel(GompCall call)
{
    Word thunk = find_thunk(call.words[0], false);
    if (!thunk)
        return call_runtime(call);
    call.words[0] = thunk;
    return handle_span(call);
}

static Word handle_parallel_start(GompCall call)
{
    Word function = call.words[0], thunk = find_thunk(function, false);
    call.words[0] = thunk ? thunk : function;
    openmp_begin(call.construct);
    Word result = call_runtime(call);
    openmp_begin_function(OPENMP_FUNCTION, (uintptr_t)function);
    return result;
}

static Word handle_parallel_end(GompCall call)
{
    openmp_end(OPENMP_FUNCTION);
    Word result = call_runtime(call);
    openmp_end(call.construct);
    return result;
}

static Word handle_task(GompCall call)
{
    Word function = call.words[0], thunk = find_thunk(function, true);
    if (!thunk)
        return call_runtime(call);
    call.words[0] = thunk;
    openmp_begin_function(call.construct, (uintptr_t)function);
    Word result = call_runtime(call);
    openmp_end(call.construct);
    return result;
}

static const struct {
    Word (*handle)(GompCall call);
    OpenMpConstruct construct;
} calls[] = {
#define GOMP_CALL(symbol, handler, construct) {handle_##handler, OPENMP_##construct},
#include "record/gomp_calls.def"
#undef GOMP_CALL
};

Word gomp_call(const Binding *binding, Word *words)
{
    int number = binding->routine - first_gomp_routine;
    GompCall call = {binding, words, calls[number].construct};
    if (!binding->is_left_to_ompt)
        return calls[number].handle(call);
    uintptr_t outer = passed_function;
    passed_function = (uintptr_t)words[0];
    Word result = call_runtime(call);
    passed_function = outer;
    return result;
}

uintptr_t gomp_passed_function(void)
{
    return passed_function;
}
