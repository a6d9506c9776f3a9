#include "render/host_scene.h"

#include "base/descriptor.h"
#include "model/transform.h"
#include "render/overlay/diagram.h"

#include <math.h>

bool renderer_check_clip(const fln_renderer *renderer, const fln_clip *clip, fln_error *error)
{
    return !clip || (renderer->asset && clip->rig == renderer->asset->rig) ||
           fail(error, FLN_ERROR_ARGUMENT,
                "clip \"%s\" is not for the renderer's asset; retarget it first", clip->name);
}

bool renderer_check_pose(const fln_renderer *renderer, const fln_transform *pose, fln_error *error)
{
    if (pose && !renderer->asset) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "a pose needs a renderer that was made with an asset");
    }
    return !pose || transforms_are_finite(pose, renderer->asset->rig->bone_count) ||
           fail(error, FLN_ERROR_ARGUMENT, "the pose holds a number that is not finite");
}

static bool read_set(const fln_scene *given, uint32_t index, instance_set *set, fln_error *error)
{
    *set = (instance_set){.smoothness = 0.5F, .casts_shadow = true};
    fln_instances *arrays = &set->arrays;
    if (!DESCRIPTOR_READ(fln_instances, arrays, given->instances, index, error)) {
        return false;
    }
    if (arrays->shape > FLN_INSTANCE_QUAD) {
        return fail(error, FLN_ERROR_UNSUPPORTED, "instances %u: there is no shape %u", index,
                    arrays->shape);
    }
    if (!isfinite(arrays->aspect)) {
        return fail(error, FLN_ERROR_ARGUMENT, "instances %u: `aspect` is not finite", index);
    }
    return arrays->count == 0 || (arrays->positions && arrays->sizes) ||
           fail(error, FLN_ERROR_ARGUMENT, "instances %u need `positions` and `sizes`", index);
}

static bool read_sets(fln_renderer *renderer, const fln_scene *given, render_scene *scene,
                      fln_error *error)
{
    instance_set *sets = WORK_BUFFER_FOR(renderer->base.context, &renderer->set_buffer,
                                         instance_set, given->instances_count);
    if (!sets) {
        return fail_memory(error);
    }
    scene->sets = sets;
    for (; scene->set_count < given->instances_count; scene->set_count++) {
        if (!read_set(given, scene->set_count, &sets[scene->set_count], error)) {
            return false;
        }
    }
    return true;
}

static const matrix *pose_bones(fln_renderer *renderer, const fln_scene *given)
{
    if (!given->pose && !given->clip) {
        return renderer->asset ? renderer->asset->rig->rest_matrices : NULL;
    }
    if (!given->pose) {
        clip_sample(given->clip, given->time, renderer->pose);
    }
    rig_matrices(renderer->asset->rig, given->pose ? given->pose : renderer->pose, renderer->bones);
    return renderer->bones;
}

static bool draw_shapes(const fln_scene *given, const render_scene *scene,
                        const render_target *target, fln_error *error)
{
    diagram sheet = {target};
    view_from_camera(&scene->camera, target->width, target->height, &sheet.seen, error);
    lighting set;
    lighting_init(scene, &sheet.seen, &set);
    sheet.reach = set.reach;
    for (uint32_t index = 0; index < given->shape_count; index++) {
        fln_debug_shape shape;
        if (!DESCRIPTOR_READ(fln_debug_shape, &shape, given->shapes, index, error)) {
            return false;
        }
        diagram_shape(&sheet, &shape);
    }
    return true;
}

bool host_scene_draw(fln_renderer *renderer, const fln_scene *given, const render_target *target,
                     const fln_progress *progress, fln_error *error)
{
    if (!isfinite(given->time) || !isfinite(given->ground)) {
        return fail(error, FLN_ERROR_ARGUMENT, "the scene's `time` and `ground` must be finite");
    }
    const fln_recipe *recipe = given->recipe ? given->recipe : renderer->default_recipe;
    render_scene scene = {.look = &recipe->settings.preview,
                          .clip = given->clip,
                          .time = given->time,
                          .ground = given->ground};
    if (!DESCRIPTOR_READ(fln_camera, &scene.camera, given->camera, 0, error) ||
        !renderer_check_clip(renderer, given->clip, error) ||
        !renderer_check_pose(renderer, given->pose, error) ||
        !read_sets(renderer, given, &scene, error)) {
        return false;
    }
    scene.bones = pose_bones(renderer, given);
    return renderer_draw(renderer, &scene, target, progress, error) &&
           draw_shapes(given, &scene, target, error);
}
