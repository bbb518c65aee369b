/*
 * A label is a line of its own, after the first line of its thread and time that has a loaded
 * event. That time is the start of a selected burst, or the end of one that no other follows.
 */
#include "label/records.h"

#include "base/ranks.h"
#include "edit/rewrite.h"
#include "label/names.h"
#include "label/ranks.h"

#define LABEL_SCALE 1e6
G_STATIC_ASSERT(LABEL_DECIMALS == 6);
G_STATIC_ASSERT(ROOF_CODE_COUNT <= 10 && BOUND_CODE_COUNT <= 10); /* a code is one digit */

enum {
    TYPE_TEXT_BYTES = sizeof ":96000001:" - 1,
    HINT_COUNT = 4096,
    PREFETCH_BYTES = 128,
    LABEL_BYTES_MAX = METRIC_LABEL_COUNT * (TYPE_TEXT_BYTES + 20) + PRINT_BYTES_MAX,
};

typedef struct {
    const Points *points;
    bool only_labels, has_old_labels;
    int64_t tick_ns;
    MetricId metrics[METRIC_LABEL_COUNT];
    char type_texts[METRIC_LABEL_COUNT][16];
    int metric_count;
    GString *zeros;      /* the events of a label that ends a burst */
    LabelFlags *written; /* for each thread and burst */
    Points *fetched;
} Labeller;

/* Text of the block that goes to the output as it is, and the label that may follow it. */
typedef struct {
    const char *from, *to;
    bool ends_line; /* with a newline that is not in the text */

    uint8_t label;       /* LABEL_AT_BEGIN, LABEL_AT_END or 0 */
    uint32_t head_bytes; /* of the labelled line, up to its first event */
    const char *head;
    uint32_t thread, burst;
} Excerpt;

typedef struct {
    COLUMN(Excerpt) excerpts;
    size_t hints[HINT_COUNT]; /* by thread: the burst that was last looked at */
} LabelWorker;

/* The first burst that ends at or after a time. Mostly that is the last one found, or the next. */
static size_t find_burst(const ThreadPoints *thread, size_t hint, int64_t time_ns)
{
    const BurstPoint *bursts = thread->bursts.at;
    size_t high = thread->bursts.count;
    size_t low = hint > high || (hint > 0 && bursts[hint - 1].end_ns >= time_ns) ? 0 : hint;
    for (size_t step = 1; low < high; step *= 2) {
        size_t probe = low + MIN(step - 1, (high - low) / 2);
        if (bursts[probe].end_ns >= time_ns)
            high = probe;
        else
            low = probe + 1;
    }
    return low;
}

static ALWAYS_INLINE bool has_loaded_event(const Trace *trace, const Record *record)
{
    for (uint32_t field = FIELD_FIRST_TYPE; field < record->field_count; field += 2)
        if (trace_slot(trace, record_field(record, field)) != TRACE_NO_SLOT)
            return true;
    return false;
}

/* Extends the last excerpt if it can. */
static ALWAYS_INLINE void add_excerpt(LabelWorker *worker, const char *from, const char *to,
                                      bool ends_line, Pool *pool)
{
    if (ends_line && *to == '\n') {
        to++;
        ends_line = false;
    }
    Excerpt *last = &worker->excerpts.at[worker->excerpts.count - 1];
    if (last->to != from || last->ends_line || last->label) {
        column_push(pool, &worker->excerpts, (Excerpt){from, to, ends_line});
    } else {
        last->to = to;
        last->ends_line = ends_line;
    }
}

/* A line that has nothing else is left out. */
static void add_without_old_labels(LabelWorker *worker, const Trace *trace, Record record)
{
    Pool *pool = trace->job->pool;
    bool is_started = false;
    for (uint32_t field = FIELD_FIRST_TYPE; field < record.field_count; field += 2) {
        if (label_is_earlier(trace, record_field(&record, field)))
            continue;
        if (!is_started)
            add_excerpt(worker, record.text, record_field_text(&record, FIELD_FIRST_TYPE) - 1,
                        false, pool);
        is_started = true;
        add_excerpt(worker, record_field_text(&record, field) - 1,
                    record_field_text(&record, field + 2) - 1, false, pool);
    }
    if (is_started)
        add_excerpt(worker, record.text + record.length, record.text + record.length, true, pool);
}

