#include "render/scenes.h"

#define HAIR "\"chains\": [{\"root\": \"Hair_L_0\", \"gravity\": [0, -9.81, 0]}]"
#define PARTY                                                                                      \
    "{" HAIR ", \"preview\": {\"lights\": [{\"position\": [1, 1, 1]}]}, \"effects\": ["            \
    "{\"type\": \"confetti\", \"count\": 400, \"position\": [0, 1.5, 0], \"speed\": 2},"           \
    "{\"type\": \"spheres\", \"count\": 400, \"position\": [0, 1, 0], \"speed\": 1, \"size\": "    \
    "0.06, \"gravity\": [0, 0, 0]},"                                                               \
    "{\"type\": \"dissolve\", \"count\": 2000, \"emission\": 4, \"field\": {\"type\": "            \
    "\"noise\"}}]}"

#define SPLASH                                                                                     \
    "{\"preview\": {\"background\": \"#20304080\", \"shutter\": 180, \"shutter_samples\": 2},"     \
    "\"effects\": [{\"type\": \"spheres\", \"look\": \"liquid\", \"count\": 300, \"speed\": 0.4,"  \
    "\"position\": [0, 1, 0], \"size\": 0.06, \"gravity\": [0, 0, 0]},"                            \
    "{\"type\": \"dissolve\", \"look\": \"streak\", \"count\": 2000, \"emission\": 4}]}"

static fln_preview *open_preview(fln_context *context, const fln_asset *asset, const char *clip,
                                 const char *recipe)
{
    const fln_preview_desc desc = {sizeof desc, 0, clip ? clip_named(asset, clip) : NULL,
                                   new_recipe(recipe)};
    fln_preview *preview = NULL;
    ASSERT_OK(
        api.preview->create(new_renderer(context, asset), &desc, NULL, &preview, &test_error));
    return preview;
}

static void shoot(fln_preview *preview, fln_shot shot, const picture *into)
{
    shot.size = sizeof shot;
    ASSERT_OK(api.preview->draw(preview, &shot, &into->image, NULL, &test_error));
}

typedef struct outline {
    uint32_t least[2], most[2];
} outline;

static void grow_outline(const picture *shot, outline *box)
{
    for (uint32_t pixel = 0; pixel < shot->width * shot->height; pixel++) {
        const uint32_t place[] = {pixel % shot->width, pixel / shot->width};
        for (int axis = 0; shot->id[pixel] >= FLN_ID_FIRST && axis < 2; axis++) {
            box->least[axis] = place[axis] < box->least[axis] ? place[axis] : box->least[axis];
            box->most[axis] = place[axis] > box->most[axis] ? place[axis] : box->most[axis];
        }
    }
}

TEST_EACH(test_pixels_are_the_same_for_every_isa_and_thread_count, 2)
{
    const fln_asset *dancer = load_dancer(test_context);
    const picture first = new_picture(237, 141);
    const picture other = new_picture(237, 141);
    for (uint32_t index = 0; test_isas()[index]; index++) {
        fln_context *context = test_context_with(test_isas()[index], 1 + index);
        fln_preview *preview = open_preview(context, dancer, "Dance", _i ? SPLASH : PARTY);
        shoot(preview, (fln_shot){.flags = FLN_SHOT_DEBUG, .time = 0.8}, index ? &other : &first);
        ck_assert_msg(index == 0 || pictures_match(&first, &other), "%s differs",
                      test_isas()[index]);
        api.preview->release(preview);
        api.context->release(context);
    }
}

TEST_EACH(test_picture_does_not_depend_on_what_was_drawn_before, 2)
{
    fln_preview *preview =
        open_preview(test_context, load_dancer(test_context), "Dance", _i ? SPLASH : PARTY);
    const picture first = new_picture(100, 70);
    const picture again = new_picture(100, 70);
    const picture large = new_picture(300, 200);
    shoot(preview, (fln_shot){.time = 0.7}, &first);
    shoot(preview, (fln_shot){.time = 1.5}, &large);
    shoot(preview, (fln_shot){.time = 0.7}, &again);
    ck_assert(pictures_match(&first, &again));
    api.preview->release(preview);
}

TEST_EACH(test_default_camera_holds_the_whole_clip_and_little_more, 3)
{
    static const char *const recipes[] = {"{" HAIR "}", "{" HAIR "}",
                                          "{\"preview\": {\"camera\": {\"turntable\": 1}}}"};
    fln_preview *preview = open_preview(test_context, load_dancer(test_context),
                                        _i == 1 ? "Spin" : "Jump", recipes[_i]);
    fln_preview_info info = {.size = sizeof info};
    ASSERT_OK(api.preview->describe(preview, &info, &test_error));
    picture shot = new_picture(_i == 1 ? 150 : 240, _i == 1 ? 200 : 150);
    shot.image.samples = 1;
    outline box = {{UINT32_MAX, UINT32_MAX}};
    for (int step = 0; step <= 90; step++) {
        shoot(preview,
              (fln_shot){.flags = step % 2 * FLN_SHOT_INPUT, .time = info.duration * step / 90},
              &shot);
        grow_outline(&shot, &box);
    }
    ck_assert(box.least[0] > 0 && box.least[1] > 0 && box.most[0] < shot.width - 1 &&
              box.most[1] < shot.height - 1);
    const int tight = _i != 1;
    ck_assert_uint_gt(box.most[tight] - box.least[tight], 150 * 3 / 4);
    api.preview->release(preview);
}

