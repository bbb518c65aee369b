#include "analysis/calls.h"

#include "base/intmap.h"
#include "record/types.h"

#include <math.h>
#include <string.h>

enum {
    CALL_THREADS_MAX = 1 << 16
};

typedef struct {
    uint32_t shape; /* the index of its row for one thread */
    int64_t begin_ns, inner_ns;
} OpenCall;

typedef struct {
    Calls *calls;
    /* Over all traces. */
    GHashTable *shapes_by_label; /* to an index + 1 */
    IntMap threaded_uses;        /* by shape and threads */
    Workload workload;

    const Trace *trace;
    IntMap shapes_by_value; /* in this trace */
    COLUMN(OpenCall) open;
} CallReader;

static void reader_clear(CallReader *reader)
{
    g_hash_table_unref(reader->shapes_by_label);
    intmap_clear(&reader->threaded_uses);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallReader, reader_clear)

static const char *find_word(const char *words, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = words; (at = strstr(at, name)); at += length)
        if ((at == words || at[-1] == ' ') && at[length] == '=')
            return at + length + 1;
    return NULL;
}

const char *call_use_argument(const CallUse *use, const char *name)
{
    return find_word(use->arguments, name);
}

static const char *keep_text(Calls *calls, const char *text, size_t length)
{
    g_autofree char *copy = g_strndup(text, length);
    return g_string_chunk_insert_const(calls->texts, copy);
}

static const char *keep_fact(Calls *calls, const char *facts, const char *name)
{
    const char *text = find_word(facts, name);
    return text ? keep_text(calls, text, strcspn(text, " ]")) : keep_text(calls, "-", 1);
}

static double number_fact(const char *facts, const char *name)
{
    const char *text = find_word(facts, name);
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

/* "ROUTINE ARGUMENTS [FACTS]" */
static CallUse *parse_label(Calls *calls, const char *label)
{
    const char *arguments = label + strcspn(label, " "), *end = strstr(arguments, " [");
    const char *facts = end ? end + strlen(" [") : "";
    end = end ? end : strchr(arguments, '\0');
    CallUse *use = g_new0(CallUse, 1);
    use->routine = keep_text(calls, label, (size_t)(arguments - label));
    arguments += arguments < end;
    use->arguments = keep_text(calls, arguments, (size_t)(end - arguments));
    use->library = keep_fact(calls, facts, "library");
    use->stem = keep_fact(calls, facts, "stem");
    use->level = *keep_fact(calls, facts, "level");
    use->precision = *keep_fact(calls, facts, "precision");
    use->flops = number_fact(facts, "flops");
    use->bytes = number_fact(facts, "bytes");
    use->threads = 1;
    return use;
}

/* INTMAP_ABSENT if the .pcf has no label for the value. */
static uint32_t find_shape(CallReader *reader, int64_t value)
{
    uint32_t shape = intmap_get(&reader->shapes_by_value, value);
    const char *label =
        shape == INTMAP_ABSENT ? pcf_value_label(reader->trace->pcf, RECORDED_SHAPE, value) : NULL;
    if (!label)
        return shape;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->shapes_by_label, label));
    if (!number) {
        g_ptr_array_add(reader->calls->uses, parse_label(reader->calls, label));
        number = reader->calls->uses->len;
        g_hash_table_insert(reader->shapes_by_label, g_strdup(label), GUINT_TO_POINTER(number));
    }
    intmap_set(&reader->shapes_by_value, value, number - 1);
    return number - 1;
}

static CallUse *find_use(CallReader *reader, uint32_t shape, uint32_t threads)
{
    GPtrArray *uses = reader->calls->uses;
    int64_t key = pair_key(shape, threads);
    uint32_t index = threads == 1 ? shape : intmap_get(&reader->threaded_uses, key);
    if (index != INTMAP_ABSENT)
        return uses->pdata[index];
    CallUse *use = g_new(CallUse, 1);
    *use = *(const CallUse *)uses->pdata[shape];
    use->threads = threads;
    use->self_ns = 0;
    memset(use->totals, 0, sizeof use->totals);
    intmap_set(&reader->threaded_uses, key, uses->len);
    g_ptr_array_add(uses, use);
    return use;
}

