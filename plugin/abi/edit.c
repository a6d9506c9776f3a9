#include "abi/entry.h"

#include "base/bounds.h"
#include "base/json.h"
#include "edit/edit.h"
#include "recipe/save.h"

#include <string.h>

static json_t *read_object(const fln_recipe *recipe, const char *text, const char *name,
                           fln_error *error)
{
    if (strlen(text) > LIMIT_RECIPE_BYTES) {
        fail(error, FLN_ERROR_LIMIT, "%s: larger than %llu MiB", name, LIMIT_RECIPE_BYTES >> 20);
        return NULL;
    }
    json_t *value = json_read_lenient(recipe->base.context, text, strlen(text), name, error);
    if (value && !json_is_object(value)) {
        json_decref(value);
        fail(error, FLN_ERROR_ARGUMENT, "%s must be a JSON object, in braces", name);
        return NULL;
    }
    return value;
}

static bool check_bone(const fln_rig *rig, int32_t bone, fln_error *error)
{
    return (bone >= 0 && (uint32_t)bone < rig->bone_count) ||
           fail(error, FLN_ERROR_ARGUMENT, "there is no bone %d in %s, which has %u", bone,
                rig->name, rig->bone_count);
}

static fln_status change(const fln_recipe *recipe, const fln_rig *rig, const char *changes,
                         fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(changes);
    json_auto_t *values = read_object(recipe, changes, "the changes", error);
    *edited = values ? edit_change(recipe, rig, values, error) : NULL;
    return error->code;
}

static fln_status remove_items(const fln_recipe *recipe, const fln_rig *rig, const char *list,
                               const uint32_t *items, uint32_t count, fln_recipe **edited,
                               fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(list);
    REQUIRE(items || count == 0);
    *edited = edit_remove(recipe, rig, list, items, count, error);
    return error->code;
}

static fln_status duplicate(const fln_recipe *recipe, const char *list, uint32_t item,
                            fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(list);
    *edited = edit_duplicate(recipe, list, item, error);
    return error->code;
}

static fln_status add_chain(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                            const char *settings, fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(rig);
    json_auto_t *values = read_object(recipe, settings ? settings : "{}", "the settings", error);
    if (values && check_bone(rig, bone, error)) {
        *edited = edit_add_chain(recipe, rig, bone, values, error);
    }
    return error->code;
}

static fln_status toggle_exclusion(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                                   fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(rig);
    if (check_bone(rig, bone, error)) {
        *edited = edit_toggle_exclusion(recipe, rig, bone, error);
    }
    return error->code;
}

static fln_status link_chains(const fln_recipe *recipe, const uint32_t *chains, uint32_t count,
                              fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(chains || count == 0);
    *edited = edit_link_chains(recipe, chains, count, error);
    return error->code;
}

static fln_status add_collider(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                               const char *settings, fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(rig || bone == FLN_NONE);
    json_auto_t *values = read_object(recipe, settings ? settings : "{}", "the settings", error);
    if (values && (bone == FLN_NONE || check_bone(rig, bone, error))) {
        *edited = edit_add_collider(recipe, rig, bone, values, error);
    }
    return error->code;
}

static fln_status mirror_collider(const fln_recipe *recipe, const fln_rig *rig, uint32_t collider,
                                  uint32_t mirrored, fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(rig);
    *edited = edit_mirror_collider(recipe, rig, collider, mirrored != 0, error);
    return error->code;
}

static fln_status take_setup(const fln_recipe *recipe, const fln_rig *rig, const fln_recipe *setup,
                             fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(setup);
    *edited = edit_take_setup(recipe, rig, setup, error);
    return error->code;
}

static fln_status bone_chains(const fln_recipe *recipe, const fln_rig *rig, int32_t *chains,
                              fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(recipe);
    REQUIRE(rig);
    REQUIRE(chains);
    edit_bone_chains(recipe, rig, chains, error);
    return error->code;
}

static fln_status to_text(const fln_recipe *recipe, fln_blob **text, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(text);
    REQUIRE(recipe);
    *text = recipe_to_text(recipe, true, error);
    return error->code;
}

static fln_status save(const fln_recipe *recipe, const char *path, uint32_t flags,
                       fln_blob **backup, fln_error *error)
{
    ENTER_CALL(error);
    if (backup) {
        *backup = NULL;
    }
    REQUIRE(recipe);
    REQUIRE(path);
    fln_blob *name = recipe_save(recipe, path, flags & FLN_SAVE_BACK_UP, error);
    if (backup) {
        *backup = name;
    } else {
        object_release(name);
    }
    return error->code;
}

const fln_edit_api edit_api = {
    .change = change,
    .remove = remove_items,
    .duplicate = duplicate,
    .add_chain = add_chain,
    .toggle_exclusion = toggle_exclusion,
    .link_chains = link_chains,
    .add_collider = add_collider,
    .mirror_collider = mirror_collider,
    .take_setup = take_setup,
    .bone_chains = bone_chains,
    .to_text = to_text,
    .save = save,
};
