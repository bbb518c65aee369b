#include "report/profile_report.h"

#include "analysis/hardware.h"
#include "base/escape.h"
#include "base/print.h"
#include "base/quantity.h"
#include "base/sort.h"

typedef struct {
    int64_t minus_exclusive_ns;
    size_t entry;
} Place;

static int64_t total_ns(const CallTree *tree)
{
    int64_t sum_ns = 0;
    for (size_t i = 0; i < tree->entries.count; i++)
        sum_ns += tree->entries.at[i].exclusive_ns;
    return sum_ns;
}

/* A hardware counter that was in only some of the sets is scaled up to all of a region's bursts. */
static double counter_scale(const Profile *profile, size_t entry, guint counter)
{
    double measured_ns = calltree_counts(&profile->tree, entry)[counter].measured_ns;
    int64_t type = g_array_index(profile->counters, Hardware, counter).type;
    if (measured_ns == 0)
        return NAN;
    return hardware_is_software(profile->trace, type)
               ? 1
               : MAX(profile->tree.entries.at[entry].burst_ns / measured_ns, 1);
}

static double counter_total(const Profile *profile, size_t entry, guint counter)
{
    return round(calltree_counts(&profile->tree, entry)[counter].count *
                 counter_scale(profile, entry, counter));
}

static double total_of_type(const Profile *profile, size_t entry, int64_t type)
{
    for (guint i = 0; i < profile->counters->len; i++)
        if (g_array_index(profile->counters, Hardware, i).type == type)
            return counter_total(profile, entry, i);
    return NAN;
}

static Table *start_table(const Profile *profile, bool has_ipc, bool shows_counters)
{
    bool is_sampled = profile->grouping.is_sampled;
    bool has_threads = profile->tree.entries.at[TREE_ROOT].thread_count > 1;
    const TableColumn leading[] = {
        {"name", profile->grouping.title, CELL_TEXT},
        {"calls", is_sampled ? "samples" : "calls", CELL_COUNT},
        {"inclusive_s", "inclusive", CELL_SECONDS},
        {"exclusive_s", "exclusive", CELL_SECONDS},
        {"share", "share", CELL_SHARE},
        {"threads", has_threads ? "threads" : NULL, CELL_COUNT},
        {"imbalance", has_threads ? "max/mean" : NULL, CELL_RATIO},
        {"busiest_thread", has_threads ? "max on" : NULL, CELL_TEXT},
        {"ipc", has_ipc ? "IPC" : NULL, CELL_RATIO},
    };
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(TableColumn));
    g_array_append_vals(columns, leading, G_N_ELEMENTS(leading));
    for (guint i = 0; i < profile->counters->len; i++) {
        const char *name = g_array_index(profile->counters, Hardware, i).name;
        TableColumn column = {name, shows_counters ? name : NULL, CELL_COUNT};
        g_array_append_val(columns, column);
    }
    return table_new((const TableColumn *)columns->data, columns->len);
}

static void add_row(Table *table, const Profile *profile, size_t number, double whole_ns,
                    double ipc)
{
    const CallTree *tree = &profile->tree;
    const TreeEntry *entry = &tree->entries.at[number];
    g_autofree char *name = profile_region_name(profile, entry->region);
    double exclusive_ns = (double)entry->exclusive_ns;
    double mean_ns = exclusive_ns / tree->entries.at[TREE_ROOT].thread_count;
    char busiest[THREAD_NAME_BYTES];
    *header_print_thread(profile->trace->header, busiest, entry->busiest_thread, '.') = '\0';
    table_add_text(table, name);
    table_add_number(table, number == TREE_ROOT ? NAN : (double)entry->calls);
    table_add_number(table, (double)entry->inclusive_ns / 1e9);
    table_add_number(table, exclusive_ns / 1e9);
    table_add_number(table, exclusive_ns / whole_ns);
    table_add_number(table, entry->thread_count);
    table_add_number(table, (double)entry->busiest_ns / mean_ns);
    table_add_text(table, exclusive_ns > 0 ? busiest : NULL);
    table_add_number(table, isfinite(ipc) ? ipc : NAN);
    for (guint i = 0; i < profile->counters->len; i++)
        table_add_number(table, counter_total(profile, number, i));
}

Table *profile_table(const Profile *profile, bool shows_counters)
{
    const CallTree *tree = &profile->tree;
    pool_auto Place *order = pool_array(tree->pool, Place, tree->entries.count);
    for (size_t i = 0; i < tree->entries.count; i++)
        order[i] = (Place){-tree->entries.at[i].exclusive_ns, i};
    sort_by_time(tree->pool, order, tree->entries.count, sizeof *order);

    int64_t instructions = hardware_instructions_type(profile->trace);
    int64_t cycles = hardware_cycles_type(profile->trace);
    double whole_ns = (double)total_ns(tree);
    Table *table = start_table(profile,
                               trace_has_type(profile->trace, instructions) &&
                                   trace_has_type(profile->trace, cycles),
                               shows_counters);
    for (size_t i = 0; i < tree->entries.count; i++) {
        size_t entry = order[i].entry;
        if (entry != TREE_ROOT || tree->entries.at[entry].exclusive_ns > 0)
            add_row(table, profile, entry, whole_ns,
                    total_of_type(profile, entry, instructions) /
                        total_of_type(profile, entry, cycles));
    }
    return table;
}

static bool has_scaled_counts(const Profile *profile)
{
    static const double scale_worth_telling = 1.01;
    for (size_t entry = 0; entry < profile->tree.entries.count; entry++)
        for (guint i = 0; i < profile->counters->len; i++)
            if (counter_scale(profile, entry, i) > scale_worth_telling)
                return true;
    return false;
}

Facts *profile_facts(const Profile *profile)
{
    Facts *facts = facts_new();
    uint32_t threads = profile->tree.entries.at[TREE_ROOT].thread_count;
    g_autofree char *time = quantity_time_text((double)total_ns(&profile->tree));
    if (threads == 1)
        facts_add(facts, "Time", "%s on 1 thread", time);
    else
        facts_add(facts, "Time", "%s, summed over %u threads", time, threads);
    if (has_scaled_counts(profile))
        facts_add(facts, "Counters", "estimated, as each was measured for only part of the time");
    return facts;
}

static void append_frame(const Profile *profile, uint32_t node, GString *out)
{
    const CallTree *tree = &profile->tree;
    g_autofree char *name =
        profile_region_name(profile, tree->entries.at[tree->nodes.at[node].entry].region);
    escape_plain(out, g_strdelimit(name, ";", ','));
    g_string_append_c(out, ';');
}

void profile_write_folded(const Profile *profile, GString *out)
{
    const CallTree *tree = &profile->tree;
    pool_auto uint32_t *stack = pool_array(tree->pool, uint32_t, tree->nodes.count);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        if (tree->nodes.at[i].exclusive_ns == 0)
            continue;
        size_t depth = 0;
        for (uint32_t node = i; depth == 0 || node != TREE_ROOT; node = tree->nodes.at[node].parent)
            stack[depth++] = node;
        while (depth > 0)
            append_frame(profile, stack[--depth], out);
        out->str[out->len - 1] = ' ';
        text_print(out, print_i64, tree->nodes.at[i].exclusive_ns);
        g_string_append_c(out, '\n');
    }
}
