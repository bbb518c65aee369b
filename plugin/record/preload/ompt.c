/* LLVM's and Intel's OpenMP runtimes, through OMPT. Its numbers are those of OpenMP 5.2. */
#include "record/preload/gomp.h"
#include "record/preload/openmp.h"
#include "record/preload/recorder.h"

#include <stdlib.h>

enum {
    ON_PARALLEL_BEGIN = 3,
    ON_PARALLEL_END,
    ON_TASK_CREATE,
    ON_TASK_SCHEDULE,
    ON_IMPLICIT_TASK,
    ON_WAIT = 16,
    ON_MUTEX_RELEASED,
    ON_WORK = 20,
    ON_MUTEX_ACQUIRE = 26,
    ON_MUTEX_ACQUIRED,
};

enum {
    SCOPE_BEGIN = 1,
    TASK_IS_EXPLICIT = 4,

    TASK_COMPLETE = 1,
    TASK_YIELD,
    TASK_CANCEL,
    TASK_DETACH,
    TASK_SWITCH = 7,

    WAIT_IMPLICIT_BARRIER = 2, /* of either kind, before OpenMP 5.1 */
    WAIT_TASKS = 5,
    WAIT_TASKGROUP,
    WAIT_REDUCTION,
    WAIT_WORK_BARRIER,
    WAIT_REGION_BARRIER,

    WORK_SECTIONS = 2,
    WORK_SINGLE,
    WORK_OTHERS_SINGLE,
    WORK_TASKLOOP = 7,

    MUTEX_CRITICAL = 5, /* the kinds before it are the lock functions', which are wrapped */
    MUTEX_ORDERED = 7,
};

/* The word that OMPT keeps for a tool with each region and each task. */
typedef union {
    uint64_t word;
    struct {
        uint64_t address : 60;
        uint64_t is_function : 1; /* if not, the address is a return address */
        uint64_t is_explicit : 1;
        uint64_t is_running : 1;
    };
} Code;

/* A call that came through gomp.c has told the function itself. */
static Code find_code(const void *return_address)
{
    if (address_is_recorders((uintptr_t)return_address))
        return (Code){.address = gomp_passed_function(), .is_function = true};
    return (Code){.address = (uintptr_t)return_address};
}

static void begin_code(OpenMpConstruct construct, Code code)
{
    (code.is_function ? openmp_begin_function : openmp_begin_call_site)(construct, code.address);
}

/* A region without code is the runtime's own, such as the one around each team's work. */
static void begin_parallel(Code *task, const void *frame, Code *region, unsigned threads, int flags,
                           const void *return_address)
{
    (void)task, (void)frame, (void)threads, (void)flags;
    *region = find_code(return_address);
    if (region->address)
        openmp_begin(OPENMP_PARALLEL);
}

static void end_parallel(const Code *region)
{
    if (region->address)
        openmp_end(OPENMP_PARALLEL);
}

static void end_function(Code *task)
{
    if (task->is_running && task->address)
        openmp_end(OPENMP_FUNCTION);
    task->address = 0;
}

static void on_implicit_task(int scope, const Code *region, Code *task)
{
    if (scope != SCOPE_BEGIN) {
        end_function(task);
        return;
    }
    *task = region ? *region : (Code){0};
    task->is_running = true;
    if (task->address)
        begin_code(OPENMP_FUNCTION, *task);
}

/*
 * The barrier at a region's end is where a thread's part ends. A worker is told of that barrier's
 * end, and of its part's, only when the next region begins.
 */
static void on_wait(int kind, int scope, Code *region, Code *task, const void *return_address)
{
    (void)region;
    bool is_join =
        kind == WAIT_REGION_BARRIER ||
        (kind == WAIT_IMPLICIT_BARRIER &&
         (!return_address || !task->address || find_code(return_address).address == task->address));
    OpenMpConstruct construct = kind == WAIT_TASKS       ? OPENMP_TASKWAIT
                                : kind == WAIT_TASKGROUP ? OPENMP_TASKGROUP_WAIT
                                                         : OPENMP_BARRIER;
    if (is_join)
        end_function(task);
    else if (kind != WAIT_REDUCTION)
        (scope == SCOPE_BEGIN ? openmp_begin : openmp_end)(construct);
}

