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

static char *destination(const char *path)
{
    return g_canonicalize_filename(output_is_standard(path) ? "/dev/stdout" : path, NULL);
}

static bool check_names(const Delivery *delivery, GError **error)
{
    for (size_t i = 0; i < delivery->count; i++)
        for (size_t j = 0; j < i; j++) {
            g_autofree char *one = destination(delivery->paths[i]);
            g_autofree char *other = destination(delivery->paths[j]);
            if (g_str_equal(one, other) && !g_str_equal(one, "/dev/null"))
                return fail_usage(error, "two results would go to %s", delivery->paths[i]);
        }
    return true;
}

Output *delivery_open(Delivery *delivery, const Cli *cli, const char *path, GError **error)
{
    g_assert(delivery->count < DELIVERY_FILES_MAX);
    size_t place = delivery->count++;
    delivery->paths[place] = path;
    if (check_names(delivery, error))
        delivery->outputs[place] = output_open(cli->job, path, error);
    return delivery->outputs[place];
}

bool delivery_save(Delivery *delivery, const Cli *cli, GError **error)
{
    if (!check_names(delivery, error))
        return false;
    for (size_t i = 0; i < delivery->count; i++) {
        const GString *text = delivery->texts[i];
        if (!text)
            continue;
        delivery->outputs[i] = output_open(cli->job, delivery->paths[i], error);
        if (!delivery->outputs[i] ||
            !output_write(delivery->outputs[i], text->str, text->len, error))
            return false;
    }
    return output_commit_all(delivery->outputs, delivery->count, error) &&
           (!delivery->standard || cli_print(cli, delivery->standard, error));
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
