/* Counts through PAPI's software-defined events, on two threads and in a child. */
#include <prvroof.h>
#include <sde_lib.h>

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local long long steps;

static long long read_steps(void *unused)
{
    (void)unused;
    return steps;
}

static void *take_steps(void *count)
{
    prvroof_begin("steps");
    steps += *(int *)count;
    prvroof_end();
    return NULL;
}

int main(void)
{
    papi_sde_register_counter_cb(papi_sde_init("test"), "steps", PAPI_SDE_RO | PAPI_SDE_DELTA,
                                 PAPI_SDE_long_long, read_steps, NULL);
    take_steps(&(int){1000});
    take_steps(&(int){234});
    pthread_t thread;
    pthread_create(&thread, NULL, take_steps, &(int){50});
    pthread_join(thread, NULL);
    if (fork() == 0)
        return take_steps(&(int){7}) != NULL;
    wait(NULL);
    return 0;
}
