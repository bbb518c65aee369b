#include "view/filter.h"

static bool compare(const Condition *condition, double value)
{
    const Numbers *operands = &condition->operands;
    if (operands->count == 0 || condition->comparison == COMPARE_NONE)
        return false;
    if (condition->comparison == COMPARE_RANGE)
        return value >= operands->at[0] && (operands->count < 2 || value <= operands->at[1]);
    if (condition->comparison <= COMPARE_NOT_EQUAL)
        return numbers_have(operands, value) == (condition->comparison == COMPARE_EQUAL);
    for (size_t i = 0; i < operands->count; i++)
        if (condition->comparison == COMPARE_GREATER ? value <= operands->at[i]
                                                     : value >= operands->at[i])
            return false;
    return true;
}

bool condition_holds(const Condition *condition, double value)
{
    return condition->comparison == COMPARE_ALL || compare(condition, value);
}

/* Paraver ignores a condition on values that lists none, whatever its comparison. */
static bool tests_values(const Filter *filter)
{
    return filter->conditions[FILTER_VALUE].operands.count > 0;
}

TypeRule filter_judge_type(const Filter *filter, int64_t type)
{
    bool passes = condition_holds(&filter->conditions[FILTER_TYPE], (double)type);
    if (tests_values(filter) && passes == filter->type_and_value)
        return TYPE_BY_VALUE;
    return passes ? TYPE_PASSED : TYPE_REJECTED;
}

void filter_want_events(const Filter *filter, Trace *trace)
{
    const Condition *types = &filter->conditions[FILTER_TYPE];
    const Numbers *operands = &types->operands;
    Comparison comparison =
        tests_values(filter) && !filter->type_and_value ? COMPARE_ALL : types->comparison;
    int64_t first = (int64_t)numbers_first(operands);
    if (comparison == COMPARE_EQUAL)
        for (size_t i = 0; i < operands->count; i++)
            trace_want_types(trace, (int64_t)operands->at[i], (int64_t)operands->at[i]);
    else if (comparison == COMPARE_RANGE && operands->count > 1)
        trace_want_types(trace, first, (int64_t)operands->at[1]);
    else if (comparison == COMPARE_RANGE || comparison == COMPARE_GREATER)
        trace_want_types(trace, first, INT64_MAX);
    else if (comparison == COMPARE_LESS)
        trace_want_types(trace, INT64_MIN, first);
    else if (comparison != COMPARE_NONE)
        trace_want_types(trace, INT64_MIN, INT64_MAX);
}

uint32_t filter_object(const Header *header, ObjectLevel level, uint32_t thread, uint32_t cpu)
{
    return level_ancestor(header, level_finest(level),
                          level_is_hardware(level) ? MAX(cpu, 1) - 1 : thread, level);
}

int64_t filter_transit_ns(const Filter *filter, const Message *message)
{
    if (filter->logical && message->logical_receive_ns > message->physical_receive_ns)
        return message->logical_receive_ns - message->logical_send_ns;
    return message->physical_receive_ns -
           (filter->physical ? message->physical_send_ns : message->logical_send_ns);
}

static bool passes_end(const Condition *condition, const Header *header, ObjectLevel level,
                       uint32_t thread, uint32_t cpu)
{
    if (condition->comparison == COMPARE_ALL)
        return true;
    /* Paraver takes a CPU's number, which counts from 1, for an index. */
    uint32_t index = level == LEVEL_CPU ? cpu : filter_object(header, level, thread, cpu);
    return condition_holds(condition, index + 1.0);
}

static bool passes_route(const Filter *filter, const Message *message, const Header *header)
{
    if (filter->within_nodes == filter->between_nodes)
        return filter->within_nodes;
    return filter->within_nodes == (filter_object(header, LEVEL_NODE, 0, message->sender_cpu) ==
                                    filter_object(header, LEVEL_NODE, 0, message->receiver_cpu));
}

/* As in Paraver, an "or" whose first part holds passes the message without the later conditions. */
bool filter_passes_message(const Filter *filter, const Message *message, const Header *header,
                           ObjectLevel level, Conversion conversion)
{
    const Condition *conditions = filter->conditions;
    if (!passes_route(filter, message, header))
        return false;
    bool holds =
        passes_end(&conditions[FILTER_SENDER], header, level, message->sender, message->sender_cpu);
    if (holds != filter->sender_and_receiver)
        return holds;
    if (!passes_end(&conditions[FILTER_RECEIVER], header, level, message->receiver,
                    message->receiver_cpu))
        return false;
    holds = condition_holds(&conditions[FILTER_TAG], (double)message->tag);
    if (holds != filter->tag_and_size)
        return holds;
    double ticks = (double)filter_transit_ns(filter, message) / (double)header->tick_ns;
    return condition_holds(&conditions[FILTER_SIZE], (double)message->size) &&
           condition_holds(&conditions[FILTER_BANDWIDTH],
                           (double)message->size / convert(conversion, ticks));
}

void filter_describe(const Filter *filter, GString *key)
{
    for (FilterPart part = 0; part < FILTER_PART_COUNT; part++) {
        g_string_append_c(key, (char)('a' + filter->conditions[part].comparison));
        numbers_describe(&filter->conditions[part].operands, key);
    }
    g_string_append_printf(key, "%d%d%d%d%d%d%d", filter->logical, filter->physical,
                           filter->within_nodes, filter->between_nodes, filter->sender_and_receiver,
                           filter->tag_and_size, filter->type_and_value);
}
