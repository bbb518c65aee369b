/* A cause in words: its name, its evidence in figures, and what to try. */
#pragma once

#include "roofline/roofline.h"

/* For the Limit column: "DRAM bandwidth". */
const char *cause_words(const Verdict *verdict, const Model *model);
/* New strings; NULL for what was not measured. */
char *cause_evidence(const Region *region, const Roofline *roofline);
char *cause_advice(const Region *region, const Roofline *roofline);
