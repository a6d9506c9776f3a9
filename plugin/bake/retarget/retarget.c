#include "bake/retarget/retarget.h"

#include "bake/anatomy/name_run.h"
#include "bake/retarget/plan.h"

#include <string.h>

static void clear_plan(retarget_plan *plan)
{
    *plan = (retarget_plan){.facing = {0, 0, 0, 1},
                            .scale = 1,
                            .source = plan->source,
                            .target = plan->target,
                            .clip = plan->clip,
                            .bones = plan->bones};
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        plan->bones[bone] = (bone_plan){.alignment = {0, 0, 0, 1}, .source = FLN_NONE};
    }
}

/* Marks the animated source bones whose motion reaches no bone of the target, and counts the
 * others. An unpaired bone above a paired one is not lost: it moves that one. */
static uint32_t mark_unmatched(const retarget_plan *plan, arena *memory, bool *unmatched)
{
    const fln_rig *source = plan->source->rig;
    bool *reaches = ARENA_NEW(memory, bool, source->bone_count);
    if (!reaches) {
        return 0;
    }
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        for (int32_t above = plan->bones[bone].source; above != FLN_NONE && !reaches[above];
             above = source->parents[above]) {
            reaches[above] = true;
        }
    }
    uint32_t matched = 0;
    memset(unmatched, 0, source->bone_count * sizeof *unmatched);
    for (uint32_t index = 0; index < plan->clip->track_count; index++) {
        const fln_track *track = &plan->clip->tracks[index];
        if (track_varies(track)) {
            unmatched[track->bone] = !reaches[track->bone];
            matched += reaches[track->bone];
        }
    }
    return matched;
}

static void explain_unmatched(const fln_rig *source, const bool *unmatched, buffer *explanation)
{
    name_run names = {0};
    for (uint32_t bone = 0; bone < source->bone_count; bone++) {
        if (unmatched[bone]) {
            name_run_add(&names, source->names[bone]);
        }
    }
    if (names.count > 0) {
        buffer_text(explanation, "Unmatched bones: ");
        name_run_write(&names, explanation);
        buffer_text(explanation, ".\n");
    }
}

static uint32_t count_paired(const retarget_plan *plan)
{
    uint32_t count = 0;
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        count += plan->bones[bone].source != FLN_NONE;
    }
    return count;
}

/* Names serve only if they pair the very parts that the humanoid maps do. */
static bool names_pair_limbs(const retarget_plan *plan, const humanoid *source,
                             const humanoid *target)
{
    static const limb_part parts[] = {LIMB_UPPER_LEG, LIMB_LOWER_LEG, LIMB_UPPER_ARM,
                                      LIMB_LOWER_ARM};
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (size_t index = 0; index < COUNT_OF(parts); index++) {
            const int32_t bone = target->limbs[side][parts[index]];
            if (plan->bones[bone].source == FLN_NONE ||
                plan->source->bones[plan->bones[bone].source].words !=
                    plan->source->bones[source->limbs[side][parts[index]]].words) {
                return false;
            }
        }
    }
    return true;
}

static bool fail_to_match(const retarget_plan *plan, uint32_t method, const found_humanoid *source,
                          fln_error *error)
{
    const char *source_name = plan->source->rig->name;
    const char *target_name = plan->target->rig->name;
    const char *stranger = source->evidence ? target_name : source_name;
    if (method == FLN_RETARGET_HUMANOID) {
        return fail(error, FLN_ERROR_NOT_FOUND,
                    "%s: no humanoid skeleton found; it needs a VRM map, or two arms and two legs "
                    "with names such as \"LeftForeArm\" and \"calf_r\"",
                    stranger);
    }
    if (method == FLN_RETARGET_BY_NAME) {
        return fail(error, FLN_ERROR_NOT_FOUND,
                    "%s: none of its animated bones is in %s; give them the same names",
                    source_name, target_name);
    }
    return fail(error, FLN_ERROR_NOT_FOUND,
                "%s: none of its animated bones is in %s, and %s is no humanoid to retarget; give "
                "the bones the same names",
                source_name, target_name, stranger);
}

