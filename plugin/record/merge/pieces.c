#include "record/merge/pieces.h"

#include "base/sort.h"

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

/* Returns the index of the first free stretch from `time_ns` on, cutting one in two if need be. */
static size_t split_free_time(Pool *pool, Pieces *pieces, int64_t time_ns)
{
    size_t first = pieces->free.count;
    while (first > 0 && pieces->free.at[first - 1].begin_ns >= time_ns)
        first--;
    if (first == 0 || pieces->free.at[first - 1].end_ns <= time_ns)
        return first;
    column_reserve(pool, &pieces->free, 1);
    FreeTime *cut = &pieces->free.at[first - 1];
    memmove(cut + 1, cut, (pieces->free.count++ - first + 1) * sizeof *cut);
    cut[0].end_ns = cut[1].begin_ns = time_ns;
    return first;
}

void pieces_claim(Pool *pool, Pieces *pieces, int64_t begin_ns, int64_t end_ns,
                  const PieceWork *work)
{
    if (end_ns > pieces->claimed_ns)
        column_push(pool, &pieces->free, (FreeTime){pieces->claimed_ns, end_ns});
    pieces->claimed_ns = end_ns;
    size_t first = split_free_time(pool, pieces, begin_ns);
    /* `whole` is the free stretches laid end to end. */
    Piece whole = {0, 0, *work};
    for (size_t i = first; i < pieces->free.count; i++)
        whole.end_ns += pieces->free.at[i].end_ns - pieces->free.at[i].begin_ns;
    int64_t done_ns = 0;
    for (size_t i = first; i < pieces->free.count && work->is_counted; i++) {
        Piece piece = {pieces->free.at[i].begin_ns, pieces->free.at[i].end_ns, *work};
        int64_t length_ns = piece.end_ns - piece.begin_ns;
        for (int count = 0; count < WORK_COUNTS; count++)
            piece.work.counts[count] = piece_share(&whole, count, done_ns, done_ns + length_ns);
        done_ns += length_ns;
        column_push(pool, &pieces->counted, piece);
    }
    pieces->free.count = first;
}

void pieces_release(Pieces *pieces, size_t first, int64_t begin_ns)
{
    /* A region that ended in a library's callback began before the call, and keeps that part. */
    size_t kept = MIN(first, pieces->counted.count);
    for (size_t i = kept; i < pieces->counted.count; i++)
        if (pieces->counted.at[i].begin_ns < begin_ns) {
            begin_ns = MAX(begin_ns, pieces->counted.at[i].end_ns);
            pieces->counted.at[kept++] = pieces->counted.at[i];
        }
    pieces->counted.count = kept;
    pieces->claimed_ns = MIN(pieces->claimed_ns, begin_ns);
    while (pieces->free.count > 0 && pieces->free.at[pieces->free.count - 1].end_ns > begin_ns) {
        int64_t free_ns = pieces->free.at[--pieces->free.count].begin_ns;
        pieces->claimed_ns = MIN(pieces->claimed_ns, free_ns);
    }
}

void pieces_finish(Pool *pool, Pieces *pieces)
{
    sort_by_time(pool, pieces->counted.at, pieces->counted.count, sizeof(Piece));
    column_clear(&pieces->free);
}

void pieces_clear(Pieces *pieces)
{
    column_clear(&pieces->counted);
    column_clear(&pieces->free);
}
