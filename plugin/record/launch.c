#include "record/launch.h"

#include "base/paths.h"
#include "record/raw.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    COUNTING_FILES = 1 << 16
};

static char **set_or_unset(char **environment, const char *name, const char *value)
{
    return value ? g_environ_setenv(environment, name, value, TRUE)
                 : g_environ_unsetenv(environment, name);
}

static char **make_environment(const char *library, const RecorderSettings *settings)
{
    const char *preloaded = g_getenv("LD_PRELOAD");
    g_autofree char *preload =
        preloaded && *preloaded ? g_strconcat(preloaded, ":", library, NULL) : g_strdup(library);
    /* AddressSanitizer would refuse to run behind another library. */
    g_autofree char *sanitizer =
        g_strjoin(":", "verify_asan_link_order=0", g_getenv("ASAN_OPTIONS"), NULL);
    g_autofree char *folder = paths_absolute(settings->folder);
    g_autofree char *launcher = g_strdup_printf("%d", getpid());
    g_autofree char *sample_ns = g_strdup_printf("%" G_GINT64_FORMAT, settings->sample_ns);
    char **environment = set_or_unset(g_get_environ(), "LD_PRELOAD", preload);
    environment = set_or_unset(environment, "ASAN_OPTIONS", sanitizer);
    environment = set_or_unset(environment, RAW_ENV_FOLDER, folder);
    environment = set_or_unset(environment, RAW_ENV_LAUNCHER, launcher);
    environment = set_or_unset(environment, RAW_ENV_EVENTS, settings->events);
    environment =
        set_or_unset(environment, RAW_ENV_SAMPLE_NS, settings->sample_ns ? sample_ns : NULL);
    return set_or_unset(environment, RAW_ENV_BACKTRACE, settings->backtrace ? "1" : NULL);
}

static int wait_forwarding_signals(pid_t child, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        /* What the terminal sends has reached the command too. */
        if (sigwaitinfo(signals, &info) > 0 && info.si_signo != SIGCHLD &&
            info.si_code != SI_KERNEL)
            kill(child, info.si_signo);
    }
    /* mpirun and batch systems repeat their signal, which must not end the merge. */
    while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0) {
    }
    return status;
}

/* Returns 0 or an errno. */
static int run(char **command, char **environment, int *wait_status)
{
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals, previous;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &previous);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int cause = posix_spawnp(&child, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    if (!cause)
        *wait_status = wait_forwarding_signals(child, &signals);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return cause;
}

/* Each counter of each thread takes a descriptor, and the usual limit is 1024. */
static void allow_more_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = MAX(limit.rlim_cur, MIN(limit.rlim_max, COUNTING_FILES));
    setrlimit(RLIMIT_NOFILE, &limit);
}

bool launch_recorded(char **command, const RecorderSettings *settings, int *wait_status,
                     GError **error)
{
    g_autofree char *library = paths_library("libprvroof-record.so");
    if (access(library, R_OK) != 0)
        return fail_errno(error, library, "read");
    if (strpbrk(library, ": "))
        return fail(error,
                    "%s: LD_PRELOAD cannot take a path with a space or a colon; install "
                    "prvroof elsewhere",
                    library);
    if (settings->events)
        allow_more_files();
    g_auto(GStrv) environment = make_environment(library, settings);
    errno = run(command, environment, wait_status);
    return errno == 0 || fail_errno(error, command[0], "run");
}
