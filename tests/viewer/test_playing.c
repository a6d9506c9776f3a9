#include "viewer/editing.h"

static size_t pose_bytes(const editor *state)
{
    return state->character->bones.bone_count * sizeof(fln_transform);
}

static vec3s place_of(const editor *state, const char *name)
{
    return glms_vec3(state->player.matrices[character_find_bone(state->character, name)].col[3]);
}

static void assert_frames_match_a_bake(editor *state, const int *frames, size_t count)
{
    const fln_clip *clip = character_clip(state->character, state->player.clip);
    fln_baked *baked = NULL;
    const fln_bake_desc desc = {sizeof desc, 0, state->character->asset};
    ASSERT_OK(api.bake->bake(&clip, 1, state->document.recipe, &desc, NULL, &baked, &test_error));
    g_autofree fln_transform *expected = g_malloc(pose_bytes(state));
    for (size_t i = 0; i < count; i++) {
        playhead_seek(&state->player.head, frames[i]);
        editing_wait(state);
        api.clip->sample(api.bake->clip(baked), frames[i] / 30.0, expected, NULL);
        ck_assert_mem_eq(state->player.shown, expected, pose_bytes(state));
    }
    api.bake->release(baked);
}

TEST(test_scrubbing_either_way_shows_the_bake_also_after_an_edit)
{
    editor *state = editing_open_dancer(NULL);
    const int frames[] = {90, 12, 13, 119, 0, 47};
    assert_frames_match_a_bake(state, frames, G_N_ELEMENTS(frames));
    playhead_set_playing(&state->player.head, true);
    selection_set(&state->selection, "chains", 0);
    command_set(state, "/stiffness", json_real(0.01));
    editing_run(state, 10);
    assert_frames_match_a_bake(state, frames, G_N_ELEMENTS(frames));
    editing_close(state);
}

TEST(test_a_draft_is_shown_first_and_the_clean_up_follows_it)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Hair_L_0'}]}");
    selection_set(&state->selection, "chains", 0);
    command_set(state, "/stiffness", json_real(0.01));
    while (!baker_is_current(&state->player.baker, &state->document, state->player.clip)) {
        g_usleep(500);
        editor_update(state, 0);
    }
    const bake_run *draft = state->player.baker.latest;
    ck_assert(draft->is_draft);
    g_autofree fln_transform *drafted = g_malloc(pose_bytes(state));
    api.clip->sample(api.bake->clip(draft->baked), 20 / 30.0, drafted, NULL);
    ck_assert_ptr_null(player_quality(&state->player));
    assert_frames_match_a_bake(state, (const int[]){64, 20}, 2);
    ck_assert_ptr_nonnull(player_quality(&state->player));
    ck_assert_mem_ne(state->player.shown, drafted, pose_bytes(state));
    editing_close(state);
}

TEST(test_an_edit_during_the_clean_up_starts_its_draft_in_the_same_update)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Tail_0'}]}");
    const baker *bakes = &state->player.baker;
    selection_set(&state->selection, "chains", 0);
    command_set(state, "/stiffness", json_real(0.01));
    while (!bakes->job || bakes->next->is_draft) {
        g_usleep(500);
        editor_update(state, 0);
    }
    command_set(state, "/stiffness", json_real(0.2));
    editor_update(state, 0);
    ck_assert(bakes->next->is_draft);
    ck_assert_str_eq(bakes->next->recipe_text, document_text(&state->document));
    assert_frames_match_a_bake(state, (const int[]){20}, 1);
    editing_close(state);
}

TEST(test_playing_repeats_the_range_and_scrubbing_reaches_every_frame)
{
    editor *state =
        editing_open_dancer("{'chains': [{'root': 'Tail_0'}], 'bake': {'range': [30, 60]}}");
    const int frames[] = {45, 10, 90};
    assert_frames_match_a_bake(state, frames, G_N_ELEMENTS(frames));
    playhead_seek(&state->player.head, 58);
    playhead_set_playing(&state->player.head, true);
    editor_update(state, 0.1);
    ck_assert_int_eq(playhead_frame(&state->player.head), 31);
    ck_assert_double_eq_tol(player_preview_time(&state->player), 1 / 30.0, 1e-4);
    editing_close(state);
}

/* The greatest change of the hair tip's velocity between frames, over a second. */
static float play_a_second(editor *state, double damping)
{
    playhead_seek(&state->player.head, 0);
    editing_wait(state);
    playhead_set_playing(&state->player.head, true);
    editing_run(state, 60);
    vec3s places[3] = {0};
    float greatest = 0;
    for (int frame = 0; frame < 60; frame++) {
        if (frame == 5) {
            command_set(state, "/damping", json_real(damping));
        }
        editing_run(state, 1);
        places[0] = places[1];
        places[1] = places[2];
        places[2] = place_of(state, "Hair_L_6");
        const float bend =
            2 * glms_vec3_distance(places[1], glms_vec3_center(places[0], places[2]));
        greatest = frame >= 2 ? fmaxf(greatest, bend) : 0;
    }
    return greatest;
}

