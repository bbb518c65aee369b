/* Users' text, which may be any bytes, made into valid UTF-8 that stays text where it is put. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* For a terminal: control characters become spaces. */
void escape_plain(GString *out, const char *text);
/* The program's name, and then each line of the message as plain text with its newline. */
GString *escape_message(const char *message);
/* One CSV cell, quoted where needed. A cell that a spreadsheet would run gets a leading '. */
void escape_csv(GString *out, const char *text);
/* For HTML and XML, as content or inside a quoted attribute. */
void escape_markup(GString *out, const char *text);
/* One word for a shell, quoted only if it needs to be. Its bytes stay as they are. */
void escape_shell(GString *out, const char *text);

/* New references. NULL, NaN and infinity become null; whole numbers become integers. */
json_t *escape_json_text(const char *text);
json_t *escape_json_number(double value);
/* Appends a JSON document, indented, with a final newline. */
void escape_json_dump(GString *out, const json_t *document);
