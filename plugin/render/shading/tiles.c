#include "render/shading/tiles.h"

#include "base/context.h"
#include "base/tasks.h"
#include "render/shading/liquid.h"

#include <string.h>

/* Tiles between two reports of progress. */
enum { TILES_PER_RUN = 1024 };

/* Of more blended surfaces than this at one sample, those just behind the nearest are left out. */
enum { MOST_BLENDED_SURFACES = 16 };

typedef void (*tile_step)(isa_level isa, const frame *work, tile_scratch *tile);

typedef struct tile_run {
    fln_context *context;
    const frame *work;
    tile_scratch *scratch;
    tile_step step;
    uint32_t first;
} tile_run;

static void find_fragments(isa_level isa, const frame *work, tile_scratch *tile)
{
    if (bins_tile_is_empty(work->sorted, tile->index)) {
        tile->waiting.count = 0;
        for (int pixel = 0; pixel < TILE_PIXELS; pixel++) {
            tile->uncovered[pixel] = 1;
        }
        return;
    }
    for (uint32_t layer = 0; layer < work->layer_count; layer++) {
        tile->layers[layer].place = work->places[layer];
    }
    KERNEL_PICK(isa, raster_tile)
    (work->sorted, tile->index, work->lights->ground, work->wants_light ? PASS_OPAQUE : PASS_SOLID,
     tile->layers, work->layer_count);
    KERNEL_PICK(isa, collect_fragments)(work, tile);
}

static void shade_waiting_fragments(isa_level isa, const frame *work, tile_scratch *tile)
{
    while (tile->waiting.count > 0) {
        const batch *source = NULL;
        KERNEL_PICK(isa, choose_fragments)(work, tile, &source);
        KERNEL_PICK(isa, shade_fragments)(work, tile, source);
    }
}

/* Call it before the peeled surfaces are shaded. */
static void note_veil(const frame *work, tile_scratch *tile)
{
    tile_occluders *hiding = &tile->occluders;
    memcpy(tile->transmittance_behind, hiding->transmittance, sizeof hiding->transmittance);
    for (uint32_t layer = 0; layer < work->layer_count; layer++) {
        for (int32_t pixel = 0; pixel < TILE_PIXELS; pixel++) {
            const float sample =
                tile->layers[layer]
                    .inverse_depth[pixel / TILE_WIDTH * LAYER_PITCH + pixel % TILE_WIDTH];
            hiding->veil[pixel] = sample > hiding->veil[pixel] ? sample : hiding->veil[pixel];
        }
    }
}

static void blend_back_to_front(isa_level isa, const frame *work, tile_scratch *tile)
{
    tile->blends = true;
    for (int surface = 1; surface <= MOST_BLENDED_SURFACES; surface++) {
        const raster_pass pass =
            surface < MOST_BLENDED_SURFACES ? PASS_PEEL_FARTHEST : PASS_PEEL_NEAREST;
        KERNEL_PICK(isa, peel_tile)
        (work->sorted, tile->index, pass, tile->layers, work->layer_count);
        KERNEL_PICK(isa, collect_fragments)(work, tile);
        if (tile->waiting.count == 0) {
            return;
        }
        memcpy(tile->behind, tile->light, sizeof tile->behind);
        if (work->has_splats) {
            note_veil(work, tile);
        }
        shade_waiting_fragments(isa, work, tile);
    }
}

static void draw_surfaces(isa_level isa, const frame *work, tile_scratch *tile)
{
    const bool is_empty = bins_tile_is_empty(work->sorted, tile->index);
    find_fragments(isa, work, tile);
    if (work->has_splats && is_empty) {
        memset(&tile->occluders, 0, sizeof tile->occluders);
    } else if (work->has_splats) {
        KERNEL_PICK(isa, find_occluders)(work, tile);
    }
    KERNEL_PICK(isa, shade_backdrop)(work, tile);
    shade_waiting_fragments(isa, work, tile);
    if (work->wants_light && work->sorted->shapes->has_blended_parts && !is_empty) {
        blend_back_to_front(isa, work, tile);
    }
}

