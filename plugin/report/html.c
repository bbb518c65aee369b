#include "report/html.h"

#include "base/escape.h"

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:70rem;"
    "margin:2rem auto;padding:0 1rem}\n"
    "h1{font-size:1.5rem;overflow-wrap:anywhere}h2{font-size:1.15rem;margin-top:2.2rem}\n"
    "svg{display:block;max-width:100%;height:auto;margin:1rem 0}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.15rem 1rem}\n"
    "dt{color:#666}dd{grid-column:2;margin:0;overflow-wrap:anywhere}\n"
    "table{display:block;overflow-x:auto;border-collapse:collapse;font-size:14px;"
    "font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.25rem .6rem;text-align:left;white-space:pre;border-bottom:1px solid #e4e4e4}\n"
    "th{border-bottom-color:#1a1a1a}.number{text-align:right}tr:hover td{background:#f4f4f4}\n"
    "footer{margin-top:2rem;color:#666;font-size:13px}\n";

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

void html_end(GString *out)
{
    html_element(out, "footer", "Made by " PACKAGE_STRING);
    g_string_append(out, "</body>\n</html>\n");
}
