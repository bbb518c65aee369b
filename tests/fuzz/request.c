/*
 * The input as a request to the page's server. Its lines are the path, the Host and the arguments;
 * an argument's first byte picks its name. A line that is one byte picks a usual text.
 */
#include "base/paths.h"
#include "harness.h"
#include "web/site.h"

static const char *const paths[] = {"api/plot",  "api/timeline", "api/point", "api/findings",
                                    "api/pop",   "api/setup",    "api/sync",  "api/send",
                                    "api/label", "main.js"};
static const char *const hosts[] = {"localhost", "127.0.0.1:1"};
static const char *const names[] = {"isa",
                                    "precision",
                                    "roof-threads",
                                    "load-store",
                                    "interleaved",
                                    "dram-bytes",
                                    "fp-instruction",
                                    "roof-date",
                                    "whole-machine",
                                    "begin",
                                    "end",
                                    "threads",
                                    "min-duration",
                                    "only-isa",
                                    "only-precision",
                                    "min-value",
                                    "all-states",
                                    "by",
                                    "machine",
                                    "b.machine",
                                    "b.isa",
                                    "b.load-store",
                                    "unmasked",
                                    "bunch",
                                    "colour",
                                    "view",
                                    "box",
                                    "region",
                                    "columns",
                                    "rows",
                                    "span",
                                    "plot",
                                    "width",
                                    "height",
                                    "title",
                                    "font-size",
                                    "ticks",
                                    "points",
                                    "down",
                                    "near",
                                    "id",
                                    "at",
                                    "window",
                                    "selection"};
static const char *const values[] = {"0",
                                     "1",
                                     "3",
                                     "300ms",
                                     "1s",
                                     "1.1.2",
                                     "dp",
                                     "avx2",
                                     "2:1",
                                     "-2,0,-1,2",
                                     "0,1e9",
                                     "2e8",
                                     "window",
                                     "thread",
                                     "region",
                                     "distance",
                                     "time",
                                     "precision",
                                     "carm_selection",
                                     "instructions",
                                     "0@1000000",
                                     "carm_roofs",
                                     "amd-epyc-zen4-vm"};

#define TEXT_OF(line, usual)                                                                       \
    (strlen(line) == 1 ? (usual)[(uint8_t)(line)[0] % G_N_ELEMENTS(usual)] : (line))

static Site site;

static void ignore_file(const char *path G_GNUC_UNUSED, bool opens G_GNUC_UNUSED)
{
}

static void copy_example(const char *name)
{
    g_autofree char *folder = paths_data("examples"), *text = NULL;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    size_t size;
    if (!g_file_get_contents(path, &text, &size, NULL))
        abort();
    harness_file(name, text, size);
}

/* The leak checker does not look into the pool, so what the pool points to must be freed. */
static void close_site(void)
{
    Job *job = site.session->job;
    session_free(site.session);
    job_free(job);
}

static void open_site(void)
{
    static const char window[] = "#1:CSV:RUNAPP:t:Seconds:window_in_code_mode:0:2\n"
                                 "1.1.1\t0\t0.5\t2\n1.1.1\t0.7\t2\t-1\n";
    static RooflineOptions options = {.roofs = "amd-epyc-zen4-vm", .window_csv = "w.csv"};
    harness_file(options.window_csv, window, strlen(window));
    copy_example("kernels.prv");
    copy_example("kernels.pcf");
    SessionSettings settings = {&options, .on_file = ignore_file};
    Session *session = session_open(job_new(1, 1 << 30), "kernels.prv", &settings, NULL);
    if (!session || !site_init(&site, session, NULL) || atexit(close_site) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!site.session)
        open_site();
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    if (g_strv_length(lines) < 2)
        return 0;
    g_autoptr(Query) query = query_new();
    for (char **line = lines + 2; *line && **line; line++)
        g_hash_table_insert(query, g_strdup(names[(uint8_t)(*line)[0] % G_N_ELEMENTS(names)]),
                            g_strdup(TEXT_OF(*line + 1, values)));
    g_autofree char *path = g_strconcat("/", site.token, "/", TEXT_OF(lines[0], paths), NULL);
    bool writes = g_str_has_suffix(path, "/send") || g_str_has_suffix(path, "/label");
    HttpReply reply = site_answer(
        &site, &(HttpRequest){writes ? "POST" : "GET", path, TEXT_OF(lines[1], hosts), query});
    /* Every answer has a body, and none is cut short by text that is not UTF-8. */
    if (reply.body->len == 0 || !g_utf8_validate(reply.body->str, -1, NULL))
        abort();
    g_string_free(reply.body, TRUE);
    return 0;
}
