/* The lines of a .prv, written as paramedir's tools write them. */
#pragma once

#include "edit/rewrite.h"

/* The #Paraver line and the communicators. `end` is in the trace's unit. */
void lines_add_header(GString *text, const Header *header, uint64_t end);
/* The comments from before the first record. */
void lines_add_comments(GString *text, const Header *header);

/* "2:cpu:application:task:thread:time", to be followed by events and a newline. */
void lines_start_events(GString *text, const Header *header, uint32_t thread, int64_t cpu,
                        int64_t time);
/* ":type:value" */
void lines_add_event(GString *text, int64_t type, int64_t value);

/* The record with `shift` added to its times. A state's are taken from `time` and `last_time`. */
void lines_add_shifted(GString *text, const Record *record, int64_t shift);

static inline bool record_is_comment(const Record *record)
{
    return record->kind == RECORD_REMARK && *record->text == '#';
}

/*
 * The shifters and the event cutter write what Paraver has loaded, and so differ from the other
 * tools: another form of date, no comments, and one line for neighbouring events of one moment.
 * Such a reloaded text lacks its final newline, so that its last line can still grow.
 */
typedef struct {
    bool has_events; /* the rest is of the last line, if it has */
    uint32_t thread;
    int64_t cpu, time;
} LastLine;

void reloaded_add_header(GString *text, const Header *header, int64_t end);
/* Whether the record is written at all. */
bool reloaded_keeps(const Record *record);
/* Makes the record the last line, and says whether it joins the one before. */
bool reloaded_take(LastLine *last, const Record *record);
void reloaded_add_record(GString *text, const Header *header, const Record *record, bool joins,
                         int64_t shift);
