/* What counting in software recorded: readings, ticks, and the counts of loops. */
#include "record/merge/translator.h"
#include "run/counted.h"

#include <math.h>

G_STATIC_ASSERT(COUNT_KINDS <= (int)COUNTED_KINDS_MAX);

/* With less of the bytes in blocks that the cache model has seen, the traffic has no value. */
#define MODELLED_SHARE_MIN 0.5

/* FLOPs are written as Intel counts them: operations of a width, of which a fused one is two. */
static int lanes_of(CountKind kind)
{
    static const int lanes[] = {1, 2, 4, 8, 1, 4, 8, 16};
    return kind >= COUNT_FLOPS_DOUBLE && kind < COUNT_LOADS ? lanes[kind - COUNT_FLOPS_DOUBLE] : 1;
}

/* Zeros are left out, apart from the two counts that tell that the others were measured. */
static void add_counts(Translator *translator, uint32_t first_type, const double *counts,
                       double bytes, double modelled_bytes)
{
    bool is_modelled = modelled_bytes >= MODELLED_SHARE_MIN * bytes;
    double scale = modelled_bytes > 0 ? bytes / modelled_bytes : 1;
    for (CountKind kind = 0; kind < (is_modelled ? COUNT_KINDS : COUNT_MODELLED_BYTES); kind++) {
        double count = kind < COUNT_MISSES ? counts[kind] / lanes_of(kind) : counts[kind] * scale;
        /* L3 is sampled, so by chance it may miss more than L2 asks of it. */
        if (kind == COUNT_MISSES + 2 || kind == COUNT_WRITE_BACKS + 2)
            count = MIN(count, counts[kind - 1] * scale);
        int64_t value = (int64_t)CLAMP(count + 0.5, 0, 0x1p62);
        if (kind != COUNT_MODELLED_BYTES &&
            (value || kind == COUNT_INSTRUCTIONS || kind == COUNT_MISSES))
            translator_add_event(translator, first_type + kind, value);
    }
}

void translator_add_no_counts(Translator *translator)
{
    if (translator->is_counted)
        add_counts(translator, EVENT_FIRST_COUNTED, (double[COUNT_KINDS]){0}, 0, 0);
}

static void add_loop(void *data, uint32_t value, const LoopRegion *region)
{
    Translator *translator = data;
    translator_add_event(translator, EVENT_COUNTS_OF_LOOP, value);
    if (region->trips > 0)
        translator_add_event(translator, EVENT_LOOP_TRIPS, llround(100 * region->trips));
    if (region->sum.window_instructions > 0)
        translator_add_event(translator, EVENT_LOOP_WINDOW_INSTRUCTIONS,
                             llround(region->sum.window_instructions));
    add_counts(translator, EVENT_FIRST_LOOP_COUNT, region->sum.counts, region->bytes,
               region->modelled_bytes);
}

void translator_add_loops(Translator *translator, int64_t until_ns)
{
    Loops *loops = &translator->recording->loops;
    for (size_t *next = &translator->track->first_report;
         *next && loops->reports.at[*next - 1].time_ns <= until_ns;
         *next = loops->reports.at[*next - 1].next)
        loops_add_up(loops, &loops->reports.at[*next - 1], add_loop, translator);
}

static void add_reading(Translator *translator, const RawRecord *record)
{
    double counts[COUNT_KINDS] = {0};
    for (int kind = 0; kind < MIN(record->count, COUNT_KINDS); kind++)
        counts[kind] = (double)record->values[kind];
    if (record->count == 0)
        translator_add_event(translator, EVENT_NOT_COUNTED, 1);
    else
        add_counts(translator, EVENT_FIRST_COUNTED, counts, counts[COUNT_BYTES],
                   counts[COUNT_MODELLED_BYTES]);
    if (record->count >= COUNT_READING_VALUES && record->values[COUNT_WINDOW_NS] > 0) {
        translator_add_event(translator, EVENT_WINDOW_NS, record->values[COUNT_WINDOW_NS]);
        translator_add_event(translator, EVENT_WINDOW_INSTRUCTIONS,
                             MAX(record->values[COUNT_WINDOW_INSTRUCTIONS], 0));
    }
    translator_add_loops(translator, record->time_ns);
}

static bool add_tick(Translator *translator, const RawRecord *record)
{
    Recording *recording = translator->recording;
    CodeAddress at = translator_find_code(translator, record->values[0]);
    int64_t where = record->values[1], ns = record->values[2], overhead_ns = record->values[3];
    uint32_t loop = where == COUNT_IN_OVERHEAD ? LOOP_OF_OVERHEAD
                    : where == COUNT_IN_COPY ? loops_find(&recording->loops, at.object, at.address)
                                             : 0;
    if (!loop)
        loop = loops_add_uncounted(&recording->loops, &recording->symbols, at.object, at.address);
    translator_add_event(translator, EVENT_LOOP, loop);
    if (where == COUNT_IN_OVERHEAD)
        add_count(&overhead_ns, ns);
    else if (ns > 0)
        translator_add_event(translator,
                             where == COUNT_IN_COPY ? EVENT_COUNTED_NS : EVENT_NATIVE_NS, ns);
    if (where == COUNT_IN_COPY && record->values[4] > 0)
        translator_add_event(translator, EVENT_KERNEL_NS, record->values[4]);
    if (overhead_ns > 0)
        translator_add_event(translator, EVENT_OVERHEAD_NS, overhead_ns);
    return ns >= 0 && overhead_ns >= 0;
}

bool translate_count_record(Translator *translator, const RawRecord *record)
{
    if (record->kind == RAW_CPU)
        value_names_add(&translator->recording->cpus, record->text);
    if (record->kind == RAW_COUNTING) {
        translator->is_counted = true;
        /* The first burst begins here. The trace then has these types, even if all else is 0. */
        translator_add_event(translator, EVENT_FIRST_COUNTED + COUNT_INSTRUCTIONS, 0);
        for (CountKind kind = COUNT_LOADS; kind < COUNT_KINDS; kind++)
            if (kind != COUNT_MODELLED_BYTES)
                translator_add_event(translator, EVENT_FIRST_COUNTED + kind, 0);
    }
    if (record->kind == RAW_COUNTS)
        add_reading(translator, record);
    return record->kind != RAW_TICK || add_tick(translator, record);
}
