/* Adding and mirroring colliders. */
#include "edit/edit.h"

#include "base/json.h"
#include "base/text.h"
#include "edit/changes.h"
#include "edit/name_lists.h"
#include "model/collider.h"
#include "model/transform.h"

#include <string.h>

/* The offset from the bone to its first child that starts no chain, along its normalised axes. */
static void find_reach(transaction *edit, const fln_rig *rig, int32_t bone, vec3 reach)
{
    int32_t *chains = ARENA_NEW(&edit->memory, int32_t, rig->bone_count);
    if (!transaction_check(edit,
                           !chains || !edit_bone_chains(edit->source, rig, chains, edit->error))) {
        return;
    }
    int32_t child = rig->first_children[bone];
    while (child != FLN_NONE && chains[child] != FLN_NONE && chains[child] != chains[bone]) {
        child = rig->next_siblings[child];
    }
    if (child != FLN_NONE) {
        matrix_column *axes = rig->rest_matrices[bone].columns;
        vec3 way;
        glm_vec3_sub(rig->rest_matrices[child].columns[3], axes[3], way);
        for (int axis = 0; axis < 3; axis++) {
            vec3 unit;
            glm_vec3_normalize_to(axes[axis], unit);
            reach[axis] = glm_vec3_dot(way, unit);
        }
    }
}

/* With so many decimals, so that a saved recipe stays readable. */
static double rounded(float value, int decimals)
{
    const double scale = pow(10, decimals);
    return round(value * scale) / scale + 0.0;
}

static json_t *rounded_vector(float x, float y, float z, int decimals)
{
    return json_pack("[fff]", rounded(x, decimals), rounded(y, decimals), rounded(z, decimals));
}

/* The turn about X and then Z that takes +Y along `way`. */
static json_t *turn_toward(vec3 way)
{
    vec3 unit;
    glm_vec3_normalize_to(way, unit);
    const bool along_z = hypotf(unit[0], unit[1]) < 1e-4F;
    return rounded_vector(glm_deg(asinf(glm_clamp(unit[2], -1, 1))), 0,
                          along_z ? 0 : glm_deg(atan2f(-unit[0], unit[1])), 1);
}

static void fill_in(transaction *edit, json_t *collider, const char *key, json_t *value)
{
    transaction_check(edit,
                      !json_object_get(collider, key) && json_object_set(collider, key, value));
    json_decref(value);
}

static void fit(transaction *edit, const fln_rig *rig, int32_t bone, const char *shape,
                json_t *collider)
{
    vec3 reach = GLM_VEC3_ZERO_INIT;
    if (bone != FLN_NONE && !json_object_get(collider, "offset")) {
        find_reach(edit, rig, bone, reach);
    }
    const float size = rig ? rig->size : 1;
    const int decimals = 3 - (int)floorf(log10f(size));
    const float radius = 0.04F * size;
    const bool has_reach = glm_vec3_norm(reach) > 0.01F * size;
    const float length = has_reach ? glm_vec3_norm(reach) : 2 * radius;
    const bool is_box = strcmp(shape, "box") == 0;
    const bool is_capsule = strcmp(shape, "capsule") == 0;
    if (has_reach && (is_box || is_capsule)) {
        fill_in(edit, collider, "offset",
                rounded_vector(reach[0] / 2, reach[1] / 2, reach[2] / 2, decimals));
        fill_in(edit, collider, "rotation", turn_toward(reach));
    }
    if (is_capsule || strcmp(shape, "sphere") == 0) {
        fill_in(edit, collider, "radius", json_real(rounded(radius, decimals)));
    }
    if (is_capsule) {
        fill_in(edit, collider, "length", json_real(rounded(length, decimals)));
    }
    if (is_box) {
        fill_in(edit, collider, "size", rounded_vector(2 * radius, length, 2 * radius, decimals));
    }
}

static bool ignores(const chain_settings *chain, const char *name)
{
    bool found = false;
    for (uint32_t i = 0; i < chain->ignore_colliders.count; i++) {
        found |= strcmp(chain->ignore_colliders.items[i], name) == 0;
    }
    return found;
}

/* A name is also in use if a chain still lists it as ignored. */
static bool is_in_use(const fln_recipe *recipe, const char *name)
{
    bool found = false;
    for (uint32_t i = 0; i < recipe->settings.chains.count; i++) {
        const chain_settings *entry = &recipe->settings.chains.items[i];
        found |= ignores(entry, name);
        for (uint32_t root = 0; root < entry->more_roots.count; root++) {
            found |= ignores(entry->more_roots.items[root].settings, name);
        }
    }
    for (uint32_t i = 0; i < recipe->settings.colliders.count; i++) {
        const char *other = recipe->settings.colliders.items[i].name;
        found |= other && strcmp(other, name) == 0;
    }
    return found;
}

static const char *unused_name(transaction *edit, const char *stem)
{
    const char *name = stem;
    for (int number = 2; name && is_in_use(edit->source, name); number++) {
        name = arena_format(&edit->memory, "%s %d", stem, number);
    }
    return name;
}

/* No list means every collider, and an empty one means none on purpose. */
static bool add_to_list(transaction *edit, const name_list_place *place, const json_t *names,
                        const void *name)
{
    bool is_wanted = !place->is_single && json_array_size(names) > 0;
    for (size_t i = 0; is_wanted && i < json_array_size(names); i++) {
        const char *entry = json_string_value(json_array_get(names, i));
        is_wanted = !entry || !text_matches(entry, name);
    }
    return !is_wanted ||
           transaction_set_new(edit, arena_format(&edit->memory, "%s/-", place->pointer),
                               json_string(name));
}

fln_recipe *edit_add_collider(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                              json_t *settings, fln_error *error)
{
    const char *shape = json_string_value(json_object_get(settings, "shape"));
    const char *stem = json_string_value(json_object_get(settings, "name"));
    shape = shape ? shape : "sphere";
    stem = stem ? stem : bone != FLN_NONE && *rig->names[bone] ? rig->names[bone] : shape;
    transaction edit = transaction_begin(recipe, error);
    const char *name = unused_name(&edit, stem);
    json_auto_t *own = json_pack("{ss ss}", "name", name, "shape", shape);
    if (bone != FLN_NONE) {
        const char *place = rig_unique_name(rig, bone, &edit.memory);
        transaction_check(&edit, json_object_set_new(own, "bone", json_string(place)));
    }
    /* Its own keys come first, and win. */
    json_auto_t *collider = json_deep_copy(own);
    if (transaction_check(&edit, json_object_update(collider, settings) ||
                                     json_object_update(collider, own))) {
        fit(&edit, rig, bone, shape, collider);
    }
    return transaction_finish(
        &edit, transaction_set(&edit, "/colliders/-", collider) &&
                   name_lists_visit(&edit, "chains", "colliders", add_to_list, name));
}

fln_recipe *edit_mirror_collider(const fln_recipe *recipe, const fln_rig *rig, uint32_t collider,
                                 bool mirrored, fln_error *error)
{
    transaction edit = transaction_begin(recipe, error);
    fln_recipe *edited = transaction_finish(
        &edit,
        edit_check_item(recipe, "colliders", collider, error) &&
            transaction_set(&edit, arena_format(&edit.memory, "/colliders/%u/mirror", collider),
                            mirrored ? json_true() : NULL));
    if (!edited || !mirrored) {
        return edited;
    }
    SCRATCH_ARENA(scratch, recipe->base.context);
    collider_set bound;
    return object_finish_creating(edited, colliders_bind(rig, edited, &scratch, &bound, error),
                                  error);
}
