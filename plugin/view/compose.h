/* Compose functions: from one series to another. */
#pragma once

#include "view/graph.h"

/* A derived window's factors, whose size is the operator's `amount`. */
extern const Function compose_factor, compose_plain_factor;

bool compose_is_identity(const Function *function);

/* `out` may be `in`, unless the function reshapes. */
void compose_run(Pool *pool, const Operator *op, const Series *in, Series *out);
/* Gives each step the value of the one `op->amount` steps later. */
void shift_run(Pool *pool, const Operator *op, const Series *in, Series *out);