/* Puts a label after the last excerpt, if a burst begins or ends at the record. */
static ALWAYS_INLINE void propose_label(LabelWorker *worker, const Labeller *labeller,
                                        const Trace *trace, const Record *record)
{
    const ThreadPoints *thread = &labeller->points->threads[record->thread];
    size_t *hint = &worker->hints[record->thread % HINT_COUNT];
    int64_t time_ns = record->time * labeller->tick_ns;
    size_t at = *hint = find_burst(thread, *hint, time_ns);
    if (at == thread->bursts.count)
        return;
    const BurstPoint *bursts = thread->bursts.at;
    /* The hardware prefetcher cannot track an array for each thread of the trace. */
    __builtin_prefetch((const char *)&bursts[at] + PREFETCH_BYTES);
    at += at + 1 < thread->bursts.count && bursts[at + 1].begin_ns == time_ns;
    int label = bursts[at].begin_ns == time_ns ? LABEL_AT_BEGIN
                : bursts[at].end_ns == time_ns ? LABEL_AT_END
                                               : 0;
    if (!label || !has_loaded_event(trace, record))
        return;
    if (worker->excerpts.at[worker->excerpts.count - 1].label)
        add_excerpt(worker, record->text, record->text, false, trace->job->pool);
    Excerpt *last = &worker->excerpts.at[worker->excerpts.count - 1];
    last->label = (uint8_t)label;
    last->head = record->text;
    last->head_bytes = (uint32_t)(record_field_text(record, FIELD_FIRST_TYPE) - 1 - record->text);
    last->thread = record->thread;
    last->burst = (uint32_t)at;
    __builtin_prefetch(thread->values.at + (bursts[at].row + 1) * labeller->points->value_count);
}

static void find_excerpts(void *data, EditedBlock *edited, Block *block)
{
    const Labeller *labeller = data;
    const Trace *trace = labeller->points->roofline->trace;
    LabelWorker *worker = edited->scratch;
    worker->excerpts.count = 0;
    column_push(trace->job->pool, &worker->excerpts,
                (Excerpt){block->chunk.text, block->chunk.text});
    for (Record record; block_next(block, &record);) {
        bool has_events = record.kind == RECORD_EVENT && record.field_count > FIELD_FIRST_TYPE;
        if (!labeller->only_labels && labeller->has_old_labels && has_events)
            add_without_old_labels(worker, trace, record);
        else if (!labeller->only_labels)
            add_excerpt(worker, record.text, record.text + record.length, true, trace->job->pool);
        if (has_events)
            propose_label(worker, labeller, trace, &record);
    }
}

/* Of several lines at one time, only the first in the file keeps its label. */
static bool drop_repeated_labels(void *data, EditedBlock *edited, G_GNUC_UNUSED GError **error)
{
    LabelWorker *worker = edited->scratch;
    for (size_t i = 0; i < worker->excerpts.count; i++) {
        Excerpt *excerpt = &worker->excerpts.at[i];
        if (excerpt->label) {
            uint8_t *written = &((Labeller *)data)->written[excerpt->thread].at[excerpt->burst];
            excerpt->label &= ~*written;
            *written |= excerpt->label;
        }
    }
    return true;
}

static char *print_events(char *out, const Labeller *labeller, const Verdict *verdict)
{
    for (int i = 0, count = labeller->metric_count; i < count; i++) {
        MetricId id = labeller->metrics[i];
        double value = metric_for_paraver(verdict->at[id]);
        memcpy(out, labeller->type_texts[i], sizeof labeller->type_texts[i]);
        out += TYPE_TEXT_BYTES;
        if (id == METRIC_ROOF || id == METRIC_BOUND)
            *out++ = (char)('0' + (int)value);
        else if (id == METRIC_CAUSE)
            out = print_u64(out, (uint64_t)(int64_t)value);
        else
            out = print_u64(out, (uint64_t)(int64_t)(value * LABEL_SCALE + 0.5));
    }
    *out++ = '\n';
    return out;
}

