/*
 * Puts the nodes on one clock. Their times of day are only a first guess, which is corrected by as
 * little as it takes for nothing to be received before it was sent.
 */
#pragma once

#include "record/merge/recording.h"

/* After the messages are matched. Moves every time of the recording. */
void recording_align_clocks(Recording *recording);
