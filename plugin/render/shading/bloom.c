#include "render/shading/bloom.h"

#include "base/context.h"
#include "base/tasks.h"
#include "render/visibility/bins.h"

#include <string.h>

enum { COARSEST_HEIGHT = 12, ROWS_PER_TASK = 16 };

/* The share of a level's light that passes on to the wider blurs. */
#define SPREAD 0.62F

bool bloom_begin(const fln_context *context, bloom *glow, int32_t width, int32_t height)
{
    glow_level level = {NULL, (width + GLOW_CELL - 1) / GLOW_CELL,
                        (height + GLOW_CELL - 1) / GLOW_CELL};
    const size_t first_count = (size_t)level.width * (size_t)level.height;
    level.cells = WORK_BUFFER_FOR(context, &glow->storage, glow_cell,
                                  2 * first_count + (size_t)width + (size_t)height);
    if (!level.cells) {
        return false;
    }
    memset(level.cells, 0, first_count * sizeof(glow_cell));
    atomic_store(&glow->is_lit, false);
    glow->level_count = 0;
    do {
        glow->levels[glow->level_count++] = level;
        level = (glow_level){level.cells + level.width * level.height, (level.width + 1) / 2,
                             (level.height + 1) / 2};
    } while (glow->level_count < 2 || level.height >= COARSEST_HEIGHT / 2);
    return true;
}

void bloom_gather(bloom *glow, const float *channels, int32_t left, int32_t top)
{
    const glow_level *level = &glow->levels[0];
    const int32_t width = lesser(TILE_WIDTH, level->width * GLOW_CELL - left);
    const int32_t height = lesser(TILE_HEIGHT, level->height * GLOW_CELL - top);
    for (int32_t y = 0; y < height; y++) {
        glow_cell *row = level->cells + (top + y) / GLOW_CELL * level->width + left / GLOW_CELL;
        for (int32_t x = 0; x < width; x++) {
            const float *light = channels + y * TILE_WIDTH + x;
            row[x / GLOW_CELL] +=
                (glow_cell){light[0], light[TILE_PIXELS], light[2 * TILE_PIXELS], 0};
        }
    }
    atomic_store(&glow->is_lit, true);
}

static const glow_cell *row_at(const glow_level *level, int32_t y)
{
    return level->cells + lesser(greater(y, 0), level->height - 1) * level->width;
}

/* Weights of 1, 3, 3, 1 over the four cells around 2 x. */
static glow_cell shrink_row(const glow_cell *row, int32_t width, int32_t x)
{
    const int32_t last = width - 1;
    return (row[2 * x] + row[lesser(2 * x + 1, last)]) * 3 + row[greater(2 * x - 1, 0)] +
           row[lesser(2 * x + 2, last)];
}

static void shrink(const glow_level *fine, const glow_level *coarse)
{
    for (int32_t y = 0; y < coarse->height; y++) {
        const glow_cell *rows[] = {row_at(fine, 2 * y - 1), row_at(fine, 2 * y),
                                   row_at(fine, 2 * y + 1), row_at(fine, 2 * y + 2)};
        for (int32_t x = 0; x < coarse->width; x++) {
            const glow_cell inner =
                shrink_row(rows[1], fine->width, x) + shrink_row(rows[2], fine->width, x);
            const glow_cell outer =
                shrink_row(rows[0], fine->width, x) + shrink_row(rows[3], fine->width, x);
            coarse->cells[y * coarse->width + x] = (inner * 3 + outer) * (1.0F / 64);
        }
    }
}

static void blend_up(const glow_level *coarse, const glow_level *fine, float share)
{
    for (int32_t y = 0; y < fine->height; y++) {
        const glow_cell *near = row_at(coarse, y / 2);
        const glow_cell *far = row_at(coarse, y / 2 + (y % 2 ? 1 : -1));
        for (int32_t x = 0; x < fine->width; x++) {
            const int32_t other = lesser(greater(x / 2 + (x % 2 ? 1 : -1), 0), coarse->width - 1);
            const glow_cell wide = near[x / 2] * 9 + (near[other] + far[x / 2]) * 3 + far[other];
            glow_cell *cell = &fine->cells[y * fine->width + x];
            *cell = *cell * (1 - share) + wide * (share / 16);
        }
    }
}

typedef struct adding {
    const glow_level *level;
    float strength;
    const render_target *target;
    isa_level isa;
} adding;

static void add_rows(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const adding *work = data;
    const int32_t first = (int32_t)task * ROWS_PER_TASK;
    for (int32_t y = first; y < lesser(first + ROWS_PER_TASK, (int32_t)work->target->height); y++) {
        KERNEL_PICK(work->isa, add_glow_to_row)(work->level, work->strength, work->target, y);
    }
}

void bloom_finish(fln_context *context, bloom *glow, float strength, const render_target *target)
{
    if (!atomic_load(&glow->is_lit)) {
        return;
    }
    for (int32_t level = 1; level < glow->level_count; level++) {
        shrink(&glow->levels[level - 1], &glow->levels[level]);
    }
    /* The finest cells keep little of their own, or they would show as squares. */
    for (int32_t level = glow->level_count - 1; level > 0; level--) {
        blend_up(&glow->levels[level], &glow->levels[level - 1], level == 1 ? 0.88F : SPREAD);
    }
    adding work = {&glow->levels[0], strength / (GLOW_CELL * GLOW_CELL), target, context->isa};
    tasks_run(context, (target->height + ROWS_PER_TASK - 1) / ROWS_PER_TASK, add_rows, &work);
}
