#include "base/gzip.h"

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
typedef struct inflate_state InflateState;
#else
#include <zlib.h>
typedef z_stream InflateState;
#endif

struct Inflater {
    InflateState state;
    bool between_members;
};

#ifdef HAVE_ISAL

static size_t deflate_member(const GString *text, char *packed, size_t room)
{
    g_autofree struct isal_zstream *stream = g_new(struct isal_zstream, 1);
    g_autofree uint8_t *tables = g_malloc(ISAL_DEF_LVL1_DEFAULT);
    isal_deflate_stateless_init(stream);
    stream->gzip_flag = IGZIP_GZIP;
    stream->end_of_stream = 1;
    stream->level = 1;
    stream->level_buf = tables;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->next_in = (uint8_t *)text->str;
    stream->avail_in = (uint32_t)text->len;
    stream->next_out = (uint8_t *)packed;
    stream->avail_out = (uint32_t)room;
    if (isal_deflate_stateless(stream) != COMP_OK)
        g_error("ISA-L could not deflate");
    return stream->total_out;
}

static void state_init(InflateState *state)
{
    isal_inflate_init(state);
}

static void state_start_member(InflateState *state)
{
    isal_inflate_reset(state);
    state->crc_flag = ISAL_GZIP;
}

static bool state_inflate(InflateState *state, bool *member_ended)
{
    int status = isal_inflate(state);
    *member_ended = state->block_state == ISAL_BLOCK_FINISH;
    return status == ISAL_DECOMP_OK;
}

static void state_clear(G_GNUC_UNUSED InflateState *state)
{
}

#else

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16
};

static size_t deflate_member(const GString *text, char *packed, size_t room)
{
    z_stream stream = {.next_in = (Bytef *)text->str,
                       .avail_in = (uInt)text->len,
                       .next_out = (Bytef *)packed,
                       .avail_out = (uInt)room};
    if (deflateInit2(&stream, 1, Z_DEFLATED, GZIP_WINDOW_BITS, 8, Z_DEFAULT_STRATEGY) != Z_OK ||
        deflate(&stream, Z_FINISH) != Z_STREAM_END)
        g_error("zlib could not deflate");
    deflateEnd(&stream);
    return stream.total_out;
}

static void state_init(InflateState *state)
{
    if (inflateInit2(state, GZIP_WINDOW_BITS) != Z_OK)
        g_error("zlib could not start");
}

static void state_start_member(InflateState *state)
{
    inflateReset(state);
}

static bool state_inflate(InflateState *state, bool *member_ended)
{
    int status = inflate(state, Z_NO_FLUSH);
    *member_ended = status == Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR;
}

static void state_clear(InflateState *state)
{
    inflateEnd(state);
}

#endif

void gzip_compress(GString *text)
{
    /* Above either library's worst case, which is to store the text. */
    size_t room = text->len + text->len / 8 + 1024;
    g_autofree char *packed = g_malloc(room);
    size_t length = deflate_member(text, packed, room);
    g_string_append_len(g_string_truncate(text, 0), packed, (gssize)length);
}

Inflater *inflater_new(void)
{
    Inflater *inflater = g_new0(Inflater, 1);
    state_init(&inflater->state);
    inflater->between_members = true;
    return inflater;
}

void inflater_free(Inflater *inflater)
{
    state_clear(&inflater->state);
    g_free(inflater);
}

bool inflater_step(Inflater *inflater, InflaterBuffers *buffers)
{
    InflateState *state = &inflater->state;
    if (inflater->between_members) {
        /* Tapes and some copy tools pad with zeros, which gzip ignores too. */
        for (; buffers->in_bytes > 0 && *buffers->in == 0; buffers->in_bytes--)
            buffers->in++;
        if (buffers->in_bytes == 0)
            return true;
        state_start_member(state);
    }
    state->next_in = (uint8_t *)buffers->in;
    state->avail_in = (uint32_t)MIN(buffers->in_bytes, INT32_MAX);
    state->next_out = (uint8_t *)buffers->out;
    state->avail_out = (uint32_t)MIN(buffers->out_bytes, INT32_MAX);
    bool ok = state_inflate(state, &inflater->between_members);
    buffers->in_bytes -= (size_t)((const char *)state->next_in - buffers->in);
    buffers->out_bytes -= (size_t)((char *)state->next_out - buffers->out);
    buffers->in = (const char *)state->next_in;
    buffers->out = (char *)state->next_out;
    return ok;
}

bool inflater_is_between_members(const Inflater *inflater)
{
    return inflater->between_members;
}
