/* Carries a site over HTTP, on 127.0.0.1 only. Requests are answered in the caller's thread. */
#pragma once

#include "web/site.h"

typedef struct Server Server;

/* Takes a port, or any free one for 0. Requests wait until server_serve. */
MUST_CHECK Server *server_open(uint16_t port, GError **error);
void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

uint16_t server_port(const Server *server);
/* Answers what arrives within the time; returns at once after any work. */
MUST_CHECK bool server_serve(Server *server, const Site *site, int wait_ms, GError **error);
/* Whether the holder of the token has been here. */
bool server_was_visited(const Server *server);
