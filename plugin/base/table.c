#include "base/table.h"

#include "base/escape.h"
#include "base/print.h"
#include "base/quantity.h"

#include <math.h>
#include <string.h>

enum {
    WRAPPED_BYTES = 24 /* a longer text may wrap in HTML */
};

typedef union {
    const char *text;
    double number;
} Cell;

struct Table {
    TableColumn *columns;
    size_t column_count, unshown_rows;
    GArray *cells;
    GStringChunk *texts;
    GHashTable *wholes; /* from the address of a shortened text */
};

bool format_parse(const char *name, Format *format, GError **error)
{
    static const char *const names[] = {"text", "csv", "json"};
    for (*format = FORMAT_TEXT; *format <= FORMAT_JSON; (*format)++)
        if (!name || strcmp(name, names[*format]) == 0)
            return true;
    return fail_usage(error, "--format takes text, csv or json, not '%s'", name);
}

Table *table_new(const TableColumn *columns, size_t count)
{
    Table *table = g_new0(Table, 1);
    table->columns = memcpy(g_new(TableColumn, count), columns, count * sizeof *columns);
    table->column_count = count;
    table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    table->texts = g_string_chunk_new(4096);
    table->wholes = g_hash_table_new(NULL, NULL);
    return table;
}

void table_free(Table *table)
{
    g_free(table->columns);
    g_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_hash_table_unref(table->wholes);
    g_free(table);
}

static void table_add(Table *table, Cell cell, bool is_text)
{
    g_assert(is_text ==
             (table->columns[table->cells->len % table->column_count].kind == CELL_TEXT));
    g_array_append_val(table->cells, cell);
}

void table_add_text(Table *table, const char *text)
{
    table_add(table, (Cell){.text = text ? g_string_chunk_insert(table->texts, text) : NULL}, true);
}

void table_add_shortened(Table *table, const char *shortened, const char *whole)
{
    char *text = g_string_chunk_insert(table->texts, shortened);
    table_add(table, (Cell){.text = text}, true);
    if (strcmp(shortened, whole) != 0)
        g_hash_table_insert(table->wholes, text, g_string_chunk_insert(table->texts, whole));
}

void table_add_number(Table *table, double number)
{
    table_add(table, (Cell){.number = number}, false);
}

void table_count_unshown(Table *table, size_t rows)
{
    table->unshown_rows = rows;
}

size_t table_row_count(const Table *table)
{
    return table->cells->len / table->column_count;
}

static Cell table_cell(const Table *table, size_t row, size_t column)
{
    return g_array_index(table->cells, Cell, row * table->column_count + column);
}

void table_append_columns(Table *table, const Table *more)
{
    size_t rows = table_row_count(table), had = table->column_count;
    g_assert(rows == table_row_count(more));
    g_autoptr(GArray) cells = table->cells;
    table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    table->column_count += more->column_count;
    table->columns = g_renew(TableColumn, table->columns, table->column_count);
    memcpy(table->columns + had, more->columns, more->column_count * sizeof *more->columns);
    for (size_t row = 0; row < rows; row++) {
        g_array_append_vals(table->cells, &g_array_index(cells, Cell, row * had), (unsigned)had);
        for (size_t column = 0; column < more->column_count; column++) {
            Cell cell = table_cell(more, row, column);
            if (more->columns[column].kind == CELL_TEXT)
                table_add_text(table, cell.text);
            else
                table_add_number(table, cell.number);
        }
    }
}

/* Sets `out` to the cell as people read it. Line 0 is the heading, and line 1 the first row. */
static void show_cell(const Table *table, size_t line, size_t column, GString *out)
{
    CellKind kind = line ? table->columns[column].kind : CELL_TEXT;
    Cell cell =
        line ? table_cell(table, line - 1, column) : (Cell){.text = table->columns[column].heading};
    g_string_truncate(out, 0);
    if (kind == CELL_TEXT)
        escape_plain(out, cell.text ? cell.text : "-");
    else if (isnan(cell.number))
        g_string_append_c(out, '-');
    else if (kind == CELL_REAL)
        text_print(out, print_rounded, cell.number, 4);
    else if (kind == CELL_SECONDS)
        text_print(out, print_time, cell.number * 1e9);
    else if (kind == CELL_SHARE)
        text_commit(
            out,
            g_stpcpy(print_fixed(text_reserve(out, PRINT_BYTES_MAX), cell.number * 100, 1), "%"));
    else
        text_print(out, print_fixed, cell.number, kind == CELL_RATIO ? 2 : 0);
}

