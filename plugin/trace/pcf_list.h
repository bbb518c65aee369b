/* What a .pcf declares, in rising order. */
#pragma once

#include "trace/pcf.h"

typedef struct {
    int64_t number;
    const char *label; /* lives as long as the Pcf */
} PcfLabel;

/* Each is a new array of PcfLabel. Colours have no label: ask pcf_colour. */
GArray *pcf_list_states(const Pcf *pcf);
GArray *pcf_list_colours(const Pcf *pcf);
GArray *pcf_list_values(const PcfType *type);

bool pcf_has_values(const PcfType *type);
/* Compares items that begin with an int64_t, such as PcfLabel. */
int pcf_compare_numbers(const void *a, const void *b);
