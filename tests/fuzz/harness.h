/* What the libFuzzer harnesses share. tests/fuzz/run builds and runs them. */
#pragma once

#include "base/job.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Writes a file in the current folder. */
static inline const char *harness_file(const char *name, const void *data, size_t size)
{
    remove(name);
    FILE *file = fopen(name, "w");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    return name;
}
