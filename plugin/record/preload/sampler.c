#include "record/preload/sampler.h"

#include "record/preload/recorder.h"
#include "record/preload/stacks.h"
#include "record/preload/tick.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int64_t interval_ns;

static THREAD_LOCAL struct {
    bool is_on;
    int64_t cpu_ns; /* the thread's CPU time, when it was last read */
} sampling;

/* Where in the gap a sleep lay is not known. It goes first, since a sample ends in work. */
void sampler_note_gap(Stream *stream, int64_t now_ns)
{
    this_thread.checked_ns = now_ns;
    if (!sampling.is_on)
        return;
    int64_t cpu_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    int64_t off_ns = now_ns - stream->now_ns - MAX(cpu_ns - sampling.cpu_ns, 2);
    sampling.cpu_ns = cpu_ns;
    if (off_ns < SAMPLER_CHECK_NS)
        return;
    moment_set_time(stream, stream->now_ns + 1 + off_ns);
    stream_add(stream, RAW_OFF_CPU, &off_ns, 1);
}

void sampler_note_work(int64_t ns)
{
    sampling.cpu_ns += MAX(ns, 0);
}

static void take_sample(ucontext_t *context)
{
    int saved_errno = errno;
    /* Signals that wait to be released must not arrive in here. */
    Stream *stream = this_thread.held_signals ? NULL : moment_resume();
    if (stream) {
        moment_advance(stream, 0);
        copying_add_tick(stream, context);
        moment_read_counters(stream);
        stack_add_sample(stream, context);
        moment_close();
    }
    errno = saved_errno;
}

static void take_tick(ucontext_t *context)
{
    copying_take_tick(context, take_sample);
}

bool sampler_start(void)
{
    const char *interval = getenv(RAW_ENV_SAMPLE_NS);
    interval_ns = interval ? strtoll(interval, NULL, 10) : 0;
    return interval_ns > 0;
}

int64_t sampler_interval_ns(void)
{
    return interval_ns;
}

void sampler_start_thread(void *stack)
{
    if (interval_ns <= 0) {
        tick_stack_free(stack);
        return;
    }
    sampling.cpu_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    sampling.is_on = tick_start_thread(stack ? stack : tick_stack_new(), interval_ns, take_tick);
    if (!sampling.is_on)
        say("a thread is not sampled: ", strerror(errno), NULL);
}

void sampler_describe(Stream *stream)
{
    if (sampling.is_on)
        stream_add(stream, RAW_SAMPLING, &interval_ns, 1);
}
