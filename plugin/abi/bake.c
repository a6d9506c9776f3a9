#include "abi/entry.h"

#include "bake/overrides.h"
#include "bake/partners.h"

static bool check_clip(const fln_clip *clip, uint32_t index, const fln_rig *rig, fln_error *error)
{
    if (!clip) {
        return fail(error, FLN_ERROR_ARGUMENT, "bake: item %u is NULL", index);
    }
    return !rig || clip->rig == rig ||
           fail(error, FLN_ERROR_ARGUMENT,
                "bake: clip \"%s\" is for another rig; retarget it first", clip->name);
}

static bool check_clips(const fln_clip *const *clips, uint32_t count, const fln_asset *asset,
                        fln_error *error)
{
    for (uint32_t index = 0; index < count; index++) {
        const fln_rig *rig = asset ? asset->rig : index > 0 ? clips[0]->rig : NULL;
        if (!check_clip(clips[index], index, rig, error)) {
            return false;
        }
    }
    return true;
}

static fln_status bake(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                       const fln_bake_desc *desc, const fln_progress *progress, fln_baked **baked,
                       fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(baked || count == 0);
    for (uint32_t index = 0; index < count; index++) {
        baked[index] = NULL;
    }
    REQUIRE(clips || count == 0);
    REQUIRE(recipe);
    fln_bake_desc own = {0};
    if (desc && !DESCRIPTOR_READ(fln_bake_desc, &own, desc, 0, error)) {
        return error->code;
    }
    if (own.flags & ~(uint32_t)(FLN_BAKE_REPORT | FLN_BAKE_KEEP_LOST | FLN_BAKE_SHARED_RECIPE |
                                FLN_BAKE_DRAFT)) {
        fail(error, FLN_ERROR_ARGUMENT,
             "bake: `flags` holds a bit that this version does not know");
    } else if (check_clips(clips, count, own.asset, error) &&
               bake_clips(clips, count, recipe, &own, progress, baked, error) && count > 0 &&
               !(own.flags & FLN_BAKE_SHARED_RECIPE)) {
        overrides_warn_of_unmatched(recipe, clips, count, own.asset);
    }
    return error->code;
}

static void release(fln_baked *baked)
{
    object_release(baked);
}

static const fln_clip *whole_clip(const fln_baked *baked)
{
    return baked ? baked->whole : NULL;
}

static const fln_clip *simulated_clip(const fln_baked *baked)
{
    return baked ? baked->simulated : NULL;
}

static fln_status report(const fln_baked *const *baked, uint32_t count, fln_blob **json,
                         fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(json);
    REQUIRE(baked);
    uint32_t measured = 0;
    while (measured < count && baked[measured] && baked[measured]->measured) {
        measured++;
    }
    if (count == 0 || measured < count) {
        fail(error, FLN_ERROR_ARGUMENT,
             "report: give one or more results baked with FLN_BAKE_REPORT");
    } else {
        *json = bake_report(baked, count, error);
    }
    return error->code;
}

static fln_status check_output(const fln_asset *asset, const fln_clip *const *clips, uint32_t count,
                               const char *path, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(asset);
    REQUIRE(clips || count == 0);
    REQUIRE(path);
    if (check_clips(clips, count, asset, error)) {
        bake_check_output(asset, clips, count, path, error);
    }
    return error->code;
}

static fln_status write_file(const fln_asset *asset, const fln_baked *const *baked, uint32_t count,
                             const char *path, const fln_progress *progress, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(asset);
    REQUIRE(baked || count == 0);
    REQUIRE(path);
    for (uint32_t index = 0; index < count; index++) {
        if (!check_clip(whole_clip(baked[index]), index, asset->rig, error)) {
            return error->code;
        }
    }
    bake_write(asset, baked, count, path, progress, error);
    return error->code;
}

const fln_bake_api bake_api = {
    .bake = bake,
    .release = release,
    .clip = whole_clip,
    .simulated = simulated_clip,
    .report = report,
    .check_output = check_output,
    .write = write_file,
};
