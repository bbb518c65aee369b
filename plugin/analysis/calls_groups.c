#include "analysis/calls_groups.h"

#include <math.h>
#include <string.h>

static void free_group(void *group)
{
    g_free(((CallGroup *)group)->key);
    g_free(group);
}

CallTotal call_use_finished(const CallUse *use)
{
    const CallTotal *all = &use->totals[CALLS_ALL], *cut = &use->totals[CALLS_CUT_SHORT];
    return (CallTotal){all->calls - cut->calls, all->time_ns - cut->time_ns};
}

static void add_use(CallGroup *group, const CallUse *use)
{
    for (CallView view = 0; view < CALLS_VIEW_COUNT; view++)
        call_total_add(&group->totals[view], use->totals[view]);
    group->self_ns += use->self_ns;
    if (!isnan(use->flops)) {
        group->flops += use->flops * call_use_finished(use).calls;
        group->counted_ns += call_use_finished(use).time_ns;
    }
}

static int compare_groups(const void *first, const void *second, void *view)
{
    const CallGroup *a = *(CallGroup *const *)first, *b = *(CallGroup *const *)second;
    double longer_ns = b->totals[*(CallView *)view].time_ns - a->totals[*(CallView *)view].time_ns;
    return longer_ns != 0 ? (longer_ns > 0) - (longer_ns < 0) : strcmp(a->key, b->key);
}

GPtrArray *calls_group(const Calls *calls, CallKey key, CallView view)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < calls->uses->len; i++) {
        const CallUse *use = calls->uses->pdata[i];
        g_autofree char *name = key(use);
        CallGroup *group = name ? g_hash_table_lookup(by_key, name) : NULL;
        if (name && !group) {
            group = g_new(CallGroup, 1);
            *group = (CallGroup){g_steal_pointer(&name), use};
            g_hash_table_insert(by_key, group->key, group);
            g_ptr_array_add(groups, group);
        }
        if (group)
            add_use(group, use);
    }
    for (guint i = groups->len; i-- > 0;)
        if (((const CallGroup *)groups->pdata[i])->totals[view].calls == 0)
            g_ptr_array_remove_index_fast(groups, i);
    g_ptr_array_sort_with_data(groups, compare_groups, &view);
    return groups;
}

char *call_key_blas_kind(const CallUse *use)
{
    const char *precision = use->precision == 's'   ? "single"
                            : use->precision == 'd' ? "double"
                            : use->precision == 'c' ? "single complex"
                            : use->precision == 'z' ? "double complex"
                                                    : "other";
    return use->level == '-' ? NULL : g_strdup_printf("%c %s", use->level, precision);
}

bool call_use_gemm_classes(const CallUse *use, int classes[GEMM_SIZES])
{
    static const char *const names[GEMM_SIZES] = {"m", "n", "k"};
    if (use->level != '3' || !g_str_has_prefix(use->stem, "gemm"))
        return false;
    for (int i = 0; i < GEMM_SIZES; i++) {
        const char *text = call_use_argument(use, names[i]);
        int64_t size = text ? g_ascii_strtoll(text, NULL, 10) : 0;
        classes[i] = size > 1 ? MIN(63 - __builtin_clzll((uint64_t)size), GEMM_CLASS_MAX) : 0;
    }
    return true;
}

char *call_key_gemm_transposes(const CallUse *use)
{
    int classes[GEMM_SIZES];
    const char *a = call_use_argument(use, "transa"), *b = call_use_argument(use, "transb");
    if (!a || !b || !call_use_gemm_classes(use, classes))
        return NULL;
    const char *name =
        use->routine + (g_str_has_prefix(use->routine, "cblas_") ? strlen("cblas_") : 0);
    return g_strdup_printf("%s %c%c", name, *a ? *a : '?', *b ? *b : '?');
}
