#include "base/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    WATCH_INTERVAL_US = 500,
    /* Under a lower limit, the pages that workers map between two looks could exceed it. */
    LARGE_PAGES_LIMIT_BYTES_MIN = 512 << 20,
    READ_AHEAD_BYTES = 128 << 10, /* the most that the system surely grants at once */
};

struct Spill {
    size_t high_water_bytes;
    bool needs_small_pages;
    GHashTable *mappings; /* address -> bytes */
    pthread_mutex_t lock;
    int statm;
    _Atomic int64_t next_look_us;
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

void spill_trim(Spill *spill)
{
    if (g_get_monotonic_time() < spill->next_look_us)
        return;
    pthread_mutex_lock(&spill->lock);
    if (resident_bytes(spill->statm) > spill->high_water_bytes)
        g_hash_table_foreach(spill->mappings, drop_pages, NULL);
    spill->next_look_us = g_get_monotonic_time() + WATCH_INTERVAL_US;
    pthread_mutex_unlock(&spill->lock);
}

/* From Linux 6.12, a thread that asks for short time slices runs at once when it wakes. */
static void ask_for_short_slices(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime_ns, deadline_ns, period_ns;
    } attributes;
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.runtime_ns = WATCH_INTERVAL_US * 1000UL;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

static void *spill_watch(void *data)
{
    Spill *spill = data;
    ask_for_short_slices();
    while (!spill->stop) {
        spill_trim(spill);
        g_usleep(WATCH_INTERVAL_US);
    }
    return NULL;
}

Spill *spill_new(size_t limit_bytes)
{
    Spill *spill = g_new0(Spill, 1);
    spill->high_water_bytes = limit_bytes / 2;
    spill->needs_small_pages = limit_bytes < LARGE_PAGES_LIMIT_BYTES_MIN;
    spill->mappings = g_hash_table_new(NULL, NULL);
    pthread_mutex_init(&spill->lock, NULL);
    spill->statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    spill->watcher = g_thread_new("spill", spill_watch, spill);
    return spill;
}

void spill_free(Spill *spill)
{
    spill->stop = true;
    g_thread_join(spill->watcher);
    if (spill->statm >= 0)
        close(spill->statm);
    g_hash_table_unref(spill->mappings);
    pthread_mutex_destroy(&spill->lock);
    g_free(spill);
}

/* Left to itself, Linux caches a mapped file in pages of up to 2 MiB, and one access maps a whole
 * one. */
static void cache_in_small_pages(int file, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += READ_AHEAD_BYTES)
        posix_fadvise(file, (off_t)offset, READ_AHEAD_BYTES, POSIX_FADV_WILLNEED);
}

static void *map_temporary_file(const Spill *spill, const char *folder, size_t bytes)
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
    if (memory != MAP_FAILED && spill->needs_small_pages)
        cache_in_small_pages(file, bytes);
    close(file);
    errno = cause;
    return memory;
}

void *spill_map(Spill *spill, size_t bytes, GError **error)
{
    /* /tmp is often memory itself. */
    const char *folder = g_getenv("TMPDIR") ? g_getenv("TMPDIR") : "/var/tmp";
    void *memory = map_temporary_file(spill, folder, bytes);
    if (memory == MAP_FAILED) {
        fail(error,
             "%s: cannot hold the data that does not fit in memory: %s; "
             "set TMPDIR to a folder with room",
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
