/* Props and partners are judged by the viewport's picture. */
#include "viewer/editing.h"

#include "viewer/state/overlay.h"

static const float SEAT_HEIGHT = 0.245F;
static const char tail[] = "{'chains': [{'root': 'Tail_0'}], 'bake': {'clean_up': false}}";

/* How high the picture's surface is over a place on the floor, seen from above. */
static float height_shown(editor *state, float x, float z)
{
    const vec3s place = {{x, 0, z}};
    const orbit before = state->orbit;
    state->shows[LAYER_FOLLOW] = false;
    state->orbit = (orbit){place, 0, STEEPEST_PITCH, 4};
    editing_wait(state);
    editor_update(state, 1);
    const float depth = picture_depth(&state->picture, (vec2s){{0.5F, 0.5F}});
    state->orbit = before;
    editor_update(state, 0);
    return 4 - depth;
}

static void add(editor *state, const char *path, bool is_partner)
{
    task_add_prop(state, path, is_partner);
    editing_wait(state);
}

TEST(test_an_added_prop_is_shown_and_its_arrow_moves_it)
{
    editor *state = editing_open_dancer(tail);
    g_autofree char *chair = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents(source_path("fixtures/props/chair.glb"), &chair, &size, NULL));
    ck_assert(g_file_set_contents(scratch_path("chair.glb"), chair, (gssize)size, NULL));
    add(state, scratch_path("chair.glb"), false);
    ASSERT_SETTING(state, "/props", "[{'file': 'chair.glb'}]");
    ck_assert_float_eq_tol(height_shown(state, 1, 0), 0, 0.01);

    gizmo held;
    handle handles[MOST_HANDLES];
    const projection eye = state->draw_list.projection;
    ck_assert(overlay_gizmo(state, &held));
    handles_list(&held, TOOL_MOVE, &eye, handles);
    editing_drag(state, project_point(&eye, handles[0].place),
                 project_point(&eye, point_along(handles[0].place, GLMS_XUP, 1)), 0);
    ck_assert_double_eq_tol(number_at(state, "/props/0/offset/0"), 1, 1e-3);
    ck_assert_float_eq_tol(height_shown(state, 1, 0), SEAT_HEIGHT, 0.01);
    ck_assert_str_eq(document_step_label(&state->document, -1), "Move Prop");

    command_remove(state);
    ck_assert_float_eq_tol(height_shown(state, 1, 0), 0, 0.01);
    editing_close(state);
}

TEST(test_a_partner_stands_beside_the_character_and_is_exported_with_it)
{
    editor *state = editing_open_dancer(tail);
    add(state, source_path("fixtures/dancer.glb"), true);
    const float beside = (float)number_at(state, "/partners/0/offset/0");
    ck_assert_float_gt(beside, 0.5);
    ck_assert_float_eq_tol(state->orbit.target.x, beside / 2, 0.2);
    ck_assert_float_eq_tol(height_shown(state, beside, 0), height_shown(state, 0, 0), 0.02);
    ck_assert_float_gt(height_shown(state, beside, 0), 1);

    task_export_clips(state, scratch_path("duet.glb"), false);
    editing_wait(state);
    ck_assert(g_file_test(scratch_path("duet.dancer.glb"), G_FILE_TEST_IS_REGULAR));
    editing_close(state);
}

TEST(test_a_file_that_is_no_prop_changes_nothing)
{
    editor *state = editing_open_dancer(tail);
    add(state, source_path("fixtures/robed/run.fbx"), false);
    ck_assert_msg(strstr(last_notice(state), "no mesh"), "%s", last_notice(state));
    ck_assert(!document_is_modified(&state->document));
    editing_close(state);
}
