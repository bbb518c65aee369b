/* Samples and call stacks. */
#include "record/merge/translator.h"
#include "record/types.h"

#include <string.h>

static void add_object(Translator *translator, const RawRecord *record)
{
    Recording *recording = translator->recording;
    MappedObject object = {record->values[0], record->values[1], record->values[2],
                           symbols_add_object(&recording->symbols, record->text)};
    /* The recorder remembers only a few, so it repeats them. */
    size_t kept = 0;
    for (size_t i = 0; i < translator->objects.count; i++) {
        MappedObject known = translator->objects.at[i];
        if (known.end <= object.begin || known.begin >= object.end)
            translator->objects.at[kept++] = known;
    }
    translator->objects.count = kept;
    column_push(recording->pool, &translator->objects, object);
}

static CodePlace resolve(Translator *translator, int64_t address, bool is_return)
{
    Symbols *symbols = &translator->recording->symbols;
    for (size_t i = 0; i < translator->objects.count; i++) {
        const MappedObject *object = &translator->objects.at[i];
        /* A call's return address may already be in the next line. */
        if (address >= object->begin && address < object->end)
            return symbols_resolve(symbols, object->number,
                                   (uint64_t)address - (uint64_t)object->bias - is_return);
    }
    return symbols_resolve(symbols, symbols_add_object(symbols, ""), 0);
}

static void add_frame(Translator *translator, CodePlace place, uint32_t function_type,
                      uint32_t line_type)
{
    translator_add_event(translator, function_type, place.function);
    translator_add_event(translator, line_type, place.line);
}

void translator_add_callers(Translator *translator, uint32_t function_type, uint32_t line_type,
                            int *deepest)
{
    for (int i = 0; i < translator->caller_count; i++)
        add_frame(translator, resolve(translator, translator->callers[i], true), function_type + i,
                  line_type + i);
    *deepest = MAX(*deepest, translator->caller_count);
    translator->caller_count = 0;
}

static void add_sample(Translator *translator, const RawRecord *record)
{
    for (int i = 0; i < record->count; i++)
        add_frame(translator, resolve(translator, record->values[i], i > 0),
                  EVENT_SAMPLED_FUNCTION + i, EVENT_SAMPLED_LINE + i);
    translator->recording->sample_depth = MAX(translator->recording->sample_depth, record->count);
    translator->track->process->has_readings = true;
}

bool translate_stack_record(Translator *translator, const RawRecord *record)
{
    if (record->count > RAW_FRAMES_MAX)
        return false;
    if (record->kind == RAW_OBJECT) {
        add_object(translator, record);
    } else if (record->kind == RAW_SAMPLE) {
        add_sample(translator, record);
    } else {
        translator->caller_count = record->count;
        memcpy(translator->callers, record->values, (size_t)record->count * sizeof(int64_t));
    }
    return true;
}
