/* The files that one call writes, and its standard output. Either all files appear or none. */
#pragma once

#include "base/bundle.h"
#include "cli/cli.h"

enum {
    DELIVERY_FILES_MAX = 4,
};

/* Start it zeroed. */
typedef struct {
    size_t count;
    const char *paths[DELIVERY_FILES_MAX];
    GString *texts[DELIVERY_FILES_MAX]; /* NULL for a file that its caller writes */
    Bundle *files;
    GString *standard;
} Delivery;

/* The text to fill in for a file; NULL if `path` is NULL. */
GString *delivery_add(Delivery *delivery, const char *path);
/* For a file too large to hold: the caller writes it, and delivery_save commits it. */
MUST_CHECK Output *delivery_open(Delivery *delivery, const Cli *cli, const char *path,
                                 GError **error);
/* The text for standard output; NULL if one of the files goes there instead. */
GString *delivery_add_standard(Delivery *delivery);

MUST_CHECK bool delivery_save(Delivery *delivery, const Cli *cli, GError **error);
void delivery_clear(Delivery *delivery);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Delivery, delivery_clear)
