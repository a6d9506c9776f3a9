/* A capsule on each swinging bone, sprung to its parent's; a joint for each link; and a body that
 * follows its bone for each collider. Cloth meets those, and not other cloth. */
#include "character.h"

#include "model/transform.h"

enum { BODY_GROUP, CLOTH_GROUP };

#define MOST_BEND 0.8F /* radians */
#define TURN_SPRING 50.0F
#define LINK_SLACK 0.02F /* metres */

typedef struct body_maker {
    const character *who;
    rigid_bodies made;
    uint32_t *point_bodies; /* for each point, the body of the bone that ends at it */
} body_maker;

static float3 rest_place(const character *who, int32_t point)
{
    const chain_point *own = &who->chains.points[point];
    return matrix_times(&who->asset->rig->rest_matrices[own->bone],
                        load3(own->offset) + (float4){0, 0, 0, 1});
}

static body_joint *add_joint(body_maker *work, uint32_t first, uint32_t second, float3 place)
{
    body_joint *joint = &work->made.joints[work->made.joint_count++];
    *joint = (body_joint){{first, second}, .rotation = {0, 0, 0, 1}};
    store3(joint->position, place);
    store3(joint->least_turn, splat4(-MOST_BEND));
    store3(joint->most_turn, splat4(MOST_BEND));
    return joint;
}

static void add_point(body_maker *work, int32_t index)
{
    const character *who = work->who;
    const chain_point *point = &who->chains.points[index];
    const float3 end = rest_place(who, index);
    work->point_bodies[index] = work->made.body_count;
    rigid_body *body = &work->made.bodies[work->made.body_count++];
    if (point->parent == FLN_NONE) {
        *body = (rigid_body){who->asset->rig->parents[point->bone], BODY_SPHERE, BODY_KINEMATIC,
                             .size = {0.01F}, .rotation = {0, 0, 0, 1}};
        store3(body->position, end);
        return;
    }
    const float3 start = rest_place(who, point->parent);
    *body = (rigid_body){who->chains.points[point->parent].bone,
                         BODY_CAPSULE,
                         BODY_DYNAMIC,
                         CLOTH_GROUP,
                         1 << BODY_GROUP,
                         {point->radius, point->length},
                         .mass = 1,
                         .linear_damping = 0.9F,
                         .angular_damping = 0.99F};
    float along[3];
    store3(along, end - start);
    store3(body->position, (start + end) / 2);
    quat_between((float[]){0, 1, 0}, along, body->rotation);
    body_joint *joint =
        add_joint(work, work->point_bodies[point->parent], work->point_bodies[index], start);
    store3(joint->turn_spring, splat4(TURN_SPRING));
}

static void add_collider(body_maker *work, const bound_collider *collider)
{
    fln_collider placed;
    collider_place(collider, &work->who->asset->rig->rest_matrices[collider->bone], &placed);
    rigid_body *body = &work->made.bodies[work->made.body_count++];
    *body = (rigid_body){
        collider->bone, BODY_CAPSULE,     BODY_KINEMATIC,
        BODY_GROUP,     1 << CLOTH_GROUP, {(placed.radius + placed.end_radius) / 2, placed.length}};
    memcpy(body->position, placed.position, sizeof body->position);
    memcpy(body->rotation, placed.rotation, sizeof body->rotation);
}

rigid_bodies recipe_bodies(character *who)
{
    const chain_set *set = &who->chains;
    body_maker work = {
        who,
        {.bodies = ARENA_NEW(&who->memory, rigid_body, set->point_count + set->colliders.count),
         .joints = ARENA_NEW(&who->memory, body_joint, set->point_count + set->link_count)},
        ARENA_NEW(&who->memory, uint32_t, set->point_count)};
    for (uint32_t index = 0; index < set->point_count; index++) {
        add_point(&work, (int32_t)index);
    }
    for (const chain_link *link = set->links; link < set->links + set->link_count; link++) {
        if (link->along == 1 && link->anchor == FLN_NONE) {
            const uint32_t *ends = link->points;
            body_joint *joint = add_joint(
                &work, work.point_bodies[ends[0]], work.point_bodies[ends[1]],
                (rest_place(who, (int32_t)ends[0]) + rest_place(who, (int32_t)ends[1])) / 2);
            store3(joint->least_move, splat4(-LINK_SLACK));
            store3(joint->most_move, splat4(LINK_SLACK));
        }
    }
    for (uint32_t index = 0; index < set->colliders.count; index++) {
        const bound_collider *collider = &set->colliders.items[index];
        if (collider->bone != FLN_NONE && collider->local.shape == FLN_SHAPE_CAPSULE) {
            add_collider(&work, collider);
        }
    }
    return work.made;
}
