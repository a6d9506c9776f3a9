/* Flight through the air: gravity, force and drag. */
#include "particles/kernels/traits.h"

/* The drag along a piece's face, as a share of that across it. */
#define EDGE_DRAG 0.12F
/* The speed of a tumbling piece's edge over its air speed, at `tumble` 1: its usual value, how
 * far that differs between pieces, and how far it swings with time. */
#define TUMBLE_RATIO 0.13F
#define TUMBLE_VARIATION 0.9F
#define TUMBLE_SWING 0.17F
#define LIFT_PER_TUMBLE 2.5F
#define MAX_LIFT 0.5F
/* Likewise, the speeds of turning about the passing air and of turning broadside to it. */
#define SWIRL_RATIO 0.035F
#define BROADSIDE_RATIO 0.1F
/* The tangent of half the largest turn in one step. Faster, a piece would look the same to each
 * step and drag would never see it turn. */
#define MAX_HALF_TURN 0.35F

/* A step as a run of particles meets it. */
typedef struct flight {
    vfloat elapsed;
    vvec3 fall; /* the velocity that gravity and the force add */
    /* The share of the difference from the air's speed that drag takes away, and how far it can
     * vary. The implicit form stays below 1, however strong the drag. */
    vfloat share;
    vfloat share_room;
} flight;

LANE_INLINE flight flight_for(const step_input *input, vfloat elapsed, vvec3 acceleration)
{
    const vfloat drag = elapsed * input->rules->settings->resistance;
    const vfloat share = drag / (1.0F + drag);
    return (flight){elapsed, v3_scale(acceleration, elapsed), share,
                    share * (1.0F - share) * input->rules->settings->mass_variation};
}

LANE_INLINE flight own_flight(const step_input *input, const batch *part, uint32_t slot)
{
    const vfloat elapsed = time_in_step(input, part, slot);
    vvec3 acceleration = v3_splat(input->gravity);
    if (input->has_force) {
        const vfloat midway = particle_age(part, slot, input->end) - 0.5F * elapsed;
        const vfloat rate = life_rate(input->rules, part, slot, midway);
        acceleration = v3_add_scaled(acceleration, v3_splat(input->force),
                                     over_life(&input->rules->settings->force_strength, rate));
    }
    return flight_for(input, elapsed, acceleration);
}

/* Most batches hold no newborn, and then one flight, with the same bits, serves them all. */
LANE_INLINE bool share_one_flight(const step_input *input, const batch *part)
{
    return !input->has_force && part->range.end <= input->born_before;
}

LANE_INLINE flight shared_flight(const step_input *input)
{
    return flight_for(input, vsplat((float)input->length * TICK_SECONDS), v3_splat(input->gravity));
}

LANE_INLINE vfloat drag_share(const flight *step, uint32_t body)
{
    return step->share +
           vto_float((vint)trait_bits(body, MASS_TRAIT)) * (step->share_room * 0x1p-31F);
}

typedef struct breeze {
    float velocity[3];
    float variation;
} breeze;

LANE_INLINE breeze breeze_of(const step_input *input)
{
    return (breeze){{input->wind[0], input->wind[1], input->wind[2]},
                    input->rules->settings->wind_variation};
}

LANE_INLINE vvec3 wind_met(const breeze *wind, uint32_t body)
{
    return v3_scale(v3_splat(wind->velocity),
                    1.0F + trait_within(body, WIND_TRAIT, wind->variation));
}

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
    const bool shared = share_one_flight(input, part);
    const flight common = shared_flight(input);
    const breeze wind = breeze_of(input);
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        batch_fetch_ahead(part, slot, 0, SPHERE_STATE / ROW);
        const flight step = shared ? common : own_flight(input, part, slot);
        const uint32_t body = body_of(input->rules, part, slot);
        const float *before = batch_before(part, slot);
        const vvec3 falling = v3_add(v3_load(before + STATE_VELOCITY, ROW), step.fall);
        move(before, batch_state(part, slot),
             v3_mix(falling, wind_met(&wind, body), drag_share(&step, body)), step.elapsed);
    }
}

