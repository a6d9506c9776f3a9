#include "abi/entry.h"

#include "base/bounds.h"
#include "rigging/write/write.h"

static fln_status add_bones(const fln_asset *asset, const fln_rigging_desc *desc,
                            const fln_progress *progress, fln_rigged **rigged, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(rigged);
    REQUIRE(asset);
    fln_rigging_desc own = {0};
    if (desc && !DESCRIPTOR_READ(fln_rigging_desc, &own, desc, 0, error)) {
        return error->code;
    }
    if (own.bone_budget == 1 || own.bone_budget > LIMIT_ADDED_BONES) {
        fail(error, FLN_ERROR_ARGUMENT, "a budget of %u bones is not from 2 to %u", own.bone_budget,
             LIMIT_ADDED_BONES);
        return error->code;
    }
    for (uint32_t index = 0; index < own.mesh_count; index++) {
        REQUIRE(own.meshes && own.meshes[index]);
    }
    for (uint32_t index = 0; index < own.material_count; index++) {
        REQUIRE(own.materials && own.materials[index]);
    }
    *rigged = rigged_create(asset, &own, progress, error);
    return error->code;
}

static void release(fln_rigged *rigged)
{
    object_release(rigged);
}

static fln_status describe(const fln_rigged *rigged, fln_rigged_desc *desc, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(rigged);
    const fln_rigged_desc own = {.first_bone = rigged->before->rig->bone_count,
                                 .asset = rigged->after,
                                 .lengths = rigged->lengths,
                                 .explanation = rigged->explanation};
    DESCRIPTOR_WRITE(fln_rigged_desc, desc, &own, error);
    return error->code;
}

static fln_status write_file(const fln_rigged *rigged, const char *path, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(rigged);
    REQUIRE(path);
    rigged_write(rigged, path, error);
    return error->code;
}

const fln_rigging_api rigging_api = {
    .add_bones = add_bones, .release = release, .describe = describe, .write = write_file};
