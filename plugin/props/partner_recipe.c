#include "props/partner_recipe.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "recipe/named_files.h"

static const char *const shared_keys[] = {"fps",          "loop",   "warm_up",       "clean_up",
                                          "contact_keys", "reduce", "animation_only"};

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

/* Takes `value`. */
static bool set_bake_key(json_t *json, const char *key, json_t *value)
{
    if (!json_object_get(json, "bake")) {
        json_object_set_new(json, "bake", json_object());
    }
    return json_object_set_new(json_object_get(json, "bake"), key, value) == 0;
}

/* The same seconds, in the frames of the partner's clip. One that is over by then is baked whole.
 */
static bool share_range(json_t *json, const prop_user *user, const fln_clip *clip)
{
    const bake_settings *bake = &user->recipe->settings.bake;
    if (!clip || !user->clip || bake->range.count != 2) {
        return true;
    }
    double times[2];
    for (int end = 0; end < 2; end++) {
        times[end] =
            fmax(bake->range.items[end] / clip_frame_rate(user->clip) - user->clip->start, 0);
    }
    const double rate = clip_frame_rate(clip);
    return times[0] >= clip->duration || times[0] > times[1] ||
           set_bake_key(json, "range",
                        json_pack("[ff]", (clip->start + times[0]) * rate,
                                  (clip->start + fmin(times[1], clip->duration)) * rate));
}

static bool share_bake_settings(json_t *json, const json_t *bake)
{
    for (size_t index = 0; index < COUNT_OF(shared_keys); index++) {
        json_t *value = json_object_get(bake, shared_keys[index]);
        if (value && !set_bake_key(json, shared_keys[index], json_deep_copy(value))) {
            return false;
        }
    }
    return true;
}

const fln_recipe *partner_recipe(const prop_user *user, const prop_settings *settings,
                                 prop_source *source, const fln_clip *clip,
                                 const fln_progress *progress, fln_error *error)
{
    const fln_recipe *recipe = user->recipe;
    const fln_recipe *read = settings->recipe ? read_recipe(recipe, settings->recipe, error) : NULL;
    const fln_recipe *own = settings->recipe ? read : prop_source_set_up(source, progress, error);
    if (!own) {
        return NULL;
    }
    json_auto_t *json = json_deep_copy(own->json);
    json_object_del(json, "props");
    json_object_del(json, "partners");
    drop_overrides_of_props(json);
    const bool is_whole = share_bake_settings(json, json_object_get(recipe->json, "bake")) &&
                          share_range(json, user, clip);
    const fln_recipe *result = recipe_from_json(
        recipe->base.context, is_whole ? json_incref(json) : NULL, own->name, error);
    object_release(read);
    return result;
}
