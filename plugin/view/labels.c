#include "view/labels.h"

#include "base/sort.h"
#include "view/carm.h"

static const char *const level_words[OBJECT_LEVEL_COUNT] = {"WORKLOAD", "APPL", "TASK", "THREAD",
                                                            "SYSTEM",   "NODE", "CPU"};

/* Paraver takes the index of a node or a CPU for its number here, so these count from 0. */
void label_object_number(GString *out, const Header *header, ObjectLevel level, uint32_t object)
{
    if (level == LEVEL_THREAD) {
        text_commit(out,
                    header_print_thread(header, text_reserve(out, THREAD_NAME_BYTES), object, '.'));
    } else if (level == LEVEL_TASK || (level == LEVEL_CPU && object > 0)) {
        object -= level == LEVEL_CPU;
        uint32_t parent = level_ancestor(header, level, object, level - 1);
        g_string_append_printf(out, "%u.%u", parent + 1,
                               object - level_children(header, level - 1, parent).first + 1);
    } else if (level != LEVEL_WORKLOAD && level != LEVEL_SYSTEM) {
        text_print(out, print_u64, object + (level == LEVEL_APPLICATION));
    }
}

/* `number` counts nodes and CPUs from 1, and other objects from 0. */
static void label_numbered(GString *out, const Trace *trace, ObjectLevel level, uint32_t number)
{
    static const char *const nouns[OBJECT_LEVEL_COUNT] = {NULL, "application", "task", "thread",
                                                          NULL, "node",        "CPU"};
    bool from_one = level_is_hardware(level);
    const char *name = row_name(trace->row, level_words[level], number - from_one);
    if (name) {
        g_string_append(out, name);
    } else if (!nouns[level]) {
        g_string_append(out, level_words[level]);
    } else if (number >= level_object_count(trace->header, level) + from_one) {
        g_string_append_printf(out, "Not valid %s: %u", nouns[level],
                               number + (level != LEVEL_NODE));
    } else {
        g_string_append_printf(out, "%s ", level_words[level]);
        label_object_number(out, trace->header, level, number);
    }
}

void label_object(GString *out, const Trace *trace, ObjectLevel level, uint32_t object)
{
    label_numbered(out, trace, level, object + (level > LEVEL_SYSTEM));
}

/* The types that may name a value: those of the first filter, or else all in the .pcf. */
static GArray *naming_types(const Trace *trace, const CfgWindow *window)
{
    const Condition *condition = cfg_first_types(window);
    GArray *types = trace_list_types(trace);
    int64_t *numbers = (int64_t *)types->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < types->len && condition->operands.count > 0; i++)
        if (condition_holds(condition, (double)numbers[i]))
            numbers[kept++] = numbers[i];
    g_array_set_size(types, kept);
    for (unsigned i = 0; kept == 0 && i < trace->pcf->types->len; i++)
        g_array_append_val(types, ((const PcfType *)trace->pcf->types->pdata[i])->type);
    sort_by_time(trace->job->pool, types->data, types->len, sizeof(int64_t));
    return types;
}

ValueLabels value_labels_new(const View *view, Timeline timeline)
{
    bool of_values = timeline.meaning == MEANS_EVENT_VALUE;
    return (ValueLabels){view, timeline,
                         .private.types =
                             of_values ? naming_types(view->trace, timeline.window) : NULL};
}

void value_labels_clear(ValueLabels *value_labels)
{
    g_clear_pointer(&value_labels->private.types, g_array_unref);
}

static int64_t whole(double value)
{
    return fabs(value) < 0x1p63 ? (int64_t)value : INT64_MIN;
}

const Code *label_find_code(const ValueLabels *value_labels, double value)
{
    if (value_labels->timeline.meaning != MEANS_METRIC)
        return NULL;
    /* Across levels, a derived window may swap its parents, but not its meaning. */
    const Operator *source = operator_source(value_labels->timeline.top);
    if (source->call.function != &carm_function)
        return NULL;
    const Metric *metric = metric_get(carm_metric(source));
    return value >= 0 && value < metric->code_count ? &metric->codes[(unsigned)value] : NULL;
}

const char *label_find(const ValueLabels *value_labels, double value)
{
    const Code *code = label_find_code(value_labels, value);
    if (code)
        return code->name;
    const Pcf *pcf = value_labels->view->trace->pcf;
    if (value_labels->timeline.meaning == MEANS_STATE)
        return pcf_state_label(pcf, whole(value));
    if (value_labels->timeline.meaning == MEANS_EVENT_TYPE) {
        const PcfType *type = pcf_type(pcf, whole(value));
        return type ? type->label : NULL;
    }
    const char *label = NULL;
    for (unsigned i = 0;
         value_labels->private.types && i < value_labels->private.types->len && !label; i++)
        label = pcf_value_label(pcf, g_array_index(value_labels->private.types, int64_t, i),
                                whole(value));
    return label;
}

void label_number(GString *out, double value, int decimals)
{
    size_t first = out->len + (signbit(value) != 0);
    text_print(out, print_fixed, value, decimals);
    for (size_t digits = strspn(out->str + first, "0123456789"); digits > 3; digits -= 3)
        g_string_insert_c(out, (gssize)(first + digits - 3), ',');
}

static void label_as_object(GString *out, const ValueLabels *value_labels, double value)
{
    static const ObjectLevel levels[] = {[MEANS_APPLICATION] = LEVEL_APPLICATION,
                                         [MEANS_TASK] = LEVEL_TASK,
                                         [MEANS_THREAD] = LEVEL_THREAD,
                                         [MEANS_NODE] = LEVEL_NODE,
                                         [MEANS_CPU] = LEVEL_CPU};
    Meaning meaning = value_labels->timeline.meaning;
    ObjectLevel level =
        meaning == MEANS_OBJECT ? value_labels->timeline.window->level : levels[meaning];
    int64_t number = whole(value - (meaning < MEANS_NODE));
    /* In Paraver's 16 bits, the object before the first is 65535. */
    label_numbered(out, value_labels->view->trace, level,
                   number < 0 ? (uint16_t)number : (uint32_t)number);
}

void label_value(GString *out, const ValueLabels *value_labels, double value)
{
    static const char *const prefixes[MEANS_OBJECT] = {[MEANS_STATE] = "Unknown state ",
                                                       [MEANS_EVENT_TYPE] = "type ",
                                                       [MEANS_EVENT_VALUE] = "value "};
    Meaning meaning = value_labels->timeline.meaning;
    const TimeUnit *unit = value_labels->timeline.window->unit;
    const char *label = label_find(value_labels, value);
    if (label) {
        g_string_append(out, label);
        return;
    }
    if (meaning >= MEANS_OBJECT) {
        label_as_object(out, value_labels, value);
        return;
    }
    bool has_decimals = meaning == MEANS_TIME ? unit->length_ns > 1 : value != trunc(value);
    g_string_append(out, prefixes[meaning] ? prefixes[meaning] : "");
    label_number(out, value, has_decimals ? value_labels->view->preferences.histogram_decimals : 0);
    const char *suffix = meaning == MEANS_TIME        ? unit->symbol
                         : meaning == MEANS_BYTES     ? "bytes"
                         : meaning == MEANS_BANDWIDTH ? unit->bandwidth_symbol
                                                      : NULL;
    if (suffix)
        g_string_append_printf(out, " %s", suffix);
}
