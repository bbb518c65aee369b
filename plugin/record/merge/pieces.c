#include "record/merge/pieces.h"

static int64_t count_until(const Piece *piece, int count, int64_t time_ns)
{
    int64_t total = piece->work.counts[count];
    if (time_ns <= piece->begin_ns || time_ns >= piece->end_ns)
        return time_ns <= piece->begin_ns ? 0 : total;
    return (int64_t)((long double)total * (time_ns - piece->begin_ns) /
                     (piece->end_ns - piece->begin_ns));
}

int64_t piece_share(const Piece *piece, int count, int64_t from_ns, int64_t to_ns)
{
    return count_until(piece, count, to_ns) - count_until(piece, count, from_ns);
}

void pieces_fill(Pool *pool, Pieces *pieces, size_t first, int64_t begin_ns, int64_t end_ns,
                 const PieceWork *work)
{
    /* A region that ends in a library's callback does not nest properly with the call. */
    first = MIN(first, pieces->count);
    begin_ns = first > 0 ? MAX(begin_ns, pieces->at[first - 1].end_ns) : begin_ns;
    begin_ns = first < pieces->count ? MIN(begin_ns, pieces->at[first].begin_ns) : begin_ns;
    /* `whole` is the free stretches laid end to end. */
    Piece whole = {0, 0, *work};
    size_t gaps = 0;
    for (size_t i = first; i <= pieces->count; i++) {
        int64_t length_ns = (i < pieces->count ? pieces->at[i].begin_ns : end_ns) -
                            (i > first ? pieces->at[i - 1].end_ns : begin_ns);
        whole.end_ns += length_ns;
        gaps += length_ns > 0;
    }
    column_reserve(pool, pieces, gaps);
    size_t from = pieces->count, to = pieces->count += gaps;
    /* From the back, so that each piece moves once. */
    for (int64_t left_ns = whole.end_ns; to > from;) {
        Piece gap = {from > first ? pieces->at[from - 1].end_ns : begin_ns, end_ns, *work};
        int64_t length_ns = gap.end_ns - gap.begin_ns;
        for (int count = 0; count < WORK_COUNTS; count++)
            gap.work.counts[count] = piece_share(&whole, count, left_ns - length_ns, left_ns);
        left_ns -= length_ns;
        if (length_ns > 0)
            pieces->at[--to] = gap;
        if (from > first) {
            pieces->at[--to] = pieces->at[--from];
            end_ns = pieces->at[to].begin_ns;
        }
    }
}
