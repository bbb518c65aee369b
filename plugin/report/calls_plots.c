#include "report/calls_plots.h"

#include "base/quantity.h"
#include "report/svg.h"

#include <math.h>
#include <string.h>

#define CALLS_COLOUR "#d55e00"
#define TIME_COLOUR "#0072b2"
#define END "text-anchor=\"end\""
#define MIDDLE "text-anchor=\"middle\""

enum {
    FONT = 12,
    NAMES_WIDTH = 170,
    BAR_WIDTH = 300,
    BAR_GAP = 90,
    BAR_STEP = 22,

    MAP_SIDE = 240,
    MAP_LEFT = 70,
    MAP_ABOVE = 28,
    MAP_BELOW = 48,
    MAP_CLASSES_MIN = 6,
    TITLE_HEIGHT = 30,
    LEGEND_HEIGHT = 26,
    CLASSES = GEMM_CLASS_MAX + 1,
};

/* Everything is drawn twice. */
typedef enum {
    BY_CALLS,
    BY_TIME,
    WEIGHT_COUNT,
} Weight;

static const char *const weight_names[] = {"calls", "time"};
static const char *const weight_colours[] = {CALLS_COLOUR, TIME_COLOUR};

static double share_of(CallTotal part, CallTotal all, Weight weight)
{
    return weight == BY_CALLS ? part.calls / all.calls : part.time_ns / MAX(all.time_ns, 1);
}

/* `tooltip` may be NULL. Whole pixels and percents need no decimal point, in any locale. */
static void draw_box(GString *out, int x, int y, int width, int height, Weight weight,
                     double strength, const char *tooltip)
{
    g_string_append_printf(out,
                           "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\" "
                           "fill-opacity=\"%de-2\">",
                           x, y, width, height, weight_colours[weight],
                           (int)lround(strength * 100));
    if (tooltip)
        svg_tooltip(out, tooltip);
    g_string_append(out, "</rect>\n");
}

static char *describe_share(double share)
{
    return share < 0.005 ? g_strdup("<1%") : g_strdup_printf("%ld%%", lround(share * 100));
}

void calls_plot_shares(const Calls *calls, CallKey key, const char *prefix, const char *title,
                       GString *out)
{
    g_autoptr(GPtrArray) groups = calls_group(calls, key, CALLS_OUTER_BLAS);
    if (groups->len == 0)
        return;
    CallTotal all = {0};
    for (guint i = 0; i < groups->len; i++)
        call_total_add(&all, ((const CallGroup *)groups->pdata[i])->totals[CALLS_OUTER_BLAS]);
    svg_begin(out, NAMES_WIDTH + WEIGHT_COUNT * (BAR_WIDTH + BAR_GAP),
              (groups->len + 1.0) * BAR_STEP, title);
    for (Weight weight = 0; weight < WEIGHT_COUNT; weight++) {
        int x = NAMES_WIDTH + (int)weight * (BAR_WIDTH + BAR_GAP);
        g_autofree char *heading = g_strconcat("share of ", weight_names[weight], NULL);
        svg_text(out, x, FONT + 2, FONT, "font-weight=\"bold\"", heading);
        for (guint i = 0; i < groups->len; i++) {
            const CallGroup *group = groups->pdata[i];
            double share = share_of(group->totals[CALLS_OUTER_BLAS], all, weight);
            int y = (int)(i + 1) * BAR_STEP, width = MAX((int)lround(share * BAR_WIDTH), 1);
            g_autofree char *name = g_strconcat(prefix, group->key, NULL);
            g_autofree char *percent = describe_share(share);
            if (weight == BY_CALLS)
                svg_text(out, x - 8, y + FONT + 1, FONT, END, name);
            draw_box(out, x, y, width, BAR_STEP - 5, weight, 1, NULL);
            svg_text(out, x + width + 6, y + FONT + 1, FONT, "", percent);
        }
    }
    svg_end(out);
}

/* The matrices of C = op(A) op(B). */
static const struct {
    const char *name;
    int rows, columns;
} matrices[] = {{"op(A)", GEMM_M, GEMM_K}, {"op(B)", GEMM_K, GEMM_N}, {"C", GEMM_M, GEMM_N}};
static const char *const size_names[GEMM_SIZES] = {"m", "n", "k"};

typedef struct {
    CallTotal cells[G_N_ELEMENTS(matrices)][CLASSES][CLASSES];
    CallTotal all;
    int class_count, step;
} HeatMaps;

static char *key_gemm_routine(const CallUse *use)
{
    char *key = call_key_gemm_transposes(use);
    if (key)
        key[strcspn(key, " ")] = '\0';
    return key;
}

static void fill_maps(HeatMaps *maps, const Calls *calls, const char *routine)
{
    maps->class_count = MAP_CLASSES_MIN;
    for (guint i = 0; i < calls->uses->len; i++) {
        const CallUse *use = calls->uses->pdata[i];
        g_autofree char *name = key_gemm_routine(use);
        int classes[GEMM_SIZES];
        if (g_strcmp0(name, routine) != 0 || !call_use_gemm_classes(use, classes))
            continue;
        call_total_add(&maps->all, use->totals[CALLS_OUTER_BLAS]);
        for (size_t j = 0; j < G_N_ELEMENTS(matrices); j++) {
            call_total_add(&maps->cells[j][classes[matrices[j].rows]][classes[matrices[j].columns]],
                           use->totals[CALLS_OUTER_BLAS]);
            maps->class_count = MAX(maps->class_count, classes[j] + 1);
        }
    }
    maps->step = MAP_SIDE / maps->class_count;
}

