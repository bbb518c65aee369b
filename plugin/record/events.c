#include "record/events.h"

#include "base/paths.h"
#include "base/textfile.h"

#include <dlfcn.h>
#include <string.h>

/* A program defines these as it runs, so nobody knows them before. */
#define SOFTWARE_DEFINED "sde:::"

const PapiModule *events_open_papi(GError **error)
{
#ifdef HAVE_PAPI
    g_autofree char *path = paths_library(PAPI_MODULE_FILE);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const PapiModule *papi = library ? dlsym(library, PAPI_MODULE_SYMBOL) : NULL;
    const char *fault = papi ? papi->start() : dlerror();
    if (!fault)
        return papi;
    fail(error, "PAPI does not start: %s", fault);
#else
    fail(error, "PAPI is not in this build: install it and build again");
#endif
    return NULL;
}

bool events_find_cpu(const GPtrArray *families, const char *name, CpuChoice *choice, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        for (guint j = 0; j < family->cpus->len; j++) {
            *choice = (CpuChoice){family, family->cpus->pdata[j]};
            if (g_ascii_strcasecmp(choice->cpu->name, name) == 0)
                return true;
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", choice->cpu->name);
        }
    }
    return fail_usage(error, "there is no CPU '%s'; --cpu takes %s", name, names->str);
}

static const CpuAdvice *find_by_pmu(const Family *family, const PapiModule *papi)
{
    for (guint i = 0; i < family->cpus->len; i++) {
        const CpuAdvice *cpu = family->cpus->pdata[i];
        for (char **pmu = cpu->pmus; *pmu; pmu++)
            if (papi->has_pmu(*pmu))
                return cpu;
    }
    return NULL;
}

/* For a CPU that is newer than the files: the last whose first counter PAPI knows. */
static const CpuAdvice *find_by_counter(const Family *family, const PapiModule *papi)
{
    for (guint i = family->cpus->len; i-- > 0;) {
        const CpuAdvice *cpu = family->cpus->pdata[i];
        char **names = cpu->sets->len ? cpu->sets->pdata[0] : NULL;
        if (names && names[0] && !papi->check_name(names[0]))
            return cpu;
    }
    return NULL;
}

bool events_detect_cpu(const GPtrArray *families, const PapiModule *papi, CpuChoice *choice,
                       GError **error)
{
    for (guint i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        *choice = (CpuChoice){family, find_by_pmu(family, papi)};
        if (choice->cpu || (choice->cpu = find_by_counter(family, papi)))
            return true;
    }
    return fail(error, "PAPI knows no floating-point counter of this CPU");
}

/* Why the names cannot be counted together, or NULL. `culprit` is the first that fails. */
static const char *try_set(const PapiModule *papi, char *const *names, guint count, guint *culprit)
{
    PapiSet *set = papi->set_new();
    const char *fault = set ? NULL : "PAPI cannot make a set";
    *culprit = 0;
    for (guint i = 0; i < count && !fault; i++) {
        PapiEvent event;
        *culprit = i;
        if (!g_str_has_prefix(names[i], SOFTWARE_DEFINED))
            fault = papi->set_add(set, names[i], &event);
    }
    fault = fault ? fault : papi->set_start(set);
    if (set)
        papi->set_free(set);
    return fault;
}

static bool add_if_it_fits(const PapiModule *papi, GPtrArray *set, char *name)
{
    guint culprit;
    g_ptr_array_add(set, name);
    if (!try_set(papi, (char **)set->pdata, set->len, &culprit))
        return true;
    g_ptr_array_set_size(set, (int)set->len - 1);
    return false;
}

GPtrArray *events_pack(const Job *job, const PapiModule *papi, char *const *names)
{
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (guint culprit; *names; names++) {
        const char *fault = try_set(papi, names, 1, &culprit);
        if (fault)
            job_note(job, "%s is left out: %s", *names, fault);
        else
            g_ptr_array_add(left, *names);
    }
    while (left->len > 0) {
        g_autoptr(GPtrArray) set = g_ptr_array_new();
        g_ptr_array_add(set, g_ptr_array_remove_index(left, 0));
        for (guint i = 0; i < left->len;) {
            if (add_if_it_fits(papi, set, left->pdata[i]))
                g_ptr_array_remove_index(left, i);
            else
                i++;
        }
        g_ptr_array_add(set, NULL);
        g_ptr_array_add(sets, g_strdupv((char **)set->pdata));
    }
    return sets;
}

static bool check_asked(char **names, GError **error)
{
    guint count = g_strv_length(names), culprit;
    if (count == 0 || count > RAW_COUNTERS_MAX)
        return fail_usage(error, "--events takes from 1 to %d names, or none", RAW_COUNTERS_MAX);
    const PapiModule *papi = events_open_papi(error);
    if (!papi)
        return false;
    for (guint i = 0; i < count; i++) {
        if (g_strv_contains((const char *const *)names + i + 1, names[i]))
            return fail_usage(error, "--events has %s twice", names[i]);
        if (!g_str_has_prefix(names[i], SOFTWARE_DEFINED) && papi->check_name(names[i]))
            return fail_usage(error,
                              "PAPI has no event '%s' here; papi_avail and "
                              "papi_native_avail list those that it has",
                              names[i]);
    }
    const char *fault = try_set(papi, names, count, &culprit);
    if (!fault)
        return true;
    const char *cpu_fault = papi->check_cpu();
    if (cpu_fault)
        return fail(error, "%s cannot be counted, for want of CPU counters: %s", names[culprit],
                    cpu_fault);
    return fail(error, "%s cannot be counted%s: %s", names[culprit],
                culprit ? " together with the events before it" : "", fault);
}

char *events_for_roofline(Job *job, const PapiModule *papi, bool speaks, GError **error)
{
    const char *fault = papi->check_cpu();
    if (fault) {
        fail(error, "%s", fault);
        return NULL;
    }
    g_autoptr(GPtrArray) families = families_load(job, error);
    CpuChoice choice;
    if (!families || !events_detect_cpu(families, papi, &choice, error))
        return NULL;
    /* From the end, where the loads and stores are: without them there is no intensity. */
    g_autoptr(GPtrArray) set = g_ptr_array_new();
    char **names = choice.cpu->sets->len ? choice.cpu->sets->pdata[0] : (char *[]){NULL};
    for (guint i = g_strv_length(names); i-- > 0;)
        if (!add_if_it_fits(papi, set, names[i]) && speaks)
            job_note(job, "%s does not fit in this CPU's counters; --events chooses others",
                     names[i]);
    if (set->len == 0) {
        fail(error, "none of the roofline's can be counted");
        return NULL;
    }
    g_ptr_array_add(set, NULL);
    return g_strjoinv(",", (char **)set->pdata);
}

bool events_choose(Job *job, const char *asked, bool speaks, char **events, GError **error)
{
    *events = NULL;
    if (asked && strcmp(asked, "none") == 0)
        return true;
    if (asked) {
        g_auto(GStrv) names = text_split_words(asked);
        *events = g_strjoinv(",", names);
        return check_asked(names, error);
    }
    g_autoptr(GError) cause = NULL;
    const PapiModule *papi = events_open_papi(&cause);
    *events = papi ? events_for_roofline(job, papi, speaks, &cause) : NULL;
    if (cause && speaks)
        job_note(job, "no CPU counters (%s): going on with library calls and software counts",
                 cause->message);
    return true;
}
