#include "cli/abrupt.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdatomic.h>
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
