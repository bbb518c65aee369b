/* Reading XML files with libxml2, with errors that name the line. */
#pragma once

#include "base/job.h"

#include <libxml/tree.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* Also makes the file an input of the job. Loads no other file and nothing from the network. */
MUST_CHECK xmlDoc *xml_read(Job *job, const char *path, GError **error);

bool xml_is(const xmlNode *node, const char *name);
/* A new string, or NULL if the attribute is absent. */
char *xml_attribute(const xmlNode *node, const char *name);
/* The element's text without surrounding space or that of its children, as a new string. */
char *xml_text(const xmlNode *node);
/* fail_at, with the node's file and line. */
bool xml_fail(GError **error, const xmlNode *node, const char *format, ...) G_GNUC_PRINTF(3, 4);
