/* Each drag is judged by where the plugin then puts the collider. */
#include "viewer/editing.h"

#include "viewer/state/overlay.h"

/* Turned and scaled bones, whose two sides have unrelated axes. `%s` is the top's scale. */
static const char nodes[] =
    "[{'name': 'Top', 'scale': %s, 'children': [1, 2]},"
    " {'name': 'Arm_L', 'translation': [40, 100, 0], 'rotation': [0.36, 0.48, 0, 0.8]},"
    " {'name': 'Arm_R', 'translation': [-40, 100, 0], 'rotation': [0, 0, 0.6, 0.8]}]";

#define ON_ARM                                                                                     \
    "'bone': 'Arm_L', 'offset': [0.02, 0.05, 0], 'rotation': [20, 30, 40], 'mirror': true"
#define CAPSULE "{'colliders': [{'shape': 'capsule', 'radius': 0.08, 'length': 0.3, " ON_ARM "}]}"

enum { PICKS_TWIN = 1, MIRRORED_RIG = 2, VARIANTS = 4 };

static editor *open_collider(const char *recipe, int variant, tool chosen)
{
    g_autofree char *rig = g_strdup_printf(nodes, variant & MIRRORED_RIG ? "[-0.01, 0.01, 0.01]"
                                                                         : "[0.01, 0.01, 0.01]");
    editor *state = editing_open_rig(rig, recipe);
    state->orbit = (orbit){{{0, 1, 0}}, -0.9F, 0.3F, 3};
    state->tool = chosen;
    command_select_target(state, (target){TARGET_COLLIDER, 0, variant & PICKS_TWIN});
    editor_update(state, 0);
    return state;
}

static gizmo gizmo_of(const editor *state)
{
    gizmo held;
    ck_assert(overlay_gizmo(state, &held));
    return held;
}

static handle handle_of(const editor *state, int index)
{
    const gizmo held = gizmo_of(state);
    handle handles[MOST_HANDLES];
    ck_assert_int_gt((int)handles_list(&held, state->tool, &state->draw_list.projection, handles),
                     index);
    return handles[index];
}

static void drag_between(editor *state, vec3s from, vec3s to, unsigned keys)
{
    const projection eye = state->draw_list.projection;
    editing_drag(state, project_point(&eye, from), project_point(&eye, to), keys);
}

static void pull(editor *state, int index, float metres, unsigned keys)
{
    const handle held = handle_of(state, index);
    drag_between(state, held.place, point_along(held.place, held.direction, metres), keys);
}

#define ASSERT_NEAR(a, b, reach) ck_assert_float_lt(glms_vec3_distance(a, b), reach)

static vec3s centre_of(const editor *state)
{
    return vector_of(gizmo_of(state).shape.position);
}

TEST_EACH(test_an_arrow_moves_the_collider_along_one_axis_of_its_bone, VARIANTS)
{
    editor *state = open_collider(CAPSULE, _i, TOOL_MOVE);
    const vec3s expected = point_along(centre_of(state), handle_of(state, 1).direction, 0.1F);
    pull(state, 1, 0.1F, 0);
    ASSERT_NEAR(centre_of(state), expected, 2e-4);
    ASSERT_SETTING(state, "/colliders/0/offset", "[0.02, 0.15, 0]");
    ck_assert_uint_eq(state->document.history->len, 2);
    editing_close(state);
}

TEST_EACH(test_the_centre_stays_under_the_pointer, VARIANTS)
{
    editor *state = open_collider(CAPSULE, _i, TOOL_MOVE);
    const vec2s from = project_point(&state->draw_list.projection, centre_of(state));
    const vec2s to = {{from.x + 70, from.y - 45}};
    editing_drag(state, from, to, 0);
    ck_assert_float_lt(
        glms_vec2_distance(project_point(&state->draw_list.projection, centre_of(state)), to), 0.1);
    editing_close(state);
}

