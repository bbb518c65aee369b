/* How a histogram divides a window's values into columns or planes. */
#pragma once

#include "view/view.h"

enum {
    AXIS_BINS_MAX = 1 << 22
};

#define AXIS_OUTSIDE UINT32_MAX

typedef struct {
    double minimum, maximum, delta;
    uint32_t count;
} Axis;

/* Sets both axes, fitting them to the values where the view says so. 2D has one plane. */
MUST_CHECK bool axes_lay_out(const View *view, Evaluation *evaluation, Axis *columns, Axis *planes,
                             GError **error);

static inline uint32_t axis_bin(const Axis *axis, double value)
{
    if (value < axis->minimum || value > axis->maximum)
        return AXIS_OUTSIDE;
    double bin = (value - axis->minimum) / axis->delta;
    return bin >= axis->count ? axis->count - 1 : bin >= 0 ? (uint32_t)bin : 0;
}

/* Whether an object is between the first and the last that the window is zoomed to. */
bool window_shows(const CfgWindow *window, const Header *header, uint32_t object);
