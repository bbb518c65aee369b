/* The input as a .pcf and as a .row. */
#include "harness.h"
#include "run/grouping.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Job) job = job_new(1, 1 << 30);
    g_autoptr(Pcf) pcf = pcf_read(job, harness_file("names", data, size), NULL);
    for (unsigned i = 0; pcf && i < pcf->types->len; i++) {
        const PcfType *type = pcf->types->pdata[i];
        bool absolute;
        g_free(counter_name_from_label(type->label, &absolute));
        g_free(label_unshortened(type->label));
        if (pcf_type(pcf, type->type) != type)
            abort();
    }
    Row *row = row_read(job, "names", NULL);
    g_clear_pointer(&row, row_free);
    return 0;
}
