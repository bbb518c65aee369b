#include "web/paint.h"

#include "base/print.h"
#include "base/quantity.h"
#include "run/names.h"

/* A category with less of the time is left out of the legend. */
#define EXPLAINED_SHARE 0.0005

enum {
    NAME_CHARACTERS = 24,
    EXPLAINED_MAX = 8,
    /* Paraver's defaults for values beyond the ends of a gradient. */
    COLOUR_BELOW_GRADIENT = 0xcfcf44,
    COLOUR_ABOVE_GRADIENT = 0xff9218,
};

/* Each list of stops ends in 0. */
static const uint32_t sequence_stops[] = {0x3d1a6e, 0x34609d, 0x1f958b, 0x62c256, 0xe8c51c, 0};
static const uint32_t distance_stops[] = {0x1a8f6e, 0x9dbb3c, 0xf0a92a, 0xdc4a32, 0x6e1446, 0};
static const uint32_t paraver_stops[] = {0x00ff00, 0x0000ff, 0};

static const struct {
    const char *name, *title;
} colourings[COLOUR_BY_COUNT] = {
    {"cause", "Cause"},     {"region", "Region"},
    {"roof", "Roof above"}, {"distance", "Distance to the roof"},
    {"window", NULL},       {"time", "Time"},
    {"thread", "Thread"},   {"precision", "Main precision"},
    {"isa", "Main ISA"},    {"loads", "Loads, of loads and stores"},
};

const char *colour_by_name(ColourBy by)
{
    return colourings[by].name;
}

bool colour_by_is_possible(ColourBy by, const Roofline *roofline)
{
    switch (by) {
    case COLOUR_BY_CAUSE:
        return roofline_has_counts(roofline);
    case COLOUR_BY_ROOF:
    case COLOUR_BY_DISTANCE:
        return roofline_has_metric(roofline, METRIC_ROOF);
    case COLOUR_BY_WINDOW:
        return roofline->selection->window != NULL;
    case COLOUR_BY_PRECISION:
        return roofline->counters->tells_precision;
    case COLOUR_BY_ISA:
        return roofline->counters->isa_mask != 0;
    case COLOUR_BY_LOADS:
        return roofline->counters->tells_loads;
    default:
        return true;
    }
}

static ColourBy choose_colouring(const Store *store, const char *name)
{
    for (ColourBy by = 0; by < COLOUR_BY_COUNT; by++)
        if (g_strcmp0(name, colour_by_name(by)) == 0 && colour_by_is_possible(by, store->roofline))
            return by;
    double half_ns = store->roofline->total.time_ns / 2;
    return store->known_cause_ns > half_ns  ? COLOUR_BY_CAUSE
           : store->known_roof_ns > half_ns ? COLOUR_BY_ROOF
                                            : COLOUR_BY_REGION;
}

/* NULL for categories. */
static const uint32_t *ramp_stops(const Painter *painter)
{
    switch (painter->by) {
    case COLOUR_BY_DISTANCE:
        return distance_stops;
    case COLOUR_BY_WINDOW:
        return painter->store->roofline->selection->window->is_gradient ? paraver_stops : NULL;
    case COLOUR_BY_THREAD:
        return painter->threads->len > COLOURS_DISTINCT ? sequence_stops : NULL;
    case COLOUR_BY_TIME:
    case COLOUR_BY_LOADS:
        return sequence_stops;
    default:
        return NULL;
    }
}

static uint32_t ramp_colour(const uint32_t *stops, uint32_t step)
{
    static const uint32_t beyond[] = {COLOUR_BELOW_GRADIENT, COLOUR_ABOVE_GRADIENT,
                                      COLOUR_NO_VALUE};
    if (step >= RAMP_STEPS)
        return beyond[step - RAMP_STEPS];
    int last = 0;
    while (stops[last + 1])
        last++;
    double along = (double)step / (RAMP_STEPS - 1) * last;
    int stop = MIN((int)along, last - 1);
    return colour_between(stops[stop], stops[stop + 1], along - stop);
}

