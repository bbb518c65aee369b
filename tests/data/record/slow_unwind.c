/* Forks while another thread takes its first stack. Link with -rdynamic. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_bool is_armed, is_unwinding;

/* libunwind calls this under its lock. */
typeof(dl_iterate_phdr) list_objects __asm__("dl_iterate_phdr");

int list_objects(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    if (atomic_exchange(&is_armed, 0)) {
        is_unwinding = 1;
        usleep(300000);
    }
    return ((typeof(dl_iterate_phdr) *)dlsym(RTLD_NEXT, "dl_iterate_phdr"))(visit, data);
}

static void *rest(void *unused)
{
    return unused;
}

int main(void)
{
    pthread_t thread;
    int alive[2];
    is_armed = 1;
    if (pipe(alive) != 0 || pthread_create(&thread, NULL, rest, NULL) != 0)
        return 2;
    for (int i = 0; i < 10000 && !is_unwinding; i++)
        usleep(1000);
    pid_t child = is_unwinding ? fork() : -1;
    if (child < 0)
        return 2;
    if (child == 0)
        _exit(pthread_create(&thread, NULL, rest, NULL) || pthread_join(thread, NULL));
    /* A child that hangs in libunwind has blocked every signal. */
    close(alive[1]);
    int has_ended = poll(&(struct pollfd){alive[0], POLLIN}, 1, 10000) == 1;
    kill(child, SIGKILL);
    wait(NULL);
    return !has_ended;
}
