#include "abi/entry.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/json.h"
#include "edit/edit.h"
#include "recipe/recipe.h"
#include "recipe/save.h"
#include "recipe/schema.h"

static fln_status parse(fln_context *context, const char *text, uint64_t size, const char *name,
                        fln_recipe **recipe, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(recipe);
    REQUIRE(context);
    REQUIRE(text);
    *recipe = recipe_parse(context, text, size, name, error);
    return error->code;
}

static fln_status load(fln_context *context, const char *path, fln_recipe **recipe,
                       fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(recipe);
    REQUIRE(context);
    REQUIRE(path);
    SCRATCH_ARENA(scratch, context);
    char *text = NULL;
    size_t size = 0;
    if (file_read(&scratch, path, LIMIT_RECIPE_BYTES, &text, &size, error)) {
        *recipe = recipe_parse(context, text, size, path, error);
    }
    return error->code;
}

static void release(fln_recipe *recipe)
{
    object_release(recipe);
}

static fln_status edit(const fln_recipe *recipe, const char *pointer, const char *value,
                       fln_recipe **edited, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(edited);
    REQUIRE(recipe);
    REQUIRE(pointer);
    *edited = edit_one_value(recipe, pointer, value, error);
    return error->code;
}

static fln_status for_clip(const fln_recipe *recipe, const char *clip_name, fln_recipe **result,
                           fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(result);
    REQUIRE(recipe);
    REQUIRE(clip_name);
    *result = (fln_recipe *)recipe_for_clip(recipe, clip_name, NULL, error);
    return error->code;
}

static fln_status to_json(const fln_recipe *recipe, fln_blob **json, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(json);
    REQUIRE(recipe);
    *json = recipe_to_text(recipe, false, error);
    return error->code;
}

static fln_status get(const fln_recipe *recipe, const char *pointer, fln_blob **json,
                      fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(json);
    REQUIRE(recipe);
    REQUIRE(pointer);
    json_t *value = recipe_get(recipe, pointer, error);
    *json = value ? json_to_blob(recipe->base.context, value, error) : NULL;
    return error->code;
}

static fln_status schema(fln_context *context, fln_blob **json, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(json);
    REQUIRE(context);
    *json = json_to_blob(context, recipe_schema(), error);
    return error->code;
}

static fln_status clean_json(fln_context *context, const char *text, uint64_t size,
                             const char *name, fln_blob **json, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(json);
    REQUIRE(context);
    REQUIRE(text);
    name = name ? name : "JSON";
    if (size > LIMIT_RECIPE_BYTES) {
        fail(error, FLN_ERROR_LIMIT, "%s: larger than %llu MiB", name, LIMIT_RECIPE_BYTES >> 20);
        return error->code;
    }
    json_t *value = json_read_lenient(context, text, size, name, error);
    *json = value ? json_to_blob(context, value, error) : NULL;
    return error->code;
}

const fln_recipe_api recipe_api = {
    .parse = parse,
    .load = load,
    .release = release,
    .edit = edit,
    .for_clip = for_clip,
    .to_json = to_json,
    .get = get,
    .schema = schema,
    .clean_json = clean_json,
};
