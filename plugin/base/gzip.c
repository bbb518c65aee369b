#include "base/gzip.h"

#include <string.h>
#include <zlib.h>
#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#endif

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
    GZIP_FIRST_BYTE = 0x1f,
    MEMBER_TEXT_BYTES_MAX = 640 << 10,
    PLAIN_HEADER_BYTES = 10, /* as the libraries write it */
    /* Both libraries count in 32 bits. */
    STEP_BYTES_MAX = 64 << 20,
    /* zlib sets this in data_type when it stops before a block. */
    AT_BLOCK_START = 128,
};

/* Deflate, no date, Unix; 12 extra bytes, which are "PR" with 8. */
static const char header_start[16] = "\x1f\x8b\x08\x04\0\0\0\0\0\x03\x0c\0PR\x08\0";

const char gzip_damage_text[] =
    "the gzip data is damaged or fails its checksum; copy the file again";

typedef enum {
    BETWEEN_MEMBERS,
    IN_HEADER,
    IN_BLOCKS,
} Phase;

struct Inflater {
    Phase phase;
    z_stream zlib;
#ifdef HAVE_ISAL
    struct inflate_state isal;
#endif
};

/* A z_stream and an inflate_state name these fields alike. */
#define lend_buffers(state, buffers)                                                               \
    ((state)->next_in = (uint8_t *)(buffers)->in,                                                  \
     (state)->avail_in = (uint32_t)MIN((buffers)->in_bytes, STEP_BYTES_MAX),                       \
     (state)->next_out = (uint8_t *)(buffers)->out,                                                \
     (state)->avail_out = (uint32_t)MIN((buffers)->out_bytes, STEP_BYTES_MAX))

static void move_buffers(InflaterBuffers *buffers, const void *in, void *out)
{
    buffers->in_bytes -= (size_t)((const char *)in - buffers->in);
    buffers->out_bytes -= (size_t)((char *)out - buffers->out);
    buffers->in = in;
    buffers->out = out;
}

static bool zlib_step(Inflater *inflater, InflaterBuffers *buffers, int flush)
{
    z_stream *zlib = &inflater->zlib;
    lend_buffers(zlib, buffers);
    int status = inflate(zlib, flush);
    move_buffers(buffers, zlib->next_in, zlib->next_out);
    if (status == Z_MEM_ERROR)
        g_error("zlib could not inflate");
    if (status == Z_STREAM_END)
        inflater->phase = BETWEEN_MEMBERS;
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR;
}

#ifdef HAVE_ISAL

static size_t deflate_member(const char *text, size_t length, char *packed, size_t room)
{
    /* Zeroed, or what an earlier member left in this memory changes the bytes of this one. */
    g_autofree struct isal_zstream *stream = g_new0(struct isal_zstream, 1);
    g_autofree uint8_t *tables = g_malloc0(ISAL_DEF_LVL1_DEFAULT);
    isal_deflate_stateless_init(stream);
    stream->gzip_flag = IGZIP_GZIP;
    stream->end_of_stream = 1;
    stream->level = 1;
    stream->level_buf = tables;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->next_in = (uint8_t *)text;
    stream->avail_in = (uint32_t)length;
    stream->next_out = (uint8_t *)packed;
    stream->avail_out = (uint32_t)room;
    if (isal_deflate_stateless(stream) != COMP_OK)
        g_error("ISA-L could not deflate");
    return stream->total_out;
}

static void start_blocks(Inflater *inflater)
{
    isal_inflate_init(&inflater->isal);
    inflater->isal.crc_flag = ISAL_GZIP_NO_HDR_VER;
}

static bool inflate_blocks(Inflater *inflater, InflaterBuffers *buffers)
{
    struct inflate_state *isal = &inflater->isal;
    lend_buffers(isal, buffers);
    int status = isal_inflate(isal);
    move_buffers(buffers, isal->next_in, isal->next_out);
    if (isal->block_state == ISAL_BLOCK_FINISH)
        inflater->phase = BETWEEN_MEMBERS;
    return status == ISAL_DECOMP_OK;
}

#else

static size_t deflate_member(const char *text, size_t length, char *packed, size_t room)
{
    z_stream stream = {.next_in = (Bytef *)text,
                       .avail_in = (uInt)length,
                       .next_out = (Bytef *)packed,
                       .avail_out = (uInt)room};
    if (deflateInit2(&stream, 1, Z_DEFLATED, GZIP_WINDOW_BITS, 8, Z_DEFAULT_STRATEGY) != Z_OK ||
        deflate(&stream, Z_FINISH) != Z_STREAM_END)
        g_error("zlib could not deflate");
    deflateEnd(&stream);
    return stream.total_out;
}

