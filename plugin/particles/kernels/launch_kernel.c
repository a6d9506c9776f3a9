/* The state that particles are born with. */
#include "particles/kernels/traits.h"

/* The next of a particle's random numbers, from 0 to 1. */
LANE_INLINE vfloat draw(vuint *hash)
{
    *hash = vhash_mix(*hash + 0x9E3779B9U);
    return vhash_unit(*hash);
}

/* Evenly over the cone's solid angle. */
LANE_INLINE vvec3 within_cone(vvec3 axis, float half_angle, vuint *hash)
{
    const vfloat half_sine = vsin_turns(vsplat(half_angle / 720));
    const vfloat drop = 2.0F * half_sine * half_sine * draw(hash);
    const vfloat sine = vsqrt(vmax(drop * (2.0F - drop), vsplat(0)));
    const vfloat around = draw(hash);
    const vvec3 about_y = {sine * vcos_turns(around), 1.0F - drop, sine * vsin_turns(around)};
    return vq_rotate(rotation_toward(axis), about_y);
}

LANE_INLINE vquat any_rotation(vuint *hash)
{
    const vfloat split = draw(hash);
    const vfloat first = draw(hash);
    const vfloat second = draw(hash);
    const vfloat near = vsqrt(split);
    const vfloat far = vsqrt(1.0F - split);
    return (vquat){near * vsin_turns(first), near * vcos_turns(first), far * vsin_turns(second),
                   far * vcos_turns(second)};
}

typedef struct birthplace {
    vvec3 position;
    vvec3 velocity;
    vvec3 axis;
} birthplace;

LANE_INLINE birthplace in_emitter(const launch_input *input, vfloat since_instant, vuint *hash)
{
    const effect_settings *settings = input->rules->settings;
    vvec3 point = v3_splat(settings->position);
    point.x += (draw(hash) - 0.5F) * settings->box[0];
    point.y += (draw(hash) - 0.5F) * settings->box[1];
    point.z += (draw(hash) - 0.5F) * settings->box[2];
    const vvec3 velocity = v3_splat(input->velocity);
    return (birthplace){
        v3_add_scaled(placed_point(&input->emitter, point), velocity, since_instant), velocity,
        v3_normalize(placed_direction(&input->emitter, v3_splat(settings->direction)))};
}

LANE_INLINE birthplace on_surface(const batch *part, uint32_t slot)
{
    const float *state = batch_state(part, slot);
    return (birthplace){v3_load(state + STATE_POSITION, ROW), v3_load(state + STATE_VELOCITY, ROW),
                        v3_load(batch_birth_data(part, slot) + BIRTH_NORMAL, ROW)};
}

void KERNEL(launch_particles)(const launch_input *input, const batch *part)
{
    const effect_rules *rules = input->rules;
    const effect_settings *settings = rules->settings;
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        vuint hash = particle_hash(part, slot, rules->launch_seed);
        const birthplace place =
            settings->type == EFFECT_DISSOLVE
                ? on_surface(part, slot)
                : in_emitter(input, -particle_age(part, slot, input->instant), &hash);
        const vfloat speed = (1.0F - draw(&hash) * settings->speed_variation) *
                             (rules->speed * input->emitter.scale);
        const vvec3 thrown = v3_scale(within_cone(place.axis, settings->spread, &hash), speed);

        float fresh[CONFETTI_STATE] = {0};
        v3_store(fresh + STATE_POSITION, ROW, place.position);
        v3_store(fresh + STATE_VELOCITY, ROW,
                 v3_add_scaled(thrown, place.velocity, vsplat(settings->inherit_velocity)));
        if (settings->type == EFFECT_CONFETTI) {
            rotation_store(fresh, any_rotation(&hash));
        }
        /* The batch's first block may hold older particles too. */
        const vmask newborn = in_range(part, particle_numbers(part, slot));
        float *state = batch_state(part, slot);
        for (uint32_t row = 0; row < part->state_size; row += ROW) {
            vstore(state + row, vselect(newborn, vload(fresh + row), vload(state + row)));
        }
    }
}
