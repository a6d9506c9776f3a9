#include "viewer/state/overlay.h"

#include "viewer/state/placing.h"

/* Past that many, joints and radii would only be a blur, and slow to draw. */
enum { PLANE_LINES = 5, MOST_DETAILED_SHAPES = 1500 };
/* Of the character's size. */
static const float PLANE_REACH = 0.35F;
static const float SKIN_DEPTH = 0.04F;
static const float FRAMING_MARGIN = 0.08F;

static vec3s bone_place(const editor *state, int32_t bone)
{
    return glms_vec3(state->player.matrices[bone].col[3]);
}

/* A mirrored collider is listed twice, its twin straight after it. */
static bool is_twin(const player *show, uint32_t shape)
{
    return shape > 0 && show->shapes[shape - 1].kind == FLN_DEBUG_COLLIDER &&
           show->shapes[shape - 1].index == show->shapes[shape].index;
}

bool overlay_gizmo(const editor *state, gizmo *held)
{
    const player *show = &state->player;
    const int collider = selection_first(&state->selection, "colliders");
    for (uint32_t i = 0; i < show->shape_count && state->selection.items->len == 1; i++) {
        const fln_debug_shape *original = &show->shapes[i];
        if (original->kind == FLN_DEBUG_COLLIDER && original->index == collider) {
            const bool twin =
                state->selection.twin && i + 1 < show->shape_count && is_twin(show, i + 1);
            const mat4s *bone = original->bone == FLN_NONE ? NULL : &show->matrices[original->bone];
            *held = gizmo_make(&original->shape, bone, &original[twin].shape, twin);
            return true;
        }
    }
    return placing_gizmo(state, held);
}

/* The circle along which a ball meets the lines of sight. */
static void ball_outline(const projection *eye, vec3s centre, float radius, vec3s *points)
{
    const vec3s to_eye = glms_vec3_sub(eye->eye, centre);
    const float sine = fminf(radius / glms_vec3_norm(to_eye), 1);
    circle_points(point_along(centre, to_eye, sine * sine), glms_vec3_normalize(to_eye),
                  radius * sqrtf(1 - sine * sine), points);
}

static void draw_ring(draw_list *lines, line_style colour, vec3s centre, vec3s axis, float radius)
{
    vec3s ring[CIRCLE_POINTS];
    circle_points(centre, axis, radius, ring);
    draw_list_add(lines, (pen){colour}, ring, CIRCLE_POINTS);
}

static void draw_rod(draw_list *lines, pen outline, vec3s from, float from_radius, vec3s to,
                     float to_radius)
{
    vec3s points[2 * CIRCLE_POINTS];
    ball_outline(&lines->projection, from, from_radius, points);
    ball_outline(&lines->projection, to, to_radius, points + CIRCLE_POINTS);
    outline.form = FORM_AREA;
    draw_list_add(lines, outline, points, G_N_ELEMENTS(points));
}

static void draw_round(draw_list *lines, pen outline, line_style detail, const fln_collider *shape)
{
    const vec3s axis = collider_axes(shape).col[1];
    const vec3s bottom = point_along(vector_of(shape->position), axis, -shape->length / 2);
    const vec3s top = point_along(bottom, axis, shape->length);
    const float top_radius = shape->end_radius > 0 ? shape->end_radius : shape->radius;
    draw_rod(lines, outline, bottom, shape->radius, top, top_radius);
    draw_ring(lines, detail, bottom, axis, shape->radius);
    if (shape->length > 0) {
        draw_ring(lines, detail, top, axis, top_radius);
    }
}

static vec3s collider_point(const fln_collider *shape, vec3s own)
{
    return glms_vec3_add(vector_of(shape->position), glms_mat3_mulv(collider_axes(shape), own));
}

static void draw_box(draw_list *lines, pen outline, line_style detail, const fln_collider *shape)
{
    vec3s corners[8];
    for (int corner = 0; corner < 8; corner++) {
        vec3s own;
        for (int axis = 0; axis < 3; axis++) {
            own.raw[axis] = shape->extent[axis] * (corner >> axis & 1 ? 0.5F : -0.5F);
        }
        corners[corner] = collider_point(shape, own);
        for (int bit = 1; bit <= corner; bit *= 2) {
            if (corner & bit) {
                draw_list_add(lines, (pen){detail},
                              (vec3s[]){corners[corner - bit], corners[corner]}, 2);
            }
        }
    }
    outline.form = FORM_AREA;
    draw_list_add(lines, outline, corners, 8);
}

