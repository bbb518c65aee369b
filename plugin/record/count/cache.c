#include "record/count/cache.h"

#include "record/count/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_LINES = 1 << (CACHE_PAGE_SHIFT - CACHE_LINE_SHIFT),
    SYSFS_CACHES_MAX = 8,
    L3 = 2,
    /* A way of L3 has its page's number, then the time of its last touch, then CACHE_DIRTY. */
    L3_FLAG_BITS = 9,
    L3_TIMES = 1 << (L3_FLAG_BITS - 1),
    L3_FAR_TIMES = 8,
};

static const char *read_property(int cache, const char *name, char *text, size_t size)
{
    snprintf(text, size, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", cache, name);
    return system_read_file(text, text, size);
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
            level->set_count = caches->all_l3_sets = sets / CACHE_L3_SAMPLING + PAGE_LINES - 1;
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

void caches_empty_l3(Caches *caches, unsigned threads)
{
    CacheLevel *l3 = &caches->levels[L3];
    uint32_t pages = caches->all_l3_sets / PAGE_LINES / threads;
    l3->set_count = (pages ? pages : 1) * PAGE_LINES;
    if (l3->ways)
        memset(l3->ways, 0, sizeof *l3->ways * l3->set_count * l3->way_count);
    caches->l3 = (CacheProgress){0};
}

bool caches_have_full_l3(const Caches *caches)
{
    const CacheLevel *l3 = &caches->levels[L3];
    uint64_t lines = (uint64_t)l3->set_count * l3->way_count * CACHE_L3_SAMPLING;
    return caches->l3.filled >= (lines - lines / 16) << CACHE_LINE_SHIFT;
}

/* Makes the line its set's newest. Returns the way that held it, or else the one pushed out. */
static inline uint32_t move_to_front(uint32_t *set, uint32_t ways, uint32_t tag, int flag_bits)
{
    uint32_t carried = tag;
    for (uint32_t way = 0; way < ways; way++) {
        uint32_t held = set[way];
        set[way] = carried;
        carried = held;
        if ((held ^ tag) >> flag_bits == 0 || !held)
            break;
    }
    return carried;
}

void caches_touch_l3(Caches *caches, uint64_t address, bool writes, uint64_t *lines)
{
    const CacheLevel *l3 = &caches->levels[L3];
    uint64_t place = cache_hash_page(address) * CACHE_L3_SAMPLING >> 32;
    uint64_t first_set = (place * (l3->set_count / PAGE_LINES) >> 32) * PAGE_LINES;
    uint32_t *set =
        &l3->ways[(first_set + (address >> CACHE_LINE_SHIFT) % PAGE_LINES) * l3->way_count];
    uint32_t time = caches->l3.far / (CACHE_FAR_BYTES / L3_FAR_TIMES) % L3_TIMES;
    uint32_t tag = (uint32_t)(address >> CACHE_PAGE_SHIFT) << L3_FLAG_BITS | time << 1;
    if ((set[0] | !writes) == (tag | CACHE_DIRTY))
        return;
    uint32_t held = move_to_front(set, l3->way_count, tag, L3_FLAG_BITS);
    bool misses = (held ^ tag) >> L3_FLAG_BITS;
    bool is_far = misses || (time - (held >> 1)) % L3_TIMES >= L3_FAR_TIMES;
    bool was_dirty = !is_far && held & CACHE_DIRTY;
    set[0] = tag | was_dirty | writes;
    lines[CACHE_FAR] += is_far * CACHE_L3_SAMPLING;
    lines[CACHE_FAR_MISSES] += misses * CACHE_L3_SAMPLING;
    lines[CACHE_FAR_WRITES] += (writes && !was_dirty) * CACHE_L3_SAMPLING;
    caches->l3.far += is_far * CACHE_L3_SAMPLING << CACHE_LINE_SHIFT;
    caches->l3.filled += !held * CACHE_L3_SAMPLING << CACHE_LINE_SHIFT;
}

/* A write-back is counted when its line becomes dirty, so that it belongs to the code that wrote.
 */
void caches_touch_line(Caches *caches, uint64_t line, bool writes, uint64_t *lines)
{
    uint32_t tag = (uint32_t)line << 1;
    bool hits = false;
    for (int i = 0; i < L3; i++) {
        const CacheLevel *level = &caches->levels[i];
        uint32_t *set = &level->ways[(line & (level->set_count - 1)) * level->way_count];
        uint32_t held = move_to_front(set, level->way_count, tag, 1);
        hits = (held ^ tag) >> 1 == 0;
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
    if (!caches->levels[L3].ways) {
        lines[L3] += !hits;
        lines[COUNT_CACHE_LEVELS + L3] += writes;
    } else if (cache_l3_samples(line << CACHE_LINE_SHIFT)) {
        caches_touch_l3(caches, line << CACHE_LINE_SHIFT, writes, lines);
    }
}
