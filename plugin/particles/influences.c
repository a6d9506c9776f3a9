#include "particles/influences.h"

#include <math.h>

/* Close to an attractor its pull is a spring's, with this frequency in radians a second. A stiffer
 * one would make particles jitter about its centre. */
#define CORE_FREQUENCY 30.0F

static uint32_t count_of(const effect_settings *settings)
{
    return settings->attractors.count + settings->vortices.count;
}

static const influence_settings *item_of(const effect_settings *settings, uint32_t index)
{
    const uint32_t attractors = settings->attractors.count;
    return index < attractors ? &settings->attractors.items[index]
                              : &settings->vortices.items[index - attractors];
}

bool influences_bind(effect_influences *influences, const scene_view *scene,
                     const effect_settings *settings, arena *memory, fln_error *error)
{
    const uint32_t count = count_of(settings);
    *influences =
        (effect_influences){ARENA_NEW(memory, int32_t, count), ARENA_NEW(memory, influence, count)};
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const influence_settings *own = item_of(settings, i);
        influences->bones[i] = own->bone ? rig_find(scene->source.rig, own->bone, error) : FLN_NONE;
        if (own->bone && influences->bones[i] == FLN_NONE) {
            return recipe_blame(scene->recipe, &own->place, "bone", error);
        }
        if (i >= settings->attractors.count &&
            !(v3_length(v3_normalize(v3_splat(own->axis))) > 0.5F)) {
            return recipe_fail(scene->recipe, &own->place, "axis", error,
                               "a vortex needs an axis, such as [0, 1, 0]");
        }
    }
    return true;
}

static influence influence_at(const influence_settings *own, bool is_vortex, const placement *place,
                              float time)
{
    const float radius = own->radius * place->scale;
    influence placed = {.fade = radius > 0 ? 1 / fmaxf(radius * radius, 1e-20F) : 0};
    v3_store(placed.center, 1, placed_point(place, v3_splat(own->position)));
    if (!is_vortex) {
        placed.strength = curve_at(&own->strength, time) * place->scale;
        placed.core = fabsf(placed.strength) / (CORE_FREQUENCY * CORE_FREQUENCY) + 1e-9F;
        return placed;
    }
    v3_store(placed.axis, 1, v3_normalize(placed_direction(place, v3_splat(own->axis))));
    placed.strength = curve_at(&own->speed, time) * place->scale * place->mirror;
    placed.core = own->core * place->scale;
    placed.pull = own->pull * place->scale;
    placed.lift = own->lift * place->scale;
    return placed;
}

void influences_place(effect_influences *influences, const scene_moment *moment,
                      const placement *from_world, double time, step_input *input)
{
    const effect_settings *settings = input->rules->settings;
    for (uint32_t i = 0; i < count_of(settings); i++) {
        const placement to_world = moment_placement(moment, influences->bones[i]);
        const placement place = placement_compose(from_world, &to_world);
        influences->placed[i] = influence_at(item_of(settings, i), i >= settings->attractors.count,
                                             &place, (float)(time - settings->start));
    }
    input->attractor_count = settings->attractors.count;
    input->attractors = influences->placed;
    input->vortex_count = settings->vortices.count;
    input->vortices = influences->placed + settings->attractors.count;
}
