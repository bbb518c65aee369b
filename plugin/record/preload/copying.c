#include "record/preload/copying.h"

#include "record/preload/machine.h"
#include "record/preload/recorder.h"
#include "record/preload/stacks.h"
#include "record/preload/tick.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    /* The blocks' counts are written ever more rarely, so that a long run's stay small. */
    BLOCKS_NS_MIN = 50000000,
    BLOCKS_A_LIFETIME = 8,
    FINE_INTERVAL_NS_MAX = 4000000, /* who asks for fewer samples gets no fine ticks */
    WORK_NS_MIN = 250000,
};
#define BLOCKS_NS_MAX INT64_C(30000000000)

static const CountModule *module;

static THREAD_LOCAL struct {
    bool has_entered;
    bool is_whole;    /* the next reading has missed nothing, as far as is known here */
    CountPlace *tick; /* during one */
    unsigned ticks;   /* since the last sample; the others found the recorder or the copier */
    int64_t blocks_ns;
} copying;

void copying_start(void)
{
    if (!getenv(RAW_ENV_COUNT))
        return;
    void *library = recorder_load(COUNT_MODULE_FILE);
    const CountModule *loaded = library ? dlsym(library, COUNT_MODULE_SYMBOL) : NULL;
    int fine_signal = sampler_interval_ns() <= FINE_INTERVAL_NS_MAX ? TICK_SIGNAL : 0;
    const char *fault = loaded ? loaded->start((uintptr_t)copying_start, fine_signal) : dlerror();
    if (fault) {
        say(program_invocation_short_name, " is not counted: ", fault, NULL);
        return;
    }
    module = loaded;
    pthread_atfork(NULL, copying_enter, NULL);
}

void copying_start_thread(void)
{
    this_thread.is_copied = module && module->start_thread();
    copying = (typeof(copying)){.blocks_ns = this_thread.begin_ns};
}

void copying_end_thread(void)
{
    if (!this_thread.is_copied)
        return;
    this_thread.is_copied = false;
    module->end_thread();
}

void copying_enter(void)
{
    if (!this_thread.is_copied || copying.tick)
        return;
    copying.is_whole |= !copying.has_entered;
    copying.has_entered = true;
    module->enter();
}

void copying_describe(Stream *stream)
{
    if (this_thread.is_copied)
        stream_add(stream, RAW_COUNTING, NULL, 0);
}

void copying_add_reading(Stream *stream)
{
    int64_t counts[COUNT_READING_VALUES];
    bool is_whole = module->read(counts) && copying.is_whole;
    stream_add(stream, RAW_COUNTS, counts, is_whole ? COUNT_READING_VALUES : 0);
    copying.is_whole = copying.has_entered = true;
}

bool copying_has_work(void)
{
    return this_thread.is_copied && clock_read_ns(CLOCK_THREAD_CPUTIME_ID) > WORK_NS_MIN;
}

typedef struct {
    Stream *stream;
    int tid;
    LoadedObject object;
} BlockWriter;

static void add_block(const CountedBlock *block, void *data)
{
    BlockWriter *writer = data;
    Stream *stream = writer->stream;
    if (writer->tid != block->tid)
        stream_add(stream, RAW_BLOCKS_OF, &(int64_t){writer->tid = block->tid}, 1);
    if (!stack_describe_object(stream, block->address, &writer->object))
        return;
    int64_t values[RAW_BLOCK_FIELDS + COUNT_KINDS] = {
        (int64_t)block->address, block->bytes, block->exits,
        block->target ? (int64_t)(block->target - block->address) : 0};
    if (block->is_new) {
        for (int kind = 0; kind < COUNT_MODELLED_BYTES; kind++)
            values[RAW_BLOCK_FIELDS + kind] = block->weights[kind];
        stream_add(stream, RAW_BLOCK, values, RAW_BLOCK_FIELDS + COUNT_MODELLED_BYTES);
    }
    values[1] = (int64_t)block->passes;
    values[2] = (int64_t)block->window_passes;
    values[3] = (int64_t)block->modelled.passes;
    for (int kind = 0; kind < COUNT_TRAFFIC_KINDS; kind++)
        values[RAW_BLOCK_FIELDS + kind] = (int64_t)block->modelled.lines[kind];
    stream_add(stream, RAW_PASSES, values,
               values[3] ? RAW_BLOCK_FIELDS + COUNT_TRAFFIC_KINDS : 2 + (values[2] > 0));
}

