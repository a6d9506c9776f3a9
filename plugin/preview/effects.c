#include "preview/effects.h"

#include "render/shapes/field_ranges.h"

#include <math.h>

static bool add_effect(arena *memory, const geometry *shapes, effects *shown, fln_error *error)
{
    const effect_summary *effect = particles_effect(player_system(shown->player), shown->count);
    const effect_settings *settings = effect->settings;
    const bool is_confetti = settings->type == EFFECT_CONFETTI;
    const uint32_t wanted = PARTICLE_BIT(POSITION) | PARTICLE_BIT(SIZE) | PARTICLE_BIT(COLOR) |
                            (settings->emission.value > 0 ? PARTICLE_BIT(EMISSION) : 0) |
                            (is_confetti ? PARTICLE_BIT(ROTATION) : 0);
    particle_arrays *arrays = &shown->arrays[shown->count];
    if (!particle_arrays_allocate(memory, effect->capacity, wanted, arrays, error)) {
        return false;
    }
    shown->sets[shown->count++] =
        (instance_set){.arrays = {.shape = is_confetti ? FLN_INSTANCE_QUAD : FLN_INSTANCE_SPHERE,
                                  .aspect = settings->aspect,
                                  .positions = arrays->values[PARTICLE_POSITION],
                                  .sizes = arrays->values[PARTICLE_SIZE],
                                  .rotations = arrays->values[PARTICLE_ROTATION],
                                  .colors = arrays->values[PARTICLE_COLOR]},
                       .colors_have_alpha = true,
                       .glow = arrays->values[PARTICLE_EMISSION],
                       .smoothness = settings->smoothness,
                       .metallic = settings->metallic,
                       .casts_shadow = settings->emission.value <= 1};
    if (effect->field) {
        shown->dissolves[shown->dissolve_count++] =
            (mesh_dissolve){effect->field, field_ranges_create(memory, shapes, effect->field)};
    }
    return !memory->failed || fail_memory(error);
}

bool effects_create(object *owner, const preview_character *character, const geometry *shapes,
                    const fln_recipe *recipe, effects *shown, fln_error *error)
{
    const uint32_t count = recipe->settings.effects.count;
    *shown = (effects){.sets = ARENA_NEW(&owner->memory, instance_set, count + 1),
                       .arrays = ARENA_NEW(&owner->memory, particle_arrays, count),
                       .dissolves = ARENA_NEW(&owner->memory, mesh_dissolve, count),
                       .time = -1};
    if (count > 0) {
        shown->player = player_create(character->asset, &character->play, recipe, error);
        if (!shown->player) {
            return false;
        }
        object_hold(owner, shown->player);
        object_release(shown->player);
    }
    bool created = !owner->memory.failed || fail_memory(error);
    while (created && shown->count < count) {
        created = add_effect(&owner->memory, shapes, shown, error);
    }
    return created;
}

/* Particles are drawn opaque, so a fading one is shrunk until its area is scaled by its alpha. */
static void shrink_by_alpha(const particle_arrays *arrays)
{
    float *sizes = arrays->values[PARTICLE_SIZE];
    const float *colors = arrays->values[PARTICLE_COLOR];
    for (size_t index = 0; index < arrays->count; index++) {
        sizes[index] *= sqrtf(colors[4 * index + 3]);
    }
}

bool effects_seek(effects *shown, double time, const fln_progress *progress, fln_error *error)
{
    if (!shown->player || time == shown->time) {
        return true;
    }
    if (!player_seek(shown->player, time, progress, error)) {
        return false;
    }
    for (uint32_t effect = 0; effect < shown->count; effect++) {
        particles_read(player_system(shown->player), effect, &shown->arrays[effect]);
        shrink_by_alpha(&shown->arrays[effect]);
        shown->sets[effect].arrays.count = shown->arrays[effect].count;
    }
    for (uint32_t index = 0; index < shown->dissolve_count; index++) {
        shown->dissolves[index].progress = dissolve_progress(shown->dissolves[index].field, time);
    }
    shown->time = time;
    return true;
}
