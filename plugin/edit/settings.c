#include "edit/settings.h"

#include <inttypes.h>
#include <string.h>

GStrv setting_split(const char *text, const char *separators)
{
    GStrv items = g_strsplit_set(text, separators, -1);
    char **kept = items;
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item))
            *kept++ = *item;
        else
            g_free(*item);
    *kept = NULL;
    return items;
}

bool setting_parse_number(const XmlElement *node, const char *text, int64_t *number, GError **error)
{
    g_autofree char *word = g_strstrip(g_strdup(text));
    return g_ascii_string_to_signed(word, 10, 0, INT64_MAX, number, NULL) ||
           xml_fail(error, node, "<%s> needs a whole number from 0 to 2^63-1, not '%s'", node->name,
                    word);
}

bool setting_parse_range(const XmlElement *node, const char *text, TypeRange *range, GError **error)
{
    const char *dash = *text ? strchr(text + 1, '-') : NULL;
    g_autofree char *first = g_strndup(text, dash ? (size_t)(dash - text) : strlen(text));
    return setting_parse_number(node, first, &range->first, error) &&
           setting_parse_number(node, dash ? dash + 1 : first, &range->last, error) &&
           (range->first <= range->last ||
            xml_fail(error, node, "the range '%s' in <%s> ends before it begins", text,
                     node->name));
}

bool setting_parse_numbers(const XmlElement *node, const char *text, GArray *numbers,
                           GError **error)
{
    g_auto(GStrv) items = setting_split(text, ",;");
    for (char **item = items; *item; item++) {
        int64_t number;
        if (!setting_parse_number(node, *item, &number, error))
            return false;
        g_array_append_val(numbers, number);
    }
    return true;
}

static bool read_setting(const Job *job, const XmlElement *node, const Setting *setting, void *data,
                         GError **error)
{
    if (setting->read)
        return setting->read(node, data, error);
    if (setting->children)
        return settings_read_children(job, node, setting->children, data, error);
    if (setting->number)
        return setting_parse_number(node, node->text, setting->number, error);
    *setting->flag = strcmp(node->text, "1") == 0;
    return *setting->flag || strcmp(node->text, "0") == 0 ||
           xml_fail(error, node, "<%s> needs 0 or 1, not '%s'", node->name, node->text);
}

bool settings_read_children(const Job *job, const XmlElement *parent, const Setting *settings,
                            void *data, GError **error)
{
    for (const XmlElement *node = parent->children; node; node = node->next) {
        const Setting *setting = settings;
        while (setting->name && !xml_is(node, setting->name))
            setting++;
        if (setting->name && !read_setting(job, node, setting, data, error))
            return false;
        if (!setting->name)
            job_note(job, "%s:%" PRIu64 ": ignored <%s>, which is no option in <%s>", node->path,
                     node->line, node->name, parent->name);
    }
    return true;
}

bool settings_read(Job *job, const char *path, const char *section, const Setting *settings,
                   void *data, GError **error)
{
    g_autoptr(XmlDocument) document = xml_read(job, path, error);
    if (!document)
        return false;
    const XmlElement *root = document->root;
    if (!xml_is(root, "config"))
        return xml_fail(error, root, "the options must be in <config>, not in <%s>", root->name);
    bool found = false;
    for (const XmlElement *node = root->children; node; node = node->next) {
        if (xml_is(node, section) && !settings_read_children(job, node, settings, data, error))
            return false;
        found |= xml_is(node, section);
    }
    return found || xml_fail(error, root, "<config> holds no <%s>", section);
}