/* By the square root, so that a small share still shows. */
static double strength_of(double share)
{
    return 0.08 + 0.92 * sqrt(share);
}

static void draw_grid(const HeatMaps *maps, int left, int bottom, GString *out)
{
    int side = maps->step * maps->class_count, every = (maps->class_count + 6) / 7;
    for (int i = 0; i <= maps->class_count; i++) {
        int x = left + i * maps->step, y = bottom - i * maps->step;
        svg_line(out, x, bottom, x, bottom - side, "stroke=\"" SVG_GRID "\"");
        svg_line(out, left, y, left + side, y, "stroke=\"" SVG_GRID "\"");
        if (i % every != 0)
            continue;
        g_autofree char *size =
            g_strdup_printf("%d%s", 1 << i % 10, (const char *[]){"", "K", "M", "G", "T"}[i / 10]);
        svg_text(out, x, bottom + FONT + 3, FONT - 1, MIDDLE " fill=\"" SVG_FAINT_INK "\"", size);
        svg_text(out, left - 5, y + 4, FONT - 1, END " fill=\"" SVG_FAINT_INK "\"", size);
    }
}

static void draw_map(const HeatMaps *maps, size_t matrix, Weight weight, GString *out)
{
    int left = MAP_LEFT + (int)matrix * (MAP_LEFT + MAP_SIDE),
        side = maps->step * maps->class_count;
    int top = TITLE_HEIGHT + MAP_ABOVE + (int)weight * (MAP_ABOVE + MAP_SIDE + MAP_BELOW);
    const char *rows = size_names[matrices[matrix].rows],
               *columns = size_names[matrices[matrix].columns];
    g_autofree char *title =
        g_strdup_printf("%s, by %s", matrices[matrix].name, weight_names[weight]);
    svg_text(out, left + side / 2.0, top - 8, FONT + 1, MIDDLE, title);
    svg_text(out, left + side / 2.0, top + side + 2 * FONT + 8, FONT + 1, MIDDLE, columns);
    svg_text(out, left - 42, top + side / 2.0 + 4, FONT + 1, END, rows);
    draw_grid(maps, left, top + side, out);
    for (int row = 0; row < maps->class_count; row++)
        for (int column = 0; column < maps->class_count; column++) {
            CallTotal cell = maps->cells[matrix][row][column];
            if (cell.calls == 0)
                continue;
            g_autofree char *time = quantity_time_text(cell.time_ns);
            g_autofree char *tooltip =
                g_strdup_printf("%s from %lld, %s from %lld: %.0f calls, %s", rows, 1LL << row,
                                columns, 1LL << column, cell.calls, time);
            draw_box(out, left + column * maps->step, top + side - (row + 1) * maps->step,
                     maps->step, maps->step, weight, strength_of(share_of(cell, maps->all, weight)),
                     tooltip);
        }
}

static void draw_legend(int y, GString *out)
{
    static const double shares[] = {0.001, 0.01, 0.1, 0.3, 1};
    enum {
        STEP = 68,
        NAME_WIDTH = 90
    };
    for (Weight weight = 0; weight < WEIGHT_COUNT; weight++) {
        int x = 30 + (int)weight * (int)(NAME_WIDTH + G_N_ELEMENTS(shares) * STEP + 30);
        g_autofree char *name = g_strconcat("share of ", weight_names[weight], NULL);
        svg_text(out, x, y + FONT, FONT, "", name);
        for (int i = 0; i < (int)G_N_ELEMENTS(shares); i++) {
            g_autofree char *percent = describe_share(shares[i]);
            draw_box(out, x + NAME_WIDTH + i * STEP, y, 16, 16, weight, strength_of(shares[i]),
                     NULL);
            svg_text(out, x + NAME_WIDTH + i * STEP + 21, y + FONT, FONT, "", percent);
        }
    }
}

void calls_plot_gemm(const Calls *calls, GString *out)
{
    g_autoptr(GPtrArray) routines = calls_group(calls, key_gemm_routine, CALLS_OUTER_BLAS);
    for (guint i = 0; i < routines->len; i++) {
        const char *routine = ((const CallGroup *)routines->pdata[i])->key;
        g_autofree HeatMaps *maps = g_new0(HeatMaps, 1);
        fill_maps(maps, calls, routine);
        int height = TITLE_HEIGHT + WEIGHT_COUNT * (MAP_ABOVE + MAP_SIDE + MAP_BELOW);
        g_autofree char *title = g_strconcat(routine, ": the shapes in C = op(A) op(B)", NULL);
        svg_begin(out, (int)G_N_ELEMENTS(matrices) * (MAP_LEFT + MAP_SIDE) + 30.0,
                  height + LEGEND_HEIGHT, title);
        svg_text(out, 0, FONT + 6, FONT + 2, "font-weight=\"bold\"", title);
        for (Weight weight = 0; weight < WEIGHT_COUNT; weight++)
            for (size_t matrix = 0; matrix < G_N_ELEMENTS(matrices); matrix++)
                draw_map(maps, matrix, weight, out);
        draw_legend(height, out);
        svg_end(out);
    }
}
