/*
 * Five kernels on two threads, with their FLOPs and bytes counted in software. The bytes are those
 * of the loads and stores that each loop states, whichever cache serves them.
 *
 *     cc -O3 -march=native -fopenmp kernels.c $(pkg-config --cflags --libs prvroof) -o kernels
 *     prvroof record -- ./kernels
 *     prvroof report kernels.prv
 */
#include <prvroof.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 2,
    STEPS = 40,
    VECTOR = 4 << 20, /* 96 MB in three vectors: beyond most caches */
    GRID = 192,       /* 590 kB in two grids */
    SWEEPS = 200,
    ROWS = 1 << 17,
    ROW_ENTRIES = 16,
    ORDER = 192,
    TILE_ROWS = 4,
    TILE_COLUMNS = 16,
    TILED_PRODUCTS = 12,
};

typedef struct {
    double x[VECTOR], y[VECTOR], z[VECTOR];
    double grid[2][GRID][GRID];
    double entries[ROWS][ROW_ENTRIES];
    int columns[ROWS][ROW_ENTRIES];
    double a[ORDER][ORDER], b[ORDER][ORDER], c[ORDER][ORDER];
} Data;

static void triad(Data *data)
{
    for (int i = 0; i < VECTOR; i++)
        data->z[i] = data->x[i] + 3 * data->y[i];
    prvroof_count(2L * VECTOR, 0, 3L * VECTOR * sizeof(double));
}

static void sweep(double (*restrict to)[GRID], double (*restrict from)[GRID])
{
    for (int i = 1; i < GRID - 1; i++)
        for (int j = 1; j < GRID - 1; j++)
            to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) * 0.25;
    long points = (GRID - 2L) * (GRID - 2);
    prvroof_count(4 * points, 0, 5 * points * sizeof(double));
}

static void stencil(Data *data)
{
    for (int i = 0; i < SWEEPS; i++)
        sweep(data->grid[1 - i % 2], data->grid[i % 2]);
}

static void sparse_product(Data *data)
{
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int k = 0; k < ROW_ENTRIES; k++)
            sum += data->entries[row][k] * data->x[data->columns[row][k]];
        data->y[row] = sum;
    }
    long entries = (long)ROWS * ROW_ENTRIES;
    prvroof_count(2 * entries, 0,
                  entries * (2 * sizeof(double) + sizeof(int)) + ROWS * sizeof(double));
}

/* As in a textbook: two loads for each multiplication, one of them down a column. */
static void naive_product(Data *data)
{
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++) {
            double sum = 0;
            for (int k = 0; k < ORDER; k++)
                sum += data->a[i][k] * data->b[k][j];
            data->c[i][j] = sum;
        }
    long cells = (long)ORDER * ORDER;
    prvroof_count(2 * cells * ORDER, 0, cells * (2 * ORDER + 1) * sizeof(double));
}

/* A tile's sums stay in registers, so that each value that is loaded serves several. */
static void multiply_tile(Data *data, int row, int column)
{
    double sums[TILE_ROWS][TILE_COLUMNS] = {{0}};
    for (int k = 0; k < ORDER; k++)
        for (int i = 0; i < TILE_ROWS; i++)
#pragma omp simd
            for (int j = 0; j < TILE_COLUMNS; j++)
                sums[i][j] += data->a[row + i][k] * data->b[k][column + j];
    for (int i = 0; i < TILE_ROWS; i++)
        for (int j = 0; j < TILE_COLUMNS; j++)
            data->c[row + i][column + j] = sums[i][j];
}

static void tiled_product(Data *data)
{
    long cells = (long)ORDER * ORDER, tile = (long)TILE_ROWS * TILE_COLUMNS;
    long moved = cells / tile * ORDER * (TILE_ROWS + TILE_COLUMNS) + cells;
    for (int product = 0; product < TILED_PRODUCTS; product++) {
        for (int row = 0; row < ORDER; row += TILE_ROWS)
            for (int column = 0; column < ORDER; column += TILE_COLUMNS)
                multiply_tile(data, row, column);
        prvroof_count(2 * cells * ORDER, 0, moved * sizeof(double));
    }
}

static void fill(Data *data)
{
    uint64_t random = 1;
    for (int i = 0; i < VECTOR; i++)
        data->x[i] = data->y[i] = data->z[i] = i % 7;
    for (int i = 0; i < 2 * GRID * GRID; i++)
        data->grid[i / (GRID * GRID)][i / GRID % GRID][i % GRID] = 1 + i % 5;
    for (int i = 0; i < ROWS * ROW_ENTRIES; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        data->columns[i / ROW_ENTRIES][i % ROW_ENTRIES] = (int)(random >> 33) % ROWS;
        data->entries[i / ROW_ENTRIES][i % ROW_ENTRIES] = 1.0 / ROW_ENTRIES;
    }
    for (int i = 0; i < ORDER * ORDER; i++)
        data->a[i / ORDER][i % ORDER] = data->b[i % ORDER][i / ORDER] = i % 3;
}

static void run(const char *name, void (*kernel)(Data *), Data *data)
{
    prvroof_begin(name);
    kernel(data);
    prvroof_end();
}

int main(void)
{
    double checksum = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : checksum)
    {
        Data *data = aligned_alloc(64, sizeof *data);
        if (!data)
            abort();
        fill(data);
        for (int step = 0; step < STEPS; step++) {
            run("triad", triad, data);
            run("stencil", stencil, data);
            run("sparse product", sparse_product, data);
            run("dense product, naive", naive_product, data);
            run("dense product, tiled", tiled_product, data);
            checksum += data->z[step] + data->grid[0][1][step] + data->c[step][step];
        }
        free(data);
    }
    printf("checksum %.6g\n", checksum);
    return 0;
}
