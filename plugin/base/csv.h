/* Cells of a line of CSV, as programs and spreadsheets write them. */
#pragma once

#include "base/error.h"

/*
 * Splits `line` in place into at most `most` cells, without their quotes or surrounding space.
 * Returns how many there are, not counting empty ones at the end.
 */
size_t csv_split(char *line, char separator, char **cells, size_t most);

/* A finite number that fills the cell, with a decimal point or comma. */
MUST_CHECK bool csv_number(const char *cell, double *number);
