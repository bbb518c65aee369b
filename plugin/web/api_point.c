/* Finds one point among the stored bursts, and tells all about it. */
#include "web/api.h"

#include "base/escape.h"
#include "base/sort.h"
#include "report/causes.h"

#include <inttypes.h>

enum {
    RINGS = 4, /* points within one ring around the pointer count as equally near */
    FOLLOWED_MAX = 1000,
};

/* A part that the filter takes. NULLs if there is none. */
typedef struct {
    const Block *block;
    const StoredPart *part;
} Found;

static Found find_at_time(const Filter *filter, uint32_t thread, int64_t time_ns)
{
    const Store *store = filter->store;
    for (size_t i = store->first_blocks[thread]; i < store->first_blocks[thread + 1]; i++) {
        const Block *block = &store->blocks.at[i];
        size_t index =
            search_first(block->parts.at, block->parts.count, sizeof(StoredPart), time_ns + 1);
        if (index < block->parts.count)
            return block->parts.at[index].begin_ns <= time_ns && filter_meets_block(filter, block)
                       ? (Found){block, &block->parts.at[index]}
                       : (Found){0};
    }
    return (Found){0};
}

/* The longest among the nearest to the middle of `reach`. Infinite intensity is at `right_edge`. */
static Found find_near(const Filter *filter, const Box *reach, double right_edge)
{
    double half_x = (reach->x.high - reach->x.low) / 2, half_y = (reach->y.high - reach->y.low) / 2;
    Found nearest = {0};
    int nearest_ring = RINGS;
    int64_t longest_ns = INT64_MAX;
    for (size_t i = 0; i < filter->store->blocks.count; i++) {
        const Block *block = &filter->store->blocks.at[i];
        size_t count = filter_meets_block(filter, block) ? block->parts.count : 0;
        for (const StoredPart *part = block->parts.at; part < block->parts.at + count; part++) {
            double x = part->x >= LOG_INFINITE ? right_edge : part->x;
            if (!box_contains(reach, x, part->y) || filter_time_ns(filter, part) <= 0)
                continue;
            int ring = (int)(RINGS * hypot((x - reach->x.low) / half_x - 1,
                                           (part->y - reach->y.low) / half_y - 1));
            if (ring < nearest_ring ||
                (ring == nearest_ring && filter_time_ns(filter, part) > longest_ns)) {
                nearest = (Found){block, part};
                nearest_ring = ring;
                longest_ns = filter_time_ns(filter, part);
            }
        }
    }
    return nearest;
}

/* The point of a part. It has no time if the filter takes none of it. */
typedef struct {
    const StoredPart *first;
    int64_t begin_ns, end_ns; /* of what the filter takes */
} PointSpan;

static PointSpan span_of(const Filter *filter, Found found)
{
    PointSpan span = {found.part, INT64_MAX, 0};
    while (!(span.first->flags & PART_STARTS_POINT))
        span.first--;
    const StoredPart *part = span.first, *end = found.block->parts.at + found.block->parts.count;
    do {
        if (filter_time_ns(filter, part) <= 0)
            continue;
        span.begin_ns = MIN(span.begin_ns, MAX(part->begin_ns, filter->scope.begin_ns));
        span.end_ns = MIN(part->end_ns, filter->scope.end_ns);
    } while (++part < end && !(part->flags & PART_STARTS_POINT));
    return span;
}

static Region sum_span(const Filter *filter, const Block *block, PointSpan span)
{
    const Roofline *roofline = filter->store->roofline;
    Filter narrowed = *filter;
    narrowed.scope.begin_ns = span.begin_ns;
    narrowed.scope.end_ns = span.end_ns;
    g_auto(StoredWalk) stored = {0};
    g_auto(RegionSums) sums;
    region_sums_init(&sums, roofline->selection);
    for (stored_walk_restart(&stored, &narrowed, block, false); stored_walk_next(&stored);)
        sums_add_as_one_region(&sums, &stored.walk);
    Region region = {0};
    region_from_sums(&region, roofline->selection, region_sums_row(&sums, 0));
    region_judge(&region, roofline->counters, &roofline->model);
    return region;
}

static json_t *shares_json(const Region *region)
{
    json_t *isas = json_object(), *precisions = json_object();
    for (Isa isa = 0; isa < ISA_COUNT; isa++)
        if (region->isa_shares[isa] > 0)
            json_object_set_new(isas, isa_name(isa), escape_json_number(region->isa_shares[isa]));
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        if (region->precision_shares[precision] > 0)
            json_object_set_new(precisions, precision_name(precision),
                                escape_json_number(region->precision_shares[precision]));
    return json_pack("{s:o, s:o}", "isas", isas, "precisions", precisions);
}