static void create_task(Code *parent, const void *frame, Code *task, int flags, int has_dependences,
                        const void *return_address)
{
    (void)parent, (void)frame, (void)has_dependences;
    if (!(flags & TASK_IS_EXPLICIT))
        return;
    *task = find_code(return_address);
    task->is_explicit = true;
    begin_code(OPENMP_TASK_CREATION, *task);
    openmp_end(OPENMP_TASK_CREATION);
}

/* A task runs on top of the one before, until it ends or, if it is untied, hands back to that. */
static void schedule_task(Code *prior, int status, Code *next)
{
    bool is_switch = status == TASK_SWITCH || status == TASK_YIELD;
    if (is_switch && next && next->is_explicit && !next->is_running) {
        next->is_running = true;
        begin_code(OPENMP_TASK, *next);
    } else if ((is_switch || status <= TASK_DETACH) && prior->is_explicit && prior->is_running) {
        prior->is_running = false;
        openmp_end(OPENMP_TASK);
    }
}

static void on_work(int kind, int scope)
{
    if (kind == WORK_OTHERS_SINGLE || kind == WORK_TASKLOOP)
        return;
    openmp_begin(scope != SCOPE_BEGIN    ? OPENMP_WORK_END
                 : kind == WORK_SECTIONS ? OPENMP_SECTIONS
                 : kind == WORK_SINGLE   ? OPENMP_SINGLE
                                         : OPENMP_LOOP);
}

static THREAD_LOCAL int64_t mutex_begin_ns;

static OpenMpConstruct mutex_construct(int kind)
{
    return kind == MUTEX_ORDERED ? OPENMP_ORDERED : OPENMP_CRITICAL;
}

static void acquire_mutex(int kind)
{
    if (kind >= MUTEX_CRITICAL)
        mutex_begin_ns = openmp_begin_brief(mutex_construct(kind));
}

static void on_mutex_acquired(int kind)
{
    if (kind >= MUTEX_CRITICAL)
        openmp_end_brief(mutex_construct(kind), mutex_begin_ns, 0);
}

static void on_mutex_released(int kind)
{
    if (kind >= MUTEX_CRITICAL)
        openmp_release(mutex_construct(kind) + 1);
}

/* A callback need not declare the arguments that come after those it uses. */
static int initialise(void *(*look_up)(const char *name))
{
    int (*set_callback)(int event, void *callback) = look_up("ompt_set_callback");
    set_callback(ON_PARALLEL_BEGIN, begin_parallel);
    set_callback(ON_PARALLEL_END, end_parallel);
    set_callback(ON_IMPLICIT_TASK, on_implicit_task);
    set_callback(ON_WAIT, on_wait);
    set_callback(ON_TASK_CREATE, create_task);
    set_callback(ON_TASK_SCHEDULE, schedule_task);
    set_callback(ON_WORK, on_work);
    set_callback(ON_MUTEX_ACQUIRE, acquire_mutex);
    set_callback(ON_MUTEX_ACQUIRED, on_mutex_acquired);
    set_callback(ON_MUTEX_RELEASED, on_mutex_released);
    return 1;
}

static void finalise(void)
{
}

typedef struct {
    typeof(initialise) *initialise;
    typeof(finalise) *finalise;
    uint64_t data;
} Tool;

EXPORTED Tool *ompt_start_tool(unsigned version, const char *runtime);

/* A runtime takes one tool, and the program's own comes first. */
Tool *ompt_start_tool(unsigned version, const char *runtime)
{
    static Tool recorder = {initialise, finalise};
    typeof(ompt_start_tool) *start_next = dlsym(RTLD_NEXT, "ompt_start_tool");
    Tool *other = start_next ? start_next(version, runtime) : NULL;
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");
    dlerror();
    if (!other && !(libraries && *libraries))
        return &recorder;
    say("OpenMP is not recorded: the program has an OMPT tool of its own", NULL);
    return other;
}
