/* BLAS, LAPACK and FFTW calls. */
#include "record/merge/translator.h"
#include "record/types.h"

enum {
    LIBRARY_THREADS_MAX = 1 << 16
};

static bool add_routine(Translator *translator, const RawRecord *record)
{
    uint32_t number = shapes_add_routine(&translator->recording->shapes, record->text);
    if (number != INTMAP_ABSENT)
        intmap_set(&translator->routines, record->values[0], number);
    return number != INTMAP_ABSENT;
}

static bool begin_call(Translator *translator, const RawRecord *record)
{
    Recording *recording = translator->recording;
    const CallShape *shape =
        shapes_find(&recording->shapes, &translator->routines, record->values, record->count);
    if (!shape)
        return false;
    OpenCall call = {translator_open_scope(translator)};
    call.scope.work = shape->work;
    column_push(recording->pool, &translator->calls, call);
    translator_add_event(translator, RECORDED_CALL, shape->routine);
    translator_add_event(translator, RECORDED_SHAPE, shape->number);
    translator_add_callers(translator, RECORDED_CALLER, RECORDED_CALLER_LINE,
                           &recording->caller_depth);
    translator->track->process->has_calls = true;
    return true;
}

static double weight_of(const int64_t *counts, bool by_flops)
{
    return by_flops ? (double)counts[WORK_FLOPS_DP] + (double)counts[WORK_FLOPS_SP]
                    : (double)counts[WORK_BYTES];
}

/*
 * Work is counted once. The inner calls of a routine tell better when it was done, so they keep
 * it, unless the routine did most of it by itself.
 */
static void settle_work(Translator *translator, OpenCall *call)
{
    PieceWork *work = &call->scope.work;
    bool by_flops = weight_of(work->counts, true) > 0;
    work->is_counted &=
        2 * weight_of(call->inner_counts, by_flops) < weight_of(work->counts, by_flops);
    if (work->is_counted)
        pieces_release(&translator->track->pieces, call->scope.first_piece, call->scope.begin_ns);
    translator_close_scope(translator, &call->scope);
    for (int i = 0; i < WORK_COUNTS && translator->calls.count > 0; i++)
        add_count(&call[-1].inner_counts[i],
                  work->is_counted ? work->counts[i] : call->inner_counts[i]);
}

static void end_call(Translator *translator, int64_t threads)
{
    /* The child of a fork may return from a call that only its parent made. */
    if (translator->calls.count == 0)
        return;
    OpenCall *call = &translator->calls.at[--translator->calls.count];
    call->scope.work.threads = (int32_t)CLAMP(threads, 1, LIBRARY_THREADS_MAX);
    if (threads > 1)
        translator_add_event(translator, RECORDED_THREADS, call->scope.work.threads);
    translator_add_event(translator, RECORDED_CALL, 0);
    translator_add_event(translator, RECORDED_SHAPE, 0);
    settle_work(translator, call);
}

void translator_cut_call_short(Translator *translator)
{
    if (translator->calls.count == 0)
        return;
    translator->calls.at[translator->calls.count - 1].scope.work.is_counted = false;
    translator_add_event(translator, RECORDED_CUT_SHORT, 1);
    end_call(translator, 1);
}

bool translate_call_record(Translator *translator, const RawRecord *record)
{
    if (record->kind == RAW_ROUTINE)
        return add_routine(translator, record);
    if (record->kind == RAW_CALL)
        return begin_call(translator, record);
    end_call(translator, record->values[0]);
    return true;
}
