#include "retarget/bone_map.h"

#include "base/bounds.h"
#include "base/text.h"
#include "retarget/root_bone.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The root comes after the humanoid's parts. */
enum { ROOT_PART = HUMANOID_PART_COUNT, MAPPED_PART_COUNT };

static const char *const side_keys[] = {[MAP_CHARACTER] = "character", [MAP_CLIP] = "clip"};

static part_name name_of_part(int part)
{
    return part == ROOT_PART ? (part_name){"root"} : humanoid_part_name(part, false);
}

static int32_t *bone_of_part(body_map *body, int part)
{
    return part == ROOT_PART ? &body->root : humanoid_part(&body->parts, part);
}

static int find_part(const char *key)
{
    for (int part = 0; part < MAPPED_PART_COUNT; part++) {
        if (strcasecmp(key, name_of_part(part).text) == 0) {
            return part;
        }
    }
    return FLN_NONE;
}

/* Puts "map.json: /section/key: " before the message. */
static bool fail_at(const bone_map *map, const char *section, const char *key, fln_error *error)
{
    (void)snprintf(error->path, sizeof error->path, "/%s%s%s", section, key ? "/" : "",
                   key ? key : "");
    utf8_mend(error->path);
    fail_within(error, error->path);
    return fail_within(error, map->name);
}

static bool fail_unknown_part(const char *key, fln_error *error)
{
    part_name names[MAPPED_PART_COUNT];
    suggestion nearest = {.wanted = key};
    for (int part = 0; part < MAPPED_PART_COUNT; part++) {
        names[part] = name_of_part(part);
        suggestion_offer(&nearest, names[part].text);
    }
    return fail(error, FLN_ERROR_FORMAT, "no part of a body is called so%s",
                nearest.best ? suggestion_hint(&nearest)
                             : "; `flounce inspect FILE --map` lists the parts, and other bones "
                               "go under \"bones\"");
}

static bool check_section(const bone_map *map, const char *section, json_t *entries, bool has_parts,
                          fln_error *error)
{
    if (!json_is_object(entries)) {
        fail(error, FLN_ERROR_FORMAT, "expected an object of bone names");
        return fail_at(map, section, NULL, error);
    }
    bool is_set[MAPPED_PART_COUNT] = {false};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (entries, key, value) {
        const int part = has_parts ? find_part(key) : 0;
        if (part == FLN_NONE) {
            fail_unknown_part(key, error);
        } else if (has_parts && is_set[part]) {
            fail(error, FLN_ERROR_FORMAT, "this part is given twice");
        } else if (!json_is_string(value) && !json_is_null(value)) {
            fail(error, FLN_ERROR_FORMAT, "expected a bone's name in quotes, or null for none");
        } else {
            is_set[part] = true;
            continue;
        }
        return fail_at(map, section, key, error);
    }
    return true;
}

static bool check_entry(const bone_map *map, const char *key, json_t *value, fln_error *error)
{
    static const char *const keys[] = {"character", "clip", "bones", "follow", "note"};
    if (strcmp(key, "clip") == 0 && json_is_array(value)) {
        for (size_t index = 0; index < json_array_size(value); index++) {
            char section[32];
            (void)snprintf(section, sizeof section, "clip/%zu", index);
            if (!check_section(map, section, json_array_get(value, index), true, error)) {
                return false;
            }
        }
        return true;
    }
    suggestion nearest = {.wanted = key};
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        if (strcmp(key, keys[index]) == 0) {
            return strcmp(key, "note") == 0 ||
                   check_section(map, key, value, index < COUNT_OF(side_keys), error);
        }
        suggestion_offer(&nearest, keys[index]);
    }
    if (find_part(key) != FLN_NONE) {
        fail(error, FLN_ERROR_FORMAT, "a part goes under \"character\" or \"clip\"");
    } else {
        fail(error, FLN_ERROR_FORMAT,
             "a bone map has only \"character\", \"clip\", \"bones\", \"follow\" and \"note\"%s",
             suggestion_hint(&nearest));
    }
    return fail_at(map, key, NULL, error);
}

