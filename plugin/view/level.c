#include "view/level.h"

uint32_t level_object_count(const Header *header, ObjectLevel level)
{
    const uint32_t counts[OBJECT_LEVEL_COUNT] = {
        1, header->application_count, header->task_count, header->thread_count,
        1, header->node_count,        header->cpu_count};
    return counts[level];
}

ObjectRange level_children(const Header *header, ObjectLevel level, uint32_t object)
{
    switch (level) {
    case LEVEL_APPLICATION:
        return (ObjectRange){header->applications[object].first_task,
                             header->applications[object].task_count};
    case LEVEL_TASK:
        return (ObjectRange){header->tasks[object].first_thread,
                             header->tasks[object].thread_count};
    case LEVEL_NODE:
        return (ObjectRange){header->nodes[object].first_cpu, header->nodes[object].cpu_count};
    default:
        return (ObjectRange){0, level_object_count(header, level + 1)};
    }
}

static uint32_t node_of(const Header *header, uint32_t cpu)
{
    uint32_t low = 0, high = header->node_count;
    while (low + 1 < high) {
        uint32_t middle = (low + high) / 2;
        *(header->nodes[middle].first_cpu <= cpu ? &low : &high) = middle;
    }
    return low;
}

uint32_t level_ancestor(const Header *header, ObjectLevel level, uint32_t object,
                        ObjectLevel coarser)
{
    for (; level > coarser; level--)
        object = level == LEVEL_THREAD ? header->thread_tasks[object]
                 : level == LEVEL_TASK ? header->tasks[object].application
                 : level == LEVEL_CPU  ? node_of(header, object)
                                       : 0;
    return object;
}

Conversion conversion_to(const Header *header, const TimeUnit *unit)
{
    double tick_ns = (double)header->tick_ns;
    return (Conversion){MAX(tick_ns / unit->length_ns, 1), MAX(unit->length_ns / tick_ns, 1)};
}
