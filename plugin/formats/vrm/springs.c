#include "formats/vrm/vrm.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/vrm/baked.h"
#include "model/transform.h"

#include <math.h>

#define LARGEST_LENGTH 1e5

typedef struct spring_reader {
    const gltf_document *document;
    arena *memory;
    vrm_springs *springs;
} spring_reader;

/* Files break the stated ranges, and players then clamp or carry on. */
static float read_number(const json_t *value, double fallback, double low, double high)
{
    return (float)fmin(fmax(json_is_number(value) ? json_number_value(value) : fallback, low),
                       high);
}

/* VRM 1.0 writes a list and VRM 0.x an object. Without either, `vector` is left as it is. */
static void read_vector(const json_t *value, double largest, float vector[3])
{
    static const char *const axes[] = {"x", "y", "z"};
    for (size_t axis = 0; axis < 3 && (json_is_array(value) || json_is_object(value)); axis++) {
        const json_t *number =
            json_is_array(value) ? json_array_get(value, axis) : json_object_get(value, axes[axis]);
        vector[axis] = read_number(number, 0, -largest, largest);
    }
}

static int32_t read_bone(const spring_reader *reader, const json_t *node)
{
    return gltf_node_bone(reader->document, gltf_index(node));
}

static vrm_collider read_shape(const json_t *fields, uint32_t shape, int32_t bone)
{
    vrm_collider collider = {
        .bone = bone,
        .shape = shape,
        .inside = json_is_true(json_object_get(fields, "inside")),
        .radius = read_number(json_object_get(fields, "radius"), 0, 0, LARGEST_LENGTH),
        .normal = {0, 0, 1}};
    read_vector(json_object_get(fields, "offset"), LARGEST_LENGTH, collider.offset);
    read_vector(json_object_get(fields, "tail"), LARGEST_LENGTH, collider.tail);
    read_vector(json_object_get(fields, "normal"), LARGEST_LENGTH, collider.normal);
    return collider;
}

static vrm_collider read_collider(const spring_reader *reader, const json_t *collider)
{
    static const char *const shape_names[] = {"sphere", "capsule", "plane"};
    const json_t *owners[] = {gltf_extension(collider, "VRMC_springBone_extended_collider"),
                              collider};
    const int32_t bone = read_bone(reader, json_object_get(collider, "node"));
    for (size_t owner = 0; owner < COUNT_OF(owners); owner++) {
        for (uint32_t shape = 0; shape < COUNT_OF(shape_names); shape++) {
            const json_t *fields =
                json_object_get(json_object_get(owners[owner], "shape"), shape_names[shape]);
            if (json_is_object(fields)) {
                return read_shape(fields, shape, bone);
            }
        }
    }
    return (vrm_collider){.bone = FLN_NONE};
}

static void read_group(const spring_reader *reader, const json_t *extension, const json_t *fields,
                       vrm_collider_group *group)
{
    const json_t *members = json_object_get(fields, "colliders");
    const char *name = json_string_value(json_object_get(fields, "name"));
    group->name = name && *name ? text_copy(reader->memory, name) : NULL;
    group->colliders = ARENA_NEW(reader->memory, vrm_collider, json_array_size(members));
    for (size_t index = 0; group->colliders && index < json_array_size(members); index++) {
        const json_t *member = json_array_get(members, index);
        vrm_collider *collider = &group->colliders[group->count++];
        if (reader->springs->legacy) {
            const int32_t bone = read_bone(reader, json_object_get(fields, "node"));
            *collider = read_shape(member, FLN_SHAPE_SPHERE, bone);
            /* VRM 0.x left these in Unity's left-handed space. */
            collider->offset[2] = 0 - collider->offset[2];
        } else {
            const json_t *all = json_object_get(extension, "colliders");
            *collider = read_collider(reader, json_array_get(all, (size_t)gltf_index(member)));
        }
    }
}

static vrm_limit read_limit(const json_t *joint)
{
    static const char *const types[] = {"cone", "hinge", "spherical"};
    const json_t *shapes = json_object_get(gltf_extension(joint, "VRMC_springBone_limit"), "limit");
    for (size_t type = 0; type < COUNT_OF(types); type++) {
        const json_t *fields = json_object_get(shapes, types[type]);
        if (!json_is_object(fields)) {
            continue;
        }
        vrm_limit limit = {.type = types[type], .has_yaw = type + 1 == COUNT_OF(types)};
        const json_t *angle = json_object_get(fields, limit.has_yaw ? "pitch" : "angle");
        limit.angle = read_number(angle, M_PI, 0, M_PI);
        limit.yaw = read_number(json_object_get(fields, "yaw"), M_PI_2, 0, M_PI_2);
        for (size_t part = 0; part < 4; part++) {
            limit.rotation[part] =
                read_number(json_array_get(json_object_get(fields, "rotation"), part), 0, -1, 1);
        }
        quat_normalize(limit.rotation);
        return limit;
    }
    return (vrm_limit){0};
}

