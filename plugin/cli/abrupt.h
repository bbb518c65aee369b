/* How the program ends when memory runs out or a signal stops it: with no half-written file. */
#pragma once

#include "base/job.h"

/* Call first. Afterwards no library's allocation fails in silence. */
void abrupt_install(void);
/* The job whose temporary files are to go; NULL before that is freed. */
void abrupt_watch(const Job *job);
