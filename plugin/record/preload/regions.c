/* The recorder's side of prvroof.h. */
#include "record/preload/recorder.h"
#include "record/prvroof.h"

static void begin_region(const char *name)
{
    Stream *stream = moment_open();
    if (!stream)
        return;
    stream_add_text(stream, RAW_REGION_BEGIN, NULL, 0, name ? name : "");
    moment_close();
}

static void end_region(void)
{
    moment_record_end(RAW_REGION_END, NULL, 0);
}

static void count_work(uint64_t flops_dp, uint64_t flops_sp, uint64_t bytes)
{
    Stream *stream = moment_resume();
    if (!stream)
        return;
    const int64_t counts[] = {(int64_t)flops_dp, (int64_t)flops_sp, (int64_t)bytes};
    stream_add(stream, RAW_COUNT, counts, 3);
    moment_close();
}

EXPORTED const struct prvroof_recorder prvroof_recorder_1 = {begin_region, end_region, count_work};
