#include "cli/console.h"

#include "base/escape.h"
#include "base/ranks.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    QUIET_START_US = 400000, /* short work shows no bar */
    REDRAW_US = 100000,
};

typedef struct {
    bool under_paraver, on_terminal, drawn, finished;
    const char *step;
    int64_t started_us, step_started_us, drawn_us;
} Console;

void console_say(const char *message)
{
    g_autoptr(GString) text = escape_message(message);
    fputs(text->str, stderr);
}

static void draw_bar(FILE *to, double fraction)
{
    fprintf(to, "[%-*.*s] %.1f%%", BAR_WIDTH, (int)(fraction * BAR_WIDTH),
            "##############################", fraction * 100);
}

static void erase_bar(Console *console)
{
    if (console->drawn && !console->under_paraver) {
        fputs("\r\033[K", stderr);
        console->drawn = false;
    }
}

static void on_note(void *listener, const char *message)
{
    erase_bar(listener);
    console_say(message);
}

static void on_progress(void *listener, const char *step, double fraction)
{
    Console *console = listener;
    int64_t now_us = g_get_monotonic_time();
    if (step != console->step)
        console->step_started_us = now_us;
    console->step = fraction < 1 ? step : NULL;
    if (fraction >= 1)
        erase_bar(console);
    if (fraction >= 1 || console->finished || now_us - console->started_us < QUIET_START_US ||
        now_us - console->drawn_us < REDRAW_US)
        return;
    console->drawn = true;
    console->drawn_us = now_us;
    if (console->under_paraver) {
        /* Paraver closes its pop-up at 100.0%, so that waits for console_finish. */
        draw_bar(stdout, MIN(fraction, 0.999));
        fputc('\r', stdout);
        fflush(stdout);
        return;
    }
    fprintf(stderr, "\r%s ", step);
    draw_bar(stderr, fraction);
    double spent_s = (double)(now_us - console->step_started_us) / 1e6;
    if (fraction > 0 && spent_s > 0.2)
        fprintf(stderr, ", %.0f s left", ceil(spent_s * (1 - fraction) / fraction));
    fputs("\033[K", stderr);
}

void console_attach(Job *job)
{
    Console *console = g_new0(Console, 1);
    console->under_paraver = g_getenv("PARAVER_LOADED") != NULL;
    console->on_terminal = isatty(STDERR_FILENO);
    console->started_us = g_get_monotonic_time();
    job->listener = console;
    if (job_rank(job) > 0)
        return;
    job->on_note = on_note;
    job->on_progress = console->under_paraver || console->on_terminal ? on_progress : NULL;
}

void console_open_pop_up(Job *job)
{
    Console *console = job->listener;
    if (!console->under_paraver)
        return;
    console->started_us -= QUIET_START_US;
    on_progress(console, "starting", 0);
}

void console_finish(Job *job)
{
    Console *console = job->listener;
    erase_bar(console);
    if (console->under_paraver && console->drawn) {
        draw_bar(stdout, 1);
        fputs("\r\n", stdout);
        fflush(stdout);
    }
    console->drawn = false;
    console->finished = console->under_paraver;
}

void console_detach(Job *job)
{
    console_finish(job);
    g_clear_pointer(&job->listener, g_free);
    job->on_note = NULL;
    job->on_progress = NULL;
}
