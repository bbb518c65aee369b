/*
 * HTTP on a listening socket, by libmicrohttpd. This is a library of its own that only `gui` loads:
 * libmicrohttpd brings a TLS library, whose loading would double the start of every command.
 */
#pragma once

#include "web/site.h"

#define DAEMON_LIBRARY "libprvroof-http.so"

typedef struct {
    HttpReply (*answer)(void *data, const HttpRequest *request);
    Query *(*query_new)(void);
    void *data;
} DaemonHandler;

typedef struct MHD_Daemon Daemon;

typedef struct {
    /* Takes the socket. The handler must outlive the daemon. NULL on failure. */
    Daemon *(*start)(int socket, DaemonHandler *handler);
    /* Answers what arrives within the time. Returns NULL, or what went wrong. */
    const char *(*run)(Daemon *daemon, int wait_ms);
    void (*stop)(Daemon *daemon);
} DaemonCalls;

__attribute__((visibility("default"))) extern const DaemonCalls prvroof_daemon_calls;
