#include "base/quantity.h"

#include "base/print.h"

#include <math.h>

typedef struct {
    const char *name;
    double size;
} Unit;

enum {
    PRINTED_TIME_UNITS = 4
};
static const Unit time_units[] = {{"ns", 1},   {"us", 1e3},   {"ms", 1e6},   {"s", 1e9},
                                  {"µs", 1e3}, {"min", 60e9}, {"h", 3600e9}, {NULL}};
static const Unit size_units[] = {
    {"k", 0x1p10},   {"kb", 0x1p10},  {"kib", 0x1p10}, {"m", 0x1p20},   {"mb", 0x1p20},
    {"mib", 0x1p20}, {"g", 0x1p30},   {"gb", 0x1p30},  {"gib", 0x1p30}, {"t", 0x1p40},
    {"tb", 0x1p40},  {"tib", 0x1p40}, {NULL}};

/* The amount, or a negative number. */
static int64_t parse_with_unit(const char *text, const Unit *units)
{
    char *rest;
    double number = g_ascii_strtod(text, &rest);
    if (rest == text || !(number >= 0))
        return -1;
    while (*rest == ' ')
        rest++;
    for (const Unit *unit = units; unit->name; unit++)
        if (g_ascii_strcasecmp(rest, unit->name) == 0 && number * unit->size < 0x1p62)
            return llround(number * unit->size);
    return number == 0 && !*rest ? 0 : -1;
}

bool quantity_parse_time(const char *text, int64_t *time_ns, GError **error)
{
    *time_ns = parse_with_unit(text, time_units);
    return *time_ns >= 0 ||
           fail_usage(error, "'%s' is not a time; write it like 2.5s, 300ms, 40us or 7ns", text);
}

bool quantity_parse_size(const char *text, size_t *bytes, GError **error)
{
    int64_t amount = parse_with_unit(text, size_units);
    *bytes = (size_t)amount;
    return amount > 0 || fail_usage(error, "'%s' is not a size; write it like 512M or 4G", text);
}

char *print_time(char *out, double time_ns)
{
    const Unit *unit = &time_units[PRINTED_TIME_UNITS - 1];
    while (unit > time_units && time_ns != 0 && fabs(time_ns) < unit->size * 0.99995)
        unit--;
    out = unit == time_units ? print_fixed(out, time_ns, 0)
                             : print_rounded(out, time_ns / unit->size, 4);
    *out++ = ' ';
    return g_stpcpy(out, unit->name);
}

char *quantity_time_text(double time_ns)
{
    char text[PRINT_BYTES_MAX];
    return g_strndup(text, (size_t)(print_time(text, time_ns) - text));
}
