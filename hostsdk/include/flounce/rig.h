/* A rig is a tree of named bones with a rest pose. A pose is one fln_transform per bone. */
#ifndef FLOUNCE_RIG_H
#define FLOUNCE_RIG_H

#include "core.h"

#define FLN_RIG_ID "flounce.rig/1"

typedef struct fln_rig_desc {
    uint32_t size;
    uint32_t bone_count;
    const char *name;          /* for messages; may be NULL */
    const char *const *names;  /* need not be unique */
    const int32_t *parents;    /* FLN_NONE, or the index of an earlier bone */
    const fln_transform *rest; /* bone-local */
    /* In metres: the rig's size, which default lengths follow. 0: the longest side of the box
     * around the joints at rest. Give it if some bones, such as props, are no part of the body. */
    double extent;
} fln_rig_desc;

typedef struct fln_rig_api {
    fln_status (*create)(fln_context *context, const fln_rig_desc *desc, fln_rig **rig,
                         fln_error *error);
    void (*release)(fln_rig *rig);

    /* Fills `desc` with pointers that live as long as the rig. */
    fln_status (*describe)(const fln_rig *rig, fln_rig_desc *desc, fln_error *error);

    /* Finds a bone by name, by the end of its path ("Arm_L/Ribbon") or by index ("#12").
     * The error suggests the nearest name, or lists the candidates for an ambiguous one. */
    fln_status (*find_bone)(const fln_rig *rig, const char *name, int32_t *bone, fln_error *error);

    /* Writes each bone's component-space matrix, 16 floats a bone, for a bone-local pose. */
    fln_status (*matrices)(const fln_rig *rig, const fln_transform *pose, float *matrices,
                           fln_error *error);
} fln_rig_api;

#endif
