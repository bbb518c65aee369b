#include "base/gzip.h"
#include "base/output.h"
#include "fixture.h"

#include <inttypes.h>

#define HEADER "#Paraver (01/01/26 at 00:00):100_ns:1(4):1:2(2:1,1:1),0\n"

static Trace *load_all(Job *job, const char *path, GError **error)
{
    g_autoptr(Trace) trace = trace_open(job, path, error);
    if (!trace)
        return NULL;
    trace->wants.states = trace->wants.messages = true;
    trace_want_types(trace, INT64_MIN, INT64_MAX);
    return trace_load(trace, error) ? g_steal_pointer(&trace) : NULL;
}

/* The loaded records as a trace's lines: each thread's states, its events, and last the messages.
 */
static char *describe(const Trace *trace)
{
    GString *text = g_string_new(NULL);
    char name[THREAD_NAME_BYTES], other[THREAD_NAME_BYTES];
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        const Thread *thread = &trace->threads[i];
        *header_print_thread(trace->header, name, i, ':') = '\0';
        for (size_t j = 0; j < thread->states.count; j++) {
            const State *state = &thread->states.at[j];
            g_string_append_printf(text, "1:%u:%s:%" PRId64 ":%" PRId64 ":%u\n", state->cpu, name,
                                   state->begin_ns, state->end_ns, state->state);
        }
        for (size_t j = 0; j < thread->lines.count; j++) {
            const EventLine *line = &thread->lines.at[j];
            g_string_append_printf(text, "2:%u:%s:%" PRId64, (unsigned)line->cpu, name,
                                   line->time_ns);
            for (size_t k = line->first_event; k < line[1].first_event; k++)
                g_string_append_printf(
                    text, ":%" PRId64 ":%" PRId64,
                    g_array_index(trace->slot_types, int64_t, thread->events.at[k].slot),
                    event_value(thread, thread->events.at[k]));
            g_string_append_c(text, '\n');
        }
    }
    for (size_t i = 0; i < trace->messages.count; i++) {
        const Message *m = &trace->messages.at[i];
        *header_print_thread(trace->header, name, m->sender, ':') = '\0';
        *header_print_thread(trace->header, other, m->receiver, ':') = '\0';
        g_string_append_printf(text,
                               "3:%u:%s:%" PRId64 ":%" PRId64 ":%u:%s:%" PRId64 ":%" PRId64
                               ":%" PRId64 ":%" PRId64 "\n",
                               m->sender_cpu, name, m->logical_send_ns, m->physical_send_ns,
                               m->receiver_cpu, other, m->logical_receive_ns,
                               m->physical_receive_ns, m->size, m->tag);
    }
    return g_string_free(text, FALSE);
}

static void assert_loads_as(const char *prv, const char *expected)
{
    g_autoptr(Trace) trace = NULL;
    assert_ok(trace = load_all(fixture_job(), fixture_file("t.prv", prv), &error));
    g_autofree char *text = describe(trace);
    cr_assert_str_eq(text, expected);
}

static int64_t random_digits(GRand *random)
{
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    return (int64_t)(bits >> g_rand_int_range(random, 0, 64));
}

/* In the order that `describe` gives. */
static GString *random_records(GRand *random)
{
    static const char *const threads[] = {"1:1:1", "1:1:2", "1:2:1"};
    GString *text = g_string_new(NULL);
    for (int thread = 0; thread < 3; thread++) {
        for (int64_t time = 0; time < 1LL << 62; time += time / 8 + g_rand_int_range(random, 0, 3))
            g_string_append_printf(text, "1:%d:%s:%" PRId64 ":%" PRId64 ":%d\n", thread,
                                   threads[thread], time, time + 5,
                                   g_rand_int_range(random, 0, 20));
        for (int time = 0; time < 300; time += g_rand_int_range(random, 0, 3)) {
            g_string_append_printf(text, "2:%d:%s:%d", thread, threads[thread], time);
            for (int n = g_rand_int_range(random, 1, time % 50 ? 12 : 400); n > 0; n--)
                g_string_append_printf(text, ":%d:%" PRId64, 7 << g_rand_int_range(random, 0, 28),
                                       random_digits(random));
            g_string_append_c(text, '\n');
        }
    }
    for (int i = 0; i < 100; i++)
        g_string_append_printf(text, "3:1:1:1:2:%d:%d:3:1:2:1:%d:%d:%" PRId64 ":%d\n", 900 - i, i,
                               2 * i, 3 * i, random_digits(random), i - 1);
    return text;
}

