#include "record/preload/objects.h"

#include <dlfcn.h>
#include <string.h>

typedef struct {
    uintptr_t address; /* or 0, to find by number */
    unsigned number;
    LoadedObject *object;
} Search;

static int consider(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    Search *search = data;
    LoadedObject object = {UINTPTR_MAX, 0, info->dlpi_addr, info->dlpi_name};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t begin = object.bias + segment->p_vaddr, end = begin + segment->p_memsz;
        if (segment->p_type == PT_DYNAMIC)
            object.dynamic = (const void *)begin;
        if (segment->p_type == PT_LOAD) {
            object.begin = begin < object.begin ? begin : object.begin;
            object.end = end > object.end ? end : object.end;
        }
    }
    if (search->address ? !object_holds(&object, search->address) : search->number-- > 0)
        return 0;
    *search->object = object;
    return 1;
}

bool object_find(uintptr_t address, LoadedObject *object)
{
#ifdef DLFO_STRUCT_HAS_EH_DBASE
    /* From glibc 2.35. It takes no lock, which a signal or a fork might find held. */
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return false;
    const struct link_map *map = found.dlfo_link_map;
    *object = (LoadedObject){(uintptr_t)found.dlfo_map_start, (uintptr_t)found.dlfo_map_end,
                             map->l_addr, map->l_name, map->l_ld};
    return true;
#else
    return address && dl_iterate_phdr(consider, &(Search){address, 0, object});
#endif
}

bool object_find_by_number(unsigned number, LoadedObject *object)
{
    return dl_iterate_phdr(consider, &(Search){0, number, object});
}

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
    return (const void *)(address < object->bias ? address + object->bias : address);
}

bool object_calls_through_loader(const LoadedObject *object, const char *name)
{
    if (sizeof(void *) != sizeof(Elf64_Addr) || dynamic_value(object, DT_PLTREL) != DT_RELA)
        return false;
    const Elf64_Rela *calls = dynamic_table(object, DT_JMPREL);
    const Elf64_Sym *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    for (size_t i = dynamic_value(object, DT_PLTRELSZ) / sizeof *calls; i-- > 0;)
        if (strcmp(names + symbols[ELF64_R_SYM(calls[i].r_info)].st_name, name) == 0)
            return true;
    return false;
}
