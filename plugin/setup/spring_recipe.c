#include "setup/spring_recipe.h"

#include "anatomy/name_run.h"
#include "model/transform.h"

#include <string.h>

#define LEGACY_TAIL_LENGTH 0.07F
#define LIMIT_ANGLE_STEP 0.001 /* degrees */

/* The part that a bone has in the springs. */
typedef struct sprung_bone {
    const vrm_spring *spring; /* NULL if it has none */
    const vrm_joint *joint;   /* NULL if it is only carried */
    int32_t aim;              /* the next joint; FLN_NONE for a leaf of VRM 0.x */
    bool is_root;
    json_t *chain;
    const vrm_joint *chain_joint; /* whose settings the chain itself has */
} sprung_bone;

typedef struct spring_writer {
    const vrm_springs *springs;
    const fln_rig *rig;
    draft *recipe;
    sprung_bone *bones;
    const char **group_names; /* NULL for a group that is empty, or that no chain meets */
    uint32_t skipped_count;
} spring_writer;

/* A root that is listed inside another's tree takes its own branch. */
static void claim_trees(spring_writer *writer)
{
    const fln_rig *rig = writer->rig;
    for (uint32_t index = 0; index < writer->springs->spring_count; index++) {
        const vrm_spring *spring = &writer->springs->springs[index];
        for (const vrm_joint *root = spring->joints; root < spring->joints + spring->joint_count;
             root++) {
            if (root->bone == FLN_NONE || writer->bones[root->bone].spring) {
                writer->skipped_count++;
            } else {
                writer->bones[root->bone] = (sprung_bone){spring, root, .is_root = true};
            }
        }
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        sprung_bone *part = &writer->bones[bone];
        if (!part->spring && rig->parents[bone] != FLN_NONE) {
            part->spring = writer->bones[rig->parents[bone]].spring;
            part->joint = writer->bones[rig->parents[bone]].joint;
        }
        part->aim = rig->first_children[bone];
    }
}

static bool is_above(const fln_rig *rig, int32_t upper, int32_t bone)
{
    if (upper == FLN_NONE || bone == upper) {
        return false;
    }
    while (bone > upper) {
        bone = rig->parents[bone];
    }
    return bone == upper;
}

static void claim_joints(spring_writer *writer, const vrm_spring *spring)
{
    for (uint32_t index = 0; index + 1 < spring->joint_count; index++) {
        const vrm_joint *joint = &spring->joints[index];
        const int32_t next = joint[1].bone;
        if (is_above(writer->rig, joint->bone, next) && !writer->bones[joint->bone].spring) {
            writer->bones[joint->bone] = (sprung_bone){spring, joint, next};
        } else {
            writer->skipped_count++;
        }
    }
}

/* Joints need not be parent and child. The bones between them, and the last, are carried. */
static void claim_paths(spring_writer *writer)
{
    const fln_rig *rig = writer->rig;
    sprung_bone *bones = writer->bones;
    for (uint32_t index = 0; index < writer->springs->spring_count; index++) {
        claim_joints(writer, &writer->springs->springs[index]);
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        if (!bones[bone].joint) {
            continue;
        }
        for (int32_t below = bones[bone].aim; below != bone; below = rig->parents[below]) {
            bones[below].spring = bones[below].spring ? bones[below].spring : bones[bone].spring;
        }
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        bones[bone].is_root = bones[bone].spring &&
                              (parent == FLN_NONE || bones[parent].spring != bones[bone].spring);
    }
}

/* VRM measures in the bone's own units, and a recipe in metres. */
static void to_metres(const fln_rig *rig, int32_t bone, const float local[3], vec3 metres)
{
    for (int axis = 0; axis < 3; axis++) {
        metres[axis] = local[axis] * glm_vec3_norm(rig->rest_matrices[bone].columns[axis]);
    }
}

static void find_tail(const fln_rig *rig, int32_t bone, int32_t aim, vec3 tail)
{
    glm_vec3_zero(tail);
    if (aim == FLN_NONE) {
        glm_vec3_scale_as(rig->rest[bone].translation, LEGACY_TAIL_LENGTH, tail);
    }
    for (; aim != FLN_NONE && aim != bone; aim = rig->parents[aim]) {
        matrix local;
        transform_to_matrix(&rig->rest[aim], local.columns);
        matrix_point(local.values, tail, tail);
    }
    to_metres(rig, bone, tail, tail);
}

/* Writes what differs from `usual`, or with none, everything but a plain gravity direction. */
static void write_settings(draft *recipe, json_t *owner, const vrm_joint *joint,
                           const vrm_joint *usual)
{
    static const float down[3] = {0, -1, 0};
    if (!usual || joint->stiffness != usual->stiffness) {
        draft_set(recipe, owner, "stiffness_force", json_from_float(joint->stiffness));
    }
    if (!usual || joint->drag != usual->drag) {
        draft_set(recipe, owner, "drag", json_from_float(joint->drag));
    }
    if (!usual || joint->gravity_power != usual->gravity_power) {
        draft_set(recipe, owner, "gravity_power", json_from_float(joint->gravity_power));
    }
    if (!glm_vec3_eqv((float *)joint->gravity_direction,
                      (float *)(usual ? usual->gravity_direction : down))) {
        draft_set(recipe, owner, "gravity_direction", draft_vector(joint->gravity_direction, 0));
    }
    if (!usual || joint->radius != usual->radius) {
        draft_set(recipe, owner, "radius", json_from_float(joint->radius));
    }
}

