#include "particles/system.h"

#include "base/bounds.h"
#include "base/context.h"
#include "particles/effect.h"
#include "particles/family.h"

#include <math.h>
#include <string.h>

/* Long enough for confetti to come down from the height of a room. */
#define ENDLESS_LIFE_SECONDS 5.0

struct particle_system {
    scene_view scene;
    skin_cover cover;
    uint32_t effect_count;
    running_effect *effects;
};

static bool past_limit(fln_error *error)
{
    error->code = FLN_ERROR_LIMIT;
    return false;
}

static const char *counting_key(const fln_recipe *recipe, uint32_t effect)
{
    const effect_settings *settings = &recipe->settings.effects.items[effect];
    return family_parent(recipe, effect) != FLN_NONE ? "born_from/count"
           : settings->rate.count > 0                ? "rate"
                                                     : "count";
}

bool particles_check_recipe(const fln_recipe *recipe, fln_error *error)
{
    const recipe_settings *settings = &recipe->settings;
    if (settings->effects.count > LIMIT_EFFECTS) {
        recipe_fail(recipe, &settings->place, "effects", error,
                    "%u effects are past the limit of %u; split them between recipes",
                    settings->effects.count, LIMIT_EFFECTS);
        return past_limit(error);
    }
    for (uint32_t i = 0; i < settings->effects.count; i++) {
        if (!family_check(recipe, i, error)) {
            return false;
        }
    }
    double total = 0;
    for (uint32_t i = 0; i < settings->effects.count; i++) {
        total += family_count(recipe, i);
        if (total > LIMIT_PARTICLES) {
            recipe_fail(
                recipe, &settings->effects.items[i].place, counting_key(recipe, i), error,
                "%.15g particles are past the limit of %u for a recipe; lower the count, or "
                "bake several recipes with different seeds",
                total, LIMIT_PARTICLES);
            return past_limit(error);
        }
    }
    return true;
}

/* Creates an effect unless it exists, after the one that it is born from. */
static bool create_effect(particle_system *system, arena *memory, uint32_t index,
                          const fln_progress *progress, fln_error *error)
{
    running_effect *effect = &system->effects[index];
    const int32_t parent = family_parent(system->scene.recipe, index);
    const effect_plan plan = {&system->scene, &system->cover, index,
                              parent == FLN_NONE ? NULL : &system->effects[parent]};
    return effect->scene ||
           ((!plan.parent || create_effect(system, memory, (uint32_t)parent, progress, error)) &&
            effect_create(effect, memory, &plan, progress, error));
}

static bool create_effects(particle_system *system, arena *memory, const fln_progress *progress,
                           fln_error *error)
{
    skin_cover *cover = &system->cover;
    for (uint32_t i = 0, first_id = 0; i < system->effect_count; i++) {
        running_effect *effect = &system->effects[i];
        if (!create_effect(system, memory, i, progress, error)) {
            return false;
        }
        effect->summary.first_id = effect->rules.first_id = first_id;
        first_id += effect->summary.count;
        memcpy(effect->rules.piece_sides, system->scene.source.piece_sides + 2 * (size_t)i,
               sizeof effect->rules.piece_sides);
        if (effect->summary.field) {
            cover->fields[cover->field_count++] = effect->summary.field;
        }
    }
    return skin_cover_measure(cover, memory, system->scene.source.asset, &system->scene.colliders,
                              error);
}

particle_system *particles_create(fln_context *context, arena *memory, const particle_scene *scene,
                                  const fln_recipe *recipe, const fln_progress *progress,
                                  fln_error *error)
{
    TIME_STAGE(context, STAGE_PARTICLES);
    if (!particles_check_recipe(recipe, error)) {
        return NULL;
    }
    const uint32_t count = recipe->settings.effects.count;
    particle_system *system = ARENA_NEW(memory, particle_system, 1);
    running_effect *effects = ARENA_NEW(memory, running_effect, count);
    const dissolve_field **fields = ARENA_NEW(memory, const dissolve_field *, count);
    if (memory->failed) {
        fail_memory(error);
        return NULL;
    }
    *system =
        (particle_system){.cover = {.fields = fields}, .effect_count = count, .effects = effects};
    const bool made = scene_view_start(&system->scene, context, memory, scene, recipe, error) &&
                      create_effects(system, memory, progress, error);
    return made ? system : NULL;
}

uint32_t particles_effect_count(const particle_system *system)
{
    return system->effect_count;
}

const effect_summary *particles_effect(const particle_system *system, uint32_t effect)
{
    return &system->effects[effect].summary;
}

/* For an effect that has particles. */
static double last_death(const running_effect *effect)
{
    const effect_settings *settings = effect->rules.settings;
    const schedule *births = &effect->births;
    const double last = effect->parent
                            ? last_death(effect->parent) + settings->start
                            : seconds_from_ticks(schedule_birth(births, births->count - 1));
    return last + (settings->life > 0 ? settings->life : ENDLESS_LIFE_SECONDS);
}

double particles_end_time(const particle_system *system)
{
    double end = 0;
    for (uint32_t i = 0; i < system->effect_count; i++) {
        if (system->effects[i].summary.count) {
            end = fmax(end, last_death(&system->effects[i]));
        }
    }
    return fmin(end, LIMIT_DURATION_SECONDS);
}

uint32_t particles_most_born(const particle_system *system, uint32_t effect, double time)
{
    return effect_most_born(&system->effects[effect], -1, ticks_from_seconds(time));
}

uint32_t particles_most_alive(const particle_system *system, uint32_t effect, double time)
{
    const running_effect *own = &system->effects[effect];
    const int64_t tick = ticks_from_seconds(time);
    return effect_most_born(own, tick - own->life, tick);
}

void particles_reset(particle_system *system)
{
    scene_forget(&system->scene);
    for (uint32_t i = 0; i < system->effect_count; i++) {
        effect_reset(&system->effects[i]);
    }
}

void particles_advance_effect(particle_system *system, uint32_t effect, double time)
{
    TIME_STAGE(system->scene.context, STAGE_PARTICLES);
    effect_advance(&system->effects[effect], (int32_t)ticks_from_seconds(time));
}

void particles_advance(particle_system *system, double time)
{
    for (uint32_t i = 0; i < system->effect_count; i++) {
        particles_advance_effect(system, i, time);
    }
}

uint32_t particles_count_born(particle_system *system, uint32_t effect, double time)
{
    TIME_STAGE(system->scene.context, STAGE_PARTICLES);
    return effect_count_born(&system->effects[effect], (int32_t)ticks_from_seconds(time));
}

uint32_t particles_count_living(particle_system *system, uint32_t effect)
{
    return effect_count_living(&system->effects[effect]);
}

void particles_read(particle_system *system, uint32_t effect, particle_arrays *arrays)
{
    TIME_STAGE(system->scene.context, STAGE_PARTICLES);
    effect_read(&system->effects[effect], arrays);
}

void particles_read_births(particle_system *system, uint32_t effect, double time,
                           particle_arrays *arrays)
{
    TIME_STAGE(system->scene.context, STAGE_PARTICLES);
    effect_read_births(&system->effects[effect], (int32_t)ticks_from_seconds(time), arrays);
}

const scene_moment *particles_scene_at(particle_system *system, double time)
{
    return scene_at(&system->scene, ticks_from_seconds(time));
}
