/* The input as a .pcf and as a .row. */
#include "run/names.h"
#include "harness.h"
#include "run/family.h"
#include "trace/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Job) job = job_new(1, 1 << 30);
    g_autoptr(Pcf) pcf = pcf_read(job, harness_file("names", data, size), NULL);
    for (unsigned i = 0; pcf && i < pcf->types->len; i++) {
        const PcfType *type = pcf->types->pdata[i];
        bool absolute;
        g_free(counter_name_from_label(type->label, &absolute));
        g_free(name_of_function(type->label));
        g_free(name_of_line(type->label));
        g_autofree char *shortened = name_shortened(type->label, 12 + (int)(size % 40));
        if (!g_utf8_validate(shortened, -1, NULL))
            abort();
        if (pcf_type(pcf, type->type) != type)
            abort();
    }
    Row *row = row_read(job, "names", NULL);
    g_clear_pointer(&row, row_free);
    return 0;
}