typedef struct paper {
    float flat; /* a mass's normal is flat * up, plus or minus bent * its axis */
    float bent;
    float tumble;
    float swirl;
    float broadside;
    float over_length;
    float over_width;
} paper;

static paper paper_of(const step_input *input)
{
    const effect_settings *settings = input->rules->settings;
    const float flat = 1 / __builtin_sqrtf(1 + settings->bend * settings->bend);
    const float length = input->rules->size.value * input->size_scale + 1e-9F;
    const float in_air = settings->resistance > 0 ? 1 : 0;
    return (paper){.flat = flat,
                   .bent = flat * settings->bend,
                   .tumble = settings->tumble,
                   .swirl = in_air * settings->tumble * SWIRL_RATIO,
                   .broadside = in_air * BROADSIDE_RATIO,
                   .over_length = 1 / length,
                   .over_width = 1 / (length * settings->aspect)};
}

/* How hard the air spins a piece. It swings every two seconds or so, as eddies would make it, so
 * pieces go from gliding to tumbling and back, and some turn the other way. */
LANE_INLINE vfloat tumble_at(const paper *sheet, uint32_t body, int32_t tick)
{
    const vuint rate = (trait_bits(body, RHYTHM_TRAIT) >> 18) + 10000U;
    const vuint turns = rate * (uint32_t)tick + trait_bits(body, PHASE_TRAIT);
    const vfloat swing = vabs(vto_float((vint)turns)) * (0x1p-30F * TUMBLE_SWING * sheet->tumble);
    return swing +
           trait_within(body, TUMBLE_TRAIT, TUMBLE_RATIO * TUMBLE_VARIATION * sheet->tumble) +
           (TUMBLE_RATIO - TUMBLE_SWING) * sheet->tumble;
}

/* In a piece's own axes: X to its side, Y up from its face and Z forward. */
typedef struct air_push {
    vvec3 velocity;
    vfloat pitch;
    vfloat roll;
} air_push;

/* The drag on the masses at the ends of each axis, split into their mean, which moves the piece,
 * and their difference, which turns it. Air that crosses a spinning piece keeps it spinning and
 * gives it lift; without that, paper of real size sinks as level as a parachute. */
LANE_INLINE air_push push_of_air(const paper *sheet, vvec3 air, vfloat pitch, vfloat roll,
                                 vfloat tumble, vfloat share)
{
    const vfloat along = (air.z * sheet->bent - pitch * sheet->flat) * share;
    const vfloat across = (air.x * sheet->bent - roll * sheet->flat) * share;
    const vvec3 felt = v3_scale(air, share);
    /* Lift gives way to strong drag, or the two together would add energy. */
    const vfloat lift =
        vclamp(tumble * LIFT_PER_TUMBLE, vsplat(-MAX_LIFT), vsplat(MAX_LIFT)) * (1.0F - share);
    return (air_push){{across * sheet->bent + felt.x * EDGE_DRAG + felt.y * lift,
                       felt.y * (sheet->flat * sheet->flat) - felt.x * lift,
                       along * sheet->bent + felt.z * EDGE_DRAG},
                      along * sheet->flat,
                      across * sheet->flat + (vabs(felt.x) + vabs(felt.y)) * tumble};
}

/* The lesser of the two in size, with the sign of their product. */
LANE_INLINE vfloat lesser_signed(vfloat a, vfloat b)
{
    return vfrom_bits(vbits(vmin(vabs(a), vabs(b))) | ((vbits(a) ^ vbits(b)) & INT32_MIN));
}

/* Turning about the air bends a glide into a spiral. Turning broadside stands for the greater
 * pressure on the leading edge: spin hides the bend, and a piece would fall like a drill. */
