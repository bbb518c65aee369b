/* Times and sizes as people type and read them. */
#pragma once

#include "base/error.h"

/* "2.5s", "300ms", "40us", "7ns", "2min"; only 0 needs no unit. Fails with a usage error. */
MUST_CHECK bool quantity_parse_time(const char *text, int64_t *time_ns, GError **error);
/* "512M", "1G", "1.5GiB": powers of 1024. Fails with a usage error. */
MUST_CHECK bool quantity_parse_size(const char *text, size_t *bytes, GError **error);

/* "184.7 s", "12.30 ms". Writes as the printers of base/print.h do. */
char *print_time(char *out, double time_ns);
/* The same, as a new string. */
char *quantity_time_text(double time_ns);
