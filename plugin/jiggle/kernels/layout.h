/* How a group's chains lie in lanes.
 *
 * A strand is a path without forks: from a root, or from a fork's lesser child, down the heirs.
 * Strands of about the same length stand side by side in a bundle, and a row holds one point of
 * each, so a point's parent is in the same lane of the row above. Where a character leaves lanes
 * free, the pattern repeats across them, and each repeat is a seat for another character.
 *
 * No lane's result may depend on another character's lanes or on the number of lanes. A branch on
 * vany may only skip work that would change nothing. */
#pragma once

#include "jiggle/kernels/directions.h"
#include "jiggle/kernels/kernels.h"

/* One lane of a vfloat or a vint. */
#define FLOAT_LANE(vector, lane) (((float *)&(vector))[lane])
#define INT_LANE(vector, lane) (((int32_t *)&(vector))[lane])

typedef struct met_collider {
    vmask lanes;
    uint32_t index; /* among the placed ones */
} met_collider;

/* Each lane finds its own colliders in its own order. Past `count` come all that a host may
 * bring. */
typedef struct met_list {
    uint32_t count;
    met_collider *items;
} met_list;

typedef struct bundle {
    vint anchors; /* offsets in bytes: into the placement, and the next two into the forces */
    vint spaces;
    vint cues;
    vint forks; /* where a bundle of branches hangs from: see row_gather */
    struct row *head;
    met_list colliders;
    bool is_branch, is_keyed, keeps_shape, has_limits, has_bend_limits, has_hinges, has_pins;
    uint32_t sync_count;

    vframe carry, felt_turn; /* these are loaded for each run */
    vvec3 felt_travel;
    vquat multipliers; /* of damping, stiffness, gravity and wind */
} bundle;

/* A head is no point of its own. It stands for the anchors or forks that its bundle hangs from. */
typedef enum row_kind { ROW_HEAD, ROW_ROOT, ROW_BONE } row_kind;

/* For the `vrm` model: see vrm_limit.h. */
typedef struct joint_limit {
    vmask applies, is_cone;
    vquat rotation;      /* from the limit's space into the bone's */
    vfloat cosine, sine; /* of the cone's angle, or of the greatest pitch */
    vfloat yaw_sine;
} joint_limit;

typedef struct row {
    struct row *parent;
    struct row *child; /* NULL in a bundle's last row */
    bundle *bundle;
    row_kind kind;
    uint32_t level;

    vmask is_live, is_tip, turns, moves, swings;
    vmask goes_on;    /* as in point_motion */
    vmask is_uneven;  /* in its own scale */
    vmask is_sheared; /* its frame, by that or from above */
    vint bones;       /* offsets in bytes; a target is negative in lanes that write nothing */
    vint motions;
    vint rotation_targets;
    vint motion_targets;

    vfloat damping, stiffness, radius;
    vvec3 gravity;
    vvec3 tip; /* in the bone's own units; the tail, for the `vrm` model */
    vfloat shortest;

    vframe frame; /* animated for the `pose` model, simulated for `vrm` */
    vvec3 translation;
    vquat rotation;
    vframe local; /* the axes of its rotation and scale */
    vvec3 offset; /* from the parent, as animated */
    vfloat length;
    vvec3 previous; /* the last step's position, carried into this step */
    vvec3 position;
    vvec3 scale;
    vquat turn;

    vfloat rest_length, slop;
    vvec3 aim;        /* the offset's direction */
    vvec3 start;      /* the last step's position, as it was */
    vvec3 goal;       /* where the forces alone would take it */
    vfloat move;      /* from the one to the other */
    vvec3 direction;  /* from the parent, as simulated */
    vfloat overlap;   /* how deep it had to stay in a collider */
    vfloat is_pushed; /* 1 once a contact has moved it or a point above it */
    vfloat is_rolled;

    vfloat wind, rate;
    vfloat felt_travel, felt_turn;
    vvec3 shown_gravity;    /* what the modelled shape shows already, in the parent's own space */
    vfloat hanging_gravity; /* the part of that which pulls along the bone */
    vfloat limit_cosine, bend_cosine;
    vvec3 hinge_axis;
    vfloat hinge_cosine, hinge_middle_cosine, hinge_middle_sine;
    vvec3 hinge_normal, hinge_middle;
    vmask is_linked, is_limited_first, is_hinged, is_pinned, ends_at_pin;
    vfloat farthest, longest; /* the sum and the greatest of the lengths from here to the pin */
    vvec3 pin;
    vfloat sync_gains[LIMIT_SYNC_BONES];
    vframe written; /* its frame in the output; only found where there is shear */
    vvec3 settled;  /* its position before the links were last pushed */
    vvec3 wanted;   /* its position before it was settled */
    vvec3 relief;   /* the shift of its whole bone that would spare it a sharp turn */
    vvec3 lead;     /* the shift of its target by the sync bones */
    joint_limit joint_limit;
} row;