TEST(test_an_edit_applies_while_it_plays_with_no_jump)
{
    editor *state = editing_open_dancer(NULL);
    selection_set(&state->selection, "chains", 0);
    const float usual = play_a_second(state, 0.1);
    const vec3s unedited = place_of(state, "Hair_L_6");
    ck_assert_float_lt(play_a_second(state, 0.4), 1.5F * usual);
    ck_assert_float_gt(glms_vec3_distance(place_of(state, "Hair_L_6"), unedited), 0.01);
    ck_assert_double_eq_tol(state->player.head.time, 2, 1e-9);
    editing_close(state);
}

TEST(test_a_shaken_character_follows_the_hand_swings_and_comes_home)
{
    editor *state = editing_open_dancer(NULL);
    editing_run(state, 30);
    const vec3s head = place_of(state, "Head");
    const vec3s tip = place_of(state, "Hair_L_6");
    const projection eye = state->draw_list.projection;
    const vec2s grabbed = project_point(&eye, place_of(state, "Hips"));
    pointer_press(state, grabbed, BUTTON_LEFT, 0);
    pointer_drag(state, (vec2s){{grabbed.x + 150, grabbed.y}}, 0);
    editing_run(state, 7);
    const float pulled = glms_vec3_dot(glms_vec3_sub(place_of(state, "Head"), head), eye.right);
    ck_assert_float_eq_tol(pulled, 150 * projection_pixel_size(&eye, head), 0.03);
    ck_assert_float_lt(glms_vec3_dot(glms_vec3_sub(place_of(state, "Hair_L_6"), tip), eye.right),
                       pulled - 0.05F);
    pointer_release(state);
    editing_run(state, 240);
    ck_assert(glms_vec3_eqv(place_of(state, "Hair_L_6"), tip));
    ck_assert(!editor_update(state, 0));
    ck_assert(!document_is_modified(&state->document));
    editing_close(state);
}

TEST(test_a_paused_rest_pose_comes_to_a_stop_in_the_wind)
{
    editor *state = editing_open_dancer(
        "{'chains': [{'root': 'Tail_0'}], 'wind': {'velocity': [5, 0, 0], 'gust': 1}}");
    editor_set_clip(state, FLN_NONE);
    editing_wait(state);
    const vec3s start = place_of(state, "Tail_4");
    editing_run(state, 200);
    ck_assert_float_gt(glms_vec3_distance(place_of(state, "Tail_4"), start), 1e-3);
    ck_assert(!editor_update(state, 1.0 / 60));
    editing_close(state);
}

TEST(test_failing_frames_are_found_in_turn)
{
    editor *state =
        editing_open_dancer("{'chains': [{'root': 'Hair_L_0'}], 'quality': {'clipping': 1e9}}");
    ck_assert_int_eq(player_next_failure(&state->player), -1);
    selection_set(&state->selection, "quality", -1);
    command_set(state, "/flip", json_integer(25));
    editing_wait(state);
    const json_t *runs = value_at(player_quality(&state->player), "/failures");
    ck_assert_uint_gt(json_array_size(runs), 1);
    playhead_seek(&state->player.head, G_MAXINT);
    for (size_t i = 0; i <= json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i % json_array_size(runs));
        const int frame = player_next_failure(&state->player);
        ck_assert_int_eq(frame, json_integer_value(json_object_get(run, "first_frame")));
        playhead_seek(&state->player.head, frame);
    }
    editing_close(state);
}

static int32_t cancel_every_other(void *calls, const char *stage G_GNUC_UNUSED,
                                  double fraction G_GNUC_UNUSED)
{
    return ++*(int *)calls % 2 == 0;
}

TEST(test_effects_look_the_same_whether_reached_backward_or_in_slices)
{
    editor *state = editing_open_dancer(
        "{'effects': [{'type': 'confetti', 'count': 300, 'size': 0.1, 'speed': 3}]}");
    state->pixel_ratio = 0.25F;
    playhead_seek(&state->player.head, 30);
    editing_wait(state);
    editing_run(state, 30);
    const size_t bytes = (size_t)4 * state->picture.width * state->picture.height;
    g_autofree uint8_t *forward = g_memdup2(state->picture.pixels, bytes);
    playhead_seek(&state->player.head, 90);
    editing_wait(state);
    editing_run(state, 30);
    ck_assert_mem_ne(state->picture.pixels, forward, bytes);

    int calls = 0;
    const fln_progress progress = {cancel_every_other, &calls};
    while (api.preview->seek(player_preview(&state->player), 1, &progress, NULL) != FLN_OK) {
        ck_assert_int_lt(calls, 1000);
    }
    ck_assert_int_gt(calls, 2);
    playhead_seek(&state->player.head, 30);
    editing_run(state, 30);
    ck_assert_mem_eq(state->picture.pixels, forward, bytes);
    editing_close(state);
}

