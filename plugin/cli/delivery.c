#include "cli/delivery.h"

GString *delivery_add(Delivery *delivery, const char *path)
{
    if (!path)
        return NULL;
    g_assert(delivery->count < DELIVERY_FILES_MAX);
    delivery->paths[delivery->count] = path;
    return delivery->texts[delivery->count++] = g_string_new(NULL);
}

GString *delivery_add_standard(Delivery *delivery)
{
    for (size_t i = 0; i < delivery->count; i++)
        if (output_is_standard(delivery->paths[i]))
            return NULL;
    return delivery->standard = g_string_new(NULL);
}

Output *delivery_open(Delivery *delivery, const Cli *cli, const char *path, GError **error)
{
    g_assert(delivery->count < DELIVERY_FILES_MAX);
    delivery->paths[delivery->count] = path;
    return delivery->outputs[delivery->count++] = output_open(cli->job, path, error);
}

bool delivery_save(Delivery *delivery, const Cli *cli, GError **error)
{
    for (size_t i = 0; i < delivery->count; i++) {
        const GString *text = delivery->texts[i];
        if (!text)
            continue;
        delivery->outputs[i] = output_open(cli->job, delivery->paths[i], error);
        if (!delivery->outputs[i] ||
            !output_write(delivery->outputs[i], text->str, text->len, error))
            return false;
    }
    for (size_t i = 0; i < delivery->count; i++)
        if (!output_commit(delivery->outputs[i], error))
            return false;
    return !delivery->standard || cli_print(cli, delivery->standard, error);
}

void delivery_clear(Delivery *delivery)
{
    for (size_t i = 0; i < delivery->count; i++) {
        if (delivery->texts[i])
            g_string_free(delivery->texts[i], TRUE);
        g_clear_pointer(&delivery->outputs[i], output_free);
    }
    if (delivery->standard)
        g_string_free(delivery->standard, TRUE);
}
