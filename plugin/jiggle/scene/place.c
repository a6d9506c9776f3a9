/* Places the body's bones and the colliders. */
#include "jiggle/scene/scene.h"

#include "model/transform.h"

#include <string.h>

/* Runs for every body bone of every character, so it leaves out transform_to_matrix's roots. */
static inline void local_axes(const fln_transform *local, mat3 axes)
{
    const float *q = local->rotation;
    const float twice = 2 / glm_max(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3], 1e-30F);
    const float x = q[0] * twice;
    const float y = q[1] * twice;
    const float z = q[2] * twice;
    mat3 rotation = {
        {1 - y * q[1] - z * q[2], x * q[1] + z * q[3], x * q[2] - y * q[3]},
        {x * q[1] - z * q[3], 1 - x * q[0] - z * q[2], y * q[2] + x * q[3]},
        {x * q[2] + y * q[3], y * q[2] - x * q[3], 1 - x * q[0] - y * q[1]},
    };
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_scale(rotation[axis], local->scale[axis], axes[axis]);
    }
}

static inline void turn_by(const matrix *axes, const float vector[3], vec4 result)
{
    glm_vec4_scale((float *)axes->columns[0], vector[0], result);
    glm_vec4_muladds((float *)axes->columns[1], vector[1], result);
    glm_vec4_muladds((float *)axes->columns[2], vector[2], result);
}

static inline void position_below(const matrix *parent, const double parent_position[3],
                                  const fln_transform *local, double position[3])
{
    vec4 offset;
    turn_by(parent, local->translation, offset);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = parent_position[axis] + offset[axis];
    }
}

void scene_place_body(const group_plan *group, const fln_transform *animated,
                      const fln_transform *simulated, double (*positions)[3], placement *placed)
{
    matrix *frames = placed->frames;
    glm_mat4_identity(frames[0].columns);
    memset(positions[0], 0, sizeof positions[0]);
    for (uint32_t slot = 1; slot < group->body_count; slot++) {
        const body_bone *bone = &group->body[slot];
        const fln_transform *local = &(bone->is_simulated ? simulated : animated)[bone->bone];
        const matrix parent = frames[bone->parent_slot];
        mat3 own;
        local_axes(local, own);
        for (int axis = 0; axis < 3; axis++) {
            turn_by(&parent, own[axis], frames[slot].columns[axis]);
        }
        position_below(&parent, positions[bone->parent_slot], local, positions[slot]);
    }
    const uint32_t anchor = group->chains->anchor_slot;
    position_below(&frames[anchor], positions[anchor], &animated[group->first_root],
                   placed->origin);
    for (uint32_t slot = 0; slot < group->body_count; slot++) {
        const double *at = positions[slot];
        const double *origin = placed->origin;
        /* Stored whole, since it is soon loaded whole. */
        glm_vec4_copy((vec4){(float)(at[0] - origin[0]), (float)(at[1] - origin[1]),
                             (float)(at[2] - origin[2]), 1},
                      frames[slot].columns[3]);
    }
}

/* False if the axes are sheared, or have other lengths than at rest. */
static inline bool normalise_axes(const matrix *frame, const bone_size *rest, matrix *axes)
{
    mat4 rows;
    mat4 next_rows; /* of the axes Y, Z and X */
    for (int axis = 0; axis < 4; axis++) {
        glm_vec4_copy((float *)frame->columns[(axis + 1) % 3], next_rows[axis]);
    }
    glm_mat4_transpose_to((vec4 *)frame->columns, rows);
    glm_mat4_transpose(next_rows);
    vec4 squares;
    vec4 overlaps;
    glm_vec4_zero(squares);
    glm_vec4_zero(overlaps);
    for (int axis = 0; axis < 3; axis++) {
        glm_vec4_muladd(rows[axis], rows[axis], squares);
        glm_vec4_muladd(rows[axis], next_rows[axis], overlaps);
    }
    vec4 factors;
    glm_vec4_sqrt(squares, factors);
    glm_vec4_div(GLM_VEC4_ONE, factors, factors);
    bool is_plain = true;
    for (int axis = 0; axis < 3; axis++) {
        is_plain &=
            overlaps[axis] * overlaps[axis] < 1e-8F * squares[axis] * squares[(axis + 1) % 3];
        is_plain &= fabsf(rest->axes[axis] * factors[axis] - 1) < SAME_SIZE / 2;
        glm_vec4_scale((float *)frame->columns[axis], factors[axis], axes->columns[axis]);
    }
    return is_plain;
}

static inline void carry_record(const placed_collider *local, const matrix *axes,
                                const float *position, placed_collider *placed)
{
    vec4 centre;
    vec4 up;
    vec4 side;
    turn_by(axes, local->centre, centre);
    glm_vec4_add(centre, (float *)position, centre);
    turn_by(axes, local->up, up);
    turn_by(axes, local->side, side);
    *placed = *local;
    glm_vec3_copy(centre, placed->centre);
    glm_vec3_copy(up, placed->up);
    glm_vec3_copy(side, placed->side);
}

static void place_own_colliders(const group_plan *group, const placement *placed)
{
    placed_collider *records = placed_colliders(group, placed);
    matrix axes = {0};
    bool is_plain = false;
    for (uint32_t i = 0; i < group->collider_count; i++) {
        const group_collider *collider = &group->colliders[i];
        const matrix *frame = &placed->frames[collider->slot];
        if (i == 0 || collider->slot != collider[-1].slot) {
            is_plain = normalise_axes(frame, &collider->bound->rest_size, &axes);
        }
        if (is_plain) {
            carry_record(&collider->local, &axes, frame->columns[3], &records[i]);
        } else {
            fln_collider shape;
            collider_place(collider->bound, frame, &shape);
            records[i] = collider_record(&shape);
        }
    }
}

static placed_collider place_host_collider(const fln_collider *shape, const moment *now,
                                           const component_motion *component,
                                           const double origin[3])
{
    fln_collider near = *shape;
    glm_vec3_sub(near.position, (float *)now->component.translation, near.position);
    placed_collider record = collider_record(&near);
    matrix_vector(component->from_world.values, record.centre, record.centre);
    matrix_vector(component->from_world.values, record.up, record.up);
    matrix_vector(component->from_world.values, record.side, record.side);
    glm_vec3_normalize(record.up);
    glm_vec3_normalize(record.side);
    for (int axis = 0; axis < 3; axis++) {
        record.centre[axis] = (float)(record.centre[axis] - origin[axis]);
    }
    record.radius *= component->scale;
    record.taper *= component->scale;
    record.half_width *= component->scale;
    record.half_height *= component->scale;
    record.half_depth *= component->scale;
    return record;
}

void scene_place_colliders(const group_plan *group, const moment *now,
                           const component_motion *component, placement *placed)
{
    place_own_colliders(group, placed);
    placed_collider *hosted = placed_colliders(group, placed) + group->collider_count;
    for (uint32_t i = 0; i < now->collider_count; i++) {
        hosted[i] = place_host_collider(&now->colliders[i], now, component, placed->origin);
    }
    placed->collider_count = group->collider_count + now->collider_count;
    placed->can_sweep = true;
}
