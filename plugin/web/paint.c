#include "web/paint.h"

#include "base/escape.h"
#include "base/print.h"
#include "base/quantity.h"

enum {
    LEGEND_ENTRIES_MAX = COLOURS_DISTINCT,
    RAMP_STEPS = 256,
    LEGEND_STOPS = 9,
    COLOUR_NO_VALUE = 0xb4b9c0,
    /* Paraver's defaults for values beyond the ends of a gradient. */
    COLOUR_BELOW_GRADIENT = 0xcfcf44,
    COLOUR_ABOVE_GRADIENT = 0xff9218,
    /* The ramp of distances ends here, and is logarithmic. */
    DISTANCE_OCTAVES = 4,
};

/* Each list of stops ends in 0. */
static const uint32_t sequence_stops[] = {0x3d1a6e, 0x34609d, 0x1f958b, 0x62c256, 0xe8c51c, 0};
static const uint32_t distance_stops[] = {0x1a8f6e, 0x9dbb3c, 0xf0a92a, 0xdc4a32, 0x6e1446, 0};
static const uint32_t paraver_stops[] = {0x00ff00, 0x0000ff, 0};

static const struct {
    const char *name, *title;
    Trait trait;
} colour_bys[COLOUR_BY_COUNT] = {
    {"roof", "Roof"},
    {"region", "Region"},
    {"distance", "Distance to the roof"},
    {"window", NULL, TRAIT_WINDOW},
    {"time", "Time"},
    {"thread", "Thread"},
    {"precision", "Main precision", TRAIT_PRECISION},
    {"isa", "Main ISA", TRAIT_ISA},
    {"loads", "Loads, of loads and stores", TRAIT_LOAD_SHARE},
};

typedef struct {
    const Roofline *roofline;
    const Window *window;
    const Palette *palette;
    ColourBy by;
    /* Where threads are too many to keep a colour each, those of the selection share them out. */
    const uint32_t *lanes;
    /* Colours come from the ramp, between these values, or else stand for categories. */
    bool has_ramp;
    double low, high;
    uint32_t ramp[RAMP_STEPS];
} Painter;

const char *colour_by_name(ColourBy by)
{
    return colour_bys[by].name;
}

Trait colour_by_trait(ColourBy by)
{
    return colour_bys[by].trait;
}

