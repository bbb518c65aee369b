/* PAPI is played by a Skylake with SMT: four counters, and no 512-bit instructions to count. */
#include "record/events.h"

#include "base/textfile.h"
#include "fixture.h"

struct PapiSet {
    int count;
};

static const char *succeed(void)
{
    return NULL;
}

static bool has_pmu(const char *name)
{
    return strcmp(name, "skl") == 0;
}

static const char *check_name(const char *name)
{
    return strstr(name, "512B") ? "no such event" : NULL;
}

static PapiSet *set_new(void)
{
    return g_new0(PapiSet, 1);
}

static const char *set_add(PapiSet *set, const char *name, PapiEvent *event)
{
    (void)event;
    set->count += !g_str_has_prefix(name, "PAPI_TOT_"); /* which have counters of their own */
    return check_name(name);
}

/* As with the real one, a set that is too large may fail only as it starts. */
static const char *set_start(PapiSet *set)
{
    return set->count > 4 ? "too many" : NULL;
}

static void set_free(PapiSet *set)
{
    g_free(set);
}

static const PapiModule skylake = {succeed, succeed, has_pmu,   check_name,
                                   set_new, set_add, set_start, .set_free = set_free};

static void assert_detected(const PapiModule *papi, const char *name)
{
    g_autoptr(GPtrArray) families = families_load(fixture_job(), 1, NULL);
    CpuChoice choice;
    assert_ok(events_detect_cpu(families, papi, &choice, &error));
    cr_assert_str_eq(choice.cpu->name, name);
}

static bool has_no_known_pmu(const char *name)
{
    return !name;
}

static const char *start_any(G_GNUC_UNUSED PapiSet *set)
{
    return NULL;
}

static const char *knows_no_presets(const char *name)
{
    return g_str_has_prefix(name, "PAPI_") ? "no such event" : NULL;
}

Test(papi_events, know_a_cpu_by_its_pmu_and_by_how_many_counters_it_has)
{
    assert_detected(&skylake, "skylake");
    PapiModule without_smt = skylake;
    without_smt.set_start = start_any;
    assert_detected(&without_smt, "skylake-no-smt");
}

Test(papi_events, never_take_an_unknown_cpu_for_another)
{
    PapiModule newer = skylake;
    newer.has_pmu = has_no_known_pmu;
    assert_detected(&newer, "generic");
    newer.check_name = knows_no_presets;
    g_autoptr(GPtrArray) families = families_load(fixture_job(), 1, NULL);
    CpuChoice choice;
    assert_fails(events_detect_cpu(families, &newer, &choice, &error), "this CPU is not known");
}

Test(papi_events, are_packed_into_sets_that_fit)
{
    g_auto(GStrv) names =
        text_split_words("A_INST_RETIRED:1, A_INST_RETIRED:512B A_INST_RETIRED:2\n"
                         "A_INST_RETIRED:3,A_INST_RETIRED:4,A_INST_RETIRED:5");
    g_autoptr(GPtrArray) sets = events_pack(fixture_job(), &skylake, names);
    cr_assert_eq(sets->len, 2);
    cr_assert_eq(g_strv_length(sets->pdata[0]), 4);
    g_autofree char *rest = g_strjoinv(",", sets->pdata[1]);
    cr_assert_str_eq(rest, "A_INST_RETIRED:5");
}

Test(papi_events, for_a_recording_keep_the_loads_and_stores)
{
    g_autofree char *events = events_for_roofline(fixture_job(), &skylake, false, NULL);
    cr_assert_str_eq(events, "MEM_INST_RETIRED:ALL_LOADS,MEM_INST_RETIRED:ALL_STORES,"
                             "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE,"
                             "FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE,PAPI_TOT_INS,PAPI_TOT_CYC");
}
