#include "record/merge/shapes.h"

#include "base/print.h"
#include "record/merge/costs.h"
#include "record/raw.h"
#include "record/routine.h"

#include <string.h>

typedef struct {
    char **words;  /* an argument's is cut at its colon */
    char *kinds;   /* an ArgumentKind for each word */
    bool executes; /* a plan */
} KnownRoutine;

static void free_routine(void *data)
{
    KnownRoutine *routine = data;
    g_strfreev(routine->words);
    g_free(routine->kinds);
    g_free(routine);
}

static void free_shape(void *shape)
{
    g_free(((CallShape *)shape)->label);
    g_free(shape);
}

void shapes_clear(Shapes *shapes)
{
    value_names_clear(&shapes->descriptions);
    value_names_clear(&shapes->routine_names);
    g_clear_pointer(&shapes->routines, g_ptr_array_unref);
    g_clear_pointer(&shapes->all, g_ptr_array_unref);
    intmap_clear(&shapes->by_hash);
}

uint32_t shapes_add_routine(Shapes *shapes, const char *description)
{
    g_auto(GStrv) words = g_strsplit(description, " ", -1);
    guint count = g_strv_length(words);
    if (count < ROUTINE_ARGUMENTS || count > ROUTINE_ARGUMENTS + CALL_ARGUMENTS_MAX)
        return INTMAP_ABSENT;
    if (!shapes->routines) {
        shapes->routines = g_ptr_array_new_with_free_func(free_routine);
        shapes->all = g_ptr_array_new_with_free_func(free_shape);
    }
    uint32_t number = value_names_add(&shapes->descriptions, description) - 1;
    if (number < shapes->routines->len)
        return number;
    KnownRoutine *routine = g_new(KnownRoutine, 1);
    *routine = (KnownRoutine){g_steal_pointer(&words), g_malloc0(count)};
    for (guint i = ROUTINE_ARGUMENTS; i < count; i++) {
        char *colon = strchr(routine->words[i], ':');
        if (!colon)
            continue;
        *colon = '\0';
        routine->kinds[i] = colon[1];
        routine->executes |= colon[1] == ARGUMENT_PLAN || colon[1] == ARGUMENT_PLAN_BY_REFERENCE;
    }
    g_ptr_array_add(shapes->routines, routine);
    return number;
}

/* Goes through a call's values, and writes them both for people and for the formulas. */
typedef struct {
    const int64_t *next, *end;
    GString *label;
    CallArguments call;
} Decoder;

static char letter_of(ArgumentKind kind, int64_t value)
{
    /* CBLAS numbers its layouts from 101, its transposes from 111, and so on. */
    static const char *const enumerations[] = {"RC", "NTCR", "UL", "NU", "LR"};
    if (kind == ARGUMENT_CHARACTER)
        return value > 0 && value < 128 && g_ascii_isalnum(value) ? g_ascii_toupper((char)value)
                                                                  : '?';
    const char *letters = value > 100 && value <= 150 ? enumerations[(value - 101) / 10] : "";
    return *letters && (size_t)(value - 101) % 10 < strlen(letters) ? letters[(value - 101) % 10]
                                                                    : '?';
}

static bool decode_array(Decoder *decoder, CallArgument *argument, int64_t count)
{
    if (count < 0 || count > decoder->end - decoder->next)
        return false;
    argument->value = argument->last = 1;
    g_string_append(decoder->label, count ? "" : "1");
    for (int64_t i = 0; i < count; i++) {
        argument->value *= argument->last = (double)*decoder->next;
        text_print(g_string_append(decoder->label, i ? "x" : ""), print_i64, *decoder->next++);
    }
    return true;
}

static bool decode_argument(Decoder *decoder, const char *name, ArgumentKind kind)
{
    if (decoder->next == decoder->end)
        return false;
    int64_t value = *decoder->next++;
    if (kind == ARGUMENT_REAL || kind == ARGUMENT_COMPLEX || kind == ARGUMENT_REAL_BY_VALUE) {
        decoder->call.has_real_alpha = kind != ARGUMENT_COMPLEX;
        decoder->call.is_idle = value;
        if (value)
            g_string_append(decoder->label, g_str_has_suffix(name, "1") ? " alpha=1" : " alpha=0");
        return true;
    }
    CallArgument *argument = &decoder->call.at[decoder->call.count++];
    *argument = (CallArgument){name, (double)value, (double)value};
    g_string_append_c(g_string_append(g_string_append_c(decoder->label, ' '), name), '=');
    if (kind == ARGUMENT_ARRAY || kind == ARGUMENT_DIMENSIONS || kind == ARGUMENT_DIMENSIONS_64)
        return decode_array(decoder, argument, value);
    if (kind == ARGUMENT_CHARACTER || kind == ARGUMENT_ENUMERATION)
        g_string_append_c(decoder->label, (char)(argument->value = letter_of(kind, value)));
    else
        text_print(decoder->label, print_i64, value);
    return true;
}

