#include "model/logic_keys.h"

#include "model/bake_history.h"
#include "model/logic_sampling.h"
#include "model/transform.h"

#include <string.h>

/* A key this near to rest, in radians or metres, is at rest. */
static const float REST_TOLERANCE = 1e-4F;

/* `base` with the tracks that the run makes. */
static fln_clip *overlay_solved(const fln_clip *base, const logic_run *run, fln_error *error)
{
    if (!run->solves) {
        fail_memory(error);
        return NULL;
    }
    if (!memchr(run->solves, true, base->rig->logic.constraint_count)) {
        return object_derive(base, sizeof *base, error);
    }
    const fln_clip *solved = logic_sample(run, error);
    fln_clip *result = solved ? clip_overlay(base, solved, error) : NULL;
    object_release(solved);
    return result;
}

fln_clip *logic_solve_own(const fln_clip *clip, fln_error *error)
{
    const rig_logic *logic = &clip->rig->logic;
    SCRATCH_ARENA(scratch, clip->base.context);
    bool *solves = ARENA_NEW(&scratch, bool, logic->constraint_count);
    for (uint32_t index = 0; solves && index < logic->constraint_count; index++) {
        const rig_constraint *constraint = &logic->constraints[index];
        solves[index] = constraint_replaces_keys(constraint) &&
                        clip_bone_state(clip, constraint->bone) == BONE_NOT_BAKED;
    }
    return overlay_solved(clip, &(logic_run){.clip = clip, .solves = solves}, error);
}

static bool leaves_rest(const fln_rig *rig, const fln_track *track)
{
    const fln_transform *rest = &rig->rest[track->bone];
    for (uint32_t key = 0; key < track->key_count; key++) {
        float value[4];
        track_sample(track, track->times[key], value);
        const float distance = track->channel == FLN_CHANNEL_ROTATION
                                   ? (float)quat_angle(value, rest->rotation)
                                   : glm_vec3_distance(value, (float *)rest->translation);
        if (distance > REST_TOLERANCE) {
            return true;
        }
    }
    return false;
}

static bool drives_keyed_bone(const rig_logic *logic, const rig_constraint *constraint,
                              const bool *keyed_slots, const bool *held)
{
    for (uint32_t index = 0; index < constraint_driven_count(constraint); index++) {
        const int32_t bone = constraint_driven_bone(logic, constraint, index);
        if (keyed_slots[track_slot(bone, constraint_channel(constraint))] || (held && held[bone])) {
            return true;
        }
    }
    return false;
}

fln_clip *logic_solve_retargeted(const fln_clip *clip, const bool *held, fln_error *error)
{
    const rig_logic *logic = &clip->rig->logic;
    SCRATCH_ARENA(scratch, clip->base.context);
    bool *keyed = ARENA_NEW(&scratch, bool, rig_slot_count(clip->rig));
    bool *solves = keyed ? ARENA_NEW(&scratch, bool, logic->constraint_count) : NULL;
    for (uint32_t index = 0; solves && logic->constraint_count && index < clip->track_count;
         index++) {
        const fln_track *track = &clip->tracks[index];
        keyed[track_slot(track->bone, track->channel)] =
            track->channel <= FLN_CHANNEL_ROTATION && leaves_rest(clip->rig, track);
    }
    for (uint32_t index = 0; solves && index < logic->constraint_count; index++) {
        const rig_constraint *constraint = &logic->constraints[index];
        solves[index] = constraint_replaces_keys(constraint) ||
                        !((constraint->flags & CONSTRAINT_UNDER_PHYSICS) ||
                          drives_keyed_bone(logic, constraint, keyed, held));
    }
    return overlay_solved(clip, &(logic_run){.clip = clip, .solves = solves}, error);
}

fln_clip *logic_solve_controls(const fln_clip *clip, const fln_track *const *switches,
                               const fln_progress *progress, fln_error *error)
{
    const rig_logic *logic = &clip->rig->logic;
    SCRATCH_ARENA(scratch, clip->base.context);
    bool *solves = ARENA_NEW(&scratch, bool, logic->constraint_count);
    for (uint32_t index = 0; solves && index < logic->constraint_count; index++) {
        solves[index] = true;
    }
    const logic_run run = {
        .clip = clip, .solves = solves, .switches = switches, .progress = progress};
    return overlay_solved(clip, &run, error);
}

