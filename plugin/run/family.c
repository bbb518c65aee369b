#include "run/family.h"

#include <string.h>

/* libpfm takes a full stop for a colon. */
#define SEPARATORS ":."

/* Whether a part of a name leaves what is counted as it is. A threshold, an edge or an inversion
 * does not. */
static bool is_modifier(const char *part)
{
    static const char *const flags[] = {"",        "U",    "K",      "H",       "G",
                                        "T",       "P",    "HV",     "MG",      "MH",
                                        "PRECISE", "EXCL", "PINNED", "HW_SMPL", NULL};
    const char *value = strchr(part, '=');
    if (value == part + 1 && strchr("CEI", *part))
        return g_str_equal(value, "=0");
    return value || g_strv_contains(flags, part);
}

char *counter_name_from_label(const char *label, bool *absolute)
{
    label += strspn(label, " \t(");
    *absolute = g_ascii_strncasecmp(label, "Absolute ", strlen("Absolute ")) == 0;
    if (*absolute)
        label += strlen("Absolute") + strspn(label + strlen("Absolute"), " \t(");
    g_autofree char *word = g_ascii_strup(label, (gssize)strcspn(label, " \t()[]"));
    const char *pmu_end = g_strrstr(word, "::");
    const char *at = pmu_end ? pmu_end + strlen("::") : word;
    GString *name = g_string_new_len(at, (gssize)strcspn(at, SEPARATORS));
    for (at += name->len; *at;) {
        g_autofree char *part = g_strndup(at, 1 + strcspn(at + 1, SEPARATORS));
        if (!is_modifier(part + 1))
            g_string_append(name, part);
        at += strlen(part);
    }
    return g_string_free(name, FALSE);
}

/* A mask may also be given by its number, in any base. */
static bool same_mask(const char *a, const char *b)
{
    char *a_end, *b_end;
    bool same_number = g_ascii_strtoull(a, &a_end, 0) == g_ascii_strtoull(b, &b_end, 0);
    return (*a && *b && !*a_end && !*b_end && same_number) || g_ascii_strcasecmp(a, b) == 0;
}

static bool has_masks(char *const *masks, char *const *wanted)
{
    for (; *wanted; wanted++) {
        char *const *mask = masks;
        while (*mask && !same_mask(*mask, *wanted))
            mask++;
        if (!*mask && **wanted)
            return false;
    }
    return true;
}

static bool ends_part(char letter)
{
    return !letter || letter == SEPARATORS[0] || letter == SEPARATORS[1];
}

static bool is_same_letter(char a, char b)
{
    return a == b || (g_ascii_isalpha(a) && (a ^ b) == ('a' ^ 'A'));
}

/* One event with the same masks, in any order. */
static bool same_counter(const char *a, const char *b)
{
    size_t length = 0;
    while (!ends_part(a[length]) && is_same_letter(a[length], b[length]))
        length++;
    if (length == 0 || !ends_part(a[length]) || !ends_part(b[length]))
        return false;
    if (!a[length] && !b[length])
        return true;
    g_auto(GStrv) a_parts = g_strsplit_set(a, SEPARATORS, -1);
    g_auto(GStrv) b_parts = g_strsplit_set(b, SEPARATORS, -1);
    return has_masks(a_parts + 1, b_parts + 1) && has_masks(b_parts + 1, a_parts + 1);
}

static bool has_name(const CounterRule *rule, const char *name)
{
    for (char **other = rule->also; *other; other++)
        if (same_counter(name, *other))
            return true;
    return same_counter(name, rule->name);
}

/* An alias that ends in a colon stands for an event, with any masks or none. */
static size_t alias_length(const char *name, const char *from)
{
    if (!is_same_letter(*name, *from))
        return 0;
    size_t length = strlen(from) - g_str_has_suffix(from, ":");
    return g_ascii_strncasecmp(name, from, length) == 0 &&
                   (!from[length] || ends_part(name[length]))
               ? length + (from[length] && name[length])
               : 0;
}

int family_find_counter(const Family *family, const CounterGroup *group, const char *name)
{
    g_autofree char *renamed = NULL;
    for (unsigned i = 0; i < family->aliases->len && !renamed; i += 2) {
        size_t length = alias_length(name, family->aliases->pdata[i]);
        if (length > 0)
            name = renamed = g_strconcat(family->aliases->pdata[i + 1], name + length, NULL);
    }
    for (unsigned i = 0; i < group->count; i++)
        if (has_name(&group->rules[i], name))
            return (int)i;
    return -1;
}

bool rule_is_voided_by(const CounterRule *rule, const char *other_name)
{
    return rule->unless && g_ascii_strncasecmp(other_name, rule->unless, strlen(rule->unless)) == 0;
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
