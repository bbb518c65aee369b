#include "web/site.h"

#include "base/escape.h"
#include "web/api.h"
#include "web/page_files.h"

#include <unistd.h>

enum {
    STATUS_OK = 200,
    STATUS_BAD_REQUEST = 400,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_WRONG_METHOD = 405,
    STATUS_SERVER_FAULT = 500,
    JSON_DIGITS = 12,
};

static const struct {
    const char *method, *name;
    ApiCall call;
} calls[] = {
    {"GET", "api/setup", api_setup},       {"GET", "api/plot", api_plot},
    {"GET", "api/timeline", api_timeline}, {"GET", "api/point", api_point},
    {"GET", "api/findings", api_findings}, {"GET", "api/pop", api_pop},
    {"GET", "api/sync", api_sync},         {"POST", "api/send", api_send},
    {"POST", "api/label", api_label},
};

bool site_init(Site *site, Session *session, GError **error)
{
    uint8_t bytes[TOKEN_CHARACTERS / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return fail_errno(error, "the address's token", "draw");
    site->session = session;
    for (size_t i = 0; i < sizeof bytes; i++)
        g_snprintf(site->token + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

/* Any port will do, as a tunnel's near end may have another. */
static bool host_is_local(const char *host)
{
    if (!host)
        return false;
    const char *port = strrchr(host, ':');
    bool has_port = port && port[1] && !port[1 + strspn(port + 1, G_CSET_DIGITS)];
    g_autofree char *name = g_ascii_strdown(host, has_port ? port - host : -1);
    return g_strv_contains((const char *[]){"127.0.0.1", "localhost", "[::1]", NULL}, name);
}

/* What follows "/TOKEN/", or NULL. Its time does not tell how much of a token was right. */
static const char *path_after_token(const Site *site, const char *path)
{
    if (strlen(path) < TOKEN_CHARACTERS + 2 || path[0] != '/' || path[TOKEN_CHARACTERS + 1] != '/')
        return NULL;
    volatile unsigned differences = 0;
    for (size_t i = 0; i < TOKEN_CHARACTERS; i++)
        differences |= (unsigned)(path[1 + i] ^ site->token[i]);
    return differences ? NULL : path + TOKEN_CHARACTERS + 2;
}

static HttpReply refusal(unsigned status, const char *text)
{
    return (HttpReply){status, "text/plain; charset=utf-8", g_string_new(text)};
}

static int append_json(const char *text, size_t length, void *body)
{
    g_string_append_len(body, text, (gssize)length);
    return 0;
}

/* Jansson gives no document, and so no error, for a value that JSON cannot hold. */
static HttpReply answer_call(const Site *site, ApiCall call, Query *query)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) document = call(site->session, query, &error);
    if (error)
        document = json_pack("{s:o}", "error", escape_json_text(error->message));
    g_autoptr(GString) body = g_string_new(NULL);
    if (!document || json_dump_callback(document, append_json, body,
                                        JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS)) != 0)
        return refusal(STATUS_SERVER_FAULT, "prvroof could not put its answer into JSON.\n");
    return (HttpReply){error ? STATUS_BAD_REQUEST : STATUS_OK, "application/json",
                       g_steal_pointer(&body)};
}

HttpReply site_answer(const Site *site, const HttpRequest *request)
{
    const char *name = path_after_token(site, request->path);
    if (!name || !host_is_local(request->host))
        return refusal(STATUS_FORBIDDEN, "Open the whole address that prvroof printed.\n");
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (g_str_equal(name, calls[i].name))
            return g_str_equal(request->method, calls[i].method)
                       ? answer_call(site, calls[i].call, request->query)
                       : refusal(STATUS_WRONG_METHOD, "Wrong method.\n");
    PageFile file;
    if (!page_file_find(*name ? name : "index.html", &file))
        return refusal(STATUS_NOT_FOUND, "No such page.\n");
    if (!g_str_equal(request->method, "GET"))
        return refusal(STATUS_WRONG_METHOD, "Wrong method.\n");
    return (HttpReply){STATUS_OK, file.type, g_string_new(file.text)};
}
