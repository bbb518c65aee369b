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

static bool check_names(const Delivery *delivery, GError **error)
{
    for (size_t i = 0; i < delivery->count; i++)
        for (size_t j = 0; j < i; j++) {
            g_autofree char *one = output_destination(delivery->paths[i]);
            g_autofree char *other = output_destination(delivery->paths[j]);
            if (g_str_equal(one, other) && !g_str_equal(one, "/dev/null"))
                return fail_usage(error, "two results would go to %s", delivery->paths[i]);
        }
    return true;
}

static Bundle *files_of(Delivery *delivery, const Cli *cli)
{
    if (!delivery->files)
        delivery->files = bundle_new(cli->job);
    return delivery->files;
}

Output *delivery_open(Delivery *delivery, const Cli *cli, const char *path, GError **error)
{
    g_assert(delivery->count < DELIVERY_FILES_MAX);
    delivery->paths[delivery->count++] = path;
    return check_names(delivery, error)
               ? bundle_open(files_of(delivery, cli), path, REPLACE_SAME_KIND, error)
               : NULL;
}

bool delivery_save(Delivery *delivery, const Cli *cli, GError **error)
{
    if (!check_names(delivery, error))
        return false;
    Bundle *files = files_of(delivery, cli);
    for (size_t i = 0; i < delivery->count; i++) {
        const GString *text = delivery->texts[i];
        if (text &&
            !bundle_add(files, delivery->paths[i], REPLACE_SAME_KIND, text->str, text->len, error))
            return false;
    }
    return bundle_commit(files, error) &&
           (!delivery->standard || cli_print(cli, delivery->standard, error));
}

void delivery_clear(Delivery *delivery)
{
    for (size_t i = 0; i < delivery->count; i++)
        if (delivery->texts[i])
            g_string_free(delivery->texts[i], TRUE);
    g_clear_pointer(&delivery->files, bundle_free);
    if (delivery->standard)
        g_string_free(delivery->standard, TRUE);
}
