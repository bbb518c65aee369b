/* Reads counter families from their XML files. */
#include "base/csv.h"
#include "base/paths.h"
#include "base/textfile.h"
#include "base/xml.h"
#include "run/family.h"

#include <string.h>

static void group_free(void *data)
{
    CounterGroup *group = data;
    for (unsigned i = 0; i < group->count; i++) {
        g_free(group->rules[i].name);
        g_strfreev(group->rules[i].also);
        g_free(group->rules[i].description);
        g_free(group->rules[i].unless);
    }
    g_free(group);
}

static void cpu_free(void *data)
{
    CpuAdvice *cpu = data;
    g_free(cpu->name);
    g_free(cpu->title);
    g_strfreev(cpu->also);
    g_strfreev(cpu->pmus);
    g_ptr_array_unref(cpu->sets);
    g_ptr_array_unref(cpu->caveats);
    g_free(cpu);
}

static void family_free(Family *family)
{
    g_free(family->name);
    g_free(family->title);
    g_free(family->path);
    g_ptr_array_unref(family->aliases);
    g_ptr_array_unref(family->groups);
    g_ptr_array_unref(family->cpus);
    g_ptr_array_unref(family->caveats);
    g_free(family);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Family, family_free)

static bool read_required(const XmlElement *node, const char *name, char **text, GError **error)
{
    *text = g_strdup(xml_attribute(node, name));
    return *text || xml_fail(error, node, "<%s> needs the attribute '%s'", node->name, name);
}

static char **read_words(const XmlElement *node, const char *name)
{
    const char *text = xml_attribute(node, name);
    return text_split_words(text ? text : "");
}

static bool read_number(const XmlElement *node, const char *name, double *number, GError **error)
{
    const char *text = xml_attribute(node, name);
    return !text || (csv_number(text, number) && *number >= 0 && *number <= 1024) ||
           xml_fail(error, node, "%s=\"%s\" is not a number from 0 to 1024", name, text);
}

static bool read_flag(const XmlElement *node, const char *name, bool *flag, GError **error)
{
    const char *text = xml_attribute(node, name);
    *flag = text && g_ascii_strcasecmp(text, "true") == 0;
    return !text || *flag || g_ascii_strcasecmp(text, "false") == 0 ||
           xml_fail(error, node, "%s is true or false, not '%s'", name, text);
}

static bool check_attributes(const XmlElement *node, GError **error)
{
    static const char *const known[] = {
        "name",      "also",         "parts",       "optional",   "flops",       "width",
        "precision", "isa",          "scalable",    "loads",      "stores",      "accesses",
        "bytes",     "instructions", "cycles",      "threads",    "least-bytes", "uncounted",
        "weight",    "type",         "description", "prefetches", "unless",      NULL};
    for (const char **name = node->attributes; *name; name += 2)
        if (!g_strv_contains(known, *name))
            return xml_fail(error, node, "a counter has no attribute '%s'", *name);
    return true;
}

static bool read_type(const XmlElement *node, int64_t *type, GError **error)
{
    const char *text = xml_attribute(node, "type");
    return !text || g_ascii_string_to_signed(text, 10, 1, INT64_MAX, type, NULL) ||
           xml_fail(error, node, "type=\"%s\" is not an event type's number", text);
}

/* In a group such as <l2-misses>, a count adds its weight to what the group is named for. */
static bool read_weight(const XmlElement *node, GroupKind kind, CounterRule *rule, GError **error)
{
    if (kind < GROUP_NODE_READS)
        return !xml_attribute(node, "weight") ||
               xml_fail(error, node, "a counter of <%s> has no weight", node->parent->name);
    double *weight = &rule->terms[TERM_NODE_READS + kind - GROUP_NODE_READS];
    *weight = 1;
    return read_number(node, "weight", weight, error);
}