fln_clip *logic_yield_to_swing(const fln_clip *clip, const bool *swings, fln_error *error)
{
    const rig_logic *logic = &clip->rig->logic;
    SCRATCH_ARENA(scratch, clip->base.context);
    bool *yields = ARENA_NEW(&scratch, bool, clip->rig->bone_count);
    if (!yields) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t index = 0; index < logic->constraint_count; index++) {
        const rig_constraint *constraint = &logic->constraints[index];
        for (uint32_t driven = 0; driven < constraint_driven_count(constraint); driven++) {
            const int32_t bone = constraint_driven_bone(logic, constraint, driven);
            yields[bone] |= swings[bone] && (constraint->flags & CONSTRAINT_UNDER_PHYSICS);
        }
    }
    fln_clip *result = clip_derive(clip, clip->track_count, error);
    for (uint32_t index = 0; result && index < clip->track_count; index++) {
        const fln_track *track = &clip->tracks[index];
        if (!yields[track->bone] || track->channel != FLN_CHANNEL_ROTATION) {
            result->tracks[result->track_count++] = *track;
        }
    }
    return result;
}

/* Whether a bone that `moves` lies on the way from one bone to the other, which may be FLN_NONE. */
static bool moves_between(const fln_rig *rig, const bool *moves, int32_t first, int32_t second)
{
    while (first != second) {
        int32_t *later = first > second ? &first : &second;
        if (moves[*later]) {
            return true;
        }
        *later = rig->parents[*later];
    }
    return false;
}

static bool reads_moving_bone(const fln_rig *rig, const rig_constraint *constraint,
                              const bool *moves)
{
    if (constraint->kind == CONSTRAINT_IK || constraint->kind == CONSTRAINT_AIM) {
        return moves_between(rig, moves, constraint->source, constraint->bone);
    }
    return constraint->flags & CONSTRAINT_COMPONENT_SPACE
               ? moves_between(rig, moves, constraint->source, FLN_NONE)
               : moves[constraint->source];
}

/* Flags the constraints that follow the bones in `moves`, and adds their bones to those. A bone
 * that swings by itself follows nothing. NULL if memory runs out. */
static const bool *choose_followers(const fln_rig *rig, bool *moves, arena *memory)
{
    const rig_logic *logic = &rig->logic;
    const bool *swings = ARENA_COPY(memory, moves, rig->bone_count);
    bool *solves = swings ? ARENA_NEW(memory, bool, logic->constraint_count) : NULL;
    for (uint32_t index = 0; solves && index < logic->constraint_count; index++) {
        const rig_constraint *constraint = &logic->constraints[index];
        const uint32_t count = constraint_driven_count(constraint);
        solves[index] = !(constraint->flags & CONSTRAINT_UNDER_PHYSICS) &&
                        reads_moving_bone(rig, constraint, moves);
        for (uint32_t driven = 0; driven < count; driven++) {
            solves[index] &= !swings[constraint_driven_bone(logic, constraint, driven)];
        }
        for (uint32_t driven = 0; solves[index] && driven < count; driven++) {
            moves[constraint_driven_bone(logic, constraint, driven)] = true;
        }
    }
    return solves;
}

bool logic_flag_followers(const fln_rig *rig, bool *swings)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    return choose_followers(rig, swings, &scratch) != NULL;
}

fln_clip *logic_follow_swing(const fln_clip *clip, const fln_clip *swing, fln_error *error)
{
    SCRATCH_ARENA(scratch, clip->base.context);
    bool *moves = ARENA_NEW(&scratch, bool, clip->rig->bone_count);
    for (uint32_t index = 0; moves && index < swing->track_count; index++) {
        moves[swing->tracks[index].bone] = true;
    }
    const logic_run run = {
        .clip = clip, .swing = swing, .solves = choose_followers(clip->rig, moves, &scratch)};
    return overlay_solved(swing, &run, error);
}
