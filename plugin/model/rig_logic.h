/* A rig's own logic: constraints that pose some bones from others, as PMX and VRM files have them.
 * They are solved in order, on a bone-local pose. model/logic_keys.h turns them into keys. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* Files store these numbers, and those of the flags: see formats/gltf/mmd_extras.h. */
typedef enum constraint_kind {
    /* PMX. These build on the keys of the bones that they drive. */
    CONSTRAINT_INHERIT_TURN, /* `bone` adds `weight` times the turn of `source` from rest */
    CONSTRAINT_INHERIT_MOVE, /* the same for its move */
    CONSTRAINT_IK,           /* the links turn until `bone` is at `source`, the goal */
    /* VRMC_node_constraint. These replace the rotation of `bone`. */
    CONSTRAINT_ROLL,
    CONSTRAINT_AIM,
    CONSTRAINT_ROTATION,
    CONSTRAINT_KIND_COUNT
} constraint_kind;

enum {
    /* What is inherited is measured in component space, and not against the source's parent. */
    CONSTRAINT_COMPONENT_SPACE = 1,
    /* The file's rigid bodies also move this IK's links, and override it. */
    CONSTRAINT_UNDER_PHYSICS = 2
};

typedef struct rig_constraint {
    uint32_t kind;  /* a constraint_kind */
    uint32_t flags; /* CONSTRAINT_ bits */
    int32_t bone;
    int32_t source;
    float weight;  /* all but IK */
    float axis[3]; /* roll and aim: a unit vector in the space of `bone` */
    uint32_t iterations;
    float largest_step; /* radians that a link may turn in one iteration */
    uint32_t first_link;
    uint32_t link_count;
} rig_constraint;

/* Each link is an ancestor of the one before it; the first is an ancestor of the effector. */
typedef struct ik_link {
    int32_t bone;
    uint32_t is_limited;
    float least[3]; /* Euler angles from rest in radians, for the rotation Rx Ry Rz */
    float most[3];
} ik_link;

typedef struct rig_logic {
    uint32_t constraint_count;
    uint32_t link_count;
    rig_constraint *constraints;
    ik_link *links;
} rig_logic;

/* Checks and copies `logic`. Call it only before the rig is shared. */
bool rig_set_logic(fln_rig *rig, const rig_logic *logic, fln_error *error);

static inline bool constraint_replaces_keys(const rig_constraint *constraint)
{
    return constraint->kind >= CONSTRAINT_ROLL;
}

/* The bones that a constraint changes: an IK's links, or else its one bone. */
static inline uint32_t constraint_driven_count(const rig_constraint *constraint)
{
    return constraint->kind == CONSTRAINT_IK ? constraint->link_count : 1;
}

static inline int32_t constraint_driven_bone(const rig_logic *logic,
                                             const rig_constraint *constraint, uint32_t index)
{
    return constraint->kind == CONSTRAINT_IK ? logic->links[constraint->first_link + index].bone
                                             : constraint->bone;
}