/* Returns whether this was the last moment. Then `light` is the mean of them all. */
static bool add_moment(const frame *work, tile_scratch *tile)
{
    float *sums = work->sums + (size_t)tile->index * TILE_LIGHT;
    const bool is_last = work->moment.index + 1 == work->moment.count;
    const float share = 1 / (float)work->moment.count;
    if (work->moment.index == 0) {
        memset(sums, 0, sizeof tile->light);
    }
    for (int32_t at = 0; at < TILE_LIGHT; at++) {
        sums[at] += tile->light[at] * share;
    }
    if (is_last) {
        memcpy(tile->light, sums, sizeof tile->light);
    }
    return is_last;
}

static void finish_tile(isa_level isa, const frame *work, tile_scratch *tile)
{
    if (work->wants_light && work->sorted->shapes->has_sprites) {
        KERNEL_PICK(isa, add_sprites)(work, tile);
    }
    if (!work->sums || add_moment(work, tile)) {
        KERNEL_PICK(isa, tone_map_tile)(work, tile);
    }
}

static void draw_dry(isa_level isa, const frame *work, tile_scratch *tile)
{
    draw_surfaces(isa, work, tile);
    finish_tile(isa, work, tile);
}

static void draw_behind_liquid(isa_level isa, const frame *work, tile_scratch *tile)
{
    liquid_tile *kept = &work->liquid->tiles[tile->index];
    draw_surfaces(isa, work, tile);
    KERNEL_PICK(isa, splat_liquid)(work, tile);
    memcpy(kept->light, tile->light, sizeof kept->light);
    kept->occluders = tile->occluders;
}

static void draw_liquid(isa_level isa, const frame *work, tile_scratch *tile)
{
    const liquid_tile *kept = &work->liquid->tiles[tile->index];
    memcpy(tile->light, kept->light, sizeof tile->light);
    tile->occluders = kept->occluders;
    if (kept->is_wet) {
        KERNEL_PICK(isa, shade_liquid)(work, tile);
    }
    finish_tile(isa, work, tile);
}

static void run_tile(void *data, uint32_t task, uint32_t worker)
{
    const tile_run *run = data;
    const frame *work = run->work;
    tile_scratch *tile = &run->scratch[worker];
    tile->index = run->first + task;
    tile->left = bins_tile_left(work->sorted, tile->index);
    tile->top = bins_tile_top(work->sorted, tile->index);
    tile->width = lesser(TILE_WIDTH, work->sorted->seen.width - tile->left);
    tile->height = lesser(TILE_HEIGHT, work->sorted->seen.height - tile->top);
    tile->glows = false;
    tile->blends = false;
    run->step(run->context->isa, work, tile);
    if (tile->glows) {
        bloom_gather(work->glow, tile->glow, tile->left, tile->top);
    }
}

static bool run_tiles(tile_run run, tile_step step, const fln_progress *progress, fln_error *error)
{
    const uint32_t count = bins_tile_count(run.work->sorted);
    const shutter_moment *moment = &run.work->moment;
    for (run.step = step; run.first < count; run.first += TILES_PER_RUN) {
        /* Of a liquid's two runs, the first takes most of the time. */
        const double done = step == draw_liquid ? 1 : (double)run.first / count;
        if (!progress_report(progress, "render",
                             (moment->index + done) / (moment->count ? moment->count : 1), error)) {
            return false;
        }
        tasks_run(run.context, (uint32_t)lesser(TILES_PER_RUN, (int32_t)(count - run.first)),
                  run_tile, &run);
    }
    return true;
}

bool tiles_draw(fln_context *context, const frame *work, tile_scratch *scratch,
                const fln_progress *progress, fln_error *error)
{
    const tile_run run = {.context = context, .work = work, .scratch = scratch};
    if (!work->liquid) {
        return run_tiles(run, draw_dry, progress, error);
    }
    if (!run_tiles(run, draw_behind_liquid, progress, error)) {
        return false;
    }
    liquid_smooth(context, work->liquid, work->sorted);
    return run_tiles(run, draw_liquid, progress, error);
}
