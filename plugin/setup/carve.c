#include "setup/carve.h"

#include <math.h>

void shape_grow(fln_collider *shape, float distance)
{
    shape->radius += distance;
    shape->end_radius += distance;
    glm_vec3_adds(shape->extent, 2 * distance, shape->extent);
}

fln_collider capsule_between(vec3 ends[2], const float radii[2])
{
    fln_collider shape = {.shape = FLN_SHAPE_CAPSULE,
                          .rotation = {0, 0, 0, 1},
                          .radius = radii[0],
                          .end_radius = radii[1]};
    vec3 axis;
    glm_vec3_center(ends[0], ends[1], shape.position);
    glm_vec3_sub(ends[1], ends[0], axis);
    shape.length = glm_vec3_norm(axis);
    if (shape.length > 0) {
        quat_between(GLM_YUP, axis, shape.rotation);
    }
    return shape;
}

void capsule_carve(fln_collider *shape, vec3 centre, float radius, float least_radius)
{
    vec3 axis;
    vec3 way;
    quat_rotate(shape->rotation, GLM_YUP, axis);
    glm_vec3_sub(centre, shape->position, way);
    const float along =
        shape->length > 0 ? glm_clamp_zo(glm_vec3_dot(way, axis) / shape->length + 0.5F) : 0.5F;
    glm_vec3_muladds(axis, (0.5F - along) * shape->length, way);
    float radii[2] = {shape->radius, shape->end_radius};
    const float depth = glm_lerp(radii[0], radii[1], along) + radius - glm_vec3_norm(way);
    if (!(depth > 0)) {
        return;
    }
    glm_vec3_normalize(way);
    const float shares[2] = {1 - along, along};
    vec3 ends[2];
    for (int end = 0; end < 2; end++) {
        const float inset = depth * shares[end] / (shares[0] * shares[0] + shares[1] * shares[1]);
        const float loss = glm_clamp(radii[end] - least_radius, 0, inset / 2);
        radii[end] -= loss;
        glm_vec3_copy(shape->position, ends[end]);
        glm_vec3_muladds(axis, (end ? 0.5F : -0.5F) * shape->length, ends[end]);
        glm_vec3_muladds(way, loss - inset, ends[end]);
    }
    *shape = capsule_between(ends, radii);
}
