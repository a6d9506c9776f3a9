#include "particles/state/scene.h"

#include "base/bounds.h"
#include "model/transform.h"
#include "particles/state/clock.h"

bool scene_view_start(scene_view *scene, fln_context *context, arena *memory,
                      const particle_scene *source, const fln_recipe *recipe, fln_error *error)
{
    *scene = (scene_view){.context = context, .source = *source, .recipe = recipe};
    for (size_t i = 0; i < COUNT_OF(scene->moments); i++) {
        scene->moments[i] = (scene_moment){
            .matrices = ARENA_NEW(memory, matrix, source->rig->bone_count),
            .morph_weights = ARENA_NEW(memory, float, particles_morph_count(source->asset)),
            .colliders = ARENA_NEW(memory, fln_collider, LIMIT_PARTICLE_HOST_COLLIDERS),
        };
    }
    scene_forget(scene);
    return colliders_bind(source->rig, recipe, memory, &scene->colliders, error);
}

void scene_forget(scene_view *scene)
{
    scene->ticks[0] = scene->ticks[1] = INT64_MIN;
}

const scene_moment *scene_at(scene_view *scene, int64_t tick)
{
    if (scene->ticks[scene->newest] != tick) {
        scene->newest ^= 1;
    }
    scene_moment *moment = &scene->moments[scene->newest];
    if (scene->ticks[scene->newest] != tick) {
        scene->ticks[scene->newest] = tick;
        scene->source.sample(scene->source.user, seconds_from_ticks(tick), moment);
    }
    return moment;
}

placement moment_placement(const scene_moment *moment, int32_t bone)
{
    matrix to_world;
    transform_to_matrix(&moment->component, to_world.columns);
    const placement component = placement_from_matrix(to_world.values);
    if (bone == FLN_NONE) {
        return component;
    }
    placement axes = placement_from_matrix(moment->matrices[bone].values);
    axes.scale = 1;
    return placement_compose(&component, &axes);
}

size_t particles_morph_count(const fln_asset *asset)
{
    size_t count = 0;
    for (uint32_t i = 0; asset && i < asset->mesh_count; i++) {
        count += asset->meshes[i].morph_count;
    }
    return count;
}
