#include "edit/lines.h"
#include "edit/rules.h"
#include "edit/settings.h"
#include "edit/tools.h"
#include "trace/pcf_list.h"

typedef struct {
    const Trace *trace;
    bool discard_states, discard_events, discard_messages;

    bool all_states;
    GStrv state_names;
    IntMap kept_states;
    int64_t least_duration; /* in the trace's unit */

    GArray *rules;
    bool discard_listed;

    int64_t least_message_bytes;
} Filter;

static void filter_clear(Filter *filter)
{
    g_strfreev(filter->state_names);
    intmap_clear(&filter->kept_states);
    g_array_unref(filter->rules);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

static bool read_states(const XmlElement *node, void *data, GError **error)
{
    Filter *filter = data;
    g_strfreev(filter->state_names);
    filter->state_names = setting_split(*node->text ? node->text : "Running", ",");
    filter->all_states = g_strv_contains((const char **)filter->state_names, "All");
    const Setting settings[] = {{"min_state_time", .number = &filter->least_duration}, {NULL}};
    return settings_read_children(filter->trace->job, node, settings, NULL, error);
}

static bool read_value(const XmlElement *node, void *values, GError **error)
{
    return setting_parse_numbers(node, node->text, values, error);
}

static bool read_type(const XmlElement *node, void *data, GError **error)
{
    Filter *filter = data;
    EventRule *rule = rules_add(filter->rules);
    const Setting settings[] = {{"value", .read = read_value}, {NULL}};
    bool ok = setting_parse_range(node, node->text, &rule->types, error) &&
              settings_read_children(filter->trace->job, node, settings, rule->values, error);
    /* paramedir takes every value of a range of types. */
    if (rule->types.first != rule->types.last)
        g_array_set_size(rule->values, 0);
    return ok;
}

static bool read_types(const XmlElement *node, void *data, GError **error)
{
    Filter *filter = data;
    const char *use = xml_attribute(node, "use");
    filter->discard_listed = g_strcmp0(use, "discard") == 0;
    if (use && !filter->discard_listed && strcmp(use, "filter") != 0)
        return xml_fail(error, node, "<types> takes use=\"discard\" or \"filter\", not \"%s\"",
                        use);
    const Setting settings[] = {{"type", .read = read_type}, {NULL}};
    return settings_read_children(filter->trace->job, node, settings, filter, error);
}

static bool read_comms(const XmlElement *node, void *data, GError **error)
{
    return !*node->text ||
           setting_parse_number(node, node->text, &((Filter *)data)->least_message_bytes, error);
}

/* As in paramedir, a name selects every state whose label is a part of it. */
static void find_states(Filter *filter, const char *options_path)
{
    const Trace *trace = filter->trace;
    if (filter->discard_states || filter->all_states)
        return;
    if (!trace->pcf->exists) {
        job_note(trace->job, "kept all states: the trace has no .pcf to name them");
        filter->all_states = true;
        return;
    }
    g_autoptr(GArray) states = pcf_list_states(trace->pcf);
    for (char **name = filter->state_names; name && *name; name++) {
        bool found = false;
        for (unsigned i = 0; i < states->len; i++) {
            const PcfLabel *state = &g_array_index(states, PcfLabel, i);
            if (*state->label && strstr(*name, state->label)) {
                intmap_set(&filter->kept_states, state->number, true);
                found = true;
            }
        }
        if (!found)
            job_note(trace->job, "%s: the trace has no state '%s'", options_path, *name);
    }
}

static bool read_settings(Filter *filter, const char *path, GError **error)
{
    const Setting settings[] = {
        {"discard_states", .flag = &filter->discard_states},
        {"discard_events", .flag = &filter->discard_events},
        {"discard_communications", .flag = &filter->discard_messages},
        {"states", .read = read_states},
        {"types", .read = read_types},
        {"comms", .read = read_comms},
        {NULL},
    };
    if (!settings_read(filter->trace->job, path, "filter", settings, filter, error))
        return false;
    find_states(filter, path);
    return true;
}

/* What a worker's map holds for each type that it has met. */
enum {
    TYPE_DROPPED,
    TYPE_KEPT,
    TYPE_BY_VALUE,
};

static void fates_clear(void *fates)
{
    intmap_clear(fates);
}

__attribute__((noinline)) static bool judge_event(const Filter *filter, IntMap *fates,
                                                  const Record *record, uint32_t field)
{
    int64_t type = record_field(record, field), value = record_field(record, field + 1);
    bool keeps = rules_match(filter->rules, type, value) != filter->discard_listed;
    if (intmap_get(fates, type) == INTMAP_ABSENT)
        intmap_set(fates, type,
                   rules_cover(filter->rules, type) == COVER_SOME ? TYPE_BY_VALUE
                   : keeps                                        ? TYPE_KEPT
                                                                  : TYPE_DROPPED);
    return keeps;
}

/* Not inlined, because the caller's loop would leave it too few registers. */
__attribute__((noinline)) static char *copy_events(const Filter *filter, IntMap *fates,
                                                   const Record *original, char *line)
{
    const Record record = *original; /* which no write to the text can alias */
    char *events = copy_fields(line, &record, 0, FIELD_FIRST_TYPE), *out = events;
    const char *type = record_field_text(&record, FIELD_FIRST_TYPE);
    for (uint32_t field = FIELD_FIRST_TYPE; field + 1 < record.field_count; field += 2) {
        const char *next = record_field_text(&record, field + 2);
        /* Nearly every type has eight digits, and a known length converts faster. */
        bool is_usual = !record.values && record_field_text(&record, field + 1) == type + 9;
        uint32_t keeps = intmap_get(fates, G_LIKELY(is_usual) ? digits_value_8(type + 8, 8)
                                                              : record_field(&record, field));
        if (G_UNLIKELY(keeps > TYPE_KEPT))
            keeps = judge_event(filter, fates, original, field);
        /* Copying every event is faster than guessing which stay. */
        copy_chunk_text(out, type - 1, next - 1);
        out += (size_t)(next - type) * keeps;
        type = next;
    }
    *out = '\n';
    return out == events ? line : out + 1;
}

static inline bool keeps_whole(const Filter *filter, const Record *record)
{
    switch (record->kind) {
    case RECORD_STATE:
        /* Unsigned, so that a state that ends before it begins stays, as in paramedir. */
        return !filter->discard_states &&
               (uint64_t)(record->last_time - record->time) >= (uint64_t)filter->least_duration &&
               (filter->all_states ||
                intmap_get(&filter->kept_states, record_field(record, FIELD_STATE)) !=
                    INTMAP_ABSENT);
    case RECORD_EVENT:
        return !filter->discard_events;
    case RECORD_MESSAGE:
        return !filter->discard_messages &&
               (filter->least_message_bytes == 0 ||
                record_field(record, FIELD_SIZE) >= filter->least_message_bytes);
    default:
        return record_is_comment(record);
    }
}

static void parse(void *data, EditedBlock *edited, Block *block)
{
    const Filter *filter = data;
    bool picks_events = !filter->discard_events && filter->rules->len > 0;
    char *out = text_reserve(edited->text, block->chunk.length + COPY_STEP_BYTES);
    for (Record record; block_next(block, &record);) {
        if (picks_events && record.kind == RECORD_EVENT) {
            out = copy_events(filter, edited->scratch, &record, out);
        } else if (keeps_whole(filter, &record)) {
            out = copy_chunk_text(out, record.text, record.text + record.length);
            *out++ = '\n';
        }
    }
    text_commit(edited->text, out);
}

bool filter_run(const ToolCall *call, GError **error)
{
    static const Rewriter rewriter = {"filtering", sizeof(IntMap), parse, .clear = fates_clear};
    g_auto(Filter) filter = {call->trace, .rules = rules_new()};
    if (!read_settings(&filter, call->step.parameter, error))
        return false;
    g_autoptr(Writer) writer = tool_open_writer(call, error);
    return writer && writer_rewrite(writer, &rewriter, &filter, error) &&
           writer_commit(writer, error);
}
