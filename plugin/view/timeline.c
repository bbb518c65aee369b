/* Objects are evaluated a batch at a time, and then formatted in pieces; both in parallel. */
#include "view/timeline.h"

#include "base/output.h"
#include "view/labels.h"
#include "view/share.h"

enum {
    BLOCK_STEPS = 3000
};

/* A place among the batch's steps. */
typedef struct {
    uint32_t row;
    size_t step;
} Place;

typedef struct {
    const Series *series;
    size_t shown_count;
} Line;

typedef struct {
    const View *view;
    const Job *job;
    TimelineStyle style;
    Period period;
    Conversion units;

    uint32_t first_object;
    Line *rows;
    COLUMN(Place) blocks; /* where each begins, and then where the last ends */
} Writing;

static void evaluate_row(Evaluator *evaluator, uint32_t row, void *data)
{
    Writing *writing = data;
    const Series *series = evaluate(evaluator, writing->view->timeline.top,
                                    writing->first_object + row, writing->period.begin);
    /* The first step that reaches the end is the last one shown. */
    size_t count = series->count;
    while (count > 1 && series->at[count - 1].begin >= writing->period.end)
        count--;
    writing->rows[row] = (Line){series, count};
}

static void format_steps(GString *text, const Writing *writing, uint32_t row, size_t first,
                         size_t end)
{
    const View *view = writing->view;
    g_autoptr(GString) name = g_string_sized_new(THREAD_NAME_BYTES);
    if (!writing->style.many_files) {
        label_object_number(name, view->trace->header, view->timeline.window->level,
                            writing->first_object + row);
        g_string_append_c(name, '\t');
    }
    int decimals = view->preferences.timeline_decimals;
    const Step *steps = writing->rows[row].series->at;
    for (const Step *step = steps + first; step < steps + end; step++) {
        char *out = text_reserve(text, THREAD_NAME_BYTES + 3 * (PRINT_BYTES_MAX + 1));
        memcpy(out, name->str, THREAD_NAME_BYTES);
        out += name->len;
        const double times[] = {step->begin, step_length(step)};
        for (int i = 0; i < 2; i++) {
            out = writing->style.in_ticks
                      ? print_u64(out, (uint64_t)MAX(times[i], 0))
                      : label_print_plain(out, convert(writing->units, times[i]), decimals);
            *out++ = '\t';
        }
        out = label_print_plain(out, step->value, decimals);
        *out++ = '\n';
        text_commit(text, out);
    }
}

static void format_block(GString *text, size_t number, void *data)
{
    const Writing *writing = data;
    Place from = writing->blocks.at[number], to = writing->blocks.at[number + 1];
    for (; from.row < to.row; from = (Place){from.row + 1})
        format_steps(text, writing, from.row, from.step, writing->rows[from.row].shown_count);
    if (from.step < to.step)
        format_steps(text, writing, from.row, from.step, to.step);
}

static bool write_rows(Writing *writing, Output *output, uint32_t first, uint32_t end,
                       GError **error)
{
    Pool *pool = writing->job->pool;
    writing->blocks.count = 0;
    for (size_t row = first, step = 0; row < end; step -= writing->rows[row++].shown_count)
        for (; step < writing->rows[row].shown_count; step += BLOCK_STEPS)
            column_push(pool, &writing->blocks, (Place){(uint32_t)row, step});
    column_push(pool, &writing->blocks, (Place){end});
    return pool_check(pool, error) &&
           output_write_blocks(output, writing->blocks.count - 1, format_block, writing, error);
}

static bool write_files(Writing *writing, const char *path, uint32_t count, GError **error)
{
    for (uint32_t row = 0; row < count; row++) {
        g_autofree char *name = g_strdup_printf("%s_%05u", path, writing->first_object + row + 1);
        g_autoptr(Output) output = output_open(writing->job, name, error);
        if (!output || !write_rows(writing, output, row, row + 1, error) ||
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
    g_autofree Line *rows = g_new(Line, batch_size);
    Writing writing = {view,
                       job,
                       style,
                       view_period(view, window->period),
                       conversion_to(view->trace->header, window->unit),
                       .first_object = own.first,
                       .rows = rows};
    if (output)
        output_start_parts(output);
    bool ok = true;
    for (; ok && writing.first_object < object_count; writing.first_object += batch_size) {
        uint32_t count = MIN(batch_size, object_count - writing.first_object);
        evaluation_share(evaluation, count, evaluate_row, &writing);
        ok = output ? write_rows(&writing, output, 0, count, error)
                    : write_files(&writing, path, count, error);
        for (uint32_t row = 0; row < count; row++)
            series_release(rows[row].series);
    }
    column_clear(&writing.blocks);
    return ok && (!output || (output_join_parts(output, error) && output_commit(output, error)));
}
