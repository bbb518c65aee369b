/* The XML option files of the cutter, the filter and the software counters. */
#pragma once

#include "base/xml.h"
#include "trace/trace.h"

/* An element, and where its content goes: to one of the four. */
typedef struct Setting {
    const char *name; /* NULL ends a list */
    bool *flag;
    int64_t *number;
    bool (*read)(const XmlElement *node, void *data, GError **error);
    const struct Setting *children;
} Setting;

/* Reads <config>'s element `section`. What the file does not set keeps its value. */
MUST_CHECK bool settings_read(Job *job, const char *path, const char *section,
                              const Setting *settings, void *data, GError **error);
/* The same for the children of any element. Notes those that it does not know. */
MUST_CHECK bool settings_read_children(const Job *job, const XmlElement *parent,
                                       const Setting *settings, void *data, GError **error);

/* `text` split at any of `separators`, as a new list of stripped items that are not empty. */
GStrv setting_split(const char *text, const char *separators);

/* Each parses a part of the element's text, and blames the element. No number is negative. */
MUST_CHECK bool setting_parse_number(const XmlElement *node, const char *text, int64_t *number,
                                     GError **error);
/* "7" or "7-9" */
MUST_CHECK bool setting_parse_range(const XmlElement *node, const char *text, TypeRange *range,
                                    GError **error);
/* Appends numbers to an array of int64_t. */
MUST_CHECK bool setting_parse_numbers(const XmlElement *node, const char *text, GArray *numbers,
                                      GError **error);