/* A point of the ring, on its near side, that no other ring passes close to. */
static vec3s free_spoke(editor *state, int index)
{
    const handle ring = handle_of(state, index);
    const projection *eye = &state->draw_list.projection;
    vec3s points[CIRCLE_POINTS];
    circle_points(ring.place, ring.direction, RING_PIXELS * projection_pixel_size(eye, ring.place),
                  points);
    vec3s nearest = point_along(ring.place, eye->forward, 1);
    for (int i = 0; i < CIRCLE_POINTS; i++) {
        pointer_hover(state, project_point(eye, points[i]));
        if (state->hovered.index == index &&
            projection_depth(eye, points[i]) < projection_depth(eye, nearest)) {
            nearest = points[i];
        }
    }
    return glms_vec3_sub(nearest, ring.place);
}

TEST_EACH(test_a_ring_turns_the_collider_with_the_pointer, 2 * VARIANTS)
{
    editor *state = open_collider(
        _i < VARIANTS ? CAPSULE
                      : "{'colliders': [{'shape': 'plane', 'normal': [1, 0, 2], " ON_ARM "}]}",
        _i % VARIANTS, TOOL_ROTATE);
    for (int index = 0; index < 3; index++) {
        const handle ring = handle_of(state, index);
        const vec3s spoke = free_spoke(state, index);
        const mat3s before = gizmo_of(state).own_axes;
        drag_between(
            state, glms_vec3_add(ring.place, spoke),
            glms_vec3_add(ring.place, glms_vec3_rotate(spoke, glm_rad(27), ring.direction)),
            HOLDS_CONTROL);
        for (int axis = 0; axis < 3; axis++) {
            ASSERT_NEAR(gizmo_of(state).own_axes.col[axis],
                        glms_vec3_rotate(before.col[axis], glm_rad(30), ring.direction), 3e-3);
        }
    }
    editing_close(state);
}

TEST_EACH(test_stretching_a_capsule_keeps_its_other_end, VARIANTS)
{
    editor *state = open_collider(CAPSULE, _i, TOOL_RESIZE);
    const vec3s other_end = handle_of(state, 3).place;
    pull(state, 2, 0.123F, HOLDS_CONTROL);
    ck_assert_double_eq_tol(number_at(state, "/colliders/0/length"), 0.423, 0.0051);
    ASSERT_NEAR(handle_of(state, 3).place, other_end, 2e-4);
    pull(state, 0, 0.02F, 0);
    ASSERT_SETTING(state, "/colliders/0/radius", "0.1");
    ASSERT_SETTING(state, "/colliders/0/end_radius", NULL);
    pull(state, 1, -0.04F, 0);
    ASSERT_SETTING(state, "/colliders/0/end_radius", "0.06");
    pull(state, 2, -0.6F, 0);
    ASSERT_SETTING(state, "/colliders/0/length", "0");
    editing_close(state);
}

TEST(test_a_box_grows_on_the_side_that_is_pulled)
{
    editor *state = open_collider(
        "{'colliders': [{'shape': 'box', 'size': [0.2, 0.3, 0.4], " ON_ARM "}]}", 0, TOOL_RESIZE);
    const vec3s other_side = handle_of(state, 2).place;
    pull(state, 3, 0.05F, 0);
    ASSERT_SETTING(state, "/colliders/0/size", "[0.2, 0.35, 0.4]");
    ASSERT_NEAR(handle_of(state, 2).place, other_side, 2e-4);
    editing_close(state);
}

TEST(test_a_drag_is_steady_while_the_clip_plays_and_can_be_cancelled)
{
    editor *state = editing_open_dancer(NULL);
    command_select_target(state, (target){TARGET_COLLIDER, 3});
    editor_update(state, 0);
    const handle arrow = handle_of(state, 0);
    const projection eye = state->draw_list.projection;
    pointer_press(state, project_point(&eye, arrow.place), BUTTON_LEFT, 0);
    playhead_set_playing(&state->player.head, true);
    editing_run(state, 20);
    pointer_drag(state, project_point(&eye, point_along(arrow.place, arrow.direction, 0.03F)), 0);
    ASSERT_SETTING(state, "/colliders/3/offset", "[0.03, 0.12, 0]");
    pointer_cancel(state);
    ck_assert(!document_is_modified(&state->document));
    editing_close(state);
}
