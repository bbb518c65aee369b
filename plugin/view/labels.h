/* The names that Paraver gives to objects and to a timeline's values. */
#pragma once

#include "base/print.h"
#include "view/view.h"

#include <math.h>

/* In a timeline's text: "1.2.1". */
void label_object_number(GString *out, const Header *header, ObjectLevel level, uint32_t object);
/* In a histogram: the name in the .row, or else "THREAD 1.2.1". */
void label_object(GString *out, const Trace *trace, ObjectLevel level, uint32_t object);

typedef struct {
    const View *view;
    Timeline timeline;
    struct {
        GArray *types;
    } private;
} ValueLabels;

ValueLabels value_labels_new(const View *view, Timeline timeline);
void value_labels_clear(ValueLabels *value_labels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ValueLabels, value_labels_clear)

/* What the .pcf calls the value, if it is a state, an event type or an event value; else NULL. */
const char *label_find(const ValueLabels *value_labels, double value);
/* The code that a value of CARM Roof or CARM Bound is, or NULL. */
const Code *label_find_code(const ValueLabels *value_labels, double value);
/* "Running", "value 1,024", "12.00 us" */
void label_value(GString *out, const ValueLabels *value_labels, double value);
/* With commas between the thousands. */
void label_number(GString *out, double value, int decimals);

/* A number in paramedir's files, which has its point even without decimals. As print_fixed. */
static ALWAYS_INLINE char *label_print_plain(char *out, double value, int decimals)
{
    if (G_LIKELY(decimals == 2 && !signbit(value) && value < 0x1p52)) /* Paraver's default */
        return print_hundredths(out, value);
    out = print_fixed(out, value, decimals);
    if (G_UNLIKELY(decimals == 0) && g_ascii_isdigit(out[-1]))
        *out++ = '.';
    return out;
}
