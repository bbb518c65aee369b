#include "report/long_table.h"

#include "base/escape.h"
#include "report/changes.h"

enum {
    BLOCK_REGIONS = 128
};

/* How a document whose last member is a list of regions ends. */
static const char json_ending[] = "\n  ]\n}\n";

typedef struct {
    const Roofline *roofline;
    Format format;
    size_t heading_bytes; /* of the CSV, with the total's row */
} Blocks;

/* The first block goes with the heading, so block 0 here is the second. */
static void format_block(GString *text, size_t number, void *data)
{
    const Blocks *blocks = data;
    Roofline rest = *blocks->roofline;
    rest.regions.at += (number + 1) * BLOCK_REGIONS;
    rest.regions.count -= (number + 1) * BLOCK_REGIONS;
    g_autoptr(Table) table = changes_regions(NULL, &rest, BLOCK_REGIONS);
    g_autoptr(GString) whole = g_string_new(NULL);
    if (blocks->format == FORMAT_CSV) {
        table_write_csv(table, whole);
        g_string_append(text, whole->str + blocks->heading_bytes);
        return;
    }
    json_t *rows = table_to_json(table);
    json_array_remove(rows, 0);
    g_autoptr(json_t) document = json_pack("{s:o}", "regions", rows);
    escape_json_dump(whole, document);
    g_string_truncate(whole, whole->len - strlen(json_ending));
    g_string_append(g_string_append_c(text, ','), strchr(whole->str, '[') + 1);
}

static void write_start(const Findings *findings, const Comparison *comparison, Format format,
                        size_t regions_max, GString *out)
{
    if (format == FORMAT_CSV) {
        g_autoptr(Table) table = changes_regions(comparison, findings->roofline, regions_max);
        table_write_csv(table, out);
    } else {
        g_autoptr(json_t) document = report_json(findings, comparison, regions_max, SIZE_MAX);
        escape_json_dump(out, document);
    }
}

bool long_table_write(const Findings *findings, const Comparison *comparison, Format format,
                      Output *output, GError **error)
{
    const Roofline *roofline = findings->roofline;
    /* A comparison mixes in the regions that only the baseline has, so it is made at once. */
    size_t count = comparison ? 0 : (MAX(roofline->regions.count, 1) - 1) / BLOCK_REGIONS;
    g_autoptr(GString) start = g_string_new(NULL), heading = g_string_new(NULL);
    write_start(findings, comparison, format, count ? BLOCK_REGIONS : SIZE_MAX, start);
    const char *ending = format == FORMAT_JSON && count ? json_ending : "";
    if (format == FORMAT_CSV)
        write_start(findings, NULL, format, 0, heading);
    Blocks blocks = {roofline, format, heading->len};
    return output_write(output, start->str, start->len - strlen(ending), error) &&
           output_write_blocks(output, count, format_block, &blocks, error) &&
           output_write(output, ending, strlen(ending), error);
}
