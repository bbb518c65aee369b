/* The dots in a view of the plot: one by one if they are few, or else as a density. */
#pragma once

#include "web/dots.h"

enum {
    CLOUD_POINTS_MAX = 2500,
};

typedef struct {
    Box box;
    uint32_t columns, rows; /* of the density's cells */
    Pick pick;
} CloudView;

/* Also accounts for every dot: in view, outside it, without FLOPs, or not measured. */
json_t *cloud_json(const Dots *dots, const CloudView *view, const Job *job);

/*
 * The dot nearest the middle of `reach`, the longest among equals; NULL if there is none in it.
 * Infinite intensity counts as `right_edge`.
 */
const Dot *cloud_find(const Dots *dots, const Box *reach, double right_edge, uint32_t *thread);
