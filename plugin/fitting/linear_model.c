#include "fitting/linear_model.h"

#include <math.h>
#include <string.h>

/* A step of 1 must remove this share of the squares to be worth taking. It keeps a dial that does
 * next to nothing from running away. */
#define STEP_PRICE 0.01

static uint32_t list_dials(dial_mask mask, uint32_t listed[MOST_DIALS])
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < MOST_DIALS; index++) {
        if (mask_has(mask, index)) {
            listed[count++] = index;
        }
    }
    return count;
}

static double dot(const float *first, const float *second)
{
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}

void linear_model_weigh(linear_model *model, dial_mask mask, const float *misses, double softness)
{
    uint32_t listed[MOST_DIALS];
    const uint32_t count = list_dials(mask, listed);
    memset(model->products, 0, sizeof model->products);
    memset(model->gradient, 0, sizeof model->gradient);
    model->squares = 0;
    for (size_t at = 0; at < 3 * model->sample_count; at += 3) {
        const double square = dot(misses + at, misses + at);
        const double weight = 1 / sqrt(square + softness * softness);
        model->squares += weight * square;
        for (uint32_t row = 0; row < count; row++) {
            const float *slope = model->slopes[listed[row]] + at;
            model->gradient[listed[row]] += weight * dot(slope, misses + at);
            for (uint32_t column = 0; column <= row; column++) {
                model->products[listed[row]][listed[column]] +=
                    weight * dot(slope, model->slopes[listed[column]] + at);
            }
        }
    }
}

double linear_model_solve(const linear_model *model, dial_mask mask, double step[MOST_DIALS])
{
    uint32_t listed[MOST_DIALS];
    const uint32_t count = model->squares > 0 ? list_dials(mask, listed) : 0;
    double factor[MOST_DIALS][MOST_DIALS]; /* Cholesky's */
    double solved[MOST_DIALS];
    double removed = 0;
    for (uint32_t row = 0; row < count; row++) {
        solved[row] = -model->gradient[listed[row]];
        for (uint32_t column = 0; column <= row; column++) {
            double sum = model->products[listed[row]][listed[column]];
            const double ridge = STEP_PRICE * model->squares + 1e-5 * sum;
            for (uint32_t earlier = 0; earlier < column; earlier++) {
                sum -= factor[row][earlier] * factor[column][earlier];
            }
            if (column < row) {
                factor[row][column] = sum / factor[column][column];
                solved[row] -= factor[row][column] * solved[column];
            } else {
                factor[row][row] = sqrt(fmax(sum, 0) + ridge);
            }
        }
        solved[row] /= factor[row][row];
        removed += solved[row] * solved[row] / model->squares;
    }
    memset(step, 0, MOST_DIALS * sizeof *step);
    for (uint32_t row = count; row-- > 0;) {
        for (uint32_t later = row + 1; later < count; later++) {
            solved[row] -= factor[later][row] * step[listed[later]];
        }
        step[listed[row]] = solved[row] / factor[row][row];
    }
    return removed;
}
