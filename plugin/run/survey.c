/*
 * A large trace is sampled, at even steps of time. It is gone through whole only if the sample has
 * an impossible reading or a rare counter, or if any count needs more than 32 bits, as stray bytes
 * nearly always do.
 */
#include "run/survey.h"

#include "base/ranks.h"
#include "run/burst.h"

enum {
    WHOLE_LINES_MAX = 20000,
    SAMPLE_THREADS = 64,
    SAMPLE_STEPS = 32,
    SAMPLE_BURSTS = 8, /* at each step */
    /* One impossible reading is a stray one, and so is one in this many. */
    STRAY_ONE_IN = 100000,
    /* A counter is rare if it has one in this many of the FLOPs. */
    RARE_ONE_IN = 1000,
    /* In a shorter burst, reading the counters inflates the cycles. */
    BUSY_BURST_NS_MIN = 50000,
    BINS_PER_GHZ = 20,
    FREQUENCY_BINS = CORE_GHZ_MAX * BINS_PER_GHZ + 1,
};

/* All are sums, and whole numbers so that their order makes no difference. */
typedef struct {
    uint64_t readings, wide_counts;
    uint64_t cycles[FREQUENCY_BINS]; /* by the frequency of their bursts */
    uint64_t impossible[COUNTERS_MAX];
    struct {
        uint64_t count, measured_ns;
        uint64_t absences; /* bursts that had other counters of FLOPs, but not this one */
    } flops[COUNTERS_MAX];
} Survey;

enum {
    SURVEY_NUMBERS = sizeof(Survey) / sizeof(uint64_t)
};

static void note_burst(Survey *found, const Counters *counters, const Burst *burst)
{
    found->readings++;
    for (CounterMask left = burst->impossible; left; left &= left - 1)
        found->impossible[__builtin_ctzll(left)]++;
    CounterMask present = burst->counts.present & counters->flops_mask;
    for (CounterMask left = present ? counters->flops_mask : 0; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        if (present >> i & 1) {
            found->flops[i].count += (uint64_t)burst->counts.at[i];
            found->flops[i].measured_ns += (uint64_t)(burst->end_ns - burst->begin_ns);
        } else {
            found->flops[i].absences++;
        }
    }
    double duration_ns = (double)(burst->end_ns - burst->begin_ns);
    double cycles = counts_amount(counters, &burst->counts, AMOUNT_CYCLES);
    if (duration_ns >= BUSY_BURST_NS_MIN && cycles > 0)
        found->cycles[MIN(lround(cycles / duration_ns * BINS_PER_GHZ), FREQUENCY_BINS - 1)] +=
            (uint64_t)cycles;
}

static void survey_thread(Survey *found, const Counters *counters, uint32_t thread, bool whole)
{
    int64_t step_ns = counters->run->trace->last_ns / SAMPLE_STEPS, from_ns = 0;
    BurstCursor cursor;
    for (int step = 0; step < (whole ? 1 : SAMPLE_STEPS); step++) {
        burst_cursor_start(&cursor, counters, thread, MAX(from_ns, step * step_ns), true);
        burst_cursor_ignore_states(&cursor);
        for (int i = 0; (whole || i < SAMPLE_BURSTS) && burst_next(&cursor); i++) {
            note_burst(found, counters, &cursor.burst);
            from_ns = cursor.burst.end_ns;
        }
    }
}

static bool has_wide_count(const Counters *counters, const Thread *thread)
{
    for (size_t i = 0; thread->wide_values.count > 0 && i < thread->events.count; i++)
        if (thread->events.at[i].wide &&
            counters->slot_roles[thread->events.at[i].slot] < COUNTERS_MAX)
            return true;
    return false;
}

static Survey survey(const Counters *counters, bool whole)
{
    const Trace *trace = counters->run->trace;
    uint32_t count = trace->header->thread_count;
    uint32_t stride = whole ? 1 : (count + SAMPLE_THREADS - 1) / SAMPLE_THREADS;
    Survey all = {0};
    uint64_t *sums = (uint64_t *)&all;
#pragma omp parallel num_threads(job_workers_for(trace->job, trace->counts.event_lines))
    {
        Survey own = {0};
#pragma omp for schedule(dynamic, job_chunk_for(trace->job, count)) nowait
        for (uint32_t i = 0; i < count; i++) {
            own.wide_counts += !whole && has_wide_count(counters, &trace->threads[i]);
            if (i % stride == 0)
                survey_thread(&own, counters, i, whole);
        }
#pragma omp critical(survey_merge)
        for (int i = 0; i < SURVEY_NUMBERS; i++)
            sums[i] += ((const uint64_t *)&own)[i];
    }
    ranks_sum(trace->job, sums, SURVEY_NUMBERS);
    return all;
}

/* Such as single precision in a program of doubles, when the two take turns. */
static CounterMask find_rare(const Survey *found, const Counters *counters)
{
    double rates[COUNTERS_MAX], sum = 0;
    for (unsigned i = 0; i < counters->count; i++)
        sum += rates[i] = counters->at[i].terms[TERM_FLOPS] * (double)found->flops[i].count /
                          (double)MAX(found->flops[i].measured_ns, 1);
    CounterMask rare = 0;
    for (unsigned i = 0; i < counters->count; i++)
        rare |= (CounterMask)(found->flops[i].absences > 0 && found->flops[i].measured_ns > 0 &&
                              rates[i] * RARE_ONE_IN < sum)
                << i;
    return rare;
}

static Survey survey_enough(const Counters *counters)
{
    bool is_small = counters->run->trace->counts.event_lines <= WHOLE_LINES_MAX;
    Survey found = survey(counters, is_small);
    bool is_suspect = found.wide_counts > 0 || find_rare(&found, counters);
    for (unsigned i = 0; i < counters->count; i++)
        is_suspect |= found.impossible[i] > 0;
    return is_suspect && !is_small ? survey(counters, true) : found;
}

/* The median over cycles, not time, as the time off the CPU has few of them. NaN without any. */
static double median_ghz(const Survey *found)
{
    double half = 0;
    for (int bin = 0; bin < FREQUENCY_BINS; bin++)
        half += (double)found->cycles[bin] / 2;
    int bin = -1;
    while (half > 0)
        half -= (double)found->cycles[++bin];
    return bin < 0 ? NAN : (double)bin / BINS_PER_GHZ;
}

void survey_counters(Run *run)
{
    run->busy_ghz = NAN;
    for (unsigned next = 0; next < run->counter_types->len;) {
        g_autoptr(Counters) counters = counters_take_types(run, COUNTERS_OF_CORES, &next);
        if (counters->count == 0)
            continue;
        Survey found = survey_enough(counters);
        CounterMask rare = find_rare(&found, counters);
        for (unsigned i = 0; i < counters->count; i++) {
            CounterType *type = run_counter_type(run, counters->at[i].type_index);
            type->is_garbage = found.impossible[i] > MAX(1, found.readings / STRAY_ONE_IN);
            type->is_rare = rare >> i & 1;
        }
        run->busy_ghz = fmax(run->busy_ghz, median_ghz(&found));
    }
}
