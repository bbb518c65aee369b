/* What the plot and the timeline draw: one dot for each selected burst, or bunch of bursts. */
#pragma once

#include "roofline/roofline.h"
#include "web/query.h"

/* What a dot remembers of its bursts, for its colour. */
typedef enum {
    TRAIT_NONE,
    TRAIT_WINDOW,
    TRAIT_ISA,       /* the Isa that does most of its FLOPs, or ISA_COUNT */
    TRAIT_PRECISION, /* likewise */
    TRAIT_LOAD_SHARE,
} Trait;

enum {
    /* Bunches consecutive bursts while the window keeps its value; without one, their region. */
    BUNCH_ACCUMULATED = 0,
    /* The `x` of infinite intensity, which is drawn at the right edge. */
    DOT_X_INFINITE = 100,
};

typedef struct {
    int64_t end_ns, begin_ns; /* of its selected time; the end is first, for search_first */
    int64_t region;           /* of its longest part */
    double trait;
    float time_ns; /* selected */
    float gflops, gbs;
    float x, y;      /* log10 of intensity and GFLOP/s; both NaN if it has no place on the plot */
    uint32_t colour; /* set by paint_dots, as is `roof` */
    uint16_t threads;
    uint8_t roof;
} Dot;

typedef COLUMN(Dot) ThreadDots;

/* Some consecutive dots of one thread. */
typedef struct {
    Dot *at;
    uint32_t count, thread, lane;
} DotRun;

typedef struct {
    uint32_t thread_count;
    ThreadDots *threads;    /* each in time order */
    COLUMN(uint32_t) lanes; /* the threads that the selection takes; at least one */
    /* The same dots in short runs, so that workers can share even a single thread's. */
    COLUMN(DotRun) runs;
    size_t count;
    /* The smallest box, to a tenth of a decade, that holds all but a sliver of their time. */
    Box extent;
} Dots;

/*
 * One walk over the selection, which also adds every burst to `sums`. `bunch` is how many bursts
 * make a dot. Dots that were filled before are replaced, and their memory is used again.
 */
void dots_fill(Dots *dots, const Selection *selection, uint32_t bunch, Trait trait,
               RegionSums *sums);
/* Gives zeroed dots the memory for as many as `model` has, with its pages already in place. */
void dots_reserve(Dots *dots, const Dots *model, const Job *job);
void dots_clear(Dots *dots);

/* How many runs a worker should take at a time. */
static inline int dots_chunk(const Dots *dots, const Job *job)
{
    return job_chunk_for(job, (uint32_t)dots->runs.count);
}

/* From the first dot whose FLOPs were counted to the last; both are 0 if there is none. */
void dots_span(const Dots *dots, int64_t *begin_ns, int64_t *end_ns);
/* The dot of a thread that is at a time or the next after it; NULL if there is none. */
const Dot *dots_at_time(const Dots *dots, uint32_t thread, int64_t time_ns);

/* A dot's bursts, summed again in full, and the window's value in its longest part. */
void dot_describe(const Dot *dot, const Roofline *roofline, uint32_t thread, Region *region,
                  double *window_value);

/* The dots that the user has singled out: those in a box, of a region, or both. */
typedef struct {
    bool by_box, by_region;
    Box box;
    int64_t region;
} Pick;

/* From the arguments `box` and `region`. */
MUST_CHECK bool pick_parse(Pick *pick, Query *query, GError **error);

static inline bool pick_is_set(const Pick *pick)
{
    return pick->by_box || pick->by_region;
}

/* A pick that is not set takes all. */
static inline bool pick_takes(const Pick *pick, const Dot *dot)
{
    return (!pick->by_region || dot->region == pick->region) &&
           (!pick->by_box || box_contains(&pick->box, dot->x, dot->y));
}
