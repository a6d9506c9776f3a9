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

/* A point of the unit cube, or of the unit square for a disc, from Roberts's low-discrepancy
 * sequences, in which no two are close. Random points would overlap and burst a liquid apart. */
LANE_INLINE vvec3 spaced_point(const effect_rules *rules, const batch *part, uint32_t slot)
{
    static const uint32_t cube[3] = {0xD1B54A33U, 0xABC98389U, 0x8CB92BA7U};
    static const uint32_t square[3] = {0xC13FA9A9U, 0x91E10DA5U, 0};
    const uint32_t *strides = rules->nozzle_radius > 0 && !rules->nozzle_is_ball ? square : cube;
    const uint32_t body = body_of(rules, part, slot);
    return (vvec3){vhash_unit(trait_bits(body, strides[0])),
                   vhash_unit(trait_bits(body, strides[1])),
                   vhash_unit(trait_bits(body, strides[2]))};
}

/* By Newton's method, for a value from 0 to 1. */
LANE_INLINE vfloat cube_root(vfloat value)
{
    vfloat root = vsqrt(vsqrt(value)) + 1e-3F;
    for (int i = 0; i < 4; i++) {
        root = (2.0F * root + value / (root * root)) * (1.0F / 3);
    }
    return root;
}

/* Maps the unit cube evenly onto a ball, or onto a disc across `direction`. */
LANE_INLINE vvec3 in_nozzle(const effect_rules *rules, vvec3 chance)
{
    const vfloat height = rules->nozzle_is_ball ? 2.0F * chance.z - 1.0F : vsplat(0);
    const vfloat level = vsqrt(1.0F - height * height);
    const vfloat reach = rules->nozzle_is_ball ? cube_root(chance.x) : vsqrt(chance.x);
    const vvec3 way = {level * vcos_turns(chance.y), height, level * vsin_turns(chance.y)};
    return vq_rotate(rotation_toward(v3_normalize(v3_splat(rules->settings->direction))),
                     v3_scale(way, reach * rules->nozzle_radius));
}

/* Along the emitter's axes. */
LANE_INLINE vvec3 emitter_point(const effect_rules *rules, const batch *part, uint32_t slot,
                                vuint *hash)
{
    vvec3 chance;
    chance.x = draw(hash);
    chance.y = draw(hash);
    chance.z = draw(hash);
    chance = rules->is_liquid ? spaced_point(rules, part, slot) : chance;
    const vvec3 in_box = {(chance.x - 0.5F) * rules->box[0], (chance.y - 0.5F) * rules->box[1],
                          (chance.z - 0.5F) * rules->box[2]};
    return v3_add(v3_splat(rules->settings->position),
                  rules->nozzle_radius > 0 ? in_nozzle(rules, chance) : in_box);
}

LANE_INLINE birthplace in_emitter(const launch_input *input, vfloat since_instant, vvec3 point)
{
    const vvec3 velocity = v3_splat(input->velocity);
    const vvec3 direction = v3_splat(input->rules->settings->direction);
    return (birthplace){
        v3_add_scaled(placed_point(&input->emitter, point), velocity, since_instant), velocity,
        v3_normalize(placed_direction(&input->emitter, direction))};
}

LANE_INLINE birthplace as_given(const batch *part, uint32_t slot)
{
    const float *state = batch_state(part, slot);
    return (birthplace){v3_load(state + STATE_POSITION, ROW), v3_load(state + STATE_VELOCITY, ROW),
                        v3_load(batch_birth_data(part, slot) + BIRTH_NORMAL, ROW)};
}

LANE_INLINE birthplace birthplace_of(const launch_input *input, const batch *part, uint32_t slot,
                                     vuint *hash)
{
    if (input->rules->settings->type == EFFECT_DISSOLVE) {
        return as_given(part, slot);
    }
    const vvec3 point = emitter_point(input->rules, part, slot, hash);
    if (!input->rules->is_child) {
        return in_emitter(input, -particle_age(part, slot, input->instant), point);
    }
    birthplace place = as_given(part, slot);
    place.position = v3_add(place.position, placed_vector(&input->emitter, point));
    return place;
}

void KERNEL(launch_particles)(const launch_input *input, const batch *part)
{
    const effect_rules *rules = input->rules;
    const effect_settings *settings = rules->settings;
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        vuint hash = particle_hash(part, slot, rules->launch_seed);
        const birthplace place = birthplace_of(input, part, slot, &hash);
        const vfloat speed = (1.0F - draw(&hash) * settings->speed_variation) *
                             (rules->speed * input->emitter.scale);
        const vvec3 thrown = v3_scale(within_cone(place.axis, settings->spread, &hash), speed);

        float fresh[LARGEST_STATE] = {0};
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
