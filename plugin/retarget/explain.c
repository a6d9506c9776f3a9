#include "retarget/explain.h"

#include "anatomy/name_run.h"

/* Marks the source bones whose motion reaches the target. An unpaired bone above a paired one is
 * not lost: it moves that one. */
static bool *mark_reaching(const retarget_plan *plan, arena *memory)
{
    const fln_rig *source = plan->source->rig;
    bool *reaches = ARENA_NEW(memory, bool, source->bone_count);
    for (uint32_t bone = 0; reaches && bone < plan->target->rig->bone_count; bone++) {
        for (int32_t above = plan->bones[bone].source; above != FLN_NONE && !reaches[above];
             above = source->parents[above]) {
            reaches[above] = true;
        }
    }
    return reaches;
}

bool retarget_takes_motion(const retarget_plan *plan, arena *memory)
{
    const bool *reaches = mark_reaching(plan, memory);
    bool has_pair = false;
    bool has_motion = false;
    for (uint32_t bone = 0; reaches && bone < plan->source->rig->bone_count; bone++) {
        has_pair |= reaches[bone];
    }
    for (uint32_t index = 0; reaches && index < plan->clip->track_count; index++) {
        const fln_track *track = &plan->clip->tracks[index];
        if (track_varies(track)) {
            has_motion = true;
            if (reaches[track->bone]) {
                return true;
            }
        }
    }
    return has_pair && !has_motion;
}

static void explain_unmatched(const retarget_plan *plan, arena *memory, buffer *explanation)
{
    const fln_rig *source = plan->source->rig;
    const bool *reaches = mark_reaching(plan, memory);
    name_run names = {0};
    for (int32_t bone = 0; reaches && bone < (int32_t)source->bone_count; bone++) {
        bool moves = false;
        for (uint32_t channel = 0; !reaches[bone] && channel < FLN_CHANNEL_MORPH; channel++) {
            const fln_track *track = plan->tracks[track_slot(bone, channel)];
            moves = moves || (track && track_varies(track));
        }
        if (moves) {
            name_run_add(&names, source->names[bone]);
        }
    }
    if (names.count > 0) {
        buffer_text(explanation, "Unmatched bones: ");
        name_run_write(&names, explanation);
        buffer_text(explanation, ".\n");
    }
}

void retarget_explain(const retarget_plan *plan, arena *memory, buffer *explanation)
{
    uint32_t paired = 0;
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        paired += plan->bones[bone].source != FLN_NONE;
    }
    if (plan->by_name) {
        buffer_format(explanation, "Bound %u bones by name.\n", paired);
    } else {
        buffer_format(explanation,
                      "Retargeted %u bones, with the humanoid found in the clip from %s and in "
                      "the character from %s; travel is scaled by %.3g.\n",
                      paired, plan->source_map->evidence, plan->target_map->evidence,
                      (double)plan->scale);
    }
    explain_unmatched(plan, memory, explanation);
}

bool retarget_fail_to_match(const retarget_plan *plan, uint32_t method, fln_error *error)
{
    const char *source_name = plan->source->rig->name;
    const char *target_name = plan->target->rig->name;
    const char *stranger = plan->source_map->evidence ? target_name : source_name;
    if (method == FLN_RETARGET_HUMANOID) {
        return fail(error, FLN_ERROR_NOT_FOUND,
                    "%s: no humanoid skeleton found; it needs a VRM map, or two arms and two legs "
                    "with names such as \"LeftForeArm\" and \"calf_r\", or --bone-map",
                    stranger);
    }
    if (method == FLN_RETARGET_BY_NAME) {
        return fail(error, FLN_ERROR_NOT_FOUND,
                    "%s: none of its animated bones is in %s; give them the same names, or pair "
                    "them with --bone-map",
                    source_name, target_name);
    }
    return fail(error, FLN_ERROR_NOT_FOUND,
                "%s: none of its animated bones is in %s, and %s is no humanoid to retarget; give "
                "the bones the same names, or pair them with --bone-map",
                source_name, target_name, stranger);
}