static void end_call(CallReader *reader, int64_t time_ns, uint32_t threads, bool is_cut_short)
{
    OpenCall call = reader->open.at[--reader->open.count];
    CallUse *use = find_use(reader, call.shape, threads);
    bool is_in_view[CALLS_VIEW_COUNT] = {true, reader->open.count == 0, true,
                                         true, use->level != '-',       is_cut_short};
    for (size_t i = 0; i < reader->open.count; i++) {
        const CallUse *outer = reader->calls->uses->pdata[reader->open.at[i].shape];
        is_in_view[CALLS_OUTER_ROUTINE] &= outer->routine != use->routine;
        is_in_view[CALLS_OUTER_LIBRARY] &= outer->library != use->library;
        is_in_view[CALLS_OUTER_BLAS] &= outer->level == '-';
    }
    int64_t duration_ns = time_ns - call.begin_ns;
    for (CallView view = 0; view < CALLS_VIEW_COUNT; view++)
        if (is_in_view[view])
            call_total_add(&use->totals[view], (CallTotal){1, (double)duration_ns});
    use->self_ns += (double)(duration_ns - call.inner_ns);
    if (reader->open.count > 0)
        reader->open.at[reader->open.count - 1].inner_ns += duration_ns;
    reader->workload.most_library_threads = MAX(reader->workload.most_library_threads, threads);
}

static bool begin_call(CallReader *reader, int64_t time_ns, int64_t value, GError **error)
{
    uint32_t shape = find_shape(reader, value);
    if (shape == INTMAP_ABSENT)
        return fail(error,
                    "%s: there is no label for value %" G_GINT64_FORMAT " of type %d; it is "
                    "not the .pcf that was recorded with the trace",
                    reader->trace->pcf->path, value, RECORDED_SHAPE);
    column_push(reader->trace->job->pool, &reader->open, (OpenCall){shape, time_ns});
    return true;
}

static bool read_thread(CallReader *reader, const Thread *thread, GError **error)
{
    int shape_slot = trace_slot(reader->trace, RECORDED_SHAPE);
    int threads_slot = trace_slot(reader->trace, RECORDED_THREADS);
    int cut_slot = trace_slot(reader->trace, RECORDED_CUT_SHORT);
    int64_t time_ns = 0, threads = 1;
    bool is_cut_short = false, has_calls = false;
    for (const EventLine *line = thread->lines.at;
         line && line < thread->lines.at + thread->lines.count; line++) {
        time_ns = line->time_ns;
        for (size_t i = line->first_event; i < line[1].first_event; i++) {
            Event event = thread->events.at[i];
            int64_t value = event_value(thread, event);
            threads = event.slot == threads_slot ? CLAMP(value, 1, CALL_THREADS_MAX) : threads;
            is_cut_short |= event.slot == cut_slot;
            if (event.slot != shape_slot)
                continue;
            if (value != 0 && !begin_call(reader, time_ns, value, error))
                return false;
            /* A cut trace may begin within a call. */
            if (value == 0 && reader->open.count > 0)
                end_call(reader, time_ns, (uint32_t)threads, is_cut_short);
            threads = 1;
            is_cut_short = false;
            has_calls = true;
        }
    }
    while (reader->open.count > 0)
        end_call(reader, time_ns, 1, true);
    if (has_calls)
        reader->calls->thread_ns += (double)(time_ns - thread->lines.at[0].time_ns);
    return true;
}

