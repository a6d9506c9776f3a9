/* Flight through the air: gravity, force and drag. */
#include "particles/kernels/traits.h"

/* The drag along a piece's face, as a share of that across it. */
#define EDGE_DRAG 0.06F
/* The speed of a tumbling piece's edge over its air speed, at `tumble` 1. */
#define TUMBLE_RATIO 0.3F
#define SWIRL_RATIO 0.05F
#define MAX_LIFT 0.4F
/* The tangent of half the largest turn in one step. Faster, a piece would look the same to each
 * step and drag would never see it turn. */
#define MAX_HALF_TURN 0.35F

/* Moving at the mean of the two velocities makes free fall exact. */
LANE_INLINE void move(const float *before, float *after, vvec3 velocity, vfloat elapsed)
{
    const vvec3 sum = v3_add(v3_load(before + STATE_VELOCITY, ROW), velocity);
    const vvec3 position = v3_load(before + STATE_POSITION, ROW);
    v3_store(after + STATE_POSITION, ROW, v3_add_scaled(position, sum, 0.5F * elapsed));
    v3_store(after + STATE_VELOCITY, ROW, velocity);
}

void KERNEL(fly_spheres)(const step_input *input, const batch *part)
{
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        const float *before = batch_before(part, slot);
        const vfloat elapsed = time_in_step(input, part, slot);
        vvec3 velocity = v3_add_scaled(v3_load(before + STATE_VELOCITY, ROW),
                                       acceleration(input, part, slot, elapsed), elapsed);
        if (input->rules->settings->resistance > 0) {
            const vuint body = particle_hash(part, slot, input->rules->body_seed);
            const vfloat share = drag_share(input->rules, body, elapsed);
            velocity = v3_mix(velocity, wind_met(input, body), share);
        }
        move(before, batch_state(part, slot), velocity, elapsed);
    }
}

typedef struct paper {
    float flat; /* a mass's normal is flat * up, plus or minus bent * its axis */
    float bent;
    float tumble;
    float over_length;
    float over_width;
} paper;

static paper paper_of(const step_input *input)
{
    const effect_settings *settings = input->rules->settings;
    const float flat = 1 / __builtin_sqrtf(1 + settings->bend * settings->bend);
    const float length = input->rules->size.value * input->size_scale + 1e-9F;
    return (paper){flat, flat * settings->bend, settings->tumble, 1 / length,
                   1 / (length * settings->aspect)};
}

/* In a piece's own axes: X to its side, Y up from its face and Z forward. */
typedef struct air_push {
    vvec3 velocity;
    vfloat pitch;
    vfloat roll;
} air_push;

/* The drag on the masses at the ends of each axis, split into their mean, which moves the piece,
 * and their difference, which turns it. Air that passes a spinning piece keeps it spinning and
 * gives it lift; without that, paper of real size sinks as level as a parachute. */
LANE_INLINE air_push push_of_air(const paper *sheet, vvec3 air, vfloat pitch, vfloat roll,
                                 vfloat tumble, vfloat share)
{
    const vfloat along = (air.z * sheet->bent - pitch * sheet->flat) * share;
    const vfloat across = (air.x * sheet->bent - roll * sheet->flat) * share;
    const vvec3 felt = v3_scale(air, share);
    const vfloat lift = vclamp(tumble, vsplat(-MAX_LIFT), vsplat(MAX_LIFT));
    return (air_push){{across * sheet->bent + felt.x * EDGE_DRAG + felt.y * lift,
                       felt.y * (sheet->flat * sheet->flat) - felt.x * lift,
                       along * sheet->bent + felt.z * EDGE_DRAG},
                      along * sheet->flat,
                      across * sheet->flat + v3_length(felt) * tumble};
}

LANE_INLINE vfloat limited_turn(vfloat half_angle)
{
    return vclamp(half_angle, vsplat(-MAX_HALF_TURN), vsplat(MAX_HALF_TURN));
}

/* `swirl` turns the piece about the passing air, which bends its glide into a spiral. */
LANE_INLINE vquat turned(const paper *sheet, vquat rotation, vfloat pitch, vfloat roll, vvec3 swirl,
                         vfloat elapsed)
{
    const vfloat over_length = elapsed * sheet->over_length;
    const vquat turn = {
        limited_turn((swirl.x - pitch) * over_length), limited_turn(swirl.y * over_length),
        limited_turn(swirl.z * over_length + roll * (elapsed * sheet->over_width)), vsplat(1)};
    return vq_normalize(vq_multiply(rotation, turn));
}

void KERNEL(fly_confetti)(const step_input *input, const batch *part)
{
    const paper sheet = paper_of(input);
    const float swirl_ratio = input->rules->settings->resistance > 0 ? SWIRL_RATIO : 0;
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        const float *before = batch_before(part, slot);
        const vuint body = particle_hash(part, slot, input->rules->body_seed);
        const vfloat elapsed = time_in_step(input, part, slot);
        const vfloat tumble = varied(body, TUMBLE_BITS, 6, 0.6F) * (TUMBLE_RATIO * sheet.tumble);
        const vfloat swirl = vhash_signed(body, SWIRL_BITS, 5) * (swirl_ratio * sheet.tumble);

        const vquat rotation = rotation_load(before);
        const vvec3 falling = v3_add_scaled(v3_load(before + STATE_VELOCITY, ROW),
                                            acceleration(input, part, slot, elapsed), elapsed);
        const vvec3 air = vq_rotate(vq_conjugate(rotation), v3_sub(wind_met(input, body), falling));
        vfloat pitch = vload(before + STATE_PITCH);
        vfloat roll = vload(before + STATE_ROLL);
        const air_push push =
            push_of_air(&sheet, air, pitch, roll, tumble, drag_share(input->rules, body, elapsed));
        pitch += push.pitch;
        roll += push.roll;

        float *after = batch_state(part, slot);
        move(before, after, v3_add(falling, vq_rotate(rotation, push.velocity)), elapsed);
        rotation_store(after, turned(&sheet, rotation, pitch, roll, v3_scale(air, swirl), elapsed));
        vstore(after + STATE_PITCH, pitch);
        vstore(after + STATE_ROLL, roll);
    }
}
