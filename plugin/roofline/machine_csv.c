/* The CARM Tool's NAME_roofline.csv. */
#include "base/csv.h"
#include "roofline/machine_formats.h"

#include <math.h>
#include <string.h>

enum {
    CELL_DATE,
    CELL_ISA,
    CELL_PRECISION,
    CELL_THREADS,
    CELL_LOADS,
    CELL_STORES,
    CELL_INTERLEAVED,
    CELL_DRAM_BYTES,
    CELL_FP_INSTRUCTION,
    /* Each rate is followed by its instructions per cycle. */
    CELL_FIRST_RATE,
    CELL_FP_RATE = CELL_FIRST_RATE + 2 * LEVEL_COUNT,
    CELL_FMA_RATE = CELL_FP_RATE + 2,
    CELL_COUNT = CELL_FMA_RATE + 2,
    CELLS_MAX = 64,
};

static const char *const headings[CELL_COUNT] = {
    "Date",       "ISA",      "Precision", "Threads", "Loads",   "Stores",  "Interleaved",
    "DRAM Bytes", "FP Inst.", "GB/s",      "I/Cycle", "GB/s",    "I/Cycle", "GB/s",
    "I/Cycle",    "GB/s",     "I/Cycle",   "Gflop/s", "I/Cycle", "Gflop/s", "I/Cycle"};

typedef struct {
    Machine *machine;
    const TextFile *file;
    char *cells[CELLS_MAX];
    size_t count;
    size_t heading_count; /* 0 before the headings */
    char separator;
    CsvMarks marks;
} Reader;

static bool read_number(const Reader *reader, size_t cell, double *number, GError **error)
{
    const char *text = cell < reader->count ? reader->cells[cell] : "";
    *number = 0;
    if ((!*text && cell >= CELL_FIRST_RATE) || (csv_number(text, number) && *number >= 0))
        return true;
    return fail_at(error, reader->file->path, reader->file->line,
                   "column %zu (%s): '%s' is not a number from 0 up; save the file without "
                   "thousands separators or units",
                   cell + 1, headings[cell], text);
}

static const char *keep_text(const Reader *reader, size_t cell)
{
    return g_string_chunk_insert_const(reader->machine->texts, reader->cells[cell]);
}

static bool read_row(Reader *reader, GError **error)
{
    const TextFile *file = reader->file;
    if (reader->count <= CELL_FP_RATE || reader->count > reader->heading_count)
        return fail_at(error, file->path, file->line, "the row has %zu cells under %zu headings",
                       reader->count, reader->heading_count);
    RoofRow row = {keep_text(reader, CELL_DATE),
                   keep_text(reader, CELL_ISA),
                   keep_text(reader, CELL_INTERLEAVED),
                   keep_text(reader, CELL_DRAM_BYTES),
                   keep_text(reader, CELL_FP_INSTRUCTION),
                   precision_from_name(reader->cells[CELL_PRECISION]),
                   .line = file->line};
    double threads;
    bool ok = read_number(reader, CELL_THREADS, &threads, error) &&
              read_number(reader, CELL_LOADS, &row.loads, error) &&
              read_number(reader, CELL_STORES, &row.stores, error) &&
              read_number(reader, CELL_FP_RATE, &row.totals.plain_peak_gflops, error) &&
              read_number(reader, CELL_FMA_RATE, &row.totals.peak_gflops, error);
    for (Level level = LEVEL_L1; ok && level < LEVEL_COUNT; level++)
        ok = read_number(reader, CELL_FIRST_RATE + 2 * level, &row.totals.bandwidth_gbs[level],
                         error);
    if (!ok)
        return false;
    if (threads < 1 || threads > ROOF_THREADS_MAX || threads != floor(threads))
        return fail_at(error, file->path, file->line, "'%s' is not a number of threads",
                       reader->cells[CELL_THREADS]);
    if (row.precision == PRECISION_COUNT)
        return fail_at(error, file->path, file->line, "the precision is dp or sp, not '%s'",
                       reader->cells[CELL_PRECISION]);
    for (size_t cell = CELL_FIRST_RATE; cell < MIN(reader->count, CELL_COUNT); cell++)
        csv_marks_note(&reader->marks, reader->cells[cell], file->line);
    row.threads = (uint32_t)threads;
    g_array_append_val(reader->machine->rows, row);
    return true;
}

static bool check_headings(Reader *reader, GError **error)
{
    for (size_t i = 0; i <= CELL_FMA_RATE; i++)
        if (i >= reader->count || g_ascii_strcasecmp(reader->cells[i], headings[i]) != 0)
            return fail_at(error, reader->file->path, reader->file->line,
                           "column %zu must be '%s'; keep the CARM Tool's columns in their order",
                           i + 1, headings[i]);
    reader->heading_count = MAX(reader->count, CELL_COUNT);
    return true;
}

/* The line that starts with "Name:" has keys, each followed by its value. */
static void read_description(Reader *reader)
{
    Machine *machine = reader->machine;
    const struct {
        const char *key;
        double *value;
    } numbers[] = {
        {"L1 Size:", &machine->cache_kib[LEVEL_L1]},
        {"L2 Size:", &machine->cache_kib[LEVEL_L2]},
        {"L3 Size:", &machine->cache_kib[LEVEL_L3]},
        {ROOFS_KEY_FREQUENCY, &machine->core.frequency_ghz},
        {ROOFS_KEY_ISSUE_WIDTH, &machine->core.issue_width},
        {ROOFS_KEY_DIVISIONS, &machine->core.divisions_per_ns},
    };
    for (size_t i = 1; i < reader->count; i++) {
        const char *key = reader->cells[i - 1];
        if (g_ascii_strcasecmp(key, ROOFS_KEY_CPU) == 0 && *reader->cells[i])
            machine->cpu = keep_text(reader, i);
        double value;
        for (size_t j = 0; j < G_N_ELEMENTS(numbers); j++)
            if (g_ascii_strcasecmp(key, numbers[j].key) == 0 &&
                csv_number(reader->cells[i], &value) && value >= 0) {
                *numbers[j].value = value;
                csv_marks_note(&reader->marks, reader->cells[i], reader->file->line);
            }
    }
}

static bool read_line(Reader *reader, char *line, GError **error)
{
    /* The headings hold no separator but the file's own. */
    if (!reader->heading_count)
        reader->separator = line[strcspn(line, ",;\t")];
    reader->count = csv_split(line, reader->separator, reader->cells, CELLS_MAX);
    if (reader->count == 0 || *reader->cells[0] == '#')
        return true;
    if (reader->count > 1 && g_ascii_strcasecmp(reader->cells[0], headings[0]) == 0)
        return check_headings(reader, error);
    /* Files joined with cat have these lines further down too. */
    if (g_ascii_strcasecmp(reader->cells[0], "Name:") == 0)
        read_description(reader);
    else if (reader->heading_count)
        return read_row(reader, error);
    return true;
}

bool machine_parse_csv(Machine *machine, TextFile *file, GError **error)
{
    Reader reader = {machine, file};
    for (char *line; (line = textfile_next_line(file));)
        if (!read_line(&reader, line, error))
            return false;
    return reader.heading_count > 0
               ? csv_marks_check(&reader.marks, reader.separator == ',' ? "." : ".,", file->path,
                                 error)
               : fail_at(
                     error, file->path, 1,
                     "not a roofs file: no line has the headings Date, ISA, Precision, Threads...");
}
