#include "trace/window_csv.h"

#include "base/csv.h"
#include "base/output.h"
#include "base/print.h"
#include "base/sort.h"
#include "base/textfile.h"
#include "trace/time_unit.h"
#include "trace/trace.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    ROW_CELLS = 4,
    VALUE_DECIMALS = 6,
    SPAN_OF_FOLLOWER = HEADER_THREADS_MAX + 1,
    /* Paraver rounds a row's begin and its duration each to a hundredth of the unit. */
    ROUNDING_PARTS = 100,
};

typedef struct {
    Job *job;
    const Header *header;
    TextFile *file;
    Window *window;
    double unit_ns;
    CsvMarks marks;
    uint32_t *spans; /* at the first thread of each object that has rows: its number of threads */
} Reader;

char *window_csv_sibling_path(const char *path, const char *suffix)
{
    size_t length = strlen(path) - (g_str_has_suffix(path, ".csv") ? strlen(".csv") : 0);
    return g_strdup_printf("%.*s%s", (int)length, path, suffix);
}

/* The trace's path may hold colons, so the fields are counted from the end. */
static bool read_header(Reader *reader, GError **error)
{
    char *line = textfile_next_line(reader->file);
    g_auto(GStrv) fields = g_strsplit(line ? g_strstrip(line) : "", ":", -1);
    size_t count = g_strv_length(fields);
    Window *window = reader->window;
    const TimeUnit *unit = count >= 8 && *line == '#' ? time_unit_find(fields[count - 4]) : NULL;
    if (!unit || !csv_number(fields[count - 2], &window->minimum) ||
        !csv_number(fields[count - 1], &window->maximum))
        return fail_at(error, reader->file->path, 1,
                       "not a window from Paraver: it must start with "
                       "#DATE:CSV:RUNAPP:TRACE:UNIT:MODE:MIN:MAX");
    window->is_gradient = strstr(fields[count - 3], "gradient") != NULL;
    window->rounding_ns = (int64_t)unit->length_ns / ROUNDING_PARTS;
    reader->unit_ns = unit->length_ns;
    return true;
}

/* "1", "1.2" or "1.2.1" as a range of threads; empty if the header has no such object. */
static uint32_t find_threads(const Header *header, const char *name, uint32_t *first)
{
    uint64_t numbers[3] = {1, 1, 1};
    int levels = 0;
    for (; levels < 3 && g_ascii_isdigit(*name); name += *name == '.' && name[1]) {
        uint64_t *number = &numbers[levels++];
        for (*number = 0; g_ascii_isdigit(*name) && *number <= UINT32_MAX; name++)
            *number = *number * 10 + (uint64_t)(*name - '0');
    }
    int64_t thread = header_find_thread(header, numbers[0], numbers[1], numbers[2]);
    *first = (uint32_t)thread;
    if (levels == 0 || *name || thread < 0)
        return 0;
    const Application *application = &header->applications[numbers[0] - 1];
    const Task *last =
        &header->tasks[levels == 1 ? application->first_task + application->task_count - 1
                                   : header->thread_tasks[thread]];
    return levels == 3 ? 1 : last->first_thread + last->thread_count - *first;
}

/* An object's rows are stored once, with its first thread. False if another has its threads. */
static bool claim_threads(Reader *reader, uint32_t first, uint32_t count)
{
    if (reader->spans[first] == count)
        return true;
    for (uint32_t thread = first; thread < first + count; thread++) {
        if (reader->spans[thread])
            return false;
        reader->spans[thread] = thread == first ? count : SPAN_OF_FOLLOWER;
    }
    return true;
}

static bool read_number(Reader *reader, const char *column, const char *cell, double *number,
                        GError **error)
{
    const TextFile *file = reader->file;
    csv_marks_note(&reader->marks, cell, file->line);
    return csv_number(cell, number) ||
           fail_at(
               error, file->path, file->line,
               "the %s '%s' is not a number; save the file without thousands separators or units",
               column, cell);
}

static bool read_row(Reader *reader, char *line, GError **error)
{
    const TextFile *file = reader->file;
    char *cells[ROW_CELLS + 1];
    size_t count = csv_split(line, '\t', cells, G_N_ELEMENTS(cells));
    if (count == 0 || *cells[0] == '#')
        return true;
    if (count != ROW_CELLS)
        return fail_at(error, file->path, file->line,
                       "expected a thread and three numbers (begin, duration, value) between tabs");
    double begin, duration, value;
    if (!read_number(reader, "begin", cells[1], &begin, error) ||
        !read_number(reader, "duration", cells[2], &duration, error) ||
        !read_number(reader, "value", cells[3], &value, error))
        return false;
    double unit_ns = reader->unit_ns;
    if ((fabs(begin) + fabs(duration)) * unit_ns > 0x1p62)
        return fail_at(error, file->path, file->line, "a time is beyond 2^62 ns");
    uint32_t first, threads = find_threads(reader->header, cells[0], &first);
    if (threads == 0)
        return fail_at(error, file->path, file->line,
                       "the trace has no thread '%s'; is this a window of another trace?",
                       cells[0]);
    Segment segment = {llround(begin * unit_ns), llround((begin + duration) * unit_ns), value};
    if (!claim_threads(reader, first, threads))
        return fail_at(error, file->path, file->line,
                       "'%s' has threads in common with a row of another level", cells[0]);
    if (value != 0 && duration > 0)
        column_push(reader->job->pool, &reader->window->threads[first], segment);
    return true;
}

