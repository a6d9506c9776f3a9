#include "preview/effects.h"

#include "effects/piece_load.h"
#include "render/shapes/field_ranges.h"

#include <math.h>

static bool allocate_arrays(arena *memory, uint32_t capacity, bool blurs,
                            shown_particles *particles, fln_error *error)
{
    const effect_settings *settings = particles->settings;
    const bool is_streaks = effect_look_of(settings) == LOOK_STREAK;
    const uint32_t placed = PARTICLE_BIT(POSITION) | PARTICLE_BIT(SIZE);
    const uint32_t wanted = placed | PARTICLE_BIT(COLOR) |
                            (settings->emission.value > 0 ? PARTICLE_BIT(EMISSION) : 0) |
                            (settings->type == EFFECT_CONFETTI ? PARTICLE_BIT(ROTATION) : 0) |
                            (blurs || is_streaks ? PARTICLE_BIT(AGE) : 0);
    particles->streaks = is_streaks ? ARENA_NEW(memory, float, capacity) : NULL;
    return particle_arrays_allocate(memory, capacity, wanted, &particles->read, error) &&
           particle_arrays_allocate(memory, capacity, PARTICLE_BIT(VELOCITY),
                                    &particles->velocities, error) &&
           particle_arrays_allocate(memory, capacity, blurs ? placed : 0, &particles->shifted,
                                    error);
}

static instance_set set_of(const shown_particles *particles)
{
    const effect_settings *settings = particles->settings;
    const effect_look look = effect_look_of(settings);
    float *const *values = particles->read.values;
    return (instance_set){.arrays = {.shape = settings->type == EFFECT_CONFETTI
                                                  ? FLN_INSTANCE_QUAD
                                                  : FLN_INSTANCE_SPHERE,
                                     .aspect = settings->aspect,
                                     .rotations = values[PARTICLE_ROTATION],
                                     .colors = values[PARTICLE_COLOR]},
                          .colors_have_alpha = true,
                          .glow = values[PARTICLE_EMISSION],
                          .smoothness = settings->smoothness,
                          .metallic = settings->metallic,
                          .casts_shadow = settings->emission.value <= 1,
                          .style = look == LOOK_SOLID    ? STYLE_SOLID
                                   : look == LOOK_LIQUID ? STYLE_LIQUID
                                                         : STYLE_SPRITES,
                          .streaks = particles->streaks,
                          .clarity = settings->clarity,
                          .refraction = settings->refraction};
}

static const mesh_part *create_piece(arena *memory, const fln_recipe *recipe,
                                     const effect_settings *settings, fln_error *error)
{
    piece_shape *piece = ARENA_NEW(memory, piece_shape, 1);
    const bool loaded =
        piece ? piece_load(memory, recipe, settings, piece, error) : fail_memory(error);
    return loaded ? mesh_part_of_piece(memory, piece, error) : NULL;
}

static bool add_effect(arena *memory, const geometry *shapes, const fln_recipe *recipe,
                       effects *shown, fln_error *error)
{
    const effect_summary *effect = particles_effect(player_system(shown->player), shown->count);
    shown_particles *particles = &shown->particles[shown->count];
    instance_set *set = &shown->sets[shown->count++];
    particles->settings = effect->settings;
    if (!allocate_arrays(memory, effect->capacity, recipe->settings.preview.shutter > 0, particles,
                         error)) {
        return false;
    }
    *set = set_of(particles);
    if (effect_has_own_piece(effect->settings)) {
        set->piece = create_piece(memory, recipe, effect->settings, error);
        return set->piece;
    }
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
                       .particles = ARENA_NEW(&owner->memory, shown_particles, count),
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
        created = add_effect(&owner->memory, shapes, recipe, shown, error);
    }
    return created;
}

/* Only sprites can fade, so any other particle is shrunk until its area is scaled by its alpha. */
static void shrink_by_alpha(const particle_arrays *arrays)
{
    float *sizes = arrays->values[PARTICLE_SIZE];
    const float *colors = arrays->values[PARTICLE_COLOR];
    for (size_t index = 0; index < arrays->count; index++) {
        sizes[index] *= sqrtf(colors[4 * index + 3]);
    }
}

static void read_velocities(effects *shown, uint32_t effect)
{
    particle_arrays *velocities = &shown->particles[effect].velocities;
    if (!shown->sets[effect].velocities) {
        particles_read(player_system(shown->player), effect, velocities);
        shown->sets[effect].velocities = velocities->values[PARTICLE_VELOCITY];
    }
}

void effects_read_velocities(effects *shown)
{
    for (uint32_t effect = 0; effect < shown->count; effect++) {
        read_velocities(shown, effect);
    }
}

/* One that is not born by then has no size. */
static void shift_particles(const shown_particles *particles, float seconds)
{
    float *const *from = particles->read.values;
    float *const *to = particles->shifted.values;
    const float *velocities = particles->velocities.values[PARTICLE_VELOCITY];
    for (size_t index = 0; index < particles->read.count; index++) {
        for (size_t at = 3 * index; at < 3 * index + 3; at++) {
            to[PARTICLE_POSITION][at] = from[PARTICLE_POSITION][at] + velocities[at] * seconds;
        }
        to[PARTICLE_SIZE][index] =
            from[PARTICLE_AGE][index] + seconds >= 0 ? from[PARTICLE_SIZE][index] : 0;
    }
}

/* A streak reaches back no farther than its particle's birth. */
static void measure_streaks(const shown_particles *particles, float seconds)
{
    const float *ages = particles->read.values[PARTICLE_AGE];
    for (size_t index = 0; index < particles->read.count; index++) {
        particles->streaks[index] =
            fminf(particles->settings->streak, fmaxf(ages[index] + seconds, 0));
    }
}

void effects_shift(effects *shown, float seconds)
{
    for (uint32_t effect = 0; effect < shown->count; effect++) {
        const shown_particles *particles = &shown->particles[effect];
        const particle_arrays *placed = seconds != 0 ? &particles->shifted : &particles->read;
        if (seconds != 0) {
            shift_particles(particles, seconds);
        }
        if (particles->streaks) {
            measure_streaks(particles, seconds);
        }
        shown->sets[effect].arrays.positions = placed->values[PARTICLE_POSITION];
        shown->sets[effect].arrays.sizes = placed->values[PARTICLE_SIZE];
    }
    for (uint32_t index = 0; index < shown->dissolve_count; index++) {
        shown->dissolves[index].progress =
            dissolve_progress(shown->dissolves[index].field, fmax(shown->time + seconds, 0));
    }
}

bool effects_seek(effects *shown, double time, const fln_progress *progress, fln_error *error)
{
    if (!shown->player || time == shown->time) {
        return true;
    }
    /* A seek that is cancelled leaves the player at some other time. */
    shown->time = -1;
    if (!player_seek(shown->player, time, progress, error)) {
        return false;
    }
    for (uint32_t effect = 0; effect < shown->count; effect++) {
        shown_particles *particles = &shown->particles[effect];
        instance_set *set = &shown->sets[effect];
        particles_read(player_system(shown->player), effect, &particles->read);
        set->arrays.count = particles->read.count;
        set->velocities = NULL;
        if (set->style != STYLE_SPRITES) {
            shrink_by_alpha(&particles->read);
        }
        if (particles->streaks || particles->shifted.values[PARTICLE_POSITION]) {
            read_velocities(shown, effect);
        }
    }
    shown->time = time;
    effects_shift(shown, 0);
    return true;
}
