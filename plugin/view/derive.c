#include "view/derive.h"

struct Deriving {
    const Step *data; /* the current step of the first input */

    /* For the function's own use; 0 at first, and at each step that a controlled one folds. */
    double last_control, last_data_begin, total, time;
};

/* A step for each change of either input; steps of no length pair up one by one. */
static void combine(Pool *pool, const Function *function, const Series *first, const Series *second,
                    Series *result)
{
    const Step *a = first->at, *a_last = series_last(first);
    const Step *b = second->at, *b_last = series_last(second);
    Deriving deriving = {0};
    Series out = *result;
    for (double begin = MAX(a->begin, b->begin);;) {
        deriving.data = a;
        column_push(pool, &out, (Step){begin, function->derive(&deriving, a->value, b->value)});
        /* Windows of the same records change together, and a branch is quicker than the merge. */
        if (G_LIKELY(a < a_last && b < b_last && step_end(a) == step_end(b))) {
            begin = step_end(b);
            a++;
            b++;
            continue;
        }
        if (a == a_last && b == b_last)
            break;
        begin = MIN(step_end(a), step_end(b));
        a += a < a_last && step_end(a) <= begin;
        b += b < b_last && step_end(b) <= begin;
    }
    *result = out;
}

/* Each step of `control` gets the function folded over all the data's steps that it touches. */
static void fold(const Function *function, const Series *data, const Series *control, Series *out)
{
    const Step *step = data->at, *last = series_last(data);
    for (const Step *span = control->at; span <= series_last(control); span++) {
        Deriving deriving = {0};
        double value = 0;
        /* Only in the first span does Paraver count the data's steps of no length at its begin. */
        while (step < last && step_end(step) < span->begin)
            step++;
        if (span == control->at && step < last && step_end(step) == span->begin)
            step++;
        while (span > control->at && step < last && step_end(step) == span->begin)
            step++;
        for (; span->begin < last->begin; step++) {
            deriving.data = step;
            value = function->derive(&deriving, value, step->value);
            if (step_end(step) >= step_end(span))
                break;
        }
        out->at[out->count++] = (Step){span->begin, value};
    }
}

void derive_run(Pool *pool, const Operator *op, const Series *first, const Series *second,
                Series *out)
{
    column_restart(pool, out, MAX(first->count, second->count) + 1);
    if (op->call.function->flags & FUNCTION_CONTROLLED)
        fold(op->call.function, first, second, out);
    else
        combine(pool, op->call.function, first, second, out);
    series_close(pool, out);
}

/* Defines a function that is one expression of `a` and `b`. */
#define DERIVE(name, expression)                                                                   \
    static double name(G_GNUC_UNUSED Deriving *deriving, double a, double b)                       \
    {                                                                                              \
        return (expression);                                                                       \
    }

DERIVE(add, a + b)
DERIVE(multiply, (a * b))
DERIVE(subtract, a - b)
DERIVE(divide, b == 0 ? 0 : a / b)
DERIVE(maximum, a > b ? a : b)
DERIVE(minimum, a < b ? a : b)
DERIVE(different, a != b)

/* 0 for the rest of a data step in which the control falls. */
static double clear_by(Deriving *deriving, double data, double control)
{
    bool falls = control < deriving->last_control;
    double begin = deriving->data->begin;
    deriving->last_control = control;
    if (falls)
        deriving->last_data_begin = begin;
    return falls || (begin == deriving->last_data_begin && begin != 0) ? 0 : data;
}

/* Counts the data's steps that are not 0, and starts again when the control falls. */
static double enumerate(Deriving *deriving, double data, double control)
{
    double begin = deriving->data->begin;
    if (control < deriving->last_control)
        deriving->total = 0;
    else if (deriving->last_data_begin == 0 || (begin != deriving->last_data_begin && data != 0))
        deriving->total++;
    deriving->last_control = control;
    deriving->last_data_begin = begin;
    return deriving->total;
}

static double average(Deriving *deriving, G_GNUC_UNUSED double so_far, double data)
{
    deriving->total += data * step_length(deriving->data);
    deriving->time += step_length(deriving->data);
    return deriving->time == 0 ? 0 : deriving->total / deriving->time;
}

const Function derived_functions[] = {
    {"add", .derive = add, MEANS_SAME},
    {"product", .derive = multiply, MEANS_SAME},
    {"substract", .derive = subtract, MEANS_SAME},
    {"divide", .derive = divide, MEANS_SAME},
    {"maximum", .derive = maximum, MEANS_SAME},
    {"minimum", .derive = minimum, MEANS_SAME},
    {"different", .derive = different, MEANS_SAME},
    {"controlled: clear by", .derive = clear_by, MEANS_SAME, .flags = FUNCTION_FROM_START},
    {"controlled: enumerate", .derive = enumerate, .flags = FUNCTION_FROM_START},
    {"controlled: maximum", .derive = maximum, MEANS_SAME, .flags = FUNCTION_CONTROLLED},
    {"controlled: add", .derive = add, MEANS_SAME, .flags = FUNCTION_CONTROLLED},
    {"controlled: average", .derive = average, .flags = FUNCTION_CONTROLLED},
    {0},
};
