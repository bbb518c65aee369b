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
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        for (guint j = 0; j < family->cpus->len; j++) {
            *choice = (CpuChoice){family, family->cpus->pdata[j]};
            if (g_ascii_strcasecmp(choice->cpu->name, name) == 0 ||
                g_strv_contains((const char *const *)choice->cpu->also, lower))
                return true;
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", choice->cpu->name);
        }
    }
    return fail_usage(error, "there is no CPU '%s'; --cpu takes %s", name, names->str);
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

/* Whether all of a set that this CPU has can be counted at once. */
static bool fits(const PapiModule *papi, char *const *names)
{
    g_autoptr(GPtrArray) set = g_ptr_array_new();
    for (; *names; names++)
        if (!papi->check_name(*names) && !add_if_it_fits(papi, set, *names))
            return false;
    return true;
}

static bool has_pmu(const CpuAdvice *cpu, const PapiModule *papi)
{
    for (char **pmu = cpu->pmus; *pmu; pmu++)
        if (papi->has_pmu(*pmu))
            return true;
    return false;
}

bool events_detect_cpu(const GPtrArray *families, const PapiModule *papi, CpuChoice *choice,
                       GError **error)
{
    CpuChoice unknown = {0};
    *choice = unknown;
    for (guint i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        for (guint j = 0; j < family->cpus->len; j++) {
            const CpuAdvice *cpu = family->cpus->pdata[j];
            if (cpu->sets->len == 0)
                continue;
            if (!unknown.cpu && g_strv_contains((const char *const *)cpu->pmus, "*"))
                unknown = (CpuChoice){family, cpu};
            if (!has_pmu(cpu, papi))
                continue;
            /* One CPU may have several entries, for ever fewer counters. */
            *choice = (CpuChoice){family, cpu};
            if (fits(papi, cpu->sets->pdata[0]))
                return true;
        }
        if (choice->cpu)
            return true;
    }
    *choice = unknown;
    return (unknown.cpu && !papi->check_cpu() &&
            !papi->check_name(*(char **)unknown.cpu->sets->pdata[0])) ||
           fail(error, "this CPU is not known, and PAPI has no presets for it");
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

/* Adds either the loads and stores of all the advised sets or the rest, as far as they fit. */
static void add_advised(const Job *job, const PapiModule *papi, const GPtrArray *families,
                        const CpuAdvice *cpu, bool of_moves, bool speaks, GPtrArray *set)
{
    for (guint i = 0; i < cpu->sets->len; i++)
        for (char **name = cpu->sets->pdata[i]; *name; name++) {
            const Family *family;
            const CounterRule *rule = families_find_rule(families, *name, &family);
            if ((rule && rule->terms[TERM_MOVES] > 0) != of_moves || papi->check_name(*name) ||
                g_ptr_array_find_with_equal_func(set, *name, g_str_equal, NULL))
                continue;
            if (!add_if_it_fits(papi, set, *name) && speaks && i == 0)
                job_note(job, "%s does not fit in this CPU's counters; --events chooses others",
                         *name);
        }
}

char *events_for_roofline(Job *job, const PapiModule *papi, bool speaks, GError **error)
{
    const char *fault = papi->check_cpu();
    if (fault) {
        fail(error, "%s", fault);
        return NULL;
    }
    g_autoptr(GPtrArray) families = families_load(job, 1, error);
    CpuChoice choice;
    if (!families || !events_detect_cpu(families, papi, &choice, error))
        return NULL;
    /* Loads and stores go first: without them there is no intensity. */
    g_autoptr(GPtrArray) set = g_ptr_array_new();
    add_advised(job, papi, families, choice.cpu, true, speaks, set);
    add_advised(job, papi, families, choice.cpu, false, speaks, set);
    if (set->len == 0) {
        fail(error, "none of the roofline's can be counted");
        return NULL;
    }
    g_ptr_array_add(set, NULL);
    return g_strjoinv(",", (char **)set->pdata);
}

bool events_choose(Job *job, const char *asked, bool speaks, char **events, GError **lack,
                   GError **error)
{
    *events = NULL;
    if (asked && strcmp(asked, "none") == 0)
        return true;
    if (asked) {
        g_auto(GStrv) names = text_split_words(asked);
        *events = g_strjoinv(",", names);
        return check_asked(names, error);
    }
    const PapiModule *papi = events_open_papi(lack);
    *events = papi ? events_for_roofline(job, papi, speaks, lack) : NULL;
    return true;
}
