#include "abi/entry.h"

#include "model/rig.h"
#include "model/transform.h"

#include <string.h>

#define FIRST_DESC_SIZE offsetof(fln_rig_desc, extent)

static fln_status create(fln_context *context, const fln_rig_desc *desc, fln_rig **rig,
                         fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(rig);
    REQUIRE(context);
    fln_rig_desc own;
    if (descriptor_read(&own, sizeof own, FIRST_DESC_SIZE, desc, 0, "fln_rig_desc", error)) {
        *rig = rig_create(context, &own, error);
    }
    return error->code;
}

static void release(fln_rig *rig)
{
    object_release(rig);
}

static fln_status describe(const fln_rig *rig, fln_rig_desc *desc, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(rig);
    const fln_rig_desc own = {
        .bone_count = rig->bone_count,
        .name = rig->name,
        .names = rig->names,
        .parents = rig->parents,
        .rest = rig->rest,
    };
    descriptor_write(desc, &own, sizeof own, FIRST_DESC_SIZE, "fln_rig_desc", error);
    return error->code;
}

static fln_status find_bone(const fln_rig *rig, const char *name, int32_t *bone, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(rig);
    REQUIRE(name);
    REQUIRE(bone);
    *bone = rig_find(rig, name, error);
    return error->code;
}

static fln_status matrices(const fln_rig *rig, const fln_transform *pose, float *results,
                           fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(rig);
    REQUIRE(pose);
    REQUIRE(results);
    if (!transforms_are_finite(pose, rig->bone_count)) {
        fail(error, FLN_ERROR_ARGUMENT, "%s: the pose is not finite", rig->name);
        return error->code;
    }
    /* The host's floats need not be aligned as cglm wants them. */
    SCRATCH_ARENA(scratch, rig->base.context);
    matrix *aligned = ARENA_NEW(&scratch, matrix, rig->bone_count);
    if (!aligned) {
        fail_memory(error);
        return error->code;
    }
    rig_matrices(rig, pose, aligned);
    memcpy(results, aligned, rig->bone_count * sizeof *aligned);
    return FLN_OK;
}

const fln_rig_api rig_api = {
    .create = create,
    .release = release,
    .describe = describe,
    .find_bone = find_bone,
    .matrices = matrices,
};
