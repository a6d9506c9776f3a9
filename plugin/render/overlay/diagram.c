#include "render/overlay/diagram.h"

#include "base/lanes.h"
#include "model/transform.h"

#include <math.h>

enum { RING_STEPS = 32, PLANE_LINES = 4 };

static const ink bone_ink = {{255, 214, 74}, 1, 2};
static const ink joint_ink = {{255, 244, 200}, 1, 4.5F};
static const ink radius_ink = {{255, 190, 60}, 0.4F, 1};
static const ink link_ink = {{150, 240, 130}, 0.75F, 1.2F};
static const ink collider_ink = {{70, 215, 255}, 0.9F, 1.4F};
static const ink collider_detail_ink = {{70, 215, 255}, 0.35F, 1};
static const ink limit_ink = {{205, 150, 255}, 0.5F, 1};
static const ink contact_ink = {{255, 60, 70}, 1, 8};
static const ink normal_ink = {{255, 60, 70}, 1, 1.8F};
static const ink tip_ink = {{255, 255, 255}, 1, 5.5F};

static void line_on_screen(const diagram *sheet, ink pen, const float from[2], const float to[2])
{
    pen.width *= fmaxf((float)sheet->seen.height / 720, 0.6F);
    ink_line(sheet->target, pen, from, to);
}

void diagram_line(const diagram *sheet, ink pen, const float from[3], const float to[3])
{
    const float near = sheet->seen.near_clip;
    vec3 ends[2];
    view_point(&sheet->seen, from, ends[0]);
    view_point(&sheet->seen, to, ends[1]);
    if (ends[0][2] < near && ends[1][2] < near) {
        return;
    }
    vec3 places[2];
    for (int end = 0; end < 2; end++) {
        if (ends[end][2] < near) {
            const float share = (near - ends[end][2]) / (ends[!end][2] - ends[end][2]);
            glm_vec3_lerp(ends[end], ends[!end], share, ends[end]);
        }
        view_project(&sheet->seen, ends[end], places[end]);
    }
    line_on_screen(sheet, pen, places[0], places[1]);
}

/* The outline of two spheres and the cone between them. */
static void draw_hull(const diagram *sheet, ink pen, const float *const centers[2],
                      const float radii[2])
{
    vec3 circles[2];
    for (int end = 0; end < 2; end++) {
        vec3 point;
        view_point(&sheet->seen, centers[end], point);
        if (!(point[2] > radii[end] * 1.01F + sheet->seen.near_clip)) {
            return;
        }
        view_project(&sheet->seen, point, circles[end]);
        circles[end][2] =
            sheet->seen.scale * radii[end] / sqrtf(point[2] * point[2] - radii[end] * radii[end]);
    }
    float last[2] = {NAN, NAN};
    for (int step = 0; step <= 2 * RING_STEPS; step++) {
        const float x = vcos_turns((float)step / (2 * RING_STEPS));
        const float y = vsin_turns((float)step / (2 * RING_STEPS));
        const float *outer =
            circles[(circles[1][0] - circles[0][0]) * x + (circles[1][1] - circles[0][1]) * y >
                    circles[0][2] - circles[1][2]];
        const float point[] = {outer[0] + outer[2] * x, outer[1] + outer[2] * y};
        line_on_screen(sheet, pen, last, point);
        memcpy(last, point, sizeof last);
    }
}

static void place_local(const fln_collider *shape, float x, float y, float z, float result[3])
{
    quat_rotate(shape->rotation, (float[]){x, y, z}, result);
    for (int axis = 0; axis < 3; axis++) {
        result[axis] += shape->position[axis];
    }
}

static void local_line(const diagram *sheet, ink pen, const fln_collider *shape,
                       const float from[3], const float to[3])
{
    vec3 ends[2];
    place_local(shape, from[0], from[1], from[2], ends[0]);
    place_local(shape, to[0], to[1], to[2], ends[1]);
    diagram_line(sheet, pen, ends[0], ends[1]);
}

/* Around the shape's own Y axis. */
static void draw_ring(const diagram *sheet, ink pen, const fln_collider *shape, float y,
                      float radius)
{
    vec3 last = {radius, y, 0};
    for (int step = 1; step <= RING_STEPS; step++) {
        const float turns = (float)step / RING_STEPS;
        vec3 point = {radius * vcos_turns(turns), y, radius * vsin_turns(turns)};
        local_line(sheet, pen, shape, last, point);
        glm_vec3_copy(point, last);
    }
}

static float far_radius(const fln_collider *shape)
{
    return shape->end_radius > 0 ? shape->end_radius : shape->radius;
}

