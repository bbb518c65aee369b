/* Tells the threads that ran the program from the others, and when each began and ended. */
#pragma once

#include "run/run.h"

/* For run_want. */
void threads_want(Trace *trace);
/* For run_of: sets the run's threads and their counts. Needs its counter types. */
void threads_classify(Run *run);
