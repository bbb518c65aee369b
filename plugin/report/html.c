#include "report/html.h"

#include "base/escape.h"

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1b2433;background:#fff;max-width:84rem;"
    "margin:1.5rem auto;padding:0 1.5rem}\n"
    "h1{font-size:1.5rem}h2{font-size:1.15rem;margin:1.8rem 0 .6rem}h3{font-size:1rem;margin:0}\n"
    "h1,h2,h3,p,dd,.long{overflow-wrap:anywhere}p,dl,.finding{max-width:62rem}\n"
    "svg{display:block;max-width:100%;height:auto;margin:1rem 0}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.15rem 1rem;font-size:14px}\n"
    "dt,footer{color:#596577}dd{grid-column:2;margin:0}\n"
    "table{display:block;overflow-x:auto;border-collapse:collapse;font-size:14px;"
    "font-variant-numeric:tabular-nums;margin:.6rem 0}\n"
    "th,td{padding:.25rem .55rem;text-align:left;vertical-align:top;"
    "border-bottom:1px solid #e4e4e4}td{white-space:pre}td.long{white-space:pre-wrap;"
    "min-width:13rem}\n"
    "th{border-bottom-color:#1b2433;white-space:nowrap}.number{text-align:right}"
    "tr:hover td{background:#f4f6f9}\n"
    "summary{cursor:pointer;color:#2459c4}summary h2{display:inline-block;margin:.6rem 0}\n"
    ".folded:has(details:not([open])) :is(tr.rest,p){display:none}\n"
    ".notice{padding:.5rem .8rem;background:#fdf3d9;border-radius:6px}\n"
    ".finding{margin:.6rem 0;padding:.6rem .9rem;border:1px solid #dde2e9;border-radius:8px}"
    ".finding p{margin:.25rem 0}.finding progress{vertical-align:middle;accent-color:#c2410c}\n"
    "footer{margin-top:2rem;font-size:13px}\n";

static void html_element(GString *out, const char *tag, const char *text)
{
    g_string_append_printf(out, "<%s>", tag);
    escape_markup(out, text);
    g_string_append_printf(out, "</%s>\n", tag);
}

void html_begin(GString *out, const char *title)
{
    g_string_append(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    html_element(out, "title", title);
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
    html_element(out, "h1", title);
}

void html_heading(GString *out, const char *text)
{
    html_element(out, "h2", text);
}

void html_paragraph(GString *out, const char *text)
{
    html_element(out, "p", text);
}

void html_filters(GString *out, const RooflineOptions *options)
{
    RooflineOptions filters = options_of_kinds(options, OPTIONS_SCOPE | OPTIONS_FILTERS);
    g_autoptr(GString) text = g_string_new(NULL);
    options_write(&filters, text);
    if (text->len == 0)
        return;
    escape_markup(g_string_append(out, "<p class=\"notice\">This report is filtered:"), text->str);
    g_string_append(out, "</p>\n");
}

void html_finding(GString *out, const FindingText *text, double share)
{
    html_element(g_string_append(out, "<section class=\"finding\">\n"), "h3", text->title);
    g_string_append_printf(out, "<p><progress max=\"100\" value=\"%.0f\"></progress> ",
                           100 * share);
    html_element(out, "strong", text->cost);
    html_element(g_string_append(out, "</p>\n"), "p", text->evidence);
    escape_markup(g_string_append(out, "<p><strong>Next:</strong> "), text->next);
    g_string_append(out, "</p>\n</section>\n");
}

void html_table(GString *out, const Table *table, size_t unfolded, size_t rows_max)
{
    size_t rows = MIN(table_row_count(table), rows_max);
    g_string_append(out, "<div class=\"folded\">\n");
    table_write_folded_html(table, unfolded, rows_max, out);
    if (rows > unfolded)
        g_string_append_printf(out, "<details><summary>%zu more</summary></details>\n",
                               rows - unfolded);
    g_string_append(out, "</div>\n");
}

void html_begin_fold(GString *out, const char *heading)
{
    html_element(g_string_append(out, "<details><summary>"), "h2", heading);
    g_string_append(out, "</summary>\n");
}

void html_end_fold(GString *out)
{
    g_string_append(out, "</details>\n");
}

void html_end(GString *out)
{
    html_element(out, "footer", "Made by " PACKAGE_STRING);
    g_string_append(out, "</body>\n</html>\n");
}
