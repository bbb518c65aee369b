/* Answers requests, whatever carries them: who may ask, and what each path gives. */
#pragma once

#include "web/session.h"

enum {
    TOKEN_CHARACTERS = 32
};

/* Every path starts with the token. A cookie would not do: all ports of a host share them. */
typedef struct {
    Session *session;
    char token[TOKEN_CHARACTERS + 1];
} Site;

typedef struct {
    const char *method, *path;
    const char *host; /* NULL if the header is absent */
    Query *query;
} HttpRequest;

typedef struct {
    unsigned status;
    const char *type;
    GString *body; /* the caller frees it */
} HttpReply;

/* Draws a new token. */
MUST_CHECK bool site_init(Site *site, Session *session, GError **error);
HttpReply site_answer(const Site *site, const HttpRequest *request);
