#include "retarget/map_listing.h"

#include "retarget/bone_map.h"

static json_t *list_side(const fln_asset *asset, const bone_map *map, map_side side,
                         fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    rig_survey survey;
    body_map body;
    if (!rig_survey_make(asset, &scratch, &survey, error) ||
        !body_map_find(&survey, map, side, &body, error)) {
        return NULL;
    }
    json_t *entries = body_map_to_json(asset->rig, &body, &scratch);
    if (!entries || scratch.failed) {
        json_decref(entries);
        fail_memory(error);
        return NULL;
    }
    return entries;
}

static size_t count_bones(json_t *entries)
{
    size_t count = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (entries, key, value) {
        count += json_is_string(value);
    }
    return count;
}

/* A file takes the first skeleton whose bones it has, so those with more bones go first. */
static bool add_skeleton(json_t *skeletons, json_t *entries)
{
    size_t place = 0;
    for (size_t index = 0; index < json_array_size(skeletons); index++) {
        json_t *listed = json_array_get(skeletons, index);
        if (json_equal(listed, entries)) {
            json_decref(entries);
            return true;
        }
        place += count_bones(listed) >= count_bones(entries);
    }
    return json_array_insert_new(skeletons, place, entries) == 0;
}

static bool list_clips(const fln_asset *const *sources, uint32_t count, const bone_map *map,
                       json_t *listing, fln_error *error)
{
    json_t *skeletons = json_array();
    if (json_object_set_new(listing, "clip", skeletons) != 0) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < count; index++) {
        json_t *entries = list_side(sources[index], map, MAP_CLIP, error);
        if (!entries) {
            return false;
        }
        if (!add_skeleton(skeletons, entries)) {
            return fail_memory(error);
        }
    }
    return json_array_size(skeletons) > 1 ||
           json_object_set(listing, "clip", json_array_get(skeletons, 0)) == 0 ||
           fail_memory(error);
}

bool retarget_list_map(const fln_asset *target, const fln_asset *const *sources,
                       uint32_t source_count, const fln_retarget_desc *desc, buffer *text,
                       fln_error *error)
{
    SCRATCH_BONE_MAP(map);
    if (!bone_map_read(text->context, desc, &map, error)) {
        return false;
    }
    /* What the given map says of other bones is kept as it is. */
    map.root = map.root ? map.root : json_object();
    if (!map.root) {
        return fail_memory(error);
    }
    if (target) {
        json_t *entries = list_side(target, &map, MAP_CHARACTER, error);
        if (!entries) {
            return false;
        }
        if (json_object_set_new(map.root, "character", entries) != 0) {
            return fail_memory(error);
        }
    }
    SCRATCH_BONE_MAP(clips);
    clips.root = json_object();
    if (source_count > 0 && !list_clips(sources, source_count, &map, clips.root, error)) {
        return false;
    }
    if (json_object_update(map.root, clips.root) != 0) {
        return fail_memory(error);
    }
    json_write(text, map.root, JSON_READABLE);
    return !text->failed || fail_memory(error);
}