static bool read_terms(const XmlElement *node, CounterRule *rule, GError **error)
{
    double *terms = rule->terms, accesses = 0;
    bool scalable;
    if (!read_flag(node, "scalable", &scalable, error) ||
        !read_number(node, "flops", &terms[TERM_FLOPS], error) ||
        !read_number(node, "width", &terms[TERM_OPERAND_BYTES], error) ||
        !read_number(node, "loads", &terms[TERM_LOADS], error) ||
        !read_number(node, "stores", &terms[TERM_STORES], error) ||
        !read_number(node, "accesses", &accesses, error) ||
        !read_number(node, "bytes", &terms[TERM_BYTES], error) ||
        !read_number(node, "instructions", &terms[TERM_BY_AMOUNT + AMOUNT_INSTRUCTIONS], error) ||
        !read_number(node, "cycles", &terms[TERM_BY_AMOUNT + AMOUNT_CYCLES], error) ||
        !read_number(node, "uncounted", &terms[TERM_UNCOUNTED], error) ||
        !read_number(node, "threads", &terms[TERM_THREADS], error) ||
        !read_number(node, "least-bytes", &terms[TERM_LEAST_BYTES], error))
        return false;
    terms[TERM_MOVES] = terms[TERM_LOADS] + terms[TERM_STORES] + accesses;
    terms[TERM_OPERATIONS] = terms[TERM_OPERAND_BYTES] > 0;
    terms[TERM_SCALABLE] = scalable;

    const char *precision = xml_attribute(node, "precision");
    rule->precision = precision ? precision_from_name(precision) : PRECISION_COUNT;
    if (precision && rule->precision == PRECISION_COUNT)
        return xml_fail(error, node, "precision is double, single or half, not '%s'", precision);
    if (precision)
        terms[TERM_BY_PRECISION + rule->precision] = terms[TERM_FLOPS];
    const char *isa = xml_attribute(node, "isa");
    if (isa && isa_from_name(isa) == ISA_COUNT)
        return xml_fail(error, node, "isa is scalar, sse, neon, avx2 or avx512, not '%s'", isa);
    /* A count that gives only a width stands for FLOPs in proportion to that width. */
    if (isa)
        terms[TERM_BY_ISA + isa_from_name(isa)] =
            terms[TERM_FLOPS] > 0 ? terms[TERM_FLOPS] : terms[TERM_OPERAND_BYTES];
    return true;
}

static bool read_counter(const XmlElement *node, const Family *family, CounterGroup *group,
                         GError **error)
{
    if (!xml_is(node, "counter"))
        return xml_fail(error, node, "expected <counter>, not <%s>", node->name);
    if (group->count == GROUP_COUNTERS_MAX)
        return xml_fail(error, node, "a group holds at most %d counters", GROUP_COUNTERS_MAX);
    CounterRule rule = {0};
    g_auto(GStrv) parts = read_words(node, "parts");
    for (char **part = parts; *part; part++) {
        int index = family_find_counter(family, group, *part);
        if (index < 0)
            return xml_fail(error, node, "the part %s must come earlier in this group", *part);
        rule.parts |= 1U << index;
    }
    if (!check_attributes(node, error) || !read_flag(node, "optional", &rule.optional, error) ||
        !read_flag(node, "prefetches", &rule.prefetches, error) ||
        !read_type(node, &rule.type, error) || !read_terms(node, &rule, error) ||
        !read_weight(node, group->kind, &rule, error) ||
        !read_required(node, "name", &rule.name, error))
        return false;
    rule.also = read_words(node, "also");
    rule.unless = g_strdup(xml_attribute(node, "unless"));
    rule.description = g_strdup(xml_attribute(node, "description"));
    group->rules[group->count++] = rule;
    return true;
}

static bool read_group(const XmlElement *node, Family *family, GroupKind kind, GError **error)
{
    size_t count = 0;
    for (const XmlElement *child = node->children; child; child = child->next)
        count += count < GROUP_COUNTERS_MAX;
    CounterGroup *group = g_malloc0(sizeof *group + count * sizeof *group->rules);
    group->kind = kind;
    g_ptr_array_add(family->groups, group);
    for (const XmlElement *child = node->children; child; child = child->next)
        if (!read_counter(child, family, group, error))
            return false;
    return true;
}

static bool read_cpu(const XmlElement *node, Family *family, GError **error)
{
    CpuAdvice *cpu = g_new0(CpuAdvice, 1);
    cpu->sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    cpu->caveats = g_ptr_array_new_with_free_func(g_free);
    cpu->also = read_words(node, "also");
    cpu->pmus = read_words(node, "pmus");
    g_ptr_array_add(family->cpus, cpu);
    for (const XmlElement *child = node->children; child; child = child->next) {
        if (xml_is(child, "set"))
            g_ptr_array_add(cpu->sets, text_split_words(child->text));
        else if (xml_is(child, "caveat"))
            g_ptr_array_add(cpu->caveats, g_strdup(child->text));
        else
            return xml_fail(error, child, "expected <set> or <caveat>, not <%s>", child->name);
    }
    return read_required(node, "name", &cpu->name, error) &&
           read_required(node, "title", &cpu->title, error);
}

static bool read_alias(const XmlElement *node, Family *family, GError **error)
{
    g_autofree char *from = NULL, *to = NULL;
    if (!read_required(node, "from", &from, error) || !read_required(node, "to", &to, error))
        return false;
    g_ptr_array_add(family->aliases, g_steal_pointer(&from));
    g_ptr_array_add(family->aliases, g_steal_pointer(&to));
    return true;
}

