#include "report/profile_report.h"

#include "base/escape.h"
#include "base/print.h"
#include "base/quantity.h"
#include "base/sort.h"
#include "report/counters_text.h"
#include "run/names.h"

enum {
    SHOWN_NAME_CHARACTERS = 60
};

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

static Table *start_table(const Profile *profile, bool has_ipc, bool shows_counters)
{
    const Grouping *grouping = &profile->selection->grouping;
    bool has_threads = profile->tree.entries.at[TREE_ROOT].thread_count > 1;
    const TableColumn leading[] = {
        {"name", NULL, CELL_TEXT},
        {NULL, grouping->title, CELL_TEXT},
        {"calls",
         grouping_is_sampled(grouping)       ? "samples"
         : grouping->rule == GROUP_BY_THREAD ? NULL
                                             : "calls",
         CELL_COUNT},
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
        const char *name = g_array_index(profile->counters, ProfileCounter, i).name;
        TableColumn column = {name, shows_counters ? name : NULL, CELL_COUNT};
        g_array_append_val(columns, column);
    }
    TableColumn running = {"running_s",
                           grouping->is_not_running || grouping->is_of_gpus ? NULL : "Running",
                           CELL_SECONDS};
    g_array_append_val(columns, running);
    return table_new((const TableColumn *)columns->data, columns->len);
}

static double count_of(const ProfileCounter *counter, size_t entry)
{
    return counter && counter->counts ? counter->counts[entry] : NAN;
}

static void add_row(Table *table, const Profile *profile, size_t number, double whole_ns,
                    double ipc)
{
    const CallTree *tree = &profile->tree;
    const Grouping *grouping = &profile->selection->grouping;
    const TreeEntry *entry = &tree->entries.at[number];
    g_autofree char *name = grouping_region_name(grouping, entry->region);
    g_autofree char *shown = name_shortened(name, SHOWN_NAME_CHARACTERS);
    double exclusive_ns = (double)entry->exclusive_ns;
    double mean_ns = exclusive_ns / tree->entries.at[TREE_ROOT].thread_count;
    bool is_thread = grouping->rule == GROUP_BY_THREAD;
    char busiest[THREAD_NAME_BYTES];
    *header_print_thread(profile->trace->header, busiest, entry->busiest_thread, '.') = '\0';
    table_add_text(table, name);
    table_add_shortened(table, shown, name);
    table_add_number(table, is_thread || region_is_unnamed(grouping, entry->region)
                                ? NAN
                                : (double)entry->calls);
    table_add_number(table, (double)entry->inclusive_ns / 1e9);
    table_add_number(table, exclusive_ns / 1e9);
    table_add_number(table, exclusive_ns / whole_ns);
    table_add_number(table, is_thread ? 1 : entry->thread_count);
    table_add_number(table, is_thread ? NAN : (double)entry->busiest_ns / mean_ns);
    table_add_text(table, exclusive_ns > 0 ? busiest : NULL);
    table_add_number(table, isfinite(ipc) ? ipc : NAN);
    for (guint i = 0; i < profile->counters->len; i++)
        table_add_number(table,
                         count_of(&g_array_index(profile->counters, ProfileCounter, i), number));
    table_add_number(table, profile->running_ns[number] / 1e9);
}

Table *profile_table(const Profile *profile, bool shows_counters, size_t rows_max)
{
    const CallTree *tree = &profile->tree;
    pool_auto Place *order = pool_array(tree->pool, Place, tree->entries.count);
    size_t count = 0;
    for (size_t i = 0; i < tree->entries.count; i++)
        if (tree->entries.at[i].inclusive_ns > 0 || tree->entries.at[i].calls > 0)
            order[count++] = (Place){-tree->entries.at[i].exclusive_ns, i};
    sort_by_time(tree->pool, order, count, sizeof *order);

    const ProfileCounter *instructions = profile_find_counter(profile, AMOUNT_INSTRUCTIONS);
    const ProfileCounter *cycles = profile_find_counter(profile, AMOUNT_CYCLES);
    double whole_ns = (double)total_ns(tree);
    Table *table = start_table(profile, instructions && cycles, shows_counters);
    for (size_t i = 0; i < MIN(count, rows_max); i++)
        add_row(table, profile, order[i].entry, whole_ns,
                count_of(instructions, order[i].entry) / count_of(cycles, order[i].entry));
    table_count_unshown(table, count - MIN(count, rows_max));
    return table;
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
    if (profile->is_estimate)
        facts_add(facts, "Counters", "estimated, as each was measured for only part of the time");
    counters_add_garbage_fact(facts, profile->states->run);
    return facts;
}

/* Each name, ready to be a frame. */
static GPtrArray *list_frames(const Profile *profile)
{
    GPtrArray *frames = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < profile->tree.entries.count; i++) {
        g_autofree char *name =
            grouping_region_name(&profile->selection->grouping, profile->tree.entries.at[i].region);
        GString *frame = g_string_new(NULL);
        escape_plain(frame, g_strdelimit(name, ";", ','));
        g_ptr_array_add(frames, g_string_free(g_string_append_c(frame, ';'), FALSE));
    }
    return frames;
}

void profile_write_folded(const Profile *profile, GString *out)
{
    const CallTree *tree = &profile->tree;
    g_autoptr(GPtrArray) frames = list_frames(profile);
    pool_auto uint32_t *stack = pool_array(tree->pool, uint32_t, tree->nodes.count);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        if (tree->nodes.at[i].exclusive_ns == 0)
            continue;
        size_t depth = 0;
        for (uint32_t node = i; depth == 0 || node != TREE_ROOT; node = tree->nodes.at[node].parent)
            stack[depth++] = node;
        while (depth > 0)
            g_string_append(out, frames->pdata[tree->nodes.at[stack[--depth]].entry]);
        out->str[out->len - 1] = ' ';
        text_print(out, print_i64, tree->nodes.at[i].exclusive_ns);
        g_string_append_c(out, '\n');
    }
}
