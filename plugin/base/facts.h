/* Labelled lines for people, such as those above a report's table. */
#pragma once

#include "base/error.h"

#include <jansson.h>

typedef struct Facts Facts;

Facts *facts_new(void);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* `label` must outlive the facts; "" continues the previous one. */
void facts_add(Facts *facts, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* One line a fact, however long, so that grep finds it whole. */
void facts_write_text(const Facts *facts, GString *out);
void facts_write_html(const Facts *facts, GString *out);
/* A new array of {label, text}. */
json_t *facts_to_json(const Facts *facts);
