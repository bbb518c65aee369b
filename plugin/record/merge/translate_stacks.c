/* Samples and call stacks. */
#include "record/merge/translator.h"
#include "record/types.h"

#include <string.h>

static void add_object(Translator *translator, const RawRecord *record)
{
    Recording *recording = translator->recording;
    MappedObject object = {record->values[0], record->values[1], record->values[2],
                           symbols_add_object(&recording->symbols, record->text),
                           strstr(record->text, "/libmpi") != NULL};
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

static const MappedObject *find_object(const Translator *translator, int64_t address)
{
    for (size_t i = 0; i < translator->objects.count; i++)
        if (address >= translator->objects.at[i].begin && address < translator->objects.at[i].end)
            return &translator->objects.at[i];
    return NULL;
}

CodeAddress translator_find_code(Translator *translator, int64_t address)
{
    const MappedObject *object = find_object(translator, address);
    return object ? (CodeAddress){object->number, (uint64_t)address - (uint64_t)object->bias}
                  : (CodeAddress){symbols_add_object(&translator->recording->symbols, "")};
}

CodePlace translator_resolve(Translator *translator, int64_t address, bool is_return)
{
    /* A call's return address may already be in the next line. */
    CodeAddress at = translator_find_code(translator, (int64_t)((uint64_t)address - is_return));
    return symbols_resolve(&translator->recording->symbols, at.object, at.address);
}

/* Fortran's calls pass through MPI's own bindings, which are not the caller that users mean. */
static void keep_callers(Translator *translator, const RawRecord *record)
{
    int first = 0;
    for (const MappedObject *object; first < record->count &&
                                     (object = find_object(translator, record->values[first])) &&
                                     object->is_mpi;)
        first++;
    translator->caller_count = record->count - first;
    memcpy(translator->callers, record->values + first,
           (size_t)translator->caller_count * sizeof(int64_t));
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
        add_frame(translator, translator_resolve(translator, translator->callers[i], true),
                  function_type + i, line_type + i);
    *deepest = MAX(*deepest, translator->caller_count);
    translator->caller_count = 0;
}

static void add_sample(Translator *translator, const RawRecord *record)
{
    for (int i = 0; i < record->count; i++)
        add_frame(translator, translator_resolve(translator, record->values[i], i > 0),
                  EVENT_SAMPLED_FUNCTION + i, EVENT_SAMPLED_LINE + i);
    translator->recording->sample_depth = MAX(translator->recording->sample_depth, record->count);
    translator->track->process->has_readings = true;
}

bool translate_stack_record(Translator *translator, const RawRecord *record)
{
    if (record->count > RAW_FRAMES_MAX)
        return false;
    if (record->kind == RAW_OBJECT)
        add_object(translator, record);
    else if (record->kind == RAW_SAMPLE)
        add_sample(translator, record);
    else
        keep_callers(translator, record);
    return true;
}
