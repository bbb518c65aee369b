/* The files of web/page, which the build puts into the program. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *type, *text;
} PageFile;

bool page_file_find(const char *name, PageFile *file);
