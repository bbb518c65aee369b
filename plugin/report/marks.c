#include "report/marks.h"

#include "report/roof_lines.h"
#include "run/names.h"

/* Of the time: what a region needs for a disc, for a name, and for its change to be shown. */
#define MARKED_SHARE 0.002
#define MAJOR_SHARE 0.01
#define CHANGED_SHARE 0.02
/* A level whose point would lie so many decades right of the disc has next to no traffic. */
#define LEVELS_REACH 2.5

enum {
    MARKS_MAX = 60,
    MAJORS_LEAST = 3,
    MAJORS_MAX = 10,
    CHANGES_MAX = 8,
    NAME_CHARACTERS = 28,
    NAME_RINGS = 4,
    NAME_DIRECTIONS = 12,
    DISC_COST = 9,
    LINE_COST = 2,
    INK = 0x1a1a1a,
    FAINT_INK = 0x666666,
    WHITE = 0xffffff,
};

static const SvgShape level_shapes[LEVEL_COUNT] = {SVG_CIRCLE, SVG_SQUARE, SVG_TRIANGLE, SVG_WEDGE};

static const Mark *mark_at(const GArray *marks, unsigned index)
{
    return (const Mark *)marks->data + index;
}

static Mark mark_of(const MarkedRegions *regions, MarkKind kind, const Region *region)
{
    Mark mark = {kind,
                 region,
                 projection_of_region(&regions->projection, region),
                 {NAN, NAN},
                 region->time_ns / regions->roofline->total.time_ns};
    mark.is_selected = kind == MARK_REGION && regions->selected &&
                       intmap_get(regions->selected, region->key) != INTMAP_ABSENT;
    return mark;
}

/* Sets where it was, and returns how much of the longer run's time its change makes. */
static double add_baseline(const MarkedRegions *regions, Mark *mark)
{
    const Comparison *comparison = regions->comparison;
    Change change = mark->kind == MARK_GONE
                        ? comparison_of_gone(comparison, mark->region)
                        : comparison_change(comparison, regions->roofline, mark->region);
    if (change.before)
        mark->before = projection_of_region(&regions->projection, change.before);
    return fabs(change.was_ns - fmax(change.now_ns, 0)) /
           MAX(comparison->before.roofline->total.time_ns, regions->roofline->total.time_ns);
}

static int compare_marks(const void *a, const void *b)
{
    const Mark *left = a, *right = b;
    return left->is_selected != right->is_selected
               ? right->is_selected - left->is_selected
               : (left->share < right->share) - (left->share > right->share);
}

static GArray *list_candidates(const MarkedRegions *regions)
{
    const Roofline *roofline = regions->roofline;
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Mark));
    const Roofline *parts = regions->comparison ? NULL : regions->breakdown;
    for (size_t i = 0; i < roofline->regions.count; i++) {
        Mark mark = mark_of(regions, MARK_REGION, &roofline->regions.at[i]);
        if (mark.is_selected || (i == 0 ? !parts : i < MARKS_MAX || regions->comparison))
            g_array_append_val(all, mark);
    }
    for (size_t i = 0; parts && i < MIN(parts->regions.count, MARKS_MAX); i++)
        g_array_append_vals(all, (Mark[]){mark_of(regions, MARK_PART, &parts->regions.at[i])}, 1);
    g_array_sort(all, compare_marks);
    g_autoptr(GPtrArray) gone =
        regions->comparison ? comparison_gone(regions->comparison, roofline) : g_ptr_array_new();
    for (unsigned i = 0; i < MIN(gone->len, CHANGES_MAX); i++)
        g_array_append_vals(all, (Mark[]){mark_of(regions, MARK_GONE, gone->pdata[i])}, 1);
    return all;
}

