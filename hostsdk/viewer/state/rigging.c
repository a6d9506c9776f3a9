#include "viewer/state/rigging.h"

#include "viewer/state/bone_roles.h"

#include <string.h>

/* The lists whose items may name colliders. */
static const char *const collider_users[] = {"chains", "effects"};

static json_t *list_in(json_t *object, const char *key)
{
    if (!json_is_array(json_object_get(object, key))) {
        json_object_set_new(object, key, json_array());
    }
    return json_object_get(object, key);
}

static json_t *item_in(const json_t *recipe, const char *section, size_t index)
{
    return json_array_get(json_object_get(recipe, section), index);
}

static json_t *bone_to_json(const character *model, int32_t bone)
{
    g_autofree char *reference = character_bone_reference(model, bone);
    return json_string(reference);
}

static void exclude(const character *model, json_t *chain, int32_t bone)
{
    json_array_append_new(list_in(chain, "exclude"), bone_to_json(model, bone));
}

/* Moves the exclusions of `bone` and of what is below it from one chain to another, or to none. */
static void hand_over_exclusions(const character *model, json_t *from, int32_t bone, json_t *to)
{
    json_t *names = json_object_get(from, "exclude");
    for (size_t i = json_array_size(names); i-- > 0;) {
        json_t *name = json_array_get(names, i);
        const int32_t excluded = character_find_bone(model, json_string_value(name));
        if (to ? character_is_below(model, excluded, bone) : excluded == bone) {
            if (to) {
                json_array_append(list_in(to, "exclude"), name);
            }
            json_array_remove(names, i);
        }
    }
    if (json_array_size(names) == 0) {
        json_object_del(from, "exclude");
    }
}

static void exclude_chains_below(const character *model, const bone_role *roles, int32_t root,
                                 json_t *chain)
{
    g_autofree bool *reached = g_new0(bool, model->bones.bone_count);
    reached[root] = true;
    for (int32_t bone = root + 1; bone < (int32_t)model->bones.bone_count; bone++) {
        const int32_t parent = model->bones.parents[bone];
        if (parent != FLN_NONE && reached[parent] && roles[bone].excluded_from == FLN_NONE) {
            reached[bone] = !roles[bone].is_root;
            if (roles[bone].is_root) {
                exclude(model, chain, bone);
            }
        }
    }
}

bool rigging_add_chain(document *file, int32_t bone, fln_error *error)
{
    const character *model = file->character;
    g_autofree bone_role *roles = bone_roles_find(file);
    if (roles[bone].is_root) {
        return refuse(error, "\"%s\" is already a chain's root.", model->bones.names[bone]);
    }
    json_auto_t *recipe = json_deep_copy(file->given);
    json_t *chain = json_pack("{so}", "root", bone_to_json(model, bone));
    size_t index = 0;
    json_t *other = NULL;
    json_array_foreach (json_object_get(recipe, "chains"), index, other) {
        const int32_t root = character_find_bone(model, member_text(other, "root"));
        if (character_is_below(model, bone, root) &&
            (roles[bone].chain == (int32_t)index || roles[bone].chain == FLN_NONE)) {
            hand_over_exclusions(model, other, bone, chain);
        }
    }
    if (roles[bone].chain != FLN_NONE) {
        exclude(model, item_in(recipe, "chains", (size_t)roles[bone].chain), bone);
    }
    exclude_chains_below(model, roles, bone, chain);
    json_array_append_new(list_in(recipe, "chains"), chain);
    return document_set_json(file, recipe, "Add Chain", error);
}

bool rigging_toggle_exclusion(document *file, int32_t bone, fln_error *error)
{
    const character *model = file->character;
    g_autofree bone_role *roles = bone_roles_find(file);
    const bone_role role = roles[bone];
    json_auto_t *recipe = json_deep_copy(file->given);
    if (role.is_root) {
        return refuse(error, "\"%s\" is a chain's root; remove the chain to stop it swinging.",
                      model->bones.names[bone]);
    }
    if (role.excluded_from != FLN_NONE) {
        hand_over_exclusions(model, item_in(recipe, "chains", (size_t)role.excluded_from), bone,
                             NULL);
        return document_set_json(file, recipe, "Include Bone", error);
    }
    if (role.chain == FLN_NONE) {
        return refuse(error, "\"%s\" is in no chain, so it does not swing anyway.",
                      model->bones.names[bone]);
    }
    exclude(model, item_in(recipe, "chains", (size_t)role.chain), bone);
    return document_set_json(file, recipe, "Exclude Bone", error);
}

