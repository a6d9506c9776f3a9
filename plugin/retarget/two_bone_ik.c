#include "retarget/two_bone_ik.h"

#include <math.h>

/* A limb at this share of its length is bent by about 20 degrees. */
#define EASY_STRETCH 0.985F

float two_bone_ik_reach(vec3 joints[3])
{
    const float length =
        glm_vec3_distance(joints[0], joints[1]) + glm_vec3_distance(joints[1], joints[2]);
    return fmaxf(glm_vec3_distance(joints[0], joints[2]), EASY_STRETCH * length);
}

/* Leaves the part of `vector` that is perpendicular to the unit `axis`, and returns its length. */
static float square_to(vec3 axis, vec3 vector)
{
    glm_vec3_muladds(axis, -glm_vec3_dot(vector, axis), vector);
    return glm_vec3_norm(vector);
}

void two_bone_ik_solve(two_bone_ik *solver)
{
    vec3 upper;
    vec3 lower;
    vec3 line;
    vec3 new_line;
    glm_vec3_sub(solver->joints[1], solver->joints[0], upper);
    glm_vec3_sub(solver->joints[2], solver->joints[1], lower);
    glm_vec3_sub(solver->joints[2], solver->joints[0], line);
    glm_vec3_sub(solver->goal, solver->joints[0], new_line);
    const float upper_length = glm_vec3_norm(upper);
    const float lower_length = glm_vec3_norm(lower);
    const float nearest = fminf(glm_vec3_norm(line), 1.2F * fabsf(upper_length - lower_length));
    const float reach =
        glm_clamp(glm_vec3_norm(new_line), nearest, two_bone_ik_reach(solver->joints));
    glm_quat_identity(solver->swings[0]);
    glm_quat_identity(solver->swings[1]);
    if (!(reach > 0)) {
        return;
    }
    /* The middle joint lies `along` the line and `aside` from it. */
    const float along =
        (reach * reach + upper_length * upper_length - lower_length * lower_length) / (2 * reach);
    const float aside = sqrtf(fmaxf(upper_length * upper_length - along * along, 0));
    vec3 pole;
    vec3 bend;
    glm_vec3_normalize(line);
    glm_vec3_copy(upper, pole);
    glm_vec3_copy(solver->bend, bend);
    const float was_aside = square_to(line, pole);
    square_to(line, bend);
    /* A limb that is well bent shows its own plane, and one that is nearly straight does not. */
    const float straightness = 1 - glm_smoothstep(0.05F, 0.2F, was_aside / upper_length);
    glm_vec3_muladds(bend, straightness * fmaxf(aside - was_aside, 0), pole);
    glm_vec3_scale_as(pole, aside, pole);

    vec3 new_upper;
    vec3 new_lower;
    versor aim;
    glm_vec3_scale(line, along, new_upper);
    glm_vec3_add(new_upper, pole, new_upper);
    glm_vec3_scale(line, reach, new_lower);
    glm_vec3_sub(new_lower, new_upper, new_lower);
    quat_between(line, new_line, aim);
    quat_between(upper, new_upper, solver->swings[0]);
    quat_between(lower, new_lower, solver->swings[1]);
    quat_multiply(aim, solver->swings[0], solver->swings[0]);
    quat_multiply(aim, solver->swings[1], solver->swings[1]);
}
