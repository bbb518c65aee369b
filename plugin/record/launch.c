#include "record/launch.h"

#include "base/paths.h"
#include "record/affinity.h"
#include "record/raw.h"
#include "run/cpu.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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
    g_autofree char *cpu = cpu_name_here();
    char **environment = set_or_unset(g_get_environ(), "LD_PRELOAD", preload);
    environment = set_or_unset(environment, "ASAN_OPTIONS", sanitizer);
    environment = set_or_unset(environment, RAW_ENV_FOLDER, folder);
    environment = set_or_unset(environment, RAW_ENV_LAUNCHER, launcher);
    environment = set_or_unset(environment, RAW_ENV_CPU, cpu);
    environment = set_or_unset(environment, RAW_ENV_COUNT, settings->counts ? "1" : NULL);
    environment = set_or_unset(environment, RAW_ENV_EVENTS, settings->events);
    environment =
        set_or_unset(environment, RAW_ENV_SAMPLE_NS, settings->sample_ns ? sample_ns : NULL);
    return set_or_unset(environment, RAW_ENV_BACKTRACE, settings->backtrace ? "1" : NULL);
}

/* All but those that stop and continue a job. */
static sigset_t list_forwarded_signals(void)
{
    static const int kept[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        sigdelset(&signals, kept[i]);
    return signals;
}

/* What the terminal sends goes to the command too, and a hang-up only to a session's leader. */
static bool has_reached_command(const siginfo_t *info)
{
    int number = info->si_signo;
    return info->si_code == SI_KERNEL &&
           (number == SIGINT || number == SIGQUIT || number == SIGWINCH ||
            (number == SIGHUP && getsid(0) != getpid()));
}

static int wait_forwarding_signals(pid_t child, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        if (sigwaitinfo(signals, &info) <= 0 || info.si_signo == SIGCHLD ||
            has_reached_command(&info))
            continue;
        if (info.si_code == SI_QUEUE)
            sigqueue(child, info.si_signo, info.si_value);
        else
            kill(child, info.si_signo);
    }
    /* mpirun and batch systems repeat their signal, which must not end the merge. */
    while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0) {
    }
    return status;
}

/* What the command must inherit, and the launcher has changed for itself. */
typedef struct {
    sigset_t mask;
    struct sigaction on_child;
} Inheritance;

static G_GNUC_NORETURN void become_command(char **command, char **environment,
                                           const Inheritance *inheritance, int failure_pipe)
{
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            signal(number, SIG_DFL);
    sigaction(SIGCHLD, &inheritance->on_child, NULL);
    sigprocmask(SIG_SETMASK, &inheritance->mask, NULL);
    execvpe(command[0], command, environment);
    _exit(write(failure_pipe, &errno, sizeof errno) > 0 ? EXIT_FAILURE : 2);
}

/* Returns 0 or an errno. posix_spawn would leave two signals ignored, and refuse plain scripts. */
static int run(char **command, char **environment, int *wait_status)
{
    int failure_pipe[2];
    if (pipe2(failure_pipe, O_CLOEXEC) != 0)
        return errno;
    Inheritance inheritance;
    sigset_t signals = list_forwarded_signals();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inheritance.on_child);
    pthread_sigmask(SIG_BLOCK, &signals, &inheritance.mask);
    affinity_restore();
    pid_t child = fork();
    if (child == 0)
        become_command(command, environment, &inheritance, failure_pipe[1]);
    int cause = child < 0 ? errno : 0;
    close(failure_pipe[1]);
    if (child > 0 && read(failure_pipe[0], &cause, sizeof cause) < 0)
        cause = errno;
    close(failure_pipe[0]);
    if (child > 0)
        *wait_status = wait_forwarding_signals(child, &signals);
    pthread_sigmask(SIG_SETMASK, &inheritance.mask, NULL);
    return cause;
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
    g_auto(GStrv) environment = make_environment(library, settings);
    errno = run(command, environment, wait_status);
    return errno == 0 || fail_errno(error, command[0], "run");
}
