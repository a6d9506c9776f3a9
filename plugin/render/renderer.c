#include "render/renderer.h"

#include "base/bounds.h"
#include "base/context.h"
#include "render/shading/tiles.h"
#include "render/visibility/sun_view.h"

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
    liquid_free(context, &renderer->liquid);
    work_buffer_free(context, &renderer->sum_buffer);
    work_buffer_free(context, &renderer->shadows.storage);
    work_buffer_free(context, &renderer->glow.storage);
    work_buffer_free(context, &renderer->tile_buffer);
    work_buffer_free(context, &renderer->layer_buffer);
    work_buffer_free(context, &renderer->set_buffer);
}

static bool load_asset(fln_renderer *renderer, fln_error *error)
{
    const uint32_t bone_count = renderer->asset->rig->bone_count;
    renderer->pose = ARENA_NEW(&renderer->base.memory, fln_transform, bone_count);
    renderer->bones = ARENA_NEW(&renderer->base.memory, matrix, bone_count);
    renderer->shapes.character =
        model_parts_create(renderer->base.context, renderer->asset, renderer->decode, NULL, error);
    return renderer->shapes.character;
}

/* A prop's parts are kept for as long as its place in the list has the same asset. */
static bool load_props(fln_renderer *renderer, const render_scene *scene, fln_error *error)
{
    model_parts **props = renderer->shapes.props;
    for (uint32_t index = 0; index < scene->prop_count; index++) {
        const fln_asset *asset = scene->props[index].asset;
        if (props[index] && props[index]->asset == asset) {
            continue;
        }
        const model_parts *twin = asset == renderer->asset ? renderer->shapes.character : NULL;
        for (uint32_t earlier = 0; !twin && earlier < index; earlier++) {
            twin = props[earlier]->asset == asset ? props[earlier] : NULL;
        }
        object_release(props[index]);
        props[index] =
            model_parts_create(renderer->base.context, asset, renderer->decode, twin, error);
        if (!props[index]) {
            return false;
        }
    }
    return true;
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
    renderer->decode = decode;
    renderer->default_recipe = recipe_parse(context, "{}", 2, NULL, error);
    object_hold(renderer, asset);
    object_hold(renderer, renderer->default_recipe);
    object_release(renderer->default_recipe);
    const bool created = !renderer->base.memory.failed && renderer->default_recipe &&
                         (!asset || load_asset(renderer, error));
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

/* Each moment of a blur takes one sample, and together they follow the R2 sequence. */
static void place_moment(frame *work)
{
    const uint32_t index = work->moment.index;
    work->layer_count = 1;
    work->places[0] =
        (sample_place){(int32_t)((0x80000000U + index * 0xC13FA9A9U) >> (32 - SUBPIXEL_BITS)),
                       (int32_t)((0x80000000U + index * 0x91E10DA6U) >> (32 - SUBPIXEL_BITS))};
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

static bool prepare_frame(fln_renderer *renderer, frame *work, fln_error *error)
{
    const fln_context *context = renderer->base.context;
    const preview_settings *look = work->lights->look;
    const render_target *target = work->target;
    if (look->lights.count > LIMIT_POINT_LIGHTS) {
        return fail(error, FLN_ERROR_LIMIT, "the recipe has %u point lights; keep at most %u",
                    look->lights.count, LIMIT_POINT_LIGHTS);
    }
    work->wants_light = target_has_planes(target_light(target));
    work->wants_materials = target_has_planes(target_surfaces(target));
    work->has_alpha = work->lights->opacity < 1 || look->holdout;
    work->has_splats = renderer->shapes.has_sprites || renderer->shapes.has_liquid;
    if (work->moment.count > 0) {
        place_moment(work);
    } else {
        place_samples(work, !work->wants_light ? 1
                            : target->samples  ? target->samples
                                               : look->samples);
    }
    work->glow = target->planes[PLANE_COLOR].pixels && look->bloom > 0 ? &renderer->glow : NULL;
    return (WORK_BUFFER_FOR(context, &renderer->tile_buffer, tile_scratch, context->threads) &&
            WORK_BUFFER_FOR(context, &renderer->layer_buffer, sample_layer, context->threads) &&
            (!work->glow || work->moment.index > 0 ||
             bloom_begin(context, &renderer->glow, (int32_t)target->width,
                         (int32_t)target->height))) ||
           fail_memory(error);
}

static bool prepare_tiles(fln_renderer *renderer, const view *camera, frame *work, fln_error *error)
{
    fln_context *context = renderer->base.context;
    const bool is_blurred = work->moment.count > 0;
    if (!bins_fill(context, &renderer->sorted, &renderer->shapes, camera,
                   work->layer_count > 1 || is_blurred ? BINS_FOR_SAMPLES : BINS_FOR_CENTERS,
                   error)) {
        return false;
    }
    if (is_blurred) {
        work->sums = WORK_BUFFER_FOR(context, &renderer->sum_buffer, float,
                                     (size_t)TILE_LIGHT *bins_tile_count(work->sorted));
    }
    work->liquid = renderer->shapes.has_liquid ? &renderer->liquid : NULL;
    return ((!is_blurred || work->sums) &&
            (!work->liquid || liquid_begin(context, &renderer->liquid, work->sorted))) ||
           fail_memory(error);
}

bool renderer_draw(fln_renderer *renderer, const render_scene *scene, const render_target *target,
                   const fln_progress *progress, fln_error *error)
{
    fln_context *context = renderer->base.context;
    view camera;
    view next;
    if (!view_from_camera(&scene->camera, target->width, target->height, &camera, error) ||
        (scene->next &&
         !view_from_camera(&scene->next->camera, target->width, target->height, &next, error)) ||
        !load_props(renderer, scene, error) ||
        !geometry_pose(context, &renderer->shapes, scene, error)) {
        return false;
    }
    TIME_STAGE(context, STAGE_RENDER);
    lighting lights;
    lighting_init(scene, &camera, &lights);
    frame work = {.sorted = &renderer->sorted,
                  .lights = &lights,
                  .next_view = scene->next ? &next : NULL,
                  .next_seconds = scene->next ? scene->next->seconds : 0,
                  .moment = scene->moment,
                  .target = target};
    const bool drawn = prepare_frame(renderer, &work, error) &&
                       draw_shadows(renderer, &camera, &work, error) &&
                       draw_occlusion(renderer, &camera, &work, error) &&
                       prepare_tiles(renderer, &camera, &work, error) &&
                       tiles_draw(context, &work, renderer->tile_buffer.data, progress, error);
    const uint32_t moments = scene->moment.count > 0 ? scene->moment.count : 1;
    if (drawn && work.glow && scene->moment.index + 1 == moments) {
        bloom_finish(context, &renderer->glow, scene->look->bloom / (float)moments, target);
    }
    return drawn;
}
