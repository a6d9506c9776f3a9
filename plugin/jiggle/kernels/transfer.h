/* Brings the seated characters' records into lanes, and the results back. */
#pragma once

#include "jiggle/kernels/layout.h"

/* Seats the characters, and loads their forces and the frames that their chains hang from. */
void KERNEL(jiggle_begin_run)(layout *lanes, const kernel_run *run);

/* A placed_collider for each lane. */
typedef struct collider_records {
    vquat centre, up, side, sizes;
} collider_records;

collider_records KERNEL(jiggle_read_collider)(const layout *lanes, const lane_addresses *placements,
                                              uint32_t index);
void KERNEL(jiggle_shape_collider)(const collider_records *records, lane_collider *shape);

/* Loads the colliders as they are at `share` of the way through the step; NULL for its end. */
void KERNEL(jiggle_load_colliders)(layout *lanes, const vfloat *share);

LANE_INLINE lane_addresses addresses_at(const lane_addresses *bases, const vint *offsets)
{
    lane_addresses result;
    for (int lane = 0; lane < LANES; lane++) {
        result.at[lane] = bases->at[lane] + INT_LANE(*offsets, lane);
    }
    return result;
}

LANE_INLINE lane_addresses targets_at(layout *lanes, const lane_addresses *bases,
                                      const vint *offsets)
{
    lane_addresses result;
    for (int lane = 0; lane < LANES; lane++) {
        const int32_t offset = INT_LANE(*offsets, lane);
        char *const base = bases->at[lane];
        result.at[lane] = offset < 0 ? (char *)&lanes->sink : base + offset;
    }
    return result;
}

LANE_INLINE vvec3 load_vector(const lane_addresses *records, size_t offset)
{
    return vq_vector(vload_records(records, offset));
}

LANE_INLINE vquat load_rotation(const lane_addresses *bones)
{
    return vload_records(bones, offsetof(fln_transform, rotation));
}

/* Starts one float early, so as not to read past the transform. */
LANE_INLINE vvec3 load_scale(const lane_addresses *bones)
{
    const vquat fields = vload_records(bones, offsetof(fln_transform, scale) - sizeof(float));
    return (vvec3){fields.y, fields.z, fields.w};
}

/* Skipped work can change the sign of a zero and nothing else; adding zero makes them all +0. */
LANE_INLINE vquat with_plain_zeros(vquat q)
{
    return (vquat){q.x + 0.0F, q.y + 0.0F, q.z + 0.0F, q.w + 0.0F};
}

/* Input so large that it overflows must not stay in the motion. */
LANE_INLINE void store_motion(const lane_addresses *targets, size_t offset, vquat fields)
{
    const vmask is_sound = vless(vq_dot(fields, fields), vsplat(1e36F));
    vstore_records(targets, offset,
                   vq_select(is_sound, with_plain_zeros(fields), vq_join(v3_zero(), vsplat(0))));
}

/* Writes the row's bones with a unit `turn`, in their parents' space, on top of their rotation.
 * One too small to be more than rounding leaves the rotation exactly as it is. */
LANE_INLINE void write_rotations(layout *lanes, const row *bones, vquat turn)
{
    const vmask is_turned = vgreater(v3_square(vq_vector(turn)), vsplat(4e-12F));
    const vquat turned = with_plain_zeros(vq_multiply(turn, bones->rotation));
    const lane_addresses targets = targets_at(lanes, &lanes->outputs, &bones->rotation_targets);
    vstore_records(&targets, offsetof(fln_transform, rotation),
                   vq_select(is_turned, turned, vq_scale(bones->rotation, vsign(turn.w))));
}
