#include "run/names.h"

#include "base/escape.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef char *(*Demangler)(const char *symbol, char *buffer, size_t *length, int *status);

/* The C++ library is there wherever a C++ program has run, and is slow to load. */
static void *find_demangler(G_GNUC_UNUSED void *unused)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    return library ? dlsym(library, "__cxa_demangle") : NULL;
}

char *name_demangled(const char *symbol)
{
    static GOnce once = G_ONCE_INIT;
    Demangler demangle =
        g_str_has_prefix(symbol, "_Z") ? g_once(&once, find_demangler, NULL) : NULL;
    int status;
    char *decoded = demangle ? demangle(symbol, NULL, NULL, &status) : NULL;
    char *name = g_strdup(decoded ? decoded : symbol);
    free(decoded);
    return name;
}

static char *unshortened(const char *label)
{
    const char *dots = strstr(label, ".."), *whole = dots ? strstr(dots, " [") : NULL;
    if (!whole || !g_str_has_suffix(whole, "]"))
        return g_strdup(label);
    whole += strlen(" [");
    return g_strndup(whole, strlen(whole) - 1);
}

/* How gfortran, Intel's compilers and flang name a procedure of a module. */
static const struct {
    const char *prefix, *separator, *suffix;
} fortran_forms[] = {{"__", "_MOD_", ""}, {"", "_mp_", "_"}, {"_QM", "P", ""}};

static char *name_of_symbol(const char *symbol)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fortran_forms) && !g_str_has_prefix(symbol, "_Z"); i++) {
        typeof(fortran_forms[0]) *form = &fortran_forms[i];
        if (!g_str_has_prefix(symbol, form->prefix) || !g_str_has_suffix(symbol, form->suffix))
            continue;
        const char *module = symbol + strlen(form->prefix);
        const char *module_end = strstr(module, form->separator);
        const char *procedure = module_end ? module_end + strlen(form->separator) : "";
        if (strlen(procedure) > strlen(form->suffix) && module_end > module)
            return g_strdup_printf("%.*s::%.*s", (int)(module_end - module), module,
                                   (int)(strlen(procedure) - strlen(form->suffix)), procedure);
    }
    return name_demangled(symbol);
}

char *name_of_function(const char *label)
{
    g_autofree char *whole = unshortened(label);
    g_autofree char *symbol = g_strndup(whole, strcspn(whole, " "));
    g_autofree char *name = name_of_symbol(symbol);
    return g_strconcat(name, whole + strlen(symbol), NULL);
}

char *name_of_line(const char *label)
{
    g_autofree char *place = unshortened(label);
    int digits = (int)strspn(place, "0123456789");
    if (digits > 0 && g_str_has_prefix(place + digits, " (")) {
        const char *file = place + digits + strlen(" (");
        return g_strdup_printf("%.*s:%.*s", (int)strcspn(file, ",)"), file, digits, place);
    }
    const char *colon = strchr(place, ':');
    size_t line_digits = colon ? strspn(colon + 1, "0123456789") : 0;
    return line_digits ? g_strndup(place, (size_t)(colon + 1 - place) + line_digits)
                       : g_steal_pointer(&place);
}

/* Where a name's closing " (file:line)" begins, or its end. */
static const char *find_place(const char *name)
{
    const char *end = strchr(name, '\0'), *colon = strrchr(name, ':'),
               *open = g_strrstr(name, " (");
    bool has_line = open && colon > open && g_ascii_isdigit(colon[1]) &&
                    strcmp(colon + 1 + strspn(colon + 1, "0123456789"), ")") == 0;
    return has_line ? open : end;
}

/* Removes what follows an identifier in round or angle brackets, and so keeps "(outside)". */
static void remove_arguments(GString *name)
{
    size_t kept = 0;
    for (size_t i = 0, depth = 0; i < name->len; i++) {
        char c = name->str[i];
        bool follows_word =
            i > 0 && (g_ascii_isalnum(name->str[i - 1]) || strchr("_>", name->str[i - 1]));
        if ((c == '(' || c == '<') && (depth > 0 || follows_word))
            depth++;
        else if ((c == ')' || c == '>') && depth > 0)
            depth--;
        else if (depth == 0)
            name->str[kept++] = c;
    }
    g_string_truncate(name, kept);
}

static long length_of(const GString *function, const char *place)
{
    return g_utf8_strlen(function->str, -1) + g_utf8_strlen(place, -1);
}

char *name_shortened(const char *bytes, int characters)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    escape_plain(plain, bytes);
    const char *name = plain->str;
    const char *place = find_place(name);
    GString *function = g_string_new_len(name, place - name);
    if (length_of(function, place) > characters)
        remove_arguments(function);
    for (const char *scope;
         length_of(function, place) > characters && (scope = strstr(function->str, "::"));)
        g_string_erase(function, 0, scope + strlen("::") - function->str);
    g_autofree char *line =
        *place ? g_strndup(strrchr(place, ':'), strlen(strrchr(place, ':')) - 1) : NULL;
    if (length_of(function, place) > characters && line)
        place = line;
    long excess = length_of(function, place) - characters,
         length = g_utf8_strlen(function->str, -1);
    if (excess > 0 && length > excess + 2) {
        const char *from = g_utf8_offset_to_pointer(function->str, (length - excess - 1) / 2);
        gssize at = from - function->str;
        g_string_erase(function, at, g_utf8_offset_to_pointer(from, excess + 2) - from);
        g_string_insert(function, at, "..");
    }
    return g_string_free(g_string_append(function, place), FALSE);
}
