#include "formats/fbx/warnings.h"

#include "formats/fbx/array.h"
#include "formats/fbx/times.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LIMIT_SLACK 1e-3
#define BAKE_ON_EXPORT "export with the animation baked"

enum { NAMED_NODES = 6, SPHERIC_ORDER = 6 };

typedef enum feature {
    CONSTRAINT,
    CHARACTER,
    LOOK_AT,
    SPHERIC_ROTATION,
    QUATERNION_CURVES,
    LIMITS,
    ANIMATED_SETTING,
    DUAL_QUATERNION_SKIN,
    ADDITIVE_SKIN,
    SECOND_SKIN,
    VERTEX_CACHE,
    CURVED_SURFACE,
    FEATURE_COUNT
} feature;

static const char *const explanations[FEATURE_COUNT] = {
    [CONSTRAINT] = "a constraint is not evaluated, so only keys move the nodes; " BAKE_ON_EXPORT,
    [CHARACTER] =
        "an active character constraint (HumanIK) is not evaluated; plot it to the skeleton",
    [LOOK_AT] = "a look-at target is not evaluated; " BAKE_ON_EXPORT,
    [SPHERIC_ROTATION] = "the rotation order SphericXYZ is read as XYZ; " BAKE_ON_EXPORT,
    [QUATERNION_CURVES] = "quaternion interpolation is read as Euler curves, which differ between "
                          "keys; " BAKE_ON_EXPORT,
    [LIMITS] = "keys pass the node's transform limits, which are not applied; " BAKE_ON_EXPORT,
    [ANIMATED_SETTING] = "keys on a geometric transform, rotation order or inheritance mode are "
                         "ignored; key the node's own transform",
    [DUAL_QUATERNION_SKIN] = "a dual-quaternion skin is deformed as a linear one in previews and "
                             "glTF; bones and FBX output are not affected",
    [ADDITIVE_SKIN] = "an additive skin is deformed as a normalised one in previews and glTF; "
                      "bones and FBX output are not affected",
    [SECOND_SKIN] = "only the first of a mesh's skins deforms it in previews and glTF; bones and "
                    "FBX output are not affected",
    [VERTEX_CACHE] = "a vertex cache is not played in previews and glTF; FBX output keeps it",
    [CURVED_SURFACE] = "NURBS and patch surfaces are left out of previews and glTF; convert them "
                       "to polygons"};

_Static_assert(FEATURE_COUNT <= 32, "an object's features are the bits of one word");

static const char *limit_prefix(fbx_part part)
{
    return fbx_part_name(part) + strlen("Lcl ");
}

static void read_limit(const fbx_model *model, fbx_part part, const char *end, double open,
                       double limit[3])
{
    char name[32];
    (void)snprintf(name, sizeof name, "%sActive", limit_prefix(part));
    const bool active = fbx_property_integer(model->object, name, 0) != 0;
    (void)snprintf(name, sizeof name, "%s%s", limit_prefix(part), end);
    fbx_property_vector(model->object, name, 0, limit);
    for (int axis = 0; axis < 3; axis++) {
        (void)snprintf(name, sizeof name, "%s%s%c", limit_prefix(part), end, 'X' + axis);
        if (!active || !fbx_property_integer(model->object, name, 0)) {
            limit[axis] = open;
        }
    }
}

fbx_limits fbx_limits_read(const fbx_model *model, fbx_part part)
{
    fbx_limits limits;
    read_limit(model, part, "Min", -(double)INFINITY, limits.lowest);
    read_limit(model, part, "Max", (double)INFINITY, limits.highest);
    return limits;
}

bool fbx_limits_are_passed(const fbx_limits *limits, const double value[3])
{
    bool passed = false;
    for (int axis = 0; axis < 3; axis++) {
        passed |= value[axis] < limits->lowest[axis] - LIMIT_SLACK ||
                  value[axis] > limits->highest[axis] + LIMIT_SLACK;
    }
    return passed;
}

static uint32_t flag(feature found, bool present)
{
    return present ? 1U << found : 0;
}

static bool link_is_to_any(const fbx_link *link, const char *const *properties)
{
    while (*properties && !fbx_link_is_to(link, *properties)) {
        properties++;
    }
    return *properties != NULL;
}

