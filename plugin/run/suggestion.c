#include "run/suggestion.h"

#include "base/escape.h"
#include "run/extrae.h"
#include "trace/pcf_list.h"

#include <inttypes.h>
#include <string.h>

enum {
    SUGGESTIONS_MAX = 3,
};

typedef struct {
    const PcfType *type;
    int fit;
    unsigned value_count;
} RankedType;

/* 2 for a word that names a part of a program, 1 for a label that holds one, and else 0. */
static int label_fit(const char *label)
{
    static const char *const words[] = {"task", "function", "region", "phase", "range", "kernel"};
    g_autofree char *lower = g_ascii_strdown(label, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(lower, words[i]))
            return strcmp(lower, words[i]) == 0 ? 2 : 1;
    return 0;
}

static int compare_candidates(const void *a, const void *b)
{
    const RankedType *left = a, *right = b;
    if (left->fit != right->fit)
        return right->fit - left->fit;
    return (left->value_count < right->value_count) - (left->value_count > right->value_count);
}

/* The types that have events and names for their values, other than the tracer's own and MPI's. */
static GArray *list_candidates(const Trace *trace)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(RankedType));
    for (unsigned i = 0; i < trace->pcf->types->len; i++) {
        const PcfType *type = trace->pcf->types->pdata[i];
        if (!trace_has_type(trace, type->type) || !pcf_has_values(type) ||
            (type->type >= EVENT_APPLICATION && type->type < EVENT_OPENMP_PARALLEL) ||
            (type->type >= EVENT_FIRST_OWN && type->type <= EVENT_LAST_OWN))
            continue;
        g_autoptr(GArray) values = pcf_list_values(type);
        RankedType candidate = {type, label_fit(type->label), values->len};
        if (g_array_index(values, PcfLabel, values->len - 1).number > 0)
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

char *grouping_suggest(const Trace *trace)
{
    g_autoptr(GArray) candidates = list_candidates(trace);
    unsigned count = MIN(candidates->len, SUGGESTIONS_MAX);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        const PcfType *type = g_array_index(candidates, RankedType, i).type;
        g_string_append_printf(text, "%s--by %" PRId64 " (",
                               i == 0          ? ""
                               : i + 1 < count ? ", "
                                               : " or ",
                               type->type);
        escape_plain(text, type->label);
        g_string_append_c(text, ')');
    }
    return g_string_free(text, count == 0);
}
