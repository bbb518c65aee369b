#include "analysis/loads.h"

#define WHOLE_RANGE UINT32_MAX

typedef struct {
    const Activities *activities;
    uint32_t period;
    Loads loads;
    double most_with_io_ns;
} Summing;

void spread_add(Spread *spread, uint32_t thread, double time_ns)
{
    if (spread->count == 0 || time_ns > spread->most_ns) {
        spread->busiest = thread;
        spread->most_ns = time_ns;
    }
    if (spread->count == 0 || time_ns < spread->least_ns) {
        spread->idlest = thread;
        spread->least_ns = time_ns;
    }
    spread->count++;
    spread->sum_ns += time_ns;
}

static const Activity *activity_of(const Summing *summing, uint32_t thread)
{
    const Activities *all = summing->activities;
    return summing->period == WHOLE_RANGE
               ? &all->threads[thread].total
               : &all->periods[(size_t)thread * all->period_count + summing->period];
}

/* A rank with OpenMP is busy while its first thread is, and weighs as much as it has threads. */
static void add_thread(Summing *summing, uint32_t thread, Spread *team)
{
    Loads *loads = &summing->loads;
    bool is_in_team = loads_is_in_team(summing->activities, thread);
    uint32_t leader = is_in_team ? run_first_thread(summing->activities->run, thread) : thread;
    const Activity *own = activity_of(summing, thread), *leading = activity_of(summing, leader);
    double serial_ns = (double)(is_in_team ? leading->serial_ns : own->useful_ns);
    double parallel_ns = is_in_team ? (double)(own->useful_ns - own->serial_ns) : 0;
    double busy_ns = serial_ns + (is_in_team ? (double)leading->openmp_ns : 0);
    if (is_in_team)
        spread_add(team, thread, parallel_ns);
    spread_add(&loads->useful, thread, (double)own->useful_ns);
    spread_add(&loads->busy, leader, busy_ns);
    loads->mean_serial_ns += serial_ns;
    loads->mean_parallel_ns += parallel_ns;
    loads->untraced_ns = MIN(loads->untraced_ns, (double)own->untraced_ns);
    for (IoKind kind = 0; kind < IO_KIND_COUNT; kind++)
        loads->io_ns[kind] += (double)own->io_ns[kind];
    if (busy_ns + (double)activity_io_ns(leading) > summing->most_with_io_ns) {
        summing->most_with_io_ns = busy_ns + (double)activity_io_ns(leading);
        loads->io_thread = leader;
    }
}

static void add_rank(Summing *summing, const Task *task)
{
    Loads *loads = &summing->loads;
    uint32_t count_before = loads->useful.count;
    Spread team = {0};
    for (uint32_t i = task->first_thread; i < task->first_thread + task->thread_count; i++)
        if (summing->activities->threads[i].is_judged)
            add_thread(summing, i, &team);
    loads->rank_count += loads->useful.count > count_before;
    if (team.count == 0)
        return;
    loads->rank_serial_ns += (double)activity_of(summing, task->first_thread)->serial_ns;
    if (loads->openmp_rank_count++ == 0 || spread_excess_ns(&team) > spread_excess_ns(&loads->team))
        loads->team = team;
}

static Loads sum_loads(const Activities *activities, uint32_t period, Span span)
{
    const Header *header = activities->run->trace->header;
    Summing summing = {activities, period, {.untraced_ns = INFINITY}};
    for (uint32_t task = 0; task < header->task_count; task++)
        add_rank(&summing, &header->tasks[task]);
    Loads loads = summing.loads;
    if (loads.useful.count == 0)
        return (Loads){0};
    loads.mean_serial_ns /= loads.useful.count;
    loads.mean_parallel_ns /= loads.useful.count;
    loads.rank_serial_ns /= MAX(loads.openmp_rank_count, 1);
    loads.elapsed_ns = MAX((double)span_length_ns(span) - loads.untraced_ns,
                           MAX(loads.useful.most_ns, loads.busy.most_ns));

    double perfect_regions_ns = loads.mean_parallel_ns + loads.mean_serial_ns;
    double most_with_io_ns = MIN(summing.most_with_io_ns, loads.elapsed_ns);
    loads.lost_ns[LOSS_SERIAL] = perfect_regions_ns - spread_mean_ns(&loads.useful);
    loads.lost_ns[LOSS_OPENMP] = spread_mean_ns(&loads.busy) - perfect_regions_ns;
    loads.lost_ns[LOSS_IMBALANCE] = spread_excess_ns(&loads.busy);
    loads.lost_ns[LOSS_IO] = most_with_io_ns - loads.busy.most_ns;
    loads.lost_ns[LOSS_COMMUNICATION] = loads.elapsed_ns - most_with_io_ns;
    return loads;
}

Loads loads_of_range(const Activities *activities)
{
    Loads loads = sum_loads(activities, WHOLE_RANGE, activities->range.judged);
    for (uint32_t i = 0; i < activities->run->trace->header->thread_count; i++) {
        loads.off_cpu_ns += (double)activities->threads[i].off_cpu_ns;
        loads.idle_ns += (double)activities->threads[i].idle_ns;
    }
    return loads;
}

Loads loads_of_period(const Activities *activities, uint32_t period)
{
    return sum_loads(activities, period,
                     span_period(activities->range.judged, period, activities->period_count));
}