static bool lists_group(const vrm_spring *spring, uint32_t group)
{
    for (uint32_t index = 0; index < spring->group_count; index++) {
        if (spring->groups[index] == group) {
            return true;
        }
    }
    return false;
}

/* A chain names what it ignores, so that it meets a collider that is added later. The order of its
 * contacts changes the motion, so a spring with an order of its own lists that too. */
static void write_collider_lists(spring_writer *writer, const vrm_spring *spring, json_t *chain)
{
    draft *recipe = writer->recipe;
    const char **names = writer->group_names;
    bool has_own_order = false;
    for (uint32_t index = 1; index < spring->group_count; index++) {
        has_own_order |= spring->groups[index] < spring->groups[index - 1];
    }
    for (uint32_t index = 0; has_own_order && index < spring->group_count; index++) {
        if (names[spring->groups[index]]) {
            draft_append(recipe, chain, "colliders", json_string(names[spring->groups[index]]));
        }
    }
    if (json_object_get(chain, "colliders")) {
        draft_append(recipe, chain, "colliders", json_string("*"));
    }
    for (uint32_t group = 0; group < writer->springs->group_count; group++) {
        if (names[group] && !lists_group(spring, group)) {
            draft_append(recipe, chain, "ignore_colliders", json_string(names[group]));
        }
    }
}

static void start_chain(spring_writer *writer, int32_t root)
{
    draft *recipe = writer->recipe;
    sprung_bone *part = &writer->bones[root];
    const vrm_spring *spring = part->spring;
    part->chain = draft_add(recipe, recipe->root, "chains");
    part->chain_joint = part->joint ? part->joint : spring->joints;
    draft_set(recipe, part->chain, "root", draft_bone(recipe, root));
    draft_set(recipe, part->chain, "model", json_string("vrm"));
    write_settings(recipe, part->chain, part->chain_joint, NULL);
    if (spring->center != FLN_NONE) {
        draft_set(recipe, part->chain, "space", json_string("bone"));
        draft_set(recipe, part->chain, "base_bone", draft_bone(recipe, spring->center));
    }
    write_collider_lists(writer, spring, part->chain);
}

/* The child that a bone aims at when the recipe names no tail. */
static int32_t first_child_in_chain(const spring_writer *writer, int32_t bone)
{
    int32_t child = writer->rig->first_children[bone];
    while (child != FLN_NONE && (!writer->bones[child].spring || writer->bones[child].is_root)) {
        child = writer->rig->next_siblings[child];
    }
    return child;
}

static json_t *limit_degrees(float radians)
{
    return json_from_float(
        (float)(round(radians * 180 / M_PI / LIMIT_ANGLE_STEP) * LIMIT_ANGLE_STEP));
}

static void write_limit(draft *recipe, json_t *joint, const vrm_limit *limit)
{
    json_t *fields = json_object();
    draft_set(recipe, fields, "type", json_string(limit->type));
    if (limit->has_yaw) {
        draft_set(recipe, fields, "pitch", limit_degrees(limit->angle));
        draft_set(recipe, fields, "yaw", limit_degrees(limit->yaw));
    } else {
        draft_set(recipe, fields, "angle", limit_degrees(limit->angle));
    }
    if (glm_vec3_norm2((float *)limit->rotation) > 0) {
        vec3 x_axis;
        vec3 y_axis;
        quat_rotate(limit->rotation, GLM_XUP, x_axis);
        quat_rotate(limit->rotation, GLM_YUP, y_axis);
        draft_set(recipe, fields, "rotation", draft_rotation(x_axis, y_axis, LIMIT_ANGLE_STEP));
    }
    draft_set(recipe, joint, "limit", fields);
}

static void write_joint(spring_writer *writer, int32_t bone)
{
    draft *recipe = writer->recipe;
    const sprung_bone *part = &writer->bones[bone];
    const int32_t child = first_child_in_chain(writer, bone);
    json_t *joint = json_object();
    draft_set(recipe, joint, "bone", draft_bone(recipe, bone));
    if (part->joint) {
        write_settings(recipe, joint, part->joint, part->chain_joint);
    } else if (child != FLN_NONE) {
        draft_set(recipe, joint, "rigid", json_true());
    }
    if (part->joint && (part->aim != child || child == FLN_NONE)) {
        vec3 tail;
        find_tail(writer->rig, bone, part->aim, tail);
        draft_set(recipe, joint, "tail", draft_vector(tail, 0));
    }
    if (part->joint && part->joint->limit.type) {
        write_limit(recipe, joint, &part->joint->limit);
    }
    if (json_object_size(joint) > 1) {
        draft_append(recipe, part->chain, "joints", json_incref(joint));
    }
    json_decref(joint);
}