static void draw_capsule(const diagram *sheet, const fln_collider *shape)
{
    const bool is_sphere = shape->shape == FLN_SHAPE_SPHERE;
    const float half = is_sphere ? 0 : shape->length / 2;
    const float radii[] = {shape->radius, is_sphere ? shape->radius : far_radius(shape)};
    vec3 ends[2];
    place_local(shape, 0, -half, 0, ends[0]);
    place_local(shape, 0, half, 0, ends[1]);
    draw_hull(sheet, collider_ink, (const float *[]){ends[0], ends[1]}, radii);
    draw_ring(sheet, collider_detail_ink, shape, -half, radii[0]);
    if (!is_sphere) {
        draw_ring(sheet, collider_detail_ink, shape, half, radii[1]);
    }
}

static void draw_box(const diagram *sheet, const fln_collider *shape)
{
    for (int edge = 0; edge < 12; edge++) {
        vec3 ends[2];
        for (int turn = 0; turn < 3; turn++) {
            const int axis = (edge / 4 + turn) % 3;
            ends[0][axis] = shape->extent[axis] * (edge >> turn & 1 && turn < 2 ? 0.5F : -0.5F);
            ends[1][axis] = turn < 2 ? ends[0][axis] : -ends[0][axis];
        }
        local_line(sheet, collider_ink, shape, ends[0], ends[1]);
    }
}

static void draw_plane(const diagram *sheet, const fln_collider *shape)
{
    const float half = sheet->reach * 0.6F;
    for (int line = 0; line <= PLANE_LINES; line++) {
        const float at = half * (2 * (float)line / PLANE_LINES - 1);
        local_line(sheet, collider_detail_ink, shape, (float[]){at, 0, -half},
                   (float[]){at, 0, half});
        local_line(sheet, collider_detail_ink, shape, (float[]){-half, 0, at},
                   (float[]){half, 0, at});
    }
    local_line(sheet, collider_ink, shape, (float[]){0, 0, 0}, (float[]){0, half / 5, 0});
}

static void draw_collider(const diagram *sheet, const fln_collider *shape)
{
    if (shape->shape == FLN_SHAPE_PLANE) {
        draw_plane(sheet, shape);
    } else if (shape->shape == FLN_SHAPE_BOX) {
        draw_box(sheet, shape);
    } else {
        draw_capsule(sheet, shape);
    }
}

/* The shape, turned so that its Y axis points at its end. Returns the distance to there. */
static float aim_at_end(const fln_debug_shape *shape, fln_collider *aimed)
{
    *aimed = shape->shape;
    vec3 way = {shape->end[0], shape->end[1], shape->end[2]};
    glm_vec3_sub(way, aimed->position, way);
    quat_between((float[]){0, 1, 0}, way, aimed->rotation);
    return glm_vec3_norm(way);
}

static void draw_limit(const diagram *sheet, const fln_debug_shape *shape)
{
    fln_collider cone;
    const float side = 0.3F * aim_at_end(shape, &cone);
    const float turns = fminf(fmaxf(shape->angle, 0), 180) / 360;
    const float height = side * vcos_turns(turns);
    const float radius = side * vsin_turns(turns);
    draw_ring(sheet, limit_ink, &cone, height, radius);
    for (int line = 0; line < 4; line++) {
        const float rim[] = {radius * vcos_turns((float)line / 4), height,
                             radius * vsin_turns((float)line / 4)};
        local_line(sheet, limit_ink, &cone, (float[]){0, 0, 0}, rim);
    }
}

static void draw_contact(const diagram *sheet, const fln_debug_shape *shape)
{
    fln_collider arrow;
    aim_at_end(shape, &arrow);
    local_line(sheet, normal_ink, &arrow, (float[]){0, 0, 0}, (float[]){0, sheet->reach / 16, 0});
    diagram_line(sheet, contact_ink, arrow.position, arrow.position);
}

static void draw_bone(const diagram *sheet, const fln_debug_shape *shape)
{
    const float *start = shape->shape.position;
    if (far_radius(&shape->shape) > 0) {
        draw_hull(sheet, radius_ink, (const float *[]){start, shape->end},
                  (float[]){shape->shape.radius, far_radius(&shape->shape)});
    }
    diagram_line(sheet, bone_ink, start, shape->end);
    diagram_line(sheet, joint_ink, start, start);
}

void diagram_shape(const diagram *sheet, const fln_debug_shape *shape)
{
    switch (shape->kind) {
    case FLN_DEBUG_BONE:
        draw_bone(sheet, shape);
        break;
    case FLN_DEBUG_LINK:
        diagram_line(sheet, link_ink, shape->shape.position, shape->end);
        break;
    case FLN_DEBUG_COLLIDER:
        draw_collider(sheet, &shape->shape);
        break;
    case FLN_DEBUG_LIMIT:
        draw_limit(sheet, shape);
        break;
    case FLN_DEBUG_CONTACT:
        draw_contact(sheet, shape);
        break;
    case FLN_DEBUG_TIP:
        diagram_line(sheet, tip_ink, shape->shape.position, shape->shape.position);
        break;
    default:
        break;
    }
}
