/* A first pass over a counted recording: no thread's loops are known until all its blocks are. */
#include "record/merge/translator.h"

typedef struct {
    Translator translator; /* for the objects */
    bool is_counted, is_uncounted;
    bool has_report; /* the last of the recording's is still being filled */
} Gatherer;

/* A thread's last report may be in the file of the thread that ended the process. */
static void begin_report(Gatherer *gatherer, const RawRecord *record)
{
    Recording *recording = gatherer->translator.recording;
    Loops *loops = &recording->loops;
    Track *own = gatherer->translator.track, *track = own;
    const GPtrArray *tracks = own->process->tracks;
    for (guint i = 0; i < tracks->len && track->header.tid != record->values[0]; i++)
        track = tracks->pdata[i];
    gatherer->has_report = track->header.tid == record->values[0];
    if (!gatherer->has_report)
        return;
    size_t count = loops->passes.count;
    column_push(recording->pool, &loops->reports, (PassReport){record->time_ns, count, count});
    size_t *link = &track->first_report, last = track->last_added_report;
    if (last && loops->reports.at[last - 1].time_ns <= record->time_ns)
        link = &loops->reports.at[last - 1].next;
    while (*link && loops->reports.at[*link - 1].time_ns <= record->time_ns)
        link = &loops->reports.at[*link - 1].next;
    loops->reports.at[loops->reports.count - 1].next = *link;
    *link = track->last_added_report = loops->reports.count;
}

static void describe_block(FlowBlock *block, const RawRecord *record)
{
    block->end = block->address + (uint64_t)record->values[1];
    block->exits = (unsigned)record->values[2];
    block->target = block->address + (uint64_t)record->values[3];
    for (int kind = 0; kind < MIN(record->count - RAW_BLOCK_FIELDS, COUNT_MODELLED_BYTES); kind++)
        block->weights[kind] = (double)record->values[RAW_BLOCK_FIELDS + kind] / COUNT_WEIGHT_ONE;
}

static void add_passes(Gatherer *gatherer, uint32_t number, const RawRecord *record)
{
    Recording *recording = gatherer->translator.recording;
    Loops *loops = &recording->loops;
    FlowBlock *block = &loops->flow.blocks.at[number];
    block->passes += (double)record->values[1];
    block->modelled_passes += (double)record->values[3];
    for (int kind = 0; kind < MIN(record->count - RAW_BLOCK_FIELDS, COUNT_TRAFFIC_KINDS); kind++)
        block->modelled_lines[kind] += (double)record->values[RAW_BLOCK_FIELDS + kind];
    if (!gatherer->has_report)
        return;
    column_push(recording->pool, &loops->passes,
                (BlockPasses){number, record->values[1], record->values[2]});
    loops->reports.at[loops->reports.count - 1].end = loops->passes.count;
}

static bool gather_record(void *data, const RawRecord *record)
{
    Gatherer *gatherer = data;
    Recording *recording = gatherer->translator.recording;
    /* A thread's first records tell, and the rest of an uncounted one need not be read. */
    gatherer->is_counted |= record->kind == RAW_COUNTING;
    gatherer->is_uncounted = !gatherer->is_counted && record->kind != RAW_SAMPLING;
    if (gatherer->is_uncounted)
        return false;
    if (record->kind == RAW_OBJECT)
        return translate_stack_record(&gatherer->translator, record);
    if (record->kind == RAW_BLOCKS_OF)
        begin_report(gatherer, record);
    if (record->kind != RAW_TICK && record->kind != RAW_BLOCK && record->kind != RAW_PASSES)
        return true;
    CodeAddress at = translator_find_code(&gatherer->translator, record->values[0]);
    if (record->kind == RAW_TICK) {
        if (record->values[1] == COUNT_IN_COPY)
            loops_add_sample(&recording->loops, recording->pool, at.object, at.address);
        return true;
    }
    Flow *flow = &recording->loops.flow;
    uint32_t number = flow_add_block(flow, recording->pool, at.object, at.address);
    if (record->kind == RAW_BLOCK)
        describe_block(&flow->blocks.at[number], record);
    else
        add_passes(gatherer, number, record);
    return record->values[1] > 0;
}

static bool gather_track(Recording *recording, Track *track, GError **error)
{
    Gatherer gatherer = {{recording, track}};
    /* A damaged file is met again, and reported, when it is translated. */
    g_autoptr(GError) fault = NULL;
    bool is_whole G_GNUC_UNUSED =
        raw_read_records(track->path, &track->header, gather_record, &gatherer, &fault);
    column_clear(&gatherer.translator.objects);
    recording->is_counted |= gatherer.is_counted;
    return pool_check(recording->pool, error);
}

bool recording_gather_loops(Recording *recording, GError **error)
{
    for (guint i = 0; i < recording->processes->len; i++) {
        const RecordedProcess *process = recording->processes->pdata[i];
        for (guint j = 0; j < process->tracks->len; j++)
            if (!gather_track(recording, process->tracks->pdata[j], error))
                return false;
    }
    loops_name(&recording->loops, &recording->symbols);
    return true;
}