static bool moves_anything(const fln_clip *clip)
{
    for (uint32_t index = 0; index < clip->track_count; index++) {
        if (track_varies(&clip->tracks[index])) {
            return true;
        }
    }
    return false;
}

/* Plans again, for humanoids. A tail or a twist bone is no part of one, so it keeps the partner
 * that its name gave it, and is aligned as the part that carries it. */
static void replan_as_humanoid(retarget_plan *plan, const humanoid *source, const humanoid *target,
                               arena *memory)
{
    const fln_rig *rig = plan->target->rig;
    const bone_plan *named = ARENA_COPY(memory, plan->bones, rig->bone_count);
    clear_plan(plan);
    retarget_plan_humanoid(plan, source, target, memory);
    for (uint32_t bone = 0; named && bone < rig->bone_count; bone++) {
        bone_plan *follower = &plan->bones[bone];
        const int32_t parent = rig->parents[bone];
        if (follower->turns || !survey_in_branch(plan->target, target->trunk[TRUNK_HIPS], parent)) {
            continue;
        }
        glm_vec4_copy(plan->bones[parent].alignment, follower->alignment);
        if (named[bone].source != FLN_NONE && plan->source->bones[named[bone].source].animated) {
            follower->source = named[bone].source;
            follower->turns = true;
        }
    }
}

static bool choose_plan(retarget_plan *plan, uint32_t method, arena *memory, buffer *explanation,
                        fln_error *error)
{
    bool *unmatched = ARENA_NEW(memory, bool, plan->source->rig->bone_count);
    found_humanoid source = {0};
    found_humanoid target = {0};
    if (!unmatched) {
        return fail_memory(error);
    }
    if (method != FLN_RETARGET_BY_NAME && (!humanoid_find(plan->source, &source, error) ||
                                           !humanoid_find(plan->target, &target, error))) {
        return false;
    }
    clear_plan(plan);
    const bool named = method != FLN_RETARGET_HUMANOID && retarget_plan_by_name(plan, memory) > 0 &&
                       (mark_unmatched(plan, memory, unmatched) > 0 || !moves_anything(plan->clip));
    const bool human = source.evidence && target.evidence;
    if (named && (!human || (plan->same_proportions &&
                             names_pair_limbs(plan, &source.parts, &target.parts)))) {
        buffer_format(explanation, "Bound %u bones by name.\n", count_paired(plan));
    } else if (human) {
        replan_as_humanoid(plan, &source.parts, &target.parts, memory);
        mark_unmatched(plan, memory, unmatched);
        buffer_format(explanation,
                      "Retargeted %u bones, with the humanoid found in the clip from %s and in "
                      "the character from %s; travel is scaled by %.3g.\n",
                      count_paired(plan), source.evidence, target.evidence, (double)plan->scale);
    } else if (!memory->failed) {
        return fail_to_match(plan, method, &source, error);
    }
    explain_unmatched(plan->source->rig, unmatched, explanation);
    return !(memory->failed || explanation->failed) || fail_memory(error);
}

fln_clip *retarget_clip(const fln_asset *source, const fln_clip *clip, const fln_asset *target,
                        const fln_retarget_desc *desc, const fln_progress *progress,
                        buffer *explanation, fln_error *error)
{
    SCRATCH_ARENA(scratch, target->base.context);
    rig_survey source_survey;
    rig_survey target_survey;
    retarget_plan plan = {.source = &source_survey,
                          .target = &target_survey,
                          .clip = clip,
                          .bones = ARENA_NEW(&scratch, bone_plan, target->rig->bone_count)};
    if (!plan.bones) {
        fail_memory(error);
        return NULL;
    }
    if (!rig_survey_make(source, &scratch, &source_survey, error) ||
        !rig_survey_make(target, &scratch, &target_survey, error) ||
        !choose_plan(&plan, desc->method, &scratch, explanation, error)) {
        return NULL;
    }
    fln_clip *result =
        retarget_make_keys(&plan, desc->name ? desc->name : clip->name, progress, error);
    /* Only a file with the character's own skeleton can take its simulated keys. */
    if (result && plan.by_name && clip->origin &&
        !clip_set_origin(result, clip->origin, clip->origin_index, error)) {
        object_release(result);
        return NULL;
    }
    return result;
}