static json_t *window_json(const Window *window, uint32_t thread, const StoredPart *part)
{
    if (!window)
        return json_null();
    int64_t middle_ns = part->begin_ns + (part->end_ns - part->begin_ns) / 2;
    const Segments *segments = &window->threads[thread];
    size_t after = search_first(segments->at, segments->count, sizeof(Segment), middle_ns + 1);
    double value =
        after > 0 && segments->at[after - 1].end_ns > middle_ns ? segments->at[after - 1].value : 0;
    const LegendEntry *entry = window_find_legend(window, value);
    return json_pack("{s:o, s:o}", "value", escape_json_number(value), "label",
                     escape_json_text(entry ? entry->label : NULL));
}

static json_t *place_json(const StoredPart *part)
{
    return isnan(part->y) ? json_null() : json_pack("[f, f]", (double)part->x, (double)part->y);
}

static json_t *point_json(const Filter *filter, Found found)
{
    const Roofline *roofline = filter->store->roofline;
    uint32_t thread = found.block->thread;
    PointSpan span = span_of(filter, found);
    if (span.begin_ns >= span.end_ns)
        return json_null();
    Region region = sum_span(filter, found.block, span);
    double roof = region.verdict.at[METRIC_ROOF];
    g_autofree char *id = g_strdup_printf("%u@%" PRId64, thread, span.first->begin_ns);
    g_autofree char *name = store_region_name(filter->store, found.part->region);
    g_autofree char *evidence = cause_evidence(&region, roofline);
    json_t *point = json_pack(
        "{s:s, s:o, s:I, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:s, s:o, s:s?}", "id", id,
        "thread", thread_name_json(roofline->trace->header, thread), "begin_ns",
        (json_int_t)span.begin_ns, "end_ns", (json_int_t)span.end_ns, "time_ns",
        escape_json_number(region.time_ns), "bursts", escape_json_number(region.bursts), "place",
        place_json(found.part), "region", escape_json_text(name), "shares", shares_json(&region),
        "window", window_json(roofline->selection->window, thread, found.part), "estimate",
        region.is_estimate, "limit", cause_words(&region.verdict, &roofline->model), "evidence",
        escape_json_text(evidence), "roof_name",
        isnan(roof) ? NULL : metric_get(METRIC_ROOF)->codes[(int)roof].name);
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
        json_object_set_new(point, metric_get(metric)->key,
                            escape_json_number(region.verdict.at[metric]));
    json_object_set_new(
        point, "cause",
        escape_json_text(metric_get(METRIC_CAUSE)->codes[verdict_cause(&region.verdict)].key));
    return point;
}

/* "THREAD@NS", which names the point that has that time. */
static Found find_by_id(const Filter *filter, const char *id)
{
    g_auto(GStrv) words = g_strsplit(id, "@", 2);
    uint64_t thread, time_ns;
    uint32_t threads = filter->store->roofline->trace->header->thread_count;
    bool is_sound = g_strv_length(words) == 2 &&
                    g_ascii_string_to_unsigned(words[0], 10, 0, threads - 1, &thread, NULL) &&
                    g_ascii_string_to_unsigned(words[1], 10, 0, INT64_MAX - 1, &time_ns, NULL);
    return is_sound ? find_at_time(filter, (uint32_t)thread, (int64_t)time_ns) : (Found){0};
}

json_t *point_places_json(const Filter *filter, const char *ids)
{
    json_t *places = json_object();
    g_auto(GStrv) list = g_strsplit(ids ? ids : "", ",", FOLLOWED_MAX);
    for (char **id = list; *id; id++) {
        Found found = find_by_id(filter, *id);
        PointSpan span = found.part ? span_of(filter, found) : (PointSpan){0};
        if (span.begin_ns < span.end_ns)
            json_object_set_new(places, *id, place_json(found.part));
    }
    return places;
}

json_t *api_point(Session *session, Query *query, GError **error)
{
    Box near, view = {.x.high = LOG_INFINITE};
    double down = 0, at_ns = 0;
    g_auto(Filter) filter = {0};
    if (!query_box(query, "near", &near, error) || !query_box(query, "view", &view, error) ||
        !query_number(query, "down", 0, 1, &down, error) ||
        !query_number(query, "at", 0, QUERY_TIME_NS_MAX, &at_ns, error) ||
        !session_filter(session, query, &filter, error))
        return NULL;
    g_autoptr(GArray) threads = filter_threads(&filter);
    Found found = {0};
    if (query_text(query, "id"))
        found = find_by_id(&filter, query_text(query, "id"));
    else if (query_text(query, "near"))
        found = find_near(&filter, &near, view.x.high);
    else if (threads->len > 0)
        found = find_at_time(&filter,
                             g_array_index(threads, uint32_t,
                                           MIN((unsigned)(down * threads->len), threads->len - 1)),
                             (int64_t)at_ns);
    return json_pack("{s:o}", "point", found.part ? point_json(&filter, found) : json_null());
}
