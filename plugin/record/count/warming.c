#include "record/count/warming.h"

#include "record/count/block.h"
#include "record/count/replay.h"

#include <sys/param.h>

enum {
    STEP_NS = 700000,
    SHORT_NS = 2 * STEP_NS,
    /* A long one gives up after this, and after this share of the run besides. */
    LONG_NS = 20000000,
    LONG_ONE_IN = 128,
    LONG_NS_MAX = 64000000,
    /* A step that fills less than this has too little traffic to be worth another. */
    STEP_BYTES_MIN = 128 << 10,
    IDLE_STEPS_MAX = 3, /* of those in a row, which a long one sits out */
    YOUNG_BYTES = 64 << 20,
    /* L3 is warm once it knows the fate of all but one in so many far touches. */
    UNKNOWN_ONE_IN = 8,
    /* It then judges for this share of the time that it took to get warm. */
    JUDGING_ONE_IN = 2,
    JUDGING_NS_MAX = 5000000,
    JUDGED_LINES_MIN = 2048,
    JUDGED_LINES_MAX = 1 << 18, /* beyond which the older ones have half the say */
    /* Long ones take at most these shares of the run: for a block's first, and for later ones. */
    FIRST_ONE_IN = 32,
    DOMINANT_ONE_IN = 8,
    FIRST_CREDIT_NS = 20000000,
    LATER_ONE_IN = 96,
    JOINING_NS = 2000000,
};

/* As with extra windows, a thread joins another's long warming, and they share the cost. */
static struct {
    int64_t begin_ns, end_ns; /* of the last, so far */
    int64_t all_ns;
} long_ones;

void warming_begin(Warming *warming, int64_t now_ns)
{
    *warming = (Warming){now_ns, now_ns + STEP_NS, .last_asker = warming->last_asker};
}

/* In its first sweeps a block meets the data as earlier code left it, which is not its habit. */
static bool is_young(const Traced *traced)
{
    return (double)block_plain_passes(traced->block) * block_bytes_moved(traced->block) <
           YOUNG_BYTES;
}

/* A block's first long warming has a larger budget, and larger still if it also asked last time. */
static bool may_be_long(Warming *warming, int64_t now_ns)
{
    int64_t run_ns = now_ns - count_process.begin_ns;
    bool is_dominant = warming->last_far == warming->last_asker;
    warming->last_asker = warming->last_far;
    if (is_young(warming->last_far))
        return false;
    if (now_ns - LOAD(long_ones.begin_ns) < JOINING_NS)
        return true;
    int64_t allowed_ns =
        warming->last_far->has_had_warming
            ? run_ns / LATER_ONE_IN
            : run_ns / (is_dominant ? DOMINANT_ONE_IN : FIRST_ONE_IN) + FIRST_CREDIT_NS;
    if (LOAD(long_ones.all_ns) >= allowed_ns)
        return false;
    STORE(long_ones.begin_ns, now_ns);
    return true;
}

/* A longer step was asleep. */
static void charge_step(int64_t begin_ns, int64_t now_ns)
{
    int64_t charged_ns = __atomic_exchange_n(&long_ones.end_ns, now_ns, __ATOMIC_RELAXED);
    __atomic_add_fetch(&long_ones.all_ns, MIN(now_ns - MAX(begin_ns, charged_ns), 2 * STEP_NS),
                       __ATOMIC_RELAXED);
}

/* Returns whether another follows. */
static bool end_step(Warming *warming, const Caches *caches, int64_t now_ns)
{
    uint64_t far = caches->l3.far - warming->before_step.far;
    uint64_t filled = caches->l3.filled - warming->before_step.filled;
    int64_t length_ns = now_ns - warming->begin_ns;
    warming->before_step = caches->l3;
    if (!warming->judging_end_ns && (filled * UNKNOWN_ONE_IN < far || caches_have_full_l3(caches)))
        warming->judging_end_ns =
            now_ns + MIN(length_ns / JUDGING_ONE_IN, JUDGING_NS_MAX) - STEP_NS;
    if (warming->judging_end_ns)
        return now_ns < warming->judging_end_ns;
    int64_t longest_ns =
        MIN(LONG_NS + (now_ns - count_process.begin_ns) / LONG_ONE_IN, LONG_NS_MAX);
    warming->idle_steps = filled < STEP_BYTES_MIN ? warming->idle_steps + 1 : 0;
    if (warming->idle_steps > warming->is_long * IDLE_STEPS_MAX || length_ns >= longest_ns)
        return false;
    if (warming->is_long || (length_ns < SHORT_NS && caches->l3.far < CACHE_FAR_BYTES))
        return true;
    warming->is_long = may_be_long(warming, now_ns);
    warming->last_far->has_had_warming |= warming->is_long;
    return warming->is_long;
}

static void add_judged(Judged *judged, const Sighting *seen)
{
    int halves = judged->far > JUDGED_LINES_MAX;
    judged->far = (judged->far >> halves) + seen->lines[CACHE_FAR];
    judged->misses = (judged->misses >> halves) + seen->lines[CACHE_FAR_MISSES];
}

void warming_judge(Window *window, Traced *traced, const Sighting *seen)
{
    if (!window->warming.judging_end_ns || is_young(traced))
        return;
    add_judged(&traced->judged, seen);
    traced->has_had_warming |= traced->judged.far >= JUDGED_LINES_MIN;
    add_judged(&window->judged, seen);
}

static double share_missed(Judged judged)
{
    return judged.far ? (double)judged.misses / (double)judged.far : 1;
}

/* A block that a warm L3 has not seen takes after those that it has. */
double warming_share_missed(const Window *window, const Traced *traced)
{
    const uint64_t *lines = traced->seen.lines;
    if (window->warming.judging_end_ns)
        return share_missed((Judged){lines[CACHE_FAR], lines[CACHE_FAR_MISSES]});
    return traced->judged.far >= JUDGED_LINES_MIN
               ? share_missed(traced->judged)
               : MIN(share_missed(window->judged), window->share_beyond_l3);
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
        warming->last_far = traced;
        warming_judge(window, traced, seen);
        seen->lines[CACHE_FAR] = seen->lines[CACHE_FAR_MISSES] = 0;
    }
    if (now_ns < warming->step_end_ns)
        return;
    if (warming->is_long)
        charge_step(warming->step_end_ns - STEP_NS, now_ns);
    warming->step_end_ns = end_step(warming, caches, now_ns) ? now_ns + STEP_NS : 0;
}