bool bone_map_read(const fln_context *context, const fln_retarget_desc *desc, bone_map *map,
                   fln_error *error)
{
    if (!desc->bone_map) {
        return true;
    }
    map->name = desc->bone_map_name ? desc->bone_map_name : "bone map";
    if (desc->bone_map_size > LIMIT_RECIPE_BYTES) {
        return fail(error, FLN_ERROR_LIMIT, "%s: a bone map may have at most %llu MB", map->name,
                    LIMIT_RECIPE_BYTES >> 20);
    }
    map->root = json_read_lenient(context, desc->bone_map, desc->bone_map_size, map->name, error);
    if (!map->root) {
        return false;
    }
    if (!json_is_object(map->root)) {
        return fail(error, FLN_ERROR_FORMAT,
                    "%s: a bone map is a JSON object; `flounce inspect FILE --map` prints one",
                    map->name);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (map->root, key, value) {
        if (!check_entry(map, key, value, error)) {
            return false;
        }
    }
    return true;
}

void bone_map_close(bone_map *map)
{
    json_decref(map->root);
    map->root = NULL;
}

/* Each download of one skeleton may have another namespace, so one that differs is no obstacle. */
static int32_t find_bone(const fln_rig *rig, const char *name, fln_error *error)
{
    fln_error attempt = {0};
    int32_t found = rig_find(rig, name, &attempt);
    uint32_t count = found != FLN_NONE;
    for (uint32_t bone = 0; attempt.code != FLN_OK && bone < rig->bone_count; bone++) {
        if (strcmp(bone_base_name(rig->names[bone]), bone_base_name(name)) == 0) {
            found = (int32_t)bone;
            count++;
        }
    }
    if (count != 1) {
        *error = attempt;
    }
    return count == 1 ? found : FLN_NONE;
}

static size_t count_missing(const fln_rig *rig, json_t *entries)
{
    size_t missing = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (entries, key, value) {
        fln_error unused = {0};
        missing +=
            json_is_string(value) && find_bone(rig, json_string_value(value), &unused) == FLN_NONE;
    }
    return missing;
}

/* Of a list of skeletons, the first whose bones are all there; or else the nearest, to report. */
static json_t *choose_section(const fln_rig *rig, json_t *listed, size_t *chosen)
{
    size_t fewest = SIZE_MAX;
    for (size_t index = 0; fewest > 0 && index < json_array_size(listed); index++) {
        const size_t missing = count_missing(rig, json_array_get(listed, index));
        if (missing < fewest) {
            fewest = missing;
            *chosen = index;
        }
    }
    return json_is_array(listed) ? json_array_get(listed, *chosen) : listed;
}

typedef struct overrides {
    char section[32];
    bool is_set[MAPPED_PART_COUNT];
    int32_t bones[MAPPED_PART_COUNT];
} overrides;

static bool read_overrides(const fln_rig *rig, const bone_map *map, map_side side, overrides *given,
                           fln_error *error)
{
    json_t *listed = json_object_get(map->root, side_keys[side]);
    size_t chosen = 0;
    json_t *entries = choose_section(rig, listed, &chosen);
    (void)snprintf(given->section, sizeof given->section, json_is_array(listed) ? "%s/%zu" : "%s",
                   side_keys[side], chosen);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (entries, key, value) {
        const int part = find_part(key);
        const char *name = json_string_value(value);
        given->is_set[part] = true;
        given->bones[part] = name ? find_bone(rig, name, error) : FLN_NONE;
        if (name && given->bones[part] == FLN_NONE) {
            return fail_at(map, given->section, key, error);
        }
    }
    return true;
}

/* A bone that the map gives to one part is taken from the part that it was found for. */
static void apply_overrides(const overrides *given, body_map *body)
{
    for (int part = 0; part < MAPPED_PART_COUNT; part++) {
        int32_t bone = given->is_set[part] ? given->bones[part] : *bone_of_part(body, part);
        for (int other = 0; !given->is_set[part] && other < MAPPED_PART_COUNT; other++) {
            bone = given->is_set[other] && given->bones[other] == bone ? FLN_NONE : bone;
        }
        body->is_edited |= part != ROOT_PART && bone != *bone_of_part(body, part);
        *bone_of_part(body, part) = bone;
    }
}

static int first_missing_part(body_map *body)
{
    static const limb_part needed[] = {LIMB_UPPER_LEG, LIMB_LOWER_LEG, LIMB_UPPER_ARM,
                                       LIMB_LOWER_ARM};
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (size_t index = 0; index < COUNT_OF(needed); index++) {
            if (body->parts.limbs[side][needed[index]] == FLN_NONE) {
                return TRUNK_PART_COUNT + side * LIMB_PART_COUNT + (int)needed[index];
            }
        }
    }
    return body->parts.trunk[TRUNK_HIPS] == FLN_NONE ? TRUNK_HIPS : FLN_NONE;
}

