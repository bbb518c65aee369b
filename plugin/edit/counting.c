#include "edit/counting.h"

#include "edit/settings.h"

#include <string.h>

typedef struct {
    Counting *counting;
    GArray *listed; /* <events> */
    bool has_new_lists;
} ParsedSettings;

/* "50000001;50000003:3,10" */
static bool read_list(const XmlElement *node, GArray *rules, GError **error)
{
    g_auto(GStrv) items = setting_split(node->text, ";");
    g_array_set_size(rules, 0);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) halves = g_strsplit(*item, ":", 2);
        EventRule *rule = rules_add(rules);
        if (!setting_parse_range(node, halves[0], &rule->types, error) ||
            (halves[1] && !setting_parse_numbers(node, halves[1], rule->values, error)))
            return false;
    }
    return true;
}

static bool read_events(const XmlElement *node, void *data, GError **error)
{
    ParsedSettings *reading = data;
    if (xml_is(node, "events"))
        return read_list(node, reading->listed, error);
    reading->has_new_lists = true;
    Counting *counting = reading->counting;
    return read_list(node, xml_is(node, "accum_events") ? counting->summed : counting->counted,
                     error);
}

static bool read_kept(const XmlElement *node, void *data, GError **error)
{
    g_auto(GStrv) items = setting_split(node->text, ",;");
    for (char **item = items; *item; item++)
        if (!setting_parse_range(
                node, *item, &rules_add(((ParsedSettings *)data)->counting->kept)->types, error))
            return false;
    return true;
}

static void settle(Counting *counting, const ParsedSettings *reading, bool counts_listed)
{
    GArray **replaced = counts_listed ? &counting->counted : &counting->summed;
    if (reading->listed->len > 0) {
        g_array_unref(*replaced);
        *replaced = g_array_ref(reading->listed);
    }
    counting->is_old_form = !reading->has_new_lists;
    if (counting->summed->len == 0 && counting->counted->len == 0)
        rules_add(*replaced)->types = (TypeRange){0, INT64_MAX};
    if (counting->is_old_form && !counting->by_intervals)
        counting->summarise_bursts = counting->global_counters = false;
    counting->remove_states |= counting->summarise_bursts;
}

bool counting_read(Counting *counting, Job *job, const char *path, GError **error)
{
    *counting = (Counting){.by_intervals = true,
                           .interval = 1000000,
                           .least_burst = 1000,
                           .summed = rules_new(),
                           .counted = rules_new(),
                           .kept = rules_new()};
    bool counts_listed = true;
    const Setting range[] = {
        {"by_intervals_vs_by_states", .flag = &counting->by_intervals},
        {"sampling_interval", .number = &counting->interval},
        {"minimum_burst_time", .number = &counting->least_burst},
        {"events", .read = read_events},
        {"accum_events", .read = read_events},
        {"count_events", .read = read_events},
        {NULL},
    };
    const Setting algorithm[] = {
        {"count_events_vs_accumulate_values", .flag = &counts_listed},
        {"count_events_vs_acummulate_values", .flag = &counts_listed}, /* as Paraver ships it */
        {"remove_states", .flag = &counting->remove_states},
        {"summarize_useful_states", .flag = &counting->summarise_bursts},
        {"global_counters", .flag = &counting->global_counters},
        {"only_in_burst_counting", .flag = &counting->only_in_bursts},
        {"keep_events", .read = read_kept},
        {NULL},
    };
    const Setting settings[] = {
        {"range", .children = range}, {"algorithm", .children = algorithm}, {NULL}};
    g_autoptr(GArray) listed = rules_new();
    ParsedSettings reading = {counting, listed};
    if (!settings_read(job, path, "software_counters", settings, &reading, error))
        return false;
    settle(counting, &reading, counts_listed);
    return true;
}

void counting_clear(Counting *counting)
{
    g_clear_pointer(&counting->summed, g_array_unref);
    g_clear_pointer(&counting->counted, g_array_unref);
    g_clear_pointer(&counting->kept, g_array_unref);
}

int64_t counting_type(const Counting *counting, int64_t type, int64_t value)
{
    uint64_t folded = (uint64_t)type / 10000 + (uint64_t)type % 10000;
    return (int64_t)(counting->global_counters ? folded + 20000
                                               : (folded + 10000) * 1000 + (uint64_t)value);
}

static void add_count(GArray *legend, int64_t type, const char *label, int precision)
{
    g_autofree char *name = g_strconcat(label, "_counter", NULL);
    legend_add(legend, type, name, precision, NULL);
}

static void add_counts(GArray *legend, const Counting *counting, const PcfType *type)
{
    if (counting->global_counters) {
        add_count(legend, counting_type(counting, type->type, 0), type->label, type->precision);
        return;
    }
    g_autoptr(GArray) values = pcf_list_values(type);
    for (unsigned i = 0; i < values->len; i++) {
        const PcfLabel *value = &g_array_index(values, PcfLabel, i);
        if (value->number > 0 && rules_match(counting->counted, type->type, value->number))
            add_count(legend, counting_type(counting, type->type, value->number), value->label,
                      type->precision);
    }
}

GArray *counting_legend(const Counting *counting, const Pcf *pcf)
{
    GArray *legend = legend_new();
    if (counting->is_old_form && counting->summarise_bursts)
        legend_add(legend, COUNTING_BURST_TIME_TYPE, "Running time", 0, NULL);
    for (unsigned i = 0; i < pcf->types->len; i++) {
        const PcfType *type = pcf->types->pdata[i];
        if (rules_cover(counting->summed, type->type) != COVER_NONE)
            legend_add(legend, type->type, type->label, type->precision, NULL);
        else if (rules_cover(counting->kept, type->type) != COVER_NONE)
            legend_add(legend, type->type, type->label, type->precision, pcf_list_values(type));
        if (rules_cover(counting->counted, type->type) != COVER_NONE)
            add_counts(legend, counting, type);
    }
    return legend;
}
