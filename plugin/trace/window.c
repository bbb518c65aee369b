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
    window->private.range_entries = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return window;
}

void window_free(Window *window)
{
    for (uint32_t i = 0; i < window->thread_count; i++)
        if (!segments_are_borrowed(&window->threads[i]))
            column_clear(&window->threads[i]);
    g_free(window->threads);
    g_array_unref(window->legend);
    g_array_unref(window->private.range_entries);
    intmap_clear(&window->private.single_entries);
    g_free(window->name);
    g_free(window);
}

void window_share(Window *window, uint32_t thread, uint32_t owner)
{
    const Segments *segments = &window->threads[owner];
    if (segments->count > 0)
        window->threads[thread] = (Segments){segments->at, segments->count};
}

int64_t window_value_key(double value)
{
    int64_t key;
    value += 0.0; /* -0 is 0 */
    memcpy(&key, &value, sizeof key);
    return key;
}

void window_add_legend(Window *window, double first, double last, const char *label, int32_t colour)
{
    uint32_t index = window->legend->len;
    LegendEntry entry = {first, last, g_strdup(label), colour};
    g_array_append_val(window->legend, entry);
    if (first != last)
        g_array_append_val(window->private.range_entries, index);
    else if (intmap_get(&window->private.single_entries, window_value_key(first)) == INTMAP_ABSENT)
        intmap_set(&window->private.single_entries, window_value_key(first), index);
}

const LegendEntry *window_find_legend(const Window *window, double value)
{
    const LegendEntry *entries = (const LegendEntry *)window->legend->data;
    uint32_t single = intmap_get(&window->private.single_entries, window_value_key(value));
    for (unsigned i = 0; i < window->private.range_entries->len; i++) {
        uint32_t range = g_array_index(window->private.range_entries, uint32_t, i);
        if (range < single && value >= entries[range].first && value <= entries[range].last)
            return &entries[range];
    }
    return single == INTMAP_ABSENT ? NULL : &entries[single];
}