static char *print_label(char *out, const Labeller *labeller, const Excerpt *excerpt)
{
    out = copy_chunk_text(out, excerpt->head, excerpt->head + excerpt->head_bytes);
    if (excerpt->label == LABEL_AT_END)
        return mempcpy(out, labeller->zeros->str, labeller->zeros->len);
    Point point;
    points_get(labeller->points, excerpt->thread, excerpt->burst, &point);
    Verdict verdict;
    metrics_compute(&point, &labeller->points->roofline->model, &verdict);
    return print_events(out, labeller, &verdict);
}

static void format_excerpts(void *data, EditedBlock *edited)
{
    const LabelWorker *worker = edited->scratch;
    for (size_t i = 0; i < worker->excerpts.count; i++) {
        const Excerpt *excerpt = &worker->excerpts.at[i];
        size_t bytes = (size_t)(excerpt->to - excerpt->from);
        char *out = text_reserve(edited->text, bytes + excerpt->head_bytes + LABEL_BYTES_MAX);
        if (bytes > 0)
            out = mempcpy(out, excerpt->from, bytes);
        if (excerpt->ends_line)
            *out++ = '\n';
        text_commit(edited->text, excerpt->label ? print_label(out, data, excerpt) : out);
    }
}

static void label_worker_clear(void *scratch)
{
    column_clear(&((LabelWorker *)scratch)->excerpts);
}

static void labeller_init(Labeller *labeller, const Points *points, bool only_labels)
{
    const Trace *trace = points->roofline->trace;
    *labeller = (Labeller){points, only_labels, .tick_ns = trace->header->tick_ns,
                           .zeros = g_string_new(NULL),
                           .written = g_new0(LabelFlags, points->thread_count)};
    for (int64_t type = LABEL_FIRST_TYPE; type <= LABEL_LAST_TYPE; type++)
        labeller->has_old_labels |= label_is_earlier(trace, type);
    for (MetricId id = 0; id < METRIC_LABEL_COUNT; id++) {
        if (!roofline_has_metric(points->roofline, id))
            continue;
        g_snprintf(labeller->type_texts[labeller->metric_count], sizeof labeller->type_texts[0],
                   ":%d:", LABEL_FIRST_TYPE + id);
        labeller->metrics[labeller->metric_count++] = id;
    }
    text_commit(labeller->zeros, print_events(text_reserve(labeller->zeros, LABEL_BYTES_MAX),
                                              labeller, &(Verdict){0}));
    if (trace->job->ranks)
        labeller->points = labeller->fetched = label_fetch_bursts(points, labeller->written);
    for (uint32_t i = 0; i < points->thread_count && !labeller->fetched; i++)
        labeller->written[i].at = pool_alloc0(trace->job->pool, points->threads[i].bursts.count);
}

static void labeller_clear(Labeller *labeller)
{
    for (uint32_t i = 0; i < labeller->points->thread_count; i++)
        column_clear(&labeller->written[i]);
    g_free(labeller->written);
    g_clear_pointer(&labeller->fetched, points_free);
    g_string_free(labeller->zeros, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labeller, labeller_clear)

bool label_write_records(const Points *points, Output *output, bool only_labels, GError **error)
{
    static const Rewriter rewriter = {"labelling",     sizeof(LabelWorker),
                                      find_excerpts,   drop_repeated_labels,
                                      format_excerpts, label_worker_clear};
    const Trace *trace = points->roofline->trace;
    if (source_size_estimate(trace->source) == SIZE_MAX)
        return fail(error, "%s: labelling reads the trace twice, so it cannot be a pipe",
                    trace->path);
    g_autoptr(Source) source = source_open(trace->job, trace->path, error);
    if (!source)
        return false;
    if (!source_is_same(source, trace->source))
        return fail(error, "%s: has changed since it was read; open it again", trace->path);
    g_autoptr(GString) start = g_string_new(trace->header->line);
    g_string_append(g_string_append_c(start, '\n'), trace->header->preamble->str);
    g_auto(Labeller) labeller;
    labeller_init(&labeller, points, only_labels);
    /* The first reading has told the user of any bad records. */
    Job quiet = *trace->job;
    quiet.on_note = NULL;
    if (!output_write(output, start->str, start->len, error))
        return false;
    source_keep_share(source, job_rank(&quiet), job_rank_count(&quiet));
    output_start_parts(output);
    return rewrite_source(&quiet, source, output, &rewriter, &labeller, error) &&
           output_join_parts(output, error);
}
