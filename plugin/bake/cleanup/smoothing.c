#include "bake/cleanup/smoothing.h"

#include <string.h>

/* For a centimetre of change in each centimetre that the character moves, so that a garment does
 * not creep over a body that is nearly still. */
#define DRIFT_PRICE 150.0F
#define ACCELERATION_PRICE 30.0F
#define JERK_PRICE 300.0F
/* Couplings across a loop fade along the factor's last rows, and are dropped below this. */
#define NEGLIGIBLE 1e-7

static void add_difference(time_matrix *smoothing, const bool *is_joined, uint32_t first,
                           const float *stencil, uint32_t order, float weight)
{
    const uint32_t size = smoothing->size;
    bool is_whole = true;
    for (uint32_t i = 0; i < order; i++) {
        is_whole &= is_joined[(first + i) % size];
    }
    for (uint32_t i = 0; is_whole && i <= order; i++) {
        for (uint32_t j = 0; j <= order; j++) {
            smoothing->entries[(first + i) % size][(first + j) % size] +=
                weight * stencil[i] * stencil[j];
        }
    }
}

void smoothing_assemble(time_matrix *smoothing, const bool *is_joined, const float *motions,
                        uint32_t size)
{
    smoothing->size = size;
    memset(smoothing->entries, 0, size * sizeof smoothing->entries[0]);
    for (uint32_t at = 0; at < size; at++) {
        const float motion = fmaxf(motions[at], 1);
        add_difference(smoothing, is_joined, at, (const float[]){1}, 0, 1);
        add_difference(smoothing, is_joined, at, (const float[]){1, -1}, 1,
                       DRIFT_PRICE / (motion * motion));
        add_difference(smoothing, is_joined, at, (const float[]){1, -2, 1}, 2, ACCELERATION_PRICE);
        add_difference(smoothing, is_joined, at, (const float[]){1, -3, 3, -1}, 3, JERK_PRICE);
    }
}

void smoothing_factor(const time_matrix *smoothing, const uint32_t *chosen, uint32_t count,
                      float damping, time_matrix *factor)
{
    factor->size = count;
    for (uint32_t row = 0; row < count; row++) {
        const float *given = smoothing->entries[chosen[row]];
        float *made = factor->entries[row];
        uint32_t first = 0;
        for (; given[chosen[first]] == 0; first++) {
            made[first] = 0;
        }
        for (uint32_t column = first; column <= row; column++) {
            double sum = given[chosen[column]] + (column == row ? damping : 0);
            for (uint32_t i = first; i < column; i++) {
                sum -= (double)made[i] * factor->entries[column][i];
            }
            sum = column == row ? sqrt(sum) : sum / factor->entries[column][column];
            made[column] = fabs(sum) < NEGLIGIBLE ? 0 : (float)sum;
        }
    }
}

static void subtract_row(spatial *row, const spatial *other, float share, uint32_t width)
{
    for (uint32_t i = 0; share != 0 && i < width; i++) {
        row[i] = spatial_add_scaled(row[i], other[i], -share);
    }
}

static void divide_row(spatial *row, float divisor, uint32_t width)
{
    const float factor = 1 / divisor;
    for (uint32_t i = 0; i < width; i++) {
        row[i] = spatial_scale(row[i], factor);
    }
}

/* Only the last rows reach further back than the band. */
static uint32_t first_column(const time_matrix *factor, uint32_t row)
{
    enum { BAND = 3 };
    return row < BAND || row + BAND >= factor->size ? 0 : row - BAND;
}

void smoothing_solve(const time_matrix *factor, spatial *values, uint32_t width)
{
    for (uint32_t row = 0; row < factor->size; row++) {
        for (uint32_t column = first_column(factor, row); column < row; column++) {
            subtract_row(values + row * width, values + column * width,
                         factor->entries[row][column], width);
        }
        divide_row(values + row * width, factor->entries[row][row], width);
    }
    for (uint32_t row = factor->size; row-- > 0;) {
        divide_row(values + row * width, factor->entries[row][row], width);
        for (uint32_t column = first_column(factor, row); column < row; column++) {
            subtract_row(values + column * width, values + row * width,
                         factor->entries[row][column], width);
        }
    }
}
