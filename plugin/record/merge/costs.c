/*
 * FLOPs are those of the textbook algorithm, and for LAPACK its leading terms. Bytes count each
 * input as read once and each output as written once; an output that beta may clear is not read.
 */
#include "record/merge/costs.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *stems; /* each between spaces */
    double flops, elements;
    double complex_factor; /* of the FLOPs; 0 for the usual 4 */
} Formula;

static const CallArgument *find_argument(const CallArguments *call, const char *name)
{
    for (int i = 0; i < call->count; i++)
        if (strcmp(call->at[i].name, name) == 0)
            return &call->at[i];
    return NULL;
}

static double argument(const CallArguments *call, const char *name, double otherwise)
{
    const CallArgument *found = find_argument(call, name);
    return found ? found->value : otherwise;
}

static Formula choose(const Formula *formulas, size_t count, const char *stem)
{
    char word[64];
    g_snprintf(word, sizeof word, " %s ", stem);
    for (size_t i = 0; i < count; i++)
        if (strstr(formulas[i].stems, word))
            return formulas[i];
    return (Formula){0};
}

static double triangle(double order)
{
    return order > 0 ? order * (order + 1) / 2 : 0;
}

/* The entries of an m x n matrix that are more than `width` below its diagonal. */
static double below_band(double m, double n, double width)
{
    return triangle(m - 1 - width) - triangle(m - 1 - width - n);
}

static Formula blas_formula(const CallArguments *call, double m, double n, double k)
{
    double band = m * n - below_band(m, n, argument(call, "kl", 0)) -
                  below_band(n, m, argument(call, "ku", 0));
    double half = triangle(n), half_band = half - below_band(n, n, k);
    double side = argument(call, "side", 0) == 'L' ? m : n;
    double unit = argument(call, "diag", 0) == 'U';        /* such a diagonal is not touched */
    double single = argument(call, "incx", 1) > 0 ? n : 0; /* a lone vector cannot run backward */
    const Formula formulas[] = {
        {" axpy axpyc ", 2 * n, 3 * n},
        {" axpby ", 3 * n, 2 * n, 14.0 / 3},
        {" dot dotu dotc dotu_sub dotc_sub ", 2 * n, 2 * n},
        {" scal ", single, 2 * single, call->has_real_alpha ? 2 : 6},
        {" asum sum ", single, single, 2},
        {" nrm2 ", 2 * single, single, 2},
        {" amax amin max min ", 0, single},
        {" copy ", 0, 2 * n},
        {" swap ", 0, 4 * n},
        {" rot rotm ", 6 * n, 4 * n, 2},

        {" gemv ", 2 * m * n, m * n + m + n},
        {" gbmv ", 2 * band, band + m + n},
        {" symv hemv spmv hpmv ", 2 * n * n, half + 2 * n},
        {" sbmv hbmv ", 2 * (2 * half_band - n), half_band + 2 * n},
        {" trmv trsv tpmv tpsv ", n * (n - unit), half + (2 - unit) * n},
        {" tbmv tbsv ", 2 * half_band - (1 + unit) * n, half_band + (2 - unit) * n},
        {" ger geru gerc ", 2 * m * n, 2 * m * n + m + n},
        {" syr her spr hpr ", 2 * half, 2 * half + n},
        {" syr2 her2 spr2 hpr2 ", 4 * half, 2 * half + 2 * n},

        {" gemm ", 2 * m * n * k, m * k + k * n + m * n},
        {" gemm3m ", 2 * m * n * k, m * k + k * n + m * n, 3},
        {" symm hemm ", 2 * m * n * side, triangle(side) + 2 * m * n},
        {" syrk herk ", 2 * half * k, n * k + half},
        {" syr2k her2k ", 4 * half * k, 2 * n * k + half},
        {" trmm trsm ", m * n * (side - unit), triangle(side - unit) + 2 * m * n},
    };
    return choose(formulas, G_N_ELEMENTS(formulas), call->stem);
}

