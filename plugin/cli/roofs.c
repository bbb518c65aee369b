#include "base/escape.h"
#include "base/table.h"
#include "cli/commands.h"
#include "cli/roofs_measure.h"
#include "roofline/machine.h"

#include <math.h>
#include <string.h>

static const char example[] =
    "prvroof roofs measure\nprvroof roofs list\nprvroof roofs show MN5_roofline.csv";

static bool parse_with_format(Cli *cli, const Usage *usage, Format *format, GError **error)
{
    g_autofree char *name = NULL;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &name, "text, csv or json", "FORMAT"}, {NULL}};
    return cli_parse(cli, usage, entries, NULL, error) && format_parse(name, format, error);
}

static bool print_table(const Cli *cli, const Table *table, Format format, GString *text,
                        GError **error)
{
    if (format == FORMAT_TEXT) {
        table_write_text(table, SIZE_MAX, text);
    } else if (format == FORMAT_CSV) {
        table_write_csv(table, text);
    } else {
        g_autoptr(json_t) rows = table_to_json(table);
        escape_json_dump(text, rows);
    }
    return cli_print(cli, text, error);
}

static void add_machine(Table *table, const Machine *machine)
{
    g_autoptr(GPtrArray) isas = g_ptr_array_new();
    uint32_t threads = 0;
    for (unsigned i = 0; i < machine->rows->len; i++) {
        const RoofRow *row = &g_array_index(machine->rows, RoofRow, i);
        threads = MAX(threads, row->threads);
        if (!g_ptr_array_find_with_equal_func(isas, row->isa, g_str_equal, NULL))
            g_ptr_array_add(isas, (void *)row->isa);
    }
    g_ptr_array_add(isas, NULL);
    g_autofree char *list = g_strjoinv(" ", (char **)isas->pdata);
    table_add_text(table, machine->name);
    table_add_number(table, machine->rows->len);
    table_add_number(table, threads);
    table_add_text(table, list);
    table_add_text(table, machine->path);
}

static bool roofs_list(Cli *cli, GError **error)
{
    static const Usage usage = {"", "The machines that --roofs knows by name.", example};
    static const TableColumn columns[] = {{"machine", "Machine", CELL_TEXT},
                                          {"rows", "Rows", CELL_COUNT},
                                          {"most_threads", "Threads", CELL_COUNT},
                                          {"isas", "ISAs", CELL_TEXT},
                                          {"file", "File", CELL_TEXT}};
    Format format;
    if (!parse_with_format(cli, &usage, &format, error))
        return false;
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GPtrArray) paths = machines_list();
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GError) damage = NULL;
        g_autoptr(Machine) machine = machine_read(cli->job, paths->pdata[i], &damage);
        if (machine)
            add_machine(table, machine);
        else
            job_note(cli->job, "%s", damage->message);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    return print_table(cli, table, format, text, error);
}

static void add_rate(Table *table, double rate)
{
    table_add_number(table, rate > 0 ? rate : NAN);
}

static void add_row(Table *table, const RoofRow *row)
{
    table_add_text(table, row->isa);
    table_add_text(table, precision_name(row->precision));
    table_add_number(table, row->threads);
    table_add_number(table, row->loads);
    table_add_number(table, row->stores);
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
        add_rate(table, row->totals.bandwidth_gbs[level]);
    add_rate(table, row->totals.plain_peak_gflops);
    add_rate(table, row->totals.peak_gflops);
    table_add_text(table, row->date);
    table_add_text(table, row->interleaved);
    table_add_text(table, row->dram_bytes);
    table_add_text(table, row->fp_instruction);
}

static bool roofs_show(Cli *cli, GError **error)
{
    static const Usage usage = {
        "ROOFS", "The measurements in a roofs file, a folder or a named machine.", example, 1, 1};
    static const TableColumn columns[] = {
        {"isa", "ISA", CELL_TEXT},          {"precision", "Precision", CELL_TEXT},
        {"threads", "Threads", CELL_COUNT}, {"loads", "Loads", CELL_COUNT},
        {"stores", "Stores", CELL_COUNT},   {"l1_gbs", "L1", CELL_REAL},
        {"l2_gbs", "L2", CELL_REAL},        {"l3_gbs", "L3", CELL_REAL},
        {"dram_gbs", "DRAM", CELL_REAL},    {"fp_gflops", "FP", CELL_REAL},
        {"fma_gflops", "FMA", CELL_REAL},   {"date", "Date", CELL_TEXT},
        {"interleaved", NULL, CELL_TEXT},   {"dram_bytes", NULL, CELL_TEXT},
        {"fp_instruction", NULL, CELL_TEXT}};
    Format format;
    if (!parse_with_format(cli, &usage, &format, error))
        return false;
    g_autofree char *path = machine_resolve(cli->argv[1], error);
    g_autoptr(Machine) machine = path ? machine_read(cli->job, path, error) : NULL;
    if (!machine)
        return false;
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    for (unsigned i = 0; i < machine->rows->len; i++)
        add_row(table, &g_array_index(machine->rows, RoofRow, i));

    g_autoptr(GString) text = g_string_new(NULL);
    if (format == FORMAT_TEXT) {
        escape_plain(text, machine->name);
        for (Level level = LEVEL_L1; level < LEVEL_DRAM; level++)
            if (machine->cache_kib[level] > 0)
                g_string_append_printf(text, ", %s %.0f KiB", level_name(level),
                                       machine->cache_kib[level]);
        if (machine->cpu)
            escape_plain(g_string_append(text, ", "), machine->cpu);
        core_describe(&machine->core, g_string_append_c(text, '\n'));
        g_string_append(text, "GB/s and GFLOP/s, each the total of its row's threads\n\n");
    }
    return print_table(cli, table, format, text, error);
}

bool command_roofs(Cli *cli, GError **error)
{
    static const struct {
        const char *name;
        Command run;
    } actions[] = {{"list", roofs_list}, {"show", roofs_show}, {"measure", command_roofs_measure}};
    for (size_t i = 0; i < G_N_ELEMENTS(actions) && cli->argc > 1; i++)
        if (strcmp(cli->argv[1], actions[i].name) == 0) {
            g_autofree char *name = g_strconcat("prvroof roofs ", actions[i].name, NULL);
            g_set_prgname(name);
            cli->argc--;
            cli->argv++;
            return actions[i].run(cli, error);
        }
    static const Usage usage = {
        "list|show|measure",
        "Lists the known machines, shows one's roofs, or measures this machine's.", example, 1, -1};
    return cli_parse(cli, &usage, NULL, NULL, error) &&
           fail_usage(error, "list, show or measure must come first, before any option");
}
