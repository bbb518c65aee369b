#include "record/extrae_xml.h"

#include "base/escape.h"
#include "base/textfile.h"
#include "base/xml.h"
#include "record/events.h"

#include <inttypes.h>

/* Single bursts get their intensity from the first set, so it has the longest turn. */
#define FIRST_SET_TIME "400000us"
#define LATER_SET_TIME "100000us"

enum {
    EXTRAE_SET_MAX = 8,
    CHECKED_SETS_MAX = 64,
};

void extrae_xml_write_counters(const GPtrArray *sets, GString *out)
{
    bool rotates = sets->len > 1;
    g_string_append_printf(out,
                           "<counters enabled=\"yes\">\n"
                           "  <cpu enabled=\"yes\" starting-set-distribution=\"%s\">\n",
                           rotates ? "cyclic" : "1");
    for (guint i = 0; i < sets->len; i++) {
        g_autofree char *names = g_strjoinv(",", sets->pdata[i]);
        g_string_append_printf(
            out, "    <set enabled=\"yes\" domain=\"user\" changeat-time=\"%s\">\n      ",
            !rotates ? "0"
            : i == 0 ? FIRST_SET_TIME
                     : LATER_SET_TIME);
        escape_markup(out, names);
        g_string_append(out, "\n    </set>\n");
    }
    g_string_append(out, "  </cpu>\n</counters>\n");
}

typedef struct {
    const char *path;
    const GPtrArray *families;
    GPtrArray *sets; /* of vectors of names, as the families write them */
    GString *out;
    bool has_fault; /* that loses counts, whichever counters the file names */
} Check;

static void G_GNUC_PRINTF(3, 4) tell(Check *check, const XmlElement *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line =
        node ? g_strdup_printf("%s:%" PRIu64 ": %s", check->path, node->line, message)
             : g_strdup_printf("%s: %s", check->path, message);
    escape_plain(check->out, line);
    g_string_append_c(check->out, '\n');
}

static bool is_enabled(const XmlElement *node)
{
    const char *enabled = node ? xml_attribute(node, "enabled") : NULL;
    return enabled && g_ascii_strcasecmp(enabled, "yes") == 0;
}

static bool is_named(const XmlElement *node, const char *name)
{
    return g_ascii_strcasecmp(node->name, name) == 0;
}

static const XmlElement *find_child(const XmlElement *parent, const char *name)
{
    const XmlElement *child = parent->children;
    while (child && !is_named(child, name))
        child = child->next;
    return child;
}

static const XmlElement *require_child(Check *check, const XmlElement *parent, const char *name)
{
    const XmlElement *child = parent ? find_child(parent, name) : NULL;
    if (parent && !is_enabled(child))
        tell(check, child ? child : parent, "lacks <%s enabled=\"yes\">", name);
    return is_enabled(child) ? child : NULL;
}

/* As Extrae does: from the element's own text, not that of <sampling>, and between commas only. */
static void read_set(Check *check, const XmlElement *node)
{
    g_auto(GStrv) items = g_strsplit(node->text, ",", -1);
    char **names = g_new0(char *, EXTRAE_SET_MAX + 1);
    guint places = 0, count = 0;
    for (char **item = items; *item; item++) {
        g_auto(GStrv) words = text_split_words(*item);
        bool is_absolute;
        if (!words[0])
            continue;
        if (places++ >= EXTRAE_SET_MAX) {
            tell(check, node, "%s is not counted: Extrae takes %d counters a set", words[0],
                 EXTRAE_SET_MAX);
        } else if (words[1]) {
            tell(check, node, "lacks a comma between %s and %s, so Extrae counts neither", words[0],
                 words[1]);
            check->has_fault = true;
        } else {
            names[count++] = counter_name_from_label(words[0], &is_absolute);
        }
    }
    g_ptr_array_add(check->sets, names);
}

/* Extrae reads the counters in these places, unless <counters> there turns that off. */
static void check_readings(Check *check, const XmlElement *root)
{
    static const char *const places[] = {"mpi", "openmp", "pthread", "user-functions"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const XmlElement *place = find_child(root, places[i]);
        const XmlElement *counters = is_enabled(place) ? find_child(place, "counters") : NULL;
        if (!counters || is_enabled(counters))
            continue;
        tell(check, counters,
             "<%s> lacks <counters enabled=\"yes\"/>, so counters are not read at its edges, and "
             "bursts will mix what lies on both sides",
             places[i]);
        check->has_fault = true;
    }
}

static bool is_voided(const Check *check, const CounterRule *rule)
{
    for (guint set = 0; set < check->sets->len; set++)
        for (char **name = check->sets->pdata[set]; *name; name++)
            if (rule_is_voided_by(rule, *name))
                return true;
    return false;
}

