/* The keys of a timeline, other than those of its functions and its filter. */
#include "view/cfg_parser.h"

#include <math.h>
#include <string.h>

static void set_level(CfgWindow *window, ObjectLevel level)
{
    window->level = level;
    window->first_shown = 0;
    window->last_shown = UINT32_MAX;
}

bool window_start(Parser *parser)
{
    int type;
    if (!take_choice(parser, (const char *const[]){"single", "composed", NULL}, &type))
        return false;
    if (parser->cfg->windows->len == CFG_WINDOWS_MAX)
        return parser_fail(parser, "too many windows; the limit is %d", CFG_WINDOWS_MAX);
    CfgWindow *window = parser->window = g_new(CfgWindow, 1);
    *window = (CfgWindow){
        .name = g_strdup(parser->next_name),
        .index = parser->cfg->windows->len,
        .line = parser->file->line,
        .unit = time_unit_find("Microseconds"),
        .period = CFG_WHOLE_TRACE,
        .filter = {.logical = true,
                   .within_nodes = true,
                   .between_nodes = true,
                   .sender_and_receiver = true,
                   .tag_and_size = true,
                   .type_and_value = true},
        .is_derived = type == 1,
        .factors = {1, 1},
        .expanded_count = 1,
        .has_codes = true,
        .palette = g_array_new(FALSE, FALSE, sizeof(CfgColour)),
    };
    set_level(window, LEVEL_THREAD);
    window_set_default_functions(window);
    g_ptr_array_add(parser->cfg->windows, window);
    parser->extra_with_next_parameter = 0;
    return true;
}

bool window_finish(Parser *parser)
{
    const CfgWindow *window = parser->window;
    if (window && window->is_derived && (!window->parents[1] || !window->operation.function))
        return fail_at(parser->error, parser->file->path, window->line,
                       "a composed window needs window_operation and window_identifiers");
    return !window || window_resolve_labels(parser);
}

