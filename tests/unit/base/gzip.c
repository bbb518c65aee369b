#include "base/gzip.h"
#include "fixture.h"

#include <zlib.h>

/* A member whose header has every optional part, as bgzip's and gzip's have some. */
static void add_member(GString *file, const char *text)
{
    Bytef packed[256];
    z_stream stream = {.next_in = (Bytef *)text,
                       .avail_in = (uInt)strlen(text),
                       .next_out = packed,
                       .avail_out = sizeof packed};
    gz_header header = {.extra = (Bytef *)"BC\2\0ab",
                        .extra_len = 6,
                        .name = (Bytef *)"run.prv",
                        .comment = (Bytef *)"a remark",
                        .hcrc = 1};
    cr_assert_eq(deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
    cr_assert_eq(deflateSetHeader(&stream, &header), Z_OK);
    cr_assert_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    g_string_append_len(file, (char *)packed, (gssize)stream.total_out);
    deflateEnd(&stream);
}

Test(gzip, inflates_members_wherever_the_input_is_cut)
{
    g_autoptr(GString) file = g_string_new(NULL);
    add_member(file, "first line\n");
    add_member(file, "");
    add_member(file, "second line\n");
    for (size_t cut = 1; cut < file->len; cut++) {
        char text[64] = {0};
        Inflater *inflater = inflater_new();
        InflaterBuffers buffers = {file->str, cut, text, sizeof text - 1};
        for (int part = 0; part < 2; part++, buffers.in_bytes = file->len - cut)
            while (buffers.in_bytes > 0)
                cr_assert_null(inflater_step(inflater, &buffers), "cut at %zu", cut);
        cr_assert(inflater_is_between_members(inflater), "cut at %zu", cut);
        cr_assert_str_eq(text, "first line\nsecond line\n", "cut at %zu", cut);
        inflater_free(inflater);
    }
}