static uint32_t category_count(const Painter *painter)
{
    const size_t counts[COLOUR_BY_COUNT] = {
        [COLOUR_BY_CAUSE] = CAUSE_COUNT,
        [COLOUR_BY_REGION] = painter->store->region_keys.count,
        [COLOUR_BY_ROOF] = ROOF_CODE_COUNT,
        [COLOUR_BY_WINDOW] = painter->store->window_values.count,
        [COLOUR_BY_THREAD] = painter->threads->len,
        [COLOUR_BY_PRECISION] = PRECISION_COUNT + 1,
        [COLOUR_BY_ISA] = ISA_COUNT + 1,
    };
    return (uint32_t)counts[painter->by];
}

static const Code *code_of(const Painter *painter, uint32_t shade)
{
    return &metric_get(painter->by == COLOUR_BY_CAUSE ? METRIC_CAUSE : METRIC_ROOF)->codes[shade];
}

static uint32_t window_code_colour(const Window *window, double value)
{
    const LegendEntry *entry = window_find_legend(window, value);
    if (entry && entry->colour >= 0)
        return (uint32_t)entry->colour;
    return value == 0 ? COLOUR_NO_VALUE
                      : colour_nth((uint64_t)MIN(fabs(value - 1), 0x1p53) % COLOURS_DISTINCT);
}

static uint32_t category_colour(const Painter *painter, const Palette *palette, uint32_t shade)
{
    const Roofline *roofline = painter->store->roofline;
    switch (painter->by) {
    case COLOUR_BY_CAUSE:
    case COLOUR_BY_ROOF:
        return (uint32_t)code_of(painter, shade)->colour;
    case COLOUR_BY_REGION:
        return palette_colour(palette, painter->store->region_keys.at[shade]);
    case COLOUR_BY_WINDOW:
        return window_code_colour(roofline->selection->window,
                                  painter->store->window_values.at[shade]);
    case COLOUR_BY_THREAD:
        /* Threads keep their colours under a filter, if there are enough to go round. */
        return colour_nth(roofline->trace->header->thread_count > COLOURS_DISTINCT
                              ? shade
                              : g_array_index(painter->threads, uint32_t, shade));
    default:
        return shade + 1 == painter->shade_count ? COLOUR_NO_VALUE : colour_nth(shade);
    }
}

Painter *painter_new(const Filter *filter, const char *name, const Palette *palette)
{
    const Store *store = filter->store;
    Painter *painter = g_new(Painter, 1);
    *painter = (Painter){store, choose_colouring(store, name), .threads = filter_threads(filter),
                         g_new0(uint32_t, store->roofline->trace->header->thread_count)};
    const uint32_t *stops = ramp_stops(painter);
    painter->is_ramp = stops != NULL;
    painter->shade_count = stops ? RAMP_NO_VALUE + 1 : category_count(painter);
    painter->colours = g_new(uint32_t, painter->shade_count);
    for (uint32_t shade = 0; shade < painter->shade_count; shade++)
        painter->colours[shade] =
            stops ? ramp_colour(stops, shade) : category_colour(painter, palette, shade);
    for (uint32_t i = 0; i < painter->threads->len; i++)
        painter->thread_shades[g_array_index(painter->threads, uint32_t, i)] =
            stops ? ramp_step(i / (painter->threads->len - 1.0)) : i;
    return painter;
}

void painter_free(Painter *painter)
{
    g_array_unref(painter->threads);
    g_free(painter->thread_shades);
    g_free(painter->colours);
    g_free(painter);
}

