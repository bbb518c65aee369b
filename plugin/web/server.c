#include "web/server.h"

#include "base/paths.h"
#include "web/daemon.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <unistd.h>

struct Server {
    const DaemonCalls *calls;
    DaemonHandler handler;
    Daemon *daemon;
    uint16_t port;
    const Site *site;
    bool was_visited;
};

static HttpReply answer(void *data, const HttpRequest *request)
{
    enum {
        HTTP_OK = 200
    };
    Server *server = data;
    HttpReply reply = site_answer(server->site, request);
    server->was_visited |= reply.status == HTTP_OK;
    return reply;
}

static const DaemonCalls *load_daemon(GError **error)
{
    g_autofree char *path = paths_library(DAEMON_LIBRARY);
    void *library = dlopen(path, RTLD_NOW);
    const DaemonCalls *calls = library ? dlsym(library, "prvroof_daemon_calls") : NULL;
    if (!calls)
        fail(error, "cannot load the HTTP server: %s", dlerror());
    return calls;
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
    const DaemonCalls *calls = load_daemon(error);
    int fd = calls ? listen_locally(&port, error) : -1;
    if (fd < 0)
        return NULL;
    g_autofree Server *server = g_new(Server, 1);
    *server = (Server){calls, {answer, query_new, server}, .port = port};
    server->daemon = calls->start(fd, &server->handler);
    if (server->daemon)
        return g_steal_pointer(&server);
    fail(error, "cannot start the HTTP server on port %u", port);
    return NULL;
}

void server_free(Server *server)
{
    server->calls->stop(server->daemon);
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
    server->site = site;
    const char *fault = server->calls->run(server->daemon, wait_ms);
    return !fault || fail(error, "the HTTP server stopped: %s", fault);
}
