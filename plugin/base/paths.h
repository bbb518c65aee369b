/* Where the product's own files are, whether it is installed or runs from its build folder. */
#pragma once

/* Each result is a new string. */
char *paths_data(const char *name);    /* counters, cfgs, carm_results, examples */
char *paths_library(const char *name); /* the preloaded libraries */
char *paths_libexec(void);             /* the folder that holds the `paramedir` stand-in */
char *paths_user_data(const char *name);

/* The path from the root. Unlike g_canonicalize_filename, it leaves ".." after a link alone. */
char *paths_absolute(const char *path);
