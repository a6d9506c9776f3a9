/* Carries particles along their flows. */
#include "particles/kernels/flows.h"

/* Short enough that a vortex carries a point almost straight. */
#define MOMENT_SECONDS 1e-5F

typedef struct batch_vectors {
    _Alignas(MEMORY_ALIGNMENT) float values[3 * BATCH_PARTICLES];
} batch_vectors;

/* Replaces each point with the flow there. */
static void sample_flow(const flow_moment *flow, batch_vectors *points, uint32_t slots)
{
    for (uint32_t slot = 0; slot < slots; slot += LANES) {
        const vvec3 point = v3_load(points->values + slot, BATCH_PARTICLES);
        v3_store(points->values + slot, BATCH_PARTICLES, noise_at(flow, point));
    }
}

static void sample_flow_at_particles(const flow_moment *flow, const batch *part, const float *state,
                                     batch_vectors *flows)
{
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        const float *block = state + block_offset(slot, part->state_size);
        v3_store(flows->values + slot, BATCH_PARTICLES, v3_load(block + STATE_POSITION, ROW));
    }
    sample_flow(flow, flows, part->slots);
}

/* The midpoint rule. */
void KERNEL(drift_with_flow)(const step_input *input, const batch *part)
{
    batch_vectors vectors;
    sample_flow_at_particles(&input->flow_at_start, part, part->before, &vectors);
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        const vvec3 ends = v3_add(v3_load(batch_before(part, slot) + STATE_POSITION, ROW),
                                  v3_load(batch_state(part, slot) + STATE_POSITION, ROW));
        const vvec3 flow = v3_load(vectors.values + slot, BATCH_PARTICLES);
        const vvec3 twice_midpoint = v3_add_scaled(ends, flow, time_in_step(input, part, slot));
        v3_store(vectors.values + slot, BATCH_PARTICLES, v3_scale(twice_midpoint, vsplat(0.5F)));
    }
    sample_flow(&input->flow_midway, &vectors, part->slots);
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        float *position = batch_state(part, slot) + STATE_POSITION;
        const vvec3 flow = v3_load(vectors.values + slot, BATCH_PARTICLES);
        const vfloat elapsed = time_in_step(input, part, slot);
        v3_store(position, ROW,
                 whirled(input, v3_add_scaled(v3_load(position, ROW), flow, elapsed), elapsed));
    }
}

void KERNEL(add_flow_velocity)(const step_input *input, const batch *part)
{
    batch_vectors flows;
    sample_flow_at_particles(&input->flow_at_start, part, part->state, &flows);
    for (uint32_t slot = 0; slot < part->slots; slot += LANES) {
        float *velocity = batch_state(part, slot) + STATE_VELOCITY;
        const vvec3 own = v3_load(velocity, ROW);
        vvec3 sum = v3_add(own, v3_load(flows.values + slot, BATCH_PARTICLES));
        const vvec3 point = v3_load(batch_state(part, slot) + STATE_POSITION, ROW);
        for (uint32_t i = 0; i < input->vortex_count; i++) {
            sum = v3_add_scaled(sum, whirl(&input->vortices[i], point, vsplat(MOMENT_SECONDS)),
                                vsplat(1 / MOMENT_SECONDS));
        }
        if (input->rules->settings->type == EFFECT_CONFETTI) {
            const vint pitch = vload_int(batch_state(part, slot) + STATE_PITCH);
            sum = v3_select(vequal_int(pitch, vbits(vsplat(LYING_PITCH))), own, sum);
        }
        v3_store(velocity, ROW, sum);
    }
}
