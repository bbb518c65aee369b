#include "record/count/warming.h"

#include "record/count/replay.h"

enum {
    STEP_NS = 700000,
    SHORT_NS = 2 * STEP_NS,
    LONG_NS_MAX = 64000000,
    /* A step that fills less than this has too little traffic to be worth another. */
    STEP_BYTES_MIN = 128 << 10,
    /* L3 is warm once it knows the fate of all but one in so many far touches. */
    UNKNOWN_ONE_IN = 8,
    /* It then judges for this share of the time that it took to get warm. */
    JUDGING_ONE_IN = 2,
    JUDGED_LINES_MAX = 1 << 18, /* beyond which the older ones have half the say */
    /* Long ones take at most these shares of the run: for a block's first, and for later ones. */
    FIRST_ONE_IN = 32,
    FIRST_CREDIT_NS = 20000000,
    LATER_ONE_IN = 96,
};

void warming_begin(Warming *warming, int64_t now_ns)
{
    warming->begin_ns = now_ns;
    warming->step_end_ns = now_ns + STEP_NS;
}

static bool may_be_long(const Warming *warming, int64_t now_ns)
{
    int64_t run_ns = now_ns - count_process.begin_ns;
    return warming->long_ns < (warming->farthest->has_had_warming
                                   ? run_ns / LATER_ONE_IN
                                   : run_ns / FIRST_ONE_IN + FIRST_CREDIT_NS);
}

/* Returns whether another follows. */
static bool end_step(Warming *warming, const Caches *caches, int64_t now_ns)
{
    uint64_t far = caches->l3.far - warming->before_step.far;
    uint64_t filled = caches->l3.filled - warming->before_step.filled;
    int64_t length_ns = now_ns - warming->begin_ns;
    warming->before_step = caches->l3;
    if (!warming->judging_end_ns && (filled * UNKNOWN_ONE_IN < far || caches_have_full_l3(caches)))
        warming->judging_end_ns = now_ns + length_ns / JUDGING_ONE_IN - STEP_NS;
    if (warming->judging_end_ns)
        return now_ns < warming->judging_end_ns;
    if (filled < STEP_BYTES_MIN || length_ns >= LONG_NS_MAX)
        return false;
    if (warming->is_long || (length_ns < SHORT_NS && caches->l3.far < CACHE_FAR_BYTES))
        return true;
    return warming->is_long = may_be_long(warming, now_ns);
}

static void add_judged(Judged *judged, const Sighting *seen)
{
    int halves = judged->far > JUDGED_LINES_MAX;
    judged->far = (judged->far >> halves) + seen->lines[CACHE_FAR];
    judged->misses = (judged->misses >> halves) + seen->lines[CACHE_FAR_MISSES];
}

void warming_judge(Window *window, Traced *traced, const Sighting *seen)
{
    if (!window->warming.judging_end_ns)
        return;
    add_judged(&traced->judged, seen);
    add_judged(&window->judged, seen);
}

void warming_drain(Window *window, const uint64_t *end, int64_t now_ns)
{
    Warming *warming = &window->warming;
    Caches *caches = &window->caches;
    Sighting *seen = &(Sighting){0};
    for (const uint64_t *words = window->buffer; words < end;) {
        Traced *traced = (Traced *)*words;
        words = replay_in_l3(caches, words, end, seen);
        if (!seen->lines[CACHE_FAR])
            continue;
        warming->farthest = traced;
        traced->has_had_warming |= warming->is_long;
        warming_judge(window, traced, seen);
        seen->lines[CACHE_FAR] = seen->lines[CACHE_FAR_MISSES] = 0;
    }
    if (now_ns < warming->step_end_ns)
        return;
    warming->long_ns += warming->is_long ? now_ns - (warming->step_end_ns - STEP_NS) : 0;
    warming->step_end_ns = end_step(warming, caches, now_ns) ? now_ns + STEP_NS : 0;
}