static void write_chains(spring_writer *writer, name_run *roots)
{
    const fln_rig *rig = writer->rig;
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        sprung_bone *part = &writer->bones[bone];
        const sprung_bone *above =
            rig->parents[bone] == FLN_NONE ? NULL : &writer->bones[rig->parents[bone]];
        if (above && above->spring && (!part->spring || part->is_root)) {
            draft_append(writer->recipe, above->chain, "exclude", draft_bone(writer->recipe, bone));
        }
        if (part->is_root) {
            start_chain(writer, bone);
            name_run_add(roots, rig->names[bone]);
        } else if (above && part->spring) {
            part->chain = above->chain;
            part->chain_joint = above->chain_joint;
        }
        if (part->spring) {
            write_joint(writer, bone);
        }
    }
}

static void write_collider(spring_writer *writer, const char *name, const vrm_collider *collider)
{
    draft *recipe = writer->recipe;
    json_t *fields = draft_add(recipe, recipe->root, "colliders");
    draft_set(recipe, fields, "name", json_string(name));
    draft_set(recipe, fields, "bone", draft_bone(recipe, collider->bone));
    vec3 from;
    vec3 to;
    to_metres(writer->rig, collider->bone, collider->offset, from);
    to_metres(writer->rig, collider->bone,
              collider->shape == FLN_SHAPE_CAPSULE ? collider->tail : collider->offset, to);
    if (collider->shape == FLN_SHAPE_PLANE) {
        draft_set(recipe, fields, "shape", json_string("plane"));
        draft_set(recipe, fields, "offset", draft_vector(from, 0));
        draft_set(recipe, fields, "normal", draft_vector(collider->normal, 0));
        return;
    }
    draft_capsule(recipe, fields, from, to, collider->radius, collider->radius);
    if (collider->inside) {
        draft_set(recipe, fields, "inside", json_true());
    }
}

static bool is_usable(const vrm_collider *collider)
{
    return collider->bone != FLN_NONE &&
           (collider->shape != FLN_SHAPE_PLANE || glm_vec3_norm2((float *)collider->normal) > 0);
}

static bool is_name_taken(const spring_writer *writer, uint32_t group, const char *name)
{
    for (uint32_t other = 0; other < group; other++) {
        if (writer->group_names[other] && strcmp(writer->group_names[other], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_group_met(const spring_writer *writer, uint32_t group)
{
    for (uint32_t bone = 0; bone < writer->rig->bone_count; bone++) {
        if (writer->bones[bone].is_root && lists_group(writer->bones[bone].spring, group)) {
            return true;
        }
    }
    return false;
}

/* The colliders of a group share its name, which is how a chain lists them. */
static void name_groups(spring_writer *writer)
{
    for (uint32_t index = 0; index < writer->springs->group_count; index++) {
        const vrm_collider_group *group = &writer->springs->groups[index];
        const bool is_met = is_group_met(writer, index);
        const char *name = NULL;
        for (uint32_t member = 0; is_met && !name && member < group->count; member++) {
            if (is_usable(&group->colliders[member])) {
                name =
                    group->name ? group->name : writer->rig->names[group->colliders[member].bone];
            }
        }
        while (name && (!*name || is_name_taken(writer, index, name))) {
            name = arena_format(writer->recipe->memory, "%s #%u", name, index);
        }
        writer->group_names[index] = name;
    }
}

static uint32_t write_colliders(spring_writer *writer)
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < writer->springs->group_count; index++) {
        const vrm_collider_group *group = &writer->springs->groups[index];
        for (uint32_t member = 0; member < group->count; member++) {
            if (writer->group_names[index] && is_usable(&group->colliders[member])) {
                write_collider(writer, writer->group_names[index], &group->colliders[member]);
                count++;
            }
        }
    }
    return count;
}

uint32_t spring_recipe_write(const vrm_springs *springs, draft *recipe, buffer *explanation)
{
    spring_writer writer = {
        .springs = springs,
        .rig = recipe->rig,
        .recipe = recipe,
        .bones = ARENA_NEW(recipe->memory, sprung_bone, recipe->rig->bone_count),
        .group_names = ARENA_NEW(recipe->memory, const char *, springs->group_count)};
    if (recipe->memory->failed) {
        return 0;
    }
    (springs->legacy ? claim_trees : claim_paths)(&writer);
    name_groups(&writer);
    name_run roots = {0};
    write_chains(&writer, &roots);
    if (roots.count > 0) {
        const uint32_t collider_count = write_colliders(&writer);
        buffer_format(explanation, "Chains, from the file's own VRM %s springs:\n  ",
                      springs->legacy ? "0.x" : "1.0");
        name_run_write(&roots, explanation);
        buffer_format(explanation, "\nColliders: the file's own %u.\n", collider_count);
    }
    if (writer.skipped_count > 0) {
        buffer_format(explanation,
                      "Spring joints left out, as missing, listed twice or out of order: %u.\n",
                      writer.skipped_count);
    }
    return roots.count;
}
