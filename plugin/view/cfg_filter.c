/* The keys of a timeline's filter, and the labels that stand for event types and values. */
#include "view/cfg_parser.h"

#include "base/sort.h"

#include <math.h>
#include <string.h>

static const char *const part_names[] = {"from_obj", "to_obj",   "tag_msg",   "size_msg",
                                         "bw_msg",   "evt_type", "evt_value", NULL};

bool window_set_comparison(Parser *parser, const char *part_name, const char *name)
{
    static const char *const names[] = {"All", "None", "=", "!=", ">", "<", "[x,y]", NULL};
    int part = word_index(part_names, part_name), comparison = word_index(names, name);
    if (part < 0)
        return true;
    if (comparison < 0)
        return parser_fail(parser, "unknown %s filter '%s'", part_name, name);
    parser->window->filter.conditions[part].comparison = comparison;
    parser->cfg->needs_no_events |= part == FILTER_TYPE && comparison <= COMPARE_NONE;
    return true;
}

static bool take_labels(Parser *parser, GPtrArray *labels)
{
    uint32_t count;
    if (!take_count(parser, &count))
        return false;
    for (; count > 0; count--) {
        char *open = strchr(parser->rest, '"'), *close = open ? strchr(open + 1, '"') : NULL;
        if (!close)
            return parser_fail(parser, "expected a label in double quotes");
        *close = '\0';
        parser->rest = close + 1;
        g_ptr_array_add(labels, open + 1);
    }
    return true;
}

static bool parse_operands(Parser *parser)
{
    const char *name = take_text(parser, " \t");
    int part = word_index(part_names, name);
    if (parser->window->is_derived)
        return true;
    if (strcmp(name, "evt_type_label") == 0)
        return take_labels(parser, parser->type_labels);
    if (strcmp(name, "evt_value_label") == 0)
        return take_labels(parser, parser->value_labels);
    if (part < 0)
        return true;
    Numbers *operands = &parser->window->filter.conditions[part].operands;
    size_t known = operands->count;
    if (!take_numbers(parser, operands))
        return false;
    for (size_t i = known; part == FILTER_TYPE && i < operands->count; i++)
        if (fabs(operands->at[i]) >= 0x1p63)
            return parser_fail(parser, "%g is not an event type", operands->at[i]);
    return true;
}

/* A * stands for any text. */
static bool label_matches(const char *pattern, const char *label)
{
    const char *after_star = NULL, *retry = NULL;
    while (*label)
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = label;
        } else if (*pattern == *label) {
            pattern++;
            label++;
        } else if (after_star) {
            pattern = after_star;
            label = ++retry;
        } else {
            return false;
        }
    return pattern[strspn(pattern, "*")] == '\0';
}

static void find_types(const Pcf *pcf, const char *pattern, GArray *types)
{
    for (unsigned i = 0; i < pcf->types->len; i++) {
        const PcfType *type = pcf->types->pdata[i];
        if (label_matches(pattern, type->label))
            g_array_append_val(types, type->type);
    }
}

/* Adds what the label names in the trace, in rising order; returns how many that is. */
static size_t add_labelled(const Trace *trace, FilterPart part, const char *label, Numbers *to)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int64_t));
    if (*label && strcmp(label, "Unknown") != 0)
        (part == FILTER_TYPE ? find_types : pcf_find_values)(trace->pcf, label, found);
    sort_by_time(trace->job->pool, found->data, found->len, sizeof(int64_t));
    const int64_t *numbers = (const int64_t *)found->data;
    /* Of several types with one label, Paraver takes the highest. */
    bool only_last = part == FILTER_TYPE && !strchr(label, '*');
    size_t known = to->count;
    for (unsigned i = 0; i < found->len; i++)
        if (i + 1 == found->len || (!only_last && numbers[i] != numbers[i + 1]))
            numbers_add(to, (double)numbers[i]);
    return to->count - known;
}

/* A label that the trace has takes the place of its number. */
static bool resolve(Parser *parser, FilterPart part, GPtrArray *labels)
{
    CfgWindow *window = parser->window;
    Numbers *operands = &window->filter.conditions[part].operands;
    if (labels->len == 0)
        return true;
    if (labels->len != operands->count)
        return fail_at(parser->error, parser->file->path, window->line,
                       "the window's %s filter has %zu numbers but %u labels", part_names[part],
                       operands->count, labels->len);
    Numbers resolved = {0};
    for (unsigned i = 0; i < labels->len; i++) {
        size_t found = add_labelled(parser->trace, part, labels->pdata[i], &resolved);
        if (found == 0)
            numbers_add(&resolved, operands->at[i]);
        window->has_ambiguous_labels |= part == FILTER_VALUE && found > 1;
    }
    g_free(operands->at);
    *operands = resolved;
    g_ptr_array_set_size(labels, 0);
    return true;
}

bool window_resolve_labels(Parser *parser)
{
    return resolve(parser, FILTER_TYPE, parser->type_labels) &&
           resolve(parser, FILTER_VALUE, parser->value_labels);
}

const Key filter_keys[] = {
    {"window_filter_module", parse_operands},
    {"window_logical_filtered", .flag = offsetof(CfgWindow, filter.logical)},
    {"window_physical_filtered", .flag = offsetof(CfgWindow, filter.physical)},
    {"window_intracomms_enabled", .flag = offsetof(CfgWindow, filter.within_nodes)},
    {"window_intercomms_enabled", .flag = offsetof(CfgWindow, filter.between_nodes)},
    {"window_comm_fromto", .flag = offsetof(CfgWindow, filter.sender_and_receiver)},
    {"window_comm_tagsize", .flag = offsetof(CfgWindow, filter.tag_and_size)},
    {"window_comm_typeval", .flag = offsetof(CfgWindow, filter.type_and_value)},
    {0},
};