static vrm_joint read_joint(const spring_reader *reader, const json_t *fields, const json_t *node)
{
    const char *stiffness = reader->springs->legacy ? "stiffiness" : "stiffness";
    vrm_joint joint = {
        .bone = read_bone(reader, node),
        .stiffness = read_number(json_object_get(fields, stiffness), 1, 0, LARGEST_LENGTH),
        .drag = read_number(json_object_get(fields, "dragForce"), 0.5, 0, 1),
        .gravity_power = read_number(json_object_get(fields, "gravityPower"), 0, -LARGEST_LENGTH,
                                     LARGEST_LENGTH),
        .gravity_direction = {0, -1, 0},
        .radius = read_number(json_object_get(fields, "hitRadius"), 0, 0, LARGEST_LENGTH),
        .limit = read_limit(fields)};
    read_vector(json_object_get(fields, "gravityDir"), 1e3, joint.gravity_direction);
    if (reader->springs->legacy) {
        /* In Unity's left-handed space, as UniVRM reads it and as a collider's offset is. */
        joint.gravity_direction[2] = 0 - joint.gravity_direction[2];
    }
    return joint;
}

static void read_spring(const spring_reader *reader, const json_t *fields, vrm_spring *spring)
{
    const bool legacy = reader->springs->legacy;
    const json_t *joints = json_object_get(fields, legacy ? "bones" : "joints");
    const json_t *groups = json_object_get(fields, "colliderGroups");
    spring->center = read_bone(reader, json_object_get(fields, "center"));
    spring->joints = ARENA_NEW(reader->memory, vrm_joint, json_array_size(joints));
    spring->groups = ARENA_NEW(reader->memory, uint32_t, json_array_size(groups));
    for (size_t index = 0; spring->joints && index < json_array_size(joints); index++) {
        const json_t *joint = json_array_get(joints, index);
        spring->joints[spring->joint_count++] =
            legacy ? read_joint(reader, fields, joint)
                   : read_joint(reader, joint, json_object_get(joint, "node"));
    }
    for (size_t index = 0; spring->groups && index < json_array_size(groups); index++) {
        const uint32_t group = (uint32_t)gltf_index(json_array_get(groups, index));
        if (group < reader->springs->group_count) {
            spring->groups[spring->group_count++] = group;
        }
    }
}

static bool check_size(const vrm_springs *springs, fln_error *error)
{
    uint64_t pairs = 0;
    for (uint32_t index = 0; index < springs->spring_count; index++) {
        pairs += (uint64_t)springs->springs[index].joint_count *
                 (springs->springs[index].group_count + 1);
    }
    if (pairs > LIMIT_VRM_PAIRS || springs->group_count > LIMIT_VRM_GROUPS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "its springs have more than %u collider groups, or more than %u pairs of a "
                    "joint and a group; give a recipe of your own",
                    LIMIT_VRM_GROUPS, LIMIT_VRM_PAIRS);
    }
    return true;
}

static bool read_extension(const spring_reader *reader, const json_t *extension, fln_error *error)
{
    vrm_springs *springs = reader->springs;
    const json_t *groups = json_object_get(extension, "colliderGroups");
    const json_t *listed = json_object_get(extension, springs->legacy ? "boneGroups" : "springs");
    springs->groups = ARENA_NEW(reader->memory, vrm_collider_group, json_array_size(groups));
    springs->springs = ARENA_NEW(reader->memory, vrm_spring, json_array_size(listed));
    for (size_t index = 0; springs->groups && index < json_array_size(groups); index++) {
        read_group(reader, extension, json_array_get(groups, index),
                   &springs->groups[springs->group_count++]);
    }
    for (size_t index = 0; springs->springs && index < json_array_size(listed); index++) {
        read_spring(reader, json_array_get(listed, index),
                    &springs->springs[springs->spring_count++]);
    }
    return reader->memory->failed ? fail_memory(error) : check_size(springs, error);
}

bool vrm_read_springs(const source_file *source, arena *memory, vrm_springs *springs,
                      fln_error *error)
{
    *springs = (vrm_springs){0};
    if (!source_is_gltf(source)) {
        return true;
    }
    SCRATCH_GLTF(document);
    if (!gltf_open(&document, source, error)) {
        return fail_within(error, source->path);
    }
    if (!vrm_restore_springs(document.root)) {
        return fail_memory(error);
    }
    const json_t *extension = gltf_extension(document.root, "VRMC_springBone");
    if (!extension) {
        springs->legacy = true;
        extension = json_object_get(gltf_extension(document.root, "VRM"), "secondaryAnimation");
    }
    const spring_reader reader = {&document, memory, springs};
    return read_extension(&reader, extension, error) || fail_within(error, source->path);
}
