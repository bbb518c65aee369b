/* Renumbers event values, so that each label has the value that it has in a reference trace. */
#include "edit/legend.h"
#include "edit/lines.h"
#include "edit/tools.h"

/* The values that change, of one type. */
typedef struct {
    IntMap indices;
    GArray *labels; /* of PcfLabel: each value's new number */
} Changes;

typedef struct {
    IntMap type_indices;
    GArray *changes;
} Translator;

static void changes_clear(void *data)
{
    Changes *changes = data;
    intmap_clear(&changes->indices);
    g_array_unref(changes->labels);
}

static void translator_clear(Translator *translator)
{
    intmap_clear(&translator->type_indices);
    g_array_unref(translator->changes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Translator, translator_clear)

/* Gives the labels that the reference has its numbers, and says which those are. */
static void match_labels(GArray *labels, const Pcf *reference, const PcfType *model, bool *matched)
{
    g_autoptr(GArray) wanted = pcf_list_values(model);
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < wanted->len; i++) {
        PcfLabel *item = &g_array_index(wanted, PcfLabel, i);
        g_hash_table_insert(by_label, (char *)item->label, item);
    }
    for (unsigned i = 0; i < labels->len; i++) {
        PcfLabel *item = &g_array_index(labels, PcfLabel, i);
        const PcfLabel *match = g_hash_table_lookup(by_label, item->label);
        matched[i] = match != NULL;
        /* A label can have several values; one that is right already stays. */
        if (match && g_strcmp0(pcf_value_label(reference, model->type, item->number), item->label))
            item->number = match->number;
    }
}

/* The other labels keep their numbers, or make way and go after the last. */
static void move_displaced(GArray *labels, const bool *matched)
{
    g_auto(IntMap) taken = {0};
    int64_t last = INT64_MIN;
    for (unsigned i = 0; i < labels->len; i++) {
        int64_t number = g_array_index(labels, PcfLabel, i).number;
        last = MAX(last, number);
        if (matched[i])
            intmap_set(&taken, number, true);
    }
    for (unsigned i = 0; i < labels->len; i++) {
        PcfLabel *item = &g_array_index(labels, PcfLabel, i);
        if (!matched[i] && intmap_get(&taken, item->number) != INTMAP_ABSENT)
            item->number = last = (int64_t)((uint64_t)last + 1);
    }
}

static GArray *sort_distinct(const GArray *labels)
{
    GArray *sorted = g_array_new(FALSE, FALSE, sizeof(PcfLabel));
    g_array_sort(g_array_append_vals(sorted, labels->data, labels->len), pcf_compare_numbers);
    PcfLabel *items = (PcfLabel *)sorted->data;
    unsigned count = 0;
    for (unsigned i = 0; i < sorted->len; i++)
        if (count == 0 || items[count - 1].number != items[i].number)
            items[count++] = items[i];
    return g_array_set_size(sorted, count);
}

/* Returns the type's new values. */
static GArray *translate_type(Translator *translator, const PcfType *type, const Pcf *reference)
{
    g_autoptr(GArray) old = pcf_list_values(type);
    const PcfType *model = pcf_type(reference, type->type);
    if (!model)
        return g_steal_pointer(&old);
    Changes changes = {.labels = pcf_list_values(type)};
    g_autofree bool *matched = g_new(bool, old->len);
    match_labels(changes.labels, reference, model, matched);
    move_displaced(changes.labels, matched);
    for (unsigned i = 0; i < old->len; i++) {
        int64_t number = g_array_index(old, PcfLabel, i).number;
        if (number != g_array_index(changes.labels, PcfLabel, i).number)
            intmap_set(&changes.indices, number, i);
    }
    if (changes.indices.count > 0)
        intmap_set(&translator->type_indices, type->type, translator->changes->len);
    g_array_append_val(translator->changes, changes);
    return sort_distinct(changes.labels);
}

static inline const PcfLabel *find_change(const Translator *translator, const Record *record,
                                          uint32_t field)
{
    uint32_t index = intmap_get(&translator->type_indices, record_field(record, field));
    if (index == INTMAP_ABSENT)
        return NULL;
    const Changes *changes = &g_array_index(translator->changes, Changes, index);
    index = intmap_get(&changes->indices, record_field(record, field + 1));
    return index == INTMAP_ABSENT ? NULL : &g_array_index(changes->labels, PcfLabel, index);
}

static void add_fields(GString *text, const Record *record, uint32_t first, uint32_t end)
{
    char *out = text_reserve(text, record->length + COPY_STEP_BYTES);
    text_commit(text, copy_fields(out, record, first, end));
}

static void add_events(const Translator *translator, const Record *record, GString *text)
{
    uint32_t done = 0;
    for (uint32_t field = FIELD_FIRST_TYPE; field < record->field_count; field += 2) {
        const PcfLabel *change = find_change(translator, record, field);
        if (!change)
            continue;
        add_fields(text, record, done, field);
        lines_add_event(text, record_field(record, field), change->number);
        done = field + 2;
    }
    add_fields(text, record, done, record->field_count);
    g_string_append_c(text, '\n');
}

static void parse(void *translator, EditedBlock *edited, Block *block)
{
    for (Record record; block_next(block, &record);)
        if (record.kind == RECORD_EVENT)
            add_events(translator, &record, edited->text);
        else if (record.kind == RECORD_STATE || record.kind == RECORD_MESSAGE ||
                 record_is_comment(&record))
            text_add_record(edited->text, &record);
}

static bool require_pcf(const Pcf *pcf, GError **error)
{
    return pcf->exists ||
           fail(error, "%s: not found, and the translator needs its labels", pcf->path);
}

bool translator_run(const ToolCall *call, GError **error)
{
    static const Rewriter rewriter = {"translating", .parse = parse};
    const Trace *trace = call->trace;
    job_add_input(trace->job, call->step.parameter);
    g_autofree char *reference_path = trace_sibling_path(call->step.parameter, ".pcf");
    g_autoptr(Pcf) reference = pcf_read(trace->job, reference_path, error);
    if (!reference || !require_pcf(reference, error) || !require_pcf(trace->pcf, error))
        return false;

    g_auto(Translator) translator = {.changes = g_array_new(FALSE, FALSE, sizeof(Changes))};
    g_array_set_clear_func(translator.changes, changes_clear);
    g_autoptr(GArray) legend = legend_new();
    for (unsigned i = 0; i < trace->pcf->types->len; i++) {
        const PcfType *type = trace->pcf->types->pdata[i];
        legend_add(legend, type->type, type->label, type->precision,
                   translate_type(&translator, type, reference));
    }
    if (translator.type_indices.count == 0)
        job_note(trace->job, "no value differs from %s, so the result is a copy", reference_path);
    g_autoptr(Writer) writer = tool_open_writer(call, error);
    return writer && legend_write(legend, trace, writer, error) &&
           writer_rewrite(writer, &rewriter, &translator, error) && writer_commit(writer, error);
}