GArray *marks_choose(const MarkedRegions *regions)
{
    GArray *marks = g_array_sized_new(FALSE, FALSE, sizeof(Mark), MARKS_MAX);
    Mark total = mark_of(regions, MARK_TOTAL, &regions->roofline->total);
    total.is_major = true;
    if (regions->comparison)
        add_baseline(regions, &total);
    if (!regions->hides_total && !isnan(total.place.y) && regions->roofline->regions.count > 1)
        g_array_append_val(marks, total);
    g_autoptr(GArray) all = list_candidates(regions);
    unsigned majors = 0, changes = 0;
    for (unsigned i = 0; i < all->len; i++) {
        Mark mark = g_array_index(all, Mark, i);
        if (isnan(mark.place.y) || (regions->hides_regions && !mark.is_selected))
            continue;
        bool has_changed = regions->comparison && add_baseline(regions, &mark) >= CHANGED_SHARE &&
                           (mark.kind == MARK_GONE || changes++ < CHANGES_MAX);
        bool is_long = mark.kind != MARK_GONE && majors < MAJORS_MAX &&
                       (mark.share >= MAJOR_SHARE || (mark.is_selected && majors == 0) ||
                        (majors < MAJORS_LEAST && mark.share >= MARKED_SHARE / 10));
        majors += is_long;
        mark.is_major = is_long || has_changed;
        if (mark.is_major ||
            (mark.kind != MARK_GONE && mark.share >= MARKED_SHARE && marks->len < MARKS_MAX))
            g_array_append_val(marks, mark);
    }
    return marks;
}

/* NaN unless the mark shows a point for that level. */
static LogPoint level_place(const MarkedRegions *regions, const Mark *mark, Level level)
{
    unsigned levels = regions->projection.levels;
    bool is_shown =
        mark->is_major && mark->kind <= MARK_PART && levels >> level & 1 && levels != 1U << level;
    LogPoint place = projection_place(&regions->projection, &mark->region->point, 1, level);
    return is_shown && place.x - mark->place.x < LEVELS_REACH ? place : (LogPoint){NAN, NAN};
}

void marks_fit(const MarkedRegions *regions, const GArray *marks, Box *box)
{
    for (const Mark *mark = mark_at(marks, 0); mark != mark_at(marks, marks->len); mark++) {
        if (!mark->is_major)
            continue;
        box_include(box, mark->place);
        box_include(box, mark->before);
        for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
            box_include(box, level_place(regions, mark, level));
    }
}

static const Code *cause_of(const Mark *mark)
{
    return &metric_get(METRIC_CAUSE)->codes[verdict_cause(&mark->region->verdict)];
}

static int32_t disc_colour(const MarkedRegions *regions, const Mark *mark)
{
    if (regions->has_clear_discs || (regions->colours && mark->kind == MARK_PART))
        return SVG_NO_COLOUR;
    return regions->colours ? (int32_t)intmap_get(regions->colours, mark->region->key)
                            : cause_of(mark)->colour;
}

static void explain_discs(const MarkedRegions *regions, const GArray *marks, PlotLegend *legend)
{
    const Roofline *marked = regions->roofline;
    for (const Mark *mark = mark_at(marks, 0); mark != mark_at(marks, marks->len); mark++)
        marked = mark->kind == MARK_PART ? regions->breakdown : marked;
    g_autofree char *by = svg_shorten(marked->selection->grouping.title, NAME_CHARACTERS);
    by[strcspn(by, ":")] = '\0';
    g_autofree char *text = g_strdup_printf(
        "%s, area by time%s", by, marked->total.is_estimate ? ", dashed if estimated" : "");
    plot_legend_add_heading(legend, "Discs");
    plot_legend_add_key(legend, SVG_CIRCLE, SVG_NO_COLOUR, INK, text);
    for (const Mark *mark = mark_at(marks, 0); mark != mark_at(marks, marks->len); mark++) {
        const Code *cause = cause_of(mark);
        if (mark->kind <= MARK_PART && !regions->colours && !regions->has_clear_discs &&
            !plot_legend_has_key(legend, SVG_CIRCLE, cause->colour))
            plot_legend_add_key(legend, SVG_CIRCLE, cause->colour, INK, cause->name);
    }
    if (regions->comparison)
        plot_legend_add_key(legend, SVG_CIRCLE, WHITE, FAINT_INK, "in the baseline");
}

void marks_explain(const MarkedRegions *regions, const GArray *marks, PlotLegend *legend)
{
    const Projection *projection = &regions->projection;
    if (regions->hides_regions)
        return;
    explain_discs(regions, marks, legend);
    if (__builtin_popcount(projection->levels) < 2)
        return;
    plot_legend_add_heading(legend, "Bytes from");
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
        if (projection->levels >> level & 1)
            plot_legend_add_key(legend, level_shapes[level], WHITE, level_colour(level),
                                level_name(level));
    if (regions->roofline->roofs)
        plot_legend_add_key(legend, SVG_SQUARE, FAINT_INK, FAINT_INK, "nearest its own roof");
}