LANE_INLINE vvec3 steering(const paper *sheet, uint32_t body, vvec3 air)
{
    const vvec3 swirl = v3_scale(air, trait_within(body, SWIRL_TRAIT, sheet->swirl));
    return (vvec3){swirl.x + lesser_signed(air.z, air.y) * sheet->broadside,
                   swirl.y - lesser_signed(air.z, air.x) * sheet->broadside, swirl.z};
}

LANE_INLINE vfloat limited_turn(vfloat half_angle)
{
    return vclamp(half_angle, vsplat(-MAX_HALF_TURN), vsplat(MAX_HALF_TURN));
}

LANE_INLINE vquat turned(const paper *sheet, vquat rotation, vfloat pitch, vfloat roll, vvec3 steer,
                         vfloat elapsed)
{
    const vfloat over_length = elapsed * sheet->over_length;
    const vquat turn = {
        limited_turn((steer.x - pitch) * over_length), limited_turn(steer.y * over_length),
        limited_turn(steer.z * over_length + roll * (elapsed * sheet->over_width)), vsplat(1)};
    return vq_normalize(vq_multiply(rotation, turn));
}

/* As one loop, this is a chain too long for the processor to overlap with the next pieces'. */
LANE_INLINE void fly_pieces(const step_input *input, const batch *given, bool shared)
{
    const batch part = *given;
    const paper sheet = paper_of(input);
    const flight common = shared_flight(input);
    const breeze wind = breeze_of(input);
    const uint32_t first_body = body_of(input->rules, &part, 0);
    const int32_t tick = input->end;
    vvec3 airs[BATCH_PARTICLES / LANES];
    for (uint32_t slot = 0; slot < part.slots; slot += LANES) {
        batch_fetch_ahead(&part, slot, 0, 3);
        const flight step = shared ? common : own_flight(input, &part, slot);
        const float *before = batch_before(&part, slot);
        const vvec3 falling = v3_add(v3_load(before + STATE_VELOCITY, ROW), step.fall);
        airs[slot / LANES] = vq_rotate(vq_conjugate(rotation_load(before)),
                                       v3_sub(wind_met(&wind, first_body + slot), falling));
    }
    for (uint32_t slot = 0; slot < part.slots; slot += LANES) {
        batch_fetch_ahead(&part, slot, 3, 8);
        const flight step = shared ? common : own_flight(input, &part, slot);
        const uint32_t body = first_body + slot;
        const float *before = batch_before(&part, slot);
        const vfloat pitch = vload(before + STATE_PITCH);
        const vfloat roll = vload(before + STATE_ROLL);
        const air_push push = push_of_air(&sheet, airs[slot / LANES], pitch, roll,
                                          tumble_at(&sheet, body, tick), drag_share(&step, body));
        const vvec3 falling = v3_add(v3_load(before + STATE_VELOCITY, ROW), step.fall);
        float *after = batch_state(&part, slot);
        move(before, after, v3_add(falling, vq_rotate(rotation_load(before), push.velocity)),
             step.elapsed);
        vstore(after + STATE_PITCH, pitch + push.pitch);
        vstore(after + STATE_ROLL, roll + push.roll);
    }
    for (uint32_t slot = 0; slot < part.slots; slot += LANES) {
        batch_fetch_ahead(&part, slot, 8, 12);
        float *after = batch_state(&part, slot);
        rotation_store(after, turned(&sheet, rotation_load(batch_before(&part, slot)),
                                     vload(after + STATE_PITCH), vload(after + STATE_ROLL),
                                     steering(&sheet, first_body + slot, airs[slot / LANES]),
                                     shared ? common.elapsed : time_in_step(input, &part, slot)));
    }
}

void KERNEL(fly_confetti)(const step_input *input, const batch *part)
{
    if (share_one_flight(input, part)) {
        fly_pieces(input, part, true);
    } else {
        fly_pieces(input, part, false);
    }
}
