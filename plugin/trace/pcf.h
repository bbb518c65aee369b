/* The names and colours in a .pcf. Labels are the file's bytes: escape them to show them. */
#pragma once

#include "base/textfile.h"

typedef struct {
    int64_t type;
    char *label;
    int precision; /* values are to be divided by 10 to this power */
    struct {
        GPtrArray *values;
    } private;
} PcfType;

typedef struct {
    char *path;
    bool exists;
    GPtrArray *types; /* of PcfType, in the order of the file */

    struct {
        GHashTable *types_by_number, *states, *colours;
        TextFile *file; /* the labels lie in it */
    } private;
} Pcf;

/* A file that does not exist gives an empty Pcf. Lines that mean nothing are passed over. */
MUST_CHECK Pcf *pcf_read(Job *job, const char *path, GError **error);
void pcf_free(Pcf *pcf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pcf, pcf_free)

size_t pcf_file_bytes(const Pcf *pcf);

/* Each gives NULL for what the file does not declare. */
const PcfType *pcf_type(const Pcf *pcf, int64_t type);
const char *pcf_value_label(const Pcf *pcf, int64_t type, int64_t value);
const char *pcf_state_label(const Pcf *pcf, int64_t state);
/* 0xRRGGBB from STATES_COLOR, or -1. */
int32_t pcf_colour(const Pcf *pcf, int64_t value);

/* Appends to `values`, an array of int64_t, those that have this label under any type. */
void pcf_find_values(const Pcf *pcf, const char *label, GArray *values);
/* The type that `text` names by number or by whole label, in any case; -1 if there is none. */
int64_t pcf_find_type(const Pcf *pcf, const char *text);
