#include "report/plot_legend.h"

/* In sizes of the font. */
#define LINE_EMS 1.45
#define KEY_EMS 1.15
#define GAP_EMS 0.8
#define RAMP_EMS 9.0

enum {
    RAMP_STEPS = 24
};

typedef enum {
    ENTRY_TEXT,
    ENTRY_HEADING,
    ENTRY_KEY,
    ENTRY_RAMP,
} EntryKind;

typedef struct {
    EntryKind kind;
    char *text;
    SvgShape shape;
    int32_t fill, rim;
} Entry;

struct PlotLegend {
    GArray *entries;
    uint32_t ramp[RAMP_STEPS];
};

static void entry_clear(void *entry)
{
    g_free(((Entry *)entry)->text);
}

PlotLegend *plot_legend_new(void)
{
    PlotLegend *legend = g_new0(PlotLegend, 1);
    legend->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(legend->entries, entry_clear);
    return legend;
}

void plot_legend_free(PlotLegend *legend)
{
    g_array_unref(legend->entries);
    g_free(legend);
}

void plot_legend_add_heading(PlotLegend *legend, const char *text)
{
    g_array_append_vals(legend->entries, &(Entry){ENTRY_HEADING, g_strdup(text)}, 1);
}

void plot_legend_add_text(PlotLegend *legend, const char *text)
{
    g_array_append_vals(legend->entries, &(Entry){ENTRY_TEXT, g_strdup(text)}, 1);
}

void plot_legend_add_key(PlotLegend *legend, SvgShape shape, int32_t fill, int32_t rim,
                         const char *text)
{
    g_array_append_vals(legend->entries, &(Entry){ENTRY_KEY, g_strdup(text), shape, fill, rim}, 1);
}

void plot_legend_add_ramp(PlotLegend *legend, const uint32_t *colours, size_t count,
                          const char *low, const char *high)
{
    for (size_t step = 0; step < RAMP_STEPS; step++)
        legend->ramp[step] = colours[step * (count - 1) / (RAMP_STEPS - 1)];
    plot_legend_add_text(legend, low);
    g_array_append_vals(legend->entries, &(Entry){ENTRY_RAMP, g_strdup(high)}, 1);
}

bool plot_legend_has_key(const PlotLegend *legend, SvgShape shape, int32_t fill)
{
    for (unsigned i = 0; i < legend->entries->len; i++) {
        const Entry *entry = &g_array_index(legend->entries, Entry, i);
        if (entry->kind == ENTRY_KEY && entry->shape == shape && entry->fill == fill)
            return true;
    }
    return false;
}

static double key_ems(const Entry *entry)
{
    return entry->kind == ENTRY_KEY ? KEY_EMS : entry->kind == ENTRY_RAMP ? RAMP_EMS + GAP_EMS : 0;
}

static double entry_width(const Entry *entry, double font)
{
    return key_ems(entry) * font +
           svg_text_width(entry->text, entry->kind == ENTRY_HEADING ? SVG_BOLD * font : font);
}

/* From a heading to the next. */
static double group_width(const PlotLegend *legend, unsigned first, double font)
{
    const Entry *entries = (const Entry *)legend->entries->data;
    double width = entry_width(&entries[first], font);
    for (unsigned i = first + 1; i < legend->entries->len && entries[i].kind != ENTRY_HEADING; i++)
        width += GAP_EMS * font + entry_width(&entries[i], font);
    return width;
}

static void draw_entry(const PlotLegend *legend, const Entry *entry, double x, double base,
                       double font, double room, GString *out)
{
    if (entry->kind == ENTRY_KEY)
        svg_shape(out, entry->shape, x + 0.45 * font, base - 0.35 * font, 0.36 * font, entry->fill,
                  entry->rim, "");
    for (int step = 0; entry->kind == ENTRY_RAMP && step < RAMP_STEPS; step++) {
        g_autofree char *fill = g_strdup_printf("fill=\"#%06x\"", legend->ramp[step]);
        svg_rect(out, x + step * RAMP_EMS * font / RAMP_STEPS, base - 0.75 * font,
                 RAMP_EMS * font / RAMP_STEPS + 0.5, 0.8 * font, fill);
    }
    svg_text(out, x + key_ems(entry) * font, base, font * MIN(room / entry_width(entry, font), 1),
             entry->kind == ENTRY_HEADING ? "font-weight=\"bold\"" : "", entry->text);
}

double plot_legend_draw(const PlotLegend *legend, double left, double top, double width,
                        double font, GString *out)
{
    double x = 0, height = LINE_EMS * font;
    if (out)
        g_string_append(out, "<g class=\"legend\">\n");
    for (unsigned i = 0; i < legend->entries->len; i++) {
        const Entry *entry = &g_array_index(legend->entries, Entry, i);
        bool is_heading = entry->kind == ENTRY_HEADING;
        x += is_heading && x > 0 ? GAP_EMS * font : 0;
        if (x > 0 &&
            x + (is_heading ? group_width(legend, i, font) : entry_width(entry, font)) > width) {
            x = 0;
            height += LINE_EMS * font;
        }
        if (out)
            draw_entry(legend, entry, left + x, top + height - 0.4 * font, font, width, out);
        x += entry_width(entry, font) + GAP_EMS * font;
    }
    if (out)
        g_string_append(out, "</g>\n");
    return height;
}
