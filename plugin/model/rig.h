/* A validated skeleton, parents first. */
#pragma once

#include "base/object.h"
#include "model/rig_logic.h"

#include <flounce/rig.h>

/* Column-major, and aligned so that cglm can take it as a mat4. It is not declared as one, since
 * the alignment of that changes with the instruction set. */
typedef float matrix_column[4] __attribute__((aligned(16)));
typedef union matrix {
    matrix_column columns[4];
    float values[16];
} matrix;

/* In metres. A character whose size is outside these bounds is probably in other units. */
#define SMALLEST_TRUE_SIZE 0.25F
#define LARGEST_TRUE_SIZE 4.0F
#define USUAL_HEIGHT 1.7F

struct fln_rig {
    object base;
    const char *name;
    uint32_t bone_count;
    const char **names;
    int32_t *parents;
    int32_t *first_children; /* FLN_NONE for a leaf */
    int32_t *next_siblings;  /* in index order; FLN_NONE after the last */
    fln_transform *rest;
    matrix *rest_matrices; /* component space */
    int32_t *by_name;      /* bone indices, sorted by name and then index */
    float size;            /* fln_rig_desc's `extent`; 1 if the box has no size */
    rig_logic logic;
};

fln_rig *rig_create(fln_context *context, const fln_rig_desc *desc, fln_error *error);
/* The longest side of the box around the joints at rest, of those that `counts` marks or of all; 0
 * if it has no size. */
float rig_extent(const fln_rig *rig, const bool *counts);

/* Finds a bone by name, by the end of its path or by "#index". Otherwise FLN_NONE and an error. */
int32_t rig_find(const fln_rig *rig, const char *name, fln_error *error);
/* The first bone with exactly this name, or FLN_NONE. */
int32_t rig_lookup(const fln_rig *rig, const char *name);
/* Text that rig_find resolves to this bone alone: its name where that is enough. */
const char *rig_unique_name(const fln_rig *rig, int32_t bone, arena *memory);

/* Component-space matrices of a bone-local pose. */
void rig_matrices(const fln_rig *rig, const fln_transform *pose, matrix *matrices);