TEST_EACH(test_picture_is_the_same_at_any_model_scale, 2)
{
    const fln_mesh square = square_mesh();
    const picture shots[] = {new_picture(96, 64), new_picture(96, 64)};
    for (int index = 0; index < 2; index++) {
        const float scale = index == 0 ? 1 : _i ? 1000 : 0.001F;
        const fln_transform bone = {{0, scale, 0}, {0, 0, 0, 1}, {scale, scale, scale}};
        fln_preview *preview = open_preview(
            test_context, new_asset((fln_asset_desc){.mesh_count = 1, .meshes = &square}, &bone),
            NULL, NULL);
        shoot(preview, (fln_shot){0}, &shots[index]);
        api.preview->release(preview);
    }
    double difference = 0;
    for (int pixel = 0; pixel < 96 * 64; pixel++) {
        difference += fabs((double)shots[0].color[pixel][1] - shots[1].color[pixel][1]);
    }
    ck_assert_uint_gt(count_id(&shots[0], FLN_ID_FIRST), 1500);
    ck_assert_double_lt(difference / (96 * 64), 0.2);
}

TEST(test_comparison_is_the_input_beside_the_simulated_motion)
{
    fln_preview *preview =
        open_preview(test_context, load_dancer(test_context), "Spin", "{" HAIR "}");
    const picture both = new_picture(200, 100);
    const picture sides[] = {new_picture(100, 100), new_picture(100, 100)};
    shoot(preview, (fln_shot){.flags = FLN_SHOT_COMPARE, .time = 0.6}, &both);
    shoot(preview, (fln_shot){.flags = FLN_SHOT_INPUT, .time = 0.6}, &sides[0]);
    shoot(preview, (fln_shot){.time = 0.6}, &sides[1]);
    for (size_t row = 0; row < 200; row++) {
        ck_assert_mem_eq(both.depth + 100 * row, sides[row % 2].depth + row / 2 * 100,
                         100 * sizeof(float));
    }
    ck_assert(!pictures_match(&sides[0], &sides[1]));
    api.preview->release(preview);
}

TEST(test_hosts_pose_and_camera_replace_the_clips)
{
    const fln_mesh square = square_mesh();
    fln_preview *preview = open_preview(test_context, mesh_asset(&square, NULL, NULL), NULL, NULL);
    const fln_camera camera = camera_facing_origin(3, 30);
    fln_transform pose = {{0, 0, -2}, {0, 0, 0, 1}, {1, 1, 1}};
    const picture shot = new_picture(9, 9);
    shoot(preview, (fln_shot){.camera = &camera, .simulated_pose = &pose}, &shot);
    ck_assert_float_eq_tol(shot.depth[40], 5, 1e-5);
    pose.scale[0] = NAN;
    const fln_shot bad = {sizeof bad, .simulated_pose = &pose};
    ASSERT_FAILS(api.preview->draw(preview, &bad, &shot.image, NULL, &test_error),
                 FLN_ERROR_ARGUMENT, "not finite");
    api.preview->release(preview);
}

TEST(test_following_camera_keeps_its_offset_from_the_bone)
{
    const fln_asset *dancer = load_dancer(test_context);
    fln_preview *preview = open_preview(test_context, dancer, "Jump",
                                        "{\"preview\": {\"camera\": {\"follow\": \"Hips\", "
                                        "\"target\": [0, 0, 0], \"position\": [0, 1, 3]}}}");
    fln_asset_desc contents = {.size = sizeof contents};
    ASSERT_OK(api.asset->describe(dancer, &contents, &test_error));
    int32_t hips = 0;
    static fln_transform pose[256];
    static float matrices[256][16];
    ASSERT_OK(api.rig->find_bone(contents.rig, "Hips", &hips, &test_error));
    ASSERT_OK(api.clip->sample(clip_named(dancer, "Jump"), 0.6, pose, &test_error));
    ASSERT_OK(api.rig->matrices(contents.rig, pose, matrices[0], &test_error));
    fln_camera camera = {.size = sizeof camera};
    ASSERT_OK(api.preview->camera(preview, 0.6, 1, &camera, &test_error));
    ck_assert_float_eq_tol(camera.target[1], matrices[hips][13], 1e-5);
    ck_assert_float_eq_tol(camera.position[1], matrices[hips][13] + 1, 1e-5);
    ck_assert_float_eq_tol(camera.position[2], matrices[hips][14] + 3, 1e-5);
    api.preview->release(preview);
}

