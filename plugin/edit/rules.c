#include "edit/rules.h"

static void rule_clear(void *rule)
{
    g_array_unref(((EventRule *)rule)->values);
}

GArray *rules_new(void)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(EventRule));
    g_array_set_clear_func(rules, rule_clear);
    return rules;
}

EventRule *rules_add(GArray *rules)
{
    EventRule rule = {.values = g_array_new(FALSE, FALSE, sizeof(int64_t))};
    g_array_append_val(rules, rule);
    return &g_array_index(rules, EventRule, rules->len - 1);
}

/* The next rule for the type, from `*index` on. */
static const EventRule *next_rule(const GArray *rules, int64_t type, unsigned *index)
{
    while (*index < rules->len) {
        const EventRule *rule = &g_array_index(rules, EventRule, (*index)++);
        if (type >= rule->types.first && type <= rule->types.last)
            return rule;
    }
    return NULL;
}

Cover rules_cover(const GArray *rules, int64_t type)
{
    Cover cover = COVER_NONE;
    unsigned index = 0;
    for (const EventRule *rule; cover != COVER_ALL && (rule = next_rule(rules, type, &index));)
        cover = rule->values->len == 0 ? COVER_ALL : COVER_SOME;
    return cover;
}

bool rules_match(const GArray *rules, int64_t type, int64_t value)
{
    unsigned index = 0;
    for (const EventRule *rule; (rule = next_rule(rules, type, &index));) {
        if (rule->values->len == 0)
            return true;
        for (unsigned i = 0; i < rule->values->len; i++)
            if (g_array_index(rule->values, int64_t, i) == value)
                return true;
    }
    return false;
}