static bool read_element(const XmlElement *node, Family *family, GError **error)
{
    static const char *const groups[GROUP_KIND_COUNT] = {"flops",          "memory",
                                                         "width",          "extra",
                                                         "node-reads",     "node-writes",
                                                         "instructions",   "cycles",
                                                         "l1-misses",      "l2-misses",
                                                         "l3-misses",      "l1-write-backs",
                                                         "l2-write-backs", "l3-write-backs",
                                                         "mispredictions", "divisions",
                                                         "divider-cycles", "divider-ns",
                                                         "chain-ns",       "kernel-ns",
                                                         "slowed-ns",      "slowed-instructions"};
    for (GroupKind kind = 0; kind < GROUP_KIND_COUNT; kind++)
        if (xml_is(node, groups[kind]))
            return read_group(node, family, kind, error);
    if (xml_is(node, "alias"))
        return read_alias(node, family, error);
    if (xml_is(node, "cpu"))
        return read_cpu(node, family, error);
    if (!xml_is(node, "caveat"))
        return xml_fail(error, node, "a family has no element <%s>", node->name);
    g_ptr_array_add(family->caveats, g_strdup(node->text));
    return true;
}

static bool read_root(const XmlElement *root, Family *family, GError **error)
{
    if (!xml_is(root, "family"))
        return xml_fail(error, root, "expected <family>, not <%s>", root->name);
    for (const XmlElement *child = root->children; child; child = child->next)
        if (!read_element(child, family, error))
            return false;
    return read_required(root, "name", &family->name, error) &&
           read_required(root, "title", &family->title, error) &&
           read_flag(root, "software", &family->software, error) &&
           read_flag(root, "sparse", &family->sparse, error) &&
           read_number(root, "priority", &family->priority, error);
}

static Family *read_family(Job *job, const char *path, GError **error)
{
    g_autoptr(Family) family = g_new0(Family, 1);
    family->path = g_strdup(path);
    family->aliases = g_ptr_array_new_with_free_func(g_free);
    family->groups = g_ptr_array_new_with_free_func(group_free);
    family->cpus = g_ptr_array_new_with_free_func(cpu_free);
    family->caveats = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(XmlDocument) document = xml_read(job, path, error);
    return document && read_root(document->root, family, error) ? g_steal_pointer(&family) : NULL;
}

static void add_family(GPtrArray *families, Family *family)
{
    for (unsigned i = 0; i < families->len; i++)
        if (strcmp(((Family *)families->pdata[i])->name, family->name) == 0)
            g_ptr_array_remove_index(families, i);
    g_ptr_array_add(families, family);
}

static void list_folder(const char *folder, GPtrArray *paths)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (*name != '.' && g_str_has_suffix(name, ".xml"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
}

static bool add_files(Job *job, int workers, const GPtrArray *paths, GPtrArray *families,
                      GError **error)
{
    struct {
        Family *family;
        GError *error;
    } *read = g_malloc0_n(paths->len, sizeof *read);
#pragma omp parallel for schedule(dynamic) num_threads(CLAMP((int)paths->len, 1, workers))
    for (unsigned i = 0; i < paths->len; i++)
        read[i].family = read_family(job, paths->pdata[i], &read[i].error);
    bool ok = true;
    for (unsigned i = 0; i < paths->len; i++) {
        if (read[i].family)
            add_family(families, read[i].family);
        else if (ok)
            g_propagate_error(error, g_steal_pointer(&read[i].error));
        ok &= read[i].family != NULL;
        g_clear_error(&read[i].error);
    }
    g_free(read);
    return ok;
}

static int compare_families(const void *a, const void *b)
{
    const Family *left = *(Family *const *)a, *right = *(Family *const *)b;
    if (left->priority != right->priority)
        return left->priority < right->priority ? -1 : 1;
    return strcmp(left->name, right->name);
}

GPtrArray *families_load(Job *job, int workers, GError **error)
{
    static const char key[] = "counter families";
    GPtrArray *kept = job_find_kept(job, key);
    if (kept)
        return g_ptr_array_ref(kept);
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func((GDestroyNotify)family_free);
    g_autofree char *installed = paths_data("counters");
    g_autofree char *users = paths_user_data("counters");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_folder(installed, paths);
    list_folder(users, paths);
    if (!add_files(job, workers, paths, families, error))
        return NULL;
    if (families->len == 0) {
        fail(error, "%s: no counter families here; the installation is incomplete", installed);
        return NULL;
    }
    g_ptr_array_sort(families, compare_families);
    job_keep(job, key, g_ptr_array_ref(families), (GDestroyNotify)g_ptr_array_unref);
    return g_steal_pointer(&families);
}
