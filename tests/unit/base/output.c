#include "base/output.h"
#include "base/escape.h"
#include "fixture.h"

#include <fcntl.h>
#include <unistd.h>

static char *contents(const char *path)
{
    char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

Test(output, leaves_the_old_file_until_the_commit)
{
    const char *path = fixture_file("out", "old");
    Output *output;
    assert_ok((output = output_open(fixture_job(), path, &error)) &&
              output_write(output, "new", 3, &error));
    output_free(output);
    g_autofree char *text = contents(path);
    cr_assert_str_eq(text, "old");
    g_autoptr(GDir) listing = g_dir_open(fixture_path(""), 0, NULL);
    cr_assert(g_dir_read_name(listing) && !g_dir_read_name(listing));
}

Test(output, refuses_an_input_under_any_name)
{
    job_add_input(fixture_job(), fixture_file("in", "data"));
    cr_assert_eq(symlink("in", fixture_path("link")), 0);
    assert_fails(output_open(fixture_job(), fixture_path("link"), &error), "is an input");
}

Test(output, writes_through_a_link_to_a_new_file_and_refuses_a_loop)
{
    g_autoptr(GString) text = g_string_new("text");
    cr_assert_eq(symlink("scratch", fixture_path("link")), 0);
    assert_ok(output_save(fixture_job(), fixture_path("link"), text, &error));
    g_autofree char *saved = contents(fixture_path("scratch"));
    cr_assert_str_eq(saved, "text");
    cr_assert_eq(symlink("loop", fixture_path("loop")), 0);
    assert_fails(output_save(fixture_job(), fixture_path("loop"), text, &error), "Too many levels");
}

Test(output, reports_a_full_disk)
{
    g_autoptr(GString) text = g_string_new("text");
    assert_fails(output_save(fixture_job(), "/dev/full", text, &error), "No space left");
}

Test(output, takes_the_longest_name)
{
    g_autofree char *name = g_strnfill(NAME_MAX, 'n');
    g_autoptr(GString) text = g_string_new("text");
    assert_ok(output_save(fixture_job(), fixture_path(name), text, &error));
    g_autofree char *saved = contents(fixture_path(name));
    cr_assert_str_eq(saved, "text");
}

Test(output, refuses_a_longer_name_before_anything_is_written)
{
    g_autofree char *name = g_strnfill(NAME_MAX + 1, 'n');
    assert_fails(output_open(fixture_job(), fixture_path(name), &error), "name too long");
}

Test(output, without_text_is_still_gzip)
{
    g_autoptr(GString) text = g_string_new(NULL);
    assert_ok(output_save(fixture_job(), fixture_path("out.gz"), text, &error));
    g_autofree char *saved = contents(fixture_path("out.gz"));
    cr_assert(g_str_has_prefix(saved, "\x1f\x8b"));
}

Test(output, names_no_file_if_a_later_one_cannot_be_closed)
{
    cr_assert_eq(symlink("/dev/full", fixture_path("full.gz")), 0);
    g_autoptr(Output) first = output_open(fixture_job(), fixture_path("first"), NULL);
    g_autoptr(Output) second = output_open(fixture_job(), fixture_path("full.gz"), NULL);
    Output *both[] = {first, second};
    assert_fails(output_commit_all(both, 2, &error), "No space left");
    cr_assert_not(g_file_test(fixture_path("first"), G_FILE_TEST_EXISTS));
}

static void *count_bytes(void *file)
{
    size_t count = 0;
    char piece[512];
    for (ssize_t got; (got = read(*(int *)file, piece, sizeof piece)) > 0;)
        count += (size_t)got;
    return GSIZE_TO_POINTER(count);
}

Test(output, waits_for_a_pipe_that_does_not_block)
{
    int ends[2];
    cr_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0 &&
              dup2(ends[1], STDOUT_FILENO) >= 0 && close(ends[1]) == 0);
    GThread *reader = g_thread_new("reader", count_bytes, &ends[0]);
    g_autofree char *bytes = g_strnfill(1 << 20, 'x');
    g_autoptr(GString) text = g_string_new(bytes);
    assert_ok(output_save(fixture_job(), "-", text, &error));
    close(STDOUT_FILENO);
    cr_assert_eq(GPOINTER_TO_SIZE(g_thread_join(reader)), 1 << 20);
}

static void format_number(GString *text, size_t number, G_GNUC_UNUSED void *data)
{
    g_string_append_printf(text, "%zu ", number);
}

Test(output, writes_blocks_in_order)
{
    g_autoptr(GString) expected = g_string_new(NULL);
    for (size_t i = 0; i < 500; i++)
        format_number(expected, i, NULL);
    g_autoptr(Output) output = output_open(fixture_job(), fixture_path("out"), NULL);
    assert_ok(output_write_blocks(output, 500, format_number, NULL, &error) &&
              output_commit(output, &error));
    g_autofree char *text = contents(fixture_path("out"));
    cr_assert_str_eq(text, expected->str);
}

static void assert_escapes(void (*escape)(GString *, const char *), const char *text,
                           const char *expected)
{
    g_autoptr(GString) out = g_string_new(NULL);
    escape(out, text);
    cr_assert_str_eq(out->str, expected);
}

Test(escape, keeps_text_as_text)
{
    assert_escapes(escape_csv, "=cmd(\"x\",1)", "\"'=cmd(\"\"x\"\",1)\"");
    assert_escapes(escape_markup, "<b a=\"&\">\x1b", "&lt;b a=&quot;&amp;&quot;&gt; ");
    assert_escapes(escape_plain, "caf\xe9", "caf\xef\xbf\xbd");
    assert_escapes(escape_shell, "a b;$(c)", "'a b;$(c)'");
}
