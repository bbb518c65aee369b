#include "measure/team.h"

#include <omp.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum {
    /* Shorter than a scheduler's time slice, so that some escape other programs. */
    SAMPLES = 7,
    SAMPLE_NS = 1500000,
    /* The work between two looks at the clock: enough to hide the look, and far below a sample. */
    PIECE_BYTES = 384 << 10, /* a multiple of every kernel's unit */
    PIECE_CACHED_BYTES = 3 << 20,
    PIECE_PASSES = 2000,
    HUGE_PAGE_BYTES = 2 << 20,
};

typedef struct {
    char *mapping, *data;
    size_t mapping_bytes;
    double rates[SAMPLES];
    int64_t cpu_ns, wall_ns;
} Member;

struct Team {
    const Host *host;
    int threads;
    Seat *seats;
    Member *members;
};

/* One thread's way through a trial. */
typedef struct {
    const Trial *trial;
    char *data;
    size_t set_bytes, at_bytes;
    _Alignas(64) union {
        double doubles[16];
        float floats[32];
    } operand;
} Walk;

static int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Written by its own pinned thread, the memory is on that thread's NUMA node. */
static bool member_allocate(Member *member, size_t bytes)
{
    member->mapping_bytes = bytes + HUGE_PAGE_BYTES;
    char *mapping = mmap(NULL, member->mapping_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    member->mapping = mapping;
    member->data = mapping + -(uintptr_t)mapping % HUGE_PAGE_BYTES;
#ifdef MADV_HUGEPAGE
    madvise(mapping, member->mapping_bytes, MADV_HUGEPAGE);
#endif
    /* Not zeros, which some CPUs store faster. */
    memset(member->data, 0x3f, bytes);
    return true;
}

static bool team_start(Team *team, GError **error)
{
    int started = 0, pinned = 0, allocated = 0;
    omp_set_dynamic(0);
#pragma omp parallel num_threads(team->threads) reduction(+ : started, pinned, allocated)
    {
        const Seat *seat = &team->seats[omp_get_thread_num()];
        started++;
        pinned += host_pin(team->host, seat);
        allocated +=
            member_allocate(&team->members[omp_get_thread_num()], seat->set_bytes[CACHE_LEVELS]);
    }
    if (started < team->threads)
        return fail(error, "only %d of %d threads started; is OMP_THREAD_LIMIT set?", started,
                    team->threads);
    if (pinned < team->threads)
        return fail(error, "cannot pin threads to CPUs here");
    return allocated == team->threads || fail(error, "cannot allocate %zu MiB to measure DRAM",
                                              team_set_bytes(team, CACHE_LEVELS) >> 20);
}

Team *team_new(const Host *host, int threads, GError **error)
{
    g_autoptr(Team) team = g_new(Team, 1);
    *team = (Team){host, threads, host_seat_team(host, threads), g_new0(Member, threads)};
    size_t bytes = team_set_bytes(team, CACHE_LEVELS);
    if (host->memory_bytes > 0 && bytes > host->memory_bytes / 2) {
        fail(error, "measuring DRAM takes %zu MiB, which is over half of the memory", bytes >> 20);
        return NULL;
    }
    return team_start(team, error) ? g_steal_pointer(&team) : NULL;
}

void team_free(Team *team)
{
#pragma omp parallel num_threads(team->threads)
    host_pin(team->host, NULL);
    for (int i = 0; i < team->threads; i++)
        if (team->members[i].mapping)
            munmap(team->members[i].mapping, team->members[i].mapping_bytes);
    g_free(team->members);
    g_free(team->seats);
    g_free(team);
}

size_t team_set_bytes(const Team *team, int level)
{
    size_t bytes = 0;
    for (int i = 0; i < team->threads; i++)
        bytes += team->seats[i].set_bytes[level];
    return bytes;
}

/* Does the next piece of the work, and returns its bytes or instructions. */
static size_t walk_step(Walk *walk)
{
    const Trial *trial = walk->trial;
    if (!trial->memory) {
        trial->arithmetic(&walk->operand, PIECE_PASSES);
        return PIECE_PASSES * (size_t)kernel_instructions_per_pass();
    }
    size_t lines = (size_t)MAX(trial->ratio.loads, trial->ratio.stores);
    size_t bytes = MIN(walk->set_bytes - walk->at_bytes, PIECE_BYTES);
    size_t moved_bytes = bytes / lines * (size_t)(trial->ratio.loads + trial->ratio.stores);
    size_t passes = bytes == walk->set_bytes ? PIECE_CACHED_BYTES / moved_bytes : 1;
    trial->memory(walk->data + walk->at_bytes, bytes, passes);
    walk->at_bytes = (walk->at_bytes + bytes) % walk->set_bytes;
    return moved_bytes * passes;
}

/* Fills the level with the trial's data, and drives out what the last trial left in the caches. */
static void walk_start(Walk *walk, const Seat *seat)
{
    const Trial *trial = walk->trial;
    for (size_t i = 0; i < G_N_ELEMENTS(walk->operand.doubles); i++) {
        if (trial->element_bytes == sizeof(float))
            walk->operand.floats[i] = 1;
        else
            walk->operand.doubles[i] = 1;
    }
    size_t warm_bytes = 1;
    if (trial->memory) {
        size_t set_bytes = seat->set_bytes[trial->level];
        size_t unit_bytes =
            (size_t)MAX(trial->ratio.loads, trial->ratio.stores) * KERNEL_UNIT_BYTES;
        walk->set_bytes = MAX(set_bytes / unit_bytes, 1) * unit_bytes;
        warm_bytes = 4 * MIN(set_bytes, seat->cache_bytes);
    }
    for (size_t done = 0; done < warm_bytes;)
        done += walk_step(walk);
}

/* All threads work for the same time, so a slow core does not hold the others back. */
static void member_sample(Member *member, Walk *walk, int sample, int64_t begin_ns)
{
    int64_t cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID), spent_ns;
    size_t done = 0;
    do {
        done += walk_step(walk);
        spent_ns = clock_ns(CLOCK_MONOTONIC) - begin_ns;
    } while (spent_ns < SAMPLE_NS);
    member->rates[sample] = (double)done / (double)spent_ns;
    member->cpu_ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns;
    member->wall_ns += spent_ns;
}

double team_run(Team *team, const Trial *trial)
{
    int64_t begin_ns = 0;
#pragma omp parallel num_threads(team->threads)
    {
        const Seat *seat = &team->seats[omp_get_thread_num()];
        Member *member = &team->members[omp_get_thread_num()];
        host_pin(team->host, seat);
        Walk walk = {.trial = trial, .data = member->data};
        walk_start(&walk, seat);
        for (int sample = 0; sample < SAMPLES; sample++) {
#pragma omp barrier
#pragma omp single
            begin_ns = clock_ns(CLOCK_MONOTONIC);
            member_sample(member, &walk, sample, begin_ns);
        }
    }
    double best = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double rate = 0;
        for (int i = 0; i < team->threads; i++)
            rate += team->members[i].rates[sample];
        best = MAX(best, rate);
    }
    return best;
}

double team_cpu_share(const Team *team)
{
    double cpu_ns = 0, wall_ns = 0;
    for (int i = 0; i < team->threads; i++) {
        cpu_ns += (double)team->members[i].cpu_ns;
        wall_ns += (double)team->members[i].wall_ns;
    }
    return cpu_ns / wall_ns;
}
