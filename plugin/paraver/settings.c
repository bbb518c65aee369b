#include "paraver/settings.h"

#include "base/escape.h"
#include "base/paths.h"
#include "roofline/machine.h"

#include <omp.h>
#include <string.h>
#include <unistd.h>

static void setting_clear(void *setting)
{
    g_free(((Setting *)setting)->value);
}

static void add(GArray *settings, const char *name, const char *value, SettingKind kind)
{
    Setting setting = {name, g_strdup(value), kind};
    g_array_append_val(settings, setting);
}

static bool add_programs(GArray *settings, GError **error)
{
    g_autofree char *library = paths_library("libprvroof-paraver.so");
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return false;
    if (access(library, R_OK) != 0)
        return fail_errno(error, library, "read");
    if (strpbrk(library, ": "))
        return fail(error, "%s: Paraver cannot preload a path with a space or a colon", library);
    /* Last, because a sanitizer's library insists on being first. */
    add(settings, "LD_PRELOAD", library, SETTING_GOES_LAST);
    /* The Run menu's program is beside ours. */
    g_autofree char *folder = g_path_get_dirname(program);
    add(settings, "PATH", folder, SETTING_GOES_FIRST);
    return true;
}

static bool add_roofs(GArray *settings, Job *job, const char *roofs, GError **error)
{
    if (!roofs || !*roofs)
        return true;
    g_autofree char *path = machine_resolve(roofs, error);
    g_autoptr(Machine) machine = path ? machine_read(job, path, error) : NULL;
    if (!machine)
        return false;
    g_autofree char *whole = paths_absolute(path);
    add(settings, "PRVROOF_ROOFS", whole, SETTING_REPLACES);
    return true;
}

static bool add_options(GArray *settings, Job *job, const RooflineOptions *given, GError **error)
{
    g_auto(RooflineOptions) inherited = {0};
    if (!options_read_environment(&inherited, error) ||
        !add_roofs(settings, job, given->roofs ?: inherited.roofs ?: g_getenv("PRVROOF_ROOFS"),
                   error))
        return false;
    /* Of an option that is there twice, the later counts. */
    g_autoptr(GString) text = g_string_new(NULL);
    const RooflineOptions *layers[] = {&inherited, given};
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        RooflineOptions without_roofs = *layers[i];
        without_roofs.roofs = NULL;
        options_write(&without_roofs, text);
    }
    if (text->len > 0 || inherited.roofs)
        add(settings, "PRVROOF_OPTIONS", g_strchug(text->str), SETTING_REPLACES);
    return true;
}

static void add_job(GArray *settings, const Job *job)
{
    g_autofree char *workers = g_strdup_printf("%d", job->workers);
    if (job->workers != omp_get_num_procs())
        add(settings, "PRVROOF_JOBS", workers, SETTING_REPLACES);
    if (job->skip_bad_records)
        add(settings, "PRVROOF_SKIP_BAD_RECORDS", "1", SETTING_REPLACES);
}

GArray *settings_new(Job *job, const RooflineOptions *options, GError **error)
{
    g_autoptr(GArray) settings = g_array_new(FALSE, FALSE, sizeof(Setting));
    g_array_set_clear_func(settings, setting_clear);
    if (!add_programs(settings, error) || !add_options(settings, job, options, error))
        return NULL;
    add_job(settings, job);
    return g_steal_pointer(&settings);
}

void settings_apply(const GArray *settings)
{
    for (unsigned i = 0; i < settings->len; i++) {
        const Setting *setting = &g_array_index(settings, Setting, i);
        const char *old = g_getenv(setting->name);
        g_autofree char *value =
            setting->kind == SETTING_REPLACES || !old || !*old ? g_strdup(setting->value)
            : setting->kind == SETTING_GOES_FIRST ? g_strjoin(":", setting->value, old, NULL)
                                                  : g_strjoin(":", old, setting->value, NULL);
        g_setenv(setting->name, value, TRUE);
    }
}

static void write_shell(GString *out, const Setting *setting)
{
    const char *name = setting->name;
    g_string_append_printf(out, "export %s=", name);
    if (setting->kind == SETTING_GOES_LAST)
        g_string_append_printf(out, "\"${%s:+$%s:}\"", name, name);
    escape_shell(out, setting->value);
    if (setting->kind == SETTING_GOES_FIRST)
        g_string_append_printf(out, "\"${%s:+:$%s}\"", name, name);
}

/* Both languages take a backslash before their special characters, and \n for a newline. */
static void write_quoted(GString *out, const char *text, const char *special)
{
    g_string_append_c(out, '"');
    for (; *text; text++) {
        if (*text == '\n' || strchr(special, *text))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *text == '\n' ? 'n' : *text);
    }
    g_string_append_c(out, '"');
}

static void write_tcl(GString *out, const Setting *setting)
{
    static const char *const verbs[] = {"setenv", "prepend-path", "append-path"};
    g_string_append_printf(out, "%s %s ", verbs[setting->kind], setting->name);
    write_quoted(out, setting->value, "\\\"$[");
}

static void write_lua(GString *out, const Setting *setting)
{
    static const char *const verbs[] = {"setenv", "prepend_path", "append_path"};
    g_string_append_printf(out, "%s(\"%s\", ", verbs[setting->kind], setting->name);
    write_quoted(out, setting->value, "\\\"");
    g_string_append_c(out, ')');
}

bool settings_write(const GArray *settings, const char *format, GString *out, GError **error)
{
    void (*write_one)(GString *, const Setting *) = strcmp(format, "sh") == 0    ? write_shell
                                                    : strcmp(format, "tcl") == 0 ? write_tcl
                                                    : strcmp(format, "lua") == 0 ? write_lua
                                                                                 : NULL;
    if (!write_one)
        return fail_usage(error, "--format takes sh, tcl or lua, not '%s'", format);
    for (unsigned i = 0; i < settings->len; i++) {
        write_one(out, &g_array_index(settings, Setting, i));
        g_string_append_c(out, '\n');
    }
    return true;
}
