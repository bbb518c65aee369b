/* Which events and messages a window sees. */
#pragma once

#include "trace/trace.h"
#include "view/level.h"
#include "view/numbers.h"

typedef enum {
    COMPARE_ALL,
    COMPARE_NONE,
    COMPARE_EQUAL,
    COMPARE_NOT_EQUAL,
    COMPARE_GREATER,
    COMPARE_LESS,
    COMPARE_RANGE,
} Comparison;

typedef struct {
    Comparison comparison;
    Numbers operands;
} Condition;

typedef enum {
    FILTER_SENDER, /* objects count from 1 here, as in the file */
    FILTER_RECEIVER,
    FILTER_TAG,
    FILTER_SIZE,
    FILTER_BANDWIDTH,
    FILTER_TYPE,
    FILTER_VALUE,
    FILTER_PART_COUNT,
} FilterPart;

typedef struct {
    Condition conditions[FILTER_PART_COUNT];
    bool logical, physical, within_nodes, between_nodes;
    /* Each joins two conditions with "and"; otherwise it is "or". */
    bool sender_and_receiver, tag_and_size, type_and_value;
} Filter;

typedef enum {
    TYPE_REJECTED,
    TYPE_PASSED,
    TYPE_BY_VALUE,
} TypeRule;

bool condition_holds(const Condition *condition, double value);

TypeRule filter_judge_type(const Filter *filter, int64_t type);
/* Makes the trace keep every event that can pass. */
void filter_want_events(const Filter *filter, Trace *trace);

/* `level` and `conversion` are those of the filter's window. */
bool filter_passes_message(const Filter *filter, const Message *message, const Header *header,
                           ObjectLevel level, Conversion conversion);
/* The window's object at one end of a message. `cpu` counts from 1, as in the file. */
uint32_t filter_object(const Header *header, ObjectLevel level, uint32_t thread, uint32_t cpu);
/* How long a message travels, between the moments that the filter shows. */
int64_t filter_transit_ns(const Filter *filter, const Message *message);

/* Appends text that differs wherever two filters do. */
void filter_describe(const Filter *filter, GString *key);
