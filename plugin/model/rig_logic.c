#include "model/rig_logic.h"

#include "base/bounds.h"
#include "model/rig.h"
#include "model/transform.h"

static bool links_are_sound(const fln_rig *rig, const rig_logic *logic, const rig_constraint *ik)
{
    if (ik->link_count == 0 || ik->link_count > LIMIT_IK_LINKS ||
        (uint64_t)ik->first_link + ik->link_count > logic->link_count ||
        ik->iterations > LIMIT_IK_ITERATIONS || !(ik->largest_step >= 0)) {
        return false;
    }
    int32_t bone = ik->bone;
    for (uint32_t index = 0; index < ik->link_count; index++) {
        const ik_link *link = &logic->links[ik->first_link + index];
        do {
            bone = rig->parents[bone];
        } while (bone != FLN_NONE && bone != link->bone);
        if (bone == FLN_NONE || !floats_are_finite(link->least, 3) ||
            !floats_are_finite(link->most, 3)) {
            return false;
        }
    }
    return true;
}

static bool constraint_is_sound(const fln_rig *rig, const rig_logic *logic,
                                const rig_constraint *constraint)
{
    return constraint->kind < CONSTRAINT_KIND_COUNT &&
           (uint32_t)constraint->bone < rig->bone_count &&
           (uint32_t)constraint->source < rig->bone_count && isfinite(constraint->weight) &&
           floats_are_finite(constraint->axis, 3) &&
           (constraint->kind != CONSTRAINT_IK || links_are_sound(rig, logic, constraint));
}

bool rig_set_logic(fln_rig *rig, const rig_logic *logic, fln_error *error)
{
    if (logic->constraint_count > LIMIT_CONSTRAINTS) {
        return fail(error, FLN_ERROR_LIMIT, "%u constraints are more than the limit of %u",
                    logic->constraint_count, LIMIT_CONSTRAINTS);
    }
    for (uint32_t index = 0; index < logic->constraint_count; index++) {
        if (!constraint_is_sound(rig, logic, &logic->constraints[index])) {
            return fail(error, FLN_ERROR_FORMAT,
                        "constraint %u does not fit the skeleton; export the file again", index);
        }
    }
    arena *memory = &rig->base.memory;
    rig->logic = *logic;
    rig->logic.constraints = ARENA_COPY(memory, logic->constraints, logic->constraint_count);
    rig->logic.links = ARENA_COPY(memory, logic->links, logic->link_count);
    return !memory->failed || fail_memory(error);
}
