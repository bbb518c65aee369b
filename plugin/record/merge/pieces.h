/* The stretches of a thread's time whose work is known in software, in order and apart. */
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

typedef COLUMN(Piece) Pieces;

/* Stops at the largest count. */
static inline void add_count(int64_t *total, int64_t count)
{
    if (count < 0 || __builtin_add_overflow(*total, count, total))
        *total = INT64_MAX;
}

/* Spreads `work` evenly over what the pieces from `first` on leave free of an interval. */
void pieces_fill(Pool *pool, Pieces *pieces, size_t first, int64_t begin_ns, int64_t end_ns,
                 const PieceWork *work);

/* The part of a piece's count that lies between two times. Adjoining parts add up exactly. */
int64_t piece_share(const Piece *piece, int count, int64_t from_ns, int64_t to_ns);
