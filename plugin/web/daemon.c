#include "web/daemon.h"

#include <errno.h>
#include <microhttpd.h>

#if MHD_VERSION < 0x00097002
typedef int Outcome;
#else
typedef enum MHD_Result Outcome;
#endif

enum {
    CONNECTIONS_MAX = 256,
    IDLE_S = 60,
};

/* The page loads nothing from elsewhere, runs no text as code, and gives its address to nobody. */
static const char *const fixed_headers[][2] = {
    {"Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
                                "form-action 'none'; frame-ancestors 'none'"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

static Outcome add_argument(void *query, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *name,
                            const char *value)
{
    g_hash_table_insert(query, g_strdup(name), g_strdup(value));
    return MHD_YES;
}

static Outcome send_reply(struct MHD_Connection *connection, HttpReply reply)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(reply.body->len, reply.body->str, MHD_RESPMEM_MUST_COPY);
    g_string_free(reply.body, TRUE);
    if (!response)
        return MHD_NO;
    Outcome outcome = MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply.type);
    for (size_t i = 0; outcome == MHD_YES && i < G_N_ELEMENTS(fixed_headers); i++)
        outcome = MHD_add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]);
    if (outcome == MHD_YES)
        outcome = MHD_queue_response(connection, reply.status, response);
    MHD_destroy_response(response);
    return outcome;
}

static Outcome on_request(void *data, struct MHD_Connection *connection, const char *path,
                          const char *method, const char *version G_GNUC_UNUSED,
                          const char *upload G_GNUC_UNUSED, size_t *upload_bytes, void **progress)
{
    DaemonHandler *handler = data;
    /* A reply to the first call, which has only the headers, would close the connection. */
    if (!*progress) {
        *progress = handler;
        return MHD_YES;
    }
    /* No request has a body. */
    if (*upload_bytes > 0)
        return MHD_NO;
    g_autoptr(Query) query = handler->query_new();
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_argument, query);
    const char *host =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
    return send_reply(connection,
                      handler->answer(handler->data, &(HttpRequest){method, path, host, query}));
}

static Daemon *daemon_start(int socket, DaemonHandler *handler)
{
    return MHD_start_daemon(MHD_NO_FLAG, 0, NULL, NULL, on_request, handler,
                            MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_LIMIT,
                            (unsigned)CONNECTIONS_MAX, MHD_OPTION_CONNECTION_TIMEOUT,
                            (unsigned)IDLE_S, MHD_OPTION_END);
}

static const char *daemon_run(Daemon *daemon, int wait_ms)
{
    fd_set reads = {0}, writes = {0}, faults = {0};
    MHD_socket last_fd = 0;
    MHD_UNSIGNED_LONG_LONG due_ms;
    if (MHD_get_fdset(daemon, &reads, &writes, &faults, &last_fd) != MHD_YES)
        return "it has too many open files";
    if (MHD_get_timeout(daemon, &due_ms) == MHD_YES)
        wait_ms = (int)MIN(due_ms, (unsigned)wait_ms);
    struct timeval wait = {wait_ms / 1000, wait_ms % 1000 * 1000};
    if (select(last_fd + 1, &reads, &writes, &faults, &wait) < 0)
        return errno == EINTR ? NULL : g_strerror(errno);
    return MHD_run_from_select(daemon, &reads, &writes, &faults) == MHD_YES
               ? NULL
               : "libmicrohttpd failed";
}

const DaemonCalls prvroof_daemon_calls = {daemon_start, daemon_run, MHD_stop_daemon};
