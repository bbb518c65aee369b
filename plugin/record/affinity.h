/* The CPUs on which a program that we start may run. */
#pragma once

/*
 * Gives the calling thread the CPUs that this process was started with. Call it before starting
 * another program: under OMP_PROC_BIND our own OpenMP runtime has pinned the thread to one.
 */
void affinity_restore(void);
