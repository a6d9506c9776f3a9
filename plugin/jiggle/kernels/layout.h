/* How a group's chains lie in lanes.
 *
 * A strand is a path of bones without a branch: from a root or a fork down to an end or the next
 * fork. Strands of about the same length stand side by side in a bundle, and a row holds one point
 * of each, so a point's parent is in the same lane of the row above. Where a character leaves lanes
 * free, the pattern repeats across them, and each repeat is a slot for another character.
 *
 * No lane's result may depend on another character's lanes or on the number of lanes. A branch on
 * vany may only skip work that would change nothing. */
#pragma once

#include "base/lane_bits.h"
#include "jiggle/kernels/chain_contacts.h"
#include "jiggle/kernels/row.h"

/* One lane of a vfloat or a vint. */
#define FLOAT_LANE(vector, lane) (((float *)&(vector))[lane])
#define INT_LANE(vector, lane) (((int32_t *)&(vector))[lane])

typedef struct lane_collider {
    collider_kind kind;
    bool tapers;       /* in some lane */
    vvec3 start, axis; /* a plane's axis is its normal */
    vfloat radius, taper;
    vfloat square, inverse_square; /* of the axis, less the taper's */
    vframe box;
    vvec3 half_size;
} lane_collider;

/* A collider that a row of lines may touch. See nearby.h. */
typedef struct candidate {
    const lane_collider *shape;
    uint32_t place; /* of the lines' clearances from it */
} candidate;

/* Each strand's first, second or third near capsule, as one collider. */
enum { STRAND_BLENDS = 3 };

typedef struct strand_blend {
    vmask lanes;
    lane_collider shape;
} strand_blend;

typedef struct listed_collider {
    vmask lanes;
    uint32_t index; /* among the placed ones */
} listed_collider;

/* Each lane finds its own colliders in its own order. Past `count` come all that a host may
 * bring. */
typedef struct collider_list {
    uint32_t count;
    listed_collider *items;
    candidate *candidates; /* scratch */
} collider_list;

typedef struct bundle {
    vint anchors; /* offsets in bytes: into the placement, and the next two into the forces */
    vint spaces;
    vint controls;
    vint forks; /* where a bundle of branches hangs from: see row_gather */
    struct row *head;
    collider_list colliders;
    strand_blend *blends; /* their clearances follow those of the list */
    bool is_branch, is_keyed, keeps_shape, has_limits, has_bend_limits, has_hinges, has_pins;
    bool stretches, freezes;
    uint32_t sync_count;

    vframe carry, felt_turn; /* these are loaded for each run */
    vvec3 felt_travel;
    vfloat size;
    vframe hold; /* these two are as in chain_controls */
    vfloat freeze;
    vquat multipliers;    /* of damping, stiffness, gravity and wind */
    vfloat deepest;       /* of its contacts in this step, in slops */
    bool is_touched;      /* some point's `touch` is above 0 */
    vmask moves;          /* in this pass */
    vmask is_stuck;       /* for the rest of this substep */
    vmask is_taut;        /* as near to its pins as it can get, likewise */
    vmask has_looked;     /* for its contacts with the colliders, in this pass */
    bool must_move;       /* in this pass */
    bool was_solved;      /* in this round */
    uint32_t solved_from; /* the level from which down its guesses at active constraints hold */
} bundle;

/* The strands that lie below the same number of forks. Their rows come in the layout's `order`: all
 * the heads, then the row below each, then the rest. */
typedef struct tier {
    row *const *heads, *const *arms, *const *bones, *const *end;
} tier;

typedef struct link_end {
    vint point; /* see row_gather */
    vint parent;
    vfloat ball[4]; /* its position and radius, for contacts */
} link_end;

/* No two links of a row share a point, and they lie in rows so that the result is that of solving
 * them one by one. */
typedef struct link_row {
    link_end ends[2];
    vfloat along, compliance, slack, compression, slop;
    vmask holds; /* its length in the prediction, as the links of a sheet do */
    vmask collides;
    vmask has_length, joins_bones, is_anchored;
    vfloat length; /* at rest, where it is not the ends' distance as animated */
    vint anchors;  /* offsets in bytes into the placement */
    collider_list colliders;
    vfloat *clear_until; /* as in a row's projection */
    vfloat rest_length, tension;
} link_row;

typedef struct step_constants {
    vframe from_world;
    vfloat scale;
    vvec3 wind, ripple;
    vfloat ripple_phase, ripple_delay;
} step_constants;

typedef struct meetings {
    meeting_plan plan;
    int32_t *places; /* for each of its points, the gather index in the first slot */
    chain_contact_list contacts[LANES]; /* for each slot */
} meetings;

struct layout {
    uint32_t model;
    uint32_t width; /* the lanes of one slot */
    uint32_t slot_count;
    uint32_t bundle_count, row_count, link_row_count;
    bundle *bundles;
    row *rows;
    row **order; /* level by level, so that neighbours in it do not wait for each other */
    link_row *link_rows;
    uint32_t own_collider_count;
    size_t collider_offset; /* in a placement */
    bool has_controls, exaggerates;
    bool has_pins, has_bone_links, has_bounce, has_twist;
    bool is_coupled; /* a pass over one bundle can move another's bones, or hand them contacts */
    uint32_t tier_count;
    tier *tiers;
    lane_collider *colliders;
    meetings meetings;

    const kernel_run *run; /* the rest is set for each run */
    uint32_t features;
    bool holds_motion; /* newer than the records of the last run's characters */
    bool must_load_bones;
    bool holds_rest; /* the rows' bones are those of the rest pose */
    bool follows_scale, was_scaled;
    bool holds_scaled_motion; /* some row's `was_scaled` is set */
    uint32_t host_collider_count;
    lane_addresses inputs, outputs, motions, placements, befores, forces;
    step_constants constants;
    point_motion sink; /* for lanes that write nothing */
};

