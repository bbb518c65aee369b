#include "edit/cut.h"

#include "base/sort.h"
#include "edit/lines.h"
#include "run/extrae.h"
#include "trace/pcf_list.h"

enum {
    EARLY_TYPES = 128 /* have a place in every thread; later ones only where they occur */
};

typedef enum {
    ROLE_NONE,
    ROLE_COUNTER,
    ROLE_CALL, /* a value opens one, and 0 closes the latest */
} Role;

/* What a thread has seen of an event type. */
typedef struct {
    int64_t rank; /* on the closing line */
    int64_t type;
    uint64_t open_count; /* calls; for a counter, readings that are not 0 */
    Role role;           /* ROLE_NONE until the thread meets the type */
} Tally;

struct CutThread {
    bool is_known, is_finished, lacks_states;
    int64_t last_time, state_end, cpu;
    COLUMN(Tally) tallies; /* see find_tally */
};

#define NO_TALLY (INTMAP_ABSENT - 1)

void cut_start(Cut *cut, const Trace *trace, CutRules rules)
{
    rules.break_states &= !rules.original_time;
    rules.keep_events &= !rules.break_states;
    *cut = (Cut){.private.rules = rules,
                 .private.trace = trace,
                 .private.threads = g_new0(CutThread, trace->header->thread_count)};
}

void cut_clear(Cut *cut)
{
    for (uint32_t i = 0; cut->private.threads && i < cut->private.trace->header->thread_count; i++)
        column_clear(&cut->private.threads[i].tallies);
    intmap_clear(&cut->private.tally_numbers);
    intmap_clear(&cut->private.late_places);
    g_clear_pointer(&cut->private.threads, g_free);
}

static bool keep(Cut *cut, int64_t first_time, int64_t last_time)
{
    cut->first_time = cut->has_records ? MIN(cut->first_time, first_time) : first_time;
    cut->last_time = MAX(cut->last_time, last_time);
    cut->has_records = true;
    return true;
}

static void meet_thread(Cut *cut, CutThread *thread, const Record *record)
{
    if (thread->is_known)
        return;
    thread->is_known = thread->lacks_states = true;
    thread->cpu = record_field(record, FIELD_CPU);
    cut->private.unfinished_count++;
}

static void finish_thread(Cut *cut, CutThread *thread)
{
    if (!thread->is_known || thread->is_finished)
        return;
    thread->is_finished = true;
    cut->is_over = --cut->private.unfinished_count == 0;
}

static bool take_state(Cut *cut, CutThread *thread, Record *state)
{
    const CutRules *rules = &cut->private.rules;
    if (state->last_time <= rules->begin)
        return false;
    bool over_begin = state->time < rules->begin;
    bool over_end = state->time < rules->end && state->last_time > rules->end;
    if (over_begin && over_end && (rules->remove_first_states || rules->remove_last_states)) {
        meet_thread(cut, thread, state);
        thread->lacks_states = true;
        return false;
    }
    if (over_begin && rules->remove_first_states)
        return false;
    if (state->time > rules->end && !rules->original_time) {
        cut->is_over = true;
        return false;
    }
    if (state->time > rules->end || (over_end && rules->remove_last_states)) {
        finish_thread(cut, thread);
        return false;
    }
    meet_thread(cut, thread, state);
    thread->lacks_states = false;
    thread->is_finished |= over_end && rules->keep_events;
    thread->state_end = state->last_time;
    if (rules->break_states) {
        state->time = MAX(state->time, rules->begin);
        state->last_time = MIN(state->last_time, rules->end);
    }
    thread->last_time = state->last_time;
    return keep(cut, state->time, state->last_time);
}

static bool keeps_events_at(const Cut *cut, const CutThread *thread, int64_t time)
{
    const CutRules *rules = &cut->private.rules;
    if (!thread->is_known)
        return !rules->remove_first_states && time >= rules->begin && time <= rules->end;
    bool in_last_state =
        rules->keep_events && !rules->remove_last_states && time <= thread->state_end;
    if (thread->is_finished && time != thread->state_end ? !in_last_state : time > rules->end)
        return false;
    return time >= rules->begin || (rules->keep_events && thread->last_time >= rules->begin) ||
           (thread->lacks_states && cut->has_records && time >= cut->first_time);
}

static Role type_role(const Pcf *pcf, int64_t type)
{
    const PcfType *declared = pcf_type(pcf, type);
    if (declared && type >= EVENT_FIRST_COUNTER && type <= EVENT_LAST_COUNTER)
        return ROLE_COUNTER;
    return declared && !pcf_has_values(declared) ? ROLE_NONE : ROLE_CALL;
}

static uint32_t number_type(Cut *cut, int64_t type)
{
    uint32_t number = type_role(cut->private.trace->pcf, type) == ROLE_NONE
                          ? NO_TALLY
                          : cut->private.tally_count++;
    intmap_set(&cut->private.tally_numbers, type, number);
    return number;
}