/* Traces are judged together only if they have the same roofs. */
static bool find_machine(Calls *calls, const Trace *trace, const char *roofs, GError **error)
{
    g_autoptr(Machine) machine = NULL;
    if (!machine_find(trace, roofs, &machine, error))
        return false;
    if (calls->paths->len == 1) {
        calls->machine = g_steal_pointer(&machine);
    } else if (calls->machine && !(machine && strcmp(machine->name, calls->machine->name) == 0)) {
        job_note(trace->job, "%s does not have the roofs of the first trace", trace->path);
        g_clear_pointer(&calls->machine, machine_close);
    }
    return true;
}

static bool read_trace(CallReader *reader, Job *job, const char *path, const char *roofs,
                       GError **error)
{
    g_ptr_array_add(reader->calls->paths, g_strdup(path));
    g_autoptr(Trace) trace = trace_open(job, path, error);
    if (!trace || !find_machine(reader->calls, trace, roofs, error))
        return false;
    trace_want_types(trace, RECORDED_SHAPE, RECORDED_CUT_SHORT);
    trace_want_type(trace, RECORDED_APPLICATION);
    if (!trace_load(trace, error))
        return false;
    Workload *workload = &reader->workload;
    workload->threads_per_node =
        MAX(workload->threads_per_node, header_most_per_node(trace->header, true));
    workload->tasks_per_node =
        MAX(workload->tasks_per_node, header_most_per_node(trace->header, false));
    reader->trace = trace;
    bool ok = true;
    for (uint32_t thread = 0; thread < trace->header->thread_count && ok; thread++)
        ok = read_thread(reader, &trace->threads[thread], error);
    intmap_clear(&reader->shapes_by_value);
    column_clear(&reader->open);
    return ok;
}

static int compare_uses(const void *first, const void *second)
{
    const CallUse *a = *(CallUse *const *)first, *b = *(CallUse *const *)second;
    double longer_ns = b->totals[CALLS_ALL].time_ns - a->totals[CALLS_ALL].time_ns;
    return (longer_ns > 0) - (longer_ns < 0);
}

/* A shape that always ran on several threads leaves its row for one thread empty. */
static void settle_uses(GPtrArray *uses)
{
    for (guint i = uses->len; i-- > 0;)
        if (((const CallUse *)uses->pdata[i])->totals[CALLS_ALL].calls == 0)
            g_ptr_array_remove_index_fast(uses, i);
    g_ptr_array_sort(uses, compare_uses);
}

Calls *calls_read(Job *job, char *const *paths, const RooflineOptions *options, GError **error)
{
    g_autoptr(Calls) calls = g_new0(Calls, 1);
    calls->paths = g_ptr_array_new_with_free_func(g_free);
    calls->uses = g_ptr_array_new_with_free_func(g_free);
    calls->texts = g_string_chunk_new(1 << 16);
    g_auto(CallReader) reader = {
        calls,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .workload = {.isa = ISA_COUNT, .load_share = USUAL_LOAD_SHARE, .most_library_threads = 1},
    };
    for (char *const *path = paths; *path; path++)
        if (!read_trace(&reader, job, *path, options->roofs, error))
            return NULL;
    settle_uses(calls->uses);
    if (calls->uses->len == 0) {
        fail(error,
             "%s%s no BLAS, LAPACK or FFTW call; 'prvroof record' records those of shared "
             "libraries",
             paths[1] ? "the traces" : paths[0], paths[1] ? " have" : " has");
        return NULL;
    }
    for (Precision precision = 0; calls->machine && precision < PRECISION_HALF; precision++) {
        reader.workload.precision = precision;
        calls->roofs[precision] = roofs_choose(calls->machine, options, &reader.workload, error);
        if (!calls->roofs[precision])
            return NULL;
    }
    return g_steal_pointer(&calls);
}

void calls_free(Calls *calls)
{
    for (Precision precision = 0; precision < PRECISION_HALF; precision++)
        g_clear_pointer(&calls->roofs[precision], roofs_free);
    g_clear_pointer(&calls->machine, machine_close);
    g_ptr_array_unref(calls->paths);
    g_ptr_array_unref(calls->uses);
    g_string_chunk_free(calls->texts);
    g_free(calls);
}
