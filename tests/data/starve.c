/* Preloaded, it lets malloc succeed only MALLOCS times. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifndef MALLOCS
#define MALLOCS 0
#endif

void *libc_malloc(size_t bytes) __asm__("__libc_malloc");

static atomic_long calls;

/* NOLINTNEXTLINE: glibc gives the parameter a reserved name */
void *malloc(size_t bytes)
{
    if (++calls <= MALLOCS)
        return libc_malloc(bytes);
    errno = ENOMEM;
    return NULL;
}
