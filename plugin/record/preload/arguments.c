#include "record/preload/arguments.h"

#include <string.h>

static int64_t read_integer(const Binding *binding, Word word)
{
    if (!binding->by_reference)
        return binding->has_wide_integers ? word : (int32_t)word;
    if (!word)
        return 0;
    return binding->has_wide_integers ? *(const int64_t *)word : *(const int32_t *)word;
}

static double read_real(const Binding *binding, const void *reals, int index)
{
    if (!binding->is_single)
        return ((const double *)reals)[index];
    float real; /* it may be the low half of a double */
    memcpy(&real, (const float *)reals + index, sizeof real);
    return real;
}

static bool is_idle_scalar(const Binding *binding, Argument argument, const void *scalar)
{
    return scalar && read_real(binding, scalar, 0) == argument.idle_value &&
           (argument.kind != ARGUMENT_COMPLEX || read_real(binding, scalar, 1) == 0);
}

/* An fftw_iodim is a size and two strides. */
static int64_t *read_dimensions(ArgumentKind kind, Word array, int64_t rank, int64_t *out)
{
    int64_t *count = out++;
    *count = 0;
    /* FFTW takes a rank of INT_MAX to mean no transform at all. */
    for (int64_t i = 0; array && rank < INT32_MAX && i < rank; i++) {
        int64_t size = kind == ARGUMENT_DIMENSIONS_64 ? ((const ptrdiff_t *)array)[3 * i]
                       : kind == ARGUMENT_DIMENSIONS  ? ((const int *)array)[3 * i]
                                                      : ((const int *)array)[i];
        if (*count < ROUTINE_DIMENSIONS_MAX)
            out[(*count)++] = size;
        else
            __builtin_mul_overflow(out[*count - 1], size, &out[*count - 1]);
    }
    return out + *count;
}

const Plan *arguments_read(const Binding *binding, const Word *words, double real,
                           CallValues *values)
{
    const Plan *plan = NULL;
    int64_t *out = values->at;
    *out++ = binding->routine;
    for (int i = 0; i < binding->argument_count; i++) {
        Argument argument = binding->arguments[i];
        Word word = words[argument.word];
        if (argument.kind == ARGUMENT_INTEGER) {
            *out++ = read_integer(binding, word);
            continue;
        }
        switch (argument.kind) {
        case ARGUMENT_CHARACTER:
            *out++ = word ? *(const unsigned char *)word : 0;
            break;
        case ARGUMENT_ENUMERATION:
            *out++ = (int32_t)word;
            break;
        case ARGUMENT_SIZE:
            *out++ = word;
            break;
        case ARGUMENT_REAL:
        case ARGUMENT_COMPLEX:
            *out++ = is_idle_scalar(binding, argument, (const void *)word);
            break;
        case ARGUMENT_REAL_BY_VALUE:
            *out++ = read_real(binding, &real, 0) == argument.idle_value;
            break;
        case ARGUMENT_ARRAY:
            out = read_dimensions(argument.kind, word, (int)words[0], out);
            break;
        case ARGUMENT_DIMENSIONS:
        case ARGUMENT_DIMENSIONS_64:
            out = read_dimensions(argument.kind, word, (int)words[argument.word - 1], out);
            break;
        case ARGUMENT_DESTROYED_PLAN:
            plan_forget(word);
            break;
        default:
            plan = plan_find(argument.kind == ARGUMENT_PLAN ? word : *(const Word *)word);
            for (int j = 0; plan && j < plan->call.count; j++)
                *out++ = plan->call.at[j];
        }
    }
    values->count = (int)(out - values->at);
    return plan;
}
