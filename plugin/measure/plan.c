/* From the user's choices to a survey. */
#include "measure/survey.h"

#include <string.h>

enum {
    ROUNDS_MAX = 1000,
};

static const char default_ratios[] = "1:0,4:1,2:1,1:1,0:1";

static char **split_list(const char *list)
{
    g_autofree char *lower = g_ascii_strdown(list, -1);
    /* An empty list has one empty word, which is then refused like any unknown one. */
    char **words = *list ? g_strsplit(lower, ",", -1) : g_strdupv((char *[]){"", NULL});
    for (char **word = words; *word; word++)
        g_strstrip(*word);
    return words;
}

/* Clears `keep[i]` unless `list` has `names[i]`. */
static bool keep_listed(const char *option, const char *list, const char *const *names, bool *keep,
                        GError **error)
{
    if (!list)
        return true;
    g_auto(GStrv) words = split_list(list);
    g_autoptr(GString) offer = g_string_new(NULL);
    for (size_t i = 0; names[i]; i++) {
        keep[i] &= g_strv_contains((const char *const *)words, names[i]);
        if (!strstr(offer->str, names[i]))
            g_string_append_printf(offer, "%s%s", i ? ", " : "", names[i]);
    }
    for (char **word = words; *word; word++)
        if (!g_strv_contains(names, *word))
            return fail_usage(error, "%s: cannot measure '%s' here; choose from %s", option, *word,
                              offer->str);
    return true;
}

static bool choose_forms(Survey *survey, const SurveyChoices *choices, GError **error)
{
    size_t count = kernel_list_forms(survey->forms);
    if (count == 0)
        return fail(error, "roofs can be measured only on x86-64 and AArch64");
    const char *isas[KERNEL_FORMS_MAX + 1] = {NULL}, *precisions[KERNEL_FORMS_MAX + 1] = {NULL};
    bool keep[KERNEL_FORMS_MAX];
    for (size_t i = 0; i < count; i++) {
        isas[i] = survey->forms[i].isa;
        precisions[i] = survey->forms[i].precision;
        keep[i] = true;
    }
    if (!keep_listed("--isa", choices->isas, isas, keep, error) ||
        !keep_listed("--precision", choices->precisions, precisions, keep, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (keep[i])
            survey->forms[survey->form_count++] = survey->forms[i];
    return true;
}

static bool choose_ratios(Survey *survey, const char *list, GError **error)
{
    g_auto(GStrv) names = g_new0(char *, KERNEL_RATIO_COUNT + 1);
    for (size_t i = 0; i < KERNEL_RATIO_COUNT; i++) {
        names[i] = g_strdup_printf("%d:%d", kernel_ratios[i].loads, kernel_ratios[i].stores);
        survey->ratios[i] = true;
    }
    return keep_listed("--load-store", list ? list : default_ratios, (const char *const *)names,
                       survey->ratios, error);
}

static bool choose_threads(Survey *survey, const Host *host, const char *list, GError **error)
{
    g_auto(GStrv) words = split_list(list ? list : "1,cores");
    g_autofree bool *wanted = g_new0(bool, host->cpu_count + 1);
    for (char **word = words; *word; word++) {
        guint64 count = (guint64)host->core_count;
        if (strcmp(*word, "cores") != 0 &&
            !g_ascii_string_to_unsigned(*word, 10, 1, (guint64)host->cpu_count, &count, NULL))
            return fail_usage(error,
                              "--threads: '%s' is neither 'cores' nor a number from 1 to %d, the "
                              "CPUs that this process may use",
                              *word, host->cpu_count);
        wanted[count] = true;
    }
    for (int count = 1; count <= host->cpu_count; count++)
        if (wanted[count])
            g_array_append_val(survey->thread_counts, count);
    return true;
}

Survey *survey_plan(const Host *host, const SurveyChoices *choices, GError **error)
{
    g_autoptr(Survey) survey = g_new0(Survey, 1);
    survey->thread_counts = g_array_new(FALSE, FALSE, sizeof(int));
    survey->rounds = choices->rounds;
    bool ok = (choices->rounds >= 1 && choices->rounds <= ROUNDS_MAX) ||
              fail_usage(error, "--rounds takes a number from 1 to %d", ROUNDS_MAX);
    ok = ok && choose_forms(survey, choices, error) &&
         choose_ratios(survey, choices->ratios, error) &&
         choose_threads(survey, host, choices->threads, error);
    return ok ? g_steal_pointer(&survey) : NULL;
}

void survey_free(Survey *survey)
{
    g_array_unref(survey->thread_counts);
    g_free(survey);
}
