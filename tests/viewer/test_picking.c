#include "viewer/editing.h"

#include "viewer/state/overlay.h"

static vec2s pixel_of(const editor *state, float x, float y, float z)
{
    return project_point(&state->draw_list.projection, (vec3s){{x, y, z}});
}

static int picked_collider(editor *state, vec2s pixel)
{
    editing_click(state, pixel);
    return selection_first(&state->selection, "colliders");
}

TEST(test_a_click_takes_the_smallest_collider_and_another_click_the_next)
{
    editor *state = editing_open_rig(
        "[{'name': 'Top', 'children': [1]}, {'name': 'End', 'translation': [0, 2, 0]}]",
        "{'colliders': [{'shape': 'sphere', 'offset': [0, 1, 0], 'radius': 0.5},"
        " {'shape': 'capsule', 'offset': [0, 1, 0], 'rotation': [0, 0, 90], 'radius': 0.1, "
        "'length': 1.4},"
        " {'shape': 'box', 'offset': [0, 0.2, 0], 'size': [0.2, 0.2, 0.2]}]}");
    state->orbit = (orbit){{{0, 1, 0}}, .distance = 5};
    editor_update(state, 0);
    ck_assert_int_eq(picked_collider(state, pixel_of(state, -0.3F, 1, 0)), 1);
    ck_assert_int_eq(picked_collider(state, pixel_of(state, -0.3F, 1, 0)), 0);
    ck_assert_int_eq(picked_collider(state, pixel_of(state, -0.78F, 1, 0)), 1);
    ck_assert_int_eq(picked_collider(state, pixel_of(state, -0.9F, 1, 0)), -1);
    ck_assert_int_eq(picked_collider(state, pixel_of(state, 0, 0.2F, 0)), 2);
    state->shows[LAYER_COLLIDERS] = false;
    editor_update(state, 0);
    ck_assert_int_eq(picked_collider(state, pixel_of(state, -0.3F, 1, 0)), -1);
    editing_close(state);
}

TEST_EACH(test_a_click_on_a_swinging_bone_selects_its_chain, 2)
{
    editor *state = editing_open_dancer(NULL);
    state->shows[LAYER_COMPARE] = _i;
    editor_update(state, 0);
    const int32_t bone = character_find_bone(state->character, "Hair_L_4");
    const mat4s *matrices = state->player.matrices;
    const vec3s middle =
        glms_vec3_center(glms_vec3(matrices[bone].col[3]), glms_vec3(matrices[bone + 1].col[3]));
    editing_click(state, project_point(&state->draw_list.projection, middle));
    ck_assert_int_eq(state->selection.bone, bone);
    ck_assert_int_eq(selection_first(&state->selection, "chains"), 0);
    editing_close(state);
}

TEST_EACH(test_the_lens_agrees_with_the_plugins_picture, 2)
{
    editor *state = editing_open_dancer("{'preview': {'ground': {'height': 0}}}");
    state->shows[LAYER_COMPARE] = _i;
    state->pixel_ratio = 0.5F;
    state->orbit = (orbit){{{3, 0, 1}}, 1, 0.8F, 2};
    editor_update(state, 0);
    const projection *eye = &state->draw_list.projection;
    /* Each is the centre of one of the picture's pixels. */
    const vec2s pixels[] = {{{451, 51}}, {{781, 301}}, {{601, 571}}};
    for (size_t i = 0; i < G_N_ELEMENTS(pixels); i++) {
        const float depth = picture_depth(&state->picture, glms_vec2_div(pixels[i], state->size));
        ck_assert_float_eq_tol(unproject_pixel(eye, pixels[i], depth).y, 0, 1e-3);
    }
    editing_close(state);
}

TEST(test_the_camera_orbits_pans_and_frames)
{
    editor *state = editing_open_dancer(NULL);
    const orbit start = state->orbit;
    editing_drag(state, (vec2s){{20, 20}}, (vec2s){{120, 20}}, 0);
    ck_assert_float_lt(state->orbit.yaw, start.yaw - 0.5F);
    editing_drag(state, (vec2s){{400, 300}}, (vec2s){{700, 250}}, HOLDS_SHIFT);
    const vec2s moved = project_point(&state->draw_list.projection, start.target);
    ck_assert_float_lt(glms_vec2_distance(moved, (vec2s){{700, 250}}), 0.1);

    command_select_target(state, (target){TARGET_COLLIDER, 5});
    editor_frame(state, true);
    editor_update(state, 0);
    gizmo held;
    ck_assert(overlay_gizmo(state, &held));
    const vec2s centre =
        project_point(&state->draw_list.projection, vector_of(held.shape.position));
    ck_assert_float_lt(glms_vec2_distance(centre, (vec2s){{400, 300}}), 0.1);
    ck_assert_float_lt(state->orbit.distance, start.distance);
    editing_close(state);
}
