/* The input as a user's counter family, through to the counters of a trace. */
#include "harness.h"
#include "run/counters.h"

#include <glib/gstdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char prv[] =
        "#Paraver (1):9_ns:0:1:1(1:1)\n2:0:1:1:1:9:42000050:1:44000001:2:44000002:3\n";
    static const char pcf[] = "EVENT_TYPE\n7 44000001 PAPI_DP_OPS\n7 44000002 L1D:REPLACEMENT\n";
    g_autofree char *here = g_get_current_dir();
    g_setenv("XDG_DATA_HOME", here, TRUE);
    g_mkdir_with_parents("prvroof/counters", 0700);
    harness_file("prvroof/counters/own.xml", data, size);
    harness_file("t.pcf", pcf, sizeof pcf - 1);
    g_autoptr(Job) job = job_new(1, 1 << 30);
    g_autoptr(Trace) trace = trace_open(job, harness_file("t.prv", prv, sizeof prv - 1), NULL);
    if (run_want(trace, NULL) && trace_load(trace, NULL))
        counters_free(counters_new(run_of(trace), &(RooflineOptions){0}, NULL));
    return 0;
}
