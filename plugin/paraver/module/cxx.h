/* The C++ library's containers, as Paraver's interfaces have them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
#include <string>
#include <vector>
using CxxString = std::string;
using CxxStrings = std::vector<std::string>;
#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif
extern "C" {
#else
/*
 * A string may point into itself, so C must not copy one. It may only hand one on as
 * `return call(...)`, where the callee builds it in the place that the caller was given.
 */
typedef struct {
    void *opaque[4];
} CxxString;
typedef struct CxxStrings CxxStrings;
#endif

CxxString cxx_string_new(const char *text);
const char *cxx_string_text(const CxxString *string);
/* Calls a method that returns a string. Free the result with free(). */
char *cxx_string_get(CxxString (*method)(const void *), const void *object);
void cxx_strings_insert(CxxStrings *strings, size_t position, const char *text);

/* Calls a method that takes a string by value, and an enum. */
void *cxx_call_with_string(void *method, void *object, const char *text, int choice);
/* Calls a method that takes a pair of strings by reference. */
void cxx_call_with_pair(void *method, void *object, const char *first, const char *second);

/* Paraver's registry of semantic functions. A name that it lacks gives NULL. */
void *registry_find(void *registry, const char *name);
/* Lists the function in the menu that has `neighbour`, and gives it to the registry. */
void registry_add(void *registry, const char *name, void *function, const void *neighbour);

#ifdef __cplusplus
}
#endif
