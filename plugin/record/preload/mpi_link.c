#include "record/preload/mpi_link.h"

#include "record/mpi/module.h"
#include "record/preload/recorder.h"
#include "record/preload/stacks.h"

#include <dlfcn.h>

static int64_t read_clock(void)
{
    return clock_read_ns(CLOCK_MONOTONIC);
}

static bool open_moment(int64_t past_ns, uintptr_t caller)
{
    Stream *stream = moment_resume();
    if (!stream)
        return false;
    if (caller && stacks_wanted)
        stack_add_callers(stream, caller);
    moment_advance(stream, past_ns);
    /* A poll is short, so counts that are read after it are nearly those at its beginning. */
    if (caller || !past_ns)
        moment_read_counters(stream);
    return true;
}

static void add_record(RawKind kind, const int64_t *values, int count)
{
    stream_add(&this_thread.stream, kind, values, count);
}

static int64_t close_moment(void)
{
    int64_t time_ns = this_thread.stream.now_ns;
    moment_close();
    return time_ns;
}

static void pause_spin(int64_t end_ns)
{
    __atomic_store_n(&this_thread.spin_end_ns, end_ns, __ATOMIC_RELAXED);
}

static bool continue_spin(void)
{
    return __atomic_exchange_n(&this_thread.spin_end_ns, 0, __ATOMIC_RELAXED);
}

void thread_end_spin(void)
{
    Stream *stream = &this_thread.stream;
    int64_t end_ns = this_thread.spin_end_ns;
    this_thread.spin_end_ns = 0;
    /* The counts since the last reading go to the spin or to what followed, whichever took longer.
     */
    bool takes_counts = end_ns - stream->now_ns > read_clock() - end_ns;
    sampler_note_work(end_ns - stream->now_ns);
    moment_set_time(stream, end_ns);
    if (takes_counts)
        moment_read_counters(stream);
    stream_add(stream, RAW_MPI_RETURN, NULL, 0);
}

static const MpiModule *load_module(const Binding *binding)
{
    static const MpiModule passive;
    void *library = recorder_load("libprvroof-record-mpi.so");
    const MpiModule *module = library ? dlsym(library, MPI_MODULE_SYMBOL) : NULL;
    if (module && dlsym(library, "PMPI_Init") == dlsym(binding->library, "PMPI_Init"))
        return module;
    say("MPI calls are not recorded: the program's MPI library is not the one that prvroof was "
        "built with",
        NULL);
    dlerror();
    return &passive;
}

int mpi_link_call(const Binding *binding, Word *words, uintptr_t caller)
{
    static const MpiRecorder recorder = {read_clock,   open_moment, add_record,
                                         close_moment, pause_spin,  continue_spin};
    /* The first call is MPI_Init, which one thread makes. */
    static const MpiModule *module;
    static THREAD_LOCAL MpiThread thread;
    MpiCall call = {&recorder, &thread, binding->routine,          binding->definition.function,
                    words,     caller,  binding->has_wide_integers};
    /* MPI calls itself, and the module calls MPI: only the outermost call is recorded. */
    if (this_thread.is_in_mpi || (!module && !recorder_is_on()))
        return mpi_call_library(&call);
    this_thread.is_in_mpi = true;
    if (UNLIKELY(!module))
        module = load_module(binding);
    int result = module->handle ? module->handle(&call) : mpi_call_library(&call);
    this_thread.is_in_mpi = false;
    return result;
}