/* Which of the group's counters the file has, and in `sets` where: one bit each. */
static uint32_t find_present(const Check *check, const Family *family, const CounterGroup *group,
                             uint64_t *sets)
{
    uint32_t present = 0;
    for (guint set = 0; set < MIN(check->sets->len, CHECKED_SETS_MAX); set++)
        for (char **name = check->sets->pdata[set]; *name; name++) {
            int rule = family_find_counter(family, group, *name);
            if (rule < 0 || is_voided(check, &group->rules[rule]))
                continue;
            present |= 1U << rule;
            *sets |= UINT64_C(1) << set;
        }
    return present;
}

static char *list_rules(const CounterGroup *group, uint32_t rules)
{
    GString *names = g_string_new(NULL);
    for (unsigned i = 0; i < group->count; i++)
        if (rules >> i & 1)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", group->rules[i].name);
    return g_string_free(names, FALSE);
}

/* Returns the sets that count such things. */
static uint64_t check_kind(Check *check, GroupKind kind, const char *what)
{
    uint64_t sets = 0;
    for (guint i = 0; i < check->families->len; i++) {
        const Family *family = check->families->pdata[i];
        for (guint j = 0; j < family->groups->len && !family->software; j++) {
            const CounterGroup *group = family->groups->pdata[j];
            uint32_t present = group->kind == kind ? find_present(check, family, group, &sets) : 0;
            if (!present)
                continue;
            g_autofree char *used = list_rules(group, group_choose(group, present));
            g_autofree char *missing = list_rules(group, group_missing(group, present));
            tell(check, NULL, "counts %s (%s) with %s", what, family->title, used);
            if (*missing)
                tell(check, NULL, "lacks %s, so the %s are a lower bound", missing, what);
            return sets;
        }
    }
    tell(check, NULL, "lacks a counter of %s; 'prvroof counters' prints a block that has them",
         what);
    return 0;
}

static bool counts_kind(const Check *check, GroupKind kind)
{
    uint64_t sets = 0;
    for (guint i = 0; i < check->families->len; i++) {
        const Family *family = check->families->pdata[i];
        for (guint j = 0; j < family->groups->len && !family->software; j++) {
            const CounterGroup *group = family->groups->pdata[j];
            if (group->kind == kind && find_present(check, family, group, &sets))
                return true;
        }
    }
    return false;
}

static void check_amounts(Check *check)
{
    static const char *const names[] = {[AMOUNT_INSTRUCTIONS] = "instructions",
                                        [AMOUNT_CYCLES] = "cycles",
                                        [AMOUNT_L1_MISSES] = "L1 misses",
                                        [AMOUNT_L2_MISSES] = "L2 misses",
                                        [AMOUNT_L3_MISSES] = "L3 misses"};
    g_autoptr(GString) lacking = g_string_new(NULL);
    for (Amount amount = 0; amount < G_N_ELEMENTS(names); amount++)
        if (!counts_kind(check, GROUP_BY_AMOUNT + amount))
            g_string_append_printf(lacking, "%s%s", lacking->len ? ", " : "", names[amount]);
    if (lacking->len > 0)
        tell(check, NULL, "lacks counters of %s, so fewer limits can be told", lacking->str);
}

bool extrae_xml_check(Job *job, const GPtrArray *families, const char *path, GString *out,
                      bool *is_enough, GError **error)
{
    g_autoptr(XmlDocument) document = xml_read(job, path, error);
    if (!document)
        return false;
    const XmlElement *root = document->root;
    if (!xml_is(root, "trace") && !xml_is(root, "counters"))
        return xml_fail(error, root, "expected Extrae's <trace>, not <%s>", root->name);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    Check check = {path, families, sets, out};
    if (!is_enabled(root))
        tell(&check, root, "lacks <%s enabled=\"yes\">", root->name);
    const XmlElement *block =
        xml_is(root, "trace") ? require_child(&check, root, "counters") : root;
    const XmlElement *cpu = require_child(&check, block, "cpu");
    for (const XmlElement *set = cpu ? cpu->children : NULL; set; set = set->next)
        if (is_named(set, "set") && is_enabled(set))
            read_set(&check, set);

    uint64_t flops_sets = check_kind(&check, GROUP_FLOPS, "FLOPs");
    uint64_t memory_sets = check_kind(&check, GROUP_MEMORY, "loads and stores");
    check_amounts(&check);
    if (flops_sets && memory_sets && !(flops_sets & memory_sets))
        tell(&check, NULL,
             "lacks a set with both, so single bursts will have no intensity, and "
             "that of regions will be an estimate");
    check_readings(&check, root);
    *is_enough = is_enabled(root) && flops_sets && memory_sets && !check.has_fault;
    return true;
}
