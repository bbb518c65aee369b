/* FFTW's plans: what each was made from, for the calls that execute it. */
#pragma once

#include "record/preload/binding.h"

enum {
    CALL_VALUES_MAX = 64
};

/* A routine's number, then its arguments, as a RAW_CALL record has them. */
typedef struct {
    int count;
    int64_t at[CALL_VALUES_MAX];
} CallValues;

typedef struct {
    CallValues call;
    int threads;
} Plan;

/* `planner` has just returned `address`. */
void plan_remember(Word address, const Binding *planner, const CallValues *call);
/* NULL if it is unknown. Takes no lock. */
const Plan *plan_find(Word address);
void plan_forget(Word address);
