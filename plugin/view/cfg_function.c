/* The keys that choose a timeline's functions, and give them their arguments. */
#include "view/cfg_parser.h"

#include "view/carm.h"

#include <string.h>

/* A window's call, and the table that its function comes from. */
typedef struct {
    Call *call;
    const Function *table;
} CallSlot;

static const Function *table_of(ObjectLevel level)
{
    return level == LEVEL_THREAD ? record_functions
           : level == LEVEL_CPU  ? cpu_functions
                                 : aggregate_functions;
}

/* The default is the first row of each table. */
void window_set_default_functions(CfgWindow *window)
{
    for (ObjectLevel level = 0; level < OBJECT_LEVEL_COUNT; level++) {
        call_set(&window->levels[level], table_of(level));
        call_set(&window->composes[level], compose_functions);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(window->top_composes); i++)
        call_set(&window->top_composes[i], compose_functions);
}

/* With `composes`, a level's bare name means its compose function. The call is NULL if unknown. */
static CallSlot place_named(CfgWindow *window, const char *name, bool composes)
{
    static const char *const tops[] = {"topcompose2", "topcompose1", "compose2",
                                       "compose1",    "topcompose",  NULL};
    int top = word_index(tops, name);
    if (top >= 0)
        return (CallSlot){&window->top_composes[top % 2], compose_functions};
    bool has_prefix = g_str_has_prefix(name, "compose_");
    int level = level_named(has_prefix ? name + strlen("compose_") : name);
    if (level < 0)
        return (CallSlot){0};
    if (composes || has_prefix)
        return (CallSlot){&window->composes[level], compose_functions};
    return (CallSlot){&window->levels[level], table_of(level)};
}

static bool is_extra(const char *name)
{
    return strcmp(name, "extratopcompose1") == 0;
}

static bool set_function(Parser *parser, CallSlot place, const char *where, const char *name)
{
    if (place.table == record_functions && carm_choose(place.call, name))
        return true;
    const Function *function = function_find(place.table, name);
    if (!function && place.table == record_functions)
        function = function_find(message_functions, name);
    if (!function)
        return parser_fail(parser, "unknown %s function '%s'", where, name);
    call_set(place.call, function);
    return true;
}

static bool parse_choice(Parser *parser, bool composes)
{
    CfgWindow *window = parser->window;
    if (!take_separators(parser))
        return parser_fail(parser, "the list is shorter than its count");
    const char *where = take_text(parser, ",");
    const char *name = take_text(parser, "}");
    CallSlot place = place_named(window, where, composes);
    if (is_extra(where)) {
        if (window->extra_count == CFG_EXTRA_COMPOSES_MAX)
            return parser_fail(parser, "too many extra composes; the limit is %d",
                               CFG_EXTRA_COMPOSES_MAX);
        place = (CallSlot){&window->top_composes[2 + window->extra_count++], compose_functions};
    }
    if (place.call)
        return set_function(parser, place, where, name);
    return composes ? parser_fail(parser, "unknown level '%s'", where)
                    : window_set_comparison(parser, where, name);
}

/* "{ COUNT, { {WHERE, FUNCTION}, ... } }" */
static bool parse_choices(Parser *parser)
{
    uint32_t count;
    if (!take_count(parser, &count))
        return false;
    for (; count > 0; count--)
        if (!parse_choice(parser, strcmp(parser->key, "window_compose_functions") == 0))
            return false;
    return true;
}

static bool parse_operation(Parser *parser)
{
    return !parser->window->is_derived ||
           set_function(parser, (CallSlot){&parser->window->operation, derived_functions},
                        "derived", take_text(parser, ""));
}

/* Paraver moves on to the next extra compose with each parameter, not with each function. */
static Call *next_extra(Parser *parser)
{
    uint32_t extra = parser->extra_with_next_parameter;
    return extra < parser->window->extra_count ? &parser->window->top_composes[2 + extra] : NULL;
}

/* "WHERE FUNCTION { COUNT, { LENGTH VALUE..., ... } }", also of functions that are not chosen. */
static bool parse_parameters(Parser *parser)
{
    const char *where = take_text(parser, " \t");
    const char *name = take_text(parser, "{");
    bool of_extra = is_extra(where);
    Call *call = of_extra ? next_extra(parser) : place_named(parser->window, where, false).call;
    if (!call && !of_extra)
        return parser_fail(parser, "unknown level '%s'", where);
    if (!call || call->function == &carm_function || strcmp(call->function->name, name) != 0)
        return true;
    uint32_t count;
    if (!take_count(parser, &count))
        return false;
    if (count > PARAMETERS_MAX)
        return parser_fail(parser, "%s does not take %u parameters", name, count);
    for (uint32_t i = 0; i < count && call; i++) {
        call->parameters[i].count = 0;
        if (!take_numbers(parser, &call->parameters[i]))
            return false;
        if (of_extra) {
            parser->extra_with_next_parameter++;
            call = next_extra(parser);
        }
    }
    return true;
}

const Key function_keys[] = {
    {"window_selected_functions", parse_choices},
    {"window_compose_functions", parse_choices},
    {"window_operation", parse_operation},
    {"window_semantic_module", parse_parameters},
    {0},
};