typedef struct link_end {
    vint point; /* see row_gather */
    vint parent;
    vfloat radius;
} link_end;

/* No two links of a row share a point, and they lie in rows so that the result is that of solving
 * them one by one. */
typedef struct link_row {
    link_end ends[2];
    vfloat along, compliance, slack, compression, slop;
    vmask holds; /* its length, and does not only collide */
    vmask collides;
    met_list colliders;
    vfloat rest_length, tension;
} link_row;

typedef struct lane_collider {
    collider_kind kind;
    bool tapers;       /* in some lane */
    vvec3 start, axis; /* a plane's axis is its normal */
    vfloat radius, taper;
    vfloat square, inverse_square; /* of the axis, less the taper's */
    vframe box;
    vvec3 half_size;
} lane_collider;

/* Where a line and a capsule come closest, as a share of each. */
typedef struct closest_pair {
    vfloat share, along;
} closest_pair;

/* What a row knows of its distance to one collider: no contact while the bone's end has moved less
 * than the root of `apart_square`, less `reach`. */
typedef struct nearness {
    vfloat apart_square, reach;
    closest_pair closest;
    vmask is_due;
    const lane_collider *shape;
    struct turning *bones;
} nearness;

/* So many rows of a level are settled together. */
enum { ROWS_AT_ONCE = 2 };

typedef struct weather {
    vframe from_world;
    vfloat scale;
    vfloat longest_snap; /* that a limit may make at once, and pass through no collider */
    vvec3 wind, ripple;
    vfloat ripple_phase, ripple_delay;
} weather;

struct layout {
    uint32_t model;
    uint32_t width; /* the lanes of one seat */
    uint32_t seat_count;
    uint32_t bundle_count, row_count, link_row_count;
    bundle *bundles;
    row *rows;
    row **order; /* level by level, so that neighbours in it do not wait for each other */
    link_row *link_rows;
    uint32_t own_collider_count;
    size_t collider_offset; /* in a placement */
    bool has_cues;
    bool gives_way; /* some bone does */
    lane_collider *colliders;
    nearness *near;
    nearness **due;

    const kernel_run *run; /* the rest is set for each run */
    uint32_t features;
    bool holds_motion; /* newer than the records of the last run's characters */
    bool must_load_bones;
    bool holds_rest; /* the rows' bones are those of the rest pose */
    uint32_t host_collider_count;
    lane_addresses inputs, outputs, motions, placements, befores, forces;
    weather weather;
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
    uint32_t *met_bits;  /* these two hold the met_list being built */
    uint32_t *met_indices;
    uint32_t met_count;
    uint32_t longest_met_list;
} layout_builder;

void KERNEL(jiggle_fill_lane)(const layout_builder *work, uint32_t point, row *filled,
                              uint32_t lane);
void KERNEL(jiggle_lay_out_links)(layout_builder *work, arena *scratch);
/* Adds the colliders that both chains meet, for one column of every seat. */
void KERNEL(jiggle_meet_colliders)(layout_builder *work, const bound_chain *chain,
                                   const bound_chain *other, uint32_t column);
met_list KERNEL(jiggle_finish_met_list)(layout_builder *work);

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

/* The index that row_gather takes, for a point in the seat that `lane` belongs to. */
LANE_INLINE int32_t gather_index(const layout *lanes, point_place place, uint32_t lane)
{
    const uint32_t seat_start = lane - lane % lanes->width;
    return (int32_t)(place.row * (sizeof(row) / sizeof(float)) + seat_start + place.column);
}

/* Reads any lane of any row. `field` is that field of the first row. */
LANE_INLINE vvec3 row_gather(const vvec3 *field, vint index)
{
    return (vvec3){vgather((const float *)&field->x, index),
                   vgather((const float *)&field->y, index),
                   vgather((const float *)&field->z, index)};
}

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
    }
    head->is_sheared = frame_is_sheared(&head->frame);
}

LANE_INLINE uint32_t met_count(const layout *lanes, const met_list *list)
{
    return list->count + lanes->host_collider_count;
}
