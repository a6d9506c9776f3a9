/* A solver's motion as bytes. The body's placement is left out, since it follows from the rest. */
#include "jiggle/machine.h"

#include "model/transform.h"

#include <string.h>

enum { STATE_VERSION = 1 };

typedef struct saved_moment {
    fln_transform component;
    float wind[3];
    uint32_t collider_count;
    fln_collider colliders[LIMIT_SOLVER_HOST_COLLIDERS];
} saved_moment;

/* The two moments' poses follow, and then the points' motion. */
typedef struct state_header {
    uint64_t checksum; /* of all that follows it */
    uint64_t signature;
    solver_clock clock;
    saved_moment moments[2];
} state_header;

static uint64_t mixed_in(uint64_t hash, uint32_t word)
{
    return (hash ^ word) * 0x100000001B3U + (hash >> 32);
}

static uint64_t checksum_of(const char *state, size_t size)
{
    uint64_t hash = 1;
    for (size_t at = sizeof(uint64_t); at < size; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, state + at, sizeof word);
        hash = mixed_in(hash, word);
    }
    return hash;
}

/* Of what the motion's numbers mean: the points, and the bone that each is measured from. */
static uint64_t signature_of(const solver_plan *plan)
{
    uint64_t hash = mixed_in(STATE_VERSION, plan->rig->bone_count);
    for (uint32_t i = 0; i < plan->chains.point_count; i++) {
        const chain_point *point = &plan->chains.points[i];
        const group_plan *group = &plan->groups.items[plan->groups.chain_groups[point->chain]];
        hash = mixed_in(mixed_in(hash, (uint32_t)point->bone), (uint32_t)point->parent);
        hash = mixed_in(mixed_in(hash, group->model), (uint32_t)group->first_root);
    }
    return hash;
}

static size_t pose_size(const fln_solver *solver)
{
    return solver->plan.rig->bone_count * sizeof(fln_transform);
}

size_t solver_state_size(const fln_solver *solver)
{
    return sizeof(state_header) + 2 * pose_size(solver) + motion_size(&solver->plan.chains);
}

void solver_seal_state(void *state, size_t size)
{
    const uint64_t checksum = checksum_of(state, size);
    memcpy(state, &checksum, sizeof checksum);
}

void solver_save(const fln_solver *solver, void *state)
{
    solver_put_motion_back(solver);
    state_header header = {.signature = signature_of(&solver->plan), .clock = solver->clock};
    const moment *moments[2] = {&solver->stepped, &solver->seen};
    char *next = (char *)state + sizeof header;
    for (int i = 0; i < 2; i++, next += pose_size(solver)) {
        saved_moment *saved = &header.moments[i];
        saved->component = moments[i]->component;
        memcpy(saved->wind, moments[i]->wind, sizeof saved->wind);
        saved->collider_count = moments[i]->collider_count;
        memcpy(saved->colliders, moments[i]->colliders,
               saved->collider_count * sizeof(fln_collider));
        memcpy(next, moments[i]->pose, pose_size(solver));
    }
    memcpy(next, solver->motion, motion_size(&solver->plan.chains));
    memcpy(state, &header, sizeof header);
    solver_seal_state(state, solver_state_size(solver));
}

static bool is_sound_moment(const saved_moment *saved)
{
    bool sound = saved->collider_count <= LIMIT_SOLVER_HOST_COLLIDERS &&
                 transforms_are_finite(&saved->component, 1) && floats_are_finite(saved->wind, 3);
    for (uint32_t i = 0; sound && i < saved->collider_count; i++) {
        fln_collider checked;
        sound = saved->colliders[i].size == sizeof checked &&
                collider_read(&saved->colliders[i], 0, &checked, &(fln_error){0});
    }
    return sound;
}

static bool is_in_range(const state_header *header)
{
    const solver_clock *clock = &header->clock;
    return clock->phase >= 0 && clock->phase < 1 && fabs(clock->start) < 1e12 &&
           fabs(clock->period) < 1e12 && fabs((double)clock->steps) < 1e14 &&
           is_sound_moment(&header->moments[0]) && is_sound_moment(&header->moments[1]);
}

static bool are_finite(const char *floats, size_t size)
{
    float value = 0;
    for (size_t at = 0; at < size && isfinite(value); at += sizeof value) {
        memcpy(&value, floats + at, sizeof value);
    }
    return isfinite(value);
}

static bool fail_damaged(fln_error *error)
{
    return fail(error, FLN_ERROR_FORMAT, "the solver's state is damaged or cut off; save it again");
}

bool solver_load(fln_solver *solver, const void *state, size_t size, fln_error *error)
{
    state_header header = {0};
    memcpy(&header, state, size < sizeof header ? size : sizeof header);
    if (size < sizeof header || size % sizeof(uint32_t) != 0 ||
        header.checksum != checksum_of(state, size) || !is_in_range(&header)) {
        return fail_damaged(error);
    }
    if (size != solver_state_size(solver) || header.signature != signature_of(&solver->plan)) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "the state is of other chains than this solver's; load it into a solver with "
                    "the rig and chains that saved it");
    }
    solver_put_motion_back(solver);
    const char *next = (const char *)state + sizeof header;
    if (!are_finite(next, 2 * pose_size(solver))) {
        return fail_damaged(error);
    }
    solver->clock = header.clock;
    moment *moments[2] = {&solver->stepped, &solver->seen};
    for (int i = 0; i < 2; i++, next += pose_size(solver)) {
        const saved_moment *saved = &header.moments[i];
        moments[i]->component = saved->component;
        memcpy(moments[i]->wind, saved->wind, sizeof saved->wind);
        moments[i]->collider_count = saved->collider_count;
        memcpy(moments[i]->colliders, saved->colliders,
               saved->collider_count * sizeof(fln_collider));
        memcpy(moments[i]->pose, next, pose_size(solver));
        moments[i]->is_posed = true;
    }
    memcpy(solver->motion, next, motion_size(&solver->plan.chains));
    solver_refresh(solver);
    solver_refresh_props(solver, false);
    return true;
}
