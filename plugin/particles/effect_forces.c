/* What pushes an effect's particles during a step, in the effect's own space. */
#include "model/wind.h"
#include "particles/effect.h"
#include "particles/flow.h"

static void set_forces(step_input *input, const scene_view *scene, const scene_moment *moment,
                       const placement *from_world, double time)
{
    const effect_settings *settings = input->rules->settings;
    float shared[3];
    wind_velocity(&scene->recipe->settings.wind, time, 0, shared);
    const vvec3 wind =
        v3_add(v3_add(v3_splat(shared), v3_splat(settings->wind)), v3_splat(moment->wind));
    v3_store(input->wind, 1, placed_vector(from_world, wind));
    v3_store(input->gravity, 1, placed_vector(from_world, v3_splat(settings->gravity)));
    v3_store(input->force, 1, placed_vector(from_world, v3_splat(settings->force)));
    input->has_force = v3_length(v3_splat(settings->force)) > 0;
}

placement effect_from_world(const running_effect *effect, const scene_moment *moment)
{
    const placement space = effect_space_at(effect, moment);
    return placement_inverse(&space);
}

step_input effect_forces(running_effect *effect, int32_t start, int32_t end)
{
    const effect_settings *settings = effect->rules.settings;
    const scene_moment *moment = scene_at(effect->scene, end);
    const placement from_world = effect_from_world(effect, moment);
    const placement component = moment_placement(moment, FLN_NONE);
    step_input input = {
        .rules = &effect->rules,
        .length = end - start,
        .end = end,
        .size_scale = component.scale * from_world.scale,
        .has_flow = has_flow(settings),
        .character = placement_compose(&from_world, &component),
    };
    const double midway = (seconds_from_ticks(start) + seconds_from_ticks(end)) / 2;
    set_forces(&input, effect->scene, moment, &from_world, midway);
    influences_place(&effect->influences, moment, &from_world, midway, &input);
    input.flow_at_start = flow_at(settings, seconds_from_ticks(start));
    input.flow_midway = flow_at(settings, midway);
    return input;
}