Stroke mark_disc(const Mark *mark, const Axes *axes)
{
    Spot spot = axes_spot(axes, mark->place);
    double radius = mark->kind == MARK_TOTAL  ? 5
                    : mark->kind == MARK_GONE ? 3.5
                                              : 4.5 + 12 * sqrt(mark->share);
    return (Stroke){spot, spot, radius * axes->point};
}

static void draw_line(Stroke line, double width, const char *class, Layout *layout, GString *out)
{
    g_autofree char *pen = g_strdup_printf(
        "class=\"%s\" stroke=\"" SVG_FAINT_INK "\" stroke-width=\"%.2f\"", class, width);
    svg_line(out, line.from.x, line.from.y, line.to.x, line.to.y, pen);
    layout_add(layout, line, LINE_COST);
}

static void draw_move(const Mark *mark, const Axes *axes, Layout *layout, GString *out)
{
    Stroke now = mark_disc(mark, axes);
    Spot from = axes_spot(axes, mark->before);
    double dx = now.to.x - from.x, dy = now.to.y - from.y, head = 7 * axes->line;
    double reach = 1 - (now.radius + 2) / hypot(dx, dy);
    if (reach * hypot(dx, dy) > head) {
        Spot to = {from.x + dx * reach, from.y + dy * reach};
        draw_line((Stroke){from, to, 2}, 1.2 * axes->line, "arrow", layout, out);
        g_string_append_printf(out,
                               "<path fill=\"" SVG_FAINT_INK "\" d=\"M.15 0L-1 .45V-.45z\" "
                               "transform=\"translate(%.1f %.1f) rotate(%.1f) scale(%.1f)\"/>\n",
                               to.x, to.y, atan2(dy, dx) * 180 / G_PI, head);
    }
    svg_shape(out, SVG_CIRCLE, from.x, from.y, 3.5 * axes->point, WHITE, FAINT_INK, "");
}

static void draw_levels(const MarkedRegions *regions, const Mark *mark, const Axes *axes,
                        Layout *layout, GString *out)
{
    Level nearest = projection_nearest_level(&regions->projection, &mark->region->verdict);
    Stroke line = mark_disc(mark, axes);
    Spot spots[LEVEL_COUNT];
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        spots[level] = axes_spot(axes, level_place(regions, mark, level));
        line.from.x = fmin(line.from.x, spots[level].x);
        line.to.x = fmax(line.to.x, spots[level].x);
    }
    line.radius = 0.5;
    if (line.from.x < line.to.x)
        draw_line(line, 0.8 * axes->line, "levels", layout, out);
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        Stroke point = {spots[level], spots[level], 3.2 * axes->point};
        if (isnan(point.to.y))
            continue;
        g_autofree char *class = g_strdup_printf("class=\"level %s%s\"", level_name(level),
                                                 level == nearest ? " nearest" : "");
        svg_shape(out, level_shapes[level], point.to.x, point.to.y, point.radius,
                  level == nearest ? level_colour(level) : WHITE, level_colour(level), class);
        layout_add(layout, point, DISC_COST);
    }
}

static void draw_disc(const MarkedRegions *regions, const Mark *mark, const Axes *axes, int index,
                      GString *out)
{
    Stroke disc = mark_disc(mark, axes);
    g_string_append_printf(out, "<g data-mark=\"%d\">", index);
    svg_tooltip(out, mark->region->name);
    if (mark->kind == MARK_TOTAL) {
        svg_shape(out, SVG_DIAMOND, disc.to.x, disc.to.y, disc.radius, INK, WHITE, "");
    } else {
        g_autofree char *pen =
            g_strdup_printf("fill-opacity=\"0.55\" stroke-width=\"%.1f\"%s",
                            axes->line * (mark->is_selected ? 2.4 : 1.1),
                            mark->region->is_estimate ? " stroke-dasharray=\"3 1.5\"" : "");
        svg_shape(out, SVG_CIRCLE, disc.to.x, disc.to.y, disc.radius, disc_colour(regions, mark),
                  INK, pen);
    }
    g_string_append(out, "</g>\n");
}

