#include "web/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <netinet/tcp.h>
#include <unistd.h>

#if MHD_VERSION < 0x00097002
typedef int Outcome;
#else
typedef enum MHD_Result Outcome;
#endif

enum {
    CONNECTIONS_MAX = 256,
    IDLE_S = 60,
};

struct Server {
    struct MHD_Daemon *daemon;
    uint16_t port;
    const Site *site;
    bool was_visited;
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
    Server *server = data;
    /* A reply to the first call, which has only the headers, would close the connection. */
    if (!*progress) {
        *progress = server;
        return MHD_YES;
    }
    /* No request has a body. */
    if (*upload_bytes > 0)
        return MHD_NO;
    g_autoptr(Query) query = query_new();
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_argument, query);
    const char *host =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
    HttpReply reply = site_answer(server->site, &(HttpRequest){method, path, host, query});
    server->was_visited |= reply.status == MHD_HTTP_OK;
    return send_reply(connection, reply);
}

/* The socket, or -1. */
static int listen_locally(uint16_t *port, GError **error)
{
    struct sockaddr_in address = {AF_INET, htons(*port), {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int on = 1, fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
        bind(fd, (struct sockaddr *)&address, length) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)&address, &length) == 0) {
        *port = ntohs(address.sin_port);
        return fd;
    }
    fail(error, "cannot listen on port %u: %s; without --port, a free one is taken", *port,
         g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

Server *server_open(uint16_t port, GError **error)
{
    int fd = listen_locally(&port, error);
    if (fd < 0)
        return NULL;
    g_autofree Server *server = g_new0(Server, 1);
    server->port = port;
    server->daemon =
        MHD_start_daemon(MHD_NO_FLAG, 0, NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET,
                         fd, MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTIONS_MAX,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_S, MHD_OPTION_END);
    if (server->daemon)
        return g_steal_pointer(&server);
    fail(error, "cannot start the HTTP server on port %u", port);
    return NULL;
}

void server_free(Server *server)
{
    MHD_stop_daemon(server->daemon);
    g_free(server);
}

uint16_t server_port(const Server *server)
{
    return server->port;
}

bool server_was_visited(const Server *server)
{
    return server->was_visited;
}

bool server_serve(Server *server, const Site *site, int wait_ms, GError **error)
{
    fd_set reads = {0}, writes = {0}, faults = {0};
    MHD_socket last_fd = 0;
    MHD_UNSIGNED_LONG_LONG due_ms;
    server->site = site;
    if (MHD_get_fdset(server->daemon, &reads, &writes, &faults, &last_fd) != MHD_YES)
        return fail(error, "the HTTP server has too many open files");
    if (MHD_get_timeout(server->daemon, &due_ms) == MHD_YES)
        wait_ms = (int)MIN(due_ms, (unsigned)wait_ms);
    struct timeval wait = {wait_ms / 1000, wait_ms % 1000 * 1000};
    if (select(last_fd + 1, &reads, &writes, &faults, &wait) < 0)
        return errno == EINTR || fail_errno(error, "the HTTP server", "wait");
    return MHD_run_from_select(server->daemon, &reads, &writes, &faults) == MHD_YES ||
           fail(error, "the HTTP server stopped");
}
