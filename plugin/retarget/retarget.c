#include "retarget/retarget.h"

#include "model/bake_history.h"
#include "model/bind_frame.h"
#include "model/logic_keys.h"
#include "retarget/bind_pose.h"
#include "retarget/explain.h"
#include "retarget/limb_check.h"
#include "retarget/root_motion.h"

/* What a plan points to. */
typedef struct retarget_job {
    arena *memory;
    rig_survey source;
    rig_survey target;
    body_map source_map;
    body_map target_map;
    body_map unmapped_target;
    retarget_plan plan;
} retarget_job;

static bool find_bodies(retarget_job *job, const bone_map *map, fln_error *error)
{
    if (!body_map_find(&job->source, map, MAP_CLIP, &job->source_map, error) ||
        !body_map_find(&job->target, map, MAP_CHARACTER, &job->target_map, error)) {
        return false;
    }
    return !job->target_map.is_edited ||
           body_map_find(&job->target, &(bone_map){0}, MAP_CHARACTER, &job->unmapped_target, error);
}

static void measure_stances(retarget_job *job)
{
    retarget_plan *plan = &job->plan;
    if (job->source_map.evidence) {
        plan->source_stance = stance_measure(&job->source, &job->source_map.parts);
        stance_adjust_to_clip(&plan->source_stance, plan->clip, job->memory);
    }
    if (job->target_map.evidence) {
        plan->target_stance = stance_measure(&job->target, &job->target_map.parts);
    }
}

static bool *mark_parts_and_above(retarget_job *job)
{
    const fln_rig *rig = job->target.rig;
    bool *marked = ARENA_NEW(job->memory, bool, rig->bone_count);
    for (int part = 0; marked && part < HUMANOID_PART_COUNT; part++) {
        for (int32_t bone = *humanoid_part(&job->target_map.parts, part);
             bone != FLN_NONE && !marked[bone]; bone = rig->parents[bone]) {
            marked[bone] = true;
        }
    }
    return marked;
}

/* Forgets all but the pairs of names, and what the bone map gave. */
static void clear_plan(retarget_plan *plan)
{
    glm_quat_identity(plan->facing);
    plan->scale = 1;
    plan->by_name = false;
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        glm_quat_identity(plan->bones[bone].alignment);
        plan->bones[bone].source = FLN_NONE;
    }
}

static bool pair_bones(retarget_job *job, const bone_map *map, fln_error *error)
{
    retarget_plan *plan = &job->plan;
    for (uint32_t bone = 0; bone < job->target.rig->bone_count; bone++) {
        plan->bones[bone] = (bone_plan){.namesake = FLN_NONE, .twin = FLN_NONE};
    }
    retarget_pair_names(plan, job->memory);
    SCRATCH_BUFFER(list, job->memory->context);
    if (!bone_map_list_given(map, job->target.rig, job->source.rig, &list, error)) {
        return false;
    }
    const given_bone *given = (const given_bone *)list.data;
    for (size_t index = 0; index < list.size / sizeof *given; index++) {
        bone_plan *follower = &plan->bones[given[index].bone];
        follower->is_given = true;
        follower->namesake = given[index].source;
        follower->follows = given[index].carrier != FLN_NONE;
        follower->carrier = given[index].carrier;
        follower->place = follower->follows ? PLACE_CARRIED : PLACE_AT_REST;
    }
    clear_plan(plan);
    return true;
}

static bool start_plan(retarget_job *job, const fln_clip *clip, const fln_asset *target,
                       const bone_map *map, fln_error *error)
{
    retarget_plan *plan = &job->plan;
    if (!rig_survey_make(target, job->memory, &job->target, error) ||
        !find_bodies(job, map, error)) {
        return false;
    }
    *plan = (retarget_plan){.source = &job->source,
                            .target = &job->target,
                            .source_map = &job->source_map,
                            .target_map = &job->target_map,
                            .clip = clip,
                            .tracks = clip_index_tracks(clip, job->memory),
                            .bones = ARENA_NEW(job->memory, bone_plan, target->rig->bone_count),
                            .carries_parts = mark_parts_and_above(job)};
    measure_stances(job);
    return job->memory->failed ? fail_memory(error) : pair_bones(job, map, error);
}

