/* Reading XML files into a tree of elements, with errors that name the line. */
#pragma once

#include "base/job.h"

typedef struct XmlElement {
    const char *path;
    uint64_t line;
    const char *name;
    const char **attributes; /* each name and then its value, up to a NULL */
    const char *text;        /* its own, trimmed; that of its children is left out */
    struct XmlElement *parent, *children, *next;
} XmlElement;

typedef struct {
    const XmlElement *root;
    GPtrArray *elements;
    GStringChunk *strings;
} XmlDocument;

/* Also makes the file an input of the job. Loads no other file and nothing from the network. */
MUST_CHECK XmlDocument *xml_read(Job *job, const char *path, GError **error);
void xml_free(XmlDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XmlDocument, xml_free)

bool xml_is(const XmlElement *element, const char *name);
/* NULL if it is absent. */
const char *xml_attribute(const XmlElement *element, const char *name);
/* fail_at, with the element's file and line. */
bool xml_fail(GError **error, const XmlElement *element, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