void copying_add_blocks(Stream *stream, bool of_all_threads)
{
    if (module)
        module->report(of_all_threads, add_block, &(BlockWriter){stream});
    copying.blocks_ns = stream->now_ns;
}

uint64_t *copying_leave(ucontext_t *context, CountPlace *place)
{
    if (module && place != copying.tick)
        module->stop_fine_ticks();
    return module ? module->leave(context, place) : NULL;
}

void copying_resume(ucontext_t *context, const CountPlace *place)
{
    if (module && place != copying.tick)
        module->stop_fine_ticks();
    if (module)
        module->resume(context, place);
}

void copying_take_tick(ucontext_t *context, void (*sample)(ucontext_t *context))
{
    CountPlace place;
    copying.tick = &place;
    copying.ticks++;
    if (!copying_leave(context, &place))
        sample(context);
    copying_resume(context, &place);
    copying.tick = NULL;
}

void copying_add_tick(Stream *stream, const ucontext_t *context)
{
    if (!this_thread.is_copied)
        return;
    uintptr_t address = context_registers(context).pc;
    CountTick tick = module->tick(copying.tick);
    if (address_is_recorders(address))
        tick.where = COUNT_IN_OVERHEAD;
    int64_t all_ns = MAX(tick.ns, 0) + tick.overhead_ns;
    int64_t own_ns = MIN(MAX(tick.ns, 0), all_ns / copying.ticks);
    copying.ticks = 0;
    copying.is_whole &= tick.where != COUNT_IN_NATIVE_CODE;
    stack_describe_address(stream, address);
    stream_add(stream, RAW_TICK,
               (int64_t[]){(int64_t)address, tick.where, own_ns, all_ns - own_ns,
                           MIN(tick.kernel_ns, own_ns)},
               5);
    int64_t wait_ns = (stream->now_ns - this_thread.begin_ns) / BLOCKS_A_LIFETIME;
    if (stream->now_ns - copying.blocks_ns > MIN(MAX(wait_ns, BLOCKS_NS_MIN), BLOCKS_NS_MAX))
        copying_add_blocks(stream, false);
}

/* A library's blocks are written while it can still be named. */
EXPORTED typeof(dlclose) close_library __asm__("dlclose");

int close_library(void *handle)
{
    Stream *stream = module && this_thread.stream.header ? moment_open() : NULL;
    if (stream) {
        copying_add_blocks(stream, true);
        moment_close();
    }
    int status = NEXT_DEFINITION(dlclose)(handle);
    if (module)
        module->forget_changed();
    copying_enter();
    return status;
}

static void *cancel_in_vain(void *unused)
{
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    NEXT_DEFINITION(pthread_cancel)(pthread_self());
    return unused;
}

/* glibc's handler unwinds the stack. It is set only by the first cancellation, so we make one. */
static void wrap_cancelling(void)
{
    pthread_t thread;
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    if (NEXT_DEFINITION(pthread_create)(&thread, NULL, cancel_in_vain, NULL) == 0)
        pthread_join(thread, NULL);
    tick_reclaim_signal();
    signals_wrap_cancelling();
    pthread_setcancelstate(state, NULL);
}

EXPORTED typeof(pthread_cancel) cancel_thread __asm__("pthread_cancel");

int cancel_thread(pthread_t thread)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (module)
        pthread_once(&once, wrap_cancelling);
    return NEXT_DEFINITION(pthread_cancel)(thread);
}
