/* Reads a call's arguments as its binding describes them. */
#pragma once

#include "record/preload/plans.h"

/* `real` is the first floating-point argument. Returns the plan that the call executes, or NULL. */
const Plan *arguments_read(const Binding *binding, const Word *words, double real,
                           CallValues *values);
