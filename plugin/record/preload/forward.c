/* What the entry points of routines.h jump to. */
#include "record/preload/forward.h"

#include "record/preload/arguments.h"
#include "record/preload/gomp.h"
#include "record/preload/mpi_link.h"
#include "record/preload/recorder.h"
#include "record/preload/stacks.h"

#include <string.h>

enum {
    /* A shorter call cannot have paid for waking other threads. */
    TEAM_NS_MIN = 20000,
    OPEN_CALLS_MAX = 16,
};

typedef struct {
    uintptr_t function; /* 0 in the program's own code */
    int threads;        /* the largest team that it has started */
} Running;

typedef struct {
    const Binding *binding;
    Running outer;
    int64_t begin_ns; /* 0 if it is not recorded */
    unsigned depth;   /* the recorded calls around it */
    CallValues values;
} Call;

static THREAD_LOCAL Running running;
/* The recorded calls that have not returned. A longjmp or an exception may have left some. */
static THREAD_LOCAL struct {
    unsigned count;
    uintptr_t frames[OPEN_CALLS_MAX]; /* where the outermost are on the stack */
} open_calls;
static THREAD_LOCAL struct {
    unsigned stream_number;
    uint64_t routines[ROUTINES_MAX / 64];
} described;

static inline void describe_routine(Stream *stream, int64_t routine)
{
    if (UNLIKELY(described.stream_number != this_thread.stream_number)) {
        memset(described.routines, 0, sizeof described.routines);
        described.stream_number = this_thread.stream_number;
    }
    uint64_t *word = &described.routines[routine / 64], bit = UINT64_C(1) << routine % 64;
    if (UNLIKELY(!(*word & bit))) {
        stream_add_text(stream, RAW_ROUTINE, &routine, 1, routines[routine].description);
        *word |= bit;
    }
}

static inline const Binding *find_binding(double entry_bits, uintptr_t caller)
{
    uint64_t entry;
    memcpy(&entry, &entry_bits, sizeof entry);
    /* A routine that ends with a jump to another leaves our address for the caller's. */
    return binding_find((unsigned)entry, address_is_recorders(caller) ? running.function : caller);
}

static void abandon_calls(Stream *stream, unsigned depth)
{
    for (; open_calls.count > depth; open_calls.count--) {
        moment_begin(stream);
        stream_add(stream, RAW_ABANDONED, NULL, 0);
    }
}

/* A call cannot be inside one whose frame is not above its own. */
static inline void open_call(Stream *stream, Call *call)
{
    call->depth = 0;
    while (call->depth < open_calls.count &&
           (call->depth >= OPEN_CALLS_MAX || open_calls.frames[call->depth] > (uintptr_t)call))
        call->depth++;
    abandon_calls(stream, call->depth);
    if (call->depth < OPEN_CALLS_MAX)
        open_calls.frames[call->depth] = (uintptr_t)call;
    open_calls.count++;
}

static void record_call(Call *call, const Word *words, double real, uintptr_t caller)
{
    Stream *stream = moment_resume();
    if (!stream)
        return;
    open_call(stream, call);
    const Plan *plan = arguments_read(call->binding, words, real, &call->values);
    describe_routine(stream, call->binding->routine);
    if (plan) {
        describe_routine(stream, plan->call.at[0]);
        running.threads = plan->threads;
    }
    if (UNLIKELY(stacks_wanted) && call->depth == 0)
        stack_add_callers(stream, caller);
    moment_begin(stream);
    stream_add(stream, RAW_CALL, call->values.at, call->values.count);
    call->begin_ns = stream->now_ns;
    moment_close();
}

static inline void *enter(Call *call, const Word *words, double real, double entry_bits,
                          void *caller)
{
    const Binding *binding = call->binding = find_binding(entry_bits, (uintptr_t)caller);
    call->outer = running;
    call->begin_ns = 0;
    running = (Running){(uintptr_t)binding->definition.function, 1};
    if (UNLIKELY(binding->starts_team))
        running.threads = (int)words[0];
    else
        record_call(call, words, real, (uintptr_t)caller);
    return binding->definition.function;
}

