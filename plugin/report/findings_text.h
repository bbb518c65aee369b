/* Findings in words, for the terminal, the HTML report, JSON and the page. */
#pragma once

#include "analysis/findings.h"

#include <jansson.h>

/* The strings are the trace's own bytes in part, so escape them where they are shown. */
typedef struct {
    char *title;    /* what, and where */
    char *cost;     /* the most that can be gained */
    char *evidence; /* in figures */
    char *next;     /* what to try, or how to look closer */
} FindingText;

FindingText finding_describe(const Findings *findings, const Finding *finding);
void finding_text_clear(FindingText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FindingText, finding_text_clear)

/* What the findings cover, and if there are none, whether the run is healthy. A new string. */
char *findings_summary(const Findings *findings);

void findings_write_text(const Findings *findings, GString *out);
/* A new array of {kind, time_s, share, regions, text, next}. */
json_t *findings_to_json(const Findings *findings);
