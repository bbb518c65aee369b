/* Programs on prvroof.h, chosen by the first argument. */
#include <prvroof.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void count_in(const char *name, long times)
{
    for (long i = 0; i < times; i++) {
        prvroof_begin(name);
        prvroof_count(100, 0, 800);
        prvroof_end();
    }
}

static void *run_thread(void *name)
{
    count_in(name, 5);
    return NULL;
}

static void nest(void)
{
    prvroof_begin("outer");
    prvroof_count(1000, 0, 10);
    count_in("inner\n<b>", 3);
    prvroof_count(0, 7, 1);
    prvroof_end();
    prvroof_end();
}

static void branch(char *program)
{
    pthread_t thread;
    count_in("before", 1);
    pthread_create(&thread, NULL, run_thread, "thread");
    pthread_join(thread, NULL);
    if (fork() == 0) {
        count_in("child", 2);
        execl(program, program, "many", "3", NULL);
    }
    wait(NULL);
    count_in("after", 4);
}

__attribute__((noinline)) static void spin(clock_t milliseconds)
{
    for (clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;)
        for (volatile int i = 0; i < 1000000; i++) { /* the sampled line */
        }
}

__attribute__((noinline)) static int spin_and_sleep(void)
{
    spin(200);
    int interrupted = usleep(200000);
    spin(200);
    return interrupted;
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "nest") == 0)
        nest();
    if (strcmp(argv[1], "branch") == 0)
        branch(argv[0]);
    if (strcmp(argv[1], "spin") == 0 && spin_and_sleep() != 0)
        return 1;
    if (argc > 2)
        count_in("many", strtol(argv[2], NULL, 10));
    if (strcmp(argv[1], "kill") == 0) {
        prvroof_begin("last");
        raise(SIGKILL);
    }
    puts("done");
    return 0;
}
