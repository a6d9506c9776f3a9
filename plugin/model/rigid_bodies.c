#include "model/rigid_bodies.h"

#include "base/text.h"
#include "model/transform.h"

static bool body_is_sound(const rigid_body *body, uint32_t bone_count)
{
    const float numbers[] = {body->mass, body->linear_damping, body->angular_damping,
                             body->restitution, body->friction};
    return (body->bone == FLN_NONE || (uint32_t)body->bone < bone_count) &&
           body->shape < BODY_SHAPE_COUNT && body->motion < BODY_MOTION_COUNT &&
           body->group < BODY_GROUP_COUNT && floats_are_finite(body->size, 3) &&
           glm_vec3_min((float *)body->size) >= 0 && floats_are_finite(body->position, 3) &&
           floats_are_finite(body->rotation, 4) && floats_are_finite(numbers, COUNT_OF(numbers));
}

static bool joint_is_sound(const body_joint *joint, uint32_t body_count)
{
    const float *const vectors[] = {joint->position,   joint->least_move, joint->most_move,
                                    joint->least_turn, joint->most_turn,  joint->move_spring,
                                    joint->turn_spring};
    bool sound = joint->bodies[0] < body_count && joint->bodies[1] < body_count &&
                 joint->bodies[0] != joint->bodies[1] && floats_are_finite(joint->rotation, 4);
    for (size_t index = 0; index < COUNT_OF(vectors); index++) {
        sound = sound && floats_are_finite(vectors[index], 3);
    }
    return sound;
}

bool rigid_bodies_adopt(rigid_bodies *physics, uint32_t bone_count, arena *memory, fln_error *error)
{
    const char **names = ARENA_NEW(memory, const char *, physics->body_count);
    for (uint32_t index = 0; names && index < physics->body_count; index++) {
        if (!body_is_sound(&physics->bodies[index], bone_count)) {
            return fail(error, FLN_ERROR_FORMAT, "rigid body %u is damaged", index);
        }
        names[index] = text_copy(memory, physics->names[index]);
    }
    for (uint32_t index = 0; index < physics->joint_count; index++) {
        if (!joint_is_sound(&physics->joints[index], physics->body_count)) {
            return fail(error, FLN_ERROR_FORMAT, "joint %u is damaged", index);
        }
    }
    physics->names = names;
    physics->bodies = ARENA_COPY(memory, physics->bodies, physics->body_count);
    physics->joints = ARENA_COPY(memory, physics->joints, physics->joint_count);
    return !memory->failed || fail_memory(error);
}
