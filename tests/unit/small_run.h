/* One-thread traces for tests of the model. Counter i of a test is event type 4200000i. */
#pragma once

#include "fixture.h"
#include "roofline/roofline.h"

#define AT "2:1:1:1:1:"

/* `labels` are separated by '|'. The result lives as long as the test; NULL with `error` set. */
const Roofline *model_try(const char *labels, const char *records, RooflineOptions options,
                          GError **error);
const Roofline *model(const char *labels, const char *records, RooflineOptions options);
/* One burst of 1000 ns whose counters have these counts, separated by '|'. */
const Region *model_burst(const char *labels, const char *counts, RooflineOptions options);
const Region *model_region(const Roofline *roofline, const char *name);

#define DEFAULTS ((RooflineOptions){0})
#define assert_near(actual, expected)                                                              \
    cr_assert_float_eq(actual, expected, 1e-9 * (expected), "%.12g", (double)(actual))
