/* The machines that a page may pick, and the sets of roofs that it draws. */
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
 * The roofs over work of so many threads. For each option that picks a row, it also gives the
 * chosen row's value, and the values that exist together with the other options that are set.
 */
json_t *roof_set_json(const Roofs *roofs, const RooflineOptions *options, uint32_t threads);
