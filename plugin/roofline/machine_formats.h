/* The readers behind machine_read. Each appends to the machine's rows. */
#pragma once

#include "base/textfile.h"
#include "roofline/machine.h"

enum {
    ROOF_THREADS_MAX = 1 << 20
};

MUST_CHECK bool machine_parse_csv(Machine *machine, TextFile *file, GError **error);
MUST_CHECK bool machine_parse_jsonl(const Job *job, Machine *machine, TextFile *file,
                                    GError **error);
