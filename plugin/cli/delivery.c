#include "cli/delivery.h"

#include "base/output.h"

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

bool delivery_save(const Delivery *delivery, const Cli *cli, GError **error)
{
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func((GDestroyNotify)output_free);
    for (size_t i = 0; i < delivery->count; i++) {
        Output *output = output_open(cli->job, delivery->paths[i], error);
        if (!output)
            return false;
        g_ptr_array_add(outputs, output);
        if (!output_write(output, delivery->texts[i]->str, delivery->texts[i]->len, error))
            return false;
    }
    for (guint i = 0; i < outputs->len; i++)
        if (!output_commit(outputs->pdata[i], error))
            return false;
    return !delivery->standard || cli_print(cli, delivery->standard, error);
}

void delivery_clear(Delivery *delivery)
{
    for (size_t i = 0; i < delivery->count; i++)
        g_string_free(delivery->texts[i], TRUE);
    if (delivery->standard)
        g_string_free(delivery->standard, TRUE);
}
