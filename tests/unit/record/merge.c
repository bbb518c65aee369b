/* Recordings are written here as docs/record.md describes them, so these tests hold the format. */
#include "record/merge.h"

#include "fixture.h"
#include "record/raw.h"

#define DAXPY "BLAS 1 d axpy daxpy - n"
#define DGETRF "LAPACK - d getrf dgetrf - m n"

typedef struct {
    RawHeader header;
    GByteArray *records;
    int64_t time_ns;
} ThreadFile;

static ThreadFile begin_file(const char *host, int pid, int64_t begin_ns, int64_t wall_offset_ns)
{
    ThreadFile file = {{RAW_MAGIC, 1, 8 << 20, .begin_ns = begin_ns, .process_begin_ns = begin_ns,
                        .wall_offset_ns = wall_offset_ns, .pid = pid, .tid = pid, .program = "app"},
                       g_byte_array_new(),
                       begin_ns};
    g_strlcpy(file.header.host, host, sizeof file.header.host);
    return file;
}

static void add_record(ThreadFile *file, int64_t time_ns, int kind, const char *text,
                       const int64_t *values, size_t count)
{
    uint8_t bytes[RAW_RECORD_BYTES_MAX] = {(uint8_t)kind, (uint8_t)(count + (text ? 0x80 : 0))};
    uint8_t *end = raw_put_number(bytes + 2, time_ns - file->time_ns);
    for (size_t i = 0; i < count; i++)
        end = raw_put_number(end, values[i]);
    if (text)
        end = mempcpy(raw_put_number(end, (int64_t)strlen(text)), text, strlen(text));
    g_byte_array_append(file->records, bytes, (guint)(end - bytes));
    file->time_ns = time_ns;
}

#define add(file, time_ns, kind, text, ...)                                                        \
    add_record(file, time_ns, kind, text, (int64_t[]){0, __VA_ARGS__} + 1,                         \
               sizeof((int64_t[]){0, __VA_ARGS__}) / sizeof(int64_t) - 1)

static void save_file(ThreadFile *file)
{
    g_autoptr(GByteArray) bytes = file->records;
    file->header.written_bytes += bytes->len;
    g_byte_array_prepend(bytes, (const uint8_t *)&file->header, sizeof file->header);
    g_autofree char *name = g_strdup_printf("%d.thread", file->header.pid);
    cr_assert(g_file_set_contents(fixture_path(name), (const char *)bytes->data, bytes->len, NULL));
}

static bool merge(GError **error)
{
    MergeSummary summary;
    return recording_merge(fixture_job(), fixture_path("."), fixture_path("t.prv"), &summary,
                           error);
}

static void assert_merged(const char *const *parts)
{
    assert_ok(merge(&error));
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(fixture_path("t.prv"), &text, NULL, NULL));
    for (; *parts; parts++)
        cr_assert(strstr(text, *parts), "%s is not in:\n%s", *parts, text);
}

#define assert_trace_has(...) assert_merged((const char *[]){__VA_ARGS__, NULL})

Test(recording, stores_numbers_in_seven_bit_groups_with_the_sign_lowest)
{
    uint8_t bytes[RAW_NUMBER_BYTES_MAX];
    cr_assert_eq(raw_put_number(bytes, -300) - bytes, 2);
    cr_assert_arr_eq(bytes, ((uint8_t[]){0xd7, 0x04}), 2);
    int64_t number;
    cr_assert_eq(raw_put_number(bytes, INT64_MIN), raw_get_number(bytes, &number));
    cr_assert_eq(number, INT64_MIN);
}

Test(recording, spreads_a_regions_counts_over_the_time_that_is_its_own)
{
    ThreadFile file = begin_file("a", 1, 1000, 0);
    add(&file, 1100, 2, "solve");
    add(&file, 1100, 4, NULL, 100, 0, 1001);
    add(&file, 1100, 5, DAXPY, 7);
    add(&file, 1130, 6, NULL, 7, 50);
    add(&file, 1500, 7, NULL, 2);
    add(&file, 1570, 3, NULL);
    add(&file, 1600, 1, NULL);
    save_file(&file);
    assert_trace_has(":600_ns:1(1):1:1(1:1),0\n1:1:1:1:1:0:600:1\n", ":100:60000019:1:96100016:1\n",
                     ":130:96100001:1:96100002:1:96100011:30:96100012:0:96100013:300\n",
                     ":500:96100003:2:96100001:0:96100002:0:96100011:100:96100012:0:96100013:1200:",
                     ":1200:96100014:2:96100015:1\n",
                     ":570:60000019:0:96100011:70:96100012:0:96100013:701\n",
                     ":600:40000001:0:96100016:1\n");
}

