#include "base/csv.h"

#include <math.h>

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
