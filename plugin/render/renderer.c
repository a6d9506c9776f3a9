#include "render/renderer.h"

#include "base/bounds.h"
#include "base/context.h"
#include "base/tasks.h"
#include "render/visibility/sun_view.h"

#include <string.h>

/* Tiles between two reports of progress. */
enum { TILES_PER_RUN = 1024 };

/* Of more blended surfaces than this at one sample, those just behind the nearest are left out. */
enum { MOST_BLENDED_SURFACES = 16 };

/* Of the subject's radius. */
#define OCCLUSION_RADIUS 0.11F

static void finish(void *self)
{
    fln_renderer *renderer = self;
    const fln_context *context = renderer->base.context;
    object_release(renderer->ascii_font);
    geometry_free(context, &renderer->shapes);
    bins_free(context, &renderer->sorted);
    occlusion_free(context, &renderer->occlusion);
    work_buffer_free(context, &renderer->shadows.storage);
    work_buffer_free(context, &renderer->glow.storage);
    work_buffer_free(context, &renderer->tile_buffer);
    work_buffer_free(context, &renderer->layer_buffer);
    work_buffer_free(context, &renderer->set_buffer);
}

static bool load_texture(fln_renderer *renderer, uint32_t index, image_decoder decode, mipmap *map,
                         fln_error *error)
{
    const fln_texture *source = &renderer->asset->textures[index];
    SCRATCH_ARENA(scratch, renderer->base.context);
    image picture = {source->width, source->height, source->bytes};
    fln_error cause = {0};
    if (source->width > 0 ||
        decode(&scratch, source->bytes, source->byte_count, &picture, &cause)) {
        return mipmap_create(&renderer->base.memory, &picture, source->flags, map, error);
    }
    if (cause.code == FLN_ERROR_MEMORY) {
        return fail_memory(error);
    }
    context_warn(renderer->base.context, "%s: texture %u \"%s\" is shown as a plain colour: %s",
                 renderer->asset->rig->name, index, source->name, cause.message);
    return true;
}

static bool load_asset(fln_renderer *renderer, image_decoder decode, fln_error *error)
{
    const fln_asset *asset = renderer->asset;
    arena *memory = &renderer->base.memory;
    mipmap *maps = ARENA_NEW(memory, mipmap, asset->texture_count);
    renderer->pose = ARENA_NEW(memory, fln_transform, asset->rig->bone_count);
    renderer->bones = ARENA_NEW(memory, matrix, asset->rig->bone_count);
    SCRATCH_ARENA(scratch, renderer->base.context);
    bool *is_used = ARENA_NEW(&scratch, bool, asset->texture_count + 1);
    if (memory->failed || !is_used) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < asset->material_count; index++) {
        is_used[asset->materials[index].texture - FLN_NONE] = true;
        is_used[asset->materials[index].emission_texture - FLN_NONE] = true;
    }
    for (uint32_t index = 0; index < asset->texture_count; index++) {
        if (is_used[index + 1] && !load_texture(renderer, index, decode, &maps[index], error)) {
            return false;
        }
    }
    return geometry_create(memory, asset, maps, &renderer->shapes, error);
}

fln_renderer *renderer_create(fln_context *context, const fln_asset *asset, image_decoder decode,
                              fln_error *error)
{
    fln_renderer *renderer = object_create(context, sizeof *renderer, error);
    if (!renderer) {
        return NULL;
    }
    renderer->base.finish = finish;
    renderer->asset = asset;
    renderer->default_recipe = recipe_parse(context, "{}", 2, NULL, error);
    object_hold(renderer, asset);
    object_hold(renderer, renderer->default_recipe);
    object_release(renderer->default_recipe);
    const bool created = !renderer->base.memory.failed && renderer->default_recipe &&
                         (!asset || load_asset(renderer, decode, error));
    return object_finish_creating(renderer, created, error);
}

