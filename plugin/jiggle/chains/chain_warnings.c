#include "jiggle/chains/chains.h"

#include "base/context.h"
#include "model/helper_bones.h"
#include "model/transform.h"

#include <jansson.h>

#define WARN(recipe, chain, format, ...)                                                           \
    context_warn((recipe)->base.context, "%s: %s: " format, (recipe)->name,                        \
                 (chain)->settings->place.path, __VA_ARGS__)

static bool has_output(const chain_set *set, const bound_chain *chain)
{
    for (uint32_t i = 0; i < chain->point_count; i++) {
        const chain_point *point = &set->points[chain->first_point + i];
        if (point->turns || point->moves) {
            return true;
        }
    }
    return false;
}

static void warn_of_short_bones(const chain_set *set, const bound_chain *chain, const fln_rig *rig,
                                const fln_recipe *recipe)
{
    for (uint32_t i = 1; i < chain->point_count; i++) {
        const chain_point *point = &set->points[chain->first_point + i];
        const chain_point *parent = &set->points[point->parent];
        if (parent->child_count == 1 && !parent->joint && !bone_is_helper(rig, parent->bone) &&
            point->length <= chain_shortest_bone(chain, rig)) {
            WARN(recipe, chain,
                 "bone \"%s\" has no length, since \"%s\" stands in the same place; it follows its "
                 "parent and does not swing",
                 rig->names[parent->bone], rig->names[point->bone]);
        }
    }
}

static void warn_of_idle_exclusions(const chain_set *set, const bound_chain *chain,
                                    const fln_rig *rig, const fln_recipe *recipe)
{
    const int32_t root = set->points[chain->first_point].bone;
    for (uint32_t i = 0; !chain->shares_entry && i < chain->settings->exclude.count; i++) {
        const char *name = chain->settings->exclude.items[i];
        int32_t bone = rig_find(rig, name, &(fln_error){0});
        while (bone > root) {
            bone = rig->parents[bone];
        }
        if (bone != root) {
            WARN(recipe, chain, "\"%s\" is not below \"%s\", so excluding it does nothing", name,
                 rig->names[root]);
        }
    }
}

/* The keys that most notes are about have another name in each model. */
static void warn_of_other_model(const bound_chain *chain, const fln_recipe *recipe)
{
    static const char *const models[] = {[MODEL_POSE] = "pose", [MODEL_VRM] = "vrm"};
    static const char *const keys[][2] = {
        {[MODEL_POSE] = "damping", [MODEL_VRM] = "drag"},
        {[MODEL_POSE] = "stiffness", [MODEL_VRM] = "stiffness_force"},
        {[MODEL_POSE] = "gravity", [MODEL_VRM] = "gravity_power"}};
    const json_t *given = json_array_get(json_object_get(recipe->json, "chains"), chain->entry);
    const uint32_t own = chain->settings->model;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_object_get(given, keys[i][!own])) {
            context_warn(
                recipe->base.context,
                "%s: /chains/%u: \"%s\" does nothing in a chain of the \"%s\" model; set \"%s\"",
                recipe->name, chain->entry, keys[i][!own], models[own], keys[i][own]);
        }
    }
}

static void warn_of_far_pin(const chain_set *set, const bound_chain *chain, const fln_rig *rig,
                            const fln_recipe *recipe, const bound_pin *held)
{
    const pin_settings *settings = chain_pin_settings(chain, held);
    /* A keyed pin holds at some other time than that of the rest pose. */
    if (held->bone == FLN_NONE || settings->place.keys || settings->weight < 1) {
        return;
    }
    vec3 pin;
    chain_pin_position(chain, held, &rig->rest_matrices[held->bone], pin);
    const int32_t root = set->points[chain->first_point].bone;
    const float distance = glm_vec3_distance(pin, (float *)rig->rest_matrices[root].columns[3]);
    if (distance > chain->length * 1.0001F) {
        WARN(recipe, chain,
             "the pin on \"%s\" is %.3g m from \"%s\", but the chain is %.3g m long; it points at "
             "the pin and stops short",
             rig->names[held->bone], distance, rig->names[root], chain->length);
    }
}

static void warn_of_idle_links(const chain_set *set, const fln_rig *rig, const fln_recipe *recipe)
{
    for (uint32_t i = 0; i < recipe->settings.links.count; i++) {
        const link_settings *link = &recipe->settings.links.items[i];
        bool is_idle = link->bones.count > 0;
        for (uint32_t end = 0; end < link->bones.count; end++) {
            is_idle &=
                !chain_joint_swings(set, rig_find(rig, link->bones.items[end], &(fln_error){0}));
        }
        if (is_idle) {
            context_warn(recipe->base.context,
                         "%s: %s: neither \"%s\" nor \"%s\" lies below the root of a \"pose\" "
                         "chain, so the link does nothing",
                         recipe->name, link->place.path, link->bones.items[0],
                         link->bones.items[1]);
        }
    }
}

void chains_warn(const chain_set *set, const fln_rig *rig, const fln_recipe *recipe)
{
    for (uint32_t i = 0; i < set->chain_count; i++) {
        const bound_chain *chain = &set->chains[i];
        if (!has_output(set, chain)) {
            WARN(recipe, chain,
                 "the chain of \"%s\" has nothing to simulate; set \"tip_length\" to swing a "
                 "single bone",
                 rig->names[set->points[chain->first_point].bone]);
        }
        warn_of_short_bones(set, chain, rig, recipe);
        warn_of_idle_exclusions(set, chain, rig, recipe);
        if (i == 0 || chain[-1].entry != chain->entry) {
            warn_of_other_model(chain, recipe);
        }
        for (uint32_t pin = 0; pin < chain->pin_count; pin++) {
            warn_of_far_pin(set, chain, rig, recipe, &chain->pins[pin]);
        }
    }
    warn_of_idle_links(set, rig, recipe);
    chain_colliders_warn(set, recipe);
}

void chains_warn_of_scale(const chain_set *set, const fln_rig *rig, const fln_transform *pose,
                          atomic_bool *has_warned)
{
    for (uint32_t i = 0; i < set->read.count; i++) {
        const int32_t bone = set->read.items[i];
        vec3 sizes;
        glm_vec3_div((float *)pose[bone].scale, rig->rest[bone].scale, sizes);
        glm_vec3_abs(sizes, sizes);
        if (glm_vec3_min(sizes) < 1e-3F && !atomic_exchange(has_warned, true)) {
            context_warn(rig->base.context,
                         "%s: bone \"%s\" is scaled to nothing; the chain bones below it do not "
                         "swing while it is",
                         rig->name, rig->names[bone]);
        }
    }
}