Test(recording, keeps_a_counted_burst_whole_across_a_sample_and_a_sleep)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    add(&file, 100, 2, "solve");
    add(&file, 100, 4, NULL, 900, 0, 0);
    add(&file, 200, 11, NULL, 4096);
    add(&file, 700, 23, NULL, 400);
    add(&file, 1000, 3, NULL);
    save_file(&file);
    assert_trace_has(":200:30000000:1:30000100:1\n", ":300:96100006:1\n", ":700:96100006:0\n",
                     ":1000:60000019:0:96100011:900:");
}

/* A dgetrf of 18000 FLOPs, with a daxpy in its middle third. */
static void save_nested_calls(int64_t length)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    add(&file, 0, 5, DAXPY, 0);
    add(&file, 0, 5, DGETRF, 1);
    add(&file, 100, 6, NULL, 1, 30, 30);
    add(&file, 200, 6, NULL, 0, length);
    add(&file, 300, 7, NULL);
    add(&file, 400, 7, NULL);
    save_file(&file);
}

Test(recording, counts_the_inner_calls_of_a_routine_that_hands_its_work_on)
{
    save_nested_calls(8000);
    assert_trace_has(
        ":200:96100001:2:96100002:2:96100016:1\n",
        ":300:96100001:0:96100002:0:96100011:16000:", ":400:96100001:0:96100002:0:96100016:1\n");
}

Test(recording, counts_a_routine_that_does_most_of_its_work_itself)
{
    save_nested_calls(10);
    assert_trace_has(
        ":200:96100001:2:96100002:2:96100011:6000:", ":300:96100001:0:96100002:0:96100011:6000:",
        ":400:96100001:0:96100002:0:96100011:6000:");
}

Test(recording, gives_no_work_to_a_call_that_never_returned)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    add(&file, 0, 5, DAXPY, 0);
    add(&file, 10, 6, NULL, 0, 5);
    add(&file, 20, 7, NULL);
    add(&file, 30, 6, NULL, 0, 5);
    save_file(&file);
    assert_trace_has(":31:96100004:1:96100001:0:96100002:0:96100016:1\n");
}

Test(recording, puts_nodes_on_one_time_of_day_and_keeps_a_missing_ranks_place)
{
    ThreadFile sender = begin_file("a", 1, 1000, 50000), receiver = begin_file("b", 2, 9100, 42000);
    add(&sender, 1010, 17, NULL, 2, 3);
    add(&sender, 1200, 15, NULL, 1);
    add(&sender, 1200, 19, NULL, 77, 0, 5, 64);
    add(&sender, 1210, 16, NULL);
    add(&receiver, 9110, 17, NULL, 0, 3);
    add(&receiver, 9150, 15, NULL, 2);
    add(&receiver, 9300, 16, NULL);
    add(&receiver, 9300, 20, NULL, 77, 2, 5, 9150, 1);
    save_file(&sender);
    save_file(&receiver);
    assert_trace_has(":2(2,1):1:3(1:2,1:1,1:1),0\n", "1:3:1:1:1:150:300:3\n",
                     "3:2:1:3:1:200:200:3:1:1:1:150:300:64:5\n");
}

/* A message from the file of rank `from` to the other's. */
static void add_message(ThreadFile files[2], int from, int64_t sent_ns, int64_t received_ns)
{
    add(&files[from], sent_ns, 15, NULL, 1);
    add(&files[from], sent_ns, 19, NULL, 77, 1 - from, 5, 64);
    add(&files[from], sent_ns + 10, 16, NULL);
    add(&files[1 - from], received_ns - 10, 15, NULL, 2);
    add(&files[1 - from], received_ns, 16, NULL);
    add(&files[1 - from], received_ns, 20, NULL, 77, from, 5, received_ns - 10, received_ns);
}

/* Both begin at their clocks' 0, when the second node's time of day is `error_ns` out. */
static void begin_two_nodes(ThreadFile files[2], int64_t error_ns)
{
    for (int rank = 0; rank < 2; rank++) {
        files[rank] = begin_file(rank ? "b" : "a", rank + 1, 0, 1000000000000 + rank * error_ns);
        add(&files[rank], 1, 17, NULL, rank, 2);
    }
}

Test(recording, drift_between_two_nodes_does_not_move_them_away_from_a_third)
{
    /* The second clock gains 100 us a second, far more in a step than the 2 us of a message. */
    ThreadFile files[3];
    for (int rank = 0; rank < 3; rank++) {
        files[rank] = begin_file((const char *[]){"a", "b", "c"}[rank], rank + 1, 0, 1000000000000);
        add(&files[rank], 1, 17, NULL, rank, 3);
    }
    for (int64_t time_ns = 1000000; time_ns < 200000000000; time_ns += 100000000) {
        add_message(files, 0, time_ns, time_ns + 2000 + time_ns / 10000);
        add_message(files, 1, time_ns + 5000 + time_ns / 10000, time_ns + 7000);
    }
    for (int rank = 0; rank < 3; rank++)
        save_file(&files[rank]);
    assert_ok(merge(&error));
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(fixture_path("t.prv"), &text, NULL, NULL));
    cr_assert_float_eq(strtod(strstr(text, "):") + 2, NULL), 199.921e9, 0.03e9);
}

