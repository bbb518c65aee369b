/* Random x86-64 functions of loops, branches and calls, in a file mapping, as a program's would be.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    RANDOM_CODE_BYTES = 64 << 10
};

/* The function starts from these registers and this memory, and leaves its results here. */
typedef struct {
    uint64_t registers[16], flags;
    uint64_t stub_target;
    double additions; /* how many floating-point additions it made: it has no other FLOPs */
    uint8_t memory[1024];
} RandomState;

/* It calls `first` before anything else. */
typedef void RandomFunction(void (*first)(void));

/* Maps the function at `place`, and its state RANDOM_CODE_BYTES after that. */
void random_code_map(uint8_t *place, uint32_t seed);
