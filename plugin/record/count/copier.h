/*
 * Each thread has a copier, with copies and counters of its own, so copying takes no lock and
 * threads share no cache line. Nothing is ever freed: a thread that ends leaves its copier to the
 * next, and past a limit new code runs natively.
 */
#pragma once

#include "record/count/cache.h"
#include "record/count/counts.h"
#include "record/count/decode.h"
#include "record/count/maps.h"
#include "record/count/module.h"
#include "record/count/slots.h"
#include "record/count/timings.h"

enum {
    BLOCK_INSTRUCTIONS_MAX = 512,
    WEIGHTS_PADDED = (COUNT_KINDS + 3) / 4 * 4, /* to whole vectors */
    HOT_COUNTERS_MAX = 192,
    BLOCK_BUCKETS = 1 << 18,
    TABLE_ENTRIES = 1 << 16, /* one for each value of an address's low 16 bits */
};

/* A block has a plain copy, and may have one that also writes out its addresses. */
typedef enum {
    COPY_PLAIN,
    COPY_TRACING,
    COPY_KINDS,
} CopyKind;

typedef struct Range {
    struct Range *next;
    Mapping mapping;
    bool is_gone; /* unmapped or changed; any thread may set this */
} Range;

typedef struct {
    uint8_t *code;
    uint8_t *entry;        /* for look-ups: it checks the address first */
    uintptr_t *next_entry; /* where it goes if the address is another */
    uint64_t *counter;     /* of passes; NULL if the block is not counted */
    uint8_t *dirty;        /* set after the counter grows */
} Copy;

/* One memory operand of a tracing copy. */
typedef struct {
    uint8_t bytes, lanes, index_bytes, scale; /* the last three are for gathers and scatters */
    bool writes, bypasses_caches;
} Access;

/* What the cache model has seen of a block in one window. */
typedef struct {
    uint64_t passes, lines[CACHE_KINDS];
} Sighting;

/* Far touches that a warm L3 has judged, and those of them that missed it. */
typedef struct {
    uint64_t far, misses;
} Judged;

/* What only a block with a tracing copy needs. */
typedef struct Traced {
    struct Block *block;
    struct Traced *next_seen;
    Sighting seen;
    Judged judged;
    bool is_unusual;          /* it repeats, gathers, scatters or bypasses the caches */
    bool has_had_warming;     /* L3 has been warmed for as long as that helped */
    Traffic recent, modelled; /* in the last few windows, and in all */
    Traffic reported;
    int access_count;
    Access accesses[];
} Traced;

/* Instructions that always run together. Blocks may overlap, and then they end alike. */
typedef struct Block {
    uintptr_t address, target;
    struct Block *next_in_bucket;
    Range *range;
    Traced *traced;
    Copy copies[COPY_KINDS];
    uint64_t reported_passes, reported_window_passes;
    uint32_t weights[WEIGHTS_PADDED];
    int32_t kernel_ns;     /* that the kernel has charged here, and no sample has yet taken */
    unsigned described_to; /* the last `owner` that has reported it */
    uint16_t bytes, instruction_count;
    uint8_t exits; /* CountExits */
    bool repeats;  /* it is one FLOW_REPEAT */
    bool calls_system;
} Block;

typedef struct Chunk Chunk;

typedef struct {
    const uint64_t *counter;
    uint64_t passes; /* at the last reading */
    const uint32_t *weights;
    Chunk *chunk;
    unsigned number;
    int credit;
} HotCounter;

/* Those that every reading looks at. */
typedef struct {
    unsigned count, readings;
    HotCounter at[HOT_COUNTERS_MAX];
} HotCounters;

/* The first part of a window, which feeds only L3. It goes in steps. */
typedef struct {
    int64_t begin_ns, step_end_ns; /* times of day; the second is 0 outside this part */
    CacheProgress before_step;
    Traced *last_far;       /* the last to make a far touch */
    Traced *last_asker;     /* `last_far` at the previous request for a long one */
    int64_t judging_end_ns; /* 0 until L3 is warm */
    int idle_steps;
    bool is_long;
} Warming;

