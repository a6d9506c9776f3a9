#include "viewer/state/handle_drag.h"

static const float SNAP_STEPS = 100;
static const float SNAP_DEGREES = 15;
static const double ANGLE_STEP = 0.1;
/* A ring seen more nearly edge-on than this is dragged along, not around. */
static const float FLATTEST_RING = 0.3F;

static float snapped(float value, float step, bool snap)
{
    return snap ? roundf(value / step) * step : value;
}

/* How far along the handle's line lies the point that is drawn nearest to the pixel. */
static float place_on_line(const handle_drag *drag, vec2s pixel)
{
    const vec3s ray = projection_ray(&drag->projection, pixel);
    const vec3s to_eye = glms_vec3_sub(drag->projection.eye, drag->handle.place);
    const float lean = glms_vec3_dot(ray, drag->handle.direction);
    return (glms_vec3_dot(to_eye, drag->handle.direction) - lean * glms_vec3_dot(to_eye, ray)) /
           fmaxf(1 - lean * lean, 1e-3F);
}

static float slid(const handle_drag *drag, vec2s pixel, bool snap)
{
    const float distance = place_on_line(drag, pixel) - place_on_line(drag, drag->start);
    return snapped(distance, SNAP_STEPS * (float)drag->step, snap);
}

static json_t *moved_offset(const handle_drag *drag, vec3s motion)
{
    const vec3s in_bone = glms_mat3_mulv(glms_mat3_inv(drag->gizmo.bone_axes), motion);
    return vector_to_json(glms_vec3_add(drag->offset, in_bone), drag->step);
}

static vec3s motion_in_view(const handle_drag *drag, vec2s pixel)
{
    const float depth = projection_depth(&drag->projection, drag->handle.place);
    return glms_vec3_sub(unproject_pixel(&drag->projection, pixel, depth),
                         unproject_pixel(&drag->projection, drag->start, depth));
}

/* From the ring's centre to where the pixel meets its plane. */
static vec3s spoke(const handle_drag *drag, vec2s pixel)
{
    const vec3s ray = projection_ray(&drag->projection, pixel);
    const vec3s to_eye = glms_vec3_sub(drag->projection.eye, drag->handle.place);
    const float lean = glms_vec3_dot(ray, drag->handle.direction);
    const float reach =
        fabsf(glms_vec3_dot(to_eye, drag->handle.direction)) / fmaxf(fabsf(lean), 1e-3F);
    return point_along(to_eye, ray, reach);
}

static float turned_radians(const handle_drag *drag, vec2s pixel)
{
    const vec3s axis = drag->handle.direction;
    const vec3s to_eye =
        glms_vec3_normalize(glms_vec3_sub(drag->projection.eye, drag->handle.place));
    if (fabsf(glms_vec3_dot(to_eye, axis)) < FLATTEST_RING) {
        const float radius =
            RING_PIXELS * projection_pixel_size(&drag->projection, drag->handle.place);
        return glms_vec3_dot(motion_in_view(drag, pixel), glms_vec3_crossn(axis, to_eye)) / radius;
    }
    const vec3s from = spoke(drag, drag->start);
    const vec3s to = spoke(drag, pixel);
    return atan2f(glms_vec3_dot(glms_vec3_cross(from, to), axis), glms_vec3_dot(from, to));
}

mat4s matrix_from_degrees(vec3s degrees)
{
    return glms_euler_zyx(glms_vec3_scale(degrees, GLM_PIf / 180));
}

static vec3s degrees_from_matrix(mat4s turn)
{
    const float level = hypotf(turn.m00, turn.m01);
    const bool locked = level < 1e-4F;
    const vec3s radians = {{
        locked ? atan2f(-turn.m21, turn.m11) : atan2f(turn.m12, turn.m22),
        atan2f(-turn.m02, level),
        locked ? 0 : atan2f(turn.m01, turn.m00),
    }};
    return glms_vec3_scale(radians, 180 / GLM_PIf);
}

static json_t *turned_rotation(const handle_drag *drag, vec2s pixel, bool snap)
{
    const mat3s bone_axes = drag->gizmo.bone_axes;
    const float angle = snapped(turned_radians(drag, pixel), glm_rad(SNAP_DEGREES), snap);
    const vec3s axis = glms_mat3_mulv(glms_mat3_inv(bone_axes), drag->handle.direction);
    const mat4s turn = glms_rotate_make(glms_mat3_det(bone_axes) < 0 ? -angle : angle, axis);
    const mat4s whole = glms_mat4_mul(turn, matrix_from_degrees(drag->rotation));
    return vector_to_json(degrees_from_matrix(whole), ANGLE_STEP);
}

static json_t *grown(const handle_drag *drag, float size, float growth)
{
    return number_to_json(fmax(size + growth, drag->step), drag->step);
}

static json_t *radius_settings(const handle_drag *drag, float growth)
{
    const fln_collider *shape = &drag->gizmo.shape;
    return json_pack("{so so*}", "radius", grown(drag, shape->radius, growth), "end_radius",
                     drag->tapered ? grown(drag, shape->end_radius, growth) : NULL);
}

static json_t *face_settings(const handle_drag *drag, float growth)
{
    const fln_collider *shape = &drag->gizmo.shape;
    const bool is_box = shape->shape == FLN_SHAPE_BOX;
    vec3s size = is_box ? vector_of(shape->extent) : glms_vec3_broadcast(shape->length);
    growth = fmaxf(growth, -size.raw[drag->handle.axis]);
    size.raw[drag->handle.axis] += growth;
    return json_pack("{so so}", "offset",
                     moved_offset(drag, glms_vec3_scale(drag->handle.direction, growth / 2)),
                     is_box ? "size" : "length",
                     is_box ? vector_to_json(size, drag->step)
                            : number_to_json(size.y, drag->step));
}

json_t *handle_drag_settings(const handle_drag *drag, vec2s pixel, bool snap)
{
    const float distance = slid(drag, pixel, snap);
    switch (drag->handle.kind) {
    case HANDLE_SLIDE:
        return json_pack("{so}", "offset",
                         moved_offset(drag, glms_vec3_scale(drag->handle.direction, distance)));
    case HANDLE_FREE:
        return json_pack("{so}", "offset", moved_offset(drag, motion_in_view(drag, pixel)));
    case HANDLE_TURN:
        return json_pack("{so}", "rotation", turned_rotation(drag, pixel, snap));
    case HANDLE_RADIUS:
        return radius_settings(drag, distance);
    case HANDLE_END_RADIUS:
        return json_pack("{so}", "end_radius", grown(drag, drag->gizmo.shape.end_radius, distance));
    case HANDLE_FACE:
        return face_settings(drag, distance);
    }
    return NULL;
}