Test(load, reads_back_what_was_written_however_the_work_is_split)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 40; round++) {
        g_autoptr(Job) job = job_new(g_rand_int_range(random, 1, 5), round % 5 ? 0 : 1 << 20);
        job->block_bytes = (size_t)g_rand_int_range(random, 20, 64)
                           << g_rand_int_range(random, 0, 10);
        job->vector =
            vector_supported(round % VECTOR_PATH_COUNT) ? round % VECTOR_PATH_COUNT : VECTOR_PLAIN;
        g_autoptr(GString) records = random_records(random);
        g_autoptr(GString) file = g_string_append(g_string_new(HEADER), records->str);
        const char *path = fixture_path(round % 3 ? "t.prv" : "t.prv.gz");
        g_autoptr(Trace) trace = NULL;
        assert_ok(output_save(job, path, file, &error) && (trace = load_all(job, path, &error)));
        g_autofree char *text = describe(trace);
        cr_assert(strcmp(text, records->str) == 0, "round %d differs", round);
    }
}

/* Few sequences of types, which differ only in the middle, with values of every length. */
Test(load, keeps_the_wanted_events_of_lines_that_look_alike)
{
    static const int64_t types[] = {2, 12, 102, 42000002, 42000003, 142000002, 5000000002};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GString) prv = g_string_new(HEADER), expected = g_string_new(NULL);
    for (int line = 0; line < 4000; line++) {
        g_string_append_printf(prv, "2:%d:1:1:1:%d", line / 3 % 2, line / 2);
        g_string_append_printf(expected, "2:%d:1:1:1:%d", line / 3 % 2, line / 2);
        int count = 1 + line / 100, odd_one = g_rand_int_range(random, 0, 20 * count);
        for (int i = 0; i < count; i++) {
            int64_t type = types[i == odd_one ? line % 7 : (i * i + count) % 5];
            int64_t value = (random_digits(random) & INT64_MAX) >> (line % 4 ? 40 : 0);
            g_string_append_printf(prv, ":%" PRId64 ":%" PRId64, type, value);
            bool wanted = type == 12 || type >= 42000003;
            if (wanted || i == 0 || i == count - 1)
                g_string_append_printf(expected, ":%" PRId64 ":%" PRId64,
                                       wanted ? type : TRACE_OTHER_TYPE, value);
        }
        g_string_append_c(prv, '\n');
        g_string_append_c(expected, '\n');
    }
    for (VectorPath path = 0; path < VECTOR_PATH_COUNT; path++) {
        g_autoptr(Job) job = job_new(2, 0);
        job->block_bytes = 8000;
        job->vector = vector_supported(path) ? path : VECTOR_PLAIN;
        g_autoptr(Trace) trace = trace_open(job, fixture_file("t.prv", prv->str), NULL);
        trace_want_line_ends(trace);
        trace_want_type(trace, 12);
        trace_want_types(trace, 42000003, INT64_MAX);
        assert_ok(trace_load(trace, &error));
        g_autofree char *text = describe(trace);
        cr_assert(strcmp(text, expected->str) == 0, "%s differs", vector_name(path));
    }
}

/* Ten states a member, but the fourth member ends within a line. `starts` gets their offsets. */
static GString *states_in_members(size_t starts[10])
{
    GString *file = g_string_new(HEADER);
    gzip_compress(file);
    for (int member = 0; member < 10; member++) {
        g_autoptr(GString) text = g_string_new(member == 4 ? "\n" : "");
        for (int i = 0; i < 10; i++)
            g_string_append_printf(text, "1:1:1:1:1:%d:100:1\n", 10 * member + i);
        gzip_compress(g_string_truncate(text, text->len - (member == 3)));
        starts[member] = file->len;
        g_string_append_len(file, text->str, (gssize)text->len);
    }
    return file;
}

static Trace *load_bytes(const GString *file, GError **error)
{
    const char *path = fixture_path("t.prv.gz");
    cr_assert(g_file_set_contents(path, file->str, (gssize)file->len, NULL));
    return load_all(fixture_job(), path, error);
}

Test(load, reads_our_gzip_members_apart_and_checks_each)
{
    size_t starts[10], member_bytes, text_bytes;
    g_autoptr(GString) file = states_in_members(starts);
    cr_assert(gzip_read_sizes(file->str + starts[7], &member_bytes, &text_bytes));
    cr_assert(member_bytes == starts[8] - starts[7] && text_bytes == 190);
    cr_assert(!gzip_read_sizes(file->str + starts[3], &member_bytes, &text_bytes));
    g_autoptr(Trace) trace = NULL;
    assert_ok(trace = load_bytes(file, &error));
    cr_assert_eq(trace->threads[0].states.count, 100);

    /* The checksum; the member's size; the text's size. */
    const size_t places[] = {starts[8] - 8, starts[7] + 16, starts[7] + 20};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        file->str[places[i]] ^= 1;
        assert_fails(load_bytes(file, &error), "t.prv.gz:72: the gzip data is damaged");
        file->str[places[i]] ^= 1;
    }
    file->str[places[0]] ^= 1;
    fixture_job()->skip_bad_records = true;
    g_autoptr(Trace) without_member = load_bytes(file, NULL);
    cr_assert_eq(without_member->threads[0].states.count, 90);
    fixture_job()->skip_bad_records = false;
    file->str[places[0]] ^= 1;
    g_string_truncate(file, starts[8] - 2);
    assert_fails(load_bytes(file, &error), "t.prv.gz:82: the gzip data is truncated");
}

