/* A PMX file's inherited turns and moves and its IK as rig logic; declared in pmx_parts.h. */
#include "importer/helper/mmd/pmx_parts.h"

#include "base/bounds.h"

#include <math.h>
#include <stdlib.h>

/* Deform order: before physics or after, then by layer, then by index in the file. */
static int compare_deform_order(const void *a, const void *b)
{
    const pmx_bone *first = *(const pmx_bone *const *)a;
    const pmx_bone *second = *(const pmx_bone *const *)b;
    if ((first->flags ^ second->flags) & PMX_BONE_AFTER_PHYSICS) {
        return first->flags & PMX_BONE_AFTER_PHYSICS ? 1 : -1;
    }
    if (first->layer != second->layer) {
        return first->layer < second->layer ? -1 : 1;
    }
    return (first > second) - (first < second);
}

static void add_inheritance(const pmx_import *import, const pmx_bone *given, constraint_kind kind)
{
    rig_logic *logic = &import->job->scene.logic;
    const rig_constraint constraint = {.kind = kind,
                                       .flags = given->flags & PMX_BONE_INHERITS_IN_COMPONENT_SPACE
                                                    ? CONSTRAINT_COMPONENT_SPACE
                                                    : 0,
                                       .bone = import->bones[given - import->model.bones],
                                       .source = pmx_scene_bone(import, given->inherits_from),
                                       .weight = given->inherited_share};
    if (constraint.source != FLN_NONE && constraint.source != constraint.bone &&
        constraint.weight != 0) {
        logic->constraints[logic->constraint_count++] = constraint;
    }
}

/* Takes the links from the effector upwards. One that is not above it could not move it. */
static void add_links(const pmx_import *import, const pmx_bone *given, rig_constraint *ik)
{
    const imported_scene *scene = &import->job->scene;
    int32_t bone = scene->parents[ik->bone];
    for (uint32_t depth = 0;
         bone != FLN_NONE && depth < LIMIT_BONE_DEPTH && ik->link_count < given->ik_link_count;
         depth++) {
        for (uint32_t index = 0; index < given->ik_link_count; index++) {
            if (pmx_scene_bone(import, given->ik_links[index].bone) == bone) {
                ik_link *link = &scene->logic.links[ik->first_link + ik->link_count++];
                *link = given->ik_links[index];
                link->bone = bone;
                break;
            }
        }
        bone = scene->parents[bone];
    }
}

static void add_ik(const pmx_import *import, const pmx_bone *given, const bool *dynamic)
{
    rig_logic *logic = &import->job->scene.logic;
    rig_constraint ik = {.kind = CONSTRAINT_IK,
                         .flags = CONSTRAINT_UNDER_PHYSICS,
                         .bone = pmx_scene_bone(import, given->ik_effector),
                         .source = import->bones[given - import->model.bones],
                         .iterations = given->ik_iterations < LIMIT_IK_ITERATIONS
                                           ? given->ik_iterations
                                           : LIMIT_IK_ITERATIONS,
                         .largest_step = fabsf(given->ik_largest_step),
                         .first_link = logic->link_count};
    if (given->ik_link_count > LIMIT_IK_LINKS) {
        job_warn(import->job, "the IK of \"%s\" is left out: it has more than %u links",
                 given->name, LIMIT_IK_LINKS);
    } else if (ik.bone != FLN_NONE) {
        add_links(import, given, &ik);
    }
    for (uint32_t index = 0; index < ik.link_count; index++) {
        if (!dynamic[logic->links[ik.first_link + index].bone]) {
            ik.flags = 0;
        }
    }
    if (ik.link_count > 0) {
        logic->constraints[logic->constraint_count++] = ik;
        logic->link_count += ik.link_count;
    }
}

static const bool *flag_dynamic_bones(import_job *job)
{
    const rigid_bodies *physics = &job->scene.physics;
    bool *dynamic = JOB_NEW(job, bool, job->scene.bone_count);
    for (uint32_t index = 0; index < physics->body_count; index++) {
        const rigid_body *body = &physics->bodies[index];
        if (body->bone != FLN_NONE && body->motion != BODY_KINEMATIC) {
            dynamic[body->bone] = true;
        }
    }
    return dynamic;
}

void pmx_import_logic(const pmx_import *import)
{
    enum { MOST_FOR_A_BONE = 3 };
    import_job *job = import->job;
    const size_t count = import->model.bone_count;
    const bool *dynamic = flag_dynamic_bones(job);
    const pmx_bone **order = JOB_NEW(job, const pmx_bone *, count);
    size_t link_count = 0;
    for (size_t index = 0; index < count; index++) {
        order[index] = &import->model.bones[index];
        link_count += order[index]->ik_link_count;
    }
    qsort(order, count, sizeof(const pmx_bone *), compare_deform_order);
    job->scene.logic.constraints = JOB_NEW(job, rig_constraint, MOST_FOR_A_BONE * count);
    job->scene.logic.links = JOB_NEW(job, ik_link, link_count);
    for (size_t index = 0; index < count; index++) {
        if (order[index]->flags & PMX_BONE_INHERITS_TURN) {
            add_inheritance(import, order[index], CONSTRAINT_INHERIT_TURN);
        }
        if (order[index]->flags & PMX_BONE_INHERITS_MOVE) {
            add_inheritance(import, order[index], CONSTRAINT_INHERIT_MOVE);
        }
        if (order[index]->flags & PMX_BONE_HAS_IK) {
            add_ik(import, order[index], dynamic);
        }
    }
}
