#include "run/family.h"

#include <string.h>

static bool is_modifier(const char *part)
{
    return strchr(part, '=') || strlen(part) <= 1;
}

char *counter_name_from_label(const char *label, bool *absolute)
{
    label += strspn(label, " \t(");
    *absolute = g_ascii_strncasecmp(label, "Absolute ", strlen("Absolute ")) == 0;
    if (*absolute)
        label += strlen("Absolute") + strspn(label + strlen("Absolute"), " \t(");
    g_autofree char *word = g_ascii_strup(label, (gssize)strcspn(label, " \t()[]"));
    const char *pmu_end = g_strrstr(word, "::");
    g_auto(GStrv) parts = g_strsplit(pmu_end ? pmu_end + strlen("::") : word, ":", -1);
    GString *name = g_string_new(parts[0]);
    for (size_t i = 1; parts[0] && parts[i]; i++)
        if (!is_modifier(parts[i]))
            g_string_append(g_string_append_c(name, ':'), parts[i]);
    return g_string_free(name, FALSE);
}

static bool has_name(const CounterRule *rule, const char *name)
{
    for (char **other = rule->also; *other; other++)
        if (g_ascii_strcasecmp(name, *other) == 0)
            return true;
    return g_ascii_strcasecmp(name, rule->name) == 0;
}

int family_find_counter(const Family *family, const CounterGroup *group, const char *name)
{
    g_autofree char *renamed = NULL;
    for (unsigned i = 0; i < family->aliases->len && !renamed; i += 2) {
        const char *from = family->aliases->pdata[i];
        if (g_ascii_strncasecmp(name, from, strlen(from)) == 0)
            name = renamed = g_strconcat(family->aliases->pdata[i + 1], name + strlen(from), NULL);
    }
    for (unsigned i = 0; i < group->count; i++)
        if (has_name(&group->rules[i], name))
            return (int)i;
    return -1;
}

const CounterRule *families_find_rule(const GPtrArray *families, const char *name,
                                      const Family **family)
{
    for (unsigned i = 0; i < families->len; i++) {
        const Family *own = families->pdata[i];
        for (unsigned j = 0; j < own->groups->len; j++) {
            const CounterGroup *group = own->groups->pdata[j];
            int rule = family_find_counter(own, group, name);
            if (rule >= 0) {
                *family = own;
                return &group->rules[rule];
            }
        }
    }
    return NULL;
}

/* The first rule of this type, or whose description starts the label. Either may be absent. */
static const CounterRule *find_unnamed(const GPtrArray *families, int64_t type, const char *label)
{
    for (unsigned i = 0; i < families->len; i++) {
        const Family *family = families->pdata[i];
        for (unsigned j = 0; j < family->groups->len; j++) {
            const CounterGroup *group = family->groups->pdata[j];
            for (const CounterRule *rule = group->rules; rule < group->rules + group->count; rule++)
                if ((type && rule->type == type) ||
                    (label && rule->description && g_str_has_prefix(label, rule->description)))
                    return rule;
        }
    }
    return NULL;
}

char *families_name_of_label(const GPtrArray *families, const char *label, bool *absolute)
{
    const CounterRule *described = find_unnamed(families, 0, label);
    return counter_name_from_label(described ? described->name : label, absolute);
}

const char *families_name_of_type(const GPtrArray *families, int64_t type)
{
    const CounterRule *rule = find_unnamed(families, type, NULL);
    return rule ? rule->name : NULL;
}

uint32_t group_choose(const CounterGroup *group, uint32_t present)
{
    uint32_t chosen = present;
    for (unsigned i = 0; i < group->count; i++) {
        uint32_t parts = group->rules[i].parts;
        /* The parts tell more than the whole, but only if all of them are there. */
        if (parts && present >> i & 1)
            chosen &= (present & parts) == parts ? ~(1U << i) : ~parts;
    }
    return chosen;
}

uint32_t group_missing(const CounterGroup *group, uint32_t present)
{
    uint32_t covered = present, missing = 0;
    for (unsigned i = 0; i < group->count; i++)
        covered |= present >> i & 1 ? group->rules[i].parts : 0;
    for (unsigned i = 0; i < group->count; i++) {
        const CounterRule *rule = &group->rules[i];
        /* A whole is named only when none of its parts is. */
        bool named_by_parts = rule->parts & missing || (rule->parts && !(rule->parts & ~covered));
        if (!(covered >> i & 1) && !rule->optional && !named_by_parts)
            missing |= 1U << i;
    }
    return missing;
}
