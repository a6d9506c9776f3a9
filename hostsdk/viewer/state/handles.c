#include "viewer/state/handles.h"

/* An axis that points this nearly at the eye would turn a small drag into a leap. */
static const float STEEPEST_AXIS = 0.985F;

mat3s collider_axes(const fln_collider *shape)
{
    const float *turn = shape->rotation;
    return glms_quat_mat3(glms_quat_init(turn[0], turn[1], turn[2], turn[3]));
}

/* The plugin gives every shape right-handed axes, by turning its X around if need be. */
static mat3s handed_axes(const fln_collider *shape, bool left_handed)
{
    mat3s axes = collider_axes(shape);
    axes.col[0] = glms_vec3_scale(axes.col[0], left_handed ? -1 : 1);
    return axes;
}

mat3s unit_axes(const mat4s *bone_matrix)
{
    mat3s bone = bone_matrix ? glms_mat4_pick3(*bone_matrix) : GLMS_MAT3_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        bone.col[axis] = glms_vec3_normalize(bone.col[axis]);
    }
    return fabsf(glms_mat3_det(bone)) > 1e-3F ? bone : GLMS_MAT3_IDENTITY;
}

gizmo gizmo_make(const fln_collider *original, const mat4s *bone_matrix, const fln_collider *shown,
                 bool is_twin)
{
    const mat3s bone = unit_axes(bone_matrix);
    const bool left_handed = glms_mat3_det(bone) < 0;
    const mat3s own = handed_axes(shown, left_handed != is_twin);
    const mat3s to_shown = glms_mat3_mul(own, glms_mat3_inv(handed_axes(original, left_handed)));
    return (gizmo){*shown, glms_mat3_mul(to_shown, bone), own};
}

static size_t list_move(const gizmo *held, const projection *eye, handle *handles)
{
    const vec3s centre = vector_of(held->shape.position);
    const float reach = ARROW_PIXELS * projection_pixel_size(eye, centre);
    for (int axis = 0; axis < 3; axis++) {
        const vec3s direction = held->bone_axes.col[axis];
        handles[axis] =
            (handle){HANDLE_SLIDE, axis, point_along(centre, direction, reach), direction};
    }
    handles[3] = (handle){HANDLE_FREE, .place = centre};
    return 4;
}

static size_t list_rotate(const gizmo *held, handle *handles)
{
    for (int axis = 0; axis < 3; axis++) {
        handles[axis] =
            (handle){HANDLE_TURN, axis, vector_of(held->shape.position), held->own_axes.col[axis]};
    }
    return 3;
}

static size_t list_faces(const gizmo *held, int axis, float reach, handle *handles)
{
    for (int side = 0; side < 2; side++) {
        const vec3s direction = glms_vec3_scale(held->own_axes.col[axis], side ? -1 : 1);
        handles[side] =
            (handle){HANDLE_FACE, axis,
                     point_along(vector_of(held->shape.position), direction, reach), direction};
    }
    return 2;
}

static size_t list_capsule_sizes(const gizmo *held, const projection *eye, handle *handles)
{
    const fln_collider *shape = &held->shape;
    const vec3s centre = vector_of(shape->position);
    const vec3s along = held->own_axes.col[1];
    const vec3s across = glms_vec3_cross(eye->forward, along);
    const vec3s side = glms_vec3_norm(across) > 0.05F ? glms_vec3_normalize(across) : eye->right;
    const vec3s other_side = glms_vec3_negate(side);
    const vec3s top = point_along(centre, along, shape->length / 2);
    const vec3s bottom = point_along(centre, along, -shape->length / 2);
    handles[0] = (handle){HANDLE_RADIUS, 0, point_along(bottom, side, shape->radius), side};
    handles[1] =
        (handle){HANDLE_END_RADIUS, 0, point_along(top, other_side, shape->end_radius), other_side};
    handles[2] = (handle){HANDLE_FACE, 1, point_along(top, along, shape->end_radius), along};
    handles[3] = (handle){HANDLE_FACE, 1, point_along(bottom, along, -shape->radius),
                          glms_vec3_negate(along)};
    return 4;
}

static size_t list_resize(const gizmo *held, const projection *eye, handle *handles)
{
    const fln_collider *shape = &held->shape;
    size_t count = 0;
    if (shape->shape == FLN_SHAPE_CAPSULE) {
        count = list_capsule_sizes(held, eye, handles);
    } else if (shape->shape == FLN_SHAPE_SPHERE) {
        const vec3s rim = point_along(vector_of(shape->position), eye->right, shape->radius);
        handles[count++] = (handle){HANDLE_RADIUS, 0, rim, eye->right};
    }
    for (int axis = 0; shape->shape == FLN_SHAPE_BOX && axis < 3; axis++) {
        count += list_faces(held, axis, shape->extent[axis] / 2, handles + count);
    }
    return count;
}

size_t handles_list(const gizmo *held, tool chosen, const projection *eye,
                    handle handles[MOST_HANDLES])
{
    return chosen == TOOL_MOVE     ? list_move(held, eye, handles)
           : chosen == TOOL_ROTATE ? list_rotate(held, handles)
                                   : list_resize(held, eye, handles);
}

static void draw_handle(const handle *shown, vec3s centre, pen style, draw_list *lines)
{
    const vec3s sight = glms_vec3_normalize(glms_vec3_sub(shown->place, lines->projection.eye));
    if (shown->kind == HANDLE_TURN) {
        vec3s ring[CIRCLE_POINTS];
        circle_points(centre, shown->direction,
                      RING_PIXELS * projection_pixel_size(&lines->projection, centre), ring);
        draw_list_add(lines, style, ring, CIRCLE_POINTS);
    } else if (fabsf(glms_vec3_dot(sight, shown->direction)) < STEEPEST_AXIS) {
        const vec3s shaft[] = {centre, shown->place};
        const bool arrow = shown->kind == HANDLE_SLIDE;
        style.form = arrow ? FORM_ARROW : FORM_KNOB;
        draw_list_add(lines, style, arrow ? shaft : &shown->place, arrow ? 2 : 1);
    }
}

void handles_draw(const gizmo *held, tool chosen, int hot, draw_list *lines)
{
    handle handles[MOST_HANDLES];
    const int count = (int)handles_list(held, chosen, &lines->projection, handles);
    for (int i = 0; i < count; i++) {
        const handle_kind kind = handles[i].kind;
        const bool has_axis = kind == HANDLE_SLIDE || kind == HANDLE_TURN || kind == HANDLE_FACE;
        const line_style colour = i == hot   ? STYLE_HOT
                                  : has_axis ? STYLE_X + handles[i].axis
                                             : STYLE_FREE;
        draw_handle(&handles[i], vector_of(held->shape.position),
                    (pen){colour, FORM_LINE, {TARGET_HANDLE, i}}, lines);
    }
}