typedef struct {
    uint64_t *buffer, *buffer_end;
    Caches caches;
    Warming warming;
    Judged judged; /* of all blocks */
    double share_beyond_l3;
    Traced *seen;            /* the first of those that have run in it */
    int64_t length_ns;       /* after the warming of L3 */
    int64_t warm_ns, end_ns; /* times of day: from when this one counts, and until when */
    int64_t periodic_ns;     /* when the last periodic one was due */
    int64_t made_up_ns;      /* of the extra ones, by leaving out periodic ones */
    /* The thread's CPU time and weighted instructions at the last window_add_costs. */
    int64_t cpu_ns;
    uint64_t instructions;
    int64_t tick_ns;                          /* spent in windows since the last tick */
    int64_t reading_ns, reading_instructions; /* likewise, since the last reading */
} Window;

typedef struct {
    int timer;
    unsigned ticks, wakings;
    bool has_timer, is_running;
    int64_t begin_ns, rest_ns, rest_end_ns; /* of the thread's CPU time */
    int64_t due_ns, interval_ns;            /* the next tick, by the monotonic clock */
} Fine;

struct Copier {
    Copier *next;
    bool is_taken, is_reporting;
    unsigned owner; /* counts the threads that have had it */
    int tid;
    bool has_missed; /* code since the last reading, which could not be copied */
    CopyKind kind;
    unsigned switches;                  /* grows whenever a place in a copy may have become stale */
    unsigned forgotten, forgotten_seen; /* grows when a range goes */
    uint64_t skipped_passes; /* of the next block entered: another block has counted them */
    int64_t tick_ns, tick_cpu_ns, tick_kernel_ns;
    uint64_t totals[WEIGHTS_PADDED]; /* weighted, and not yet read */
    uint64_t read_instructions;      /* weighted too */
    uintptr_t *tables[COPY_KINDS];
    uintptr_t stack;
    Range *ranges;
    Chunk *chunks;
    uint8_t *spare, *spare_end;
    size_t allocated_bytes;
    HotCounters hot;
    Window window;
    Fine fine;
    Block *buckets[BLOCK_BUCKETS];
    const Block *decoded;
    Instruction body[BLOCK_INSTRUCTIONS_MAX]; /* of that block */
};

typedef struct {
    Copier *copiers;
    Timings timings;
    Mapping module, recorder; /* the first is never copied, and the second never counted */
    int64_t begin_ns;         /* the time of day */
    unsigned node_processes;  /* as the MPI launcher tells, or 1 */
    int fine_signal;          /* 0 for no fine ticks */
} CountProcess;

extern CountProcess count_process;
/* Once set, every thread goes native for good. */
extern bool count_is_stopped;

/* Gives the calling thread a copier. False if there is no memory. */
bool copier_take(void);
void copier_give_back(void);

/* The threads on this node that have had a tick lately, if its other processes are like this. */
unsigned copiers_count_busy(int64_t now_ns);

/* Zeroed and never freed. NULL once the copier has had its share of memory. */
void *copier_allocate(Copier *copier, size_t bytes);
bool copier_may_grow(Copier *copier, size_t bytes);

/* Makes look-ups, and so the thread, go on in copies of this kind. False if there is no memory. */
bool copier_switch(Copier *copier, CopyKind kind);
/* Lets look-ups find the entry of the block's copy. */
void copier_publish(Copier *copier, const Block *block);

/* The mapping that holds the address; NULL if there is none. */
Range *copier_find_range(Copier *copier, uintptr_t address);
/* Makes all threads forget their copies of code that overlaps these addresses. */
void copiers_forget(uintptr_t begin, uintptr_t end);
/* The same for whatever has changed in system calls that no copy made. */
void copiers_forget_changed(void);

static inline bool mapping_holds(const Mapping *mapping, uintptr_t address)
{
    return address - mapping->begin < mapping->end - mapping->begin;
}

/* From a half to three halves of the length, as if by chance. */
static inline int64_t count_vary(int64_t length_ns, int64_t seed)
{
    uint64_t hash = (uint64_t)seed * 0x9e3779b97f4a7c15;
    return length_ns / 2 + (int64_t)((hash ^ hash >> 32) % (uint64_t)length_ns);
}

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

/* Labels in switch.S. */
void count_enter(void);
extern const uint8_t count_target_in_rax[], count_miss[], count_all_in_slots[], count_switch_end[];
