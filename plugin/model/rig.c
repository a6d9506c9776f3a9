#include "model/rig.h"

#include "base/bounds.h"
#include "base/text.h"
#include "model/transform.h"

#include <stdlib.h>
#include <string.h>

static bool check_bones(fln_rig *rig, fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    uint32_t *depths = ARENA_NEW(&scratch, uint32_t, rig->bone_count);
    if (!depths) {
        return fail_memory(error);
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        if (parent < FLN_NONE || parent >= bone) {
            return fail(error, FLN_ERROR_ARGUMENT,
                        "%s: bone %d \"%s\" has parent %d; parents must come before their children",
                        rig->name, bone, rig->names[bone], parent);
        }
        depths[bone] = parent == FLN_NONE ? 1 : depths[parent] + 1;
        if (depths[bone] > LIMIT_BONE_DEPTH) {
            return fail(error, FLN_ERROR_LIMIT, "%s: bone \"%s\" is more than %u levels deep",
                        rig->name, rig->names[bone], LIMIT_BONE_DEPTH);
        }
        if (!transforms_are_finite(&rig->rest[bone], 1)) {
            return fail(error, FLN_ERROR_ARGUMENT,
                        "%s: the rest transform of bone \"%s\" is not finite", rig->name,
                        rig->names[bone]);
        }
    }
    return true;
}

static void link_children(fln_rig *rig)
{
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        rig->first_children[bone] = FLN_NONE;
        rig->next_siblings[bone] = FLN_NONE;
    }
    for (int32_t bone = (int32_t)rig->bone_count - 1; bone >= 0; bone--) {
        const int32_t parent = rig->parents[bone];
        if (parent != FLN_NONE) {
            rig->next_siblings[bone] = rig->first_children[parent];
            rig->first_children[parent] = bone;
        }
    }
}

/* Each points into the rig's list of names. */
static int compare_names(const void *a, const void *b)
{
    const char *const *first = *(const char *const *const *)a;
    const char *const *second = *(const char *const *const *)b;
    const int order = strcmp(*first, *second);
    return order ? order : (int)(first - second);
}

static bool index_names(fln_rig *rig, fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    const char ***sorted = ARENA_NEW(&scratch, const char **, rig->bone_count);
    if (!sorted) {
        return fail_memory(error);
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        sorted[bone] = &rig->names[bone];
    }
    qsort(sorted, rig->bone_count, sizeof *sorted, compare_names);
    for (uint32_t i = 0; i < rig->bone_count; i++) {
        rig->by_name[i] = (int32_t)(sorted[i] - rig->names);
    }
    return true;
}

float rig_extent(const fln_rig *rig, const bool *counts)
{
    float longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
            if (!counts || counts[bone]) {
                low = fminf(low, rig->rest_matrices[bone].columns[3][axis]);
                high = fmaxf(high, rig->rest_matrices[bone].columns[3][axis]);
            }
        }
        longest = fmaxf(longest, high - low);
    }
    return longest > 1e-9F && isfinite(longest) ? longest : 0;
}

static bool build(fln_rig *rig, const fln_rig_desc *desc, fln_error *error)
{
    arena *memory = &rig->base.memory;
    const uint32_t count = desc->bone_count;
    rig->bone_count = count;
    rig->name = text_copy(memory, desc->name ? desc->name : "the rig");
    rig->names = ARENA_NEW(memory, const char *, count);
    rig->parents = ARENA_COPY(memory, desc->parents, count);
    rig->rest = ARENA_COPY(memory, desc->rest, count);
    rig->first_children = ARENA_NEW(memory, int32_t, count);
    rig->next_siblings = ARENA_NEW(memory, int32_t, count);
    rig->by_name = ARENA_NEW(memory, int32_t, count);
    rig->rest_matrices = ARENA_NEW(memory, matrix, count);
    for (uint32_t bone = 0; bone < count && !memory->failed; bone++) {
        rig->names[bone] = text_copy(memory, desc->names[bone]);
    }
    if (memory->failed || !check_bones(rig, error) || !index_names(rig, error)) {
        return false;
    }
    link_children(rig);
    rig_matrices(rig, rig->rest, rig->rest_matrices);
    const float extent = desc->extent > 0 ? (float)desc->extent : rig_extent(rig, NULL);
    rig->size = extent > 0 ? extent : 1;
    return true;
}

fln_rig *rig_create(fln_context *context, const fln_rig_desc *desc, fln_error *error)
{
    const char *name = desc->name ? desc->name : "the rig";
    if (desc->bone_count > LIMIT_BONES) {
        fail(error, FLN_ERROR_LIMIT, "%s: %u bones are more than the limit of %u", name,
             desc->bone_count, LIMIT_BONES);
        return NULL;
    }
    if (desc->bone_count > 0 && (!desc->names || !desc->parents || !desc->rest)) {
        fail(error, FLN_ERROR_ARGUMENT, "%s: `names`, `parents` or `rest` is NULL", name);
        return NULL;
    }
    if (desc->extent != 0 && !(desc->extent >= 1e-9 && desc->extent <= 1e9)) {
        fail(error, FLN_ERROR_ARGUMENT, "%s: `extent` must be 0, or from 1e-9 to 1e9 m", name);
        return NULL;
    }
    fln_rig *rig = object_create(context, sizeof *rig, error);
    return rig ? object_finish_creating(rig, build(rig, desc, error), error) : NULL;
}

void rig_matrices(const fln_rig *rig, const fln_transform *pose, matrix *matrices)
{
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        if (parent == FLN_NONE) {
            transform_to_matrix(&pose[bone], matrices[bone].columns);
        } else {
            mat4 local;
            transform_to_matrix(&pose[bone], local);
            glm_mat4_mul(matrices[parent].columns, local, matrices[bone].columns);
        }
    }
}
