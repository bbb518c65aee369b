/* OpenMP's constructs, as Extrae's states and events. */
#include "record/merge/translator.h"
#include "record/openmp_constructs.h"
#include "record/types.h"

#include <string.h>

typedef struct {
    enum {
        SPAN,
        CODE,
        MARK
    } form;
    uint32_t type, begin_value, end_value, state;
} Construct;

static const Construct constructs[] = {
#define RECORDED_RUNNING STATE_RUNNING
#define OPENMP_SPAN(name, type, begin, end, state) {SPAN, type, begin, end, RECORDED_##state},
#define OPENMP_CODE(name, type, state) {CODE, type, 0, 0, RECORDED_##state},
#define OPENMP_MARK(name, type, value) {MARK, type, value},
#include "record/openmp_constructs.def"
};

/* A library call is timed as a whole, with the waits for its own threads. */
static void follow_state(Translator *translator)
{
    uint32_t state = translator->is_openmp_worker ? RECORDED_IDLE : STATE_RUNNING;
    if (translator->constructs.count > 0)
        state = constructs[translator->constructs.at[translator->constructs.count - 1]].state;
    if (state == translator->state || translator->calls.count > 0 || translator->mpi_type)
        return;
    /* No software count belongs to a wait. */
    if (translator->state == STATE_RUNNING)
        translator->openmp_wait = translator_open_scope(translator);
    else if (state == STATE_RUNNING)
        translator_close_scope(translator, &translator->openmp_wait);
    translator_set_state(translator, state);
}

/* A thread that runs code in a region that it did not start is the runtime's, and was waiting. */
static void become_worker(Translator *translator)
{
    Track *track = translator->track;
    translator->is_openmp_worker = true;
    track->states.count = 1;
    int64_t now_ns = translator->now_ns;
    translator->now_ns = track->begin_ns;
    follow_state(translator);
    translator->now_ns = now_ns;
}

/* Where only the call is known, one function may have several regions: its line tells them apart.
 */
static CodePlace name_code(Translator *translator, int64_t address, bool is_return)
{
    OpenMpNames *names = &translator->recording->openmp;
    const Symbols *symbols = &translator->recording->symbols;
    CodePlace place = translator_resolve(translator, address, is_return);
    uint32_t index = intmap_number(&names->indices, pair_key(place.function, place.line));
    if (index < names->places.count)
        return names->places.at[index];
    const char *function = symbols->functions.labels->pdata[place.function - 1];
    const char *line = symbols->lines.labels->pdata[place.line - 1];
    g_autofree char *region =
        is_return && *line != '0'
            ? g_strdup_printf("%s at line %.*s", function, (int)strcspn(line, " "), line)
            : g_strdup(function);
    place = (CodePlace){value_names_add(&names->functions, region),
                        value_names_add(&names->lines, line)};
    column_push(translator->recording->pool, &names->places, place);
    return place;
}

static void add_events(Translator *translator, const Construct *construct, CodePlace values)
{
    translator_add_event(translator, construct->type, values.function);
    if (construct->form == CODE)
        translator_add_event(translator, construct->type + RECORDED_LINE_OFFSET, values.line);
}

static void begin(Translator *translator, const int64_t *values)
{
    OpenMpConstruct number = (OpenMpConstruct)values[0];
    const Construct *construct = &constructs[number];
    if (number == OPENMP_FUNCTION && translator->constructs.count == 0 &&
        !translator->is_openmp_worker)
        become_worker(translator);
    translator->recording->openmp.is_used = translator->track->process->has_calls = true;
    add_events(translator, construct,
               construct->form == CODE ? name_code(translator, values[1], values[2])
                                       : (CodePlace){construct->begin_value});
    if (construct->form == MARK)
        return;
    column_push(translator->recording->pool, &translator->constructs, number);
    follow_state(translator);
}

void translator_end_construct(Translator *translator)
{
    const Construct *construct =
        &constructs[translator->constructs.at[--translator->constructs.count]];
    add_events(translator, construct, (CodePlace){construct->end_value});
    follow_state(translator);
}

bool translate_openmp_record(Translator *translator, const RawRecord *record)
{
    int64_t value = record->values[0];
    if (record->kind == RAW_OPENMP_BRIEF)
        translator_add_event(translator, RECORDED_OPENMP_BRIEF, 1);
    else if (value < 0 || value >= OPENMP_CONSTRUCTS)
        return value > 0; /* a later recorder may add rows */
    else if (record->kind == RAW_OPENMP_BEGIN)
        begin(translator, record->values);
    /* The child of a fork ends constructs that only its parent began. */
    else if (translator->constructs.count > 0 &&
             translator->constructs.at[translator->constructs.count - 1] == value)
        translator_end_construct(translator);
    if (record->kind == RAW_OPENMP_END && record->values[1])
        translator_add_event(translator, RECORDED_LOCK_NAME, record->values[1]);
    return true;
}
