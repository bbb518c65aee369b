/* A stand-in for GTK that prints each dialog's text. Its main loop runs when the program ends. */
#include <glib.h>
#include <stdio.h>

void *gtk_message_dialog_new(void *parent, int flags, int type, int buttons, const char *format,
                             ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return text;
}

void gtk_widget_show(char *dialog)
{
    printf("dialog %s\n", dialog);
}

#define NO_EFFECT(name)                                                                            \
    void name(void)                                                                                \
    {                                                                                              \
    }
NO_EFFECT(gtk_window_set_title)
NO_EFFECT(gtk_window_set_position)
NO_EFFECT(gtk_window_set_keep_above)
NO_EFFECT(g_signal_connect_data)

__attribute__((destructor)) static void run_main_loop(void)
{
    while (g_main_context_iteration(NULL, FALSE))
        ;
}
