/* Works out the attributes of living particles, and packs them into plain arrays. */
#include "particles/kernels/colors.h"

LANE_INLINE vfloat age_shown(const read_input *input, const batch *part, uint32_t slot)
{
    return input->as_born ? vsplat(0) : particle_age(part, slot, input->now);
}

LANE_INLINE vfloat rate_shown(const read_input *input, const batch *part, uint32_t slot)
{
    return life_rate(input->rules, part, slot, age_shown(input, part, slot));
}

LANE_INLINE bool some_dead(const read_input *input)
{
    return input->rules->lives_vary && !input->as_born;
}

uint32_t KERNEL(list_living)(const read_input *input, const batch *part, uint8_t *slots)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        const vmask living =
            some_dead(input) ? are_living(input->rules, part, slot, age_shown(input, part, slot))
                             : in_range(part, particle_numbers(part, slot));
        for (uint32_t bits = vmask_bits(living); bits; bits &= bits - 1) {
            slots[count++] = (uint8_t)(slot + (uint32_t)__builtin_ctz(bits));
        }
    }
    return count;
}

LANE_INLINE vcolor gradient_at(const color_list *gradient, vfloat rate)
{
    const vfloat last = vsplat((float)(gradient->count - 1));
    const vfloat place = rate * last;
    const vfloat low = vfloor(place);
    const vcolor from = color_from(gradient, vto_int(low));
    const vcolor to = color_from(gradient, vto_int(vmin(low + 1.0F, last)));
    return (vcolor){v3_mix(from.rgb, to.rgb, place - low), vmix(from.alpha, to.alpha, place - low)};
}

LANE_INLINE vcolor color_shown(const read_input *input, const batch *part, uint32_t slot)
{
    const effect_settings *settings = input->rules->settings;
    const vfloat rate = rate_shown(input, part, slot);
    vcolor color = own_color(input->rules, part, slot);
    color.alpha *= over_life(&settings->alpha, rate);
    return settings->gradient.count ? tinted(color, gradient_at(&settings->gradient, rate)) : color;
}

LANE_INLINE vquat rotation_shown(const read_input *input, const batch *part, uint32_t slot)
{
    vquat own = {vsplat(0), vsplat(0), vsplat(0), vsplat(1)};
    if (input->rules->settings->type == EFFECT_CONFETTI) {
        own = rotation_load(batch_state(part, slot));
    } else if (input->rules->settings->type == EFFECT_DISSOLVE) {
        own = rotation_toward(v3_load(batch_birth_data(part, slot) + BIRTH_NORMAL, ROW));
    }
    return placed_rotation(&input->to_world, own);
}

LANE_INLINE vfloat size_shown(const read_input *input, const batch *part, uint32_t slot)
{
    const effect_rules *rules = input->rules;
    const vfloat trait = size_trait(rules, body_of(rules, part, slot));
    return over_life(&rules->size, rate_shown(input, part, slot)) * trait * input->size_scale;
}

LANE_INLINE void store_four(float *rows, vvec3 first, vfloat last)
{
    v3_store(rows, BATCH_PARTICLES, first);
    vstore(rows + 3 * (size_t)BATCH_PARTICLES, last);
}

/* Writes each component to a row of BATCH_PARTICLES floats. */
LANE_INLINE void work_out(const read_input *input, const batch *part, uint32_t slot,
                          particle_attribute attribute, float *rows)
{
    const effect_rules *rules = input->rules;
    const float *state = batch_state(part, slot);
    switch (attribute) {
    case PARTICLE_POSITION:
        v3_store(rows, BATCH_PARTICLES,
                 placed_point(&input->to_world, v3_load(state + STATE_POSITION, ROW)));
        break;
    case PARTICLE_VELOCITY:
        v3_store(rows, BATCH_PARTICLES,
                 placed_vector(&input->to_world, v3_load(state + STATE_VELOCITY, ROW)));
        break;
    case PARTICLE_ROTATION: {
        const vquat rotation = rotation_shown(input, part, slot);
        store_four(rows, (vvec3){rotation.x, rotation.y, rotation.z}, rotation.w);
        break;
    }
    case PARTICLE_NORMAL:
        v3_store(rows, BATCH_PARTICLES, own_up(rotation_shown(input, part, slot)));
        break;
    case PARTICLE_COLOR: {
        const vcolor color = color_shown(input, part, slot);
        store_four(rows, color.rgb, color.alpha);
        break;
    }
    case PARTICLE_SIZE:
        vstore(rows, size_shown(input, part, slot));
        break;
    case PARTICLE_EMISSION:
        vstore(rows, over_life(&rules->settings->emission, rate_shown(input, part, slot)));
        break;
    case PARTICLE_AGE:
        vstore(rows, age_shown(input, part, slot));
        break;
    case PARTICLE_BIRTH:
        vstore(rows, vabs(particle_age(part, slot, 0)));
        break;
    case PARTICLE_LIFE:
        vstore(rows, particle_life(rules, part, slot));
        break;
    case PARTICLE_EDGE:
        vstore(rows, rules->settings->type == EFFECT_DISSOLVE
                         ? vload(batch_birth_data(part, slot) + BIRTH_EDGE)
                         : vsplat(0));
        break;
    default:
        vstore_int(rows, particle_numbers(part, slot) + (int32_t)rules->first_id);
    }
}

/* With no `slots` all are taken in order, which the compiler turns into shuffles. */
LANE_INLINE void pack_width(const float *restrict rows, const uint8_t *slots, size_t count,
                            size_t width, char *restrict target)
{
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 4
        for (size_t component = 0; component < width; component++) {
            memcpy(target + (i * width + component) * sizeof *rows,
                   &rows[component * BATCH_PARTICLES + (slots ? slots[i] : i)], sizeof *rows);
        }
    }
}

/* A constant width lets each loop unroll. */
LANE_INLINE void pack(const float *rows, const uint8_t *slots, uint32_t count, size_t width,
                      void *target)
{
    if (width == 4) {
        pack_width(rows, slots, count, 4, target);
    } else if (width == 3) {
        pack_width(rows, slots, count, 3, target);
    } else {
        pack_width(rows, slots, count, 1, target);
    }
}

uint32_t KERNEL(read_particles)(const read_input *input, const batch *part, uint32_t first)
{
    uint8_t slots[BATCH_PARTICLES];
    const bool full = part->range.end - part->range.first == BATCH_PARTICLES && !some_dead(input);
    const uint32_t count = full ? BATCH_PARTICLES : KERNEL(list_living)(input, part, slots);
    for (particle_attribute attribute = 0; attribute < PARTICLE_ATTRIBUTE_COUNT; attribute++) {
        float *target = input->arrays->values[attribute];
        if (!target) {
            continue;
        }
        _Alignas(MEMORY_ALIGNMENT) float rows[4 * BATCH_PARTICLES];
        for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
            work_out(input, part, slot, attribute, rows + slot);
        }
        const size_t width = particle_attribute_width(attribute);
        if (full) {
            pack(rows, NULL, BATCH_PARTICLES, width, target + first * width);
        } else {
            pack(rows, slots, count, width, target + first * width);
        }
    }
    return count;
}