static bool choose_plan(retarget_job *job, uint32_t method, fln_error *error)
{
    retarget_plan *plan = &job->plan;
    retarget_align_by_name(plan, job->memory);
    if (job->memory->failed) {
        return fail_memory(error);
    }
    const bool named = method != FLN_RETARGET_HUMANOID && retarget_takes_motion(plan, job->memory);
    const bool human = job->source_map.evidence && job->target_map.evidence;
    const bool same_body = named && human && !job->source_map.is_edited &&
                           !job->target_map.is_edited && retarget_is_same_body(plan);
    if (named && (same_body || !human || method == FLN_RETARGET_BY_NAME)) {
        retarget_unpair_roots(plan);
        retarget_plan_by_name(plan, same_body, job->memory);
    } else if (human && method != FLN_RETARGET_BY_NAME) {
        clear_plan(plan);
        survey_take_bind_pose(&job->source, &job->source_map.parts, job->memory);
        survey_take_bind_pose(&job->target, &job->target_map.parts, job->memory);
        measure_stances(job);
        retarget_plan_humanoid(plan);
    } else if (!job->memory->failed) {
        return retarget_fail_to_match(plan, method, error);
    }
    retarget_plan_root(plan);
    retarget_plan_helpers(plan);
    return !job->memory->failed || fail_memory(error);
}

/* Whether the clip's own file already has this result, so that a bake can patch that file. */
static bool is_unchanged(const retarget_plan *plan)
{
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        const bone_plan *follower = &plan->bones[bone];
        if (follower->is_given || follower->place == PLACE_AS_ROOT) {
            return false;
        }
    }
    return plan->keeps_pose && plan->root_motion == FLN_ROOT_MOTION_KEEP;
}

fln_clip *retarget_clip(const fln_asset *source, const fln_clip *clip, const fln_asset *target,
                        const fln_retarget_desc *desc, const fln_progress *progress,
                        buffer *explanation, fln_error *error)
{
    SCRATCH_ARENA(scratch, target->base.context);
    SCRATCH_BONE_MAP(map);
    retarget_job job = {.memory = &scratch};
    if (!bone_map_read(scratch.context, desc, &map, error) ||
        !rig_survey_make(source, &scratch, &job.source, error) ||
        !start_plan(&job, clip, target, &map, error)) {
        return NULL;
    }
    job.plan.root_motion = desc->root_motion;
    if (!choose_plan(&job, desc->method, error)) {
        return NULL;
    }
    retarget_explain(&job.plan, &scratch, explanation);
    if (scratch.failed || explanation->failed) {
        fail_memory(error);
        return NULL;
    }
    fln_clip *keyed =
        retarget_make_keys(&job.plan, desc->name ? desc->name : clip->name, progress, error);
    if (keyed) {
        keyed->source_had_bind_frame = clip_starts_with_bind_frame(clip, 1 / clip_frame_rate(clip));
    }
    const bool keeps_origin = keyed && clip->origin && is_unchanged(&job.plan);
    fln_clip *result = NULL;
    if (keyed &&
        (!keeps_origin || clip_set_origin(keyed, clip->origin, clip->origin_index, error))) {
        /* The body is posed already, so no logic may turn a bone on the way to one of its parts. */
        result = logic_solve_retargeted(keyed, job.plan.carries_parts, error);
    }
    object_release(keyed);
    if (result && !check_limbs(&job.plan, &job.unmapped_target, result, error)) {
        object_release(result);
        return NULL;
    }
    return result;
}

bool retarget_map_overrides(const fln_asset *source, const fln_asset *target,
                            const fln_retarget_desc *desc, bool *overrides, fln_error *error)
{
    SCRATCH_ARENA(scratch, target->base.context);
    SCRATCH_BONE_MAP(map);
    SCRATCH_BUFFER(given, scratch.context);
    retarget_job job = {.memory = &scratch};
    const bool read =
        !desc->bone_map ||
        (bone_map_read(scratch.context, desc, &map, error) &&
         rig_survey_make(source, &scratch, &job.source, error) &&
         rig_survey_make(target, &scratch, &job.target, error) && find_bodies(&job, &map, error) &&
         bone_map_list_given(&map, target->rig, source->rig, &given, error));
    *overrides = job.source_map.is_edited || job.target_map.is_edited || given.size > 0;
    return read;
}