static void record_return(const Call *call, Word result)
{
    /* A call on another stack, as a coroutine has, may have taken this one for abandoned. */
    Stream *stream = open_calls.count > call->depth ? moment_resume() : NULL;
    if (!stream)
        return;
    abandon_calls(stream, call->depth + 1);
    open_calls.count--;
    moment_begin(stream);
    const Binding *binding = call->binding;
    if (binding->count_threads && stream->now_ns - call->begin_ns >= TEAM_NS_MIN)
        running.threads = binding->count_threads();
    stream_add(stream, RAW_RETURN, &(int64_t){running.threads}, running.threads > 1);
    if (UNLIKELY(binding->makes_plan))
        plan_remember(result, binding, &call->values);
    stream_make_room(stream);
    moment_close();
}

static inline void leave(const Call *call, Word result)
{
    if (call->begin_ns)
        record_return(call, result);
    running.function = call->outer.function;
    running.threads = running.threads > call->outer.threads ? running.threads : call->outer.threads;
}

/* Both registers in which a real or complex result can come back. */
typedef struct {
    double real, imaginary;
} Reals;

#define EIGHT(type, letter)                                                                        \
    type letter##0, type letter##1, type letter##2, type letter##3, type letter##4,                \
        type letter##5, type letter##6, type letter##7
#define FEW(type) EIGHT(type, a), EIGHT(type, b)
#define MANY(type) FEW(type), EIGHT(type, c), EIGHT(type, d), EIGHT(type, e)

#define DECLARE_FORWARDER(Result, name, WORDS)                                                     \
    __attribute__((used)) Result name(WORDS(Word), double x, double y, double entry_bits)

#define DEFINE_FORWARDER(Result, name, WORDS, result_word)                                         \
    DECLARE_FORWARDER(Result, name, WORDS);                                                        \
    DECLARE_FORWARDER(Result, name, WORDS)                                                         \
    {                                                                                              \
        Call call;                                                                                 \
        void *function =                                                                           \
            enter(&call, (const Word[]){WORDS()}, x, entry_bits, __builtin_return_address(0));     \
        Result result = ((Result(*)(WORDS(Word), double, double))function)(WORDS(), x, y);         \
        leave(&call, result_word);                                                                 \
        return result;                                                                             \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types and lists */
DEFINE_FORWARDER(Word, forward_few_word, FEW, result)
DEFINE_FORWARDER(Reals, forward_few_real, FEW, 0)
DEFINE_FORWARDER(Word, forward_many_word, MANY, result)
DEFINE_FORWARDER(Reals, forward_many_real, MANY, 0)
/* NOLINTEND(bugprone-macro-parentheses) */

DECLARE_FORWARDER(int, forward_mpi, FEW);
DECLARE_FORWARDER(int, forward_mpi, FEW)
{
    (void)x, (void)y;
    uintptr_t caller = (uintptr_t)__builtin_return_address(0);
    const Binding *binding = find_binding(entry_bits, caller);
    uintptr_t outer = running.function;
    running.function = (uintptr_t)binding->definition.function;
    int result = mpi_link_call(binding, (Word[]){FEW()}, caller);
    running.function = outer;
    return result;
}

DECLARE_FORWARDER(Word, forward_gomp, FEW);
DECLARE_FORWARDER(Word, forward_gomp, FEW)
{
    (void)x, (void)y;
    uintptr_t caller = (uintptr_t)__builtin_return_address(0);
    return gomp_call(find_binding(entry_bits, caller), (Word[]){FEW()});
}

/* The function to be run shows whose runtime is meant, even if the caller has jumped here. */
DECLARE_FORWARDER(Word, forward_gomp_function, FEW);
DECLARE_FORWARDER(Word, forward_gomp_function, FEW)
{
    (void)x, (void)y;
    return gomp_call(find_binding(entry_bits, (uintptr_t)a0), (Word[]){FEW()});
}

void forward_callback(void (*function)(void *), void *data)
{
    uintptr_t outer = running.function;
    running.function = (uintptr_t)function;
    function(data);
    running.function = outer;
}
