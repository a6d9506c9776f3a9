#include "props/partner_recipe.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "model/transform.h"
#include "recipe/named_files.h"
#include "recipe/pointer.h"

#include <stdlib.h>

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
static bool set_key(json_t *json, const char *group, const char *key, json_t *value)
{
    if (!json_object_get(json, group)) {
        json_object_set_new(json, group, json_object());
    }
    return json_object_set_new(json_object_get(json, group), key, value) == 0;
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
           set_key(json, "bake", "range",
                   json_pack("[ff]", (clip->start + times[0]) * rate,
                             (clip->start + fmin(times[1], clip->duration)) * rate));
}

static bool share_bake_settings(json_t *json, const json_t *bake)
{
    for (size_t index = 0; index < COUNT_OF(shared_keys); index++) {
        json_t *value = json_object_get(bake, shared_keys[index]);
        if (value && !set_key(json, "bake", shared_keys[index], json_deep_copy(value))) {
            return false;
        }
    }
    return true;
}

/* From the character's clip and axes to the partner's. */
typedef struct conversion {
    double frame_rate;
    double start; /* of the clip, in its file's time */
    float turn[4];
} conversion;

/* Rewrites a setting's vectors, and the times of its keys that are frames. */
static bool convert(json_t *value, const conversion *to)
{
    const json_t *first = json_array_get(value, 0);
    bool done = true;
    if (json_array_size(value) == 3 && json_is_number(first)) {
        float given[3];
        float turned[3];
        for (size_t axis = 0; axis < 3; axis++) {
            given[axis] = (float)json_number_value(json_array_get(value, axis));
        }
        quat_rotate(to->turn, given, turned);
        for (size_t axis = 0; axis < 3; axis++) {
            done &= json_array_set_new(value, axis, json_real(turned[axis])) == 0;
        }
        return done;
    }
    if (json_is_string(first)) {
        const double frame = strtod(json_string_value(first), NULL);
        done = json_array_set_new(value, 0, json_real(frame / to->frame_rate - to->start)) == 0;
    }
    for (size_t index = 0; index < json_array_size(value); index++) {
        done &= convert(json_array_get(value, index), to);
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member) {
        done &= convert(member, to);
    }
    return done;
}

/* Both stand in the same wind and travel together, unless the partner's recipe has its own. */
static bool share_air(json_t *json, const prop_user *user, const prop_settings *settings)
{
    if (!user->clip) {
        return true;
    }
    const double rate = user->recipe->settings.frame_rate;
    conversion to = {rate >= 1 ? rate : clip_frame_rate(user->clip), user->clip->start};
    quat_from_degrees(settings->rotation, to.turn);
    to.turn[3] = -to.turn[3];
    const json_t *wind = json_object_get(user->recipe->json, "wind");
    const json_t *travel = pointer_find(user->recipe->json, "/simulation/travel");
    return (!wind || json_object_get(json, "wind") ||
            (json_object_set_new(json, "wind", json_deep_copy(wind)) == 0 &&
             convert(json_object_get(json, "wind"), &to))) &&
           (!travel || pointer_find(json, "/simulation/travel") ||
            (set_key(json, "simulation", "travel", json_deep_copy(travel)) &&
             convert(pointer_find(json, "/simulation/travel"), &to)));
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
                          share_range(json, user, clip) && share_air(json, user, settings);
    const fln_recipe *result = recipe_from_json(
        recipe->base.context, is_whole ? json_incref(json) : NULL, own->name, error);
    object_release(read);
    return result;
}
