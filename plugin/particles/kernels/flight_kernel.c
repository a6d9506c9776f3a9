/* Flight through the air: gravity, force, attractors and drag. */
#include "particles/kernels/traits.h"

/* The drag along a piece's face, as a share of that across it. */
#define EDGE_DRAG 0.12F
/* The speed of a tumbling piece's edge over its air speed, at `tumble` 1: its usual value, how
 * far that differs between pieces, and how far it swings with time. */
#define TUMBLE_RATIO 0.13F
#define TUMBLE_VARIATION 0.9F
#define TUMBLE_SWING 0.17F
#define SLOWEST_RHYTHM 10000U /* of the swing, in 2^-32 turns a tick */
#define LIFT_PER_TUMBLE 2.5F
#define MAX_LIFT 0.5F
/* Likewise, the speeds of turning about the passing air and of turning broadside to it. */
#define SWIRL_RATIO 0.035F
#define BROADSIDE_RATIO 0.1F
/* The tangent of half the largest turn in one step. Faster, a piece would look the same to each
 * step and drag would never see it turn. */
#define MAX_HALF_TURN 0.35F

/* One step's effect on a vector of particles. */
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

/* Taken half-way along the step, which makes it a leapfrog scheme: orbits gain no energy. */
LANE_INLINE vvec3 attracted(const step_input *input, const float *before, vfloat elapsed,
                            vvec3 acceleration)
{
    const vvec3 midway = v3_add_scaled(v3_load(before + STATE_POSITION, ROW),
                                       v3_load(before + STATE_VELOCITY, ROW), 0.5F * elapsed);
    for (uint32_t i = 0; i < input->attractor_count; i++) {
        const influence *attractor = &input->attractors[i];
        const vvec3 toward = v3_sub(v3_splat(attractor->center), midway);
        const vfloat distance = v3_length(toward);
        const vfloat strength = influence_share(attractor, distance) * attractor->strength;
        acceleration =
            v3_add_scaled(acceleration, toward, strength / vmax(distance, vsplat(attractor->core)));
    }
    return acceleration;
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
    return flight_for(input, elapsed,
                      attracted(input, batch_before(part, slot), elapsed, acceleration));
}

/* If none of the batch is born in this step, one `flight` serves all, with equal bits. */
LANE_INLINE bool share_one_flight(const step_input *input, const batch *part)
{
    return !input->has_force && !input->attractor_count && part->range.end <= input->born_before;
}

LANE_INLINE flight shared_flight(const step_input *input)
{
    return flight_for(input, vsplat((float)input->length * TICK_SECONDS), v3_splat(input->gravity));
}

LANE_INLINE vfloat next_drag_share(const flight *step, trait_run *masses)
{
    return step->share + trait_within(next_bits(masses), step->share_room);
}

typedef struct breeze {
    vvec3 velocity;
    vvec3 per_trait; /* what each unit of a particle's trait adds */
    trait_run traits;
} breeze;

LANE_INLINE breeze breeze_of(const step_input *input, uint32_t body)
{
    const vvec3 velocity = v3_splat(input->wind);
    const float variation = input->rules->settings->wind_variation * 0x1p-31F;
    return (breeze){velocity, v3_scale(velocity, vsplat(variation)),
                    trait_run_from(body, WIND_TRAIT)};
}

