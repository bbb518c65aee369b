#include "view/compose.h"

#include <math.h>
#include <string.h>

struct Composing {
    const Operator *op;
    const Numbers *parameters;
    double parameter; /* the first number of the first parameter */
    Pool *pool;
    const Step *step;
    double previous; /* the last step's result */

    /* For the function's own use; empty at first. */
    double memory;
    COLUMN(double) stack;
};

void compose_run(Pool *pool, const Operator *op, const Series *in, Series *out)
{
    const Function *function = op->call.function;
    Composing composing = {op, op->call.parameters, numbers_first(op->call.parameters), pool};
    size_t count = in->count;
    if (out != in)
        column_restart(pool, out, count + 1);
    if (function->reshape) {
        function->reshape(&composing, in, out);
    } else {
        for (size_t i = 0; i < count; i++) {
            composing.step = &in->at[i];
            composing.previous = function->compose(&composing, in->at[i].value);
            out->at[i] = (Step){in->at[i].begin, composing.previous};
        }
        out->count = count;
    }
    series_close(pool, out);
    column_clear(&composing.stack);
}

void shift_run(Pool *pool, const Operator *op, const Series *in, Series *out)
{
    column_restart(pool, out, in->count + 1);
    for (int64_t i = 0, last = (int64_t)in->count - 1; i <= last; i++) {
        int64_t source = MIN(i + (int64_t)op->amount, last);
        out->at[out->count++] = (Step){in->at[i].begin, source < 0 ? 0 : in->at[source].value};
    }
    series_close(pool, out);
}

/* Defines a function that is one expression of `c` and `value`. */
#define COMPOSE(name, expression)                                                                  \
    static double name(G_GNUC_UNUSED Composing *c, G_GNUC_UNUSED double value)                     \
    {                                                                                              \
        return (expression);                                                                       \
    }

/* The parameters list the ranges' upper ends, and then their lower ends. */
static bool is_in_ranges(const Composing *c, double value, bool open)
{
    const Numbers *highs = &c->parameters[0], *lows = &c->parameters[1];
    for (size_t i = 0; i < MIN(highs->count, lows->count); i++)
        if (value >= lows->at[i] && (open ? value < highs->at[i] : value <= highs->at[i]))
            return true;
    return false;
}

COMPOSE(as_is, value)
COMPOSE(sign, value != 0)
COMPOSE(not_sign, value == 0)
COMPOSE(modulo, fmod(value, c->parameter != 0 ? c->parameter : 1))
COMPOSE(modulo_plus_one, modulo(c, value) + 1)
COMPOSE(divide, c->parameter != 0 ? value / c->parameter : fmod(value, 1))
COMPOSE(multiply, c->parameter *value)
COMPOSE(add, value + c->parameter)
COMPOSE(subtract, value - c->parameter)
COMPOSE(complement, c->parameter - value)
COMPOSE(inverse, value != 0 ? c->parameter / value : 0)
COMPOSE(in_range, is_in_ranges(c, value, false))
COMPOSE(in_open_range, is_in_ranges(c, value, true))
COMPOSE(select_range, is_in_ranges(c, value, false) ? value : 0)
COMPOSE(select_open_range, is_in_ranges(c, value, true) ? value : 0)
COMPOSE(is_equal, numbers_have(c->parameters, value))
COMPOSE(select_equal, numbers_have(c->parameters, value) ? value : 0)
COMPOSE(round_down, floor(value))
COMPOSE(round_up, ceil(value))
COMPOSE(round_to_even, rint(value))
COMPOSE(absolute, fabs(value))
COMPOSE(sine, sin(value))
COMPOSE(cosine, cos(value))
COMPOSE(arc_tangent, atan(value))
COMPOSE(root, sqrt(fabs(value)))
COMPOSE(accumulate, c->previous + value)
/* Paraver counts in 16 bits. */
COMPOSE(enumerate, (uint16_t)((uint16_t)c->previous + (value != 0)))
COMPOSE(nesting_level, value != 0 ? c->previous + 1 : MAX(c->previous - 1, 0))
COMPOSE(begin_time, convert(c->op->units, c->step->begin))
COMPOSE(end_time, convert(c->op->units, step_end(c->step)))
COMPOSE(burst_time, convert(c->op->units, step_length(c->step)))
COMPOSE(per_burst_time, step_length(c->step) == 0 ? 0 : value / burst_time(c, value))
COMPOSE(times_amount, c->op->amount *value)

/* Paraver divides by the inverse of a small factor. */
static double times_factor(Composing *c, double value)
{
    double factor = c->op->amount;
    return fabs(factor) >= 1 ? value * factor : (factor < 0 ? -value : value) / (1 / fabs(factor));
}

static double logarithm(Composing *c, double value)
{
    double result = value <= 0 ? 0 : log(value) / log(c->parameter);
    return result < 0 ? 0 : result;
}

static double power(Composing *c, double value)
{
    double result = pow(c->parameter, value);
    bool is_undefined = (isnan(result) && !isnan(value)) || (c->parameter == 0 && value < 0);
    return is_undefined ? 0 : result;
}

static double delta(Composing *c, double value)
{
    double change = value != c->memory ? value - c->memory : 0;
    c->memory = value;
    return change;
}

/* One parameter lists pairs; two list the values, and what they become. */
static double translate(Composing *c, double value)
{
    const Numbers *from = &c->parameters[0], *to = &c->parameters[1];
    bool in_pairs = to->count == 0;
    for (size_t i = 0; i < (in_pairs ? from->count / 2 : MIN(from->count, to->count)); i++)
        if (from->at[in_pairs ? 2 * i : i] == value)
            return in_pairs ? from->at[2 * i + 1] : to->at[i];
    return value;
}

