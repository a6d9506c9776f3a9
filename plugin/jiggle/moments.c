/* Copies and blends poses, of which only the bones that are read matter. */
#include "jiggle/machine.h"

#include "jiggle/chains/reversed.h"
#include "model/transform.h"

#include <string.h>

bool pose_leaves_rest(const solver_plan *plan, const fln_transform *pose)
{
    EACH_RUN (run, &plan->chain_runs) {
        if (memcmp(pose + run->first, plan->rig->rest + run->first, run->count * sizeof *pose) !=
            0) {
            return true;
        }
    }
    return false;
}

static void copy_runs(const run_list *runs, const fln_transform *from, fln_transform *to)
{
    EACH_RUN (run, runs) {
        memcpy(to + run->first, from + run->first, run->count * sizeof *to);
    }
}

void pose_copy(const solver_plan *plan, const fln_transform *from, fln_transform *to)
{
    copy_runs(&plan->body_runs, from, to);
    copy_runs(&plan->chain_runs, from, to);
}

void moment_copy(const solver_plan *plan, const moment *from, moment *to)
{
    to->component = from->component;
    glm_vec3_copy((float *)from->wind, to->wind);
    to->collider_count = from->collider_count;
    for (uint32_t i = 0; i < from->collider_count; i++) {
        to->colliders[i] = from->colliders[i];
    }
    copy_runs(&plan->body_runs, from->pose, to->pose);
    if (from->is_posed || to->is_posed) {
        copy_runs(&plan->chain_runs, from->pose, to->pose);
    }
    to->is_posed = from->is_posed;
}

/* Over a part of one step a straight line is as good as an arc, and far cheaper. */
static inline void mix_rotations(const float from[4], const float to[4], float share,
                                 float result[4])
{
    vec4 start;
    vec4 end;
    glm_vec4_ucopy((float *)from, start);
    glm_vec4_ucopy((float *)to, end);
    if (!glm_vec4_eqv(start, end)) {
        glm_vec4_scale(end, glm_vec4_dot(start, end) < 0 ? -1 : 1, end);
        glm_vec4_lerp(start, end, share, start);
        glm_quat_normalize(start);
    }
    glm_vec4_ucopy(start, result);
}

static inline void mix_vectors(const float from[3], const float to[3], float share, float result[3])
{
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = from[axis] + (to[axis] - from[axis]) * share;
    }
}

static inline void mix_transforms(const fln_transform *from, const fln_transform *to, float share,
                                  fln_transform *mixed)
{
    if (memcmp(from, to, sizeof *to) == 0) {
        *mixed = *to;
        return;
    }
    mix_vectors(from->translation, to->translation, share, mixed->translation);
    mix_rotations(from->rotation, to->rotation, share, mixed->rotation);
    mix_vectors(from->scale, to->scale, share, mixed->scale);
}

static void mix_runs(const run_list *runs, const fln_transform *from, const fln_transform *to,
                     float share, fln_transform *mixed)
{
    EACH_RUN (run, runs) {
        for (uint32_t bone = run->first; bone < run->first + run->count; bone++) {
            mix_transforms(&from[bone], &to[bone], share, &mixed[bone]);
        }
    }
}

void moment_mix(const solver_plan *plan, const moment *from, const moment *to, float share,
                moment *mixed)
{
    mix_transforms(&from->component, &to->component, share, &mixed->component);
    mix_vectors(from->wind, to->wind, fminf(share, 1), mixed->wind);
    mixed->collider_count = to->collider_count;
    for (uint32_t i = 0; i < to->collider_count; i++) {
        const fln_collider *end = &to->colliders[i];
        const fln_collider *start =
            from->collider_count == to->collider_count ? &from->colliders[i] : end;
        mixed->colliders[i] = *end;
        mix_vectors(start->position, end->position, share, mixed->colliders[i].position);
        mix_rotations(start->rotation, end->rotation, share, mixed->colliders[i].rotation);
    }
    mix_runs(&plan->body_runs, from->pose, to->pose, share, mixed->pose);
    if (from->is_posed || to->is_posed || mixed->is_posed) {
        mix_runs(&plan->chain_runs, from->pose, to->pose, share, mixed->pose);
    }
    mixed->is_posed = from->is_posed || to->is_posed;
}

static void blend_vector(const float from[3], const float to[3], float share, float weight,
                         float animated[3])
{
    float result[3];
    mix_vectors(from, to, share, result);
    mix_vectors(result, animated, 1 - weight, animated);
}

static void blend_point(const chain_point *point, const fln_transform *from,
                        const fln_transform *to, float share, float weight, fln_transform *bone)
{
    float result[4];
    if (point->turns) {
        mix_rotations(from->rotation, to->rotation, share, result);
        if (weight < 1) {
            quat_slerp(bone->rotation, result, weight, result);
        }
        memcpy(bone->rotation, result, sizeof bone->rotation);
    }
    if (point->moves) {
        blend_vector(from->translation, to->translation, share, weight, bone->translation);
    }
    if (point->scales) {
        blend_vector(from->scale, to->scale, share, weight, bone->scale);
    }
}

void pose_blend_results(const solver_plan *plan, const fln_transform *from, const fln_transform *to,
                        float share, float weight, double time, fln_transform *pose)
{
    const chain_set *set = &plan->chains;
    for (const bound_chain *chain = set->chains; chain < set->chains + set->chain_count; chain++) {
        const bool is_reversed = chain->settings->reversed;
        const fln_transform base =
            is_reversed ? reversed_base(set, chain, pose) : TRANSFORM_IDENTITY;
        for (uint32_t i = 0; i < chain->point_count; i++) {
            const chain_point *point = &set->points[chain->first_point + i];
            const float own = weight * fminf(chain_weight_at(chain, point, time), 1);
            if (own > 0) {
                blend_point(point, &from[point->bone], &to[point->bone], share, own,
                            &pose[point->bone]);
            }
        }
        if (is_reversed) {
            reversed_hold_base(set, chain, base.translation, pose);
        }
    }
}
