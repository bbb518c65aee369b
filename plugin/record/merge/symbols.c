#include "record/merge/symbols.h"

#include "base/intmap.h"
#include "record/merge/units.h"
#include "run/names.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    IntMap places; /* from an address to an index into Symbols.places */
#ifdef HAVE_DW
    Dwfl *session;
    Dwfl_Module *module;
    GArray *functions; /* of Function, by address */
    GArray *units;
#endif
} CodeObject;

typedef struct {
    uint64_t begin, bytes;
    const char *name;
    int binding_rank; /* 0 if it is local, 1 if weak, 2 if global */
} Function;

#ifdef HAVE_DW
/* By address. Of one function's names, the most public comes last, and of those the first given. */
static int compare_functions(const void *first, const void *second)
{
    const Function *a = first, *b = second;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return a->binding_rank - b->binding_rank;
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

static Dwfl_Module *open_object(CodeObject *object)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    if (!object->session && (object->session = dwfl_begin(&callbacks))) {
        object->module = dwfl_report_elf(object->session, object->path, object->path, -1, 0, true);
        dwfl_report_end(object->session, NULL, NULL);
        object->functions = object->module ? list_functions(object->module) : NULL;
        object->units = object->module ? units_list(object->module) : NULL;
    }
    return object->module;
}

/* Zeroed if there is none. */
static Function find_function(CodeObject *object, uint64_t address)
{
    guint low = 0;
    for (guint high = open_object(object) ? object->functions->len : 0; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(object->functions, Function, middle).begin <= address)
            low = middle + 1;
        else
            high = middle;
    }
    /* In a stripped library, the nearest symbol is usually another function's. */
    Function nearest = low ? g_array_index(object->functions, Function, low - 1) : (Function){0};
    return address - nearest.begin < nearest.bytes ? nearest : (Function){0};
}

static SourcePlace look_up(CodeObject *object, uint64_t address)
{
    SourcePlace place = {find_function(object, address).name};
    Dwarf_Addr bias;
    Dwarf_Die *unit = object->module ? unit_find(object->units, address, &bias) : NULL;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    if (line && dwarf_lineno(line, &place.line) == 0)
        place.file = dwarf_linesrc(line, NULL, NULL);
    return place;
}

static SourcePlace look_up_loop(CodeObject *object, const CodeRange *ranges, size_t count)
{
    return open_object(object) ? loop_place_find(object->units, ranges, count) : (SourcePlace){0};
}
#else
static Function find_function(CodeObject *object, uint64_t address)
{
    return (void)object, (void)address, (Function){0};
}

static SourcePlace look_up(CodeObject *object, uint64_t address)
{
    return (void)object, (void)address, (SourcePlace){0};
}

static SourcePlace look_up_loop(CodeObject *object, const CodeRange *ranges, size_t count)
{
    return (void)object, (void)ranges, (void)count, (SourcePlace){0};
}
#endif

static void free_object(void *data)
{
    CodeObject *object = data;
#ifdef HAVE_DW
    g_clear_pointer(&object->functions, g_array_unref);
    g_clear_pointer(&object->units, g_array_unref);
    dwfl_end(object->session);
#endif
    intmap_clear(&object->places);
    g_free(object);
}

void symbols_clear(Symbols *symbols)
{
    g_clear_pointer(&symbols->private.objects, g_ptr_array_unref);
    g_clear_pointer(&symbols->private.places, g_array_unref);
    value_names_clear(&symbols->functions);
    value_names_clear(&symbols->lines);
    value_names_clear(&symbols->private.paths);
}

uint32_t symbols_add_object(Symbols *symbols, const char *path)
{
    if (!symbols->private.objects) {
        symbols->private.objects = g_ptr_array_new_with_free_func(free_object);
        symbols->private.places = g_array_new(FALSE, FALSE, sizeof(CodePlace));
    }
    uint32_t number = value_names_add(&symbols->private.paths, path) - 1;
    if (number == symbols->private.objects->len) {
        CodeObject *object = g_new0(CodeObject, 1);
        object->path = symbols->private.paths.labels->pdata[number];
        g_ptr_array_add(symbols->private.objects, object);
    }
    return number;
}

