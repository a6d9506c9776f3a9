/* Sets an effect up from its settings. */
#include "particles/effect.h"

#include <math.h>

enum { BODY_PURPOSE, LOOK_PURPOSE, LAUNCH_PURPOSE, SURFACE_PURPOSE, PURPOSE_COUNT };

/* In the order of effect_type, beside a character of the usual height. */
static const struct {
    float size;
    float speed;
} usual[] = {{0.03F, 25}, {0.02F, 0.5F}, {0.008F, 0}};

/* Two effects with one seed still differ. */
static uint32_t seed_for(const effect_settings *settings, uint32_t index, uint32_t purpose)
{
    return hash_seed(settings->seed, index * PURPOSE_COUNT + purpose);
}

static effect_rules rules_of(const scene_view *scene, uint32_t index, uint32_t first_id)
{
    const effect_settings *settings = &scene->recipe->settings.effects.items[index];
    const fln_rig *rig = scene->source.rig;
    const float scale = rig->bone_count > 1 ? rig->size / USUAL_HEIGHT : 1;
    effect_rules rules = {
        .settings = settings,
        .size = settings->size,
        .speed = isnan(settings->speed) ? usual[settings->type].speed * scale : settings->speed,
        .first_id = first_id,
        .body_seed = seed_for(settings, index, BODY_PURPOSE),
        .look_seed = seed_for(settings, index, LOOK_PURPOSE),
        .launch_seed = seed_for(settings, index, LAUNCH_PURPOSE),
    };
    if (isnan(rules.size.value)) {
        rules.size.value = usual[settings->type].size * scale;
    }
    return rules;
}

static bool find_bone(running_effect *effect, fln_error *error)
{
    const effect_settings *settings = effect->rules.settings;
    const scene_view *scene = effect->scene;
    effect->bone = settings->bone ? rig_find(scene->source.rig, settings->bone, error) : FLN_NONE;
    return !settings->bone || effect->bone != FLN_NONE ||
           recipe_blame(scene->recipe, &settings->place, "bone", error);
}

static bool plan_emitter(running_effect *effect, fln_error *error)
{
    const effect_settings *settings = effect->rules.settings;
    effect->births = (schedule){settings->count, ticks_from_seconds(settings->start),
                                ticks_from_seconds(settings->duration)};
    return v3_length(v3_normalize(v3_splat(settings->direction))) > 0.5F ||
           recipe_fail(effect->scene->recipe, &settings->place, "direction", error,
                       "the cone needs a direction, such as [0, 1, 0]; a `spread` of 180 launches "
                       "every way");
}

static bool plan_dissolve(running_effect *effect, arena *memory, uint32_t index,
                          const fln_progress *progress, fln_error *error)
{
    const scene_view *scene = effect->scene;
    const effect_settings *settings = effect->rules.settings;
    const dissolve_field *field = dissolve_field_create(memory, scene->source.asset, scene->recipe,
                                                        settings, scene->source.decode, error);
    const uint32_t seed = seed_for(settings, index, SURFACE_PURPOSE);
    if (!field ||
        !surface_births_choose(&effect->surface, memory, scene, field, seed, progress, error)) {
        return false;
    }
    effect->summary.field = field;
    effect->births = effect->surface.times;
    for (size_t i = 0; i < COUNT_OF(effect->poses); i++) {
        effect->poses[i] = surface_pose_create(memory, scene->source.asset, field);
    }
    return true;
}

static bool make_room(running_effect *effect, arena *memory, fln_error *error)
{
    const uint32_t type = effect->rules.settings->type;
    effect->summary.count = effect->births.count;
    effect->summary.capacity = schedule_most_within(&effect->births, effect->life);
    effect->particles.state_size = type == EFFECT_CONFETTI ? CONFETTI_STATE : SPHERE_STATE;
    effect->particles.birth_data_size =
        type == EFFECT_DISSOLVE ? SURFACE_BIRTH_DATA : EMITTER_BIRTH_DATA;
    /* However short the life, the births of one instant are launched together. */
    const uint32_t room = schedule_most_within(&effect->births, effect->life + INSTANT_TICKS);
    pool_allocate(memory, &effect->particles, room);
    effect->task_places = ARENA_NEW(memory, uint32_t, room / TASK_PARTICLES + 2);
    return !memory->failed || fail_memory(error);
}

bool effect_create(running_effect *effect, arena *memory, scene_view *scene, uint32_t index,
                   uint32_t first_id, const fln_progress *progress, fln_error *error)
{
    const effect_settings *settings = &scene->recipe->settings.effects.items[index];
    const int64_t life = ticks_from_seconds(settings->life);
    *effect = (running_effect){
        .summary = {.settings = settings,
                    .name = settings->name ? settings->name : effect_type_name(settings->type),
                    .first_id = first_id},
        .rules = rules_of(scene, index, first_id),
        .scene = scene,
        .life = settings->life > 0 ? life + (life == 0) : 2 * (int64_t)INT32_MAX,
    };
    return find_bone(effect, error) &&
           obstacles_choose(&effect->obstacles, scene, settings, memory, error) &&
           (settings->type == EFFECT_DISSOLVE
                ? plan_dissolve(effect, memory, index, progress, error)
                : plan_emitter(effect, error)) &&
           make_room(effect, memory, error);
}

void effect_reset(running_effect *effect)
{
    effect->started = false;
    effect->stepped = 0;
    effect->now = 0;
    effect->born = 0;
}

placement effect_space_at(const running_effect *effect, const scene_moment *moment)
{
    const bool local = effect->rules.settings->space == EFFECT_SPACE_LOCAL;
    return local ? moment_placement(moment, effect->bone) : PLACEMENT_IDENTITY;
}

particle_range effect_range_at(const running_effect *effect, int64_t tick)
{
    return (particle_range){schedule_born_by(&effect->births, tick - effect->life),
                            schedule_born_by(&effect->births, tick)};
}
