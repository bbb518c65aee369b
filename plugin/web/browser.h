/* Takes the user to an address. */
#pragma once

#include "base/error.h"

/*
 * Starts the desktop's browser, if there is a desktop. Other users can read a command line, so the
 * address goes through a private file. Returns that file's path, for browser_forget; or NULL.
 */
char *browser_open(const char *address);
/* Removes the file, and frees its path. */
void browser_forget(char *path);

/* Over ssh, the command that brings a port to the user's own computer; otherwise NULL. */
char *browser_tunnel_command(uint16_t port);
