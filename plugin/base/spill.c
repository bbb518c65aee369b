#include "base/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    WATCH_INTERVAL_US = 1000
};

struct Spill {
    size_t high_water_bytes;
    GHashTable *mappings; /* address -> bytes */
    pthread_mutex_t lock;
    GThread *watcher;
    atomic_bool stop;
};

/* SIZE_MAX where the system does not say, so that pages are dropped at every look. */
static size_t resident_bytes(int statm)
{
    char text[128] = {0};
    if (pread(statm, text, sizeof text - 1, 0) <= 0)
        return SIZE_MAX;
    char *second;
    g_ascii_strtoull(text, &second, 10);
    return g_ascii_strtoull(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

/* A shared file mapping keeps its contents through this, even while others write to it. */
static void drop_pages(void *address, void *bytes, G_GNUC_UNUSED void *unused)
{
    madvise(address, GPOINTER_TO_SIZE(bytes), MADV_DONTNEED);
}

static void *spill_watch(void *data)
{
    Spill *spill = data;
    int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    while (!spill->stop) {
        if (resident_bytes(statm) > spill->high_water_bytes) {
            pthread_mutex_lock(&spill->lock);
            g_hash_table_foreach(spill->mappings, drop_pages, NULL);
            pthread_mutex_unlock(&spill->lock);
        }
        g_usleep(WATCH_INTERVAL_US);
    }
    if (statm >= 0)
        close(statm);
    return NULL;
}

Spill *spill_new(size_t limit_bytes)
{
    Spill *spill = g_new0(Spill, 1);
    spill->high_water_bytes = limit_bytes / 8 * 5;
    spill->mappings = g_hash_table_new(NULL, NULL);
    pthread_mutex_init(&spill->lock, NULL);
    spill->watcher = g_thread_new("spill", spill_watch, spill);
    return spill;
}

void spill_free(Spill *spill)
{
    spill->stop = true;
    g_thread_join(spill->watcher);
    g_hash_table_unref(spill->mappings);
    pthread_mutex_destroy(&spill->lock);
    g_free(spill);
}

static void *map_temporary_file(const char *folder, size_t bytes)
{
    g_autofree char *path = g_build_filename(folder, "prvroof-XXXXXX", NULL);
    int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return MAP_FAILED;
    unlink(path);
    /* Reserving turns a full disk into an error here, not a SIGBUS later. */
    errno = posix_fallocate(file, 0, (off_t)bytes);
    void *memory =
        errno ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    int cause = errno;
    close(file);
    errno = cause;
    return memory;
}

void *spill_map(Spill *spill, size_t bytes, GError **error)
{
    /* /tmp is often memory itself. */
    const char *folder = g_getenv("TMPDIR") ? g_getenv("TMPDIR") : "/var/tmp";
    void *memory = map_temporary_file(folder, bytes);
    if (memory == MAP_FAILED) {
        fail(error,
             "%s: cannot hold the data that does not fit in memory: %s; "
             "set TMPDIR to a folder with room, or raise --memory",
             folder, g_strerror(errno));
        return NULL;
    }
    pthread_mutex_lock(&spill->lock);
    g_hash_table_insert(spill->mappings, memory, GSIZE_TO_POINTER(bytes));
    pthread_mutex_unlock(&spill->lock);
    return memory;
}

void spill_unmap(Spill *spill, void *memory)
{
    pthread_mutex_lock(&spill->lock);
    size_t bytes = GPOINTER_TO_SIZE(g_hash_table_lookup(spill->mappings, memory));
    g_hash_table_remove(spill->mappings, memory);
    pthread_mutex_unlock(&spill->lock);
    munmap(memory, bytes);
}