font *renderer_font(fln_renderer *renderer, const char *text, fln_error *error)
{
    for (const char *letter = text; *letter; letter++) {
        if ((unsigned char)*letter > '~') {
            return font_open(renderer->base.context, text, error);
        }
    }
    if (!renderer->ascii_font) {
        renderer->ascii_font = font_open(renderer->base.context, "", error);
    }
    object_retain(renderer->ascii_font);
    return renderer->ascii_font;
}

/* A lattice with one sample in each row and column, the first at the centre. */
static void place_samples(frame *work, uint32_t wanted)
{
    static const int32_t best_steps[] = {0, 1, 2, 2, 4, 3, 5, 4, 4};
    const int32_t count = (int32_t)wanted | 1;
    work->layer_count = (uint32_t)count;
    for (int32_t index = 0; index < count; index++) {
        const int32_t column = (index + count / 2) % count;
        const int32_t row = (index * best_steps[count / 2] + count / 2) % count;
        work->places[index] = (sample_place){(2 * column + 1) * SUBPIXELS / (2 * count),
                                             (2 * row + 1) * SUBPIXELS / (2 * count)};
    }
}

static bool draw_shadows(fln_renderer *renderer, const view *camera, frame *work, fln_error *error)
{
    static const float no_ground[3] = {0};
    fln_context *context = renderer->base.context;
    const lighting *lights = work->lights;
    view sun;
    if (!work->wants_light || !lights->look->sun.shadows ||
        !sun_view_fit(context, &renderer->shapes, camera, lights->distance, lights->toward_sun,
                      &sun)) {
        return true;
    }
    work->shadows = &renderer->shadows;
    return depth_map_draw(context, &renderer->shadows, &renderer->shapes, &sun, no_ground,
                          &renderer->sorted, renderer->layer_buffer.data, error);
}

static bool draw_occlusion(fln_renderer *renderer, const view *camera, frame *work,
                           fln_error *error)
{
    const lighting *lights = work->lights;
    const bool shows = work->wants_light || work->target->planes[PLANE_ALBEDO].pixels;
    if (!shows || lights->look->sky.occlusion == 0) {
        return true;
    }
    work->occlusion = &renderer->occlusion;
    return occlusion_draw(renderer->base.context, &renderer->occlusion, &renderer->shapes, camera,
                          OCCLUSION_RADIUS * lights->reach * camera->scale / lights->distance,
                          lights->ground, &renderer->sorted, renderer->layer_buffer.data, error);
}

typedef struct tile_run {
    fln_renderer *renderer;
    const frame *work;
    uint32_t first;
} tile_run;