LANE_INLINE vvec3 next_wind(breeze *wind)
{
    return v3_add_scaled(wind->velocity, wind->per_trait,
                         vto_float((vint)next_bits(&wind->traits)));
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
    const uint32_t body = body_of(input->rules, part, 0);
    breeze wind = breeze_of(input, body);
    trait_run masses = trait_run_from(body, MASS_TRAIT);
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        batch_fetch_ahead(part, slot, SPHERE_STATE / ROW, 0, SPHERE_STATE / ROW);
        const flight step = shared ? common : own_flight(input, part, slot);
        const float *before = batch_before(part, slot);
        const vvec3 falling = v3_add(v3_load(before + STATE_VELOCITY, ROW), step.fall);
        move(before, batch_state(part, slot),
             v3_mix(falling, next_wind(&wind), next_drag_share(&step, &masses)), step.elapsed);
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

typedef struct eddies {
    trait_run strengths;
    trait_run rhythms;
    trait_run phases;
    uint32_t tick;
} eddies;

LANE_INLINE eddies eddies_at(uint32_t body, uint32_t tick)
{
    eddies air = {trait_run_from(body, TUMBLE_TRAIT), trait_run_from(body, RHYTHM_TRAIT),
                  trait_run_from(body, PHASE_TRAIT), tick};
    air.phases.bits += SLOWEST_RHYTHM * tick;
    return air;
}

/* How hard the air spins a piece. It swings every two seconds or so, as eddies would make it, so
 * pieces go from gliding to tumbling and back, and some turn the other way. */
LANE_INLINE vfloat next_tumble(const paper *sheet, eddies *air)
{
    const vuint turns = (next_bits(&air->rhythms) >> 18) * air->tick + next_bits(&air->phases);
    const vfloat swing = vabs(vto_float((vint)turns)) * (0x1p-30F * TUMBLE_SWING * sheet->tumble);
    const float variation = TUMBLE_RATIO * TUMBLE_VARIATION * sheet->tumble;
    return swing + (trait_within(next_bits(&air->strengths), vsplat(variation)) +
                    (TUMBLE_RATIO - TUMBLE_SWING) * sheet->tumble);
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
    const vvec3 felt = v3_scale(air, share);
    const vfloat damping = share * sheet->flat;
    const vfloat along = felt.z * sheet->bent - pitch * damping;
    const vfloat across = felt.x * sheet->bent - roll * damping;
    /* Lift gives way to strong drag, or the two together would add energy. */
    const vfloat lift = vwithin(tumble * LIFT_PER_TUMBLE, vsplat(MAX_LIFT)) * (1.0F - share);
    return (air_push){{across * sheet->bent + felt.x * EDGE_DRAG + felt.y * lift,
                       felt.y * (sheet->flat * sheet->flat) - felt.x * lift,
                       along * sheet->bent + felt.z * EDGE_DRAG},
                      along * sheet->flat,
                      across * sheet->flat + (vabs(felt.x) + vabs(felt.y)) * tumble};
}

/* A turn about the air's direction bends a glide into a spiral. A turn broadside to the air models
 * the greater pressure on the leading edge; without it a spinning piece would fall edge first. */
LANE_INLINE vvec3 steering(const paper *sheet, vvec3 air, vuint swirl_bits, vfloat over_length)
{
    const vvec3 swirl = v3_scale(air, trait_within(swirl_bits, over_length * sheet->swirl));
    const vfloat nose = vwith_sign(over_length * sheet->broadside, air.z);
    return (vvec3){swirl.x + vwithin(air.y, air.z) * nose, swirl.y - vwithin(air.x, air.z) * nose,
                   swirl.z};
}

LANE_INLINE vquat turn_of(const paper *sheet, const float *after, vvec3 air, vuint swirl_bits,
                          vfloat elapsed)
{
    const vfloat over_length = elapsed * sheet->over_length;
    const vvec3 steer = steering(sheet, air, swirl_bits, over_length);
    const vfloat pitch = vload(after + STATE_PITCH) * over_length;
    const vfloat roll = vload(after + STATE_ROLL) * (elapsed * sheet->over_width);
    const vfloat most = vsplat(MAX_HALF_TURN);
    return (vquat){vwithin(steer.x - pitch, most), vwithin(steer.y, most),
                   vwithin(steer.z + roll, most), vsplat(1)};
}

/* These are two loops because one would be a dependency chain too long for the processor to overlap
 * with the next pieces'. `airs` has the air velocity of each piece, in its own axes. */
LANE_INLINE void push_pieces(const step_input *input, const batch *part, const paper *sheet,
                             bool shared, vvec3 *airs)
{
    const flight common = shared_flight(input);
    const uint32_t body = body_of(input->rules, part, 0);
    breeze wind = breeze_of(input, body);
    eddies gusts = eddies_at(body, (uint32_t)input->end);
    trait_run masses = trait_run_from(body, MASS_TRAIT);
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        batch_fetch_ahead(part, slot, CONFETTI_STATE / ROW, 0, 8);
        const flight step = shared ? common : own_flight(input, part, slot);
        const float *before = batch_before(part, slot);
        vframe axes;
        frame_of_rotation(rotation_load(before), vsplat(2), &axes);
        const vvec3 falling = v3_add(v3_load(before + STATE_VELOCITY, ROW), step.fall);
        const vvec3 air = frame_transposed(&axes, v3_sub(next_wind(&wind), falling));
        const vfloat pitch = vload(before + STATE_PITCH);
        const vfloat roll = vload(before + STATE_ROLL);
        const air_push push = push_of_air(sheet, air, pitch, roll, next_tumble(sheet, &gusts),
                                          next_drag_share(&step, &masses));
        float *after = batch_state(part, slot);
        move(before, after, v3_add(falling, frame_vector(&axes, push.velocity)), step.elapsed);
        vstore(after + STATE_PITCH, pitch + push.pitch);
        vstore(after + STATE_ROLL, roll + push.roll);
        airs[slot / LANES] = air;
    }
}

LANE_INLINE void turn_pieces(const step_input *input, const batch *part, const paper *sheet,
                             bool shared, const vvec3 *airs)
{
    const vfloat whole_step = shared_flight(input).elapsed;
    trait_run swirls = trait_run_from(body_of(input->rules, part, 0), SWIRL_TRAIT);
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        batch_fetch_ahead(part, slot, CONFETTI_STATE / ROW, 8, CONFETTI_STATE / ROW);
        float *after = batch_state(part, slot);
        const vquat turn = turn_of(sheet, after, airs[slot / LANES], next_bits(&swirls),
                                   shared ? whole_step : time_in_step(input, part, slot));
        rotation_store(after,
                       vq_normalize(vq_multiply(rotation_load(batch_before(part, slot)), turn)));
    }
}

void KERNEL(fly_confetti)(const step_input *input, const batch *part)
{
    /* A local copy, since the compiler must assume that stores to the state alias `*part`. */
    const batch own = *part;
    const paper sheet = paper_of(input);
    vvec3 airs[BATCH_PARTICLES / LANES];
    if (share_one_flight(input, part)) {
        push_pieces(input, &own, &sheet, true, airs);
        turn_pieces(input, &own, &sheet, true, airs);
    } else {
        push_pieces(input, &own, &sheet, false, airs);
        turn_pieces(input, &own, &sheet, false, airs);
    }
}
