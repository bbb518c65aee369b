#include "run/isa.h"

#include <string.h>

static const char *const isa_names[ISA_COUNT][7] = {
    {"scalar", "x86", "arm", "armscalar", "riscv", "riscvscalar"},
    {"128-bit", "128", "sse", "sse2", "neon"},
    {"256-bit", "256", "avx", "avx2"},
    {"512-bit", "512", "avx512", "avx-512"},
};

static const char *const precision_names[PRECISION_COUNT][4] = {
    {"double", "dp", "f64"},
    {"single", "sp", "f32"},
    {"half", "hp", "f16"},
};

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && g_ascii_strcasecmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

Isa isa_from_name(const char *name)
{
    const char *prefix_end = strrchr(name, '_');
    Isa isa = ISA_SCALAR;
    while (isa < ISA_COUNT && !is_one_of(prefix_end ? prefix_end + 1 : name, isa_names[isa]))
        isa++;
    return isa;
}

double isa_width_bytes(Isa isa, Precision precision)
{
    return isa == ISA_SCALAR ? precision_bytes(precision) : 8 << isa;
}

const char *isa_name(Isa isa)
{
    return isa < ISA_COUNT ? isa_names[isa][0] : "unknown";
}

Precision precision_from_name(const char *name)
{
    Precision precision = PRECISION_DOUBLE;
    while (precision < PRECISION_COUNT && !is_one_of(name, precision_names[precision]))
        precision++;
    return precision;
}

const char *precision_name(Precision precision)
{
    return precision < PRECISION_COUNT ? precision_names[precision][0] : "unknown";
}

double precision_bytes(Precision precision)
{
    return precision == PRECISION_HALF ? 2 : precision == PRECISION_SINGLE ? 4 : 8;
}