/* Rounding makes neighbours overlap; the later one wins. */
static void remove_overlaps(Pool *pool, Segments *segments)
{
    sort_by_time(pool, segments->at, segments->count, sizeof(Segment));
    for (size_t i = 1; i < segments->count; i++)
        segments->at[i - 1].end_ns = MIN(segments->at[i - 1].end_ns, segments->at[i].begin_ns);
}

/* value[-value] "label" r,g,b */
static bool read_legend_line(Window *window, char *line)
{
    char *open = strchr(line, '"'), *close = strrchr(line, '"'), *end;
    double first = g_ascii_strtod(line, &end), last = first;
    if (!open || close == open || end == line)
        return false;
    if (*end == '-')
        last = g_ascii_strtod(end + 1, NULL);
    *close = '\0';
    char *channels[4];
    int32_t colour = 0;
    if (csv_split(close + 1 + strspn(close + 1, " \t,"), ',', channels, 4) != 3)
        return false;
    for (int i = 0; i < 3; i++) {
        uint64_t channel;
        if (!g_ascii_string_to_unsigned(channels[i], 10, 0, 255, &channel, NULL))
            return false;
        colour = colour << 8 | (int32_t)channel;
    }
    window_add_legend(window, first, last, open + 1, colour);
    return true;
}

static bool read_legend(Job *job, const char *window_path, Window *window, GError **error)
{
    g_autofree char *path = window_csv_sibling_path(window_path, ".legend.csv");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(TextFile) file = textfile_open(job, path, error);
    for (char *line; file && (line = textfile_next_line(file));)
        if (*g_strstrip(line) && *line != '#' && !read_legend_line(window, line))
            return fail_at(error, path, file->line, "expected: value \"label\" red,green,blue");
    return file != NULL;
}

Window *window_csv_read(Job *job, const char *path, const Header *header, GError **error)
{
    g_autoptr(TextFile) file = textfile_open(job, path, error);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = window_csv_sibling_path(base, "");
    g_autoptr(Window) window = window_new(name, header->thread_count);
    g_autofree uint32_t *spans = g_new0(uint32_t, header->thread_count);
    Reader reader = {job, header, file, window, .spans = spans};
    if (!file || !read_header(&reader, error))
        return NULL;
    for (char *line; (line = textfile_next_line(file));)
        if (!read_row(&reader, line, error))
            return NULL;
    if (!csv_marks_check(&reader.marks, "", path, error))
        return NULL;
    for (uint32_t thread = 0; thread < header->thread_count; thread++)
        if (spans[thread] == SPAN_OF_FOLLOWER)
            window_share(window, thread, thread - 1);
        else
            remove_overlaps(job->pool, &window->threads[thread]);
    return read_legend(job, path, window, error) ? g_steal_pointer(&window) : NULL;
}

static char *header_start(const char *trace_path)
{
    g_autofree char *whole_path = g_canonicalize_filename(trace_path, NULL);
    return g_strdup_printf(":CSV:RUNAPP:%s:", g_strdelimit(whole_path, "\r\n", ' '));
}

bool window_csv_is_of(const char *path, const char *trace_path)
{
    char line[2 * PATH_MAX];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    g_autofree char *wanted = header_start(trace_path);
    bool is_named = fgets(line, sizeof line, file) && strstr(line, wanted);
    fclose(file);
    return is_named;
}

char *window_csv_choose_path(const char *folder, const char *name, const char *trace_path)
{
    g_autofree char *trace_name = g_path_get_basename(trace_path);
    g_autofree char *stem = trace_sibling_path(trace_name, "");
    for (unsigned number = 0;; number++) {
        g_autofree char *file = number == 0   ? g_strdup_printf("%s.csv", name)
                                : number == 1 ? g_strdup_printf("%s.%s.csv", stem, name)
                                              : g_strdup_printf("%s-%u.%s.csv", stem, number, name);
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_autofree char *legend_path = window_csv_sibling_path(path, ".legend.csv");
        bool is_of_another =
            g_file_test(path, G_FILE_TEST_IS_REGULAR) && !window_csv_is_of(path, trace_path);
        if (!is_of_another && output_name_is_free(path) && output_name_is_free(legend_path))
            return g_steal_pointer(&path);
    }
}

void window_csv_add_header(GString *out, const char *trace_path, bool is_gradient, double minimum,
                           double maximum)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y%m%d%H%M%S");
    g_autofree char *start = header_start(trace_path);
    g_string_append_printf(out, "#%s%sNanoseconds:%s:", date, start,
                           is_gradient ? "window_in_null_gradient_mode" : "window_in_code_mode");
    text_print(out, print_real, minimum);
    text_print(g_string_append_c(out, ':'), print_real, maximum);
    g_string_append_c(out, '\n');
}

void window_csv_add_row(GString *out, const Header *header, uint32_t thread, Segment segment)
{
    char *at = text_reserve(out, 2 * PRINT_BYTES_MAX);
    at = header_print_thread(header, at, thread, '.');
    *at++ = '\t';
    at = print_i64(at, segment.begin_ns);
    *at++ = '\t';
    at = print_i64(at, segment.end_ns - segment.begin_ns);
    *at++ = '\t';
    at = print_fixed(at, segment.value, segment.value == trunc(segment.value) ? 0 : VALUE_DECIMALS);
    *at++ = '\n';
    text_commit(out, at);
}

void window_csv_add_legend(GString *out, int value, const char *label, int32_t colour)
{
    g_string_append_printf(out, "%d \"%s\" %d,%d,%d\n", value, label, colour >> 16,
                           colour >> 8 & 0xff, colour & 0xff);
}
