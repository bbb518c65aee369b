/*
 * How to get from a function's frame to its caller's, read from an object's .eh_frame. The usual
 * libraries for this take the loader's lock or open descriptors, which a sample may not do.
 */
#pragma once

#include "record/preload/machine.h"

#include <stdbool.h>

typedef enum {
    RULE_UNCHANGED,
    RULE_UNKNOWN,
    RULE_SUM,    /* the value is the base plus the offset */
    RULE_STORED, /* the value is in memory, at that sum */
} RuleKind;

enum {
    BASE_FRAME = REGISTER_COUNT /* DWARF's canonical frame address: the caller's stack pointer */
};

typedef struct {
    uint8_t kind;
    uint8_t base; /* a register, or BASE_FRAME */
    int32_t offset;
} Rule;

typedef struct {
    Rule frame, registers[REGISTER_COUNT];
    bool is_signal; /* the caller was interrupted, so its address is no return address */
} FrameRules;

/* `index` is the object's .eh_frame_hdr. False if it says nothing usable about `address`. */
bool frame_rules_find(const uint8_t *index, uintptr_t address, FrameRules *rules);