Test(recording, corrects_a_nodes_offset_and_drift_by_its_messages)
{
    /* The second clock is 3 s behind, and gains 10 us a second. A message takes 2 us. */
    ThreadFile files[2];
    begin_two_nodes(files, -3000000000);
    for (int64_t time_ns = 1000000; time_ns < 20000000000; time_ns += 10000000) {
        add_message(files, 0, time_ns, time_ns + 2000 + time_ns / 100000);
        add_message(files, 1, time_ns + 5000 + time_ns / 100000, time_ns + 7000);
    }
    save_file(&files[0]);
    save_file(&files[1]);
    assert_ok(merge(&error));
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(fixture_path("t.prv"), &text, NULL, NULL));
    int count = 0;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        g_auto(GStrv) fields = g_strsplit(line, ":", -1);
        if (*line != '3')
            continue;
        int64_t took_ns = strtoll(fields[12], NULL, 10) - strtoll(fields[5], NULL, 10);
        cr_assert(took_ns >= 0 && took_ns <= 4001, "%s", line);
        count++;
    }
    cr_assert_eq(count, 4000);
}

Test(recording, corrects_a_nodes_clock_by_a_barrier_alone)
{
    ThreadFile files[2];
    begin_two_nodes(files, 50000);
    for (int rank = 0; rank < 2; rank++) {
        add(&files[rank], rank ? 900 : 100, 15, NULL, 8);
        add(&files[rank], rank ? 900 : 100, 21, NULL, 77, 0, 0, 0, 1);
        add(&files[rank], 901, 16, NULL);
        save_file(&files[rank]);
    }
    assert_trace_has("1:1:1:1:1:100:901:5\n", "1:2:1:2:1:900:901:5\n");
}

Test(recording, gives_stored_mpi_calls_extraes_types_and_values)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    const int64_t test = 39, cancel = 40, send_init = 117, mprobe = 300, comm_split_type = 308;
    const int64_t calls[] = {test, cancel, send_init, mprobe, comm_split_type};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        add(&file, 10 + 10 * (int64_t)i, 15, NULL, calls[i]);
        add(&file, 15 + 10 * (int64_t)i, 16, NULL);
    }
    save_file(&file);
    assert_trace_has(":10:50000003:39\n", ":20:50000001:40\n", ":30:50000001:117\n",
                     ":40:50000001:190\n", ":50:50000003:194\n");
}

Test(recording, keeps_the_counts_of_very_many_regions_that_were_never_closed)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    for (int64_t i = 1; i <= 200000; i++) {
        add(&file, 10 * i, 2, "open");
        add(&file, 10 * i, 4, NULL, 11, 0, 0);
    }
    save_file(&file);
    /* The first has 10 ns before the second begins, and 1 ns after that has ended. */
    assert_trace_has("\n2:1:1:1:1:20:60000019:1:96100011:10:", ":2200000:60000019:0:96100011:1:");
}

Test(recording, lists_a_communicator_without_the_members_of_another_job)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    add(&file, 5, 17, NULL, 1, 2);
    add(&file, 5, 18, NULL, 77, 3, 0, -32766, 0, 1);
    save_file(&file);
    assert_trace_has(",1\nc:1:1:2:1:2\n");
}

Test(recording, passes_over_kinds_that_a_later_recorder_adds)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    add(&file, 5, 200, "new", 1, 2);
    add(&file, 9, 2, "solve");
    save_file(&file);
    assert_trace_has(":9:60000019:1\n");
}

Test(recording, refuses_a_call_of_a_routine_that_was_not_described)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    add(&file, 5, 3, NULL);
    add(&file, 9, 6, NULL, 0, 5);
    save_file(&file);
    assert_fails(merge(&error), "1.thread: the record at byte 259 is damaged");
    cr_assert_not(g_file_test(fixture_path("t.prv"), G_FILE_TEST_EXISTS));
}

Test(recording, can_end_a_thread_where_its_file_is_damaged)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    add(&file, 2, 15, NULL, 1);
    add(&file, 4, 16, NULL);
    add(&file, 9, 6, NULL, 0, 5);
    save_file(&file);
    assert_fails(merge(&error), "--skip-bad-records");
    fixture_job()->skip_bad_records = true;
    assert_trace_has(":4:50000001:0\n");
}

Test(recording, refuses_a_file_that_is_cut_short_or_too_new)
{
    ThreadFile file = begin_file("a", 1, 0, 0);
    file.header.written_bytes = 100;
    save_file(&file);
    assert_fails(merge(&error), "1.thread: the file is cut short");
    file = begin_file("a", 1, 0, 0);
    file.header.version = 2;
    save_file(&file);
    assert_fails(merge(&error), "format 2 needs a newer prvroof");
}
