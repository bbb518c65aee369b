#include "trace/pcf.h"

#include <string.h>

/* Numbers are kept in the keys of hash tables. */
G_STATIC_ASSERT(sizeof(void *) == sizeof(int64_t));
#define KEY(number) ((void *)(intptr_t)(number))

typedef enum {
    SECTION_OTHER,
    SECTION_STATES,
    SECTION_COLOURS,
    SECTION_TYPES,
    SECTION_VALUES,
} Section;

typedef struct {
    Pcf *pcf;
    Section section;
    GPtrArray *group;   /* the types of the latest EVENT_TYPE, which share... */
    GHashTable *values; /* ...these labels */
} Parser;

/* GLib's own hash would drop the upper half, where a tracer may have put all that differs. */
static guint hash_number(const void *key)
{
    uint64_t number = (uintptr_t)key;
    return (guint)(number + (number >> 32) * 0x9e3779b1U);
}

static GHashTable *labels_new(void)
{
    return g_hash_table_new(hash_number, NULL);
}

static void type_free(void *data)
{
    PcfType *type = data;
    g_ptr_array_unref(type->private.values);
    g_free(type);
}

/* Takes a number off the front of `*text`, with the separators after it. */
static bool take_number(char **text, int64_t *number)
{
    char *end;
    if (!g_ascii_isdigit((*text)[**text == '-']))
        return false;
    *number = (int64_t)g_ascii_strtoull(*text, &end, 10);
    *text = end + strspn(end, " ");
    return true;
}

/* As in Paraver, a later declaration of a type renames it and adds to its values. */
static void parse_type(Parser *parser, char *text)
{
    int64_t number;
    if (!take_number(&text, &number))
        return;
    PcfType *type = g_hash_table_lookup(parser->pcf->private.types_by_number, KEY(number));
    if (!type) {
        type = g_new(PcfType, 1);
        *type = (PcfType){
            number, NULL, 0, {g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref)}};
        g_ptr_array_add(parser->pcf->types, type);
        g_hash_table_insert(parser->pcf->private.types_by_number, KEY(number), type);
    }
    type->label = text;
    g_ptr_array_add(type->private.values, g_hash_table_ref(parser->values));
    g_ptr_array_add(parser->group, type);
}

static void parse_colour(Parser *parser, int64_t value, char *text)
{
    int64_t colour = 0;
    for (int i = 0; i < 3; i++) {
        int64_t channel;
        text += strspn(text, "{, ");
        if (!take_number(&text, &channel))
            return;
        colour = colour << 8 | (channel & 0xff);
    }
    g_hash_table_insert(parser->pcf->private.colours, KEY(value), KEY(colour + 1));
}

static void parse_keyword(Parser *parser, char *line)
{
    int64_t precision;
    if (g_str_has_prefix(line, "PRECISION")) {
        line = g_strchug(line + strlen("PRECISION"));
        if (take_number(&line, &precision))
            for (unsigned i = 0; i < parser->group->len; i++)
                ((PcfType *)parser->group->pdata[i])->precision = (int)CLAMP(precision, 0, 300);
    } else if (strcmp(line, "EVENT_TYPE") == 0) {
        parser->section = SECTION_TYPES;
        g_ptr_array_set_size(parser->group, 0);
        g_hash_table_unref(parser->values);
        parser->values = labels_new();
    } else if (g_ascii_isupper(*line)) {
        parser->section = strcmp(line, "VALUES") == 0         ? SECTION_VALUES
                          : strcmp(line, "STATES") == 0       ? SECTION_STATES
                          : strcmp(line, "STATES_COLOR") == 0 ? SECTION_COLOURS
                                                              : SECTION_OTHER;
    }
}

