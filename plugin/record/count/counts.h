/* What counting in software counts. Recordings store these in this order, so add only at the end.
 */
#pragma once

#include <stdbool.h>

typedef enum {
    COUNT_INSTRUCTIONS,
    COUNT_FLOPS_DOUBLE,                          /* four widths: scalar, 128, 256 and 512 bits */
    COUNT_FLOPS_SINGLE = COUNT_FLOPS_DOUBLE + 4, /* likewise */
    COUNT_LOADS = COUNT_FLOPS_SINGLE + 4,
    COUNT_STORES,
    COUNT_BYTES,
    COUNT_DIVIDER_NS, /* how long divisions and square roots keep the divider busy */
    COUNT_CHAIN_NS,   /* how long the latencies take that each trip of a loop hands to the next */
    COUNT_MODELLED_BYTES,                 /* those of the bytes that the next six cover */
    COUNT_MISSES,                         /* from the cache model, in lines: of L1, L2 and L3 */
    COUNT_WRITE_BACKS = COUNT_MISSES + 3, /* likewise */
    COUNT_KINDS = COUNT_WRITE_BACKS + 3,
} CountKind;

/* A reading also has what of its time and instructions was in the cache model's windows. */
enum {
    COUNT_WINDOW_NS = COUNT_KINDS,
    COUNT_WINDOW_INSTRUCTIONS,
    COUNT_READING_VALUES,
};

enum {
    COUNT_CACHE_LEVELS = 3,
    COUNT_TRAFFIC_KINDS = COUNT_KINDS - COUNT_MISSES,
    /* A weight is what one pass through a block counts. It is fixed-point, and this is its 1. */
    COUNT_WEIGHT_ONE = 256,
};

/* Where a block's last instruction leads. A call comes back, so it leads to what follows it. */
typedef enum {
    COUNT_EXIT_NEXT = 1,
    COUNT_EXIT_TARGET = 2, /* a conditional branch has both */
} CountExits;

/* Where a tick found a thread. */
typedef enum {
    COUNT_IN_COPY,
    COUNT_IN_NATIVE_CODE,
    COUNT_IN_OVERHEAD, /* in the copier */
} CountWhere;

/* A window that sees only the start of a hot loop would take its first touches for its habit. */
static inline bool count_is_modelled(double modelled_passes, double passes, double bytes_a_pass)
{
    const double enough_bytes = 1 << 20, enough_share = 1.0 / 512;
    return modelled_passes > 0 && (modelled_passes * bytes_a_pass >= enough_bytes ||
                                   modelled_passes >= enough_share * passes);
}
