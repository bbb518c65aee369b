#include "record/preload/objects.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <unistd.h>

typedef struct {
    const ElfW(Phdr) * at;
    size_t count;
} Segments;

/* A library's first segment begins with its file's header. */
static Segments list_segments(const char *path, uintptr_t begin)
{
    if (!*path)
        return (Segments){(const void *)getauxval(AT_PHDR), getauxval(AT_PHNUM)};
    const ElfW(Ehdr) *header = (const void *)begin;
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return (Segments){0};
    return (Segments){(const void *)(begin + header->e_phoff), header->e_phnum};
}

const ElfW(Phdr) * object_segment(const LoadedObject *object, uint32_t type)
{
    Segments segments = list_segments(object->path, object->begin);
    for (size_t i = 0; i < segments.count; i++)
        if (segments.at[i].p_type == type)
            return &segments.at[i];
    return NULL;
}

static LoadedObject with_stamp(LoadedObject object)
{
    object.stamp = object.begin ^ object.end << 16 ^ (uintptr_t)object.frame_index << 32;
    size_t length = strlen(object.path), done = 0;
    for (uint64_t word; done + sizeof word <= length; done += sizeof word) {
        memcpy(&word, object.path + done, sizeof word);
        object.stamp = (object.stamp ^ object.stamp >> 29) * 0x9e3779b97f4a7c15U + word;
    }
    for (; done < length; done++)
        object.stamp = object.stamp * 257 + (uint8_t)object.path[done];
    return object;
}

static LoadedObject object_of_segments(const char *path, uintptr_t bias, Segments segments)
{
    LoadedObject object = {UINTPTR_MAX, 0, bias, path};
    for (const ElfW(Phdr) *segment = segments.at; segments.count-- > 0; segment++) {
        uintptr_t begin = bias + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC)
            object.dynamic = (const void *)begin;
        if (segment->p_type == PT_GNU_EH_FRAME)
            object.frame_index = (const void *)begin;
        if (segment->p_type == PT_LOAD) {
            object.begin = MIN(object.begin, begin);
            object.end = MAX(object.end, begin + segment->p_memsz);
        }
    }
    object.begin = MIN(object.begin, object.end);
    return with_stamp(object);
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE /* from glibc 2.35 */
bool object_find(uintptr_t address, LoadedObject *object)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return false;
    const struct link_map *map = found.dlfo_link_map;
    *object =
        with_stamp((LoadedObject){(uintptr_t)found.dlfo_map_start, (uintptr_t)found.dlfo_map_end,
                                  map->l_addr, map->l_name, map->l_ld, found.dlfo_eh_frame});
    return true;
}
#else
/*
 * Reads the loader's list as a debugger does, and stops while an object is being removed. An
 * object's code lies between its bias and its dynamic section.
 */
bool object_find(uintptr_t address, LoadedObject *object)
{
    const volatile struct r_debug *loader = &_r_debug;
    for (const struct link_map *map = loader->r_map; map && loader->r_state != RT_DELETE;
         map = map->l_next) {
        if (address < map->l_addr || address >= (uintptr_t)map->l_ld)
            continue;
        *object =
            object_of_segments(map->l_name, map->l_addr, list_segments(map->l_name, map->l_addr));
        if (object_holds(object, address))
            return true;
    }
    return false;
}
#endif

typedef struct {
    unsigned number;
    LoadedObject *object;
} Search;

static int consider(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    Search *search = data;
    if (search->number-- > 0)
        return 0;
    *search->object = object_of_segments(info->dlpi_name, info->dlpi_addr,
                                         (Segments){info->dlpi_phdr, info->dlpi_phnum});
    return 1;
}

bool object_find_by_number(unsigned number, LoadedObject *object)
{
    return dl_iterate_phdr(consider, &(Search){number, object});
}

const char *object_full_path(const LoadedObject *object, char *buffer, size_t bytes)
{
    if (*object->path == '/')
        return object->path;
    char link[64] = "/proc/self/exe";
    const ElfW(Phdr) *first = *object->path ? object_segment(object, PT_LOAD) : NULL;
    if (first)
        snprintf(link, sizeof link, "/proc/self/map_files/%" PRIxPTR "-%" PRIxPTR, object->begin,
                 (uintptr_t)roundup(object->begin + first->p_filesz, getauxval(AT_PAGESZ)));
    int saved_errno = errno;
    ssize_t length = first || !*object->path ? readlink(link, buffer, bytes - 1) : -1;
    errno = saved_errno;
    if (length < 0)
        return object->path;
    buffer[length] = '\0';
    return buffer;
}