bool colour_by_is_possible(ColourBy by, const Roofline *roofline)
{
    switch (by) {
    case COLOUR_BY_ROOF:
    case COLOUR_BY_DISTANCE:
        return roofline->machine != NULL;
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

static void use_ramp(Painter *painter, const uint32_t *stops, double low, double high)
{
    int last = 0;
    while (stops[last + 1])
        last++;
    for (int step = 0; step < RAMP_STEPS; step++) {
        double along = (double)step / (RAMP_STEPS - 1) * last;
        int stop = MIN((int)along, last - 1);
        painter->ramp[step] = colour_between(stops[stop], stops[stop + 1], along - stop);
    }
    painter->has_ramp = true;
    painter->low = low;
    painter->high = high;
}

static void choose_ramp(Painter *painter, const Dots *dots)
{
    size_t threads = dots->lanes.count;
    int64_t begin_ns = 0, end_ns = 0;
    if (painter->by == COLOUR_BY_TIME)
        dots_span(dots, &begin_ns, &end_ns);
    if (painter->by == COLOUR_BY_DISTANCE)
        use_ramp(painter, distance_stops, 0, DISTANCE_OCTAVES);
    else if (painter->by == COLOUR_BY_WINDOW && painter->window->is_gradient)
        use_ramp(painter, paraver_stops, painter->window->minimum, painter->window->maximum);
    else if (painter->by == COLOUR_BY_TIME)
        use_ramp(painter, sequence_stops, (double)begin_ns, (double)end_ns);
    else if (painter->by == COLOUR_BY_THREAD && threads > LEGEND_ENTRIES_MAX)
        use_ramp(painter, sequence_stops, 0, (double)threads - 1);
    else if (painter->by == COLOUR_BY_LOADS)
        use_ramp(painter, sequence_stops, 0, 1);
}

/* A number on the ramp, or a category's key. */
static inline double dot_value(const Painter *painter, const Dot *dot, DotRun run,
                               const Verdict *verdict)
{
    switch (painter->by) {
    case COLOUR_BY_ROOF:
        return dot->roof;
    case COLOUR_BY_DISTANCE:
        return log2f((float)verdict->at[METRIC_DISTANCE]);
    case COLOUR_BY_TIME:
        return ((double)dot->begin_ns + (double)dot->end_ns) / 2;
    case COLOUR_BY_THREAD:
        return painter->lanes ? run.lane : run.thread;
    default:
        return dot->trait;
    }
}

static inline uint32_t ramp_colour(const Painter *painter, double value)
{
    bool is_window = painter->by == COLOUR_BY_WINDOW;
    if (isnan(value) || (is_window && value == 0))
        return COLOUR_NO_VALUE;
    if (is_window && (value < painter->low || value > painter->high))
        return value < painter->low ? COLOUR_BELOW_GRADIENT : COLOUR_ABOVE_GRADIENT;
    double along = (value - painter->low) / (painter->high - painter->low);
    return painter->ramp[along > 0 ? (int)(MIN(along, 1) * (RAMP_STEPS - 1) + 0.5) : 0];
}

static uint32_t window_code_colour(const Window *window, double value)
{
    const LegendEntry *entry = window_find_legend(window, value);
    if (entry && entry->colour >= 0)
        return (uint32_t)entry->colour;
    return value == 0 ? COLOUR_NO_VALUE
                      : colour_nth((uint64_t)MIN(fabs(value - 1), 0x1p53) % COLOURS_DISTINCT);
}

/* A category is a region's key, the bits of a window's value, or a small number. */
static inline int64_t category_of(const Painter *painter, const Dot *dot, double value)
{
    return painter->by == COLOUR_BY_REGION   ? dot->region
           : painter->by == COLOUR_BY_WINDOW ? window_value_key(value)
                                             : (int64_t)value;
}

static uint32_t category_colour(const Painter *painter, int64_t category, double value)
{
    switch (painter->by) {
    case COLOUR_BY_ROOF:
        return (uint32_t)metric_get(METRIC_ROOF)->codes[category].colour;
    case COLOUR_BY_REGION:
        return palette_colour(painter->palette, category);
    case COLOUR_BY_WINDOW:
        return window_code_colour(painter->window, value);
    case COLOUR_BY_PRECISION:
        return category == PRECISION_COUNT ? COLOUR_NO_VALUE : colour_nth((uint64_t)category);
    case COLOUR_BY_ISA:
        return category == ISA_COUNT ? COLOUR_NO_VALUE : colour_nth((uint64_t)category);
    default:
        return colour_nth((uint64_t)category);
    }
}

static char *category_name(const Painter *painter, int64_t category)
{
    Grouping grouping = painter->roofline->selection->grouping;
    switch (painter->by) {
    case COLOUR_BY_ROOF:
        return g_strdup(metric_get(METRIC_ROOF)->codes[category].name);
    case COLOUR_BY_PRECISION:
        return g_strdup(category == PRECISION_COUNT ? "none" : precision_name((Precision)category));
    case COLOUR_BY_ISA:
        return g_strdup(category == ISA_COUNT ? "none" : isa_name((Isa)category));
    case COLOUR_BY_REGION:
        break;
    case COLOUR_BY_WINDOW:
        grouping.rule = GROUP_BY_WINDOW;
        break;
    default:
        grouping.rule = GROUP_BY_THREAD;
        category = painter->lanes ? painter->lanes[category] : category;
    }
    return grouping_region_name(&grouping, category);
}

typedef struct {
    int64_t key;
    Exact time_ns;
    uint32_t colour;
} Category;

/* The categories that were met, with their time. */
typedef struct {
    IntMap rows;
    COLUMN(Category) list;
} Categories;

static void categories_clear(Categories *categories)
{
    intmap_clear(&categories->rows);
    column_clear(&categories->list);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Categories, categories_clear)

static Category *categories_add(Categories *categories, Pool *pool, int64_t key, uint32_t colour)
{
    intmap_set(&categories->rows, key, (uint32_t)categories->list.count);
    column_push(pool, &categories->list, (Category){key, 0, colour});
    return &categories->list.at[categories->list.count - 1];
}

static inline Category *categories_find(const Categories *categories, int64_t key)
{
    uint32_t row = intmap_get(&categories->rows, key);
    return row == INTMAP_ABSENT ? NULL : &categories->list.at[row];
}

static void paint_run(const Painter *painter, DotRun run, Categories *met)
{
    const Roofs *roofs = painter->roofline->roofs;
    for (Dot *dot = run.at; dot < run.at + run.count; dot++) {
        Verdict verdict;
        metrics_place(&(Point){1, dot->gflops, dot->gbs, .threads = dot->threads}, roofs, &verdict);
        dot->roof = roofs ? (uint8_t)verdict.at[METRIC_ROOF] : ROOF_UNMEASURED;
        double value = dot_value(painter, dot, run, &verdict);
        if (painter->has_ramp) {
            dot->colour = ramp_colour(painter, value);
            continue;
        }
        int64_t key = category_of(painter, dot, value);
        Category *category = categories_find(met, key);
        if (G_UNLIKELY(!category))
            category = categories_add(met, painter->roofline->trace->job->pool, key,
                                      category_colour(painter, key, value));
        category->time_ns += (uint64_t)dot->time_ns;
        dot->colour = category->colour;
    }
}

static void categories_merge(Categories *all, const Categories *some, Pool *pool)
{
    for (size_t i = 0; i < some->list.count; i++) {
        const Category *from = &some->list.at[i];
        Category *to = categories_find(all, from->key);
        (to ? to : categories_add(all, pool, from->key, from->colour))->time_ns += from->time_ns;
    }
}

static int compare_keys(const void *a, const void *b)
{
    const Category *left = a, *right = b;
    return (left->key > right->key) - (left->key < right->key);
}

static int compare_times(const void *a, const void *b)
{
    const Category *left = a, *right = b;
    return left->time_ns == right->time_ns  ? compare_keys(a, b)
           : left->time_ns > right->time_ns ? -1
                                            : 1;
}

static json_t *categories_json(const Painter *painter, Categories *met)
{
    bool has_many = painter->by == COLOUR_BY_REGION || painter->by == COLOUR_BY_WINDOW;
    if (met->list.count > 0)
        qsort(met->list.at, met->list.count, sizeof(Category),
              has_many ? compare_times : compare_keys);
    json_t *entries = json_array();
    size_t shown = MIN(met->list.count, LEGEND_ENTRIES_MAX);
    for (size_t i = 0; i < shown; i++) {
        const Category *category = &met->list.at[i];
        g_autofree char *name = category_name(painter, category->key);
        double share = (double)category->time_ns / painter->roofline->total.time_ns;
        json_array_append_new(entries, json_pack("{s:o, s:o, s:o}", "label", escape_json_text(name),
                                                 "colour", colour_json(category->colour), "share",
                                                 escape_json_number(share)));
    }
    return json_pack("{s:o, s:I}", "entries", entries, "more",
                     (json_int_t)(met->list.count - shown));
}

static json_t *ramp_end_json(const Painter *painter, double value)
{
    const Header *header = painter->roofline->trace->header;
    char text[PRINT_BYTES_MAX + 1], *end;
    if (painter->by == COLOUR_BY_TIME)
        end = print_time(text, value + (double)header->cut_offset_ns);
    else if (painter->by == COLOUR_BY_THREAD)
        end = header_print_thread(header, text, painter->lanes[(size_t)value], '.');
    else if (painter->by == COLOUR_BY_LOADS)
        end = g_stpcpy(print_real(text, value * 100), "%");
    else if (painter->by == COLOUR_BY_DISTANCE)
        end = g_stpcpy(print_real(text, exp2(value)), value > 0 ? " or more" : ", on it");
    else
        end = print_rounded(text, value, 4);
    return json_stringn(text, (size_t)(end - text));
}

static json_t *ramp_json(const Painter *painter)
{
    json_t *stops = json_array();
    for (int i = 0; i < LEGEND_STOPS; i++)
        json_array_append_new(
            stops, colour_json(painter->ramp[i * (RAMP_STEPS - 1) / (LEGEND_STOPS - 1)]));
    return json_pack("{s:o, s:o, s:o}", "stops", stops, "low", ramp_end_json(painter, painter->low),
                     "high", ramp_end_json(painter, painter->high));
}

json_t *paint_dots(Dots *dots, const Roofline *roofline, ColourBy by, const Palette *palette)
{
    const Job *job = roofline->trace->job;
    Painter painter = {roofline, roofline->selection->window, palette, by,
                       dots->thread_count > COLOURS_DISTINCT ? dots->lanes.at : NULL};
    choose_ramp(&painter, dots);
    g_auto(Categories) met = {0};
#pragma omp parallel num_threads(job_workers_for(job, dots->count))
    {
        g_auto(Categories) own = {0};
#pragma omp for schedule(dynamic, dots_chunk(dots, job)) nowait
        for (size_t i = 0; i < dots->runs.count; i++)
            paint_run(&painter, dots->runs.at[i], &own);
#pragma omp critical(paint_merge)
        categories_merge(&met, &own, job->pool);
    }
    json_t *legend = painter.has_ramp ? ramp_json(&painter) : categories_json(&painter, &met);
    const char *title = by == COLOUR_BY_WINDOW ? painter.window->name : colour_bys[by].title;
    json_object_set_new(legend, "title", escape_json_text(title));
    json_object_set_new(legend, "by", json_string(colour_by_name(by)));
    return legend;
}
