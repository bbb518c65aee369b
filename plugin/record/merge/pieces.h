/* The stretches of a thread's time whose work is known in software. */
#pragma once

#include "base/column.h"

enum {
    WORK_FLOPS_DP,
    WORK_FLOPS_SP,
    WORK_BYTES,
    WORK_COUNTS,
};

typedef struct {
    int64_t counts[WORK_COUNTS];
    int32_t threads;
    bool is_counted; /* if not, it only keeps the counts of an outer region out of its time */
    bool is_derived; /* from a call's arguments, so that the bytes are the least possible */
} PieceWork;

typedef struct {
    int64_t begin_ns, end_ns;
    PieceWork work;
} Piece;

typedef struct {
    int64_t begin_ns, end_ns;
} FreeTime;

/* A zeroed one is empty. Scopes claim their time as they end, so the innermost comes first. */
typedef struct {
    COLUMN(Piece) counted; /* none overlaps another; in order only after pieces_finish */
    COLUMN(FreeTime) free; /* in order: what nobody has claimed before `claimed_ns` */
    int64_t claimed_ns;
} Pieces;

/* Stops at the largest count. */
static inline void add_count(int64_t *total, int64_t count)
{
    if (count < 0 || __builtin_add_overflow(*total, count, total))
        *total = INT64_MAX;
}

/* Spreads `work` evenly over what is free of an interval. No earlier claim may end later. */
void pieces_claim(Pool *pool, Pieces *pieces, int64_t begin_ns, int64_t end_ns,
                  const PieceWork *work);
/* Frees the time from `begin_ns` on. Only the pieces from `first` on may lie there. */
void pieces_release(Pieces *pieces, size_t first, int64_t begin_ns);
void pieces_finish(Pool *pool, Pieces *pieces);
void pieces_clear(Pieces *pieces);

/* The part of a piece's count that lies between two times. Adjoining parts add up exactly. */
int64_t piece_share(const Piece *piece, int count, int64_t from_ns, int64_t to_ns);
