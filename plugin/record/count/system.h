/* System calls that pass by the C library: it sets errno, and a program may stand in front of it.
 */
#pragma once

#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

/* Returns minus the errno on failure. */
static inline long system_call(long number, long a, long b, long c, long d)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = -1; /* mmap's descriptor and offset */
    register long r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

/* Zeroed pages, which take memory only once they are touched. NULL on failure. */
static inline void *system_map(uintptr_t hint, size_t bytes, int protection)
{
    long address = system_call(SYS_mmap, (long)hint, (long)bytes, protection,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
    return address < 0 ? NULL : (void *)address;
}

static inline void *system_allocate(size_t bytes)
{
    return system_map(0, bytes, PROT_READ | PROT_WRITE);
}

static inline void system_free(void *memory, size_t bytes)
{
    system_call(SYS_munmap, (long)memory, (long)bytes, 0, 0);
}

static inline int64_t system_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    system_call(SYS_clock_gettime, clock, (long)&now, 0, 0);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Returns `text`, with as much of the file as fits; empty on failure. It may hold the path. */
static inline const char *system_read_file(const char *path, char *text, size_t size)
{
    long file = system_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC, 0);
    long length = system_call(SYS_read, file, (long)text, (long)size - 1, 0);
    system_call(SYS_close, file, 0, 0, 0);
    text[length > 0 ? length : 0] = '\0';
    return text;
}
