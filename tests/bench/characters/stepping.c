/* A live step at 60 Hz beside Bullet's. Ours takes and gives bone-local poses; Bullet is timed only
 * from its bodies' frames to their frames, which leaves it less to do. */
#include "bullet_peer.h"
#include "character.h"
#include "model/transform.h"

#include <stdio.h>

enum { STEPS_PER_LOOK = 6 };

typedef struct peer_run {
    character *who;
    const rigid_bodies *physics;
    peer_world *world;
    matrix *offsets; /* of each body in its bone's space */
    matrix *frames;
    matrix *bones;
    int32_t *bone_bodies; /* the dynamic body that moves each bone, or FLN_NONE */
} peer_run;

static matrix frame_at(const float position[3], const float rotation[4])
{
    fln_transform transform = TRANSFORM_IDENTITY;
    memcpy(transform.translation, position, sizeof transform.translation);
    memcpy(transform.rotation, rotation, sizeof transform.rotation);
    matrix frame;
    transform_to_matrix(&transform, frame.columns);
    return frame;
}

static matrix product(matrix a, matrix b)
{
    glm_mat4_mul(a.columns, b.columns, b.columns);
    return b;
}

static matrix inverse(matrix of)
{
    glm_mat4_inv(of.columns, of.columns);
    return of;
}

static peer_run start_peer(character *who, const rigid_bodies *physics)
{
    const peer_run run = {who,
                          physics,
                          peer_create(),
                          ARENA_NEW(&who->memory, matrix, physics->body_count),
                          ARENA_NEW(&who->memory, matrix, physics->body_count),
                          ARENA_NEW(&who->memory, matrix, who->bone_count),
                          ARENA_NEW(&who->memory, int32_t, who->bone_count)};
    for (uint32_t bone = 0; bone < who->bone_count; bone++) {
        run.bone_bodies[bone] = FLN_NONE;
    }
    for (uint32_t index = 0; index < physics->body_count; index++) {
        const rigid_body *body = &physics->bodies[index];
        const bool is_dynamic = body->motion != BODY_KINEMATIC;
        run.frames[index] = frame_at(body->position, body->rotation);
        if (body->bone != FLN_NONE) {
            run.offsets[index] =
                product(inverse(who->asset->rig->rest_matrices[body->bone]), run.frames[index]);
            run.bone_bodies[body->bone] = is_dynamic ? (int32_t)index : run.bone_bodies[body->bone];
        }
        peer_add_body(run.world, &(peer_body){body->shape, body->size, run.frames[index].values,
                                              is_dynamic ? body->mass : 0, body->linear_damping,
                                              body->angular_damping, body->restitution,
                                              body->friction, 1 << body->group, (int)body->meets});
    }
    for (const body_joint *own = physics->joints; own < physics->joints + physics->joint_count;
         own++) {
        const matrix frame = frame_at(own->position, own->rotation);
        peer_add_joint(run.world, &(peer_joint){{(int)own->bodies[0], (int)own->bodies[1]},
                                                frame.values,
                                                own->least_move,
                                                own->most_move,
                                                own->least_turn,
                                                own->most_turn,
                                                own->move_spring,
                                                own->turn_spring});
    }
    return run;
}

static void follow_bodies(const peer_run *run, fln_transform *pose)
{
    const fln_rig *rig = run->who->asset->rig;
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        const int32_t body = run->bone_bodies[bone];
        if (parent == FLN_NONE) {
            continue;
        }
        if (body != FLN_NONE) {
            const matrix placed = product(run->frames[body], inverse(run->offsets[body]));
            fln_transform local;
            transform_from_matrix(product(inverse(run->bones[parent]), placed).values, &local);
            if (run->physics->bodies[body].motion == BODY_DYNAMIC_PINNED) {
                memcpy(local.translation, pose[bone].translation, sizeof local.translation);
            }
            pose[bone] = local;
        }
        transform_to_matrix(&pose[bone], run->bones[bone].columns);
        run->bones[bone] = product(run->bones[parent], run->bones[bone]);
    }
}

static fln_transform *simulate_peer(character *who, const rigid_bodies *physics,
                                    const stepped_clip *clip, double *seconds)
{
    const peer_run run = start_peer(who, physics);
    fln_transform *poses =
        ARENA_COPY(&who->memory, clip->poses, (size_t)clip->step_count * who->bone_count);
    for (uint32_t step = 0; step < clip->step_count; step++) {
        fln_transform *pose = poses + (size_t)step * who->bone_count;
        rig_matrices(who->asset->rig, pose, run.bones);
        for (uint32_t index = 0; index < physics->body_count; index++) {
            const int32_t bone = physics->bodies[index].bone;
            if (bone != FLN_NONE) {
                run.frames[index] = product(run.bones[bone], run.offsets[index]);
            }
        }
        const double begin = cpu_seconds();
        peer_step(run.world, run.frames->values);
        *seconds += step < LEAD_IN_STEPS ? 0 : cpu_seconds() - begin;
        follow_bodies(&run, pose);
    }
    return poses;
}

/* The mean, in metres, of garments with the body. */
static double clipping_in(clipping_meter *meter, const character *who, const stepped_clip *clip,
                          const fln_transform *poses)
{
    double sum = 0;
    uint32_t looks = 0;
    for (uint32_t step = LEAD_IN_STEPS; step < clip->step_count; step += STEPS_PER_LOOK, looks++) {
        sum += clipping_meter_measure(meter, poses + (size_t)step * who->bone_count, NULL, NULL)
                   .of_kind[CLIPS_BODY];
    }
    return sum / looks;
}

void compare_steps(character *who)
{
    const rigid_bodies *own = &who->asset->source->physics;
    const rigid_bodies physics = own->body_count > 0 ? *own : recipe_bodies(who);
    clipping_meter meter;
    clipping_meter_init(&meter, &who->worn, NAN, &who->memory);
    double seconds[2] = {0};
    double clipping[2] = {0};
    uint32_t steps = 0;
    for (const stepped_clip *clip = who->clips; clip < who->clips + who->clip_count; clip++) {
        clipping[0] += clipping_in(&meter, who, clip, character_simulate(who, clip, &seconds[0]));
        clipping[1] +=
            clipping_in(&meter, who, clip, simulate_peer(who, &physics, clip, &seconds[1]));
        steps += clip->step_count - LEAD_IN_STEPS;
    }
    printf("{\"ours\": %g, \"peer\": %g, \"our_clipping\": %g, \"peer_clipping\": %g}\n",
           seconds[0] / steps, seconds[1] / steps, clipping[0] / who->clip_count,
           clipping[1] / who->clip_count);
}
