#include "base/xml.h"

#include "base/file.h"

#include <expat.h>
#include <inttypes.h>
#include <string.h>

enum {
    XML_BYTES_MAX = 16 << 20,
    DEPTH_MAX = 256,
};

typedef struct {
    XML_Parser parser;
    XmlDocument *document;
    const char *path, *refusal;
    XmlElement *open, *closed; /* the innermost, and its last child so far */
    int depth;
    GString *text; /* of the open elements, each from its place in `text_begins` */
    size_t text_begins[DEPTH_MAX];
} Reader;

static void refuse(Reader *reader, const char *cause)
{
    reader->refusal = cause;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void on_start(void *data, const char *name, const char **attributes)
{
    Reader *reader = data;
    if (reader->depth == DEPTH_MAX) {
        refuse(reader, "its elements are nested more than 256 deep");
        return;
    }
    GStringChunk *strings = reader->document->strings;
    size_t count = g_strv_length((char **)attributes);
    XmlElement *element = g_malloc0(sizeof *element + (count + 1) * sizeof *attributes);
    g_ptr_array_add(reader->document->elements, element);
    *element = (XmlElement){reader->path, XML_GetCurrentLineNumber(reader->parser),
                            g_string_chunk_insert(strings, name), (const char **)(element + 1),
                            .parent = reader->open};
    for (size_t i = 0; i < count; i++)
        element->attributes[i] = g_string_chunk_insert(strings, attributes[i]);
    if (reader->closed)
        reader->closed->next = element;
    else if (reader->open)
        reader->open->children = element;
    reader->open = element;
    reader->closed = NULL;
    reader->text_begins[reader->depth++] = reader->text->len;
}

static void on_end(void *data, G_GNUC_UNUSED const char *name)
{
    Reader *reader = data;
    size_t begin = reader->text_begins[--reader->depth];
    reader->open->text =
        g_string_chunk_insert(reader->document->strings, g_strstrip(reader->text->str + begin));
    g_string_truncate(reader->text, begin);
    reader->closed = reader->open;
    reader->open = reader->open->parent;
}

static void on_text(void *reader, const char *text, int length)
{
    g_string_append_len(((Reader *)reader)->text, text, length);
}

/* An entity can make a small file's text huge, or stand for another file. */
static void on_entity(void *reader, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED int is_parameter,
                      G_GNUC_UNUSED const char *value, G_GNUC_UNUSED int length,
                      G_GNUC_UNUSED const char *base, G_GNUC_UNUSED const char *system_id,
                      G_GNUC_UNUSED const char *public_id, G_GNUC_UNUSED const char *notation)
{
    refuse(reader, "entities are not expanded; write their text in place");
}

/* Expat knows Unicode and Latin-1 itself, and takes a table for others, such as Windows-1252. */
static int on_encoding(G_GNUC_UNUSED void *data, const char *name, XML_Encoding *encoding)
{
    for (int byte = 0; byte < 256; byte++) {
        g_autofree char *letter =
            g_convert(&(char){(char)byte}, 1, "UTF-8", name, NULL, NULL, NULL);
        encoding->map[byte] = letter ? (int)g_utf8_get_char(letter) : -1;
    }
    return XML_STATUS_OK;
}

static void explain_fault(const Reader *reader, GError **error)
{
    enum XML_Error code = XML_GetErrorCode(reader->parser);
    uint64_t line = XML_GetCurrentLineNumber(reader->parser);
    if (reader->open && (code == XML_ERROR_TAG_MISMATCH || code == XML_ERROR_NO_ELEMENTS))
        fail_at(error, reader->path, line, "not valid XML: <%s> of line %" PRIu64 " is not closed",
                reader->open->name, reader->open->line);
    else if (code == XML_ERROR_INVALID_TOKEN)
        fail_at(
            error, reader->path, line,
            "not valid XML: column %lu has a stray & or <, a -- inside a comment, a value without "
            "quotes, or text that is not in the declared encoding (by default UTF-8)",
            XML_GetCurrentColumnNumber(reader->parser) + 1);
    else
        fail_at(error, reader->path, line, "not valid XML: %s",
                reader->refusal ? reader->refusal : XML_ErrorString(code));
}

XmlDocument *xml_read(Job *job, const char *path, GError **error)
{
    static const XML_Memory_Handling_Suite memory = {g_malloc, g_realloc, g_free};
    size_t length;
    g_autofree char *bytes = file_read(job, path, XML_BYTES_MAX, &length, error);
    if (!bytes)
        return NULL;
    g_autoptr(XmlDocument) document = g_new0(XmlDocument, 1);
    document->elements = g_ptr_array_new_with_free_func(g_free);
    document->strings = g_string_chunk_new(length + 1);
    g_autoptr(GString) text = g_string_new(NULL);
    /* Windows saves as UTF-16 without changing the declaration. */
    bool is_wide = g_str_has_prefix(bytes, "\xff\xfe") || g_str_has_prefix(bytes, "\xfe\xff");
    Reader reader = {XML_ParserCreate_MM(is_wide ? "UTF-16" : NULL, &memory, NULL), document,
                     g_string_chunk_insert(document->strings, path),
                     length ? NULL : "the file is empty", .text = text};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetEntityDeclHandler(reader.parser, on_entity);
    XML_SetUnknownEncodingHandler(reader.parser, on_encoding, NULL);
    if (XML_Parse(reader.parser, bytes, (int)length, XML_TRUE) == XML_STATUS_OK)
        document->root = reader.closed;
    else
        explain_fault(&reader, error);
    XML_ParserFree(reader.parser);
    return document->root ? g_steal_pointer(&document) : NULL;
}

void xml_free(XmlDocument *document)
{
    g_ptr_array_unref(document->elements);
    g_string_chunk_free(document->strings);
    g_free(document);
}

bool xml_is(const XmlElement *element, const char *name)
{
    return strcmp(element->name, name) == 0;
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(pair[0], name) == 0)
            return pair[1];
    return NULL;
}

bool xml_fail(GError **error, const XmlElement *element, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(error, element->path, element->line, "%s", message);
}
