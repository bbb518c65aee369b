#include "trace/window.h"

static void legend_entry_clear(void *entry)
{
    g_free(((LegendEntry *)entry)->label);
}

Window *window_new(const char *name, uint32_t thread_count)
{
    Window *window = g_new0(Window, 1);
    window->name = g_strdup(name);
    window->thread_count = thread_count;
    window->threads = g_new0(Segments, thread_count);
    window->legend = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    g_array_set_clear_func(window->legend, legend_entry_clear);
    return window;
}

void window_free(Window *window)
{
    for (uint32_t i = 0; i < window->thread_count; i++)
        column_clear(&window->threads[i]);
    g_free(window->threads);
    g_array_unref(window->legend);
    g_free(window->name);
    g_free(window);
}

void window_add_legend(Window *window, double first, double last, const char *label, int32_t colour)
{
    LegendEntry entry = {first, last, g_strdup(label), colour};
    g_array_append_val(window->legend, entry);
}

const LegendEntry *window_find_legend(const Window *window, double value)
{
    for (unsigned i = 0; i < window->legend->len; i++) {
        const LegendEntry *entry = &g_array_index(window->legend, LegendEntry, i);
        if (value >= entry->first && value <= entry->last)
            return entry;
    }
    return NULL;
}
