/* Emits particles, from an emitter, the posed surface or the events of another effect. */
#include "base/context.h"
#include "particles/effect.h"

typedef struct launch_job {
    const running_effect *effect;
    launch_input input;
    placement earlier; /* the emitter, `gap` seconds before the instant */
    float gap;
    placement from_world; /* for a child */
    step_input forces;    /* for particles that return */
} launch_job;

/* From a bone, or from component space, to the effect's space. */
static placement into_effect(const running_effect *effect, const scene_moment *moment, int32_t bone)
{
    const placement space = effect_space_at(effect, moment);
    const placement from_world = placement_inverse(&space);
    const placement to_world = moment_placement(moment, bone);
    return placement_compose(&from_world, &to_world);
}

static vvec3 velocity_between(const launch_job *job, vvec3 earlier, vvec3 now)
{
    const vvec3 travel =
        v3_sub(placed_point(&job->input.emitter, now), placed_point(&job->earlier, earlier));
    return v3_scale(travel, 1 / job->gap);
}

static void set_birth_ticks(const running_effect *effect, const batch *part)
{
    for (uint32_t number = part->range.first; number < part->range.end; number++) {
        const int32_t tick = (int32_t)schedule_birth(&effect->births, number);
        memcpy(batch_birth_data(part, number - part->base) + BIRTH_TICK, &tick, sizeof tick);
    }
}

void effect_pose_points(const running_effect *effect, const surface_pose *pose, const batch *part,
                        float (*positions)[3], float (*normals)[3])
{
    _Static_assert((int)BATCH_PARTICLES <= POINT_BATCH, "a batch is posed in one call");
    const surface_birth *births = &effect->surface.items[part->range.first];
    const uint32_t count = part->range.end - part->range.first;
    surface_point points[BATCH_PARTICLES];
    for (uint32_t i = 0; i < BATCH_PARTICLES; i++) {
        points[i] = births[i < count ? i : 0].point;
    }
    surface_pose_points(effect->scene->context, pose, points, count, *positions,
                        normals ? *normals : NULL);
}

static void put_on_surface(const launch_job *job, const batch *part)
{
    const running_effect *effect = job->effect;
    const surface_birth *births = &effect->surface.items[part->range.first];
    const uint32_t count = part->range.end - part->range.first;
    float positions[BATCH_PARTICLES][3];
    float normals[BATCH_PARTICLES][3];
    float earlier[BATCH_PARTICLES][3];
    effect_pose_points(effect, &effect->poses[0], part, positions, normals);
    effect_pose_points(effect, &effect->poses[1], part, earlier, NULL);

    const placement *place = &job->input.emitter;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = part->range.first - part->base + i;
        float *state = batch_state(part, slot);
        float *birth_data = batch_birth_data(part, slot);
        const vvec3 position = v3_splat(positions[i]);
        v3_store(state + STATE_POSITION, ROW, placed_point(place, position));
        v3_store(state + STATE_VELOCITY, ROW,
                 velocity_between(job, v3_splat(earlier[i]), position));
        v3_store(birth_data + BIRTH_NORMAL, ROW, placed_direction(place, v3_splat(normals[i])));
        v3_store(birth_data + BIRTH_COLOR, ROW, v3_splat(births[i].color));
        birth_data[BIRTH_EDGE] = births[i].edge;
        if (effect->rules.returns) {
            birth_data[BIRTH_LIFE] = (float)births[i].life * TICK_SECONDS;
        }
    }
}

static void put_at_events(const launch_job *job, const batch *part)
{
    const effect_settings *settings = job->effect->rules.settings;
    const parent_settings *from = &settings->born_from;
    const vvec3 direction =
        v3_normalize(placed_direction(&job->input.emitter, v3_splat(settings->direction)));
    for (uint32_t number = part->range.first; number < part->range.end; number++) {
        const event *source = &job->effect->parent->logs[from->on].items[number / from->count];
        float *state = batch_state(part, number - part->base);
        float *birth_data = batch_birth_data(part, number - part->base);
        const vvec3 normal = placed_direction(&job->from_world, v3_splat(source->normal));
        v3_store(state + STATE_POSITION, ROW,
                 placed_point(&job->from_world, v3_splat(source->position)));
        v3_store(state + STATE_VELOCITY, ROW,
                 placed_vector(&job->from_world, v3_splat(source->velocity)));
        v3_store(birth_data + BIRTH_NORMAL, ROW, from->on == EVENT_COLLISION ? normal : direction);
        v3_store(birth_data + BIRTH_COLOR, ROW,
                 v3_mix((vvec3){1, 1, 1}, v3_splat(source->color), from->inherit_color));
        birth_data[BIRTH_EDGE] = 1;
    }
}

static void launch_batch(void *data, batch *part, uint32_t task)
{
    (void)task;
    const launch_job *job = data;
    set_birth_ticks(job->effect, part);
    if (job->effect->summary.field) {
        put_on_surface(job, part);
    } else if (job->effect->parent) {
        put_at_events(job, part);
    }
    const isa_level isa = job->effect->scene->context->isa;
    KERNEL_PICK(isa, launch_particles)(&job->input, part);
    if (job->effect->rules.returns) {
        KERNEL_PICK(isa, scatter_from_home)(&job->forces, part);
    }
}

static void pose_meshes(running_effect *effect, particle_range range, const scene_moment *now,
                        const scene_moment *earlier)
{
    const surface_birth *births = effect->surface.items;
    for (uint32_t i = range.first; i < range.end; i++) {
        if (i == range.first || births[i].point.mesh != births[i - 1].point.mesh) {
            surface_pose_set(&effect->poses[0], births[i].point.mesh, now);
            surface_pose_set(&effect->poses[1], births[i].point.mesh, earlier);
        }
    }
}

particle_range effect_launch_next(running_effect *effect, int32_t until)
{
    particle_range range = {effect->born, effect->born};
    if (range.first == effect->births.count ||
        schedule_birth(&effect->births, range.first) > until) {
        return range;
    }
    const bool dissolve = effect->summary.field;
    const int32_t spacing = dissolve ? effect->surface.spacing : INSTANT_TICKS;
    const int32_t instant =
        (int32_t)schedule_birth(&effect->births, range.first) / spacing * spacing;
    const int32_t last = instant + spacing - 1;
    range.end = effect->born = schedule_born_by(&effect->births, last < until ? last : until);

    const scene_moment *earlier = scene_at(effect->scene, instant - spacing);
    const scene_moment *now = scene_at(effect->scene, instant);
    earlier = earlier->jump_count == now->jump_count ? earlier : now;
    const int32_t bone = dissolve ? FLN_NONE : effect->bone;
    launch_job job = {effect,
                      {&effect->rules, instant, into_effect(effect, now, bone)},
                      into_effect(effect, earlier, bone),
                      (float)spacing * TICK_SECONDS};
    if (dissolve) {
        pose_meshes(effect, range, now, earlier);
    } else if (effect->parent) {
        const placement space = effect_space_at(effect, now);
        job.from_world = placement_inverse(&space);
    } else {
        const vvec3 center = v3_splat(effect->rules.settings->position);
        v3_store(job.input.velocity, 1, velocity_between(&job, center, center));
    }
    if (effect->rules.returns) {
        job.forces = effect_forces(effect, instant, instant);
    }
    pool_run(effect->scene->context, &effect->particles, range, launch_batch, &job);
    return range;
}
