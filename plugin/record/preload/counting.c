#include "record/preload/counting.h"

#include "record/papi/module.h"
#include "record/preload/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const PapiModule *papi;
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

bool counting_start(void)
{
    const char *list = getenv(RAW_ENV_EVENTS);
    if (!list)
        return false;
    for (char *rest = strdup(list); rest && name_count < RAW_COUNTERS_MAX;)
        names[name_count++] = strsep(&rest, ",");
    void *library = recorder_load(PAPI_MODULE_FILE);
    papi = library ? dlsym(library, PAPI_MODULE_SYMBOL) : NULL;
    if (papi)
        start_papi();
    else
        complain_once(name_count, dlerror());
    return papi;
}

void counting_restart_in_child(void)
{
    if (papi)
        start_papi();
}

PapiSet *counting_start_thread(Stream *stream)
{
    PapiSet *set = papi ? papi->set_new() : NULL;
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

void counting_add_reading(Stream *stream, PapiSet *set)
{
    int saved_errno = errno;
    int64_t counts[RAW_COUNTERS_MAX];
    int count = papi->set_read(set, counts);
    if (count > 0)
        stream_add(stream, RAW_READING, counts, count);
    else
        complain_once(name_count, "the counters cannot be read; does another tool hold them?");
    errno = saved_errno;
}

void counting_end_thread(PapiSet *set)
{
    if (set)
        papi->set_free(set);
}
