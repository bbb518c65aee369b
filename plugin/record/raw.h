/*
 * What the recorder writes and the merger reads: one file for each thread, in one folder.
 * docs/record.md describes it. Users keep such folders, so add kinds and values only at the end.
 */
#pragma once

#include <stdint.h>

#define RAW_MAGIC "prvroof"
#define RAW_SUFFIX ".thread"

/* How `prvroof record` instructs the recorder. */
#define RAW_ENV_FOLDER "PRVROOF_RECORD_FOLDER"
#define RAW_ENV_LAUNCHER "PRVROOF_RECORD_LAUNCHER"
#define RAW_ENV_EVENTS "PRVROOF_RECORD_EVENTS"
#define RAW_ENV_SAMPLE_NS "PRVROOF_RECORD_SAMPLE_NS"
#define RAW_ENV_COUNT "PRVROOF_RECORD_COUNT"
#define RAW_ENV_CPU "PRVROOF_RECORD_CPU"
#define RAW_ENV_BACKTRACE "PRVROOF_RECORD_BACKTRACE"

enum {
    RAW_VERSION = 1,
    RAW_HEADER_BYTES = 256,
    RAW_VALUES_MAX = 127,
    RAW_TEXT_MAX = 1024,
    RAW_NUMBER_BYTES_MAX = 10,
    RAW_RECORD_BYTES_MAX = 2 + (RAW_VALUES_MAX + 2) * RAW_NUMBER_BYTES_MAX + RAW_TEXT_MAX,
    RAW_HAS_TEXT = 0x80, /* added to a record's count of values */
    RAW_COUNTERS_MAX = 32,
    RAW_FRAMES_MAX = 32,
    RAW_BLOCK_FIELDS = 4, /* the values of a RAW_BLOCK or a RAW_PASSES before its counts */
    RAW_GROUP_FIELDS = 3, /* the values of a RAW_MPI_GROUP before its ranks */
};

/* The header is followed by the thread's buffer, and that by all that the buffer has spilled. */
typedef struct {
    char magic[8];
    uint32_t version, buffer_bytes;
    uint64_t written_bytes; /* of records: first those spilled, then those in the buffer */
    uint64_t spilled_bytes;
    int64_t begin_ns;         /* of the thread, on the node's monotonic clock */
    int64_t process_begin_ns; /* with the host and the pid, it identifies the process */
    int64_t wall_offset_ns;   /* the time of day less the monotonic clock */
    int32_t pid, parent_pid, tid;
    int32_t stop_errno; /* why the recording stopped early, or 0 */
    char host[96], program[88];
} RawHeader;

_Static_assert(sizeof(RawHeader) == RAW_HEADER_BYTES, "the header is a stored format");

/* Each comment lists a record's values, then its text. Records of one time are one moment. */
typedef enum {
    RAW_END = 1,      /* of the thread */
    RAW_REGION_BEGIN, /* "name" */
    RAW_REGION_END,
    RAW_COUNT,   /* double-precision FLOPs, single-precision FLOPs, bytes */
    RAW_ROUTINE, /* number, "description": before the thread's first call of it */
    RAW_CALL,    /* routine, arguments... */
    RAW_RETURN,  /* the threads that the library used, if more than one */
    RAW_COUNTER, /* PAPI's preset or -1, "name [description]": in the order of a reading's values */
    RAW_READING, /* counts since the last reading... */
    RAW_OBJECT,  /* first address, end, load bias, "path": before an address in it */
    RAW_SAMPLE,  /* addresses, innermost first... */
    RAW_CALLERS, /* of the next call: addresses, innermost first... */
    RAW_SAMPLING, /* the nanoseconds of CPU time between the thread's samples */
    RAW_IDLE,     /* 0.2.0 only: the thread was off the CPU from the last moment to this one */
    RAW_MPI_CALL, /* the call's number in mpi_calls.def */
    RAW_MPI_RETURN,
    RAW_MPI_RANK,       /* rank, size: in MPI_COMM_WORLD */
    RAW_MPI_GROUP,      /* communicator, size, index of the first given, world ranks... */
    RAW_MPI_SEND,       /* communicator, world rank, tag, bytes */
    RAW_MPI_RECEIVE,    /* communicator, world rank, tag, when it was posted, in which turn */
    RAW_MPI_COLLECTIVE, /* communicator, bytes sent, bytes received, 1 at the root, 1 if the
                           communicator is one group */
    RAW_MPI_MISSES,     /* probes and tests that found nothing since the last such record */
    RAW_OFF_CPU,        /* for how many nanoseconds, up to now */
    RAW_ABANDONED,      /* the innermost call, which a longjmp or an exception has left */
    RAW_OPENMP_BEGIN,   /* row of openmp_constructs.def, address of code, 1 if a return address */
    RAW_OPENMP_END,     /* the row, the address of a lock */
    RAW_OPENMP_BRIEF, /* from here on, locks and parts of loops that needed no wait are left out */

    RAW_CPU = 40,  /* "name" */
    RAW_COUNTING,  /* the thread is counted in software; count/counts.h has the terms */
    RAW_COUNTS,    /* COUNT_READING_VALUES, since the last; none if some code was not counted */
    RAW_TICK,      /* address, CountWhere, its ns, ns of overhead besides, kernel ns of the first */
    RAW_BLOCKS_OF, /* the thread that the next passes are of */
    RAW_BLOCK,     /* address, bytes, CountExits, target less address, weights... */
    RAW_PASSES,    /* address, passes, those in windows, those modelled, and their lines... */
} RawKind;

/* Numbers take 7 bits a byte, low bits first, with the sign in the lowest bit. */
static inline uint8_t *raw_put_number(uint8_t *out, int64_t number)
{
    uint64_t bits = (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
    for (; bits >= 0x80; bits >>= 7)
        *out++ = (uint8_t)(bits | 0x80);
    *out++ = (uint8_t)bits;
    return out;
}

/* Reads at most RAW_NUMBER_BYTES_MAX bytes. */
static inline const uint8_t *raw_get_number(const uint8_t *in, int64_t *number)
{
    uint64_t bits = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        bits |= (uint64_t)(*in & 0x7f) << shift;
        if (*in++ < 0x80)
            break;
    }
    *number = (int64_t)(bits >> 1 ^ -(bits & 1));
    return in;
}
