#include "record/preload/openmp.h"

#include "record/preload/imports.h"
#include "record/preload/recorder.h"
#include "record/preload/stacks.h"

enum {
    BRIEF_CALLS_MAX = 10000,
    WAIT_NS_MIN = 250,
    /* A call that is recorded in hindsight has no reading before it, so more follow in full. */
    CALLS_AFTER_WAIT = 2,
    RECORDED = 0, /* in place of a brief call's beginning */
};

static THREAD_LOCAL struct {
    int brief_calls; /* recorded, though the thread did not wait */
    bool has_left_out;
    unsigned held[OPENMP_CONSTRUCTS]; /* the recorded locks of each kind */
    /* The object that was described last, which is so until another is loaded. */
    LoadedObject object;
    unsigned stream_number, objects_started;
} thread;

static void record(RawKind kind, OpenMpConstruct construct)
{
    Stream *stream = moment_open();
    if (!stream)
        return;
    stream_add(stream, kind, &(int64_t){construct}, 1);
    moment_close();
}

void openmp_begin(OpenMpConstruct construct)
{
    record(RAW_OPENMP_BEGIN, construct);
}

void openmp_end(OpenMpConstruct construct)
{
    record(RAW_OPENMP_END, construct);
}

static void begin_code(OpenMpConstruct construct, uintptr_t address, bool is_return)
{
    Stream *stream = moment_resume();
    if (!stream)
        return;
    unsigned started = __atomic_load_n(&objects_started, __ATOMIC_RELAXED);
    if (UNLIKELY(!object_holds(&thread.object, address) || thread.objects_started != started ||
                 thread.stream_number != this_thread.stream_number)) {
        stack_describe_address(stream, address);
        object_find(address, &thread.object);
        thread.objects_started = started;
        thread.stream_number = this_thread.stream_number;
    }
    moment_begin(stream);
    stream_add(stream, RAW_OPENMP_BEGIN, (const int64_t[]){construct, (int64_t)address, 1},
               2 + is_return);
    moment_close();
}

void openmp_begin_function(OpenMpConstruct construct, uintptr_t function)
{
    begin_code(construct, function, false);
}

void openmp_begin_call_site(OpenMpConstruct construct, uintptr_t return_address)
{
    begin_code(construct, return_address, true);
}

/* Inside the recorder, since a sample would use the same clock. */
static int64_t read_clock(void)
{
    if (!recorder_enter())
        return 1;
    int64_t now_ns = clock_now_ns(&this_thread.clock);
    recorder_leave();
    return now_ns;
}

int64_t openmp_begin_brief(OpenMpConstruct construct)
{
    if (thread.brief_calls >= BRIEF_CALLS_MAX)
        return read_clock();
    thread.brief_calls++;
    openmp_begin(construct);
    return RECORDED;
}

/* False if there was no wait to record. */
static bool begin_in_hindsight(OpenMpConstruct construct, int64_t begin_ns)
{
    Stream *stream = read_clock() - begin_ns >= WAIT_NS_MIN ? moment_resume() : NULL;
    if (!stream)
        return false;
    moment_advance(stream, begin_ns);
    stream_add(stream, RAW_OPENMP_BEGIN, &(int64_t){construct}, 1);
    moment_close();
    thread.brief_calls = BRIEF_CALLS_MAX - CALLS_AFTER_WAIT;
    return true;
}

void openmp_end_brief(OpenMpConstruct construct, int64_t begin_ns, uintptr_t lock)
{
    if (begin_ns != RECORDED && !begin_in_hindsight(construct, begin_ns)) {
        if (!thread.has_left_out)
            moment_record_end(RAW_OPENMP_BRIEF, NULL, 0);
        thread.has_left_out = true;
        return;
    }
    moment_record_end(RAW_OPENMP_END, (const int64_t[]){construct, (int64_t)lock}, lock ? 2 : 1);
    thread.held[construct]++;
}

void openmp_release(OpenMpConstruct mark)
{
    if (thread.held[mark - 1] == 0)
        return;
    thread.held[mark - 1]--;
    openmp_begin(mark);
}
