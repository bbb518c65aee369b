#include "web/site.h"
#include "base/escape.h"
#include "fixture.h"

/* Four bursts of 1000 ns, at 1, 2, 3 and 0 GFLOP/s; each moves 8000 bytes. */
#define RECORDS                                                                                    \
    "#Paraver (01/01/2026 at 12:00):4000_ns:1(1):1:1(1:1)\n"                                       \
    "2:1:1:1:1:0:1:0:2:0\n2:1:1:1:1:1000:1:1000:2:1000\n2:1:1:1:1:2000:1:2000:2:1000\n"            \
    "2:1:1:1:1:3000:1:3000:2:1000\n2:1:1:1:1:4000:1:0:2:1000\n"

static Site site;
static RooflineOptions options;

static void ignore_file(const char *path G_GNUC_UNUSED, bool opens G_GNUC_UNUSED)
{
}

static void open_site(void)
{
    fixture_file("t.pcf", "EVENT_TYPE\n7 1 PAPI_DP_OPS\n7 2 PAPI_LST_INS\n");
    /* Rounding leaves a gap between the first two rows; the window is 0 in the third burst. */
    options.window_csv =
        (char *)fixture_file("w.csv", "#0:CSV:RUNAPP:t.prv:Microseconds:window_in_code_mode:1:7\n"
                                      "1.1.1\t0\t0.99\t7\n1.1.1\t1\t1\t7\n1.1.1\t3\t1\t7\n");
    SessionSettings settings = {&options, .on_file = ignore_file};
    Session *session = session_open(fixture_job(), fixture_file("t.prv", RECORDS), &settings, NULL);
    cr_assert(session);
    assert_ok(site_init(&site, session, &error));
}

static void close_site(void)
{
    session_free(site.session);
}

TestSuite(site, .init = open_site, .fini = close_site);

/* `target` follows the token: "api/plot?a=1&b=2". The document is NULL unless the reply is one. */
static unsigned ask(const char *method, const char *host, const char *target, json_t **document)
{
    g_auto(GStrv) parts = g_strsplit_set(target, "?&=", -1);
    g_autofree char *path = g_strconcat("/", site.token, "/", parts[0], NULL);
    g_autoptr(Query) query = query_new();
    for (unsigned i = 1; i + 1 < g_strv_length(parts); i += 2)
        g_hash_table_insert(query, g_strdup(parts[i]), g_strdup(parts[i + 1]));
    HttpReply reply = site_answer(&site, &(HttpRequest){method, path, host, query});
    if (document)
        *document = json_loads(reply.body->str, 0, NULL);
    g_string_free(reply.body, TRUE);
    return reply.status;
}

/* The number at a path such as "cloud.shown.points". */
static double number_of(const char *target, const char *path)
{
    g_autoptr(json_t) document = NULL;
    cr_assert_eq(ask("GET", "localhost", target, &document), 200, "%s", target);
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    json_t *value = document;
    for (char **key = keys; *key; key++)
        value = json_object_get(value, *key);
    cr_assert(json_is_number(value), "%s has no %s", target, path);
    return json_number_value(value);
}

