/* Those of the user's Paraver preferences that change what paramedir writes. */
#pragma once

#include "base/job.h"

typedef struct {
    bool fill_state_gaps;
    int timeline_decimals, histogram_decimals;
    int colour_mode; /* of derived windows; 0 is the code mode */
    int column_count;
    bool horizontal, shows_empty_columns, scientific, short_labels;
    bool fits_columns, fits_columns_to_zero, fits_planes;
} Preferences;

Preferences preferences_default(void);
/* From ~/.paraver/paraver.xml. A file that cannot be read gives a note, and the defaults. */
Preferences preferences_read(Job *job);
