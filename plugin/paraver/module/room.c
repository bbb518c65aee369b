#include "paraver/module/room.h"

#include <pthread.h>
#include <sys/mman.h>

enum {
    /* The pool's next slab, the reader's blocks, and all that is small. */
    SPARE_BYTES = 48 << 20,
    /* A further worker's stack, blocks and malloc arena. */
    WORKER_BYTES = 96 << 20,
};

static void *pass_gate(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

static bool can_start_threads(int count)
{
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    g_autofree pthread_t *threads = g_new(pthread_t, count);
    int started = 0;
    pthread_mutex_lock(&gate);
    while (started < count && pthread_create(&threads[started], NULL, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return started == count;
}

static bool has_room(size_t bytes, int workers)
{
    bytes += SPARE_BYTES + (size_t)(workers - 1) * WORKER_BYTES;
    /* This takes address space, and no memory. */
    void *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    /* Twice as many, as OpenMP may start threads while earlier ones are still ending. */
    bool ok = can_start_threads(2 * (workers - 1));
    munmap(mapping, bytes);
    return ok;
}

bool room_make(Job *job, size_t bytes, GError **error)
{
    for (int workers = job->workers; workers > 0; workers /= 2)
        if (has_room(bytes, workers)) {
            job->workers = workers;
            return true;
        }
    return fail(error,
                "Paraver's limit of memory leaves no room for another %zu MB; raise it (ulimit -v "
                "and -d), or open the output of 'prvroof label'",
                (bytes + SPARE_BYTES) / 1000000);
}