static Formula lapack_formula(const CallArguments *call, double m, double n, double k)
{
    double sides = argument(call, "nrhs", 0), half = triangle(n), cube = n * n * n;
    double least = MIN(m, n), lu = least * least * (MAX(m, n) - least / 3);
    double other = argument(call, "side", 0) == 'L' ? n : m;
    double active = argument(call, "ihi", n) - argument(call, "ilo", 1) + 1;
    const Formula formulas[] = {
        {" getrf getrf2 getf2 ", lu, 2 * m * n},
        {" getrs ", 2 * n * n * sides, n * n + 2 * n * sides},
        {" gesv ", 2 * cube / 3 + 2 * n * n * sides, 2 * n * n + 2 * n * sides},
        {" getri ", 4 * cube / 3, 2 * n * n},
        {" potrf potrf2 potf2 pptrf sytrf hetrf trtri trti2 lauum lauu2 ", cube / 3, 2 * half},
        {" potrs pptrs sytrs hetrs ", 2 * n * n * sides, half + 2 * n * sides},
        {" posv ppsv sysv hesv ", cube / 3 + 2 * n * n * sides, 2 * half + 2 * n * sides},
        {" potri ", 2 * cube / 3, 2 * half},
        {" trtrs ", n * n * sides, half + 2 * n * sides},
        {" geqrf geqrfp geqr2 geqp3 gelqf gelq2 geqlf geql2 gerqf gerq2 ", 2 * lu, 2 * m * n},
        {" orgqr ungqr orglq unglq orgql ungql orgrq ungrq ",
         4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3, m * n},
        {" ormqr unmqr ormlq unmlq ormql unmql ormrq unmrq ", 4 * m * n * k - 2 * other * k * k,
         2 * m * n},
        {" sytrd hetrd ", 4 * cube / 3, 2 * half},
        {" gehrd ", active * active * (2 * n + 4 * active / 3), 2 * active * active},
        {" gebrd ", 4 * lu, 2 * m * n},
    };
    return choose(formulas, G_N_ELEMENTS(formulas), call->stem);
}

static Formula matrix_formula(const CallArguments *call)
{
    double m = argument(call, "m", 1), n = argument(call, "n", 0), k = argument(call, "k", 1);
    bool asks_for_workspace = argument(call, "lwork", 0) < 0;
    if (call->is_idle || asks_for_workspace || m <= 0 || n <= 0 || k < 0 ||
        argument(call, "nrhs", 0) < 0)
        return (Formula){0};
    Formula formula = blas_formula(call, m, n, k);
    return formula.stems ? formula : lapack_formula(call, m, n, k);
}

/* By the convention of FFTW's benchmarks: 5 N log2 N, and half of that for real data. */
static Formula transform_formula(const CallArguments *call)
{
    static const char *const sizes[] = {"n", "dims", "n0", "n1", "n2"};
    double points = 1, last = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const CallArgument *size = find_argument(call, sizes[i]);
        points *= size ? size->value : 1;
        last = size ? size->last : last;
    }
    double batch = argument(call, "howmany", 1) * argument(call, "howmany_dims", 1);
    if (points < 1 || batch < 1)
        return (Formula){0};
    double flops = 5 * points * log2(points) * batch;
    if (strstr(call->stem, "r2r"))
        return (Formula){"", flops / 2, 2 * points * batch};
    if (strstr(call->stem, "r2c") || strstr(call->stem, "c2r"))
        return (Formula){"", flops / 2,
                         (points + 2 * points / last * (floor(last / 2) + 1)) * batch};
    return (Formula){"", flops, 4 * points * batch};
}

PieceWork call_cost(const CallArguments *call)
{
    Formula formula = call->executes_plan ? transform_formula(call) : matrix_formula(call);
    bool is_single = call->precision == 's' || call->precision == 'c';
    bool is_complex = call->precision == 'c' || call->precision == 'z';
    double factor = !is_complex ? 1 : formula.complex_factor ? formula.complex_factor : 4;
    double flops = round(formula.flops * factor);
    double bytes = formula.elements * (is_single ? 4 : 8) * (is_complex ? 2 : 1);
    /* No call can do 2^62 of either: such arguments are wrong, and the library refuses them. */
    if (call->precision == '-' || !(flops >= 0 && flops < 0x1p62 && bytes > 0 && bytes < 0x1p62))
        return (PieceWork){0};
    PieceWork work = {.is_counted = true, .is_derived = true};
    work.counts[is_single ? WORK_FLOPS_SP : WORK_FLOPS_DP] = (int64_t)flops;
    work.counts[WORK_BYTES] = (int64_t)bytes;
    return work;
}