static void find_fragments(isa_level isa, const frame *work, uint32_t index, tile_scratch *tile)
{
    if (bins_tile_is_empty(work->sorted, index)) {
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
    (work->sorted, index, work->lights->ground, work->wants_light ? PASS_OPAQUE : PASS_SOLID,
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

static void blend_back_to_front(isa_level isa, const frame *work, uint32_t index,
                                tile_scratch *tile)
{
    tile->blends = true;
    for (int surface = 1; surface <= MOST_BLENDED_SURFACES; surface++) {
        const raster_pass pass =
            surface < MOST_BLENDED_SURFACES ? PASS_PEEL_FARTHEST : PASS_PEEL_NEAREST;
        KERNEL_PICK(isa, peel_tile)(work->sorted, index, pass, tile->layers, work->layer_count);
        KERNEL_PICK(isa, collect_fragments)(work, tile);
        if (tile->waiting.count == 0) {
            return;
        }
        memcpy(tile->behind, tile->light, sizeof tile->behind);
        shade_waiting_fragments(isa, work, tile);
    }
}

static void draw_tile(void *data, uint32_t task, uint32_t worker)
{
    const tile_run *run = data;
    const frame *work = run->work;
    const isa_level isa = run->renderer->base.context->isa;
    const uint32_t index = run->first + task;
    tile_scratch *tile = (tile_scratch *)run->renderer->tile_buffer.data + worker;
    tile->left = bins_tile_left(work->sorted, index);
    tile->top = bins_tile_top(work->sorted, index);
    tile->width = lesser(TILE_WIDTH, work->sorted->seen.width - tile->left);
    tile->height = lesser(TILE_HEIGHT, work->sorted->seen.height - tile->top);
    tile->glows = false;
    tile->blends = false;

    find_fragments(isa, work, index, tile);
    KERNEL_PICK(isa, shade_backdrop)(work, tile);
    shade_waiting_fragments(isa, work, tile);
    if (work->wants_light && work->sorted->shapes->has_blended_parts &&
        !bins_tile_is_empty(work->sorted, index)) {
        blend_back_to_front(isa, work, index, tile);
    }
    KERNEL_PICK(isa, tone_map_tile)(work, tile);
    if (tile->glows) {
        bloom_gather(&run->renderer->glow, tile->glow, tile->left, tile->top);
    }
}

static bool draw_tiles(fln_renderer *renderer, const frame *work, const fln_progress *progress,
                       fln_error *error)
{
    const uint32_t count = bins_tile_count(work->sorted);
    for (tile_run run = {renderer, work, 0}; run.first < count; run.first += TILES_PER_RUN) {
        if (!progress_report(progress, "render", (double)run.first / count, error)) {
            return false;
        }
        tasks_run(renderer->base.context,
                  (uint32_t)lesser(TILES_PER_RUN, (int32_t)(count - run.first)), draw_tile, &run);
    }
    return true;
}

static bool prepare_frame(fln_renderer *renderer, frame *work, fln_error *error)
{
    const fln_context *context = renderer->base.context;
    const preview_settings *look = work->lights->look;
    const render_target *target = work->target;
    if (look->lights.count > LIMIT_POINT_LIGHTS) {
        return fail(error, FLN_ERROR_LIMIT, "the recipe has %u point lights; keep at most %u",
                    look->lights.count, LIMIT_POINT_LIGHTS);
    }
    work->wants_light = target->planes[PLANE_COLOR].pixels || target->planes[PLANE_RADIANCE].pixels;
    for (int kind = PLANE_ALBEDO; kind < PLANE_COUNT; kind++) {
        work->wants_materials |= target->planes[kind].pixels != NULL;
    }
    place_samples(work, !work->wants_light ? 1 : target->samples ? target->samples : look->samples);
    work->glow = target->planes[PLANE_COLOR].pixels && look->bloom > 0 ? &renderer->glow : NULL;
    return (WORK_BUFFER_FOR(context, &renderer->tile_buffer, tile_scratch, context->threads) &&
            WORK_BUFFER_FOR(context, &renderer->layer_buffer, sample_layer, context->threads) &&
            (!work->glow || bloom_begin(context, &renderer->glow, (int32_t)target->width,
                                        (int32_t)target->height))) ||
           fail_memory(error);
}

bool renderer_draw(fln_renderer *renderer, const render_scene *scene, const render_target *target,
                   const fln_progress *progress, fln_error *error)
{
    fln_context *context = renderer->base.context;
    view camera;
    if (!view_from_camera(&scene->camera, target->width, target->height, &camera, error) ||
        !geometry_pose(context, &renderer->shapes, scene, error)) {
        return false;
    }
    TIME_STAGE(context, STAGE_RENDER);
    lighting lights;
    lighting_init(scene, &camera, &lights);
    frame work = {.sorted = &renderer->sorted, .lights = &lights, .target = target};
    const bool drawn = prepare_frame(renderer, &work, error) &&
                       draw_shadows(renderer, &camera, &work, error) &&
                       draw_occlusion(renderer, &camera, &work, error) &&
                       bins_fill(context, &renderer->sorted, &renderer->shapes, &camera,
                                 work.layer_count == 1, error) &&
                       draw_tiles(renderer, &work, progress, error);
    if (drawn && work.glow) {
        bloom_finish(context, &renderer->glow, scene->look->bloom, target);
    }
    return drawn;
}