void symbols_note_changed(const Symbols *symbols, const Job *job, int64_t wall_ns)
{
    for (guint i = 0; symbols->private.objects && i < symbols->private.objects->len; i++) {
        const CodeObject *object = symbols->private.objects->pdata[i];
        struct stat status;
        if (*object->path != '/' || object->places.count == 0)
            continue;
        if (stat(object->path, &status) != 0)
            job_note(job, "%s is gone, so its code has no names", object->path);
        else if (status.st_mtime > wall_ns / 1000000000)
            job_note(job,
                     "%s is newer than the run, so the names and lines of its code may be wrong",
                     object->path);
    }
}

/* A new string, without the version that follows the names in a library's own table. */
static char *demangle(const char *symbol)
{
    g_autofree char *name = g_strndup(symbol, strcspn(symbol, "@"));
    return name_demangled(name);
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : *path ? path : "generated code";
}

static char *name_function(const CodeObject *object, const char *symbol)
{
    return symbol ? demangle(symbol) : g_strdup_printf("unknown in %s", last_name(object->path));
}

static CodePlace name_place(Symbols *symbols, CodeObject *object, uint64_t address)
{
    SourcePlace source = look_up(object, address);
    const char *file = last_name(object->path);
    g_autofree char *function = name_function(object, source.function);
    g_autofree char *line = g_strdup_printf("%d (%s) [%s]", source.line,
                                            source.file ? last_name(source.file) : function, file);
    return (CodePlace){value_names_add(&symbols->functions, function),
                       value_names_add(&symbols->lines, line)};
}

CodePlace symbols_resolve(Symbols *symbols, uint32_t number, uint64_t address)
{
    CodeObject *object = symbols->private.objects->pdata[number];
    uint32_t index = intmap_get(&object->places, (int64_t)address);
    if (index != INTMAP_ABSENT)
        return g_array_index(symbols->private.places, CodePlace, index);
    CodePlace place = name_place(symbols, object, address);
    intmap_set(&object->places, (int64_t)address, symbols->private.places->len);
    g_array_append_val(symbols->private.places, place);
    return place;
}

uint64_t symbols_find_function(Symbols *symbols, uint32_t number, uint64_t address)
{
    return find_function(symbols->private.objects->pdata[number], address).begin;
}

/* Without what a compiler adds to the pieces of a function, such as "._omp_fn.0" and ".cold". */
static char *name_whole_function(const CodeObject *object, const char *symbol)
{
    g_autofree char *stem = symbol ? g_strndup(symbol, 1 + strcspn(symbol + 1, ".")) : NULL;
    return name_function(object, stem);
}

char *symbols_name_function(Symbols *symbols, uint32_t number, uint64_t address)
{
    CodeObject *object = symbols->private.objects->pdata[number];
    return name_whole_function(object, find_function(object, address).name);
}

char *symbols_name_loop(Symbols *symbols, uint32_t number, const CodeRange *ranges, size_t count)
{
    CodeObject *object = symbols->private.objects->pdata[number];
    uint64_t address = ranges->begin;
    SourcePlace source = look_up_loop(object, ranges, count);
    bool is_inlined = source.function && *source.function;
    g_autofree char *function = name_whole_function(
        object, is_inlined ? source.function : find_function(object, address).name);
    if (source.file &&
        g_regex_match_simple("\\.f(or|\\d\\d)?$", source.file, G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
        g_str_has_suffix(function, "_") && !strstr(function, "_mp_"))
        function[strlen(function) - (strcmp(function, "MAIN__") == 0 ? 2 : 1)] =
            '\0'; /* which Fortran compilers add */
    return source.file
               ? g_strdup_printf("%s (%s:%d)", function, last_name(source.file), source.line)
               : g_strdup_printf("%s (loop at 0x%" G_GINT64_MODIFIER "x)", function, address);
}