static bool decode_arguments(Decoder *decoder, const KnownRoutine *routine)
{
    decoder->call.stem = routine->words[ROUTINE_STEM];
    for (int i = ROUTINE_ARGUMENTS; routine->words[i]; i++)
        if (strcmp(routine->words[i], ".") != 0 && strcmp(routine->words[i], "plan") != 0 &&
            !decode_argument(decoder, routine->words[i], routine->kinds[i]))
            return false;
    return true;
}

static void label_facts(GString *label, char **words, const PieceWork *work)
{
    g_string_append_printf(label, " [library=%s level=%s precision=%s stem=%s",
                           words[ROUTINE_LIBRARY], words[ROUTINE_LEVEL], words[ROUTINE_PRECISION],
                           words[ROUTINE_STEM]);
    if (work->is_counted) {
        text_print(g_string_append(label, " flops="), print_i64,
                   work->counts[WORK_FLOPS_DP] + work->counts[WORK_FLOPS_SP]);
        text_print(g_string_append(label, " bytes="), print_i64, work->counts[WORK_BYTES]);
    }
    g_string_append_c(label, ']');
}

static CallShape *make_shape(Shapes *shapes, const int64_t *values, int count)
{
    const KnownRoutine *routine = shapes->routines->pdata[values[0]], *described = routine;
    g_autoptr(GString) label = g_string_new(routine->words[ROUTINE_NAME]);
    Decoder decoder = {values + 1, values + count, label};
    decoder.call.precision = routine->words[ROUTINE_PRECISION][0];
    decoder.call.executes_plan = routine->executes && count > 1;
    if (decoder.call.executes_plan) {
        described = shapes->routines->pdata[*decoder.next++];
        g_string_append_printf(label, " plan=%s", described->words[ROUTINE_NAME]);
    }
    if (!decode_arguments(&decoder, described))
        return NULL;
    CallShape *shape = g_malloc(sizeof *shape + (size_t)count * sizeof *values);
    g_ptr_array_add(shapes->all, shape);
    shape->number = shapes->all->len;
    shape->routine = value_names_add(&shapes->routine_names, routine->words[ROUTINE_NAME]);
    shape->work = call_cost(&decoder.call);
    label_facts(label, routine->words, &shape->work);
    shape->label = g_strdup(label->str);
    shape->count = count;
    memcpy(shape->values, values, (size_t)count * sizeof *values);
    return shape;
}

static bool renumber(const IntMap *numbers, int64_t *routine)
{
    *routine = intmap_get(numbers, *routine);
    return *routine != INTMAP_ABSENT;
}

const CallShape *shapes_find(Shapes *shapes, const IntMap *numbers, const int64_t *values,
                             int count)
{
    int64_t key[RAW_VALUES_MAX];
    memcpy(key, values, (size_t)count * sizeof *key);
    if (count == 0 || !renumber(numbers, &key[0]))
        return NULL;
    const KnownRoutine *routine = shapes->routines->pdata[key[0]];
    if (routine->executes && count > 1 && !renumber(numbers, &key[1]))
        return NULL;
    uint64_t hash = 0;
    for (int i = 0; i < count; i++)
        hash = (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15U + (uint64_t)key[i] + 1;
    /* Shapes with one hash take the next free keys. */
    for (uint32_t index; (index = intmap_get(&shapes->by_hash, (int64_t)hash)) != INTMAP_ABSENT;
         hash++) {
        const CallShape *known = shapes->all->pdata[index];
        if (known->count == count && memcmp(known->values, key, (size_t)count * sizeof *key) == 0)
            return known;
    }
    const CallShape *shape = make_shape(shapes, key, count);
    if (shape)
        intmap_set(&shapes->by_hash, (int64_t)hash, shape->number - 1);
    return shape;
}