static void parse_line(Parser *parser, char *line)
{
    int64_t number;
    if (!take_number(&line, &number))
        parse_keyword(parser, line);
    else if (parser->section == SECTION_TYPES)
        parse_type(parser, line);
    else if (parser->section == SECTION_VALUES && *line)
        g_hash_table_insert(parser->values, KEY(number), line);
    else if (parser->section == SECTION_STATES && *line)
        g_hash_table_insert(parser->pcf->private.states, KEY(number), line);
    else if (parser->section == SECTION_COLOURS)
        parse_colour(parser, number, line);
}

Pcf *pcf_read(Job *job, const char *path, GError **error)
{
    g_autoptr(Pcf) pcf = g_new(Pcf, 1);
    *pcf = (Pcf){g_strdup(path),
                 g_file_test(path, G_FILE_TEST_EXISTS),
                 g_ptr_array_new_with_free_func(type_free),
                 {g_hash_table_new(NULL, NULL), labels_new(), g_hash_table_new(NULL, NULL)}};
    if (!pcf->exists)
        return g_steal_pointer(&pcf);
    pcf->private.file = textfile_open(job, path, error);
    if (!pcf->private.file)
        return NULL;
    Parser parser = {pcf, SECTION_OTHER, g_ptr_array_new(), labels_new()};
    for (char *tab = pcf->private.file->bytes; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    for (char *line; (line = textfile_next_line(pcf->private.file));)
        parse_line(&parser, g_strstrip(line));
    g_ptr_array_unref(parser.group);
    g_hash_table_unref(parser.values);
    return g_steal_pointer(&pcf);
}

void pcf_free(Pcf *pcf)
{
    g_free(pcf->path);
    g_ptr_array_unref(pcf->types);
    g_hash_table_unref(pcf->private.types_by_number);
    g_hash_table_unref(pcf->private.states);
    g_hash_table_unref(pcf->private.colours);
    g_clear_pointer(&pcf->private.file, textfile_free);
    g_free(pcf);
}

size_t pcf_file_bytes(const Pcf *pcf)
{
    return pcf->private.file ? pcf->private.file->length : 0;
}

const PcfType *pcf_type(const Pcf *pcf, int64_t type)
{
    return g_hash_table_lookup(pcf->private.types_by_number, KEY(type));
}

const char *pcf_value_label(const Pcf *pcf, int64_t type, int64_t value)
{
    const PcfType *declared = pcf_type(pcf, type);
    const char *label = NULL;
    for (unsigned i = declared ? declared->private.values->len : 0; i > 0 && !label; i--)
        label = g_hash_table_lookup(declared->private.values->pdata[i - 1], KEY(value));
    return label;
}

void pcf_find_values(const Pcf *pcf, const char *label, GArray *values)
{
    g_autoptr(GHashTable) searched = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < pcf->types->len; i++) {
        const GPtrArray *tables = ((const PcfType *)pcf->types->pdata[i])->private.values;
        for (unsigned j = 0; j < tables->len; j++) {
            if (!g_hash_table_add(searched, tables->pdata[j]))
                continue;
            GHashTableIter entries;
            g_hash_table_iter_init(&entries, tables->pdata[j]);
            for (void *key, *text; g_hash_table_iter_next(&entries, &key, &text);)
                if (strcmp(text, label) == 0)
                    g_array_append_vals(values, &(int64_t){(intptr_t)key}, 1);
        }
    }
}

const char *pcf_state_label(const Pcf *pcf, int64_t state)
{
    return g_hash_table_lookup(pcf->private.states, KEY(state));
}

int32_t pcf_colour(const Pcf *pcf, int64_t value)
{
    return (int32_t)(intptr_t)g_hash_table_lookup(pcf->private.colours, KEY(value)) - 1;
}

int64_t pcf_find_type(const Pcf *pcf, const char *text)
{
    int64_t number;
    if (g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &number, NULL))
        return number;
    for (unsigned i = 0; i < pcf->types->len; i++) {
        const PcfType *type = pcf->types->pdata[i];
        if (g_ascii_strcasecmp(type->label, text) == 0)
            return type->type;
    }
    return -1;
}
