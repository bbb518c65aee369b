/* A .prv, a .pcf and a .row, separated by form feeds, through the roofline and all its outputs. */
#include "analysis/study.h"
#include "harness.h"
#include "label/label.h"
#include "label/names.h"
#include "report/findings_text.h"
#include "report/listing.h"
#include "report/report.h"
#include "report/report_html.h"
#include "report/report_plot.h"

static void write_results(const Roofline *roofline, const RooflineOptions *options)
{
    g_autoptr(Findings) findings = findings_new(roofline, options);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Facts) facts = report_facts(findings, options);
    g_autoptr(Table) table = report_top_regions(roofline, SIZE_MAX);
    g_autoptr(Points) points = points_new(roofline, false);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Output) nowhere = output_open(roofline->trace->job, "/dev/null", NULL);
    table_write_text(table, SIZE_MAX, text);
    findings_write_text(findings, text);
    json_decref(report_json(findings, NULL, SIZE_MAX, SIZE_MAX));
    /* The plot takes longer than all the rest. */
    if (text->len % 8 == 0 && !report_plot(findings, NULL, PLOT_KIND_COUNT, text, NULL))
        g_string_truncate(text, 0);
    if (!listing_write(roofline, nowhere, NULL) ||
        !report_html(findings, NULL, options, "", text, NULL))
        abort();
    /* A trace may have its own use for a label's type. */
    if (label_check_types(roofline, NULL) &&
        !label_save(points, "out.prv", LABEL_NAMED_BY_USER, written, NULL))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"t.prv", "t.pcf", "t.row"};
    g_autoptr(Job) job = job_new(1, 0);
    job->block_bytes = 64 + size % 512;
    job->skip_bad_records = size % 2;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const uint8_t *end = memchr(data, '\f', size);
        size_t length = end ? (size_t)(end - data) : size;
        harness_file(names[i], data, length);
        data += length + (end != NULL);
        size -= length + (end != NULL);
    }
    RooflineOptions options = {0};
    g_autoptr(Study) study = study_open(job, "t.prv", &options, NULL);
    /* Larger headers are legal, and only slow the search. */
    if (study && study->trace->header->thread_count < 1000 &&
        report_html_want(study->trace, &options, NULL) && findings_want(study->trace, NULL) &&
        study_analyse(study, &options, NULL))
        write_results(study->roofline, &options);
    return 0;
}
