#include "record/count/cache.h"

#include "record/count/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_LINES = 64,
    /* L3 is modelled for one page in so many. Whole pages keep every stride in the sample. */
    L3_SAMPLING = 8,
    SYSFS_CACHES_MAX = 8,
    L3 = 2,
};

static const char *read_property(int cache, const char *name, char *text, size_t size)
{
    snprintf(text, size, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", cache, name);
    long file = system_call(SYS_openat, AT_FDCWD, (long)text, O_RDONLY | O_CLOEXEC, 0);
    long length = system_call(SYS_read, file, (long)text, (long)size - 1, 0);
    system_call(SYS_close, file, 0, 0, 0);
    text[length > 0 ? length : 0] = '\0';
    return text;
}

bool cache_shapes_read(CacheShape *shapes)
{
    char text[1024];
    for (int i = 0; i < SYSFS_CACHES_MAX; i++) {
        long level = strtol(read_property(i, "level", text, sizeof text), NULL, 10);
        if (level < 1 || level > COUNT_CACHE_LEVELS ||
            read_property(i, "type", text, sizeof text)[0] == 'I')
            continue;
        CacheShape *shape = &shapes[level - 1];
        shape->ways =
            strtoul(read_property(i, "ways_of_associativity", text, sizeof text), NULL, 10);
        shape->bytes = strtoul(read_property(i, "size", text, sizeof text), NULL, 10) << 10;
        shape->bytes *= shape->ways > 0;
        shape->cpus = 0;
        for (const char *c = read_property(i, "shared_cpu_map", text, sizeof text); *c; c++)
            shape->cpus += __builtin_popcountl(strtoul((char[]){*c, '\0'}, NULL, 16));
    }
    return shapes[0].bytes && shapes[1].bytes;
}

bool caches_start(Caches *caches, const CacheShape *shapes)
{
    for (int i = 0; i < COUNT_CACHE_LEVELS && shapes[i].bytes; i++) {
        CacheLevel *level = &caches->levels[i];
        size_t lines = shapes[i].bytes >> CACHE_LINE_SHIFT, sets = lines / shapes[i].ways;
        if (i == L3) {
            level->way_count = shapes[i].ways;
            level->set_count = caches->all_l3_sets = sets / L3_SAMPLING + PAGE_LINES - 1;
        } else {
            level->set_count = 1U << (63 - __builtin_clzl(sets));
            level->way_count = lines / level->set_count;
        }
        level->ways = system_allocate(sizeof *level->ways * level->set_count * level->way_count);
        if (!level->ways)
            return false;
    }
    return true;
}

/*
 * A window is too short to fill L3. What earlier windows left there counts as still there, unless
 * the last one was pushing lines out: then the program's data does not fit, and they have gone too.
 */
void caches_begin_window(Caches *caches, unsigned threads)
{
    CacheLevel *l3 = &caches->levels[L3];
    if (!l3->ways)
        return;
    uint32_t pages = caches->all_l3_sets / PAGE_LINES / threads;
    uint32_t sets = (pages ? pages : 1) * PAGE_LINES;
    for (size_t i = 0; i < (size_t)sets * l3->way_count; i++)
        l3->ways[i] = sets == l3->set_count && l3->ways[i] ? l3->ways[i] | CACHE_OLD : 0;
    l3->set_count = sets;
    if (caches->first_touches)
        caches->old_lines_are_gone = caches->evictions > caches->first_touches / 4;
    caches->first_touches = caches->evictions = 0;
}

/* Makes the line its set's newest. Returns the way that held it, or else the one pushed out. */
static inline uint32_t move_to_front(uint32_t *set, uint32_t ways, uint32_t tag)
{
    uint32_t carried = tag;
    for (uint32_t way = 0; way < ways; way++) {
        uint32_t held = set[way];
        set[way] = carried;
        carried = held;
        if ((held ^ tag) >> CACHE_FLAG_BITS == 0)
            break;
    }
    return carried;
}

static uint32_t scramble(uint64_t number)
{
    number *= 0x9e3779b97f4a7c15;
    return (uint32_t)((number ^ number >> 32) * 0x9e3779b97f4a7c15 >> 40);
}

/* Pages lie anywhere in physical memory, but an array fills the sets evenly. NULL if not sampled.
 */
static uint32_t *find_l3_set(const CacheLevel *l3, uint64_t line)
{
    uint64_t page = line / PAGE_LINES, group = page / L3_SAMPLING;
    if ((page + scramble(group)) % L3_SAMPLING)
        return NULL;
    uint32_t colours = l3->set_count / PAGE_LINES;
    uint32_t colour = (uint32_t)((group + scramble(group / colours)) % colours);
    return &l3->ways[(colour * PAGE_LINES + line % PAGE_LINES) * l3->way_count];
}

static void touch_l3(Caches *caches, uint64_t line, bool writes, uint64_t *lines)
{
    const CacheLevel *l3 = &caches->levels[L3];
    uint32_t *set = find_l3_set(l3, line), tag = (uint32_t)line << CACHE_FLAG_BITS;
    if (!set)
        return;
    uint32_t held = move_to_front(set, l3->way_count, tag);
    bool hits = (held ^ tag) >> CACHE_FLAG_BITS == 0;
    caches->first_touches += !hits || held & CACHE_OLD;
    caches->evictions += !hits && held;
    hits &= !(held & CACHE_OLD && caches->old_lines_are_gone);
    bool was_dirty = hits && held & CACHE_DIRTY;
    set[0] = tag | was_dirty | writes;
    lines[L3] += !hits * L3_SAMPLING;
    lines[COUNT_CACHE_LEVELS + L3] += (writes && !was_dirty) * L3_SAMPLING;
}

/* A write-back is counted when its line becomes dirty, so that it belongs to the code that wrote.
 */
void caches_touch_line(Caches *caches, uint64_t line, bool writes, uint64_t *lines)
{
    uint32_t tag = (uint32_t)line << CACHE_FLAG_BITS;
    bool hits = false;
    for (int i = 0; i < L3; i++) {
        const CacheLevel *level = &caches->levels[i];
        uint32_t *set = &level->ways[(line & (level->set_count - 1)) * level->way_count];
        uint32_t held = move_to_front(set, level->way_count, tag);
        hits = (held ^ tag) >> CACHE_FLAG_BITS == 0;
        bool was_dirty = hits && held & CACHE_DIRTY;
        set[0] = tag | was_dirty | writes;
        writes &= !was_dirty;
        lines[i] += !hits;
        lines[COUNT_CACHE_LEVELS + i] += writes;
        if (hits && !writes)
            return;
    }
    if (caches->all_fits)
        return;
    if (caches->levels[L3].ways) {
        touch_l3(caches, line, writes, lines);
    } else {
        lines[L3] += !hits;
        lines[COUNT_CACHE_LEVELS + L3] += writes;
    }
}
