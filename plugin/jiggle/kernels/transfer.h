/* Brings the characters' records into lanes, and the results back. */
#pragma once

#include "jiggle/kernels/layout.h"

/* Gives the characters their lanes, and loads their motion, their forces and the frames that they
 * hang from. */
void KERNEL(jiggle_begin_run)(layout *lanes, const kernel_run *run);
void KERNEL(jiggle_recall)(layout *lanes);
/* Keeps the motion, if the run is one that does. */
void KERNEL(jiggle_end_run)(layout *lanes);

/* A placed_collider for each lane. */
typedef struct collider_records {
    vquat centre, up, side, sizes;
} collider_records;

collider_records KERNEL(jiggle_read_collider)(const layout *lanes, const lane_addresses *placements,
                                              uint32_t index);
void KERNEL(jiggle_shape_collider)(const collider_records *records, lane_collider *shape);

/* Loads the colliders as they are at `share` of the way through the step; NULL for its end. */
void KERNEL(jiggle_load_colliders)(layout *lanes, const vfloat *share);

/* The addresses are worked out as vectors and read back one by one, which beats keeping them in
 * registers. The empty statement holds the compiler to that. */
LANE_INLINE void find_addresses(const lane_addresses *bases, const vint *offsets,
                                lane_addresses *found)
{
    for (int lane = 0; lane < LANES; lane++) {
        found->at[lane] = bases->at[lane] + INT_LANE(*offsets, lane);
    }
    __asm__("" : "+m"(*found));
}

LANE_INLINE void find_targets(layout *lanes, const lane_addresses *bases, const vint *offsets,
                              lane_addresses *found)
{
    intptr_t targets[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const intptr_t offset = INT_LANE(*offsets, lane);
        const intptr_t is_idle = offset >> (8 * sizeof offset - 1);
        targets[lane] =
            (((intptr_t)bases->at[lane] + offset) & ~is_idle) | ((intptr_t)&lanes->sink & is_idle);
    }
    memcpy(found, targets, sizeof targets);
    __asm__("" : "+m"(*found));
}

LANE_INLINE vvec3 load_vector(const lane_addresses *records, size_t offset)
{
    return vq_vector(vload_records(records, offset));
}

/* Loads the row's bone-local transforms. A run whose chains are at rest, as were the last one's,
 * need not: most chain bones have no keys. */
LANE_INLINE void load_bones(const layout *lanes, row *bones)
{
    lane_addresses inputs;
    find_addresses(&lanes->inputs, &bones->bones, &inputs);
    bones->translation = load_vector(&inputs, offsetof(fln_transform, translation));
    bones->rotation = vload_records(&inputs, offsetof(fln_transform, rotation));
    /* One float early, so as not to read past the transform. */
    const vquat last = vload_records(&inputs, offsetof(fln_transform, scale) - sizeof(float));
    bones->scale = (vvec3){last.y, last.z, last.w};
    const vvec3 sizes = {vabs(last.y), vabs(last.z), vabs(last.w)};
    bones->is_uneven =
        vgreater(vabs(sizes.y - sizes.x) + vabs(sizes.z - sizes.x), sizes.x * LEAST_SHEAR);
}

/* The factor on lengths that goes with a factor on volumes. Rounding counts as no change. */
LANE_INLINE vfloat size_of_volume(vfloat volume)
{
    const vmask is_scaled = vgreater(vabs(volume - 1.0F), vsplat(1e-4F));
    return vany(is_scaled) ? vselect(is_scaled, vcube_root(volume), vsplat(1)) : vsplat(1);
}

/* Scales the row's radii with their bones. */
LANE_INLINE void follow_scale(const layout *lanes, row *bones)
{
    if (lanes->follows_scale) {
        const vfloat volume = vabs(bones->scale.x * bones->scale.y * bones->scale.z);
        const vmask has_own = vgreater(bones->inverse_volume, vsplat(0));
        const vfloat size =
            size_of_volume(vselect(has_own, volume * bones->inverse_volume, vsplat(1)));
        bones->size = bones->parent->size * size;
        bones->own_size = bones->kind == ROW_ROOT ? size : bones->parent->own_size * size;
        bones->radius = bones->rest_radius * bones->size;
    }
}

/* Skipped work can change the sign of a zero and nothing else; adding zero makes them all +0. */
LANE_INLINE vquat with_plain_zeros(vquat q)
{
    return (vquat){q.x + 0.0F, q.y + 0.0F, q.z + 0.0F, q.w + 0.0F};
}

/* Writes the row's bones as `turned`, which is `turn` on top of their rotation. A turn too small to
 * be more than rounding leaves the rotation exactly as it is. */
LANE_INLINE void write_rotations(layout *lanes, const row *bones, vquat turn, vquat turned)
{
    const vmask is_turned = vgreater(v3_square(vq_vector(turn)), 4e-12F * turn.w * turn.w);
    turned = with_plain_zeros(turned);
    if (!vall(is_turned)) {
        turned = vq_select(is_turned, turned, vq_scale(bones->rotation, vsign(turn.w)));
    }
    lane_addresses targets;
    find_targets(lanes, &lanes->outputs, &bones->rotation_targets, &targets);
    vstore_records(&targets, offsetof(fln_transform, rotation), turned);
}
