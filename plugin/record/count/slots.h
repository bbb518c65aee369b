/* A thread's scratch words. The copy reaches them through %fs, and so needs no register or stack.
 */
#pragma once

#define SLOT_FIRST 0
#define SLOT_SECOND 8
#define SLOT_RDX 16
#define SLOT_RSI 24
#define SLOT_RDI 32
#define SLOT_R10 40
#define SLOT_R11 48
#define SLOT_TARGET 56
#define SLOT_REQUEST 64
#define SLOT_NEXT 72
#define SLOT_CURSOR 80
#define SLOT_IN_COPY 88
#define SLOT_TABLE 96
#define SLOT_STACK 104
#define SLOT_IS_BUSY 112
#define SLOT_HELD_SIGNALS 120
#define SLOT_COPIER 128
#define SLOT_WATCHED 136

/* x87, SSE, AVX and AVX-512: the registers that the copier or the C library may change. */
#define SAVED_STATE 0xe7
#define SAVED_STATE_BYTES 4096

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

typedef struct Copier Copier;

typedef struct {
    uint64_t first, second;           /* the program's values of two borrowed registers */
    uint64_t rdx, rsi, rdi, r10, r11; /* likewise, on the way to the dispatcher and back */
    uintptr_t target;                 /* the original address that the dispatcher is asked for */
    uint64_t request;                 /* why, if not for a failed look-up: see emit_request */
    const void *next;                 /* the dispatcher's answer */
    uint64_t *cursor;                 /* where a window's next addresses go */
    /* Also set while a signal handler that we do not know runs on top of the copy. */
    volatile uint64_t in_copy;
    uintptr_t table; /* the address of the look-up table, over 8 */
    uintptr_t stack; /* the dispatcher's: its state is saved from here up */
    /* In the dispatcher. It blocks no signal, or the kernel would give those to other threads. */
    volatile uint64_t is_busy;
    uint64_t held_signals;  /* blocked until it is done */
    Copier *copier;         /* NULL in a thread that is not counted */
    const uint8_t *watched; /* one of watched_system_calls */
} Slots;

_Static_assert(offsetof(Slots, watched) == SLOT_WATCHED, "the offsets above are those of Slots");

extern __thread Slots count_slots __attribute__((tls_model("initial-exec")));
#endif