/* From the bone to its first child that swings in no other chain, along its normalised axes. */
static vec3s bone_reach(const document *file, int32_t bone)
{
    const character *model = file->character;
    g_autofree bone_role *roles = bone_roles_find(file);
    g_autofree mat4s *rest = g_new(mat4s, model->bones.bone_count);
    character_matrices(model, FLN_NONE, 0, rest);
    vec3s reach = GLMS_VEC3_ZERO;
    for (uint32_t child = 0; child < model->bones.bone_count; child++) {
        if (model->bones.parents[child] == bone && !roles[child].is_root) {
            const vec3s way = glms_vec3(glms_vec4_sub(rest[child].col[3], rest[bone].col[3]));
            for (int axis = 0; axis < 3; axis++) {
                reach.raw[axis] =
                    glms_vec3_dot(way, glms_vec3_normalize(glms_vec3(rest[bone].col[axis])));
            }
            break;
        }
    }
    return reach;
}

/* The turn about X and then Z that takes +Y to the unit vector. */
static vec3s turn_toward(vec3s direction)
{
    const bool along_z = hypotf(direction.x, direction.y) < 1e-4F;
    return (vec3s){{glm_deg(asinf(glm_clamp(direction.z, -1, 1))), 0,
                    along_z ? 0 : glm_deg(atan2f(-direction.x, direction.y))}};
}

static void fit_collider(json_t *collider, vec3s reach, float rig_size)
{
    const double step = step_for(rig_size, 3);
    const float radius = 0.04F * rig_size;
    const bool has_reach = glms_vec3_norm(reach) > 0.01F * rig_size;
    const float length = has_reach ? glms_vec3_norm(reach) : 2 * radius;
    const bool is_box = member_is(collider, "shape", "box");
    const bool is_capsule = member_is(collider, "shape", "capsule");
    if (has_reach && (is_box || is_capsule)) {
        json_object_set_new(collider, "offset", vector_to_json(glms_vec3_scale(reach, 0.5F), step));
        json_object_set_new(collider, "rotation",
                            vector_to_json(turn_toward(glms_vec3_normalize(reach)), 0.1));
    }
    if (is_capsule || member_is(collider, "shape", "sphere")) {
        json_object_set_new(collider, "radius", number_to_json(radius, step));
    }
    if (is_capsule) {
        json_object_set_new(collider, "length", number_to_json(length, step));
    }
    if (is_box) {
        json_object_set_new(collider, "size",
                            vector_to_json((vec3s){{2 * radius, length, 2 * radius}}, step));
    }
}

static bool has_collider(const json_t *recipe, const char *name)
{
    size_t index = 0;
    json_t *collider = NULL;
    json_array_foreach (json_object_get(recipe, "colliders"), index, collider) {
        if (member_is(collider, "name", name)) {
            return true;
        }
    }
    return false;
}

