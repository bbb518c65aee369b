#include "record/merge.h"

#include "base/bundle.h"
#include "record/merge/clocks.h"
#include "record/merge/recording.h"
#include "trace/trace.h"

#include <string.h>

enum {
    /* Beyond this the merge works on disk: it often shares a node with ranks that still run. */
    MERGE_MEMORY_BYTES = 512 << 20
};

typedef void (*Printer)(const Recording *recording, GString *out);

static Output *start_file(const Recording *recording, Bundle *files, const char *path,
                          Replacing replacing, Printer print, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    print(recording, text);
    Output *output = bundle_open(files, path, replacing, error);
    return output && output_write(output, text->str, text->len, error) ? output : NULL;
}

static bool write_trace(const Recording *recording, const char *path, GError **error)
{
    g_autofree char *pcf_path = trace_sibling_path(path, ".pcf");
    g_autofree char *row_path = trace_sibling_path(path, ".row");
    g_autoptr(Bundle) files = bundle_new(recording->job);
    Output *prv =
        start_file(recording, files, path, REPLACE_SAME_KIND, recording_print_header, error);
    return prv && start_file(recording, files, pcf_path, REPLACE_ANY, recording_print_pcf, error) &&
           start_file(recording, files, row_path, REPLACE_ANY, recording_print_row, error) &&
           recording_write_records(recording, prv, error) && bundle_commit(files, error);
}

static MergeSummary summarise(const Recording *recording)
{
    g_autoptr(GPtrArray) tracks = recording_list_tracks(recording);
    MergeSummary summary = {
        .threads = tracks->len, .duration_ns = recording->end_ns, .is_blank = true};
    int stop_errno = 0;
    for (guint i = 0; i < tracks->len; i++) {
        const Track *track = tracks->pdata[i];
        const RecordedProcess *process = track->process;
        summary.tasks += track == process->tracks->pdata[0];
        summary.is_blank &= !process->has_calls && !process->has_readings && !process->rank_count;
        stop_errno = MAX(stop_errno, track->header.stop_errno);
    }
    if (stop_errno)
        job_note(recording->job, "the trace ends early, where the recording stopped: %s",
                 g_strerror(stop_errno));
    return summary;
}

bool recording_merge(const Job *job, const char *folder, const char *path, MergeSummary *summary,
                     GError **error)
{
    g_auto(Recording) recording = {job, pool_new(MERGE_MEMORY_BYTES)};
    if (!recording_gather(&recording, folder, error) || !recording_gather_loops(&recording, error))
        return false;
    for (guint i = 0; i < recording.processes->len; i++)
        if (!recording_translate(&recording, recording.processes->pdata[i], error))
            return false;
    recording_lay_out(&recording);
    messages_match(&recording.messages, job, recording.pool);
    recording_align_clocks(&recording);
    symbols_note_changed(&recording.symbols, job, recording.wall_begin_ns + recording.end_ns);
    *summary = summarise(&recording);
    return pool_check(recording.pool, error) && write_trace(&recording, path, error);
}
