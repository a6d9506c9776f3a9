#include "particles/system.h"

#include "base/bounds.h"
#include "base/context.h"
#include "particles/effect.h"

#include <math.h>

/* Long enough for confetti to come down from the height of a room. */
#define ENDLESS_LIFE_SECONDS 5.0

struct particle_system {
    scene_view scene;
    uint32_t effect_count;
    running_effect *effects;
};

static bool past_limit(fln_error *error)
{
    error->code = FLN_ERROR_LIMIT;
    return false;
}

bool particles_check_recipe(const fln_recipe *recipe, uint32_t *count, fln_error *error)
{
    const recipe_settings *settings = &recipe->settings;
    if (settings->effects.count > LIMIT_EFFECTS) {
        recipe_fail(recipe, &settings->place, "effects", error,
                    "%u effects are past the limit of %u; split them between recipes",
                    settings->effects.count, LIMIT_EFFECTS);
        return past_limit(error);
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i < settings->effects.count; i++) {
        total += settings->effects.items[i].count;
        if (total > LIMIT_PARTICLES) {
            recipe_fail(recipe, &settings->effects.items[i].place, "count", error,
                        "%llu particles are past the limit of %u for a recipe; lower the count, or "
                        "bake several recipes with different seeds",
                        (unsigned long long)total, LIMIT_PARTICLES);
            return past_limit(error);
        }
    }
    *count = (uint32_t)total;
    return true;
}

particle_system *particles_create(fln_context *context, arena *memory, const particle_scene *scene,
                                  const fln_recipe *recipe, const fln_progress *progress,
                                  fln_error *error)
{
    TIME_STAGE(context, STAGE_PARTICLES);
    uint32_t total = 0;
    if (!particles_check_recipe(recipe, &total, error)) {
        return NULL;
    }
    const uint32_t count = recipe->settings.effects.count;
    particle_system *system = ARENA_NEW(memory, particle_system, 1);
    running_effect *effects = ARENA_NEW(memory, running_effect, count);
    if (memory->failed) {
        fail_memory(error);
        return NULL;
    }
    *system = (particle_system){.effect_count = count, .effects = effects};
    bool made = scene_view_start(&system->scene, context, memory, scene, recipe, error);
    for (uint32_t i = 0, first_id = 0; made && i < count; i++) {
        made = effect_create(&effects[i], memory, &system->scene, i, first_id, progress, error);
        first_id += effects[i].summary.count;
    }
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

double particles_end_time(const particle_system *system)
{
    double end = 0;
    for (uint32_t i = 0; i < system->effect_count; i++) {
        const schedule *births = &system->effects[i].births;
        const double life = system->effects[i].rules.settings->life;
        if (births->count) {
            const double last = seconds_from_ticks(schedule_birth(births, births->count - 1));
            end = fmax(end, last + (life > 0 ? life : ENDLESS_LIFE_SECONDS));
        }
    }
    return fmin(end, LIMIT_DURATION_SECONDS);
}

uint32_t particles_born_by(const particle_system *system, uint32_t effect, double time)
{
    return schedule_born_by(&system->effects[effect].births, ticks_from_seconds(time));
}

uint32_t particles_most_alive(const particle_system *system, uint32_t effect, double time)
{
    const particle_range range =
        effect_range_at(&system->effects[effect], ticks_from_seconds(time));
    return range.end - range.first;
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
    const int32_t tick = (int32_t)ticks_from_seconds(time);
    if (tick < system->effects[effect].now) {
        effect_reset(&system->effects[effect]);
    }
    effect_advance(&system->effects[effect], tick);
}

void particles_advance(particle_system *system, double time)
{
    for (uint32_t i = 0; i < system->effect_count; i++) {
        particles_advance_effect(system, i, time);
    }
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
