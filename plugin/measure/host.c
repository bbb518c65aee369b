#include "measure/host.h"

#include "run/cpu.h"

#include <math.h>
#include <omp.h>

enum {
    DRAM_MIB_MIN = 512, /* virtual machines often report less cache than they have */
    DRAM_TO_CACHE = 8,
};

static const hwloc_obj_type_t cache_types[CACHE_LEVELS] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE,
                                                           HWLOC_OBJ_L3CACHE};

/* Under OMP_PROC_BIND the program starts pinned to one place, but may use them all. */
static void add_openmp_places(hwloc_cpuset_t cpus)
{
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        g_autofree int *ids = g_new(int, count);
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++)
            hwloc_bitmap_set(cpus, (unsigned)ids[i]);
    }
}

/* After a failure, the topology may only be destroyed. */
static bool restrict_to_own_cpus(hwloc_topology_t topology)
{
    hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
    bool ok = cpus != NULL;
    if (ok && hwloc_topology_is_thissystem(topology) &&
        hwloc_get_cpubind(topology, cpus, HWLOC_CPUBIND_THREAD) == 0) {
        add_openmp_places(cpus);
        ok = hwloc_topology_restrict(topology, cpus, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) == 0;
    }
    hwloc_bitmap_free(cpus);
    return ok;
}

static int core_depth(const Host *host)
{
    return hwloc_get_type_or_below_depth(host->topology, HWLOC_OBJ_CORE);
}

Host *host_open(GError **error)
{
    g_autoptr(Host) host = g_new0(Host, 1);
    if (hwloc_topology_init(&host->topology) != 0 || hwloc_topology_load(host->topology) != 0 ||
        !restrict_to_own_cpus(host->topology)) {
        fail_errno(error, "hwloc", "read the machine's topology");
        return NULL;
    }
    hwloc_topology_t topology = host->topology;
    host->core_count = (int)hwloc_get_nbobjs_by_depth(topology, core_depth(host));
    host->cpu_count = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    host->memory_bytes = hwloc_get_root_obj(topology)->total_memory;
    for (int level = 0; level < CACHE_LEVELS; level++) {
        hwloc_obj_t cache = hwloc_get_obj_by_type(topology, cache_types[level], 0);
        host->cache_bytes[level] = cache ? cache->attr->cache.size : 0;
    }
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    host->model = package ? g_strdup(hwloc_obj_get_info_by_name(package, "CPUModel")) : NULL;
    host->cpu_name = cpu_name_here();
    return g_steal_pointer(&host);
}

void host_free(Host *host)
{
    if (host->topology)
        hwloc_topology_destroy(host->topology);
    g_free(host->model);
    g_free(host->cpu_name);
    g_free(host);
}

static void choose_cpus(const Host *host, hwloc_obj_t *cpus, int threads)
{
    int cores = MIN(threads, host->core_count);
    for (int seated = 0, sibling = 0; seated < threads; sibling++) {
        for (int i = 0; i < cores && seated < threads; i++) {
            hwloc_obj_t core = hwloc_get_obj_by_depth(host->topology, core_depth(host),
                                                      (unsigned)(i * host->core_count / cores));
            cpus[seated] = hwloc_get_obj_inside_cpuset_by_type(host->topology, core->cpuset,
                                                               HWLOC_OBJ_PU, (unsigned)sibling);
            seated += cpus[seated] != NULL;
        }
    }
}

/* The part of a cache that falls to `cpu` when all of `cpus` are busy. */
static size_t cache_share(const Host *host, int level, hwloc_obj_t cpu, const hwloc_obj_t *cpus,
                          int threads)
{
    hwloc_topology_t topology = host->topology;
    hwloc_obj_t cache = hwloc_get_ancestor_obj_by_type(topology, cache_types[level], cpu);
    hwloc_obj_t first = hwloc_get_obj_by_type(topology, cache_types[level], 0);
    size_t bytes = host->cache_bytes[level];
    /* Cores of another kind have caches of another size. */
    if (cache && cache->attr->cache.size != first->attr->cache.size)
        bytes = cache->attr->cache.size;
    if (!cache) /* a size that only the user knows: L3 is shared, the others are not */
        cache = level == CACHE_LEVELS - 1 ? hwloc_get_root_obj(topology) : cpu;
    size_t sharers = 0;
    for (int i = 0; i < threads; i++)
        sharers += hwloc_bitmap_intersects(cache->cpuset, cpus[i]->cpuset) != 0;
    return bytes / sharers;
}

/* Halfway, on a log scale, between what the levels before hold and what they hold with this one. */
static size_t cache_set_bytes(size_t before_bytes, size_t share_bytes)
{
    if (before_bytes == 0 || share_bytes == 0)
        return share_bytes / 2;
    return (size_t)sqrt((double)before_bytes * (double)(before_bytes + share_bytes));
}

Seat *host_seat_team(const Host *host, int threads)
{
    g_autofree hwloc_obj_t *cpus = g_new(hwloc_obj_t, threads);
    choose_cpus(host, cpus, threads);
    Seat *seats = g_new0(Seat, threads);
    for (int i = 0; i < threads; i++) {
        Seat *seat = &seats[i];
        seat->cpu = cpus[i]->cpuset;
        for (int level = 0; level < CACHE_LEVELS; level++) {
            size_t share_bytes = cache_share(host, level, cpus[i], cpus, threads);
            seat->set_bytes[level] = cache_set_bytes(seat->cache_bytes, share_bytes);
            seat->cache_bytes += share_bytes;
        }
        seat->set_bytes[CACHE_LEVELS] =
            MAX(DRAM_TO_CACHE * seat->cache_bytes, ((size_t)DRAM_MIB_MIN << 20) / (size_t)threads);
    }
    return seats;
}

bool host_pin(const Host *host, const Seat *seat)
{
    hwloc_const_cpuset_t cpus =
        seat ? seat->cpu : hwloc_topology_get_topology_cpuset(host->topology);
    return hwloc_set_cpubind(host->topology, cpus, HWLOC_CPUBIND_THREAD) == 0;
}