void table_write_text(const Table *table, size_t rows_max, GString *out)
{
    size_t rows = MIN(table_row_count(table), rows_max);
    g_autoptr(GString) cell = g_string_new(NULL);
    g_autofree int *widths = g_new0(int, table->column_count);
    for (size_t column = 0; column < table->column_count; column++)
        for (size_t line = 0; table->columns[column].heading && line <= rows; line++) {
            show_cell(table, line, column, cell);
            widths[column] = MAX(widths[column], (int)g_utf8_strlen(cell->str, -1));
        }
    for (size_t line = 0; line <= rows; line++) {
        int owed = 0; /* spaces, written only if something follows them */
        for (size_t column = 0; column < table->column_count; column++) {
            if (!table->columns[column].heading)
                continue;
            show_cell(table, line, column, cell);
            int padding = widths[column] - (int)g_utf8_strlen(cell->str, -1);
            int before = table->columns[column].kind == CELL_TEXT && cell->len ? 0 : padding;
            if (cell->len) {
                g_string_append_printf(out, "%*s%s", owed + before, "", cell->str);
                owed = padding - before + 2;
            } else {
                owed += padding + 2;
            }
        }
        g_string_append_c(out, '\n');
    }
    size_t more = table_row_count(table) - rows + table->unshown_rows;
    if (more > 0)
        g_string_append_printf(out, "... and %zu more; --format csv lists all\n", more);
}

void table_write_html(const Table *table, size_t rows_max, GString *out)
{
    table_write_folded_html(table, rows_max, rows_max, out);
}

void table_write_folded_html(const Table *table, size_t unfolded, size_t rows_max, GString *out)
{
    size_t rows = MIN(table_row_count(table), rows_max);
    g_autoptr(GString) cell = g_string_new(NULL);
    g_string_append(out, "<table>\n");
    for (size_t line = 0; line <= rows; line++) {
        const char *tag = line ? "td" : "th";
        g_string_append(out, line > unfolded ? "<tr class=\"rest\">" : "<tr>");
        for (size_t column = 0; column < table->column_count; column++) {
            if (!table->columns[column].heading)
                continue;
            show_cell(table, line, column, cell);
            bool is_text = table->columns[column].kind == CELL_TEXT;
            const char *whole =
                line && is_text
                    ? g_hash_table_lookup(table->wholes, table_cell(table, line - 1, column).text)
                    : NULL;
            const char *text = whole ? whole : cell->str;
            g_string_append_printf(out, "<%s%s>", tag,
                                   !is_text                       ? " class=\"number\""
                                   : strlen(text) > WRAPPED_BYTES ? " class=\"long\""
                                                                  : "");
            escape_markup(out, text);
            g_string_append_printf(out, "</%s>", tag);
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table>\n");
    size_t more = table_row_count(table) - rows + table->unshown_rows;
    if (more > 0)
        g_string_append_printf(out, "<p>%zu more rows are not shown; --format csv lists all.</p>\n",
                               more);
}

static void write_csv_cell(CellKind kind, Cell cell, GString *out)
{
    if (kind == CELL_TEXT && cell.text)
        escape_csv(out, cell.text);
    else if (kind != CELL_TEXT && !isnan(cell.number))
        text_print(out, print_real, cell.number);
}

void table_write_csv(const Table *table, GString *out)
{
    for (size_t line = 0; line <= table_row_count(table); line++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const TableColumn *about = &table->columns[column];
            if (!about->key)
                continue;
            if (line)
                write_csv_cell(about->kind, table_cell(table, line - 1, column), out);
            else
                escape_csv(out, about->key);
            g_string_append_c(out, ',');
        }
        out->str[out->len - 1] = '\n';
    }
}

static json_t *json_cell(CellKind kind, Cell cell)
{
    if (kind == CELL_TEXT)
        return escape_json_text(cell.text);
    return kind == CELL_FLAG ? json_boolean(cell.number != 0) : escape_json_number(cell.number);
}

json_t *table_to_json(const Table *table)
{
    json_t *rows = json_array();
    for (size_t row = 0; row < table_row_count(table); row++) {
        json_t *object = json_object();
        for (size_t column = 0; column < table->column_count; column++) {
            const TableColumn *about = &table->columns[column];
            Cell cell = table_cell(table, row, column);
            if (about->key)
                json_object_set_new(object, about->key, json_cell(about->kind, cell));
        }
        json_array_append_new(rows, object);
    }
    return rows;
}
