#include "abi/entry.h"

#include "base/bounds.h"
#include "model/bake_history.h"
#include "retarget/map_listing.h"
#include "retarget/with_history.h"
#include "setup/setup.h"

/* Returns `made` and sets its explanation; on failure, releases it and returns NULL. */
static void *explained(void *made, const buffer *text, fln_blob **explanation, fln_error *error)
{
    if (made && text->failed) {
        fail_memory(error);
    } else if (made && explanation) {
        *explanation = blob_create(((object *)made)->context, text->data, text->size, error);
    }
    if (error->code != FLN_OK) {
        object_release(made);
        return NULL;
    }
    return made;
}

static fln_status make_recipe(const fln_asset *asset, const fln_setup_desc *desc,
                              const fln_progress *progress, fln_recipe **recipe,
                              fln_blob **explanation, fln_error *error)
{
    ENTER_CALL(error);
    if (explanation) {
        *explanation = NULL;
    }
    REQUIRE_RESULT(recipe);
    REQUIRE(asset);
    fln_setup_desc own = {0};
    if (desc && !descriptor_read(&own, sizeof own, offsetof(fln_setup_desc, root_count), desc, 0,
                                 "fln_setup_desc", error)) {
        return error->code;
    }
    if (own.flags & ~(uint32_t)FLN_SETUP_IGNORE_SPRINGS) {
        fail(error, FLN_ERROR_ARGUMENT, "fln_setup_desc: unknown flags %#x", own.flags);
        return error->code;
    }
    if (own.root_count > LIMIT_SETUP_CHAINS) {
        fail(error, FLN_ERROR_LIMIT, "more than %u roots to fit; write their chains in a recipe",
             LIMIT_SETUP_CHAINS);
        return error->code;
    }
    for (uint32_t index = 0; index < own.root_count; index++) {
        REQUIRE(own.roots && own.roots[index]);
    }
    SCRATCH_BUFFER(text, asset->base.context);
    const fln_asset *unbaked = asset_unbaked(asset, false, error);
    fln_recipe *made = unbaked ? setup_make_recipe(unbaked, &own, progress, &text, error) : NULL;
    object_release(unbaked);
    *recipe = explained(made, &text, explanation, error);
    return error->code;
}

static bool read_retarget_desc(const fln_retarget_desc *desc, fln_retarget_desc *own,
                               fln_error *error)
{
    if (desc && !descriptor_read(own, sizeof *own, offsetof(fln_retarget_desc, root_motion), desc,
                                 0, "fln_retarget_desc", error)) {
        return false;
    }
    if (own->method > FLN_RETARGET_HUMANOID) {
        return fail(error, FLN_ERROR_ARGUMENT, "fln_retarget_desc: unknown method %u", own->method);
    }
    return own->root_motion <= FLN_ROOT_MOTION_STRIP ||
           fail(error, FLN_ERROR_ARGUMENT, "fln_retarget_desc: unknown root motion %u",
                own->root_motion);
}

static fln_status retarget(const fln_asset *source, uint32_t clip, const fln_asset *target,
                           const fln_retarget_desc *desc, const fln_progress *progress,
                           fln_clip **result, fln_blob **explanation, fln_error *error)
{
    ENTER_CALL(error);
    if (explanation) {
        *explanation = NULL;
    }
    REQUIRE_RESULT(result);
    REQUIRE(source);
    REQUIRE(target);
    fln_retarget_desc own = {0};
    if (!read_retarget_desc(desc, &own, error)) {
        return error->code;
    }
    if (clip >= source->clip_count) {
        fail(error, FLN_ERROR_ARGUMENT, "%s has %u clips, so no clip %u", source->rig->name,
             source->clip_count, clip);
        return error->code;
    }
    SCRATCH_BUFFER(text, target->base.context);
    fln_clip *made =
        retarget_with_history(source, source->clips[clip], target, &own, progress, &text, error);
    *result = explained(made, &text, explanation, error);
    return error->code;
}

static fln_status find_bone_map(const fln_asset *target, const fln_asset *const *sources,
                                uint32_t source_count, const fln_retarget_desc *desc,
                                fln_blob **json, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(json);
    for (uint32_t index = 0; index < source_count; index++) {
        REQUIRE(sources && sources[index]);
    }
    const fln_asset *any_asset = target || source_count == 0 ? target : sources[0];
    REQUIRE(any_asset);
    fln_retarget_desc own = {0};
    SCRATCH_BUFFER(text, any_asset->base.context);
    if (read_retarget_desc(desc, &own, error) &&
        retarget_list_map(target, sources, source_count, &own, &text, error)) {
        *json = blob_create(any_asset->base.context, text.data, text.size, error);
    }
    return error->code;
}

const fln_bone_map_api bone_map_api = {.find = find_bone_map};
const fln_setup_api setup_api = {.make_recipe = make_recipe, .retarget = retarget};
