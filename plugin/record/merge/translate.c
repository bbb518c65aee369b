#include "record/merge/translator.h"
#include "record/types.h"

void translator_set_state(Translator *translator, uint32_t state)
{
    Track *track = translator->track;
    if (track->states.count &&
        track->states.at[track->states.count - 1].begin_ns == translator->now_ns)
        track->states.count--;
    column_push(translator->recording->pool, &track->states,
                (TrackState){translator->now_ns, state});
}

void translator_close_scope(Translator *translator, const OpenScope *scope)
{
    translator->recording->has_counts |= scope->work.is_counted;
    pieces_fill(translator->recording->pool, &translator->track->pieces, scope->first_piece,
                scope->begin_ns, translator->now_ns, &scope->work);
}

static void begin_region(Translator *translator, const char *name)
{
    Recording *recording = translator->recording;
    column_push(recording->pool, &translator->regions, translator_open_scope(translator));
    translator_add_event(translator, EVENT_USER_FUNCTION,
                         value_names_add(&recording->regions, *name ? name : "unnamed"));
    translator->track->process->has_calls = true;
}

static void close_region(Translator *translator)
{
    const OpenScope *region = &translator->regions.at[--translator->regions.count];
    if (region->work.is_counted)
        translator_close_scope(translator, region);
}

static void end_region(Translator *translator)
{
    /* The child of a fork ends regions that only its parent began. */
    if (translator->regions.count == 1)
        return;
    close_region(translator);
    translator_add_event(translator, EVENT_USER_FUNCTION, 0);
}

static void add_counts(Translator *translator, const int64_t *counts)
{
    Work *work = &translator->regions.at[translator->regions.count - 1].work;
    for (int i = 0; i < WORK_COUNTS; i++)
        if (counts[i] < 0 || __builtin_add_overflow(work->counts[i], counts[i], &work->counts[i]))
            work->counts[i] = INT64_MAX;
    work->is_counted = translator->track->process->has_calls = true;
}

static bool translate_record(void *data, const RawRecord *record)
{
    Translator *translator = data;
    Track *track = translator->track;
    translator->now_ns = record->time_ns + track->process->offset_ns;
    track->has_ended = record->kind == RAW_END;
    switch (record->kind) {
    case RAW_REGION_BEGIN:
        begin_region(translator, record->text);
        return true;
    case RAW_REGION_END:
        end_region(translator);
        return true;
    case RAW_COUNT:
        add_counts(translator, record->values);
        return true;
    default:
        return true;
    }
}

static void begin_track(Translator *translator)
{
    Track *track = translator->track;
    translator->entries_ns = -1;
    translator_set_state(translator, RECORDED_NOT_CREATED);
    translator->now_ns = track->begin_ns = track->header.begin_ns + track->process->offset_ns;
    translator_set_state(translator, STATE_RUNNING);
    translator_add_event(translator, RECORDED_APPLICATION, 1);
    column_push(translator->recording->pool, &translator->regions,
                translator_open_scope(translator));
}

static void end_track(Translator *translator, int64_t process_end_ns)
{
    Track *track = translator->track;
    if (!track->has_ended && !track->header.stop_errno)
        translator->now_ns = process_end_ns;
    for (; translator->regions.count > 1; translator->now_ns++)
        end_region(translator);
    close_region(translator);
    translator_add_event(translator, RECORDED_APPLICATION, 0);
    track->end_ns = translator->now_ns;
}

static void clear_translator(Translator *translator)
{
    column_clear(&translator->regions);
}

bool recording_translate(Recording *recording, RecordedProcess *process, GError **error)
{
    guint count = process->tracks->len;
    g_autofree Translator *translators = g_new0(Translator, count);
    int64_t end_ns = 0;
    bool ok = true;
    for (guint i = 0; i < count && ok; i++) {
        Track *track = process->tracks->pdata[i];
        translators[i] = (Translator){recording, track};
        begin_track(&translators[i]);
        ok = raw_read_records(track->path, &track->header, translate_record, &translators[i],
                              error) &&
             pool_check(recording->pool, error);
        end_ns = MAX(end_ns, translators[i].now_ns);
    }
    for (guint i = 0; i < count; i++) {
        if (ok)
            end_track(&translators[i], end_ns);
        clear_translator(&translators[i]);
    }
    return ok;
}
