#include "base/csv.h"

#include <math.h>
#include <string.h>

size_t csv_split(char *line, char separator, char **cells, size_t most)
{
    size_t filled = 0;
    bool more = true;
    for (size_t count = 0; more && count < most; count++) {
        char *cell = line, *out = line;
        for (bool quoted = false; *line && (quoted || *line != separator); line++) {
            if (*line != '"')
                *out++ = *line;
            else if (quoted && line[1] == '"')
                *out++ = *line++;
            else
                quoted = !quoted;
        }
        more = *line++ != '\0';
        *out = '\0';
        cells[count] = g_strstrip(cell);
        if (*cell)
            filled = count + 1;
    }
    return filled;
}

/* Up to 15 digits and a power of ten are both exact, so their quotient is rounded correctly. */
static bool short_number(const char *cell, double *number)
{
    enum {
        EXACT_DIGITS_MAX = 15
    };
    int64_t digits = 0, divisor = 0;
    int count = 0;
    for (; *cell && count < EXACT_DIGITS_MAX; cell++) {
        if (*cell == '.' && !divisor) {
            divisor = 1;
            continue;
        }
        if (!g_ascii_isdigit(*cell))
            return false;
        digits = digits * 10 + (*cell - '0');
        divisor *= 10;
        count++;
    }
    *number = (double)digits / (double)MAX(divisor, 1);
    return count > 0 && !*cell;
}

bool csv_number(const char *cell, double *number)
{
    if (short_number(cell, number))
        return true;
    char text[G_ASCII_DTOSTR_BUF_SIZE * 2], *end;
    if (g_strlcpy(text, cell, sizeof text) >= sizeof text)
        return false;
    *number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    return end != text && !*end && isfinite(*number);
}

void csv_marks_note(CsvMarks *marks, const char *cell, uint64_t line)
{
    const char *digits = cell + (*cell == '-' || *cell == '+'), *at = digits;
    while (g_ascii_isdigit(*at))
        at++;
    struct CsvMark *mark = *at == '.' ? &marks->point : *at == ',' ? &marks->comma : NULL;
    if (!mark || mark->is_decimal)
        return;
    mark->is_decimal = *digits == '0' || at == digits || at - digits > 3 || strlen(at + 1) != 3;
    if (!mark->is_decimal && !mark->doubtful_line) {
        mark->doubtful_line = line;
        g_strlcpy(mark->doubtful_cell, cell, sizeof mark->doubtful_cell);
    }
}

static bool check_mark(const struct CsvMark *mark, bool is_trusted, const char *path,
                       GError **error)
{
    return !mark->doubtful_line || mark->is_decimal || is_trusted ||
           fail_at(error, path, mark->doubtful_line,
                   "'%s' may be thousands or have three decimals; save the file without thousands "
                   "separators, or with more decimals",
                   mark->doubtful_cell);
}

bool csv_marks_check(const CsvMarks *marks, const char *trusted, const char *path, GError **error)
{
    return check_mark(&marks->point, strchr(trusted, '.') && !marks->comma.is_decimal, path,
                      error) &&
           check_mark(&marks->comma, strchr(trusted, ',') && !marks->point.is_decimal, path, error);
}
