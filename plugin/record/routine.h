/*
 * A routine's description, which the recorder follows and passes on to the merger:
 * "LIBRARY LEVEL PRECISION STEM NAME RESULT ARGUMENT...", in the notation of routines.txt.
 */
#pragma once

enum {
    ROUTINE_LIBRARY,
    ROUTINE_LEVEL,
    ROUTINE_PRECISION,
    ROUTINE_STEM,
    ROUTINE_NAME,
    ROUTINE_RESULT,
    ROUTINE_ARGUMENTS,
};

/* The letter after an argument's colon. Each is recorded as one value, unless it says otherwise. */
typedef enum {
    ARGUMENT_INTEGER = 0,
    ARGUMENT_SIZE = 'l',
    ARGUMENT_CHARACTER = 'c',
    ARGUMENT_ENUMERATION = 'e',
    /* 1 if it has the value that ends its name. */
    ARGUMENT_REAL = 'r',
    ARGUMENT_COMPLEX = 'z',
    ARGUMENT_REAL_BY_VALUE = 'f',
    /* A count, and then so many values. */
    ARGUMENT_ARRAY = 'a',
    ARGUMENT_DIMENSIONS = 'd',
    ARGUMENT_DIMENSIONS_64 = 'D',
    /* The number of the routine that made it and that call's values; nothing if it is unknown. */
    ARGUMENT_PLAN = 'x',
    ARGUMENT_PLAN_BY_REFERENCE = 'X',
    /* Nothing. */
    ARGUMENT_DESTROYED_PLAN = 'q',
} ArgumentKind;

enum {
    ROUTINES_MAX = 4096,
    ROUTINE_DIMENSIONS_MAX = 12, /* further ones multiply the last */
};