static char *unused_collider_name(const json_t *recipe, const char *stem)
{
    char *name = g_strdup(stem);
    for (int number = 2; has_collider(recipe, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s %d", stem, number);
    }
    return name;
}

bool rigging_add_collider(document *file, int32_t bone, const char *shape, fln_error *error)
{
    const character *model = file->character;
    json_auto_t *recipe = json_deep_copy(file->given);
    const bool on_bone = bone != FLN_NONE;
    const char *stem = on_bone && *model->bones.names[bone] ? model->bones.names[bone] : shape;
    g_autofree char *name = unused_collider_name(recipe, stem);
    json_t *collider = json_pack("{ss ss so*}", "name", name, "shape", shape, "bone",
                                 on_bone ? bone_to_json(model, bone) : NULL);
    fit_collider(collider, on_bone ? bone_reach(file, bone) : GLMS_VEC3_ZERO, model->size);
    json_array_append_new(list_in(recipe, "colliders"), collider);

    size_t index = 0;
    json_t *chain = NULL;
    json_array_foreach (json_object_get(recipe, "chains"), index, chain) {
        /* No list means every collider, and an empty one means none on purpose. */
        json_t *met = json_object_get(chain, "colliders");
        if (json_array_size(met) > 0) {
            json_array_append_new(met, json_string(name));
        }
    }
    return document_set_json(file, recipe, "Add Collider", error);
}

/* Gives `new_name`, if any, to each list with `old_name`, which goes once no collider has it. */
static void pass_on_collider_name(json_t *recipe, const char *old_name, const char *new_name)
{
    for (size_t user = 0; user < G_N_ELEMENTS(collider_users); user++) {
        size_t index = 0;
        json_t *item = NULL;
        json_array_foreach (json_object_get(recipe, collider_users[user]), index, item) {
            json_t *met = json_object_get(item, "colliders");
            const int place = list_find(met, old_name);
            if (place >= 0 && new_name && list_find(met, new_name) < 0) {
                json_array_insert_new(met, (size_t)place + 1, json_string(new_name));
            }
            if (place >= 0 && !has_collider(recipe, old_name)) {
                json_array_remove(met, (size_t)place);
            }
        }
    }
}

bool rigging_rename_collider(document *file, guint collider, const char *name, fln_error *error)
{
    json_auto_t *recipe = json_deep_copy(file->given);
    json_t *renamed = item_in(recipe, "colliders", collider);
    if (name) {
        json_object_set_new(renamed, "name", json_string(name));
    } else {
        json_object_del(renamed, "name");
    }
    pass_on_collider_name(recipe, member_text(item_in(file->given, "colliders", collider), "name"),
                          name);
    return document_set_json(file, recipe, "Rename Collider", error);
}

bool rigging_link_chains(document *file, const GArray *chains, fln_error *error)
{
    json_auto_t *recipe = json_deep_copy(file->given);
    json_t *roots = json_array();
    for (guint i = 0; i < chains->len; i++) {
        const json_t *chain = item_in(recipe, "chains", g_array_index(chains, guint, i));
        json_array_append(roots, json_object_get(chain, "root"));
    }
    json_array_append_new(list_in(recipe, "links"), json_pack("{so}", "chains", roots));
    return document_set_json(file, recipe, "Link Chains", error);
}

/* Per-clip overrides point at items by their place. */
static void renumber_overrides(json_t *recipe, const char *section, size_t removed)
{
    g_autofree char *prefix = g_strdup_printf("/%s/", section);
    size_t index = 0;
    json_t *override = NULL;
    json_array_foreach (json_object_get(recipe, "clips"), index, override) {
        json_t *kept = json_object();
        const char *pointer = NULL;
        json_t *value = NULL;
        json_object_foreach (json_object_get(override, "set"), pointer, value) {
            const bool numbered =
                g_str_has_prefix(pointer, prefix) && g_ascii_isdigit(pointer[strlen(prefix)]);
            char *rest = NULL;
            const size_t item = numbered ? strtoul(pointer + strlen(prefix), &rest, 10) : 0;
            if (!numbered || item < removed) {
                json_object_set(kept, pointer, value);
            } else if (item > removed) {
                g_autofree char *moved = g_strdup_printf("%s%zu%s", prefix, item - 1, rest);
                json_object_set(kept, moved, value);
            }
        }
        json_object_set_new(override, "set", kept);
    }
}

static void remove_item(json_t *recipe, const char *section, size_t index)
{
    json_t *list = json_object_get(recipe, section);
    json_auto_t *item = json_incref(json_array_get(list, index));
    json_array_remove(list, index);
    if (json_array_size(list) == 0) {
        json_object_del(recipe, section);
    }
    renumber_overrides(recipe, section, index);
    if (strcmp(section, "colliders") == 0) {
        pass_on_collider_name(recipe, member_text(item, "name"), NULL);
    }
}

static size_t count_roots(const character *model, const json_t *recipe, const char *pattern)
{
    size_t count = 0;
    size_t index = 0;
    json_t *chain = NULL;
    json_array_foreach (json_object_get(recipe, "chains"), index, chain) {
        const int32_t root = character_find_bone(model, member_text(chain, "root"));
        count += g_pattern_match_simple(pattern, model->bones.names[root]) ||
                 g_pattern_match_simple(pattern, member_text(chain, "root")) ||
                 character_find_bone(model, pattern) == root;
    }
    return count;
}

static void drop_loose_links(const character *model, json_t *recipe)
{
    for (size_t link = json_array_size(json_object_get(recipe, "links")); link-- > 0;) {
        json_t *names = json_object_get(item_in(recipe, "links", link), "chains");
        size_t tied = 0;
        for (size_t i = json_array_size(names); i-- > 0;) {
            const size_t count =
                count_roots(model, recipe, json_string_value(json_array_get(names, i)));
            tied += count;
            if (count == 0) {
                json_array_remove(names, i);
            }
        }
        if (tied < 2) {
            remove_item(recipe, "links", link);
        }
    }
}

static int compare_falling(const void *first, const void *second)
{
    return (int)*(const guint *)second - (int)*(const guint *)first;
}

bool rigging_remove(document *file, const char *section, const GArray *items, fln_error *error)
{
    json_auto_t *recipe = json_deep_copy(file->given);
    g_autoptr(GArray) order = g_array_copy((GArray *)items);
    g_array_sort(order, compare_falling);
    for (guint i = 0; i < order->len; i++) {
        remove_item(recipe, section, g_array_index(order, guint, i));
    }
    if (strcmp(section, "chains") == 0) {
        drop_loose_links(file->character, recipe);
    }
    return document_set_json(file, recipe, "Remove", error);
}
