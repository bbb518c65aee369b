/* The numbers that the recorder and the merge have for the rows of openmp_constructs.def. */
#pragma once

typedef enum {
#define OPENMP_SPAN(name, ...) OPENMP_##name,
#define OPENMP_CODE OPENMP_SPAN
#define OPENMP_MARK OPENMP_SPAN
#include "record/openmp_constructs.def"
#undef OPENMP_SPAN
#undef OPENMP_CODE
#undef OPENMP_MARK
    OPENMP_CONSTRUCTS
} OpenMpConstruct;
