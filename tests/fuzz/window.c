/* A window's CSV and its legend, separated by a form feed. */
#include "harness.h"
#include "trace/window_csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *middle = memchr(data, '\f', size);
    size_t length = middle ? (size_t)(middle - data) : size;
    harness_file("w.legend.csv", data + length, size - length);
    g_autoptr(Job) job = job_new(1, 1 << 30);
    g_autoptr(Header) header = header_parse("t", "#Paraver (1):9:0:2:2(1:1,2:1):1(1:1)", NULL);
    g_autoptr(Window) window =
        window_csv_read(job, harness_file("w.csv", data, length), header, NULL);
    for (uint32_t thread = 0; window && thread < window->thread_count; thread++) {
        const Segments *segments = &window->threads[thread];
        for (size_t i = 1; i < segments->count; i++)
            if (segments->at[i].begin_ns < segments->at[i - 1].end_ns)
                abort();
    }
    return 0;
}
