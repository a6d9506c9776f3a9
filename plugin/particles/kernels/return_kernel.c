/* The particles of a reversed dissolve, which retrace the way that they would have left by.
 *
 * Drag cannot be stepped backward, since that multiplies every error. So free flight is a formula
 * of the time that is left, flows run backward, and what remains between a particle and its point
 * on the moving surface is taken away by the time it arrives. No future pose is needed. */
#include "particles/kernels/flows.h"

enum { SCATTER_STEPS = 16 };

/* Where free flight leads in `time`. A rational function stands for the exponential of drag, with
 * the same start and the same limit. */
LANE_INLINE vvec3 flown(const step_input *input, vvec3 thrown, vfloat time)
{
    const effect_settings *settings = input->rules->settings;
    const vfloat drag = time * settings->resistance;
    const vfloat coasting = time / (1.0F + drag);
    const vvec3 acceleration = v3_add_scaled(v3_splat(input->gravity), v3_splat(input->force),
                                             vsplat(settings->force_strength.value));
    const vvec3 blown =
        v3_add_scaled(v3_scale(thrown, coasting), v3_splat(input->wind), time - coasting);
    return v3_add_scaled(blown, acceleration, time * time / (2.0F + drag));
}

/* Moves a point from one time of its outward path to another, by the midpoint rule. */
static void travel(const step_input *input, const vvec3 *thrown, const vfloat times[2],
                   vvec3 *point)
{
    const vfloat elapsed = times[1] - times[0];
    const vvec3 flight = v3_sub(flown(input, *thrown, times[1]), flown(input, *thrown, times[0]));
    vvec3 path = {vsplat(0), vsplat(0), vsplat(0)};
    for (int pass = 0; pass < 2; pass++) {
        const vvec3 sampled = v3_add_scaled(*point, path, vsplat(0.5F));
        path = v3_add_scaled(flight, noise_at(&input->flow_midway, sampled), elapsed);
    }
    *point = whirled(input, v3_add(*point, path), elapsed);
}

void KERNEL(scatter_from_home)(const step_input *input, const batch *part)
{
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        float *state = batch_state(part, slot);
        float *stored_throw = batch_birth_data(part, slot) + BIRTH_THROW;
        const vmask newborn = in_range(part, particle_numbers(part, slot));
        const vvec3 home = v3_load(state + STATE_POSITION, ROW);
        const vvec3 thrown = v3_load(state + STATE_VELOCITY, ROW);
        const vfloat stride = particle_life(input->rules, part, slot) * (1.0F / SCATTER_STEPS);
        vvec3 point = home;
        vvec3 earlier = home;
        for (int step = 0; step < SCATTER_STEPS; step++) {
            earlier = point;
            travel(input, &thrown,
                   (const vfloat[]){stride * (float)step, stride * (float)(step + 1)}, &point);
        }
        const vvec3 velocity = v3_scale(v3_sub(earlier, point), 1.0F / stride);
        v3_store(state + STATE_POSITION, ROW, v3_select(newborn, point, home));
        v3_store(state + STATE_VELOCITY, ROW, v3_select(newborn, velocity, thrown));
        v3_store(stored_throw, ROW, v3_select(newborn, thrown, v3_load(stored_throw, ROW)));
    }
}

/* The share of its first error that a particle still has, with this share of its life left. */
LANE_INLINE vfloat error_left(vfloat share)
{
    return share * share * (3.0F - 2.0F * share);
}

void KERNEL(fly_home)(const step_input *input, const batch *part, const float *homes)
{
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        const vfloat life = particle_life(input->rules, part, slot);
        const vfloat elapsed = time_in_step(input, part, slot);
        const vfloat overdue = particle_age(part, slot, input->end) - life;
        const vfloat left[2] = {vmax(elapsed - overdue, vsplat(0)), vmax(-overdue, vsplat(0))};
        const vvec3 thrown = v3_load(batch_birth_data(part, slot) + BIRTH_THROW, ROW);
        const float *before = batch_before(part, slot);
        const vvec3 start = v3_load(before + STATE_POSITION, ROW);
        vvec3 point = start;
        travel(input, &thrown, left, &point);

        const vvec3 home = placed_point(&input->character, v3_load(homes + slot, BATCH_PARTICLES));
        const vfloat kept =
            error_left(left[1] / life) / vmax(error_left(left[0] / life), vsplat(1e-20F));
        point = v3_mix(v3_add(home, flown(input, thrown, left[1])), point, kept);

        const vmask moves = vless(vsplat(0), elapsed);
        float *state = batch_state(part, slot);
        v3_store(state + STATE_VELOCITY, ROW,
                 v3_select(moves, v3_scale(v3_sub(point, start), 1.0F / elapsed),
                           v3_load(before + STATE_VELOCITY, ROW)));
        v3_store(state + STATE_POSITION, ROW, v3_select(moves, point, start));
    }
}
