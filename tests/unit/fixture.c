#include "fixture.h"

#include <ftw.h>
#include <stdio.h>

static char *folder;
static Job *job;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *fixture_path(const char *name)
{
    if (!folder) {
        folder = g_dir_make_tmp("prvroof-test-XXXXXX", NULL);
        cr_assert_not_null(folder);
        atexit(remove_folder);
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_intern_string(path);
}

const char *fixture_file(const char *name, const char *text)
{
    FILE *file = fopen(fixture_path(name), "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    return fixture_path(name);
}

Job *fixture_job(void)
{
    if (!job)
        job = job_new(2, 0);
    return job;
}

Trace *fixture_trace(const char *prv, const char *pcf)
{
    Trace *trace;
    if (pcf)
        fixture_file("t.pcf", pcf);
    assert_ok(trace = trace_open(fixture_job(), fixture_file("t.prv", prv), &error));
    return trace;
}