static void draw_plane(draw_list *lines, pen outline, line_style detail, const fln_collider *shape,
                       float reach)
{
    for (int line = 0; line < 2 * PLANE_LINES; line++) {
        const int step = line / 2;
        const float place = reach * (2.0F * (float)step / (PLANE_LINES - 1) - 1);
        const vec3s middle = {{line % 2 ? place : 0, 0, line % 2 ? 0 : place}};
        const vec3s along = line % 2 ? GLMS_ZUP : GLMS_XUP;
        const vec3s ends[] = {collider_point(shape, point_along(middle, along, -reach)),
                              collider_point(shape, point_along(middle, along, reach))};
        const bool on_edge = step == 0 || step == PLANE_LINES - 1;
        draw_list_add(lines, on_edge ? outline : (pen){detail}, ends, 2);
    }
    const vec3s normal[] = {vector_of(shape->position),
                            collider_point(shape, glms_vec3_scale(GLMS_YUP, reach / 4))};
    draw_list_add(lines, (pen){detail, FORM_ARROW}, normal, 2);
}

static void draw_collider(const editor *state, uint32_t index, draw_list *lines)
{
    const fln_debug_shape *listed = &state->player.shapes[index];
    const bool selected = selection_has(&state->selection, "colliders", listed->index);
    if (!selected && !state->shows[LAYER_COLLIDERS]) {
        return;
    }
    const target aim = {TARGET_COLLIDER, listed->index, is_twin(&state->player, index)};
    const line_style unselected = targets_equal(aim, state->hovered) ? STYLE_FREE : STYLE_COLLIDER;
    const pen outline = {selected ? STYLE_SELECTED : unselected, FORM_LINE, aim};
    const line_style detail = selected ? STYLE_SELECTED_FAINT : STYLE_FAINT;
    if (listed->shape.shape == FLN_SHAPE_PLANE) {
        draw_plane(lines, outline, detail, &listed->shape, PLANE_REACH * state->character->size);
    } else if (listed->shape.shape == FLN_SHAPE_BOX) {
        draw_box(lines, outline, detail, &listed->shape);
    } else {
        draw_round(lines, outline, detail, &listed->shape);
    }
}

/* Bones lie inside what they move, so a line counts as hidden only well behind the surface. */
static bool is_hidden(const editor *state, const projection *eye, const fln_debug_shape *line)
{
    const vec3s middle = glms_vec3_center(vector_of(line->shape.position), vector_of(line->end));
    const float surface =
        picture_depth(&state->picture, glms_vec2_div(project_point(eye, middle), state->size));
    return projection_depth(eye, middle) >
           surface + 1.5F * line->shape.radius + SKIN_DEPTH * state->character->size;
}

static void draw_chain_bone(const editor *state, const fln_debug_shape *listed, draw_list *lines)
{
    const bool selected = selection_has(&state->selection, "chains", listed->index);
    if (!selected && !state->shows[LAYER_CHAINS]) {
        return;
    }
    const vec3s ends[] = {vector_of(listed->shape.position), vector_of(listed->end)};
    const bool hidden = is_hidden(state, &lines->projection, listed);
    const line_style colour = selected ? STYLE_SELECTED : hidden ? STYLE_HIDDEN : STYLE_CHAIN;
    draw_list_add(lines, (pen){colour, FORM_LINE, {TARGET_BONE, listed->bone}}, ends, 2);
    if (state->player.shape_count > MOST_DETAILED_SHAPES) {
        return;
    }
    draw_list_add(lines, (pen){colour, FORM_DOT}, &ends[1], 1);
    if (selected && (!hidden || state->selection.items->len == 1) && state->shows[LAYER_CHAINS]) {
        const fln_collider *rod = &listed->shape;
        vec3s ring[CIRCLE_POINTS];
        ball_outline(&lines->projection, ends[1],
                     rod->end_radius > 0 ? rod->end_radius : rod->radius, ring);
        draw_list_add(lines, (pen){STYLE_SELECTED_FAINT}, ring, CIRCLE_POINTS);
    }
}