static double stacked(Composing *c, double value)
{
    if (value != 0)
        column_push(c->pool, &c->stack, value);
    else if (c->stack.count > 0)
        c->stack.count--;
    return c->stack.count > 0 ? c->stack.at[c->stack.count - 1] : 0;
}

COMPOSE(in_stacked, stacked(c, value) == c->parameter ? c->parameter : 0)

/* The stack has the latest value first. */
static double recency(Composing *c, double value)
{
    if (value == 0)
        return 0;
    double size = floor(MAX(c->parameter, 0));
    size_t depth = 0;
    while (depth < c->stack.count && c->stack.at[depth] != value)
        depth++;
    bool is_new = depth == c->stack.count;
    if (is_new)
        column_push(c->pool, &c->stack, value);
    memmove(c->stack.at + 1, c->stack.at, depth * sizeof(double));
    c->stack.at[0] = value;
    c->stack.count -= (double)c->stack.count > size;
    return (is_new ? size : (double)depth) + 1;
}

static void join(G_GNUC_UNUSED Composing *c, const Series *in, Series *out)
{
    for (size_t i = 0; i < in->count; i++)
        if (i == 0 || i + 1 == in->count || in->at[i].value != in->at[i - 1].value)
            out->at[out->count++] = in->at[i];
}

/* Cuts a run of values other than 0 once it has lasted for the parameter, in ticks. */
static void limit_time(Composing *c, const Series *in, Series *out)
{
    double limit = MAX(c->parameter, 0), run_begin = 0, run_length = 0;
    for (const Step *step = in->at; step <= series_last(in); step++) {
        column_push(c->pool, out, *step);
        if (run_length == 0)
            run_begin = step->begin;
        run_length += step_length(step);
        if (step->value != 0 && run_length > limit)
            column_push(c->pool, out, (Step){run_begin + limit, 0});
        if (step->value == 0 || run_length >= limit)
            run_length = 0;
    }
}

#define FROM_START .flags = FUNCTION_FROM_START

const Function compose_functions[] = {
    {"As Is", .compose = as_is, MEANS_SAME},
    {"Sign", .compose = sign},
    {"1-Sign", .compose = not_sign},
    {"Mod", .compose = modulo, MEANS_NUMBER, 1, {1}},
    {"Mod+1", .compose = modulo_plus_one, MEANS_NUMBER, 1, {1}},
    {"Div", .compose = divide, MEANS_NUMBER, 1, {1}},
    {"Prod", .compose = multiply, MEANS_NUMBER, 1},
    {"Add", .compose = add, MEANS_NUMBER, 1},
    {"Subs", .compose = subtract, MEANS_NUMBER, 1},
    {"Complement", .compose = complement, MEANS_NUMBER, 1},
    {"Inverse Div", .compose = inverse, MEANS_NUMBER, 1, {1}},
    {"Select Range", .compose = select_range, MEANS_SAME, 2, {1, 0}},
    {"Select Range [)", .compose = select_open_range, MEANS_SAME, 2, {1, 0}},
    {"Is In Range", .compose = in_range, MEANS_NUMBER, 2, {1, 0}},
    {"Is In Range [)", .compose = in_open_range, MEANS_NUMBER, 2, {1, 0}},
    {"Is Equal", .compose = select_equal, MEANS_SAME, 1, {1}},
    {"Is Equal (Sign)", .compose = is_equal, MEANS_NUMBER, 1, {1}},
    {"Floor", .compose = round_down, MEANS_SAME},
    {"Ceil", .compose = round_up, MEANS_SAME},
    {"Round", .compose = round_to_even, MEANS_SAME},
    {"Abs", .compose = absolute, MEANS_SAME},
    {"Translate", .compose = translate, MEANS_SAME, 1},
    {"sin", .compose = sine},
    {"cos", .compose = cosine},
    {"arc tan", .compose = arc_tangent},
    {"sqrt (abs)", .compose = root},
    {"log N", .compose = logarithm, MEANS_NUMBER, 1, {G_E}},
    {"exp", .compose = power, MEANS_NUMBER, 1, {G_E}},

    {"Burst Time", .compose = burst_time, MEANS_TIME},
    {"Divide by Burst Time", .compose = per_burst_time},
    {"Begin Time", .compose = begin_time, MEANS_TIME},
    {"End Time", .compose = end_time, MEANS_TIME},

    {"Stacked Val", .compose = stacked, MEANS_SAME, FROM_START},
    {"In Stacked Val", .compose = in_stacked, MEANS_NUMBER, 1, {1}, FROM_START},
    {"Nesting level", .compose = nesting_level, FROM_START},
    {"LRU Depth", .compose = recency, MEANS_NUMBER, 1, {256}, FROM_START},
    {"Enumerate", .compose = enumerate, FROM_START},
    {"Accumulate", .compose = accumulate, FROM_START},
    {"Delta", .compose = delta, FROM_START},
    {"Join Bursts", .meaning = MEANS_SAME, FROM_START, .reshape = join},
    {"Timer", .meaning = MEANS_SAME, 1, {1}, FROM_START, .reshape = limit_time},
    {0},
};

/* Each is composed with the value of the thread that is on the CPU. */
const Function cpu_functions[] = {
    {"Active Thd", .compose = as_is, MEANS_SAME},
    {"Active Thd Sign", .compose = sign},
    {"Active Thd Val", .compose = select_equal, MEANS_SAME, 1, {1}},
    {"Active Thd Val Sign", .compose = is_equal, MEANS_NUMBER, 1, {1}},
    {0},
};

const Function compose_factor = {"factor", .compose = times_factor};
const Function compose_plain_factor = {"plain factor", .compose = times_amount};

bool compose_is_identity(const Function *function)
{
    return function->compose == as_is;
}
