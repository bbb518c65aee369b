#include "base/turn.h"

#include <sched.h>

/* Most waits are shorter than it takes to wake a sleeper. */
enum {
    YIELDS_BEFORE_SLEEP = 500
};

void turn_wait(Turn *turn, size_t number)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (turn->next == number)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&turn->lock);
    while (turn->next != number)
        pthread_cond_wait(&turn->passed, &turn->lock);
    pthread_mutex_unlock(&turn->lock);
}

void turn_pass(Turn *turn)
{
    pthread_mutex_lock(&turn->lock);
    turn->next++;
    pthread_cond_broadcast(&turn->passed);
    pthread_mutex_unlock(&turn->lock);
}
