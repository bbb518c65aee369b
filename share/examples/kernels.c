/*
 * Six kernels on two threads, each held back by something else. The program knows nothing of
 * prvroof, and needs no hardware counters.
 *
 *     cc -O3 -march=native -g -fopenmp kernels.c -o kernels
 *     prvroof record -- ./kernels
 *     prvroof report kernels.prv
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 2,
    STEPS = 24,
    VECTOR = 4 << 20, /* 96 MB in three vectors: beyond most caches */
    GRID = 192,       /* 590 kB in two grids */
    SHORT = 1024,     /* fits in L1 */
    ORDER = 192,
    TILE_ROWS = 4,
    TILE_COLUMNS = 32,
};

typedef struct {
    double x[VECTOR], y[VECTOR], z[VECTOR];
    double grid[2][GRID][GRID];
    double a[ORDER][ORDER], b[ORDER][ORDER], c[ORDER][ORDER];
} Data;

#define KERNEL __attribute__((noinline)) static

KERNEL void triad(Data *data)
{
    for (int i = 0; i < VECTOR; i++)
        data->z[i] = data->x[i] + 3 * data->y[i];
}

KERNEL void stencil(double (*restrict to)[GRID], double (*restrict from)[GRID])
{
    for (int i = 1; i < GRID - 1; i++)
        for (int j = 1; j < GRID - 1; j++)
            to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) * 0.25;
}

/* The compiler may not reorder the sum, so each addition waits for the last. */
KERNEL double dot_product(const Data *data, double sum)
{
    for (int i = 0; i < SHORT; i++)
        sum += data->x[i] * data->y[i];
    return sum;
}

KERNEL void divide(Data *data)
{
    for (int i = 0; i < SHORT; i++)
        data->z[i] = data->x[i] / (1 + data->y[i]);
}

/* Each step lands on another page. */
KERNEL void scatter(Data *data)
{
    uint32_t at = 1;
    for (int i = 0; i < VECTOR / 8; i++) {
        at = at * 1664525 + 1013904223;
        data->z[at >> 10] += 1;
    }
}

/* A tile's sums stay in registers, so that each value that is loaded serves several. */
KERNEL void multiply_tile(Data *data, int row, int column)
{
    double sums[TILE_ROWS][TILE_COLUMNS] = {{0}};
    for (int k = 0; k < ORDER; k++)
#pragma GCC unroll 4
        for (int i = 0; i < TILE_ROWS; i++)
#pragma GCC unroll 32
            for (int j = 0; j < TILE_COLUMNS; j++)
                sums[i][j] += data->a[row + i][k] * data->b[k][column + j];
    for (int i = 0; i < TILE_ROWS; i++)
        for (int j = 0; j < TILE_COLUMNS; j++)
            data->c[row + i][column + j] = sums[i][j];
}

static void fill(Data *data)
{
    for (int i = 0; i < VECTOR; i++)
        data->x[i] = data->y[i] = data->z[i] = i % 7;
    for (int i = 0; i < 2 * GRID * GRID; i++)
        data->grid[i / (GRID * GRID)][i / GRID % GRID][i % GRID] = 1 + i % 5;
    for (int i = 0; i < ORDER * ORDER; i++)
        data->a[i / ORDER][i % ORDER] = data->b[i % ORDER][i / ORDER] = i % 3;
}

static double take_step(Data *data, double sum)
{
    for (int i = 0; i < 3; i++)
        triad(data);
    for (int i = 0; i < 600; i++)
        stencil(data->grid[1 - i % 2], data->grid[i % 2]);
    for (int i = 0; i < 20000; i++)
        sum = dot_product(data, sum);
    for (int i = 0; i < 40000; i++)
        divide(data);
    scatter(data);
    for (int i = 0; i < 40; i++)
        for (int row = 0; row < ORDER; row += TILE_ROWS)
            for (int column = 0; column < ORDER; column += TILE_COLUMNS)
                multiply_tile(data, row, column);
    return sum + data->z[1] + data->grid[0][1][1] + data->c[1][1];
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
        for (int step = 0; step < STEPS; step++)
            checksum = take_step(data, checksum);
        free(data);
    }
    printf("checksum %.6g\n", checksum);
    return 0;
}
