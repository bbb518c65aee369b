/* Random code gives the same registers, flags and memory in its copies as natively. */
#include "record/count/copier.h"
#include "record/count/module.h"
#include "record/count/random_code.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

extern const CountModule prvroof_count_module;
static const CountModule *const module = &prvroof_count_module;

static uint8_t *code;
static volatile long signals_in_copy, strange_addresses;

static void stay_native(void)
{
}

static RandomState run(uint32_t seed, void (*first)(void))
{
    RandomState *state = (RandomState *)(code + RANDOM_CODE_BYTES);
    for (size_t i = 0; i < sizeof *state; i++)
        ((uint8_t *)state)[i] = (uint8_t)((seed + i) * 2654435761U >> 13);
    ((RandomFunction *)code)(first);
    return *state;
}

/* Each seed's code replaces the last one's at the same address, as a library may. */
static void check_seed(uint32_t seed, int runs)
{
    random_code_map(code, seed);
    copiers_forget((uintptr_t)code, (uintptr_t)code + 1);
    RandomState native = run(seed, stay_native);
    for (int i = 0; i < runs; i++) {
        RandomState copied = run(seed, module->enter);
        if (memcmp((const char *)&copied, (const char *)&native, sizeof native) != 0)
            cr_assert_fail("seed %u differs in run %d", seed, i);
    }
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int64_t counts[COUNT_READING_VALUES];
    module->read(counts);
    sigprocmask(SIG_SETMASK, &before, NULL);
    double flops = (double)counts[COUNT_FLOPS_DOUBLE];
    cr_assert_eq(flops, runs * native.additions, "seed %u: %.0f FLOPs for %.0f", seed, flops,
                 runs * native.additions);
}

static void start(void)
{
    cr_assert_null(module->start(0, 0));
    cr_assert(module->start_thread());
    code = mmap(NULL, 2 * RANDOM_CODE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                -1, 0);
}

Test(count_copy, random_code_runs_as_natively_and_is_counted_exactly, .init = start)
{
    for (uint32_t seed = 1; seed <= 400; seed++)
        check_seed(seed, 2);
}

/* Throws the place in the copy away, so that the thread must go on from the recovered registers. */
static void interrupt(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    CountPlace place;
    greg_t *address = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP], before = *address;
    module->leave(context, &place);
    if (*address == before)
        return module->resume(context, &place);
    signals_in_copy++;
    strange_addresses += (uintptr_t)*address - (uintptr_t)code >= RANDOM_CODE_BYTES &&
                         !mapping_holds(&count_process.module, *address);
    Copier *copier = count_slots.copier;
    copier->switches++;
    if (signals_in_copy % 16 == 0) {
        copier->window.periodic_ns = copier->window.end_ns = 0; /* a window begins or ends */
        module->tick(&place);
    }
    module->resume(context, &place);
}

Test(count_copy, a_signal_anywhere_finds_the_programs_own_state, .init = start)
{
    sigaction(SIGALRM,
              &(struct sigaction){.sa_sigaction = interrupt, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 40}, {0, 40}}, NULL);
    for (uint32_t seed = 1001; seed <= 1100 || (signals_in_copy < 5000 && seed < 2000); seed++)
        check_seed(seed, 100);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    cr_assert_gt(signals_in_copy, 100);
    cr_assert_eq(strange_addresses, 0);
}
