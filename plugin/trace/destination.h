/* Choosing and checking the name of a trace that is to be written. */
#pragma once

#include "base/error.h"

/* run.prv and run.prv.gz share their .pcf and .row. Fails if the other of the two exists. */
MUST_CHECK bool destination_check_unshared(const char *path, GError **error);

/* For a name that the user gave, before long work: that, and that it holds no other kind of file.
 */
MUST_CHECK bool destination_check(const char *path, GError **error);

/* STEM.prv, or STEM-2.prv and so on: the first whose files are all absent, as a new string. */
char *destination_unused(const char *stem);
