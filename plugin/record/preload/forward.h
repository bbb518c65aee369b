#pragma once

/* Runs a function of the program's for a library. The calls that it ends in are known as its own.
 */
void forward_callback(void (*function)(void *), void *data);