Test(site, answers_only_to_this_computers_names)
{
    const char *local[] = {"127.0.0.1:80", "LocalHost:8080", "localhost", "[::1]:1"};
    const char *foreign[] = {NULL, "", "localhost.example.org", "127.0.0.1.example.org:80",
                             "localhost:80@example.org"};
    for (size_t i = 0; i < G_N_ELEMENTS(local); i++)
        cr_assert_eq(ask("GET", local[i], "api/setup", NULL), 200, "%s", local[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        cr_assert_eq(ask("GET", foreign[i], "api/setup", NULL), 403, "case %zu", i);
}

Test(site, takes_no_path_from_a_request)
{
    g_autofree char *machine = g_strconcat("api/plot?machine=", options.window_csv, NULL);
    cr_assert_eq(ask("GET", "localhost", machine, NULL), 400);
    cr_assert_eq(ask("GET", "localhost", "../t.prv", NULL), 404);
    cr_assert_eq(ask("POST", "localhost", "api/send?window=../carm_ai", NULL), 400);
    cr_assert_eq(number_of("api/plot?roofs=no&window-csv=no&window=no", "report.total.bursts"), 3);
}

Test(site, writes_only_on_post)
{
    cr_assert_eq(ask("GET", "localhost", "api/label", NULL), 405);
    cr_assert_not(g_file_test(fixture_path("t.carm.prv"), G_FILE_TEST_EXISTS));
    cr_assert_eq(ask("POST", "localhost", "api/label", NULL), 200);
    cr_assert(g_file_test(fixture_path("t.carm.prv"), G_FILE_TEST_EXISTS));
    cr_assert_eq(ask("POST", "localhost", "api/send?window=carm_selection&box=5,6,5,6", NULL), 400);
    cr_assert_not(g_file_test(fixture_path("carm_selection.csv"), G_FILE_TEST_EXISTS));
}

Test(site, refuses_bad_arguments_and_goes_on)
{
    const char *targets[] = {"api/plot?view=1,0,0,1", "api/plot?view=nan,1,0,1", "api/plot?width=0",
                             "api/plot?by=cluster",   "api/plot?region=x",       "api/point?down=2",
                             "api/timeline?span=5,5", "api/plot?bunch=-1"};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        cr_assert_eq(ask("GET", "localhost", targets[i], NULL), 400, "%s", targets[i]);
    cr_assert_eq(number_of("api/timeline?columns=8", "columns"), 8);
}

Test(site, refuses_a_filter_of_no_threads)
{
    cr_assert_eq(ask("GET", "localhost", "api/timeline?threads=,&colour=thread", NULL), 400);
    cr_assert_eq(ask("GET", "localhost", "api/point?threads=,&down=1", NULL), 400);
}

Test(site, accounts_for_every_point)
{
    const char *target = "api/plot?unmasked=1&view=-2,0,-0.1,0.4";
    cr_assert_eq(number_of(target, "cloud.shown.points"), 2);
    cr_assert_eq(number_of(target, "cloud.outside.points"), 1);
    cr_assert_eq(number_of(target, "cloud.no_work.time_ns"), 1000);
}

Test(site, the_timeline_fills_the_columns_of_long_bursts_and_no_others)
{
    /* Column 10 is half in the first burst and half in the second; 21 to 30 are masked. */
    g_autoptr(json_t) document = NULL;
    cr_assert_eq(ask("GET", "localhost", "api/timeline?columns=42", &document), 200);
    const json_t *text = json_object_get(document, "pixels");
    size_t bytes;
    g_autofree uint8_t *pixels = g_base64_decode(json_string_value(text), &bytes);
    cr_assert_eq(bytes, 42 * 4);
    for (int column = 0; column < 42; column++) {
        int opacity = column == 31 ? 172 : column > 20 && column < 31 ? 0 : 255;
        cr_assert_leq(abs(pixels[4 * column + 3] - opacity), 1, "column %d", column);
    }
}

Test(site, accumulates_over_rounding_but_not_over_zeros)
{
    cr_assert_eq(number_of("api/point?bunch=0&at=1500", "point.bursts"), 2);
    cr_assert_eq(number_of("api/point?bunch=0&at=1500", "point.gflops"), 1.5);
    cr_assert_eq(number_of("api/point?bunch=0&at=3500", "point.bursts"), 1);
}

Test(site, weighs_a_cut_burst_by_its_overlap)
{
    const char *target = "api/point?begin=1750ns&near=-0.7,-0.5,0.2,0.4";
    cr_assert_eq(number_of(target, "point.time_ns"), 250);
    cr_assert_eq(number_of(target, "point.gflops"), 2);
}
