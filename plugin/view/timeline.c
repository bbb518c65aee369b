/* Objects are evaluated a batch at a time, and then formatted in blocks; both in parallel. */
#include "view/timeline.h"

#include "base/output.h"
#include "view/labels.h"
#include "view/share.h"

enum {
    BLOCK_STEPS = 3000
};

/* One step of one object of the batch. */
typedef struct {
    uint32_t row;
    size_t step;
} StepIndex;

typedef struct {
    const Series *series;
    size_t shown_count;
} ShownSeries;

typedef struct {
    const View *view;
    const Job *job;
    TimelineStyle style;
    Period period;
    Conversion units;

    uint32_t first_object;
    ShownSeries *rows;
    COLUMN(StepIndex) blocks; /* where each begins, and then where the last ends */
} TimelineWriter;

static void evaluate_row(Evaluator *evaluator, uint32_t row, void *data)
{
    TimelineWriter *writer = data;
    const Series *series = evaluate(evaluator, writer->view->timeline.top,
                                    writer->first_object + row, writer->period.begin);
    /* The first step that reaches the end is the last one shown. */
    size_t count = series->count;
    while (count > 1 && series->at[count - 1].begin >= writer->period.end)
        count--;
    writer->rows[row] = (ShownSeries){series, count};
}

static void format_steps(GString *text, const TimelineWriter *writer, uint32_t row, size_t first,
                         size_t end)
{
    const View *view = writer->view;
    g_autoptr(GString) name = g_string_sized_new(THREAD_NAME_BYTES);
    if (!writer->style.many_files) {
        label_object_number(name, view->trace->header, view->timeline.window->level,
                            writer->first_object + row);
        g_string_append_c(name, '\t');
    }
    int decimals = view->preferences.timeline_decimals;
    const Step *steps = writer->rows[row].series->at;
    for (const Step *step = steps + first; step < steps + end; step++) {
        char *out = text_reserve(text, THREAD_NAME_BYTES + 3 * (PRINT_BYTES_MAX + 1));
        memcpy(out, name->str, THREAD_NAME_BYTES);
        out += name->len;
        const double times[] = {step->begin, step_length(step)};
        for (int i = 0; i < 2; i++) {
            out = writer->style.in_ticks
                      ? print_u64(out, (uint64_t)MAX(times[i], 0))
                      : label_print_plain(out, convert(writer->units, times[i]), decimals);
            *out++ = '\t';
        }
        out = label_print_plain(out, step->value, decimals);
        *out++ = '\n';
        text_commit(text, out);
    }
}

static void format_block(GString *text, size_t number, void *data)
{
    const TimelineWriter *writer = data;
    StepIndex from = writer->blocks.at[number], to = writer->blocks.at[number + 1];
    for (; from.row < to.row; from = (StepIndex){from.row + 1})
        format_steps(text, writer, from.row, from.step, writer->rows[from.row].shown_count);
    if (from.step < to.step)
        format_steps(text, writer, from.row, from.step, to.step);
}

static bool write_rows(TimelineWriter *writer, Output *output, uint32_t first, uint32_t end,
                       GError **error)
{
    Pool *pool = writer->job->pool;
    writer->blocks.count = 0;
    for (size_t row = first, step = 0; row < end; step -= writer->rows[row++].shown_count)
        for (; step < writer->rows[row].shown_count; step += BLOCK_STEPS)
            column_push(pool, &writer->blocks, (StepIndex){(uint32_t)row, step});
    column_push(pool, &writer->blocks, (StepIndex){end});
    return pool_check(pool, error) &&
           output_write_blocks(output, writer->blocks.count - 1, format_block, writer, error);
}

static bool write_files(TimelineWriter *writer, const char *path, uint32_t count, GError **error)
{
    for (uint32_t row = 0; row < count; row++) {
        g_autofree char *name = g_strdup_printf("%s_%05u", path, writer->first_object + row + 1);
        g_autoptr(Output) output = output_open(writer->job, name, error);
        if (!output || !write_rows(writer, output, row, row + 1, error) ||
            !output_commit(output, error))
            return false;
    }
    return true;
}

bool timeline_write(const View *view, const Job *job, const char *path, TimelineStyle style,
                    GError **error)
{
    g_autoptr(Output) output = style.many_files ? NULL : output_open(job, path, error);
    if (!output && !style.many_files)
        return false;
    const CfgWindow *window = view->timeline.window;
    g_autoptr(Evaluation) evaluation = view_evaluation_new(view);
    uint32_t batch_size = evaluation_batch_size(evaluation, window->level);
    ObjectRange own = share_of_level(view->trace, window->level);
    uint32_t object_count = own.first + own.count;
    g_autofree ShownSeries *rows = g_new(ShownSeries, batch_size);
    TimelineWriter writer = {view,
                             job,
                             style,
                             view_period(view, window->period),
                             conversion_to(view->trace->header, window->unit),
                             .first_object = own.first,
                             .rows = rows};
    if (output)
        output_start_parts(output);
    bool ok = true;
    for (; ok && writer.first_object < object_count; writer.first_object += batch_size) {
        uint32_t count = MIN(batch_size, object_count - writer.first_object);
        evaluation_share(evaluation, count, evaluate_row, &writer);
        ok = output ? write_rows(&writer, output, 0, count, error)
                    : write_files(&writer, path, count, error);
        for (uint32_t row = 0; row < count; row++)
            series_release(rows[row].series);
    }
    column_clear(&writer.blocks);
    return ok && (!output || (output_join_parts(output, error) && output_commit(output, error)));
}