/* Marks the nodes that it moves; or, where its links do not tell which, the constraint itself. */
static void mark_constrained(const fbx_graph *graph, const fbx_object *constraint, uint32_t *found)
{
    static const char *const moved[] = {"Constrained Object", "Constrained object (Child)",
                                        "Constrained Object (Child)", "First Joint", NULL};
    const bool is_character = fbx_object_is(constraint, "Constraint", "Character");
    bool marked = false;
    if (!fbx_property_integer(constraint, "Active", !is_character)) {
        return;
    }
    FBX_EACH_CHILD_LINK (link, constraint) {
        if (link_is_to_any(link, moved)) {
            found[link->child - graph->objects] |= flag(CONSTRAINT, true);
            marked = true;
        }
    }
    found[constraint - graph->objects] |= flag(is_character ? CHARACTER : CONSTRAINT, !marked);
}

/* Cameras and lights often have targets, and matter only if they carry something. */
static bool is_scenery(const fbx_object *model)
{
    return (fbx_object_is(model, "Model", "Camera") || fbx_object_is(model, "Model", "Light")) &&
           !fbx_first_child(model, "Model", NULL);
}

static uint32_t setting_features(const fbx_object *model)
{
    uint32_t found =
        flag(SPHERIC_ROTATION, fbx_property_integer(model, "RotationOrder", 0) == SPHERIC_ORDER);
    FBX_EACH_CHILD_LINK (link, model) {
        found |= flag(LOOK_AT, fbx_link_is_to(link, "LookAtProperty") && !is_scenery(model));
    }
    return found;
}

static bool add_skin_features(const fbx_object *skin, const fln_context *context, uint32_t *found,
                              fln_error *error)
{
    SCRATCH_ARENA(scratch, context);
    const fbx_node *type = fbx_child(skin->node, "SkinningType");
    fbx_numbers blend;
    if (!fbx_read_numbers(&scratch, skin->node, "BlendWeights", &blend, error)) {
        return false;
    }
    *found |= flag(DUAL_QUATERNION_SKIN, fbx_text_is(type, 0, "DualQuaternion"));
    for (uint32_t i = 0; i < blend.count && fbx_text_is(type, 0, "Blend"); i++) {
        *found |= flag(DUAL_QUATERNION_SKIN, blend.values[i] != 0);
    }
    FBX_EACH_CHILD_LINK (link, skin) {
        *found |=
            flag(ADDITIVE_SKIN, fbx_text_is(fbx_child(link->child->node, "Mode"), 0, "Additive"));
    }
    return true;
}

static bool add_geometry_features(const fbx_object *model, const fln_context *context,
                                  uint32_t *found, fln_error *error)
{
    static const char *const surfaces[] = {"NurbsSurface", "Nurbs", "TrimNurbsSurface", "Patch"};
    const fbx_object *mesh = fbx_first_child(model, "Geometry", "Mesh");
    for (size_t i = 0; i < COUNT_OF(surfaces); i++) {
        *found |= flag(CURVED_SURFACE, fbx_first_child(model, "Geometry", surfaces[i]));
    }
    if (!mesh) {
        return true;
    }
    const fbx_object *skin = fbx_first_child(mesh, "Deformer", "Skin");
    FBX_EACH_CHILD_LINK (link, mesh) {
        *found |= flag(SECOND_SKIN,
                       link->child != skin && fbx_object_is(link->child, "Deformer", "Skin")) |
                  flag(VERTEX_CACHE, fbx_object_is(link->child, "Deformer", "VertexCacheDeformer"));
    }
    return !skin || add_skin_features(skin, context, found, error);
}

static bool skips_frames(const fbx_take *take, const fbx_curve *curve)
{
    for (uint32_t i = 1; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        if (key->value != key[-1].value && (key->time - key[-1].time) * take->fps > 1.5) {
            return true;
        }
    }
    return false;
}

static uint32_t key_features(const fbx_take *take, const fbx_channel *channel,
                             const fbx_limits *limits, bool as_quaternions)
{
    uint32_t found = 0;
    for (int axis = 0; axis < 3 && channel->input_count > 0; axis++) {
        const fbx_curve *curve = &channel->inputs->curves[axis];
        double value[3] = {(double)NAN, (double)NAN, (double)NAN};
        found |= flag(QUATERNION_CURVES, as_quaternions && skips_frames(take, curve));
        for (uint32_t i = 0; i < curve->key_count; i++) {
            value[axis] = curve->keys[i].value;
            found |= flag(LIMITS, fbx_limits_are_passed(limits, value));
        }
    }
    return found;
}

