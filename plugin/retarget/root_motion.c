#include "retarget/root_motion.h"

/* The hips' path is smoothed over this time to each side. What is faster is sway, and stays. */
#define PATH_SECONDS 0.5
/* Hips that stay within this share of the character's size of where they start do not travel. */
#define LEAST_TRAVEL 0.2F

void retarget_unpair_roots(retarget_plan *plan)
{
    const int32_t hips = plan->source_map->parts.trunk[TRUNK_HIPS];
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        bone_plan *follower = &plan->bones[bone];
        if (plan->root_motion != FLN_ROOT_MOTION_KEEP && follower->source != hips &&
            !follower->is_given && survey_in_branch(plan->source, follower->source, hips)) {
            follower->source = FLN_NONE;
        }
    }
}

static bool root_moves(const retarget_plan *plan)
{
    for (int32_t bone = plan->source_map->root; bone != FLN_NONE;
         bone = plan->source->rig->parents[bone]) {
        const fln_track *turns = plan->tracks[track_slot(bone, FLN_CHANNEL_ROTATION)];
        if (translation_varies(plan, bone) || (turns && track_varies(turns))) {
            return true;
        }
    }
    return false;
}

/* The source root's constant rotation from rest, which stands its skeleton up and is not motion. */
static void find_standing_turn(const retarget_plan *plan, versor turn)
{
    glm_quat_identity(turn);
    if (plan->source_stance.stood_up) {
        glm_vec4_ucopy((float *)plan->source_stance.body, turn);
        glm_quat_conjugate(turn, turn);
    }
}

void retarget_plan_root(retarget_plan *plan)
{
    const int32_t root = plan->target_map->root;
    if (plan->root_motion != FLN_ROOT_MOTION_KEEP || root == FLN_NONE || !root_moves(plan) ||
        plan->bones[root].source != FLN_NONE || plan->bones[root].is_given) {
        return;
    }
    bone_plan *follower = &plan->bones[root];
    follower->source = plan->source_map->root;
    follower->turns = true;
    follower->place = PLACE_AS_ROOT;
    find_standing_turn(plan, follower->alignment);
    quat_multiply(plan->facing, follower->alignment, follower->alignment);
    glm_quat_conjugate(follower->alignment, follower->alignment);
}

/* The rigid motion that puts the source's root back at rest, in the target's space. */
static void undo_root(poser *figure, pose_correction *correction)
{
    const retarget_plan *plan = figure->plan;
    const int32_t root = plan->source_map->root;
    versor turn;
    versor standing;
    turn_from_rest(plan->source->rig, figure->source_matrices, root, turn);
    quat_multiply(plan->facing, turn, turn);
    glm_quat_conjugate(turn, turn);
    find_standing_turn(plan, standing);
    quat_multiply(plan->facing, standing, standing);
    quat_multiply(standing, turn, correction->travel_turn);
    vec3 now;
    glm_vec3_copy(figure->source_matrices[root].columns[3], now);
    glm_vec3_copy(plan->source->bones[root].position, correction->travel_shift);
    poser_from_source(figure, now);
    poser_from_source(figure, correction->travel_shift);
    quat_rotate(correction->travel_turn, now, now);
    glm_vec3_sub(correction->travel_shift, now, correction->travel_shift);
}

/* Where the hips are over the floor, from the target's resting hips, with the root put back. */
static void find_hips_place(poser *figure, pose_correction *correction, vec3 place)
{
    const retarget_plan *plan = figure->plan;
    const float *world_up = plan->target_map->evidence ? plan->target_stance.up : GLM_YUP;
    vec3 up = {world_up[0], world_up[1], world_up[2]};
    const int32_t hips = plan->source_map->parts.trunk[TRUNK_HIPS];
    const int32_t own_hips = plan->target_map->parts.trunk[TRUNK_HIPS];
    glm_vec3_copy(figure->source_matrices[hips].columns[3], place);
    poser_from_source(figure, place);
    quat_rotate(correction->travel_turn, place, place);
    glm_vec3_add(place, correction->travel_shift, place);
    if (own_hips != FLN_NONE) {
        glm_vec3_sub(place, plan->target->bones[own_hips].position, place);
    }
    glm_vec3_muladds(up, -glm_vec3_dot(place, up), place);
}

/* Leaves the line from the first value to the last, and the slow part of what is left over. */
static void smooth_path(const key_span *span, float *path, float *spare)
{
    const uint32_t last = span->count - 1;
    const float start = path[0];
    const float slope = last > 0 ? (path[last] - start) / (float)last : 0;
    for (uint32_t key = 0; key <= last; key++) {
        path[key] -= start + slope * (float)key;
    }
    series_blur(span, path, PATH_SECONDS, spare);
    const float first_lag = path[0];
    const float lag_slope = last > 0 ? (path[last] - first_lag) / (float)last : 0;
    for (uint32_t key = 0; key <= last; key++) {
        path[key] += (slope - lag_slope) * (float)key - first_lag;
    }
}

bool strip_travel(poser *figure, const key_span *span, fln_error *error)
{
    const retarget_plan *plan = figure->plan;
    if (plan->source_map->parts.trunk[TRUNK_HIPS] == FLN_NONE) {
        return true;
    }
    SCRATCH_ARENA(scratch, plan->target->rig->base.context);
    float *paths = ARENA_NEW(&scratch, float, 4 * (size_t)span->count);
    if (!paths) {
        return fail_memory(error);
    }
    const bool has_root = root_moves(plan);
    const float least = LEAST_TRAVEL * plan->target->size;
    vec3 start = {0};
    bool travels = false;
    for (uint32_t key = 0; key < span->count; key++) {
        vec3 place;
        poser_sample_source(figure, span->times[key]);
        if (has_root) {
            undo_root(figure, &span->corrections[key]);
        }
        find_hips_place(figure, &span->corrections[key], place);
        if (key == 0) {
            glm_vec3_copy(place, start);
        }
        travels |= glm_vec3_distance(place, start) > least;
        for (size_t axis = 0; axis < 3; axis++) {
            paths[axis * span->count + key] = place[axis];
        }
    }
    /* Motion capture starts wherever the actor stood. */
    const bool starts_away = glm_vec3_norm(start) > least;
    for (size_t axis = 0; travels && axis < 3; axis++) {
        float *path = paths + axis * span->count;
        smooth_path(span, path, paths + 3 * (size_t)span->count);
        for (uint32_t key = 0; key < span->count; key++) {
            span->corrections[key].travel_shift[axis] -=
                path[key] + (starts_away ? start[axis] : 0);
        }
    }
    return true;
}
