/*
 * Views of tests/data/view/small.prv, which lasts 100 ns.
 *
 *   1.1.1, CPU 1  states 1 from 0, 3 from 20, none from 30, 1 from 40
 *                 type 7 is 4 at 10, 6 at 20, 0 at 50, 4 at 70, 0 at 80; type 8 is 1.25 at 20
 *   1.1.2, CPU 2  states 1 from 0, 3 from 50
 *   1.2.1, CPU 3  states 1 from 10, 2 from 60; on the second node
 *
 *   message        sent (logical, physical)  received (logical, physical)  bytes  tag
 *   1.1.1 > 1.2.1  20, 22                    15, 60                        400    5
 *   1.2.1 > 1.1.1  60, 61                    80, 70                        100    9
 *   1.1.1 > 1.2.1  90, 90                    85, 85                        8      5
 */
#pragma once

#include "fixture.h"

/* Pieces of a .cfg. */
#define SINGLE "window_name w\nwindow_type single\nwindow_units Nanoseconds\n"
#define CHOOSE(where, function) "window_selected_functions { 1, { {" where ", " function "} } }\n"
#define FILTER(part, comparison, operands)                                                         \
    CHOOSE(part, comparison) "window_filter_module " part " " operands "\n"
#define PHASE SINGLE CHOOSE("thread", "Last Evt Val") FILTER("evt_type", "=", "1 7")
#define STATE SINGLE CHOOSE("evt_type", "All")
#define DERIVED(operation, parents)                                                                \
    "window_type composed\nwindow_units Nanoseconds\nwindow_operation " operation                  \
    "\nwindow_identifiers " parents "\n"
#define HISTOGRAM(control, data, statistic)                                                        \
    "< NEW ANALYZER2D >\nAnalyzer2D.ControlWindow: " control "\nAnalyzer2D.DataWindow: " data      \
    "\nAnalyzer2D.Statistic: " statistic "\n"

Trace *small_open(void);
/* What paramedir would write for the view, as a new string; NULL with an error. */
char *small_run(const char *cfg, GError **error);

/* Asserts one object's steps: "0=1 20=3". If `expected` has no =, it lists only the values. */
void assert_steps(const char *cfg, const char *object, const char *expected);
/* Asserts that the view's text holds `expected`. */
void assert_text(const char *cfg, const char *expected);