TEST(test_sweep_takes_the_mesh_and_its_shadow_and_leaves_a_glowing_edge)
{
    const fln_mesh square = square_mesh();
    fln_preview *preview = open_preview(
        test_context, mesh_asset(&square, NULL, NULL), NULL,
        "{\"effects\": [{\"type\": \"dissolve\", \"count\": 0, \"width\": 0.05, \"progress\": [[0, "
        "0], [1, 1]],"
        "\"field\": {\"type\": \"sweep\", \"direction\": [1, 0, 0]}}], \"preview\": {\"bloom\": 0,"
        "\"sky\": {\"occlusion\": 0}, \"sun\": {\"direction\": [0, 1, -1]}}}");
    const fln_camera facing = camera_facing_origin(1, 90);
    const picture shot = new_picture(100, 100);
    shoot(preview, (fln_shot){.time = 0.3, .camera = &facing}, &shot);
    ck_assert_uint_eq(count_id(&shot, FLN_ID_FIRST), 70 * 100);
    ck_assert_float_gt(shot.emission[5030][0], shot.emission[5033][0]);
    ck_assert_float_gt(shot.emission[5034][0], 0);
    ck_assert_float_eq(shot.emission[5035][0], 0);

    const fln_camera overhead = {sizeof overhead, {0, 0, 1}, {0, -1, 1}, .fov = 90};
    const picture bare = new_picture(100, 100);
    shoot(preview, (fln_shot){.time = 0.3, .camera = &overhead}, &shot);
    shoot(preview, (fln_shot){.time = 1, .camera = &overhead}, &bare);
    ck_assert_float_eq(shot.radiance[5020][1], bare.radiance[5020][1]);
    ck_assert_float_lt(shot.radiance[5040][1], 0.6 * bare.radiance[5040][1]);
    api.preview->release(preview);
}

TEST(test_sheet_holds_the_subject_once_for_each_frame)
{
    fln_preview *preview = open_preview(test_context, load_dancer(test_context), "Idle",
                                        "{\"preview\": {\"sheet_frames\": 5}}");
    const picture sheet = new_picture(600, 120);
    shoot(preview, (fln_shot){.flags = FLN_SHOT_SHEET}, &sheet);
    int figures = 0;
    bool was_inside = false;
    for (uint32_t x = 0; x < sheet.width; x++) {
        bool is_inside = false;
        for (uint32_t y = 0; y < sheet.height; y++) {
            is_inside |= sheet.id[y * sheet.width + x] >= FLN_ID_FIRST;
        }
        figures += is_inside && !was_inside;
        was_inside = is_inside;
    }
    ck_assert_int_eq(figures, 5);
    const picture tiny = new_picture(8, 8);
    const fln_shot shot = {sizeof shot, FLN_SHOT_SHEET};
    ASSERT_FAILS(api.preview->draw(preview, &shot, &tiny.image, NULL, &test_error),
                 FLN_ERROR_ARGUMENT, "does not fit");
    api.preview->release(preview);
}

/* Pixels whose hue is that of `ink`, on a picture that is otherwise black. */
static uint32_t count_ink(const picture *shot, const double ink[3])
{
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < shot->width * shot->height; pixel++) {
        const uint8_t *color = shot->color[pixel];
        const double along = color[0] * ink[0] + color[1] * ink[1] + color[2] * ink[2];
        const double strength = hypot(hypot(color[0], color[1]), color[2]);
        count += strength > 90 && along > 0.9995 * strength * hypot(hypot(ink[0], ink[1]), ink[2]);
    }
    return count;
}

TEST(test_debug_view_draws_every_kind_of_thing)
{
    static const double inks[][3] = {{255, 214, 74},  {255, 190, 60}, {70, 215, 255},
                                     {205, 150, 255}, {255, 60, 70},  {255, 120, 200}};
    fln_preview *preview = open_preview(
        test_context, load_dancer(test_context), "Dance",
        "{\"chains\": [{\"root\": \"Hair_L_0\", \"radius\": 0.04, \"limit_angle\": 70}],"
        "\"colliders\": [{\"shape\": \"plane\", \"offset\": [0, 0.9, 0]}], \"preview\": "
        "{\"exposure\": -19}}");
    picture shot = new_picture(720, 720);
    shot.image.plane_count = shot.image.samples = 1;
    shoot(preview, (fln_shot){.flags = FLN_SHOT_DEBUG, .time = 1}, &shot);
    for (size_t kind = 0; kind < sizeof inks / sizeof *inks; kind++) {
        ck_assert_msg(count_ink(&shot, inks[kind]) > 10, "ink %zu is missing", kind);
    }
    api.preview->release(preview);
}
