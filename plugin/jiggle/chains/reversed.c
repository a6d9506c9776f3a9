#include "jiggle/chains/reversed.h"

#include "model/transform.h"

#include <string.h>

/* Goes down a chain, with the frame of each point in the space of the root's parent. */
typedef struct walk {
    matrix frame;
    versor rotation;
    vec3 position;
} walk;

static walk walk_start(void)
{
    walk at = {.rotation = {0, 0, 0, 1}};
    glm_mat4_identity(at.frame.columns);
    return at;
}

static void walk_on(walk *at, const chain_point *point, const fln_transform *bone)
{
    if (!point->is_tip) {
        matrix local;
        transform_to_matrix(bone, local.columns);
        glm_mat4_mul(at->frame.columns, local.columns, at->frame.columns);
        quat_multiply(at->rotation, bone->rotation, at->rotation);
    }
    matrix_point(at->frame.values, point->offset, at->position);
}

static void quat_undo(const float rotation[4], float result[4])
{
    glm_vec3_negate_to((float *)rotation, result);
    result[3] = rotation[3];
}

fln_transform reversed_base(const chain_set *set, const bound_chain *chain,
                            const fln_transform *pose)
{
    const chain_point *points = set->points + chain->first_point;
    const uint32_t last = chain->point_count - 1;
    fln_transform base = TRANSFORM_IDENTITY;
    walk at = walk_start();
    for (uint32_t i = 0; i <= last; i++) {
        glm_vec4_ucopy(at.rotation, base.rotation);
        walk_on(&at, &points[i], &pose[points[i].bone]);
    }
    glm_vec3_copy(at.position, base.translation);
    return base;
}

void reversed_hold_base(const chain_set *set, const bound_chain *chain, const float position[3],
                        fln_transform *pose)
{
    fln_transform base = reversed_base(set, chain, pose);
    glm_vec3_subadd((float *)position, base.translation,
                    pose[set->points[chain->first_point].bone].translation);
}

/* The bone that ends at point i becomes the one that starts at point `last - i`. A virtual tip is
 * not in the pose, so its new offset goes to `tip`. */
static void turn_chain(const chain_set *set, const bound_chain *chain, const fln_transform *pose,
                       fln_transform *turned, float tip[3])
{
    const chain_point *points = set->points + chain->first_point;
    const uint32_t last = chain->point_count - 1;
    fln_transform end = TRANSFORM_IDENTITY;
    walk at = walk_start();
    walk_on(&at, &points[0], &pose[points[0].bone]);
    for (uint32_t i = 1; i <= last; i++) {
        const chain_point *point = &points[last - i + 1];
        fln_transform *slot = point->is_tip ? &end : &turned[point->bone];
        walk before = at;
        walk_on(&at, &points[i], &pose[points[i].bone]);
        *slot = TRANSFORM_IDENTITY;
        if (i > 1) {
            quat_undo(pose[points[i - 1].bone].rotation, slot->rotation);
        }
        glm_vec3_sub(before.position, at.position, slot->translation);
        quat_undo(before.rotation, before.rotation);
        quat_rotate(before.rotation, slot->translation, slot->translation);
    }
    turned[points[0].bone] = reversed_base(set, chain, pose);
    glm_vec3_copy(end.translation, tip);
}

bool group_has_reversed(const group_plan *group)
{
    for (uint32_t i = 0; i < group->chain_count; i++) {
        if (group->chains[i].bound->settings->reversed) {
            return true;
        }
    }
    return false;
}

static void turn_points(const chain_point *points, uint32_t last, chain_point *turned)
{
    for (uint32_t i = 0; i <= last; i++) {
        turned[i].length = i > 0 ? points[last - i + 1].length : 0;
        turned[i].rate = points[last - i].rate;
        turned[i].radius = points[last - i].radius;
        turned[i].moves = false;
    }
}

turned_rig *reversed_new_rig(const fln_rig *rig, const chain_set *set, arena *memory)
{
    turned_rig *turned = ARENA_NEW(memory, turned_rig, 1);
    if (!turned) {
        return NULL;
    }
    /* Without its reference count, which other threads change. */
    turned->rig.base.context = rig->base.context;
    memcpy((char *)&turned->rig + sizeof rig->base, (const char *)rig + sizeof rig->base,
           sizeof *rig - sizeof rig->base);
    turned->rig.rest = ARENA_COPY(memory, rig->rest, rig->bone_count);
    turned->rig.rest_matrices = ARENA_NEW(memory, matrix, rig->bone_count);
    turned->set = *set;
    turned->set.points = ARENA_NEW(memory, chain_point, set->point_count);
    return memory->failed ? NULL : turned;
}

void reversed_turn_rig(const group_plan *group, const fln_rig *rig, const chain_set *set,
                       turned_rig *turned)
{
    chain_point *points = turned->set.points;
    memcpy(points, set->points, set->point_count * sizeof *points);
    for (uint32_t i = 0; i < group->chain_count; i++) {
        const bound_chain *chain = group->chains[i].bound;
        const uint32_t first = chain->first_point;
        const uint32_t last = chain->point_count - 1;
        if (chain->settings->reversed) {
            turn_chain(set, chain, rig->rest, turned->rig.rest, points[first + last].offset);
            turn_points(set->points + first, last, points + first);
        }
    }
    rig_matrices(rig, turned->rig.rest, turned->rig.rest_matrices);
}

void reversed_turn_pose(const chain_set *set, const group_plan *group, const fln_transform *pose,
                        fln_transform *turned)
{
    for (uint32_t i = 0; i < group->chain_count; i++) {
        const bound_chain *chain = group->chains[i].bound;
        if (chain->settings->reversed) {
            turn_chain(set, chain, pose, turned, (vec3){0});
            continue;
        }
        for (uint32_t point = 0; point < chain->point_count; point++) {
            const int32_t bone = set->points[chain->first_point + point].bone;
            turned[bone] = pose[bone];
        }
    }
}

static void swap_undone(float a[4], float b[4])
{
    versor kept;
    quat_undo(a, kept);
    quat_undo(b, a);
    glm_vec4_ucopy(kept, b);
}

static void turn_chain_back(const chain_set *set, const bound_chain *chain,
                            const fln_transform *pose, fln_transform *output)
{
    const chain_point *points = set->points + chain->first_point;
    const uint32_t count = chain->point_count - 1;
    float *root = output[points[0].bone].rotation;
    for (uint32_t i = 1; i < count; i++) {
        quat_multiply(root, output[points[i].bone].rotation, root);
    }
    quat_normalize(root);
    for (uint32_t i = 1; 2 * i <= count; i++) {
        swap_undone(output[points[i].bone].rotation, output[points[count - i].bone].rotation);
    }
    /* A kernel writes only rotations, and the base depends on the rest too. */
    for (uint32_t i = 0; i <= count; i++) {
        const int32_t bone = points[i].bone;
        glm_vec3_copy((float *)pose[bone].translation, output[bone].translation);
        glm_vec3_copy((float *)pose[bone].scale, output[bone].scale);
    }
}

void reversed_turn_back(const chain_set *set, const group_plan *group, const fln_transform *pose,
                        const fln_transform *turned, fln_transform *output)
{
    for (uint32_t i = 0; i < group->chain_count; i++) {
        const bound_chain *chain = group->chains[i].bound;
        if (chain->settings->reversed) {
            turn_chain_back(set, chain, pose, output);
            reversed_hold_base(set, chain, turned[set->points[chain->first_point].bone].translation,
                               output);
        }
    }
}