static bool check_body(const rig_survey *survey, const bone_map *map, const overrides *given,
                       body_map *body, fln_error *error)
{
    const fln_rig *rig = survey->rig;
    for (int part = 0; part < MAPPED_PART_COUNT; part++) {
        for (int other = 0; given->is_set[part] && other < part; other++) {
            const int32_t bone = given->bones[part];
            if (bone != FLN_NONE && given->is_set[other] && bone == given->bones[other]) {
                fail(error, FLN_ERROR_FORMAT, "\"%s\" is already \"%s\"; a bone can be one part",
                     rig->names[bone], name_of_part(other).text);
                return fail_at(map, given->section, name_of_part(part).text, error);
            }
        }
    }
    const int missing = body->evidence ? first_missing_part(body) : FLN_NONE;
    if (missing != FLN_NONE) {
        fail(error, FLN_ERROR_FORMAT, "a humanoid needs this part; name its bone in %s", rig->name);
        return fail_at(map, given->section, name_of_part(missing).text, error);
    }
    const int32_t hips = body->parts.trunk[TRUNK_HIPS];
    if (given->is_set[ROOT_PART] && body->root != FLN_NONE && hips != FLN_NONE &&
        !survey_in_branch(survey, body->root, hips)) {
        fail(error, FLN_ERROR_FORMAT, "\"%s\" is not above the hips, \"%s\", in %s",
             rig->names[body->root], rig->names[hips], rig->name);
        return fail_at(map, given->section, "root", error);
    }
    return true;
}

bool body_map_find(const rig_survey *survey, const bone_map *map, map_side side, body_map *body,
                   fln_error *error)
{
    found_humanoid found;
    overrides given = {0};
    if (!humanoid_find(survey, &found, error) ||
        !read_overrides(survey->rig, map, side, &given, error)) {
        return false;
    }
    *body = (body_map){.parts = found.parts, .root = FLN_NONE, .evidence = found.evidence};
    bool names_limb = false;
    for (int part = TRUNK_PART_COUNT; part < ROOT_PART; part++) {
        names_limb |= given.is_set[part] && given.bones[part] != FLN_NONE;
    }
    if (!found.evidence && names_limb) {
        apply_overrides(&given, body);
        humanoid_fill_trunk(survey, &body->parts);
    } else if (!found.evidence) {
        body->parts.trunk[TRUNK_HIPS] = find_creature_hips(survey);
    }
    apply_overrides(&given, body);
    if (body->is_edited && (found.evidence || names_limb)) {
        body->evidence = "the bone map";
    }
    if (!check_body(survey, map, &given, body, error)) {
        return false;
    }
    if (!given.is_set[ROOT_PART]) {
        body->root = find_root_bone(survey, body->parts.trunk[TRUNK_HIPS], side == MAP_CLIP);
    }
    return true;
}

bool bone_map_list_given(const bone_map *map, const fln_rig *character, const fln_rig *clip,
                         buffer *given, fln_error *error)
{
    for (int follows = 0; follows < 2; follows++) {
        const char *section = follows ? "follow" : "bones";
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach (json_object_get(map->root, section), key, value) {
            const char *name = json_string_value(value);
            given_bone item = {find_bone(character, key, error), FLN_NONE, FLN_NONE};
            int32_t *other = follows ? &item.carrier : &item.source;
            if (item.bone != FLN_NONE && name) {
                *other = find_bone(follows ? character : clip, name, error);
            }
            int32_t above = item.carrier;
            while (above > item.bone) {
                above = character->parents[above];
            }
            if (above != FLN_NONE && above == item.bone) {
                fail(error, FLN_ERROR_FORMAT, "a bone cannot follow itself or a bone below it");
            }
            if (error->code != FLN_OK) {
                return fail_at(map, section, key, error);
            }
            buffer_append(given, &item, sizeof item);
        }
    }
    return !given->failed || fail_memory(error);
}

json_t *body_map_to_json(const fln_rig *rig, const body_map *body, arena *memory)
{
    json_t *entries = json_object();
    body_map own = *body;
    const int count = body->evidence ? HUMANOID_PART_COUNT : TRUNK_HIPS + 1;
    for (int index = -1; entries && index < count; index++) {
        const int part = index < 0 ? ROOT_PART : index;
        const int32_t bone = *bone_of_part(&own, part);
        json_t *name =
            bone == FLN_NONE ? json_null() : json_string(rig_unique_name(rig, bone, memory));
        if (json_object_set_new(entries, name_of_part(part).text, name) != 0) {
            json_decref(entries);
            entries = NULL;
        }
    }
    return entries;
}
