/* Sets an effect up from its settings. */
#include "particles/effect.h"

#include "particles/family.h"
#include "particles/liquid/nozzle.h"
#include "particles/state/emission.h"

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

static effect_rules rules_of(const effect_plan *plan)
{
    const scene_view *scene = plan->scene;
    const uint32_t index = plan->index;
    const effect_settings *settings = &scene->recipe->settings.effects.items[index];
    const fln_rig *rig = scene->source.rig;
    const float scale = rig->bone_count > 1 ? rig->size / USUAL_HEIGHT : 1;
    effect_rules rules = {
        .settings = settings,
        .size = settings->size,
        .speed = isnan(settings->speed) ? usual[settings->type].speed * scale : settings->speed,
        .is_child = plan->parent,
        .is_liquid = settings->type == EFFECT_SPHERES && settings->cohesion > 0,
        .returns = settings->type == EFFECT_DISSOLVE && settings->reverse,
        .box = {settings->box[0], settings->box[1], settings->box[2]},
        .body_seed = seed_for(settings, index, BODY_PURPOSE),
        .look_seed = seed_for(settings, index, LOOK_PURPOSE),
        .launch_seed = seed_for(settings, index, LAUNCH_PURPOSE),
    };
    if (isnan(rules.size.value)) {
        rules.size.value = usual[settings->type].size * scale;
    }
    rules.lives_vary = (settings->life > 0 && settings->life_variation > 0) || rules.returns ||
                       settings->die_on_collision;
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

static bool plan_emitter(running_effect *effect, arena *memory, uint32_t index, fln_error *error)
{
    const effect_settings *settings = effect->rules.settings;
    const fln_recipe *recipe = effect->scene->recipe;
    if (!(v3_length(v3_normalize(v3_splat(settings->direction))) > 0.5F)) {
        return recipe_fail(recipe, &settings->place, "direction", error,
                           "the cone needs a direction, such as [0, 1, 0]; a `spread` of 180 "
                           "launches every way");
    }
    effect->summary.count = (uint32_t)family_count(recipe, index);
    if (!effect->parent) {
        return emission_plan(&effect->births, memory, recipe, settings, error);
    }
    effect->births = (schedule){.start = ticks_from_seconds(settings->start),
                                .ticks = effect->parent->logs[settings->born_from.on].ticks,
                                .each = settings->born_from.count};
    return true;
}

static bool check_return(const running_effect *effect, fln_error *error)
{
    const effect_settings *settings = effect->rules.settings;
    const fln_recipe *recipe = effect->scene->recipe;
    if (effect->rules.returns && settings->life == 0) {
        return recipe_fail(recipe, &settings->place, "life", error,
                           "a reversed dissolve needs a life, which is how long its particles fly");
    }
    return !effect->rules.returns || settings->attractors.count == 0 ||
           recipe_fail(recipe, &settings->place, "attractors", error,
                       "the particles of a reversed dissolve are drawn to the surface alone; use "
                       "`vortices` or `force` to bend their paths");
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
    effect->summary.count = effect->births.count;
    for (size_t i = 0; i < COUNT_OF(effect->poses); i++) {
        effect->poses[i] = surface_pose_create(memory, scene->source.asset, field);
    }
    return true;
}

/* Which events of an effect bear others. */
static void find_watched(const fln_recipe *recipe, uint32_t index, bool watched[EVENT_KIND_COUNT])
{
    for (uint32_t i = 0; i < recipe->settings.effects.count; i++) {
        watched[recipe->settings.effects.items[i].born_from.on] |=
            family_parent(recipe, i) == (int32_t)index;
    }
}

/* No run of `window` ticks holds more births than this. */
static uint32_t most_within(const running_effect *effect, int64_t window)
{
    const running_effect *parent = effect->parent;
    return parent ? effect->births.each * most_within(parent, window + parent->life + parent->step)
                  : schedule_most_within(&effect->births, window);
}

uint32_t effect_most_born(const running_effect *effect, int64_t after, int64_t until)
{
    const running_effect *parent = effect->parent;
    const schedule *births = &effect->births;
    if (!parent) {
        return until > after ? schedule_born_by(births, until) - schedule_born_by(births, after)
                             : 0;
    }
    const effect_settings *source = parent->rules.settings;
    const bool by_age = effect->rules.settings->born_from.on == EVENT_DEATH &&
                        !source->die_on_collision && !parent->rules.returns;
    /* A step less than the shortest life, to allow for its rounding. */
    const int64_t soonest =
        by_age ? ticks_from_seconds(source->life * (1 - source->life_variation)) - parent->step : 0;
    return births->each * effect_most_born(parent,
                                           after - births->start - parent->life - parent->step,
                                           until - births->start - (soonest > 0 ? soonest : 0));
}

static void lay_out_pool(running_effect *effect, bool notes_touches)
{
    const uint32_t type = effect->rules.settings->type;
    const uint32_t motion = type == EFFECT_CONFETTI   ? CONFETTI_STATE
                            : effect->rules.is_liquid ? LIQUID_STATE
                                                      : SPHERE_STATE;
    effect->rules.touch_rows = notes_touches ? motion : 0;
    effect->particles.state_size = motion + (notes_touches ? TOUCH_STATE : 0);
    effect->particles.birth_data_size = effect->rules.returns ? RETURN_BIRTH_DATA
                                        : type == EFFECT_DISSOLVE || effect->parent
                                            ? SURFACE_BIRTH_DATA
                                            : EMITTER_BIRTH_DATA;
}

static bool make_room(running_effect *effect, arena *memory, uint32_t index, fln_error *error)
{
    bool watched[EVENT_KIND_COUNT] = {0};
    find_watched(effect->scene->recipe, index, watched);
    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        effect->logs[kind] =
            watched[kind] ? event_log_create(memory, effect->summary.count) : (event_log){0};
    }
    lay_out_pool(effect, watched[EVENT_COLLISION] || effect->rules.settings->die_on_collision);
    effect->summary.capacity = most_within(effect, effect->life);
    /* A particle keeps its slot through the step that it dies in, and up to the next. */
    const uint32_t room = most_within(effect, effect->life + 2 * (int64_t)STEP_TICKS);
    pool_allocate(memory, &effect->particles, room);
    effect->task_places = ARENA_NEW(memory, uint32_t, room / TASK_PARTICLES + 2);
    if (effect->rules.is_liquid) {
        effect->liquid = liquid_create(memory, room);
        nozzle_fit(&effect->rules, effect->parent ? NULL : &effect->births);
    }
    return !memory->failed || fail_memory(error);
}

