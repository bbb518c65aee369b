#include "cli/abrupt.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A signal handler takes no argument. */
static const Job *_Atomic watched;

void abrupt_watch(const Job *job)
{
    watched = job;
}

static void remove_temporaries(void)
{
    const Job *job = watched;
    if (job)
        job_remove_temporaries(job);
}

static bool say(const char *text)
{
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

/* Safe in a signal handler. */
static G_GNUC_NORETURN void end_without_memory(const char *detail)
{
    /* Only the first worker to get here speaks. */
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&ending))
        pause();
    remove_temporaries();
    if (say("prvroof: out of memory (") && say(detail))
        say("); raise 'ulimit -v' or the job's memory\n");
    _exit(1);
}

static void on_signal(int number)
{
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

/* GLib aborts when it lacks even the memory to report that. */
static void on_abort(int number)
{
    if (errno == ENOMEM)
        end_without_memory("none is left");
    on_signal(number);
}

/* GLib and the library call g_error only for memory or a thread that they cannot get. */
static void on_fatal_log(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                         const char *message, G_GNUC_UNUSED void *unused)
{
    const char *place_end = strstr(message, ": ");
    end_without_memory(place_end ? place_end + strlen(": ") : message);
}

static void *allocate(size_t bytes)
{
    void *memory = malloc(MAX(bytes, 1));
    if (!memory)
        end_without_memory("none is left");
    return memory;
}

/* These take the place of glibc's, with which GLib words its messages. If they failed, GLib 2.74
 * would word a message about that, and so on until the stack is full. */
#pragma GCC visibility push(default)
int format_anew(char **text, const char *format, va_list arguments) __asm__("vasprintf");
int format_anew_fortified(char **text, int level, const char *format,
                          va_list arguments) __asm__("__vasprintf_chk");
#pragma GCC visibility pop

G_GNUC_PRINTF(2, 0) int format_anew(char **text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        return length;
    *text = allocate((size_t)length + 1);
    return vsnprintf(*text, (size_t)length + 1, format, arguments);
}

G_GNUC_PRINTF(3, 0)
int format_anew_fortified(char **text, G_GNUC_UNUSED int level, const char *format,
                          va_list arguments)
{
    return format_anew(text, format, arguments);
}

static void catch_unless_ignored(int number, void (*handler)(int))
{
    struct sigaction old;
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

void abrupt_install(void)
{
    static const int ending[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < G_N_ELEMENTS(ending); i++)
        catch_unless_ignored(ending[i], on_signal);
    catch_unless_ignored(SIGABRT, on_abort);
    /* libgomp exits when it cannot start a thread. */
    atexit(remove_temporaries);
    GLogLevelFlags fatal = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION;
    g_log_set_handler(NULL, fatal, on_fatal_log, NULL);
    g_log_set_handler("GLib", fatal, on_fatal_log, NULL);
    /* If malloc failed, Jansson would drop values in silence. */
    json_set_alloc_funcs(allocate, free);
}