TEST(test_the_playhead_has_a_frame_at_each_multiple_and_at_the_end)
{
    playhead head = {.duration = 0.25, .period = 0.25, .fps = 10, .speed = 1};
    ck_assert_int_eq(playhead_last_frame(&head), 3);
    playhead_step(&head, -1);
    ck_assert_double_eq(head.time, 0);
    playhead_step(&head, 2);
    ck_assert_double_eq(head.time, 0.2);
    playhead_set_playing(&head, true);
    playhead_advance(&head, 0.1);
    ck_assert(!head.playing && head.time == 0.25);
    head.repeats = true;
    playhead_step(&head, 1);
    ck_assert_double_eq(head.time, 0);
    playhead_set_playing(&head, true);
    ck_assert(playhead_advance(&head, 0.37));
    ck_assert_double_eq_tol(head.time, 0.12, 1e-12);
    playhead_set_playing(&head, false);
    ck_assert_double_eq(head.time, 0.1);
}

TEST(test_the_camera_follows_a_character_that_travels)
{
    const char *bvh = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
                      "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
                      "End Site\n{\nOFFSET 0 100 0\n}\n}\n"
                      "MOTION\nFrames: 2\nFrame Time: 1\n0 0 0 0 0 0\n900 0 0 0 0 0\n";
    editor *state = editing_open((const char *[]){write_scratch("walk.bvh", bvh), NULL});
    const vec2s start = project_point(&state->draw_list.projection, place_of(state, "Hips"));
    playhead_seek(&state->player.head, G_MAXINT);
    editing_wait(state);
    ck_assert_float_gt(place_of(state, "Hips").x, 8 * state->character->size);
    ck_assert_float_lt(
        glms_vec2_distance(project_point(&state->draw_list.projection, place_of(state, "Hips")),
                           start),
        1);
    editing_close(state);
}

TEST(test_a_loop_that_effects_outlast_travels_on_with_the_camera)
{
    const char *bvh = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
                      "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
                      "End Site\n{\nOFFSET 0 100 0\n}\n}\nMOTION\nFrames: 6\nFrame Time: 0.2\n"
                      "0 0 0 0 0 0\n100 0 0 0 0 0\n200 0 0 0 0 0\n"
                      "300 0 0 0 0 0\n400 0 0 0 0 0\n500 0 0 0 0 0\n";
    const char *recipe = "{'bake': {'loop': 'on'}, 'effects': [{'type': 'spheres', 'count': 1, "
                         "'life': 4}]}";
    editor *state = editing_open((const char *[]){write_scratch("walk.bvh", bvh), "--recipe",
                                                  write_scratch("recipe.json", recipe), NULL});
    playhead_seek(&state->player.head, 2);
    editing_wait(state);
    const float start = place_of(state, "Hips").x;
    const float camera = editor_orbit(state).target.x;
    playhead_seek(&state->player.head, 14);
    editing_wait(state);
    ck_assert_float_eq_tol(place_of(state, "Hips").x / start, 7, 1e-3);
    ck_assert_float_eq_tol((editor_orbit(state).target.x - camera) / start, 6, 1e-2);
    editing_close(state);
}

/* The turns of a tail bone on one frame, without its swing and with it. */
static void read_turns(editor *state, versors turns[2])
{
    const int32_t bone = character_find_bone(state->character, "Tail_1");
    playhead_seek(&state->player.head, 40);
    editing_wait(state);
    memcpy(turns[0].raw, state->player.input[bone].rotation, sizeof turns[0].raw);
    memcpy(turns[1].raw, state->player.shown[bone].rotation, sizeof turns[1].raw);
}

TEST(test_a_baked_file_plays_and_shakes_from_its_original_keys)
{
    versors expected[2];
    versors found[2];
    editor *state = editing_open_dancer("{'chains': [{'root': 'Tail_0'}]}");
    read_turns(state, expected);
    task_export_clips(state, scratch_path("baked.glb"), false);
    editing_wait(state);
    editing_close(state);
    state = editing_open(
        (const char *[]){scratch_path("baked.glb"), "--recipe", scratch_path("recipe.json"), NULL});
    read_turns(state, found);
    ck_assert_float_lt(fabsf(glms_quat_dot(expected[0], expected[1])), 0.999F);
    for (int i = 0; i < 2; i++) {
        ck_assert_float_eq_tol(fabsf(glms_quat_dot(found[i], expected[i])), 1, 1e-6);
    }
    editing_close(state);
}
