#include "web/browser.h"

#include "base/escape.h"
#include "record/affinity.h"

#include <unistd.h>

/* The file is readable by its owner only. */
static char *write_redirection(const char *address)
{
    char *path = NULL;
    int file = g_file_open_tmp("prvroof-XXXXXX.html", &path, NULL);
    if (file < 0)
        return NULL;
    g_autofree char *page = g_markup_printf_escaped(
        "<!doctype html>\n<meta http-equiv=\"refresh\" content=\"0;url=%s\">\n"
        "<a href=\"%s\">prvroof</a>\n",
        address, address);
    bool ok = write(file, page, strlen(page)) == (ssize_t)strlen(page);
    if (close(file) != 0 || !ok)
        g_clear_pointer(&path, browser_forget);
    return path;
}

char *browser_open(const char *address)
{
    if (!g_getenv("DISPLAY") && !g_getenv("WAYLAND_DISPLAY"))
        return NULL;
    char *path = write_redirection(address);
    /* A session of its own keeps the browser alive through Ctrl-C and Paraver's Kill. */
    char *command[] = {"setsid", "xdg-open", path, NULL};
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    affinity_restore();
    if (path && !g_spawn_async(NULL, command, NULL, flags, NULL, NULL, NULL, NULL))
        g_clear_pointer(&path, browser_forget);
    return path;
}

void browser_forget(char *path)
{
    unlink(path);
    g_free(path);
}

char *browser_tunnel_command(uint16_t port)
{
    if (!g_getenv("SSH_CONNECTION"))
        return NULL;
    g_autofree char *login = g_strconcat(g_get_user_name(), "@", g_get_host_name(), NULL);
    GString *command = g_string_new(NULL);
    g_string_printf(command, "ssh -N -L %u:127.0.0.1:%u ", port, port);
    escape_shell(command, login);
    return g_string_free(command, FALSE);
}
