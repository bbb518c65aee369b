/* Lets workers that hold numbered blocks of work do one step each, in the order of the numbers. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    atomic_size_t next;
    pthread_mutex_t lock;
    pthread_cond_t passed;
} Turn;

#define TURN_INIT                                                                                  \
    {                                                                                              \
        0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER                                     \
    }

/* Returns once every lower number, from 0, has called turn_pass. */
void turn_wait(Turn *turn, size_t number);
void turn_pass(Turn *turn);