void window_release(void *data)
{
    CfgWindow *window = data;
    for (ObjectLevel level = 0; level < OBJECT_LEVEL_COUNT; level++) {
        call_clear(&window->levels[level]);
        call_clear(&window->composes[level]);
        g_free(window->selected[level]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(window->top_composes); i++)
        call_clear(&window->top_composes[i]);
    for (FilterPart part = 0; part < FILTER_PART_COUNT; part++)
        g_free(window->filter.conditions[part].operands.at);
    call_clear(&window->operation);
    g_array_unref(window->palette);
    g_free(window->name);
    g_free(window);
}

static bool parse_identifiers(Parser *parser)
{
    CfgWindow *window = parser->window;
    const CfgWindow **parents = window->parents;
    if (!window->is_derived)
        return true;
    if (!take_window(parser, window->index, &parents[0]) ||
        !take_window(parser, window->index, &parents[1]))
        return false;
    if (level_finest(parents[0]->level) != level_finest(parents[1]->level))
        return parser_fail(parser, "one window is of threads and the other of CPUs");
    window->depth = 1 + MAX(parents[0]->depth, parents[1]->depth);
    window->expanded_count = 1 + parents[0]->expanded_count + parents[1]->expanded_count;
    if (window->depth > CFG_DEPTH_MAX || window->expanded_count > CFG_EXPANDED_MAX)
        return parser_fail(parser, "windows nest too far; the limits are %d deep and %d in all",
                           CFG_DEPTH_MAX, CFG_EXPANDED_MAX);
    /* Paraver forgets these when a window gets its parents. */
    set_level(window, cfg_derived_level(window));
    window->period = CFG_WHOLE_TRACE;
    window->has_codes = parser->preferences->colour_mode == 0;
    window->fits_scale = false;
    return true;
}

static bool parse_factors(Parser *parser)
{
    for (int i = 0; i < 2 && take_separators(parser); i++)
        if (!take_number(parser, &parser->window->factors[i]))
            return false;
    return true;
}

static bool parse_shifts(Parser *parser)
{
    for (int i = 0; i < 2 && take_separators(parser); i++) {
        double shift;
        if (!take_number(parser, &shift))
            return false;
        if (fabs(shift) > INT16_MAX)
            return parser_fail(parser, "%g is beyond the limit of %d", shift, INT16_MAX);
        parser->window->shifts[i] = (int)shift;
    }
    return true;
}

static bool take_level(Parser *parser, int *level)
{
    const char *name = take_text(parser, " \t");
    *level = level_named(name);
    return *level >= 0 || parser_fail(parser, "unknown level '%s'", name);
}

static bool parse_level(Parser *parser)
{
    CfgWindow *window = parser->window;
    int level;
    if (!take_level(parser, &level))
        return false;
    if (level_is_hardware(level) && parser->trace->header->cpu_count == 0)
        return parser_fail(parser, "%s has no nodes or CPUs", parser->trace->path);
    ObjectLevel finest = window->parents[1] ? cfg_derived_level(window) : level_finest(level);
    if ((ObjectLevel)level > finest || (ObjectLevel)level == window->level)
        return true;
    if (level_finest(level) != level_finest(finest))
        return parser_fail(parser, "the window's parents are of CPUs");
    set_level(window, level);
    return true;
}

static bool parse_units(Parser *parser)
{
    const char *name = take_text(parser, " \t");
    const TimeUnit *unit = time_unit_find(name);
    /* Paraver passes over any other spelling. */
    if (unit && strcmp(unit->name, name) == 0)
        parser->window->unit = unit;
    return true;
}

static bool parse_time(Parser *parser)
{
    CfgPeriod *period = &parser->window->period;
    CfgTime *time = strstr(parser->key, "begin") ? &period->begin : &period->end;
    time->relative = g_str_has_suffix(parser->key, "relative");
    return take_number(parser, &time->value);
}

static bool parse_synchronize(Parser *parser)
{
    return take_sync_group(parser, &parser->window->period);
}

static bool parse_zoom(Parser *parser)
{
    return take_count(parser, &parser->window->first_shown) &&
           take_count(parser, &parser->window->last_shown);
}

/* "thread { APPLICATION, TASK, COUNT, { 1, 0, ... } }". What the trace lacks is passed over. */
static bool parse_objects(Parser *parser)
{
    const Header *header = parser->trace->header;
    CfgWindow *window = parser->window;
    int level;
    if (!take_level(parser, &level))
        return false;
    ObjectLevel root = level_is_hardware(level) ? LEVEL_SYSTEM : LEVEL_WORKLOAD;
    ObjectRange range = level_children(header, root, 0);
    uint32_t number = 0;
    for (int above = (int)root + 1; above <= level; above++) {
        if (!take_count(parser, &number))
            return false;
        if (number >= range.count + (above == level))
            return true;
        if (above < level)
            range = level_children(header, above, range.first + number);
    }
    for (uint32_t i = 0; i < number; i++) {
        take_separators(parser);
        const char *word = take_text(parser, ",}");
        bool selected = strcmp(word, (ObjectLevel)level == window->level ? "0" : "None") != 0;
        size_t count = level_object_count(header, level);
        if (!selected && !window->selected[level])
            window->selected[level] = memset(g_malloc(count), true, count);
        if (window->selected[level])
            window->selected[level][range.first + i] = selected;
    }
    return true;
}

static bool parse_noncolour_mode(Parser *parser)
{
    /* The key's sense is the reverse of its name. */
    bool is_coloured;
    if (!take_flag(parser, &is_coloured))
        return false;
    parser->window->has_codes &= is_coloured;
    return true;
}

static bool parse_colour_mode(Parser *parser)
{
    parser->window->has_codes &= strcmp(take_text(parser, " \t"), "window_in_code_mode") == 0;
    return true;
}

static bool parse_compute_maximum(Parser *parser)
{
    parser->window->fits_scale = true;
    return !take_separators(parser) || take_flag(parser, &parser->window->fits_scale);
}

/* "{VALUE:RED,GREEN,BLUE},..." */
static bool parse_palette(Parser *parser)
{
    while (take_separators(parser)) {
        CfgColour entry = {0};
        if (!take_number(parser, &entry.value))
            return false;
        parser->rest += *parser->rest == ':';
        for (int i = 0; i < 3; i++) {
            uint32_t channel;
            if (!take_count(parser, &channel))
                return false;
            entry.colour = entry.colour << 8 | (int32_t)(channel & 0xff);
        }
        g_array_append_val(parser->window->palette, entry);
    }
    return true;
}

const Key window_keys[] = {
    {"window_identifiers", parse_identifiers},
    {"window_factors", parse_factors},
    {"window_shifts", parse_shifts},
    {"window_level", parse_level},
    {"window_units", parse_units},
    {"window_begin_time", parse_time},
    {"window_stop_time", parse_time},
    {"window_begin_time_relative", parse_time},
    {"window_end_time_relative", parse_time},
    {"window_scale_relative", parse_time},
    {"window_synchronize", parse_synchronize},
    {"window_zoom_objects", parse_zoom},
    {"window_object", parse_objects},
    {"window_noncolor_mode", parse_noncolour_mode},
    {"window_color_mode", parse_colour_mode},
    {"window_compute_y_max", parse_compute_maximum},
    {"window_minimum_y", .number = offsetof(CfgWindow, minimum)},
    {"window_maximum_y", .number = offsetof(CfgWindow, maximum)},
    {"window_custom_color_enabled", .flag = offsetof(CfgWindow, uses_palette)},
    {"window_custom_color_palette", parse_palette},
    {0},
};