/* The way up from a selected region to the CARM roof above it. */
static void draw_distance(const Mark *mark, const Axes *axes, Layout *layout, GString *out)
{
    double distance = mark->region->verdict.at[METRIC_DISTANCE];
    Stroke disc = mark_disc(mark, axes);
    Spot roof = axes_spot(axes, (LogPoint){mark->place.x, mark->place.y + log10(distance)});
    Stroke line = {{disc.to.x, disc.to.y - disc.radius}, roof, 1};
    if (!(roof.y < line.from.y))
        return;
    g_autofree char *text = g_strdup_printf("%.3g×", distance);
    double half = svg_text_width(text, axes->font) / 2;
    Spot middle = {roof.x + half + 4, (line.from.y + MAX(roof.y, axes->top_left.y)) / 2};
    draw_line(line, 1.4 * axes->line, "distance", layout, out);
    svg_label(out, middle.x, middle.y + 0.35 * axes->font, axes->font, "text-anchor=\"middle\"",
              text);
    layout_add(layout, (Stroke){middle, middle, half}, INFINITY);
}

void marks_draw(const MarkedRegions *regions, const GArray *marks, const Axes *axes, Layout *layout,
                GString *out)
{
    bool has_selection = regions->selected && regions->selected->count > 0;
    for (int i = (int)marks->len; i-- > 0;) {
        const Mark *mark = mark_at(marks, (unsigned)i);
        g_string_append(out,
                        has_selection && !mark->is_selected ? "<g opacity=\"0.4\">\n" : "<g>\n");
        if (mark->is_major && !isnan(mark->before.y))
            draw_move(mark, axes, layout, out);
        if (mark->kind != MARK_GONE)
            draw_disc(regions, mark, axes, i, out);
        draw_levels(regions, mark, axes, layout, out);
        if (mark->is_selected && regions->selected->count == 1 &&
            regions->projection.kind == PLOT_FLOPS)
            draw_distance(mark, axes, layout, out);
        g_string_append(out, "</g>\n");
        layout_add(layout, mark_disc(mark, axes), DISC_COST);
    }
}

static void label_mark(const Mark *mark, const Axes *axes, Layout *layout, GString *out)
{
    Stroke disc = mark_disc(mark, axes);
    g_autofree char *shortened = name_shortened(mark->region->name, NAME_CHARACTERS);
    g_autofree char *name = g_strconcat(mark->kind == MARK_TOTAL ? "Total" : shortened,
                                        mark->kind == MARK_GONE ? " (gone)" : "", NULL);
    Stroke candidates[NAME_RINGS * NAME_DIRECTIONS];
    Spot anchors[NAME_RINGS * NAME_DIRECTIONS];
    double size = 0.94 * axes->font, radius = 0.54 * size, half = svg_text_width(name, size) / 2;
    for (int i = 0; i < NAME_RINGS * NAME_DIRECTIONS; i++) {
        int ring = i / NAME_DIRECTIONS;
        double angle = 2 * G_PI * i / NAME_DIRECTIONS, reach = disc.radius + 1 + 1.7 * size * ring;
        anchors[i] = (Spot){disc.from.x + reach * cos(angle), disc.from.y + reach * sin(angle)};
        double x = anchors[i].x + (radius + half - 2) * CLAMP(2 * cos(angle), -1, 1);
        double y = anchors[i].y + radius * sin(angle);
        candidates[i] = (Stroke){{x - half + 3, y}, {x + half - 3, y}, radius};
    }
    /* A name beside its disc is better than one further off that covers a little less. */
    int chosen = layout_place(layout, candidates, NAME_DIRECTIONS, LINE_COST);
    if (chosen < 0)
        chosen = layout_place(layout, candidates, NAME_RINGS * NAME_DIRECTIONS, DISC_COST);
    if (chosen < 0)
        return;
    if (chosen >= NAME_DIRECTIONS)
        draw_line((Stroke){anchors[chosen % NAME_DIRECTIONS], anchors[chosen], 0.5}, 0.6, "leader",
                  layout, out);
    const Stroke *place = &candidates[chosen];
    svg_label(out, (place->from.x + place->to.x) / 2, place->from.y + size * 0.35, size,
              "class=\"mark-label\" text-anchor=\"middle\"", name);
}

void marks_label(const GArray *marks, const Axes *axes, Layout *layout, GString *out)
{
    for (const Mark *mark = mark_at(marks, 0); mark != mark_at(marks, marks->len); mark++)
        if (mark->is_major && axes_hold(axes, mark_disc(mark, axes).to))
            label_mark(mark, axes, layout, out);
}
