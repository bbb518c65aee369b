#include "record/count/replay.h"

#include "record/count/tracing.h"

enum {
    REPEATED_BYTES_MAX = 16 << 20,
    LINE_BYTES = 1 << CACHE_LINE_SHIFT,
};

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    Caches *caches;
    Sighting *seen;
    bool is_l3_only;
} Replay;

INLINE void touch(Replay replay, uint64_t address, unsigned bytes, bool writes)
{
    if (!replay.is_l3_only)
        caches_touch(replay.caches, address, bytes, writes, replay.seen->lines);
    else if (__builtin_expect(cache_l3_samples(address), 0))
        caches_touch_l3(replay.caches, address, writes, replay.seen->lines);
}

INLINE void touch_lanes(Replay replay, Access access, const uint64_t *words)
{
    typedef int32_t __attribute__((may_alias)) Index32;
    for (int lane = 0; lane < access.lanes; lane++) {
        uint64_t index = access.index_bytes == 8 ? words[1 + lane]
                                                 : (uint64_t)((const Index32 *)&words[1])[lane];
        touch(replay, words[0] + index * access.scale, access.bytes, access.writes);
    }
}

INLINE const uint64_t *replay_any_pass(Replay replay, const Traced *traced, const uint64_t *words)
{
    for (int i = 0; i < traced->access_count; i++, words++) {
        Access access = traced->accesses[i];
        if (access.lanes) {
            touch_lanes(replay, access, words);
            words += TRACING_INDEX_WORDS;
        } else if (access.bypasses_caches) {
            replay.seen->lines[COUNT_TRAFFIC_KINDS - 1] += *words % LINE_BYTES == 0;
        } else {
            touch(replay, *words, access.bytes, access.writes);
        }
    }
    replay.seen->passes++;
    return words;
}

INLINE const uint64_t *replay_plain_passes(Replay replay, const Traced *traced,
                                           const uint64_t *words, const uint64_t *end)
{
    size_t count = (size_t)traced->access_count, passes = 0;
    do {
        for (size_t i = 0; i < count; i++)
            touch(replay, words[1 + i], traced->accesses[i].bytes, traced->accesses[i].writes);
        words += 1 + count;
        passes++;
    } while (words < end && (const Traced *)*words == traced);
    replay.seen->passes += passes;
    return words;
}

INLINE const uint64_t *replay_repeat(Replay replay, const Traced *traced, const uint64_t *words)
{
    uint64_t element_bytes = traced->accesses[0].bytes, most = REPEATED_BYTES_MAX / element_bytes;
    uint64_t elements = *words < most ? *words : most;
    words++;
    for (uint64_t at = 0; at < elements * element_bytes; at += LINE_BYTES)
        for (int i = 0; i < traced->access_count; i++)
            touch(replay, words[i] + at, 1, traced->accesses[i].writes);
    replay.seen->passes += elements;
    return words + traced->access_count;
}

INLINE const uint64_t *replay_block(Replay replay, const uint64_t *words, const uint64_t *end)
{
    const Traced *traced = (const Traced *)*words;
    if (!traced->is_unusual)
        return replay_plain_passes(replay, traced, words, end);
    return traced->block->repeats ? replay_repeat(replay, traced, words + 1)
                                  : replay_any_pass(replay, traced, words + 1);
}

const uint64_t *replay_in_all_levels(Caches *caches, const uint64_t *words, const uint64_t *end,
                                     Sighting *seen)
{
    return replay_block((Replay){caches, seen, false}, words, end);
}

const uint64_t *replay_in_l3(Caches *caches, const uint64_t *words, const uint64_t *end,
                             Sighting *seen)
{
    return replay_block((Replay){caches, seen, true}, words, end);
}