/* Where a point is in the rows. */
typedef struct point_place {
    uint32_t row;
    uint32_t column;
} point_place;

typedef struct layout_builder {
    const fln_rig *rig;
    const chain_set *set;
    const group_plan *group;
    arena *memory;
    layout *lanes;
    point_place *places; /* for each point of the set */
    uint32_t *met_bits;  /* these two hold the list of colliders being built */
    uint32_t *met_indices;
    uint32_t met_count;
} layout_builder;

void KERNEL(jiggle_fill_lane)(const layout_builder *work, uint32_t point, row *filled,
                              uint32_t lane);
/* Room for a `clear_until` of each collider of the list. */
vfloat *KERNEL(jiggle_reserve_clearances)(const layout_builder *work, const collider_list *list);
void KERNEL(jiggle_lay_out_forks)(const layout_builder *work);
void KERNEL(jiggle_lay_out_meetings)(const layout_builder *work);
void KERNEL(jiggle_lay_out_links)(layout_builder *work, arena *scratch);
/* Adds the colliders that both chains meet, for one column of every slot. */
void KERNEL(jiggle_meet_colliders)(layout_builder *work, const bound_chain *chain,
                                   const bound_chain *other, uint32_t column);
collider_list KERNEL(jiggle_finish_collider_list)(layout_builder *work);

#define EACH_BUNDLE(name, lanes)                                                                   \
    for (bundle *name = (lanes)->bundles; name < (lanes)->bundles + (lanes)->bundle_count; name++)

#define EACH_ROW(name, lanes)                                                                      \
    for (row *const *name##_at = (lanes)->order, *name = NULL;                                     \
         name##_at < (lanes)->order + (lanes)->row_count && (name = *name##_at); name##_at++)

LANE_INLINE vmask vmask_from_bits(uint32_t bits)
{
    static const int32_t each[MAX_LANES] = {1,       1 << 1,  1 << 2,  1 << 3, 1 << 4,  1 << 5,
                                            1 << 6,  1 << 7,  1 << 8,  1 << 9, 1 << 10, 1 << 11,
                                            1 << 12, 1 << 13, 1 << 14, 1 << 15};
    return vequal_int(vsplat_int((int32_t)bits) & vload_int(each), vload_int(each));
}

LANE_INLINE vmask vmask_all(void)
{
    return vmask_from_bits(UINT16_MAX);
}

LANE_INLINE void set_lane(vmask *mask, uint32_t lane, bool value)
{
    *mask |= vmask_from_bits((uint32_t)value << lane);
}

/* The index that row_gather takes, for a point in the slot that `lane` belongs to. */
LANE_INLINE int32_t gather_index(const layout *lanes, point_place place, uint32_t lane)
{
    const uint32_t slot_start = lane - lane % lanes->width;
    return (int32_t)(place.row * (sizeof(row) / sizeof(float)) + slot_start + place.column);
}

/* The reverse. Its `column` is the lane. */
LANE_INLINE point_place place_of_index(int32_t index)
{
    const uint32_t floats_in_row = sizeof(row) / sizeof(float);
    return (point_place){(uint32_t)index / floats_in_row, (uint32_t)index % floats_in_row};
}

/* Reads any lane of any row. `field` is that field of the first row. */
LANE_INLINE vvec3 row_gather(const vvec3 *field, vint index)
{
    return (vvec3){vgather((const float *)&field->x, index),
                   vgather((const float *)&field->y, index),
                   vgather((const float *)&field->z, index)};
}

LANE_INLINE vfloat float_gather(const vfloat *field, vint index)
{
    return vgather((const float *)field, index);
}

LANE_INLINE vquat quat_gather(const vquat *field, vint index)
{
    return (vquat){float_gather(&field->x, index), float_gather(&field->y, index),
                   float_gather(&field->z, index), float_gather(&field->w, index)};
}

/* The reverse of float_gather, for some lanes. */
LANE_INLINE void scatter(vfloat *field, vint index, vfloat value, vmask wanted)
{
    EACH_LANE (lane, vmask_bits(wanted)) {
        ((float *)field)[INT_LANE(index, lane)] = FLOAT_LANE(value, lane);
    }
}

/* Brings one vector of the forks down to a head. */
#define COPY_FROM_FORKS(lanes, head, field)                                                        \
    ((head)->field = row_gather(&(lanes)->rows->field, (head)->bundle->forks))

LANE_INLINE vframe frame_gather(const vframe *field, vint index)
{
    return (vframe){row_gather(&field->x, index), row_gather(&field->y, index),
                    row_gather(&field->z, index), row_gather(&field->origin, index)};
}

/* Gives a head the frames that its bundle hangs from. */
LANE_INLINE void hang_head(const layout *lanes, row *head)
{
    if (head->bundle->is_branch) {
        head->frame = frame_gather(&lanes->rows->frame, head->bundle->forks);
        if (lanes->follows_scale) {
            head->size = float_gather(&lanes->rows->size, head->bundle->forks);
            head->own_size = float_gather(&lanes->rows->own_size, head->bundle->forks);
            head->radius = float_gather(&lanes->rows->radius, head->bundle->forks);
        }
    }
    head->is_sheared = frame_is_sheared(&head->frame) | head->scales;
}

LANE_INLINE uint32_t collider_count(const layout *lanes, const collider_list *list)
{
    return list->count + lanes->host_collider_count;
}

/* NULL if the bundle holds only roots. */
LANE_INLINE row *first_bone(const bundle *strands)
{
    return strands->is_branch ? strands->head->child : strands->head->child->child;
}
