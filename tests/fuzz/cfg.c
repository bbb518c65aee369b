/* A view, which is read and then evaluated on a small trace. */
#include "harness.h"
#include "view/histogram.h"
#include "view/timeline.h"

enum {
    COLUMNS_WRITTEN_MAX = 10000
};

static const char prv[] = "#Paraver (1):100_ns:2(2,1):2:2(2:1,1:2):1(1:1)\n"
                          "1:1:1:1:1:0:20:1\n1:1:1:1:2:5:5:3\n1:3:1:2:1:10:-1:1\n"
                          "2:1:1:1:1:10:7:4:8:125\n3:1:1:1:1:20:22:3:1:2:1:15:60:400:5\n"
                          "1:2:1:1:1:40:30:2\n2:0:2:1:1:50:7:0\n3:0:1:2:1:9:9:1:1:1:1:9:9:0:0\n"
                          "2:2:1:1:1:70:7:18446744073709551615\n2:2:1:1:1:100:8:3\n";
static const char pcf[] = "STATES\n1 Running\nEVENT_TYPE\n0 7 Phase\nVALUES\n4 a [b]\n"
                          "EVENT_TYPE\n0 8 Residual\nPRECISION 2\n";

static bool write_view(const View *view, const Job *job)
{
    if (!view->histogram)
        return timeline_write(view, job, "/dev/null", (TimelineStyle){0}, NULL);
    g_autoptr(Histogram) histogram = histogram_compute(view, NULL);
    return histogram && histogram->columns.count < COLUMNS_WRITTEN_MAX &&
           histogram_write(histogram, job, "/dev/null", (HistogramStyle){.decimals = 2}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Job) job = job_new(1, 1 << 30);
    harness_file("t.pcf", pcf, strlen(pcf));
    g_autoptr(Trace) trace = trace_open(job, harness_file("t.prv", prv, strlen(prv)), NULL);
    const char *path = harness_file("v.cfg", data, size);
    Preferences preferences = preferences_default();
    g_autoptr(View) view = view_open(path, trace, &preferences, NULL, VIEW_RESULT, NULL);
    if (!view)
        return 0;
    g_autoptr(View) last = view_window_open(path, trace, NULL, NULL);
    if (!trace_load(trace, NULL) || !view_prepare(view, NULL))
        abort();
    write_view(view, job);
    Window *window = last ? view_window_compute(last, NULL) : NULL;
    g_clear_pointer(&window, window_free);
    return 0;
}
