#include "record/count/maps.h"

#include "record/count/system.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>

enum {
    LOWEST_ADDRESS = 1 << 20,
    HEAP_ROOM = 1 << 30,
    PAGE_BYTES = 4096,
    HASH_FACTOR = 1000003,
};

typedef struct {
    long file;
    char buffer[2 * PAGE_BYTES];
    long at, length;
    /* The current line. */
    uintptr_t begin, end, offset;
    uint64_t identity;
    char permissions[5], path[PAGE_BYTES];
} Maps;

/* 0 at the end. */
static char next_char(Maps *maps)
{
    if (maps->at == maps->length) {
        long length = system_call(SYS_read, maps->file, (long)maps->buffer, sizeof maps->buffer, 0);
        if (length <= 0)
            return 0;
        maps->at = 0;
        maps->length = length;
    }
    return maps->buffer[maps->at++];
}

/* Takes the character after the number too. */
static uintptr_t read_hex(Maps *maps)
{
    for (uintptr_t number = 0;;) {
        char c = next_char(maps);
        if (c < '0' || c == ':')
            return number;
        number = number * 16 + (c <= '9' ? c - '0' : c - 'a' + 10);
    }
}

static bool next_line(Maps *maps)
{
    maps->begin = read_hex(maps);
    maps->end = read_hex(maps);
    for (size_t i = 0; i < sizeof maps->permissions; i++)
        maps->permissions[i] = next_char(maps);
    maps->offset = read_hex(maps);
    maps->identity = maps->offset;
    for (int i = 0; i < 3; i++) /* the device's two numbers, and the inode */
        maps->identity = maps->identity * HASH_FACTOR + read_hex(maps);
    size_t length = 0;
    for (char c; (c = next_char(maps)) && c != '\n';)
        if ((length || c != ' ') && length < sizeof maps->path - 1)
            maps->path[length++] = c;
    maps->path[length] = '\0';
    for (size_t i = 0; i < length; i++)
        maps->identity = maps->identity * HASH_FACTOR + (unsigned char)maps->path[i];
    return maps->end;
}

/* A file that cannot be opened has no lines. */
static void open_maps(Maps *maps)
{
    maps->at = maps->length = 0;
    maps->file =
        system_call(SYS_openat, AT_FDCWD, (long)"/proc/thread-self/maps", O_RDONLY | O_CLOEXEC, 0);
}

static void close_maps(const Maps *maps)
{
    system_call(SYS_close, maps->file, 0, 0, 0);
}

/* Go's linker puts a note with the build's ID in the file's first page. */
static bool is_go(uintptr_t first_page)
{
    static const char note[] = "\4\0\0\0Go\0"; /* its type and its owner */
    return first_page && memcmp((const void *)first_page, ELFMAG, SELFMAG) == 0 &&
           memmem((const void *)first_page, PAGE_BYTES, note, sizeof note);
}

static MappingKind find_kind(const Maps *maps, uintptr_t first_page)
{
    const char *path = maps->path;
    if (memcmp(maps->permissions, "r-xp", 4) != 0)
        return MAPPING_OTHER;
    if (strcmp(path, "[vdso]") == 0)
        return MAPPING_FIXED_CODE;
    if (path[0] != '/' || strncmp(path, "/memfd:", 7) == 0 || strncmp(path, "/dev/zero", 9) == 0)
        return MAPPING_OTHER;
    return strstr(path, "/libjvm.so") || is_go(first_page) ? MAPPING_RUNTIME : MAPPING_FIXED_CODE;
}

bool maps_find(uintptr_t address, Mapping *mapping)
{
    Maps maps;
    open_maps(&maps);
    uintptr_t first_page = 0, previous_end = 0; /* of the file that the line belongs to */
    while (next_line(&maps)) {
        if (maps.offset == 0 || maps.begin != previous_end)
            first_page = maps.offset == 0 && maps.permissions[0] == 'r' ? maps.begin : 0;
        previous_end = maps.end;
        if (maps.end > address)
            break;
    }
    close_maps(&maps);
    if (address < maps.begin || address >= maps.end)
        return false;
    *mapping = (Mapping){maps.begin, maps.end, find_kind(&maps, first_page), maps.identity};
    return true;
}

size_t maps_list_code(Mapping *mappings, size_t most)
{
    Maps maps;
    open_maps(&maps);
    size_t count = 0;
    while (count < most && next_line(&maps))
        if (find_kind(&maps, 0) == MAPPING_FIXED_CODE)
            mappings[count++] = (Mapping){maps.begin, maps.end, MAPPING_FIXED_CODE, maps.identity};
    close_maps(&maps);
    return count;
}

static uintptr_t distance(uintptr_t a, uintptr_t b)
{
    return a > b ? a - b : b - a;
}

uintptr_t maps_find_gap(uintptr_t address, size_t bytes)
{
    Maps maps;
    open_maps(&maps);
    uintptr_t best = 0, gap_begin = LOWEST_ADDRESS;
    while (next_line(&maps)) {
        uintptr_t found = maps.begin <= address ? maps.begin - bytes : gap_begin;
        if (maps.begin >= gap_begin + bytes &&
            (!best || distance(found, address) < distance(best, address)))
            best = found;
        if (strcmp(maps.path, "[stack]") == 0)
            break;
        uintptr_t free_from = maps.end + (strcmp(maps.path, "[heap]") == 0 ? HEAP_ROOM : 0);
        gap_begin = free_from > gap_begin ? free_from : gap_begin;
    }
    close_maps(&maps);
    return best;
}
