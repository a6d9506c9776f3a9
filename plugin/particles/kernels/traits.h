/* Traits are a particle's random variations. They are computed from its number, not stored. */
#pragma once

#include "particles/kernels/kernels.h"
#include "particles/state/clock.h"

LANE_INLINE vint particle_numbers(const batch *part, uint32_t slot)
{
    return vlane_index() + (int32_t)(part->base + slot);
}

LANE_INLINE vmask in_range(const batch *part, vint numbers)
{
    return vless_int(vsplat_int((int32_t)part->range.first - 1), numbers) &
           vless_int(numbers, vsplat_int((int32_t)part->range.end));
}

LANE_INLINE vuint particle_hash(const batch *part, uint32_t slot, uint32_t seed)
{
    return vhash_mix((vuint)particle_numbers(part, slot) + seed);
}

/* Each step needs these traits, and hashing would add a tenth to its work. So each is a Weyl
 * sequence: the particle's number times 2^32 times frac(sqrt(p)), for the primes 2 to 13 and 19. */
#define MASS_TRAIT 0x6A09E667U
#define WIND_TRAIT 0xBB67AE85U
#define SIZE_TRAIT 0x3C6EF373U
#define TUMBLE_TRAIT 0xA54FF53BU
#define SWIRL_TRAIT 0x510E527FU
#define RHYTHM_TRAIT 0x9B05688DU
#define PHASE_TRAIT 0x5BE0CD19U

/* `body` is what body_of gives. */
LANE_INLINE vuint trait_bits(uint32_t body, uint32_t trait)
{
    return (vuint)vlane_index() * trait + body * trait;
}

LANE_INLINE uint32_t body_of(const effect_rules *rules, const batch *part, uint32_t slot)
{
    return rules->body_seed + part->base + slot;
}

/* One trait, for a loop over a batch's slots. */
typedef struct trait_run {
    vuint bits;
    uint32_t stride;
} trait_run;

LANE_INLINE trait_run trait_run_from(uint32_t body, uint32_t trait)
{
    return (trait_run){trait_bits(body, trait), LANES * trait};
}

LANE_INLINE vuint next_bits(trait_run *run)
{
    const vuint bits = run->bits;
    run->bits += run->stride;
    return bits;
}

/* From -`spread` to `spread`. */
LANE_INLINE vfloat trait_within(vuint bits, vfloat spread)
{
    return vto_float((vint)bits) * (spread * 0x1p-31F);
}

LANE_INLINE vfloat size_trait(const effect_rules *rules, uint32_t body)
{
    return 1.0F +
           trait_within(trait_bits(body, SIZE_TRAIT), vsplat(rules->settings->size_variation));
}

/* In seconds. */
LANE_INLINE vfloat particle_age(const batch *part, uint32_t slot, int32_t now)
{
    return vto_float(now - vload_int(batch_birth_data(part, slot) + BIRTH_TICK)) * TICK_SECONDS;
}

LANE_INLINE vfloat time_in_step(const step_input *input, const batch *part, uint32_t slot)
{
    return vclamp(particle_age(part, slot, input->end), vsplat(0),
                  vsplat((float)input->length * TICK_SECONDS));
}

LANE_INLINE vfloat particle_life(const effect_rules *rules, const batch *part, uint32_t slot)
{
    if (rules->returns) {
        return vmax(vload(batch_birth_data(part, slot) + BIRTH_LIFE), vsplat(TICK_SECONDS));
    }
    const vfloat chance = vhash_unit(particle_hash(part, slot, rules->look_seed) << 16);
    return (1.0F - chance * rules->settings->life_variation) * (float)rules->settings->life;
}

/* The end of the step in which it first collided, or 0. */
LANE_INLINE vint touch_tick(const effect_rules *rules, const batch *part, uint32_t slot)
{
    return rules->touch_rows ? vload_int(batch_before(part, slot) + rules->touch_rows + TOUCH_TICK)
                             : vsplat_int(0);
}

/* Which particles are alive, at these ages. */
LANE_INLINE vmask are_living(const effect_rules *rules, const batch *part, uint32_t slot,
                             vfloat age)
{
    vmask living = in_range(part, particle_numbers(part, slot));
    if (rules->lives_vary && rules->settings->life > 0) {
        living &= vless(age, particle_life(rules, part, slot));
    }
    if (rules->settings->die_on_collision) {
        living &= vequal_int(touch_tick(rules, part, slot), vsplat_int(0));
    }
    return living;
}

/* From 0 at birth to 1 at death, or back for one that returns; always 0 for one that lives for
 * ever. */
LANE_INLINE vfloat life_rate(const effect_rules *rules, const batch *part, uint32_t slot,
                             vfloat age)
{
    if (rules->settings->life == 0) {
        return vsplat(0);
    }
    const vfloat rate = vsaturate(age / particle_life(rules, part, slot));
    return rules->returns ? 1.0F - rate : rate;
}

LANE_INLINE vfloat over_life(const curved *setting, vfloat rate)
{
    const curve_point *points = setting->shape.points;
    vfloat factor = vsplat(setting->shape.count ? points[0].y : 1);
    for (uint32_t i = 1; i < setting->shape.count; i++) {
        const curve_point from = points[i - 1];
        const curve_point to = points[i];
        const float slope = to.x > from.x ? (to.y - from.y) / (to.x - from.x) : 0;
        factor = vselect(vless(vsplat(from.x), rate), from.y + (rate - from.x) * slope, factor);
        factor = vselect(vless_equal(vsplat(to.x), rate), vsplat(to.y), factor);
    }
    return vclamp(factor * setting->value, vsplat(setting->minimum), vsplat(setting->maximum));
}

/* How much of an attractor or a vortex is felt at this distance. */
LANE_INLINE vfloat influence_share(const influence *source, vfloat distance)
{
    return vmax(1.0F - distance * distance * source->fade, vsplat(0));
}

LANE_INLINE vquat rotation_load(const float *state)
{
    const vvec3 axis = v3_load(state + STATE_ROTATION, ROW);
    return (vquat){axis.x, axis.y, axis.z, vload(state + STATE_ROTATION + 3 * (size_t)ROW)};
}

LANE_INLINE void rotation_store(float *state, vquat rotation)
{
    v3_store(state + STATE_ROTATION, ROW, (vvec3){rotation.x, rotation.y, rotation.z});
    vstore(state + STATE_ROTATION + 3 * (size_t)ROW, rotation.w);
}

LANE_INLINE vvec3 own_up(vquat q)
{
    return (vvec3){2.0F * (q.x * q.y - q.w * q.z), 1.0F - 2.0F * (q.x * q.x + q.z * q.z),
                   2.0F * (q.y * q.z + q.w * q.x)};
}

/* The shortest turn from Y to a unit vector. */
LANE_INLINE vquat rotation_toward(vvec3 up)
{
    const vfloat across = up.x * up.x + up.z * up.z;
    /* The second form of 1 + y keeps its precision near -Y. */
    const vfloat w = vselect(vless(vsplat(0), up.y), 1.0F + up.y, across / (1.0F + vabs(up.y)));
    const vmask opposite = vless(across + w, vsplat(1e-20F));
    return vq_normalize((vquat){vselect(opposite, vsplat(1), up.z), vsplat(0), -up.x, w});
}
