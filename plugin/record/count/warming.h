/*
 * A window begins by warming L3 alone. Most warm it just enough to tell far touches from near ones.
 * A few go on until L3 is full or holds all the data, and so can judge which far touches miss it.
 */
#pragma once

#include "record/count/copier.h"

void warming_begin(Warming *warming, int64_t now_ns);
/* If L3 is warm, adds what it made of these far touches to what is known of the block. */
void warming_judge(Window *window, Traced *traced, const Sighting *seen);
/* The share of the block's far touches in this window that miss L3. */
double warming_share_missed(const Window *window, const Traced *traced);
/* Empties the window's buffer into L3, and ends the warming if that is due. */
void warming_drain(Window *window, const uint64_t *end, int64_t now_ns);
