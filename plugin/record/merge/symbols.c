#include "record/merge/symbols.h"

#include "base/intmap.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_DW
#include <elfutils/libdwfl.h>
#endif

typedef struct {
    const char *path;
    IntMap places; /* from an address to an index into Symbols.places */
#ifdef HAVE_DW
    Dwfl *session;
    Dwfl_Module *module;
    GArray *functions; /* of Function, by address */
#endif
} CodeObject;

typedef struct {
    const char *function, *file; /* NULL if unknown */
    int line;
} SourcePlace;

#ifdef HAVE_DW
typedef struct {
    uint64_t begin, bytes;
    const char *name;
    int publicity; /* 0 if it is local, 1 if weak, 2 if global */
} Function;

/* By address. Of one function's names, the most public comes last, and of those the first given. */
static int compare_functions(const void *first, const void *second)
{
    const Function *a = first, *b = second;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return a->publicity - b->publicity;
}

/* libdw's own search goes through all the symbols for each address. */
static GArray *list_functions(Dwfl_Module *module)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(Function));
    for (int i = dwfl_module_getsymtab(module); i-- > 1;) {
        GElf_Sym symbol;
        GElf_Addr begin;
        GElf_Word section;
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &begin, &section, NULL, NULL);
        if (!name || !*name || !symbol.st_size || section == SHN_UNDEF ||
            GELF_ST_TYPE(symbol.st_info) == STT_TLS)
            continue;
        int binding = GELF_ST_BIND(symbol.st_info);
        Function function = {begin, symbol.st_size, name,
                             (binding != STB_LOCAL) + (binding == STB_GLOBAL)};
        g_array_append_val(functions, function);
    }
    g_array_sort(functions, compare_functions);
    return functions;
}

static const char *find_function(const GArray *functions, uint64_t address)
{
    guint low = 0;
    for (guint high = functions->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(functions, Function, middle).begin <= address)
            low = middle + 1;
        else
            high = middle;
    }
    /* In a stripped library, the nearest symbol is usually another function's. */
    const Function *nearest = low ? &g_array_index(functions, Function, low - 1) : NULL;
    return nearest && address - nearest->begin < nearest->bytes ? nearest->name : NULL;
}

static SourcePlace look_up(CodeObject *object, uint64_t address)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    if (!object->session && (object->session = dwfl_begin(&callbacks))) {
        object->module = dwfl_report_elf(object->session, object->path, object->path, -1, 0, true);
        dwfl_report_end(object->session, NULL, NULL);
        object->functions = object->module ? list_functions(object->module) : NULL;
    }
    if (!object->module)
        return (SourcePlace){0};
    SourcePlace place = {find_function(object->functions, address)};
    Dwfl_Line *line = dwfl_module_getsrc(object->module, address);
    place.file = line ? dwfl_lineinfo(line, NULL, &place.line, NULL, NULL, NULL) : NULL;
    return place;
}
#else
static SourcePlace look_up(CodeObject *object, uint64_t address)
{
    return (void)object, (void)address, (SourcePlace){0};
}
#endif

static void free_object(void *data)
{
    CodeObject *object = data;
#ifdef HAVE_DW
    g_clear_pointer(&object->functions, g_array_unref);
    dwfl_end(object->session);
#endif
    intmap_clear(&object->places);
    g_free(object);
}

void symbols_clear(Symbols *symbols)
{
    g_clear_pointer(&symbols->objects, g_ptr_array_unref);
    g_clear_pointer(&symbols->places, g_array_unref);
    value_names_clear(&symbols->functions);
    value_names_clear(&symbols->lines);
    value_names_clear(&symbols->paths);
}

uint32_t symbols_add_object(Symbols *symbols, const char *path)
{
    if (!symbols->objects) {
        symbols->objects = g_ptr_array_new_with_free_func(free_object);
        symbols->places = g_array_new(FALSE, FALSE, sizeof(CodePlace));
    }
    uint32_t number = value_names_add(&symbols->paths, path) - 1;
    if (number == symbols->objects->len) {
        CodeObject *object = g_new0(CodeObject, 1);
        object->path = symbols->paths.labels->pdata[number];
        g_ptr_array_add(symbols->objects, object);
    }
    return number;
}

/* A new string. The C++ library is there wherever a C++ program has run. */
static char *demangle(const char *name)
{
    void *library =
        g_str_has_prefix(name, "_Z") ? dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NODELETE) : NULL;
    char *(*decode)(const char *, char *, size_t *, int *) =
        library ? dlsym(library, "__cxa_demangle") : NULL;
    int status;
    char *decoded = decode ? decode(name, NULL, NULL, &status) : NULL;
    /* Without the version that follows the names in a library's own table. */
    char *text = decoded ? g_strdup(decoded) : g_strndup(name, strcspn(name, "@"));
    free(decoded);
    if (library)
        dlclose(library);
    return text;
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : *path ? path : "generated code";
}

static CodePlace name_place(Symbols *symbols, CodeObject *object, uint64_t address)
{
    SourcePlace source = look_up(object, address);
    const char *file = last_name(object->path);
    g_autofree char *function =
        source.function ? demangle(source.function) : g_strdup_printf("unknown in %s", file);
    g_autofree char *line = g_strdup_printf("%d (%s) [%s]", source.line,
                                            source.file ? last_name(source.file) : function, file);
    return (CodePlace){value_names_add(&symbols->functions, function),
                       value_names_add(&symbols->lines, line)};
}

CodePlace symbols_resolve(Symbols *symbols, uint32_t number, uint64_t address)
{
    CodeObject *object = symbols->objects->pdata[number];
    uint32_t index = intmap_get(&object->places, (int64_t)address);
    if (index != INTMAP_ABSENT)
        return g_array_index(symbols->places, CodePlace, index);
    CodePlace place = name_place(symbols, object, address);
    intmap_set(&object->places, (int64_t)address, symbols->places->len);
    g_array_append_val(symbols->places, place);
    return place;
}