bool effect_create(running_effect *effect, arena *memory, const effect_plan *plan,
                   const fln_progress *progress, fln_error *error)
{
    const effect_rules rules = rules_of(plan);
    const effect_settings *settings = rules.settings;
    const int64_t life = ticks_from_seconds(settings->life);
    *effect = (running_effect){
        .summary = {.settings = settings, .name = effect_name(settings)},
        .rules = rules,
        .scene = plan->scene,
        .life = settings->life > 0 ? life + (life == 0) : 2 * (int64_t)INT32_MAX,
        .step = rules.is_liquid ? liquid_step_ticks(rules.size.value) : STEP_TICKS,
        .parent = plan->parent,
    };
    return find_bone(effect, error) && check_return(effect, error) &&
           obstacles_choose(&effect->obstacles, plan->scene, plan->cover, settings, memory,
                            error) &&
           influences_bind(&effect->influences, plan->scene, settings, memory, error) &&
           (settings->type == EFFECT_DISSOLVE
                ? plan_dissolve(effect, memory, plan->index, progress, error)
                : plan_emitter(effect, memory, plan->index, error)) &&
           make_room(effect, memory, plan->index, error);
}

void effect_reset(running_effect *effect)
{
    effect->started = false;
    effect->stepped = 0;
    effect->now = 0;
    effect->born = 0;
    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        effect->logs[kind].count = 0;
    }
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
