#include "base/output.h"
#include "base/escape.h"
#include "fixture.h"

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

Test(output, reports_a_full_disk)
{
    g_autoptr(GString) text = g_string_new("text");
    assert_fails(output_save(fixture_job(), "/dev/full", text, &error), "No space left");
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
