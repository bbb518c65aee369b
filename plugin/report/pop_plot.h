/* The POP metrics as a picture and as part of a page. */
#pragma once

#include "analysis/pop.h"

/* One SVG: the heat table, the scaling plot if the runs differ in size, the periods and the key. */
void pop_plot(const Pop *pop, GString *out);
/* The picture and what is to be said of it, as HTML. */
void pop_write_html(const Pop *pop, GString *out);