Test(load, takes_the_forms_that_real_files_have)
{
    assert_loads_as(
        "\xef\xbb\xbf#Paraver (01/01/26 at 00:00):0000009_ns:0:1:1(1:1)\r\n\r\n# a\r\n"
        "1:0:1:1:1:9:4:1 \r\n\n#b\n4:0:1:1:1:5:1:2:3\n2:0:1:1:1:50:0:18446744073709551615:0:-7",
        "1:0:1:1:1:9:4:1\n2:0:1:1:1:50:0:-1:0:-7\n");
}

Test(load, turns_microseconds_into_nanoseconds)
{
    assert_loads_as("#Paraver (01/01/04 at 00:00):9:4:1:1(1:1),1\nc:1:1:1:-1\n1:1:1:1:1:2:3:1\n",
                    "1:1:1:1:1:2000:3000:1\n");
}

Test(load, sorts_a_threads_events_and_keeps_the_order_of_equal_times)
{
    assert_loads_as(
        HEADER "2:1:1:1:1:9:1:1\n2:1:1:1:1:3:2:5000000000:3:3\n2:1:1:1:1:9:4:4\n2:1:1:1:1:3:5:5\n",
        "2:1:1:1:1:3:2:5000000000:3:3\n2:1:1:1:1:3:5:5\n2:1:1:1:1:9:1:1\n2:1:1:1:1:9:4:4\n");
}

Test(load, stores_only_what_is_wanted)
{
    g_autoptr(Trace) trace =
        fixture_trace(HEADER "1:1:1:1:1:0:5:1\n1:1:1:1:1:5:9:3\n2:1:1:1:1:3:1:10:2:20\n"
                             "2:1:1:1:1:4:1:11\n3:1:1:1:1:1:1:1:1:2:1:1:70:8:0\n",
                      NULL);
    trace->wants.running_states = true;
    trace_want_type(trace, 2);
    assert_ok(trace_load(trace, &error));
    g_autofree char *text = describe(trace);
    cr_assert_str_eq(text, "1:1:1:1:1:0:5:1\n2:1:1:1:1:3:2:20\n");
    cr_assert(trace_has_type(trace, 1) && !trace_has_type(trace, 3));
    cr_assert_eq(trace->last_ns, 70);
}

Test(load, names_the_line_and_the_cause_of_a_bad_record)
{
    static const char *const cases[][2] = {
        {"1:1:1:1:1:0:5", "t.prv:3: a state has 8 fields, but this one has 7"},
        {"2:1:1:1:1:5:7", "t.prv:3: an event type has no value"},
        {"2:1:1:1:1:5:7:1x", "t.prv:3: field 8, '1x', is not a whole number"},
        {"2:1:1:1:1:5::1", "t.prv:3: field 7, '', is empty"},
        {"2:1:1:1:1:5:7:18446744073709551616", "does not fit in 64 bits"},
        {"2:1:1:2:2:5:7:1", "t.prv:3: thread 1.2.2 is not in the header"},
        {"3:1:1:1:1:1:1:1:2:1:1:1:1:8:0", "t.prv:3: thread 2.1.1 is not in the header"},
        {"2:1:1:1:1:-5:7:1", "t.prv:3: a time is negative"},
        {"12:1:1:1:1:5:7:1", "t.prv:3: unknown kind of record"},
        {"2:1:1", "t.prv:3: the record stops before its time"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *prv =
            g_strconcat(HEADER "1:1:1:1:1:0:5:1\n", cases[i][0], "\n9:9\n", NULL);
        assert_fails(load_all(fixture_job(), fixture_file("t.prv", prv), &error), cases[i][1]);
    }
}

Test(load, reports_the_first_fault_whatever_the_workers)
{
    g_autoptr(GString) prv = g_string_new(HEADER);
    for (int line = 2; line < 3000; line++)
        g_string_append(prv, line < 1234 ? "1:1:1:1:1:0:5:1\n" : "1:1:1:1:1:0:5:?\n");
    g_autoptr(Job) job = job_new(4, 0);
    job->block_bytes = 100;
    assert_fails(load_all(job, fixture_file("t.prv", prv->str), &error), "t.prv:1234: ");
    job->skip_bad_records = true;
    g_autoptr(Trace) trace = load_all(job, fixture_path("t.prv"), NULL);
    cr_assert_eq(trace->threads[0].states.count, 1232);
}
