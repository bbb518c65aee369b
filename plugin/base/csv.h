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

/*
 * What a file's numbers tell of its point and its comma: "4673,1" and "0,673" show a decimal comma,
 * but "4,673" may be thousands. Start it zeroed.
 */
typedef struct {
    struct CsvMark {
        bool is_decimal;
        uint64_t doubtful_line; /* the first with a number that may be thousands; or 0 */
        char doubtful_cell[sizeof "-123,456"];
    } point, comma;
} CsvMarks;

void csv_marks_note(CsvMarks *marks, const char *cell, uint64_t line);
/*
 * Fails if a mark may separate thousands. Those in `trusted` are taken as decimal unless the other
 * mark has proved to be.
 */
MUST_CHECK bool csv_marks_check(const CsvMarks *marks, const char *trusted, const char *path,
                                GError **error);
