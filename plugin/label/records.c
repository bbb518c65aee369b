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
    PREFETCH_BYTES = 3 * sizeof(BurstPoint),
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
    size_t *last_bursts; /* for each thread, the one last looked at */
    LabelFlags *written; /* for each thread and burst */
    Points *fetched;
} Labeller;

/* What follows a record. */
typedef struct {
    uint32_t record;
    const Point *point; /* NULL for zeros */
} Insertion;

typedef COLUMN(Insertion) Insertions;

/* The first burst that ends at or after a time. Mostly that is the last one found, or the next. */
static size_t find_burst(const ThreadPoints *thread, size_t hint, int64_t time_ns)
{
    const BurstPoint *bursts = thread->bursts.at;
    size_t low = hint > 0 && bursts[hint - 1].end_ns >= time_ns ? 0 : hint;
    size_t high = thread->bursts.count;
    for (size_t step = 1; low < high; step *= 2) {
        size_t probe = low + MIN(step - 1, (high - low) / 2);
        if (bursts[probe].end_ns >= time_ns)
            high = probe;
        else
            low = probe + 1;
    }
    return low;
}

static bool has_loaded_event(const Trace *trace, const Record *record)
{
    for (uint32_t field = FIELD_FIRST_TYPE; field < record->field_count; field += 2)
        if (trace_slot(trace, record_field(record, field)) != TRACE_NO_SLOT)
            return true;
    return false;
}

static bool claim_label(Labeller *labeller, const Record *record, const Point **point)
{
    const ThreadPoints *thread = &labeller->points->threads[record->thread];
    size_t *last = &labeller->last_bursts[record->thread];
    uint8_t *written = labeller->written[record->thread].at;
    int64_t time_ns = record->time * labeller->tick_ns;
    size_t at = *last = find_burst(thread, *last, time_ns);
    if (at == thread->bursts.count)
        return false;
    const BurstPoint *bursts = thread->bursts.at;
    /* The processor cannot follow so many threads' bursts by itself. */
    __builtin_prefetch((const char *)&bursts[at] + PREFETCH_BYTES);
    at += at + 1 < thread->bursts.count && bursts[at + 1].begin_ns == time_ns;
    int flag = bursts[at].begin_ns == time_ns ? LABEL_AT_BEGIN
               : bursts[at].end_ns == time_ns ? LABEL_AT_END
                                              : 0;
    if (!flag || written[at] & flag || !has_loaded_event(labeller->points->roofline->trace, record))
        return false;
    written[at] |= flag;
    *point = flag == LABEL_AT_BEGIN ? &bursts[at].point : NULL;
    return true;
}

static bool decide_labels(void *data, Piece *piece, G_GNUC_UNUSED GError **error)
{
    Labeller *labeller = data;
    Insertions *insertions = piece->scratch;
    insertions->count = 0;
    for (uint32_t i = 0; i < piece->record_count; i++) {
        Insertion insertion = {i};
        if (piece->records[i].kind == RECORD_EVENT &&
            claim_label(labeller, &piece->records[i], &insertion.point))
            column_push(labeller->points->roofline->trace->job->pool, insertions, insertion);
    }
    return true;
}

static char *print_events(char *out, const Labeller *labeller, const Verdict *verdict)
{
    for (int i = 0; i < labeller->metric_count; i++) {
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

static void add_label(GString *text, const Labeller *labeller, const Record *record,
                      const Point *point)
{
    char *out = text_reserve(text, record->length + LABEL_BYTES_MAX);
    out = copy_fields(out, record, 0, FIELD_FIRST_TYPE);
    if (point) {
        Verdict verdict;
        metrics_compute(point, &labeller->points->roofline->model, &verdict);
        out = print_events(out, labeller, &verdict);
    } else {
        out = mempcpy(out, labeller->zeros->str, labeller->zeros->len);
    }
    text_commit(text, out);
}

static void add_without_labels(GString *text, const Trace *trace, const Record *record)
{
    char *out = text_reserve(text, record->length + COPY_STEP_BYTES);
    out = copy_fields(out, record, 0, FIELD_FIRST_TYPE);
    const char *events = out;
    for (uint32_t field = FIELD_FIRST_TYPE; field < record->field_count; field += 2)
        if (!label_is_earlier(trace, record_field(record, field)))
            out = copy_fields(out, record, field, field + 2);
    bool emptied = out == events && record->field_count > FIELD_FIRST_TYPE;
    *out++ = '\n';
    text_commit(text, emptied ? text->str + text->len : out);
}

static void format_records(void *data, Piece *piece)
{
    const Labeller *labeller = data;
    const Insertions *insertions = piece->scratch;
    size_t inserted = 0;
    for (uint32_t i = 0; i < piece->record_count; i++) {
        const Record *record = &piece->records[i];
        if (!labeller->only_labels && labeller->has_old_labels && record->kind == RECORD_EVENT)
            add_without_labels(piece->text, labeller->points->roofline->trace, record);
        else if (!labeller->only_labels)
            text_add_record(piece->text, record);
        if (inserted < insertions->count && insertions->at[inserted].record == i)
            add_label(piece->text, labeller, record, insertions->at[inserted++].point);
    }
}

static void insertions_clear(void *scratch)
{
    column_clear((Insertions *)scratch);
}

static void labeller_init(Labeller *labeller, const Points *points, bool only_labels)
{
    const Trace *trace = points->roofline->trace;
    *labeller = (Labeller){points,
                           only_labels,
                           .tick_ns = trace->header->tick_ns,
                           .zeros = g_string_new(NULL),
                           .last_bursts = g_new0(size_t, points->thread_count),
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
    g_free(labeller->last_bursts);
    g_clear_pointer(&labeller->fetched, points_free);
    g_string_free(labeller->zeros, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labeller, labeller_clear)

bool label_write_records(const Points *points, Output *output, bool only_labels, GError **error)
{
    static const Rewriter rewriter = {"labelling",   sizeof(Insertions), NULL,
                                      decide_labels, format_records,     insertions_clear};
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
