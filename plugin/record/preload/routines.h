/*
 * The entry points of the wrapped routines. There are thousands, so each is three instructions: it
 * puts its number where a third floating-point argument would go, which no routine has, and jumps
 * to one of a few forwarders. These pass on every word that could be an argument. That rests on
 * integers and pointers taking one word each, apart from floating-point arguments, as they do on
 * x86-64 and AArch64. Elsewhere no routine is wrapped.
 */
#pragma once

#include "record/routine.h"

enum {
    FORMS_MAX = 8, /* an entry point's number is its routine's times this, plus its form's */
    FEW_WORDS = 16,
    MANY_WORDS = 40,
};

typedef struct {
    const char *name;
    const char *forms; /* of its symbols: "%_ %_64_" */
    const char *description;
} Routine;

/* The MPI calls come first, in the order of mpi_calls.def, and then those of gomp_calls.def. */
extern const Routine routines[];
extern const int first_gomp_routine;

#if defined(__x86_64__)
#define ENTRY_CODE(number) "endbr64; mov $" #number ", %r11d; movq %r11, %xmm2; jmp "
#elif defined(__aarch64__)
#define ENTRY_CODE(number) "hint 34; mov w16, " #number "; fmov d2, x16; b "
#endif

#ifdef ENTRY_CODE
#define ENTRY_POINT(symbol, number, forwarder)                                                     \
    __asm__(".pushsection .text; .balign 4; .globl " #symbol "; .type " #symbol                    \
            ", %function; " #symbol ": " ENTRY_CODE(number) #forwarder                             \
            "; .size " #symbol ", . - " #symbol "; .popsection");
#else
#define ENTRY_POINT(symbol, number, forwarder)
#endif
