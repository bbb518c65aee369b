/* The machines that a page may pick, and their rows of roofs. */
#pragma once

#include "roofline/roofline.h"

#include <jansson.h>

/* A request gives a machine's name, and only this list has the paths. */
typedef struct {
    GPtrArray *names, *paths;
} MachineList;

/* The trace's own machine, which may be NULL, and then the known ones. */
void machine_list_init(MachineList *list, const Machine *own);
void machine_list_clear(MachineList *list);
/* NULL, with a usage error, if there is no such name. */
MUST_CHECK const char *machine_list_path(const MachineList *list, const char *name, GError **error);

/*
 * For each option that picks a row: the chosen row's value, and the values that exist together with
 * the other options that are set.
 */
json_t *roof_facets_json(const Roofs *roofs, const RooflineOptions *options);
