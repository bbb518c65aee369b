#include "report/report_html.h"

#include "fixture.h"

static char *write_page(const char *records)
{
    g_autofree char *prv =
        g_strconcat("#Paraver (01/01/2025 at 00:00):100_ns:0:1:2(1:0,1:0)\n", records, NULL);
    g_autoptr(Trace) trace =
        fixture_trace(prv, "EVENT_TYPE\n0 60000019 User function\nVALUES\n1 sum<int>\n");
    GString *page = g_string_new(NULL);
    RooflineOptions options = {0};
    assert_ok(roofline_want(trace, &options, &error) && findings_want(trace, &error) &&
              report_html_want(trace, &options, &error) && trace_load(trace, &error));
    g_autoptr(Roofline) roofline = roofline_new(trace, &options, NULL, NULL);
    cr_assert(roofline);
    g_autoptr(Findings) findings = findings_new(roofline, &options);
    assert_ok(report_html(findings, NULL, &options, "", page, &error));
    return g_string_free(page, FALSE);
}

Test(report_html, has_the_efficiencies_and_the_profile)
{
    g_autofree char *page =
        write_page("1:0:1:1:1:0:100:1\n1:0:1:2:1:0:50:1\n2:0:1:1:1:20:60000019:1\n");
    cr_assert(strstr(page, "Load balance, 75.0%"), "%s", page);
    cr_assert(strstr(page, "<td>sum&lt;int&gt;</td>"), "%s", page);
}

Test(report_html, says_why_a_section_is_missing)
{
    g_autofree char *page = write_page("1:0:1:1:1:0:100:5\n");
    cr_assert(strstr(page, "no time in state 1"), "%s", page);
    cr_assert(strstr(page, "no user functions"), "%s", page);
}