static char *category_name(const Painter *painter, uint32_t shade)
{
    const Roofline *roofline = painter->store->roofline;
    Grouping grouping = roofline->selection->grouping;
    switch (painter->by) {
    case COLOUR_BY_CAUSE:
    case COLOUR_BY_ROOF:
        return g_strdup(code_of(painter, shade)->name);
    case COLOUR_BY_REGION:
        return store_region_name(painter->store, shade);
    case COLOUR_BY_PRECISION:
        return g_strdup(shade == PRECISION_COUNT ? "none" : precision_name((Precision)shade));
    case COLOUR_BY_ISA:
        return g_strdup(shade == ISA_COUNT ? "none" : isa_name((Isa)shade));
    case COLOUR_BY_WINDOW:
        grouping.rule = GROUP_BY_WINDOW;
        return grouping_region_name(&grouping,
                                    window_value_key(painter->store->window_values.at[shade]));
    default:
        grouping.rule = GROUP_BY_THREAD;
        return grouping_region_name(&grouping, g_array_index(painter->threads, uint32_t, shade));
    }
}

static int compare_times(const void *a, const void *b, void *times_ns)
{
    double left = ((const double *)times_ns)[*(const uint32_t *)a];
    double right = ((const double *)times_ns)[*(const uint32_t *)b];
    return (left < right) - (left > right);
}

static void explain_categories(const Painter *painter, const double *times_ns, PlotLegend *legend)
{
    g_autoptr(GArray) shades = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    double all_ns = 0;
    for (uint32_t shade = 0; shade < painter->shade_count; shade++) {
        all_ns += times_ns[shade];
        if (times_ns[shade] > 0)
            g_array_append_val(shades, shade);
    }
    g_array_sort_with_data(shades, compare_times, (void *)times_ns);
    unsigned shown = 0;
    for (; shown < MIN(shades->len, EXPLAINED_MAX); shown++) {
        uint32_t shade = g_array_index(shades, uint32_t, shown);
        if (times_ns[shade] < EXPLAINED_SHARE * all_ns)
            break;
        g_autofree char *name = category_name(painter, shade);
        g_autofree char *shortened = name_shortened(name, NAME_CHARACTERS);
        g_autofree char *text =
            g_strdup_printf("%s %g%%", shortened, round(1000 * times_ns[shade] / all_ns) / 10);
        plot_legend_add_key(legend, SVG_CIRCLE, (int32_t)painter->colours[shade], SVG_NO_COLOUR,
                            text);
    }
    g_autofree char *more = g_strdup_printf("and %u more", shades->len - shown);
    if (shown < shades->len)
        plot_legend_add_text(legend, more);
}

static void describe_ramp_end(const Painter *painter, bool is_high, char *text)
{
    const Store *store = painter->store;
    const Header *header = store->roofline->trace->header;
    const Window *window = store->roofline->selection->window;
    const GArray *threads = painter->threads;
    if (painter->by == COLOUR_BY_TIME)
        text = print_time(text, (double)(is_high ? store->end_ns : store->begin_ns) +
                                    (double)header->cut_offset_ns);
    else if (painter->by == COLOUR_BY_THREAD)
        text = header_print_thread(
            header, text, g_array_index(threads, uint32_t, is_high ? threads->len - 1 : 0), '.');
    else if (painter->by == COLOUR_BY_LOADS)
        text = g_stpcpy(text, is_high ? "100%" : "0%");
    else if (painter->by == COLOUR_BY_DISTANCE)
        text = g_stpcpy(print_u64(text, is_high ? 1 << DISTANCE_OCTAVES : 1),
                        is_high ? " or more" : ", on it");
    else
        text = print_rounded(text, is_high ? window->maximum : window->minimum, 4);
    *text = '\0';
}

void painter_explain(const Painter *painter, const double *times_ns, PlotLegend *legend)
{
    const Window *window = painter->store->roofline->selection->window;
    g_autofree char *title =
        svg_shorten(painter->by == COLOUR_BY_WINDOW ? window->name : colourings[painter->by].title,
                    2L * NAME_CHARACTERS);
    plot_legend_add_heading(legend, title);
    if (!painter->is_ramp) {
        explain_categories(painter, times_ns, legend);
        return;
    }
    char low[PRINT_BYTES_MAX + 1], high[PRINT_BYTES_MAX + 1];
    describe_ramp_end(painter, false, low);
    describe_ramp_end(painter, true, high);
    plot_legend_add_ramp(legend, painter->colours, RAMP_STEPS, low, high);
}
