/* The environment that gives Paraver the module. */
#pragma once

#include "base/job.h"
#include "run/options.h"

typedef enum {
    SETTING_REPLACES,
    SETTING_GOES_FIRST, /* in a list with colons */
    SETTING_GOES_LAST,
} SettingKind;

typedef struct {
    const char *name;
    char *value;
    SettingKind kind;
} Setting;

/*
 * A new array of Setting, for the options on top of those in PRVROOF_OPTIONS. Its paths are
 * absolute. Fails if the roofs cannot be read, so that the user hears of it before Paraver starts.
 */
MUST_CHECK GArray *settings_new(Job *job, const RooflineOptions *options, GError **error);

/* Changes this process's environment. */
void settings_apply(const GArray *settings);

/* Appends the settings as "sh", or as a "tcl" or "lua" module file. */
MUST_CHECK bool settings_write(const GArray *settings, const char *format, GString *out,
                               GError **error);
