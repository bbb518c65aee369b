#include "record/preload/counting.h"

#include "record/papi/module.h"
#include "record/preload/binding.h"
#include "record/preload/imports.h"
#include "record/preload/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FIRST_DESCRIPTOR_MAX = 4096
};

static const PapiModule *papi;
static bool program_has_papi;
static char *names[RAW_COUNTERS_MAX];
static int name_count;
static bool has_complained[RAW_COUNTERS_MAX + 1];

static void complain_once(int subject, const char *fault)
{
    if (!__atomic_exchange_n(&has_complained[subject], true, __ATOMIC_RELAXED))
        say(subject < name_count ? names[subject] : "PAPI", ": not counted in ",
            program_invocation_short_name, ": ", fault, NULL);
}

static void start_papi(void)
{
    const char *fault = papi->start();
    if (fault) {
        complain_once(name_count, fault);
        papi = NULL;
    }
}

static pthread_mutex_t limit_lock = PTHREAD_MUTEX_INITIALIZER;

/*
 * A counter's descriptor goes beyond the program's soft limit, or else far up. So the program gets
 * the numbers that it would have got, and if it closes ours, PAPI does not read its files instead.
 * It is closed by exec, or the event would keep its hardware counter from the new program.
 */
static int move_out_of_the_way(int file)
{
    struct rlimit limit;
    pthread_mutex_lock(&limit_lock);
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t first = limit.rlim_cur < limit.rlim_max ? limit.rlim_cur : limit.rlim_cur / 2;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    int moved = fcntl(file, F_DUPFD_CLOEXEC, (int)MIN(first, FIRST_DESCRIPTOR_MAX));
    setrlimit(RLIMIT_NOFILE, &limit);
    pthread_mutex_unlock(&limit_lock);
    close(file);
    return moved;
}

/* What PAPI calls in place of syscall. */
static long call_system(long number, long a, long b, long c, long d, long e, long f)
{
    long result = syscall(number, a, b, c, d, e, f);
    bool is_ours = number == SYS_perf_event_open && this_thread.place == THREAD_IN_RECORDER;
    return is_ours && result >= 0 ? move_out_of_the_way((int)result) : result;
}

static void give_way(void)
{
    __atomic_store_n(&program_has_papi, true, __ATOMIC_RELAXED);
    complain_once(name_count, "the program uses PAPI itself");
}

bool counting_start(void)
{
    const char *list = getenv(RAW_ENV_EVENTS);
    if (!list)
        return false;
    for (char *rest = strdup(list); rest && name_count < RAW_COUNTERS_MAX;)
        names[name_count++] = strsep(&rest, ",");
    if (dlsym(RTLD_NEXT, "PAPI_library_init")) {
        give_way();
        return false;
    }
    void *module = recorder_load(PAPI_MODULE_FILE);
    papi = module ? dlsym(module, PAPI_MODULE_SYMBOL) : NULL;
    if (!papi) {
        complain_once(name_count, dlerror());
        return false;
    }
    LoadedObject library;
    if (object_find((uintptr_t)dlsym(module, "PAPI_library_init"), &library))
        object_redirect(&library, "syscall", call_system);
    start_papi();
    return papi;
}

void counting_restart_in_child(void)
{
    limit_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (papi && !program_has_papi)
        start_papi();
}

static PapiSet *start_set(Stream *stream)
{
    PapiSet *set = papi->set_new();
    if (!set)
        return NULL;
    int added = 0;
    for (int i = 0; i < name_count; i++) {
        PapiEvent event;
        const char *fault = papi->set_add(set, names[i], &event);
        if (fault)
            complain_once(i, fault);
        else
            stream_add_text(stream, RAW_COUNTER, &(int64_t){event.preset}, 1, event.label);
        added += !fault;
    }
    const char *fault = added ? papi->set_start(set) : NULL;
    if (added && !fault)
        return set;
    if (fault)
        complain_once(name_count, fault);
    papi->set_free(set);
    return NULL;
}

/* PAPI reads and closes files, where a thread could be cancelled. */
static int forbid_cancelling(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

void counting_start_thread(Stream *stream)
{
    int cancel_state = forbid_cancelling();
    this_thread.counters = papi && !program_has_papi ? start_set(stream) : NULL;
    pthread_setcancelstate(cancel_state, NULL);
}

void counting_add_reading(Stream *stream)
{
    int saved_errno = errno, cancel_state = forbid_cancelling();
    int64_t counts[RAW_COUNTERS_MAX];
    int count = papi->set_read(this_thread.counters, counts);
    if (count > 0)
        stream_add(stream, RAW_READING, counts, count);
    else
        complain_once(name_count, "the counters cannot be read; does another tool hold them?");
    if (__atomic_load_n(&program_has_papi, __ATOMIC_RELAXED)) {
        papi->set_stop(this_thread.counters);
        this_thread.counters = NULL;
    }
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

void counting_end_thread(void)
{
    int cancel_state = forbid_cancelling();
    if (this_thread.counters)
        papi->set_free(this_thread.counters);
    this_thread.counters = NULL;
    pthread_setcancelstate(cancel_state, NULL);
}

/* For a program that loads PAPI later. Its other threads stop our counters at their next reading.
 */
EXPORTED int start_programs_papi(int version) __asm__("PAPI_library_init");

int start_programs_papi(int version)
{
    uintptr_t caller = (uintptr_t)__builtin_return_address(0);
    if (papi && recorder_enter()) {
        give_way();
        counting_end_thread();
        recorder_leave();
    }
    typeof(start_programs_papi) *start = definition_find("PAPI_library_init", caller).function;
    return start(version);
}
