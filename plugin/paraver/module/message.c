/* On Linux wxparaver draws with GTK 2 or 3, whose C functions are the same in every build. */
#include "paraver/module/message.h"

#include "base/escape.h"
#include "paraver/module/kernel.h"

#include <stdio.h>

enum {
    GTK_MESSAGE_WARNING = 1,
    GTK_BUTTONS_CLOSE = 2,
    GTK_WIN_POS_CENTER = 1,
};

/* Runs in GTK's main loop. The dialog is not modal, so Paraver goes on drawing. */
static gboolean open_dialog(void *text)
{
    void *(*new_dialog)(void *parent, int flags, int type, int buttons, const char *format, ...) =
        kernel_symbol("gtk_message_dialog_new");
    void (*set_title)(void *, const char *) = kernel_symbol("gtk_window_set_title");
    void (*set_position)(void *, int) = kernel_symbol("gtk_window_set_position");
    void (*keep_above)(void *, gboolean) = kernel_symbol("gtk_window_set_keep_above");
    void (*show)(void *) = kernel_symbol("gtk_widget_show");
    gulong (*connect)(void *, const char *signal, void *handler, void *data, void *release,
                      int flags) = kernel_symbol("g_signal_connect_data");
    void *dialog = new_dialog(NULL, 0, GTK_MESSAGE_WARNING, GTK_BUTTONS_CLOSE, "%s", (char *)text);
    set_title(dialog, "CARM functions (prvroof)");
    set_position(dialog, GTK_WIN_POS_CENTER);
    /* The window of zeros opens next, and would hide it. */
    keep_above(dialog, TRUE);
    connect(dialog, "response", kernel_symbol("gtk_widget_destroy"), NULL, NULL, 0);
    show(dialog);
    return G_SOURCE_REMOVE;
}

void message_show(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) text = escape_message(message);
    fputs(text->str, stderr);
    if (kernel_symbol("gtk_message_dialog_new"))
        g_idle_add_full(G_PRIORITY_DEFAULT, open_dialog, g_strndup(text->str, text->len - 1),
                        g_free);
}