static void extend_tallies(const Cut *cut, CutThread *thread, size_t count)
{
    column_reserve(cut->private.trace->job->pool, &thread->tallies, count - thread->tallies.count);
    while (thread->tallies.count < count)
        thread->tallies.at[thread->tallies.count++] = (Tally){0};
}

static uint32_t place_late_tally(Cut *cut, CutThread *thread, uint32_t number)
{
    int64_t key = pair_key(number, (uint32_t)(thread - cut->private.threads));
    uint32_t place = intmap_get(&cut->private.late_places, key);
    if (place == INTMAP_ABSENT) {
        place = (uint32_t)MAX(thread->tallies.count, EARLY_TYPES);
        intmap_set(&cut->private.late_places, key, place);
        extend_tallies(cut, thread, place + 1);
    }
    return place;
}

static inline Tally *find_tally(Cut *cut, CutThread *thread, uint32_t number)
{
    if (G_UNLIKELY(number >= EARLY_TYPES))
        number = place_late_tally(cut, thread, number);
    else if (G_UNLIKELY(number >= thread->tallies.count))
        extend_tallies(cut, thread, MIN(cut->private.tally_count, EARLY_TYPES));
    return &thread->tallies.at[number];
}

static void tally_events(Cut *cut, CutThread *thread, const Record *record, GArray *zeroed)
{
    for (uint32_t field = FIELD_FIRST_TYPE; field < record->field_count; field += 2) {
        int64_t type = record_field(record, field);
        uint32_t number = intmap_get(&cut->private.tally_numbers, type);
        if (G_UNLIKELY(number == INTMAP_ABSENT))
            number = number_type(cut, type);
        if (number == NO_TALLY)
            continue;
        Tally *tally = find_tally(cut, thread, number);
        if (G_UNLIKELY(tally->role == ROLE_NONE)) {
            *tally = (Tally){type, type, .role = type_role(cut->private.trace->pcf, type)};
            if (tally->role == ROLE_COUNTER)
                g_array_append_vals(zeroed, &(uint32_t){field + 1}, 1);
        }
        if (tally->role == ROLE_COUNTER && tally->open_count > 0)
            continue;
        if (record_field(record, field + 1) == 0)
            tally->open_count -= tally->open_count > 0;
        else if (tally->open_count++ == 0 && tally->role == ROLE_CALL)
            tally->rank = -(int64_t)++cut->private.call_count; /* the innermost closes first */
    }
}

static bool take_events(Cut *cut, CutThread *thread, const Record *record, GArray *zeroed)
{
    if (!keeps_events_at(cut, thread, record->time))
        return false;
    meet_thread(cut, thread, record);
    tally_events(cut, thread, record, zeroed);
    thread->last_time = record->time;
    thread->cpu = record_field(record, FIELD_CPU);
    return keep(cut, record->time, record->time);
}

static bool take_message(Cut *cut, const Record *message)
{
    const CutRules *rules = &cut->private.rules;
    int64_t logical_receive = record_field(message, FIELD_LOGICAL_RECEIVE);
    if (message->time < rules->begin || logical_receive < rules->begin)
        return false;
    cut->is_over = message->time > rules->end && !rules->original_time;
    int64_t send = record_field(message, FIELD_PHYSICAL_SEND);
    int64_t receive = record_field(message, FIELD_PHYSICAL_RECEIVE);
    return !cut->is_over && send <= rules->end && receive <= rules->end &&
           keep(cut, MIN(MIN(message->time, send), MIN(logical_receive, receive)),
                message->last_time);
}

bool cut_take(Cut *cut, Record *record, GArray *zeroed)
{
    const bool *selected = cut->private.rules.selected;
    CutThread *thread = &cut->private.threads[record->thread];
    switch (record->kind) {
    case RECORD_STATE:
        return selected[record->thread] && take_state(cut, thread, record);
    case RECORD_EVENT:
        return selected[record->thread] && take_events(cut, thread, record, zeroed);
    case RECORD_MESSAGE:
        return (selected[record->thread] || selected[record->receiver]) &&
               take_message(cut, record);
    default:
        return record_is_comment(record);
    }
}

void cut_close_thread(const Cut *cut, uint32_t thread, int64_t shift, GString *text)
{
    const CutThread *closed = &cut->private.threads[thread];
    int64_t time = cut->private.rules.remove_last_states
                       ? cut->last_time
                       : MAX(cut->last_time, cut->private.rules.end);
    sort_by_time(cut->private.trace->job->pool, closed->tallies.at, closed->tallies.count,
                 sizeof(Tally));
    for (Role role = ROLE_CALL; role != ROLE_NONE; role--) {
        size_t start = text->len;
        for (size_t i = 0; i < closed->tallies.count; i++) {
            const Tally *tally = &closed->tallies.at[i];
            if (tally->role != role || tally->open_count == 0)
                continue;
            if (text->len == start)
                lines_start_events(text, cut->private.trace->header, thread, closed->cpu,
                                   time + shift);
            lines_add_event(text, tally->type, 0);
        }
        if (text->len > start)
            g_string_append_c(text, '\n');
    }
}
