/* A recipe is every setting of a bake: chains, colliders, wind, effects and quality limits. */
#ifndef FLOUNCE_RECIPE_H
#define FLOUNCE_RECIPE_H

#include "core.h"

#define FLN_RECIPE_ID "flounce.recipe/1"

typedef struct fln_recipe_api {
    /* Reads JSON in UTF-8 or UTF-16; comments and trailing commas are allowed. "{}" is the empty
     * recipe. `name`, which may be NULL, starts each message; files that the recipe names are
     * looked for beside it. Bone names are checked when the recipe meets a rig. */
    fln_status (*parse)(fln_context *context, const char *text, uint64_t size, const char *name,
                        fln_recipe **recipe, fln_error *error);
    fln_status (*load)(fln_context *context, const char *path, fln_recipe **recipe,
                       fln_error *error);
    void (*release)(fln_recipe *recipe);

    /* Makes a copy with the JSON `value` at `pointer`, such as "/chains/0/damping". In a list,
     * "-" appends, "*" is every item, and a name or pattern is the items of that `name`. A `value`
     * that is not JSON is taken as a string, and NULL removes the setting. Per-clip overrides and
     * comments stay with their items; edit.h has the edits that also follow names. */
    fln_status (*edit)(const fln_recipe *recipe, const char *pointer, const char *value,
                       fln_recipe **edited, fln_error *error);

    /* Makes a copy with the overrides that the recipe holds for a clip of that name. */
    fln_status (*for_clip)(const fln_recipe *recipe, const char *clip_name, fln_recipe **result,
                           fln_error *error);

    /* The recipe as readable, strict JSON, holding only what was set. To keep its comments, save
     * it through edit.h. */
    fln_status (*to_json)(const fln_recipe *recipe, fln_blob **json, fln_error *error);

    /* The value in force at `pointer` as JSON, with defaults and presets filled in. A default
     * that follows the rig's size is null. */
    fln_status (*get)(const fln_recipe *recipe, const char *pointer, fln_blob **json,
                      fln_error *error);

    /* The JSON Schema of recipes. "x-unit", "x-kind" and "x-when" serve settings panels. */
    fln_status (*schema)(fln_context *context, fln_blob **json, fln_error *error);

    /* Turns any JSON that `parse` would read into strict UTF-8 JSON, for a host's own files. */
    fln_status (*clean_json)(fln_context *context, const char *text, uint64_t size,
                             const char *name, fln_blob **json, fln_error *error);
} fln_recipe_api;

#endif