static bool add_part_features(const fbx_take *take, const fbx_model *model, fbx_part part,
                              uint32_t *found, fln_error *error)
{
    static const double highest[3] = {1e30, 1e30, 1e30};
    static const double lowest[3] = {-1e30, -1e30, -1e30};
    const fbx_limits limits = fbx_limits_read(model, part);
    const bool as_quaternions =
        part == FBX_ROTATION && fbx_property_integer(model->object, "QuaternionInterpolate", 0);
    fbx_channel channel;
    if (!as_quaternions && !fbx_limits_are_passed(&limits, highest) &&
        !fbx_limits_are_passed(&limits, lowest)) {
        return true;
    }
    if (!fbx_channel_read(take, model->object, fbx_part_name(part), &channel, error)) {
        return false;
    }
    *found |= key_features(take, &channel, &limits, as_quaternions);
    return true;
}

static bool add_motion_features(const fbx_take *take, const fbx_model *model, uint32_t *found,
                                fln_error *error)
{
    static const char *const settings[] = {"GeometricTranslation", "GeometricRotation",
                                           "GeometricScaling", "RotationOrder", "InheritType"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        fbx_channel channel;
        if (!fbx_channel_read(take, model->object, settings[i], &channel, error)) {
            return false;
        }
        *found |= flag(ANIMATED_SETTING, channel.varies);
    }
    for (fbx_part part = FBX_TRANSLATION; part <= FBX_SCALING; part++) {
        if (!add_part_features(take, model, part, found, error)) {
            return false;
        }
    }
    return true;
}

static bool add_take_features(const fbx_scene *scene, uint32_t index, uint32_t *found,
                              fln_error *error)
{
    SCRATCH_ARENA(scratch, scene->graph.tree.memory->context);
    fbx_take take;
    if (!fbx_take_open(&scratch, scene, index, &take, error)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        const fbx_model *model = &scene->models[i];
        uint32_t driver_count;
        if (fbx_take_drivers(&take, model->object, &driver_count) &&
            !add_motion_features(&take, model, &found[model->object - scene->graph.objects],
                                 error)) {
            return false;
        }
    }
    return true;
}

static void report(const fbx_scene *scene, const uint32_t *found, feature wanted, buffer *warnings)
{
    arena *memory = scene->graph.tree.memory;
    SCRATCH_BUFFER(names, memory->context);
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->graph.object_count; i++) {
        if (found[i] & flag(wanted, true) && count++ < NAMED_NODES) {
            buffer_format(&names, "%s\"%s\"", count > 1 ? ", " : "", scene->graph.objects[i].name);
        }
    }
    if (count > NAMED_NODES) {
        buffer_format(&names, " and %u more", count - NAMED_NODES);
    }
    memory->failed |= names.failed;
    if (count > 0 && !names.failed) {
        const char *text = arena_format(memory, "%s %s: %s", count > 1 ? "nodes" : "node",
                                        names.data, explanations[wanted]);
        buffer_append(warnings, &text, sizeof text);
    }
}

bool fbx_find_warnings(const fbx_scene *scene, buffer *warnings, fln_error *error)
{
    arena *memory = scene->graph.tree.memory;
    uint32_t *found = ARENA_NEW(memory, uint32_t, scene->graph.object_count);
    if (!found) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < scene->graph.object_count; i++) {
        const fbx_object *part = &scene->graph.objects[i];
        if (fbx_object_is(part, "Constraint", NULL)) {
            mark_constrained(&scene->graph, part, found);
        } else if (part->model != FLN_NONE) {
            found[i] |= setting_features(part);
            if (!add_geometry_features(part, memory->context, &found[i], error)) {
                return false;
            }
        }
    }
    for (uint32_t take = 0; take < scene->take_count; take++) {
        if (!add_take_features(scene, take, found, error)) {
            return false;
        }
    }
    for (feature each = 0; each < FEATURE_COUNT; each++) {
        report(scene, found, each, warnings);
    }
    return (!memory->failed && !warnings->failed) || fail_memory(error);
}
