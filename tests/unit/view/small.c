#include "view/small.h"

#include "view/histogram.h"
#include "view/timeline.h"

Trace *small_open(void)
{
    /* tests/unit/view/small.c, from the folder in which the tests are built and run. */
    g_autofree char *folder = g_path_get_dirname(__FILE__);
    g_autofree char *path = g_build_filename(folder, "../../data/view/small.prv", NULL);
    Trace *trace = NULL;
    assert_ok(trace = trace_open(fixture_job(), path, &error));
    return trace;
}

static bool write_view(const View *view, const char *path, GError **error)
{
    if (!view->histogram)
        return timeline_write(view, fixture_job(), path, (TimelineStyle){0}, error);
    g_autoptr(Histogram) histogram = histogram_compute(view, error);
    return histogram &&
           histogram_write(histogram, fixture_job(), path, (HistogramStyle){.decimals = 2}, error);
}

char *small_run(const char *cfg, GError **error)
{
    g_autoptr(Trace) trace = small_open();
    Preferences preferences = preferences_default();
    g_autoptr(View) view =
        view_open(fixture_file("v.cfg", cfg), trace, &preferences, NULL, VIEW_RESULT, error);
    const char *path = fixture_path("out");
    char *text = NULL;
    bool ok = view && trace_load(trace, error) && view_prepare(view, error) &&
              write_view(view, path, error) && g_file_get_contents(path, &text, NULL, error);
    return ok ? text : NULL;
}

void assert_steps(const char *cfg, const char *object, const char *expected)
{
    g_autofree char *text = NULL;
    assert_ok(text = small_run(cfg, &error));
    g_autoptr(GString) steps = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        if (strcmp(cells[0], object) != 0)
            continue;
        if (strchr(expected, '='))
            g_string_append_printf(steps, "%g=", g_ascii_strtod(cells[1], NULL));
        g_string_append_printf(steps, "%g ", g_ascii_strtod(cells[3], NULL));
    }
    cr_expect(strcmp(g_strchomp(steps->str), expected) == 0, "%sgives %s, not %s", cfg, steps->str,
              expected);
}

void assert_text(const char *cfg, const char *expected)
{
    g_autofree char *text = NULL;
    assert_ok(text = small_run(cfg, &error));
    cr_expect(strstr(text, expected), "%sgives\n%swithout\n%s", cfg, text, expected);
}
