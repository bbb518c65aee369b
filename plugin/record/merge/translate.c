#include "record/merge/translator.h"
#include "record/types.h"

enum {
    BLANK_TRACK_ENTRIES = 4 /* its beginning and its end, each with its time */
};

static void set_state_since(Translator *translator, int64_t begin_ns, uint32_t state)
{
    column_push(translator->recording->pool, &translator->track->states,
                (TrackState){begin_ns, state});
}

void translator_set_state(Translator *translator, uint32_t state)
{
    translator->state = state;
    set_state_since(translator, translator->now_ns, state);
}

void translator_close_scope(Translator *translator, const OpenScope *scope)
{
    translator->recording->has_counts |= scope->work.is_counted;
    pieces_claim(translator->recording->pool, &translator->track->pieces, scope->begin_ns,
                 translator->now_ns, &scope->work);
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
    PieceWork *work = &translator->regions.at[translator->regions.count - 1].work;
    for (int i = 0; i < WORK_COUNTS; i++)
        add_count(&work->counts[i], counts[i]);
    work->is_counted = translator->track->process->has_calls = true;
}

static bool add_counter(Translator *translator, int64_t preset, const char *label)
{
    Recording *recording = translator->recording;
    if (translator->counter_count == RAW_COUNTERS_MAX ||
        preset >= RECORDED_NATIVE_COUNTER - RECORDED_PRESET_COUNTER)
        return false;
    uint32_t index = value_names_add(&recording->counters, label) - 1;
    uint32_t type =
        preset >= 0 ? RECORDED_PRESET_COUNTER + preset : RECORDED_NATIVE_COUNTER + index;
    if (index == recording->counter_types->len)
        g_array_append_val(recording->counter_types, type);
    translator->counter_types[translator->counter_count++] = type;
    return true;
}

static bool add_reading(Translator *translator, const RawRecord *record)
{
    if (record->count != translator->counter_count)
        return false;
    for (int i = 0; i < record->count; i++)
        translator_add_event(translator, translator->counter_types[i], record->values[i]);
    /* A process that only forks and executes another has just the reading that opens it. */
    translator->track->process->has_readings |= ++translator->reading_count > 1;
    return true;
}

/* In a region or a call, the time stays Running: its counts belong to all of it. */
static void add_idleness(Translator *translator, int64_t since_ns)
{
    if (translator->regions.count > 1 || translator->regions.at[0].work.is_counted ||
        translator->calls.count > 0 || translator->state != STATE_RUNNING)
        return;
    set_state_since(translator, since_ns, RECORDED_IDLE);
    translator_set_state(translator, STATE_RUNNING);
}

static bool add_time_off_cpu(Translator *translator, int64_t off_ns, int64_t last_ns)
{
    if (off_ns <= 0 || off_ns > translator->now_ns - last_ns)
        return false;
    translator->now_ns -= off_ns;
    translator_add_event(translator, EVENT_OFF_CPU, 1);
    translator->now_ns += off_ns;
    translator_add_event(translator, EVENT_OFF_CPU, 0);
    translator_add_no_counts(translator);
    add_idleness(translator, translator->now_ns - off_ns);
    translator->recording->has_time_off_cpu = true;
    return true;
}

static bool translate_record(void *data, const RawRecord *record)
{
    Translator *translator = data;
    Track *track = translator->track;
    int64_t last_ns = translator->now_ns;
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
    case RAW_COUNTER:
        return add_counter(translator, record->values[0], record->text);
    case RAW_READING:
        return add_reading(translator, record);
    case RAW_SAMPLING:
        translator->sample_ns = record->values[0];
        return translator->sample_ns > 0;
    case RAW_IDLE:
        add_idleness(translator, last_ns);
        return true;
    case RAW_OFF_CPU:
        return add_time_off_cpu(translator, record->values[0], last_ns);
    case RAW_ABANDONED:
        translator_cut_call_short(translator);
        return true;
    case RAW_ROUTINE ... RAW_RETURN:
        return translate_call_record(translator, record);
    case RAW_OBJECT ... RAW_CALLERS:
        return translate_stack_record(translator, record);
    case RAW_MPI_CALL ... RAW_MPI_MISSES:
        return translate_mpi_record(translator, record);
    case RAW_OPENMP_BEGIN ... RAW_OPENMP_BRIEF:
        return translate_openmp_record(translator, record);
    case RAW_CPU ... RAW_PASSES:
        return translate_count_record(translator, record);
    default: /* a later recorder may add kinds */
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
    int64_t last_ns = translator->now_ns;
    if (!track->has_ended && !track->header.stop_errno)
        translator->now_ns = process_end_ns;
    /* Had it been running, it would have had another sample. */
    if (translator->sample_ns && translator->now_ns - last_ns > translator->sample_ns)
        add_idleness(translator, last_ns + translator->sample_ns);
    /* A nanosecond apart, since what happens at one time has no order. */
    translator->now_ns += !track->has_ended;
    for (; translator->mpi_type; translator->now_ns++)
        translator_end_mpi_call(translator);
    for (; translator->calls.count > 0; translator->now_ns++)
        translator_cut_call_short(translator);
    for (; translator->constructs.count > 0; translator->now_ns++)
        translator_end_construct(translator);
    if (translator->state != STATE_RUNNING)
        translator_close_scope(translator, &translator->openmp_wait);
    for (; translator->regions.count > 1; translator->now_ns++)
        end_region(translator);
    close_region(translator);
    translator_add_loops(translator, INT64_MAX);
    translator_add_event(translator, RECORDED_APPLICATION, 0);
    track->end_ns = translator->now_ns;
    pieces_finish(translator->recording->pool, &track->pieces);
}

static void clear_translator(Translator *translator)
{
    column_clear(&translator->regions);
    column_clear(&translator->calls);
    column_clear(&translator->constructs);
    column_clear(&translator->objects);
    intmap_clear(&translator->routines);
}

static bool translate_file(Translator *translator, GError **error)
{
    const Job *job = translator->recording->job;
    const Track *track = translator->track;
    g_autoptr(GError) fault = NULL;
    if (raw_read_records(track->path, &track->header, translate_record, translator, &fault))
        return true;
    if (!job->skip_bad_records)
        return fail(error, "%s; --merge with --skip-bad-records ends its thread there",
                    fault->message);
    job_note(job, "%s; its thread ends there", fault->message);
    return true;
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
        ok = translate_file(&translators[i], error) && pool_check(recording->pool, error);
        end_ns = MAX(end_ns, translators[i].now_ns);
    }
    for (guint i = 0; i < count; i++) {
        if (ok)
            end_track(&translators[i], end_ns);
        clear_translator(&translators[i]);
    }
    /* Libraries keep threads that only sleep. */
    for (guint i = count; i-- > 1;) {
        const Track *track = process->tracks->pdata[i];
        if (track->entries.count == BLANK_TRACK_ENTRIES && track->pieces.counted.count == 0)
            g_ptr_array_remove_index(process->tracks, i);
    }
    return ok;
}
