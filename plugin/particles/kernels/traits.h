/* What makes one particle unlike the next. It is hashed from its number, and never stored. */
#pragma once

#include "particles/clock.h"
#include "particles/kernels/kernels.h"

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

/* The bits of the body hash. */
enum { MASS_BITS = 0, WIND_BITS = 6, SIZE_BITS = 11, TUMBLE_BITS = 17, SWIRL_BITS = 27 };

LANE_INLINE vfloat varied(vuint hash, int first, int bits, float variation)
{
    return 1.0F + vhash_odd(hash, first, bits) * (variation / (float)(1 << bits));
}

LANE_INLINE vfloat size_trait(const effect_rules *rules, vuint body)
{
    return varied(body, SIZE_BITS, 6, rules->settings->size_variation);
}

/* The share of the difference from the air's speed that drag takes away in `elapsed`. The
 * implicit form stays below 1, however strong the drag. */
LANE_INLINE vfloat drag_share(const effect_rules *rules, vuint body, vfloat elapsed)
{
    const effect_settings *settings = rules->settings;
    const vfloat drag =
        varied(body, MASS_BITS, 6, settings->mass_variation) * settings->resistance * elapsed;
    return drag / (1.0F + drag);
}

LANE_INLINE vvec3 wind_met(const step_input *input, vuint body)
{
    const float variation = input->rules->settings->wind_variation;
    return v3_scale(v3_splat(input->wind), varied(body, WIND_BITS, 5, variation));
}

/* In seconds. */
LANE_INLINE vfloat particle_age(const batch *part, uint32_t slot, int32_t now)
{
    return vto_float(now - vload_int(batch_marks(part, slot) + MARK_BIRTH)) * TICK_SECONDS;
}

LANE_INLINE vfloat time_in_step(const step_input *input, const batch *part, uint32_t slot)
{
    return vclamp(particle_age(part, slot, input->end), vsplat(0),
                  vsplat((float)input->length * TICK_SECONDS));
}

LANE_INLINE vfloat particle_life(const effect_rules *rules, const batch *part, uint32_t slot)
{
    const vfloat chance = vhash_unit(particle_hash(part, slot, rules->look_seed) << 16);
    return (1.0F - chance * rules->settings->life_variation) * (float)rules->settings->life;
}

/* From 0 at birth to 1 at death; always 0 for one that lives for ever. */
LANE_INLINE vfloat life_rate(const effect_rules *rules, const batch *part, uint32_t slot,
                             vfloat age)
{
    if (rules->settings->life == 0) {
        return vsplat(0);
    }
    return vsaturate(age / particle_life(rules, part, slot));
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

/* Gravity and the force, midway through the step. */
LANE_INLINE vvec3 acceleration(const step_input *input, const batch *part, uint32_t slot,
                               vfloat elapsed)
{
    if (!input->has_force) {
        return v3_splat(input->gravity);
    }
    const vfloat age = particle_age(part, slot, input->end) - 0.5F * elapsed;
    const vfloat rate = life_rate(input->rules, part, slot, age);
    return v3_add_scaled(v3_splat(input->gravity), v3_splat(input->force),
                         over_life(&input->rules->settings->force_strength, rate));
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
