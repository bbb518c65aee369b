#include "base/xml.h"

#include "base/file.h"

#include <libxml/parser.h>
#include <string.h>

enum {
    XML_BYTES_MAX = 16 << 20
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)

typedef struct {
    const char *path;
    GError *error;
} XmlFault;

/* libxml2 reads on after a fault, and its later messages are mostly echoes of the first. */
static void complain(xmlParserCtxt *parser, int line, const char *cause)
{
    XmlFault *first = parser->_private;
    if (!first->error)
        fail_at(&first->error, first->path, (uint64_t)MAX(line, 1), "not valid XML: %.*s",
                (int)strcspn(cause, "\n"), cause);
}

static void on_error(void *parser, const xmlError *cause)
{
    if (cause->level == XML_ERR_FATAL)
        complain(parser, cause->line, cause->message);
}

/* An entity can make a small file's text huge, or stand for another file. */
static void on_entity(void *context, G_GNUC_UNUSED const xmlChar *name, G_GNUC_UNUSED int type,
                      G_GNUC_UNUSED const xmlChar *public_id,
                      G_GNUC_UNUSED const xmlChar *system_id, G_GNUC_UNUSED xmlChar *content)
{
    xmlParserCtxt *parser = context;
    complain(parser, parser->input->line, "entities are not expanded; write their text in place");
    xmlStopParser(parser);
}

xmlDoc *xml_read(Job *job, const char *path, GError **error)
{
    size_t length;
    g_autofree char *bytes = file_read(job, path, XML_BYTES_MAX, &length, error);
    if (!bytes)
        return NULL;
    XmlFault first = {path};
    g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
    parser->_private = &first;
    /* The cast is for versions before 2.12, whose argument is not const. */
    parser->sax->serror = (xmlStructuredErrorFunc)on_error;
    parser->sax->entityDecl = on_entity;
    g_autoptr(xmlDoc) document = xmlCtxtReadMemory(parser, bytes, (int)length, NULL, NULL,
                                                   XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    if (!document)
        complain(parser, 1, length ? "it cannot be decoded" : "the file is empty");
    if (first.error) {
        g_propagate_error(error, first.error);
        return NULL;
    }
    /* Set here because the parser would escape it as a URL. */
    xmlFree((xmlChar *)document->URL);
    document->URL = xmlCharStrdup(path);
    return g_steal_pointer(&document);
}

bool xml_is(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

static char *take_string(xmlChar *text)
{
    char *copy = g_strdup((const char *)text);
    xmlFree(text);
    return copy;
}

char *xml_attribute(const xmlNode *node, const char *name)
{
    return take_string(xmlGetProp(node, (const xmlChar *)name));
}

char *xml_text(const xmlNode *node)
{
    GString *text = g_string_new(NULL);
    for (const xmlNode *child = node->children; child; child = child->next)
        if (child->type == XML_TEXT_NODE || child->type == XML_CDATA_SECTION_NODE)
            g_string_append(text, (const char *)child->content);
    return g_strstrip(g_string_free(text, FALSE));
}

bool xml_fail(GError **error, const xmlNode *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(error, (const char *)node->doc->URL, xmlGetLineNo(node), "%s", message);
}
