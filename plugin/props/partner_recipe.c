#include "props/partner_recipe.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "recipe/named_files.h"

static const char *const shared_keys[] = {"range",    "fps",          "loop",   "warm_up",
                                          "clean_up", "contact_keys", "reduce", "animation_only"};

static const fln_recipe *read_recipe(const fln_recipe *recipe, const char *file, fln_error *error)
{
    SCRATCH_ARENA(scratch, recipe->base.context);
    const char *path = recipe_file_path(&scratch, recipe, file);
    char *text = NULL;
    size_t size = 0;
    if (!path) {
        fail_memory(error);
    }
    return path && file_read(&scratch, path, LIMIT_RECIPE_BYTES, &text, &size, error)
               ? recipe_parse(recipe->base.context, text, size, path, error)
               : NULL;
}

/* An override of a prop that has gone would fail. */
static void drop_overrides_of_props(json_t *json)
{
    const json_t *overrides = json_object_get(json, "clips");
    for (size_t index = 0; index < json_array_size(overrides); index++) {
        json_t *set = json_object_get(json_array_get(overrides, index), "set");
        const char *pointer = NULL;
        const json_t *value = NULL;
        void *next = NULL;
        json_object_foreach_safe (set, next, pointer, value) {
            if (text_matches("/props*", pointer) || text_matches("/partners*", pointer)) {
                json_object_del(set, pointer);
            }
        }
    }
}

static bool share_bake_settings(json_t *json, const json_t *bake)
{
    for (size_t index = 0; index < COUNT_OF(shared_keys); index++) {
        json_t *value = json_object_get(bake, shared_keys[index]);
        if (value && !json_object_get(json, "bake")) {
            json_object_set_new(json, "bake", json_object());
        }
        if (value && json_object_set_new(json_object_get(json, "bake"), shared_keys[index],
                                         json_deep_copy(value)) != 0) {
            return false;
        }
    }
    return true;
}

const fln_recipe *partner_recipe(const fln_recipe *recipe, const prop_settings *settings,
                                 prop_source *source, const fln_progress *progress,
                                 fln_error *error)
{
    const fln_recipe *read = settings->recipe ? read_recipe(recipe, settings->recipe, error) : NULL;
    const fln_recipe *own = settings->recipe ? read : prop_source_set_up(source, progress, error);
    if (!own) {
        return NULL;
    }
    json_auto_t *json = json_deep_copy(own->json);
    json_object_del(json, "props");
    json_object_del(json, "partners");
    drop_overrides_of_props(json);
    const bool is_whole = share_bake_settings(json, json_object_get(recipe->json, "bake"));
    const fln_recipe *result = recipe_from_json(
        recipe->base.context, is_whole ? json_incref(json) : NULL, own->name, error);
    object_release(read);
    return result;
}
