#include "analysis/calls.h"

#include "base/intmap.h"
#include "record/types.h"
#include "run/scope.h"
#include "run/spans.h"

#include <math.h>
#include <string.h>

enum {
    CALL_THREADS_MAX = 1 << 16
};

typedef struct {
    Calls *calls;
    /* Over all traces. */
    GHashTable *shapes_by_label; /* to an index + 1 */
    IntMap threaded_uses;        /* by shape and threads */
    Workload workload;

    const Trace *trace;
    IntMap shapes_by_value; /* in this trace */
    Scope scope;
    COLUMN(int64_t) inner_ns; /* for each depth: the time of the calls that the open one made */
} CallReader;

static void reader_clear(CallReader *reader)
{
    g_hash_table_unref(reader->shapes_by_label);
    intmap_clear(&reader->threaded_uses);
    scope_clear(&reader->scope);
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
    return g_string_chunk_insert_const(calls->private.texts, copy);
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

/* A call's mark is the index of its row for one thread. */
static void end_call(CallReader *reader, const RegionWalk *walk, uint32_t threads,
                     bool is_cut_short)
{
    const OpenRegion *call = walk->region;
    int64_t duration_ns = walk->time_ns - call->begin_ns,
            inner_ns = reader->inner_ns.at[walk->depth];
    reader->inner_ns.count = walk->depth;
    if (walk->depth > 0)
        reader->inner_ns.at[walk->depth - 1] += duration_ns;
    if (call->begin_ns < reader->scope.begin_ns || call->begin_ns >= reader->scope.end_ns)
        return;
    CallUse *use = find_use(reader, (uint32_t)call->mark, threads);
    bool is_in_view[CALLS_VIEW_COUNT] = {true, walk->depth == 0,  true,
                                         true, use->level != '-', is_cut_short};
    for (const OpenRegion *around = call - walk->depth; around < call; around++) {
        const CallUse *outer = reader->calls->uses->pdata[around->mark];
        is_in_view[CALLS_OUTER_ROUTINE] &= outer->routine != use->routine;
        is_in_view[CALLS_OUTER_LIBRARY] &= outer->library != use->library;
        is_in_view[CALLS_OUTER_BLAS] &= outer->level == '-';
    }
    for (CallView view = 0; view < CALLS_VIEW_COUNT; view++)
        if (is_in_view[view])
            call_total_add(&use->totals[view], (CallTotal){1, (double)duration_ns});
    use->self_ns += (double)(duration_ns - inner_ns);
    reader->workload.most_library_threads = MAX(reader->workload.most_library_threads, threads);
}

static bool begin_call(CallReader *reader, OpenRegion *call, GError **error)
{
    call->mark = find_shape(reader, call->value);
    if (call->mark == INTMAP_ABSENT)
        return fail(error,
                    "%s: there is no label for value %" G_GINT64_FORMAT " of type %d; it is "
                    "not the .pcf that was recorded with the trace",
                    reader->trace->pcf->path, call->value, RECORDED_SHAPE);
    column_push(reader->trace->job->pool, &reader->inner_ns, 0);
    return true;
}

static bool read_thread(CallReader *reader, const RegionTypes *types, uint32_t index,
                        GError **error)
{
    const Thread *thread = &reader->trace->threads[index];
    if (thread->lines.count == 0 || !scope_has_thread(&reader->scope, index))
        return true;
    int threads_slot = trace_slot(reader->trace, RECORDED_THREADS);
    int cut_slot = trace_slot(reader->trace, RECORDED_CUT_SHORT);
    Span life = {thread->lines.at[0].time_ns, thread->lines.at[thread->lines.count - 1].time_ns};
    size_t event = 0;
    g_auto(RegionWalk) walk = {0};
    for (region_walk_start(&walk, types, index, life.end_ns); region_walk_next(&walk);) {
        /* What is said of a call comes just before its end. */
        int64_t threads = 1;
        bool is_cut_short = walk.is_cut_short;
        for (; event < walk.event_end; event++) {
            Event note = thread->events.at[event];
            threads = note.slot == threads_slot
                          ? CLAMP(event_value(thread, note), 1, CALL_THREADS_MAX)
                          : threads;
            is_cut_short |= note.slot == cut_slot;
        }
        if (!walk.enters)
            end_call(reader, &walk, (uint32_t)threads, is_cut_short);
        else if (!begin_call(reader, walk.region, error))
            return false;
    }
    if (event > 0)
        reader->calls->thread_ns +=
            (double)span_overlap_ns(life, (Span){reader->scope.begin_ns, reader->scope.end_ns});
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

static bool read_trace(CallReader *reader, Job *job, const char *path,
                       const RooflineOptions *options, GError **error)
{
    g_ptr_array_add(reader->calls->paths, g_strdup(path));
    g_autoptr(Trace) trace = trace_open(job, path, error);
    scope_clear(&reader->scope);
    if (!trace || !scope_parse(&reader->scope, trace->header, options, error) ||
        !find_machine(reader->calls, trace, options->roofs, error))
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
    g_auto(RegionTypes) types =
        region_types_of(trace, (int64_t[]){RECORDED_SHAPE, 0}, NESTING_STACKS);
    bool ok = true;
    for (uint32_t thread = 0; thread < trace->header->thread_count && ok; thread++)
        ok = read_thread(reader, &types, thread, error);
    intmap_clear(&reader->shapes_by_value);
    column_clear(&reader->inner_ns);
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
    calls->private.texts = g_string_chunk_new(1 << 16);
    g_auto(CallReader) reader = {
        calls,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .workload = {.isa = ISA_COUNT, .load_share = USUAL_LOAD_SHARE, .most_library_threads = 1},
    };
    for (char *const *path = paths; *path; path++)
        if (!read_trace(&reader, job, *path, options, error))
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
    g_string_chunk_free(calls->private.texts);
    g_free(calls);
}
