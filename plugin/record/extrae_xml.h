/* The <counters> block of Extrae's configuration file. */
#pragma once

#include "base/job.h"

/* `sets` holds NULL-terminated vectors of names. */
void extrae_xml_write_counters(const GPtrArray *sets, GString *out);

/*
 * Appends what the file has and lacks for a roofline, a line each. `is_enough` tells whether its
 * trace would have FLOPs and bytes. Fails only if the file cannot be read as Extrae's.
 */
MUST_CHECK bool extrae_xml_check(Job *job, const GPtrArray *families, const char *path,
                                 GString *out, bool *is_enough, GError **error);
