/* A table of results, filled once and shown as text, CSV, JSON or HTML. */
#pragma once

#include "base/error.h"

#include <jansson.h>

typedef enum {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
} Format;

/* "text", "csv" or "json"; NULL is text. Fails with a usage error. */
MUST_CHECK bool format_parse(const char *name, Format *format, GError **error);

/* How people see a column. CSV and JSON always get the plain number. */
typedef enum {
    CELL_TEXT,
    CELL_COUNT,   /* 1234 */
    CELL_REAL,    /* 4 significant digits */
    CELL_RATIO,   /* 1.92 */
    CELL_SECONDS, /* 12.30 ms */
    CELL_SHARE,   /* 0.253 shows as 25.3% */
    CELL_FLAG,    /* 0 or 1; a boolean in JSON */
} CellKind;

typedef struct {
    const char *key;     /* in CSV and JSON; NULL leaves the column out of them */
    const char *heading; /* in text and HTML; NULL leaves the column out of them */
    CellKind kind;
} TableColumn;

typedef struct Table Table;

/* The columns are copied; their strings must outlive the table. */
Table *table_new(const TableColumn *columns, size_t count);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Cells are added row by row, from the left. NULL and NaN mean no value. The text is copied. */
void table_add_text(Table *table, const char *text);
/* A text that a terminal shows shortened, and HTML whole. */
void table_add_shortened(Table *table, const char *shortened, const char *whole);
void table_add_number(Table *table, double number);
/* Adds the columns of a table that has as many rows. */
void table_append_columns(Table *table, const Table *more);
/* Further rows that are not worth adding, as text and HTML would only count them. */
void table_count_unshown(Table *table, size_t rows);
size_t table_row_count(const Table *table);

/* Text and HTML show at most `rows_max` rows, and then say how many more there are. */
void table_write_text(const Table *table, size_t rows_max, GString *out);
void table_write_html(const Table *table, size_t rows_max, GString *out);
/* The rows after the first `unfolded` have the class "rest". */
void table_write_folded_html(const Table *table, size_t unfolded, size_t rows_max, GString *out);
void table_write_csv(const Table *table, GString *out);
/* A new array with one object a row. */
json_t *table_to_json(const Table *table);
