#include "base/xml.h"

#include <libxml/parser.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)

xmlDoc *xml_read(Job *job, const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t length;
    if (!g_file_get_contents(path, &bytes, &length, NULL)) {
        fail_errno(error, path, "read");
        return NULL;
    }
    job_add_input(job, path);
    g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
    xmlDoc *document = xmlCtxtReadMemory(parser, bytes, (int)MIN(length, INT_MAX), NULL, NULL,
                                         XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    if (!document) {
        const xmlError *cause = xmlCtxtGetLastError(parser);
        g_autofree char *message = g_strdup(cause ? cause->message : "the file is empty");
        fail_at(error, path, cause ? cause->line : 1, "not valid XML: %s", g_strchomp(message));
        return NULL;
    }
    /* Set here because the parser would escape it as a URL. */
    xmlFree((xmlChar *)document->URL);
    document->URL = xmlCharStrdup(path);
    return document;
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
    return g_strstrip(take_string(xmlNodeGetContent(node)));
}

bool xml_fail(GError **error, const xmlNode *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(error, (const char *)node->doc->URL, xmlGetLineNo(node), "%s", message);
}
