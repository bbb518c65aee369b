#include "record/preload/imports.h"

#include "record/preload/recorder.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

unsigned objects_started;

static uintptr_t dynamic_value(const LoadedObject *object, int tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* Some loaders add the bias to these addresses, and some do not. */
static const void *dynamic_table(const LoadedObject *object, int tag)
{
    uintptr_t address = dynamic_value(object, tag);
    return (const void *)(address && address < object->bias ? address + object->bias : address);
}

/* Goes through the slots into which the loader puts the addresses of an object's symbols. */
typedef struct {
    const LoadedObject *object;
    const Elf64_Sym *symbols;
    const char *names;
    const Elf64_Rela *data, *calls;
    size_t data_count, call_count; /* still to come */

    const Elf64_Sym *symbol;
    const char *name;
    uintptr_t *slot;
} Imports;

static Imports list_imports(const LoadedObject *object)
{
    Imports imports = {object, dynamic_table(object, DT_SYMTAB), dynamic_table(object, DT_STRTAB),
                       dynamic_table(object, DT_RELA), dynamic_table(object, DT_JMPREL)};
    if (sizeof(void *) != sizeof(Elf64_Addr))
        return imports;
    size_t without_symbol = dynamic_value(object, DT_RELACOUNT); /* these come first */
    if (imports.data) {
        imports.data += without_symbol;
        imports.data_count = dynamic_value(object, DT_RELASZ) / sizeof(Elf64_Rela) - without_symbol;
    }
    if (dynamic_value(object, DT_PLTREL) == DT_RELA)
        imports.call_count = dynamic_value(object, DT_PLTRELSZ) / sizeof(Elf64_Rela);
    return imports;
}

static bool next_import(Imports *imports)
{
    if (imports->data_count + imports->call_count == 0)
        return false;
    const Elf64_Rela *entry = imports->data_count ? &imports->data[--imports->data_count]
                                                  : &imports->calls[--imports->call_count];
    imports->symbol = &imports->symbols[ELF64_R_SYM(entry->r_info)];
    imports->name = imports->names + imports->symbol->st_name;
    imports->slot = (uintptr_t *)(imports->object->bias + (uintptr_t)entry->r_offset);
    return true;
}

/* The loader has made the whole pages of one segment read-only. */
static void set_slot(const Imports *imports, void *function)
{
    const LoadedObject *object = imports->object;
    const ElfW(Phdr) *sealed = object_segment(object, PT_GNU_RELRO);
    uintptr_t page_bytes = getauxval(AT_PAGESZ), slot = (uintptr_t)imports->slot;
    uintptr_t page = slot & -page_bytes;
    bool is_sealed = sealed && slot >= object->bias + sealed->p_vaddr &&
                     page + page_bytes <= object->bias + sealed->p_vaddr + sealed->p_memsz;
    if (mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0)
        return;
    memcpy(imports->slot, &function, sizeof function);
    if (is_sealed)
        mprotect((void *)page, page_bytes, PROT_READ);
}

bool object_imports(const LoadedObject *object, const char *name)
{
    for (Imports imports = list_imports(object); next_import(&imports);)
        if (strcmp(imports.name, name) == 0)
            return true;
    return false;
}

void object_redirect(const LoadedObject *object, const char *name, void *function)
{
    for (Imports imports = list_imports(object); next_import(&imports);)
        if (strcmp(imports.name, name) == 0)
            set_slot(&imports, function);
}

/* By the object's GNU hash table: dlopen, which dlsym would need, might run its constructors. */
static bool defines(const LoadedObject *object, const char *name)
{
    const struct {
        uint32_t bucket_count, first_symbol, filter_words, filter_shift;
        uintptr_t filter[];
    } *table = dynamic_table(object, DT_GNU_HASH);
    if (!table || table->bucket_count == 0)
        return false;
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (uint8_t)*letter;
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
    const uint32_t *chains = buckets + table->bucket_count;
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    for (uint32_t i = buckets[hash % table->bucket_count]; i; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0)
            return true;
        if (chains[i - table->first_symbol] & 1)
            break;
    }
    return false;
}

static bool only_recorder_defines(const char *name)
{
    LoadedObject object;
    for (unsigned i = 0; object_find_by_number(i, &object); i++)
        if (!address_is_recorders(object.begin) && defines(&object, name))
            return false;
    if (dlsym(RTLD_NEXT, name))
        return false;
    dlerror();
    return true;
}

/* A program asks whether a library is present by a weak reference, which must not find ours. */
static void clear_weak_imports(const LoadedObject *object)
{
    int saved_errno = errno;
    for (Imports imports = list_imports(object); next_import(&imports);) {
        if (ELF64_ST_BIND(imports.symbol->st_info) != STB_WEAK ||
            imports.symbol->st_shndx != SHN_UNDEF || strcmp(imports.name, "__gmon_start__") == 0)
            continue;
        uintptr_t function;
        memcpy(&function, imports.slot, sizeof function);
        if (address_is_recorders(function) && only_recorder_defines(imports.name))
            set_slot(&imports, NULL);
    }
    errno = saved_errno;
}

/*
 * If anyone defines this hook of gprof's, each object calls it before its constructors. It is the
 * one way to hear of a new object: a wrapper of dlopen would change where that searches.
 */
EXPORTED void start_object(void) __asm__("__gmon_start__");

void start_object(void)
{
    __atomic_fetch_add(&objects_started, 1, __ATOMIC_RELAXED);
    LoadedObject object;
    if (object_find((uintptr_t)__builtin_return_address(0), &object))
        clear_weak_imports(&object);
}

/* For the objects that do not call the hook, as in a program that was built for gprof. */
__attribute__((constructor)) static void start_first_objects(void)
{
    LoadedObject object;
    for (unsigned i = 0; object_find_by_number(i, &object); i++)
        clear_weak_imports(&object);
}
