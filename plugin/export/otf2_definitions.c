#include "export/otf2_parts.h"

/* The last argument of some calls came with OTF2 3. */
#if OTF2_VERSION_MAJOR >= 3
#define SINCE_3(argument) , argument
#else
#define SINCE_3(argument)
#endif

enum {
    NAME_BYTES_MAX = 64 << 10, /* a definition must fit in a chunk */
    MACHINE = 0,               /* the root of the system tree; nodes follow */
    EMPTY_STRING = 0,
    LOCATIONS_GROUP = 0,
    RANKS_GROUP,
};

typedef struct {
    const Export *export;
    OTF2_GlobalDefWriter *writer;
    OTF2_StringRef string_count;
} Definitions;

static OTF2_StringRef define_string(Definitions *definitions, const char *text)
{
    const char *end;
    g_utf8_validate(text, (gssize)MIN(strlen(text), NAME_BYTES_MAX), &end);
    g_autofree char *part = g_strndup(text, (size_t)(end - text));
    OTF2_GlobalDefWriter_WriteString(definitions->writer, definitions->string_count, part);
    return definitions->string_count++;
}

/* Takes `title`. */
static OTF2_StringRef define_title(Definitions *definitions, char *title)
{
    g_autofree char *owned = title;
    return define_string(definitions, owned);
}

static void define_nodes(Definitions *definitions)
{
    OTF2_StringRef machine = define_string(definitions, "machine");
    OTF2_StringRef node_class = define_string(definitions, "node");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(definitions->writer, MACHINE, machine, machine,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t node = 0; node < definitions->export->trace->header->node_count; node++) {
        OTF2_StringRef name =
            define_title(definitions, export_node_title(definitions->export, node));
        OTF2_GlobalDefWriter_WriteSystemTreeNode(definitions->writer, node + 1, name, node_class,
                                                 MACHINE);
    }
}

static void define_locations(Definitions *definitions, const Otf2 *otf2)
{
    const Export *export = definitions->export;
    const Header *header = export->trace->header;
    for (uint32_t task = 0; task < header->task_count; task++) {
        if (!export_has_task(export, task))
            continue;
        uint32_t node = header->tasks[task].node;
        OTF2_GlobalDefWriter_WriteLocationGroup(
            definitions->writer, otf2->task_ranks[task],
            define_title(definitions, export_task_title(export, task)),
            OTF2_LOCATION_GROUP_TYPE_PROCESS,
            (node <= header->node_count ? node : MACHINE) SINCE_3(OTF2_UNDEFINED_LOCATION_GROUP));
    }
    for (TrackKind track = 0; track < TRACK_COUNT; track++)
        for (uint32_t thread = 0; thread < header->thread_count; thread++) {
            if (!export_has_track(export, thread, track))
                continue;
            OTF2_LocationRef location = otf2_location(export, thread, track);
            OTF2_GlobalDefWriter_WriteLocation(
                definitions->writer, location,
                define_title(definitions, export_track_title(export, thread, track)),
                OTF2_LOCATION_TYPE_CPU_THREAD, otf2->event_counts[location],
                otf2->task_ranks[header->thread_tasks[thread]]);
        }
}

/* A .prv does not say in which communicator a message went, so all go in one. */
static void define_communicator(Definitions *definitions)
{
    const Export *export = definitions->export;
    const Header *header = export->trace->header;
    g_autofree uint64_t *locations = g_new(uint64_t, header->task_count);
    g_autofree uint64_t *ranks = g_new(uint64_t, header->task_count);
    uint32_t count = 0;
    for (uint32_t thread = 0, last_task = UINT32_MAX; thread < header->thread_count; thread++) {
        if (!export->threads[thread].is_selected || header->thread_tasks[thread] == last_task)
            continue;
        last_task = header->thread_tasks[thread];
        locations[count] = otf2_location(export, thread, TRACK_CALLS);
        ranks[count] = count;
        count++;
    }
    OTF2_StringRef name = define_string(definitions, "All tasks");
    OTF2_GlobalDefWriter_WriteGroup(definitions->writer, LOCATIONS_GROUP, name,
                                    OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, count, locations);
    OTF2_GlobalDefWriter_WriteGroup(definitions->writer, RANKS_GROUP, name,
                                    OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, count, ranks);
    OTF2_GlobalDefWriter_WriteComm(definitions->writer, OTF2_ALL_TASKS, name, RANKS_GROUP,
                                   OTF2_UNDEFINED_COMM SINCE_3(OTF2_COMM_FLAG_NONE));
}

static void define_regions(Definitions *definitions)
{
    const GArray *regions = definitions->export->catalogue->regions;
    for (unsigned i = 0; i < regions->len; i++) {
        const SliceName *region = &g_array_index(regions, SliceName, i);
        OTF2_StringRef name = define_string(definitions, region->name);
        OTF2_GlobalDefWriter_WriteRegion(
            definitions->writer, i, name, name, define_string(definitions, region->category),
            OTF2_REGION_ROLE_FUNCTION, region->is_mpi ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER,
            OTF2_REGION_FLAG_NONE, EMPTY_STRING, 0, 0);
    }
}

static void define_metrics(Definitions *definitions)
{
    const GArray *counters = definitions->export->catalogue->counters;
    for (uint32_t i = 0; i < counters->len; i++) {
        const CounterName *counter = &g_array_index(counters, CounterName, i);
        OTF2_StringRef name = define_string(definitions, counter->name);
        bool is_count = counter->use == USE_COUNT;
        OTF2_GlobalDefWriter_WriteMetricMember(
            definitions->writer, i, name, define_string(definitions, counter->description),
            is_count ? OTF2_METRIC_TYPE_PAPI : OTF2_METRIC_TYPE_USER,
            is_count ? OTF2_METRIC_ACCUMULATED_LAST : OTF2_METRIC_ABSOLUTE_NEXT,
            counter->precision ? OTF2_TYPE_DOUBLE : OTF2_TYPE_INT64, OTF2_BASE_DECIMAL, 0,
            EMPTY_STRING);
        OTF2_GlobalDefWriter_WriteMetricClass(definitions->writer, i, 1, &i,
                                              OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_CPU);
    }
}

void otf2_write_definitions(const Otf2 *otf2, OTF2_Archive *archive)
{
    const Export *export = otf2->export;
    Definitions definitions = {export, OTF2_Archive_GetGlobalDefWriter(archive)};
    if (!definitions.writer)
        return;
    OTF2_GlobalDefWriter_WriteClockProperties(definitions.writer, 1000000000, export->begin_ns,
                                              (export->end_ns - export->begin_ns)
                                                  SINCE_3(OTF2_UNDEFINED_TIMESTAMP));
    define_string(&definitions, "");
    define_nodes(&definitions);
    define_locations(&definitions, otf2);
    define_communicator(&definitions);
    define_regions(&definitions);
    define_metrics(&definitions);
}
