#include "run/cpu.h"

/* The first CPU's value, as a new string; or NULL. */
static char *find_value(const char *info, const char *key)
{
    g_autofree char *pattern = g_strdup_printf("^%s[ \t]*:[ \t]*(\\S.*?)[ \t]*$", key);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, info, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *cpu_name_from_info(const char *info)
{
    g_autofree char *maker = find_value(info, "CPU implementer");
    g_autofree char *part = find_value(info, "CPU part");
    if (maker && part)
        return g_strdup_printf("Arm (implementer %s part %s)", maker, part);
    /* Virtual machines give several generations one name, so the numbers belong to it. */
    g_autofree char *name = find_value(info, "model name");
    g_autofree char *family = find_value(info, "cpu family"), *model = find_value(info, "model");
    return name && family && model ? g_strdup_printf("%s (family %s model %s)", name, family, model)
                                   : NULL;
}

char *cpu_name_here(void)
{
    g_autofree char *info = NULL;
    return g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL) ? cpu_name_from_info(info)
                                                                   : NULL;
}

const char *cpu_name_of_trace(const Trace *trace)
{
    return pcf_value_label(trace->pcf, EVENT_CPU_NAME, 2)
               ? NULL
               : pcf_value_label(trace->pcf, EVENT_CPU_NAME, 1);
}