static void start_blocks(G_GNUC_UNUSED Inflater *inflater)
{
}

static bool inflate_blocks(Inflater *inflater, InflaterBuffers *buffers)
{
    return zlib_step(inflater, buffers, Z_NO_FLUSH);
}

#endif

/* Above either library's worst case, which is to store the text. */
static size_t member_bytes_max(size_t text_bytes)
{
    return text_bytes + text_bytes / 8 + 1024;
}

static size_t write_member(const char *text, size_t length, char *member)
{
    size_t extra = GZIP_HEADER_BYTES - PLAIN_HEADER_BYTES;
    size_t bytes =
        extra + deflate_member(text, length, member + extra, member_bytes_max(length) - extra);
    bool has_whole_lines = length > 0 && text[length - 1] == '\n';
    uint32_t sizes[] = {GUINT32_TO_LE(bytes), GUINT32_TO_LE(has_whole_lines ? length : 0)};
    memcpy(mempcpy(member, header_start, sizeof header_start), sizes, sizeof sizes);
    return bytes;
}

void gzip_compress(GString *text)
{
    g_autofree char *packed = NULL;
    size_t done = 0, packed_bytes = 0;
    do {
        const char *from = text->str + done;
        size_t length = MIN(text->len - done, MEMBER_TEXT_BYTES_MAX);
        const char *newline = done + length < text->len ? memrchr(from, '\n', length) : NULL;
        if (newline)
            length = (size_t)(newline + 1 - from);
        packed = g_realloc(packed, packed_bytes + member_bytes_max(length));
        packed_bytes += write_member(from, length, packed + packed_bytes);
        done += length;
    } while (done < text->len);
    g_string_append_len(g_string_truncate(text, 0), packed, (gssize)packed_bytes);
}

bool gzip_read_sizes(const char header[GZIP_HEADER_BYTES], size_t *member_bytes, size_t *text_bytes)
{
    uint32_t sizes[2];
    memcpy(sizes, header + sizeof header_start, sizeof sizes);
    *member_bytes = GUINT32_FROM_LE(sizes[0]);
    *text_bytes = GUINT32_FROM_LE(sizes[1]);
    return memcmp(header, header_start, sizeof header_start) == 0 && *text_bytes > 0 &&
           *text_bytes <= MEMBER_TEXT_BYTES_MAX && *member_bytes > GZIP_HEADER_BYTES &&
           *member_bytes <= member_bytes_max(*text_bytes);
}

Inflater *inflater_new(void)
{
    Inflater *inflater = g_new0(Inflater, 1);
    if (inflateInit2(&inflater->zlib, GZIP_WINDOW_BITS) != Z_OK)
        g_error("zlib could not start");
    return inflater;
}

void inflater_free(Inflater *inflater)
{
    inflateEnd(&inflater->zlib);
    g_free(inflater);
}

/* Always by zlib: ISA-L 2.30 loses its place in a header that spans two inputs. */
static bool read_header(Inflater *inflater, InflaterBuffers *buffers)
{
    if (!zlib_step(inflater, buffers, Z_BLOCK))
        return false;
    if (inflater->zlib.data_type & AT_BLOCK_START) {
        start_blocks(inflater);
        inflater->phase = IN_BLOCKS;
    }
    return true;
}

const char *inflater_step(Inflater *inflater, InflaterBuffers *buffers)
{
    if (inflater->phase == BETWEEN_MEMBERS) {
        /* Tapes and some copy tools pad with zeros, which gzip ignores too. */
        for (; buffers->in_bytes > 0 && *buffers->in == 0; buffers->in_bytes--)
            buffers->in++;
        if (buffers->in_bytes == 0)
            return NULL;
        if (*buffers->in != GZIP_FIRST_BYTE)
            return "other bytes follow the gzip data; gunzip leaves them out";
        inflateReset(&inflater->zlib);
        inflater->phase = IN_HEADER;
    }
    bool ok = (inflater->phase == IN_HEADER ? read_header : inflate_blocks)(inflater, buffers);
    return ok ? NULL : gzip_damage_text;
}

bool inflater_is_between_members(const Inflater *inflater)
{
    return inflater->phase == BETWEEN_MEMBERS;
}