static void draw_skeleton(const editor *state, draw_list *lines)
{
    const fln_rig_desc *bones = &state->character->bones;
    for (int32_t bone = 0; bone < (int32_t)bones->bone_count; bone++) {
        const int32_t parent = bones->parents[bone];
        const vec3s ends[] = {bone_place(state, bone),
                              bone_place(state, parent == FLN_NONE ? bone : parent)};
        if (state->shows[LAYER_SKELETON]) {
            draw_list_add(lines, (pen){STYLE_BONE, FORM_DOT, {TARGET_BONE, bone}}, ends, 1);
        }
        if (parent != FLN_NONE && parent == state->selection.bone) {
            draw_list_add(lines, (pen){STYLE_FREE}, ends, 2);
        } else if (parent != FLN_NONE && state->shows[LAYER_SKELETON]) {
            draw_list_add(lines, (pen){STYLE_BONE, FORM_LINE, {TARGET_BONE, parent}}, ends, 2);
        }
        if (bone == state->selection.bone) {
            draw_list_add(lines, (pen){STYLE_FREE, FORM_DOT}, ends, 1);
        }
    }
}

void overlay_draw(const editor *state, draw_list *lines)
{
    const projection eye = editor_projection(state);
    draw_list_begin(lines, &eye);
    if (state->shows[LAYER_INPUT] && !state->shows[LAYER_COMPARE]) {
        return;
    }
    draw_skeleton(state, lines);
    for (uint32_t i = 0; i < state->player.shape_count; i++) {
        const fln_debug_shape *listed = &state->player.shapes[i];
        if (listed->kind == FLN_DEBUG_COLLIDER) {
            draw_collider(state, i, lines);
        } else if (listed->kind == FLN_DEBUG_BONE) {
            draw_chain_bone(state, listed, lines);
        } else if (listed->kind == FLN_DEBUG_LINK && state->shows[LAYER_CHAINS] &&
                   !is_hidden(state, &eye, listed)) {
            const vec3s ends[] = {vector_of(listed->shape.position), vector_of(listed->end)};
            draw_list_add(lines, (pen){STYLE_LINK}, ends, 2);
        }
    }
    gizmo held;
    if (overlay_gizmo(state, &held)) {
        const int hot = state->hovered.kind == TARGET_HANDLE ? state->hovered.index : -1;
        handles_draw(&held, state->tool, hot, lines);
    }
}

static void enclose_ball(vec3s centre, float radius, vec3s *low, vec3s *high)
{
    *low = glms_vec3_minv(*low, glms_vec3_subs(centre, radius));
    *high = glms_vec3_maxv(*high, glms_vec3_adds(centre, radius));
}

bool overlay_selection_bounds(const editor *state, vec3s *low, vec3s *high)
{
    const float margin = FRAMING_MARGIN * state->character->size;
    *low = glms_vec3_broadcast(FLT_MAX);
    *high = glms_vec3_broadcast(-FLT_MAX);
    for (uint32_t i = 0; i < state->player.shape_count; i++) {
        const fln_debug_shape *listed = &state->player.shapes[i];
        const fln_collider *shape = &listed->shape;
        if (listed->kind == FLN_DEBUG_COLLIDER &&
            selection_has(&state->selection, "colliders", listed->index)) {
            const float reach =
                shape->radius + (shape->length + glms_vec3_norm(vector_of(shape->extent))) / 2;
            enclose_ball(vector_of(shape->position), reach + margin, low, high);
        } else if (listed->kind == FLN_DEBUG_BONE &&
                   selection_has(&state->selection, "chains", listed->index)) {
            enclose_ball(vector_of(shape->position), margin, low, high);
            enclose_ball(vector_of(listed->end), margin, low, high);
        }
    }
    if (low->x > high->x && state->selection.bone != FLN_NONE) {
        enclose_ball(bone_place(state, state->selection.bone), 2 * margin, low, high);
    }
    return low->x <= high->x;
}
