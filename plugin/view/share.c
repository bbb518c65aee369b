#include "view/share.h"

#include "base/ranks.h"

static Split split_of_level(ObjectLevel level)
{
    return level == LEVEL_THREAD ? SPLIT_THREADS
           : level == LEVEL_TASK ? SPLIT_TASKS
                                 : SPLIT_NOTHING;
}

/* Across levels, Paraver may pair an object with one that is not its ancestor. */
static bool mixes_levels(const View *view)
{
    const Operator *top = view->timeline.top;
    if ((view->data.top && view->data.top->level != top->level) ||
        (view->planes.top && view->planes.top->level != top->level))
        return true;
    for (unsigned i = 0; i < view->graph->operators->len; i++) {
        const Operator *op = view->graph->operators->pdata[i];
        if (op->kind == OPERATOR_DERIVE && op->inputs[0]->level != op->inputs[1]->level)
            return true;
    }
    return false;
}

void share_want(const View *view, Trace *trace)
{
    Split split = mixes_levels(view) ? SPLIT_NOTHING : SPLIT_THREADS;
    for (unsigned i = 0; i < view->graph->operators->len; i++)
        split = MAX(split, split_of_level(((Operator *)view->graph->operators->pdata[i])->level));
    trace->wants.split = MAX(trace->wants.split, split);
}

ObjectRange share_of_level(const Trace *trace, ObjectLevel level)
{
    const Header *header = trace->header;
    ThreadRange own = trace_share(trace, job_rank(trace->job));
    if (own.first == own.end)
        return (ObjectRange){0, 0};
    if (own.end - own.first == header->thread_count)
        return (ObjectRange){0, level_object_count(header, level)};
    uint32_t first = level_ancestor(header, LEVEL_THREAD, own.first, level);
    return (ObjectRange){first,
                         level_ancestor(header, LEVEL_THREAD, own.end - 1, level) + 1 - first};
}

bool share_has(const Trace *trace, ObjectLevel level, uint32_t object)
{
    ObjectRange own = share_of_level(trace, level);
    return object - own.first < own.count;
}

typedef struct {
    size_t row, entry_count;
} RowHead;

void share_gather_rows(Histogram *histogram)
{
    const Job *job = histogram->view->trace->job;
    g_autoptr(Parcels) parcels = parcels_new(job);
    for (size_t row = 0; row < histogram->row_count && job_rank(job) > 0; row++) {
        const HistogramRow *own = &histogram->rows[row];
        if (own->entries.count == 0)
            continue;
        parcel_add(job, &parcels->at[0], &(RowHead){row, own->entries.count}, sizeof(RowHead));
        parcel_add(job, &parcels->at[0], own->entries.at, own->entries.count * sizeof(Entry));
    }
    ranks_exchange(job, parcels);
    for (int rank = 1; rank < parcels->count; rank++)
        for (RowHead head; parcel_take(&parcels->at[rank], &head, sizeof head);) {
            HistogramRow *row = &histogram->rows[head.row];
            column_resize(job->pool, &row->entries, head.entry_count);
            parcel_take(&parcels->at[rank], row->entries.at, head.entry_count * sizeof(Entry));
            row->entries.count = head.entry_count;
        }
}
