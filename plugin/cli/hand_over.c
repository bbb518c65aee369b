/*
 * The commands that need libdw, hwloc or OTF2 are in a second program, so that the others start
 * without those libraries. Here they only hand over to it.
 */
#include "base/paths.h"
#include "cli/commands.h"
#include "cli/roofs_measure.h"
#include "record/affinity.h"

#include <errno.h>
#include <unistd.h>

static bool hand_over(const Cli *cli, GError **error)
{
    g_autofree char *folder = paths_libexec();
    g_autofree char *program = g_build_filename(folder, "prvroof-tools", NULL);
    g_auto(GStrv) command = g_strsplit(g_get_prgname(), " ", -1);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (char **word = command; *word; word++)
        g_ptr_array_add(words, *word);
    for (int i = 1; i < cli->argc; i++)
        g_ptr_array_add(words, cli->argv[i]);
    g_ptr_array_add(words, NULL);
    affinity_restore();
    execv(program, (char **)words->pdata);
    return fail(error, "%s: cannot run: %s; the installation is incomplete", program,
                g_strerror(errno));
}

bool command_counters(Cli *cli, GError **error)
{
    return hand_over(cli, error);
}

bool command_export(Cli *cli, GError **error)
{
    return hand_over(cli, error);
}

bool command_record(Cli *cli, GError **error)
{
    return hand_over(cli, error);
}

bool command_roofs_measure(Cli *cli, GError **error)
{
    return hand_over(cli, error);
}
