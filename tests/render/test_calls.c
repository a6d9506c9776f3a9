/* Invalid input from a host, and the renderer's guarantees. */
#include "render/scenes.h"
#include "support/faults.h"

#include <stdlib.h>

static const fln_camera camera = {sizeof(fln_camera), {0, 0, 3}, .fov = 60};
static const fln_scene scene = {.size = sizeof scene, .camera = &camera, .ground = -1};

static fln_status try_draw(fln_scene tried, fln_image image)
{
    return api.render->draw(new_renderer(test_context, NULL), &tried, &image, NULL, &test_error);
}

TEST(test_zero_and_enormous_sizes_are_refused)
{
    fln_image image = new_picture(4, 4).image;
    image.width = 0;
    ASSERT_FAILS(try_draw(scene, image), FLN_ERROR_ARGUMENT, "0x4");
    image.width = UINT32_MAX;
    ASSERT_FAILS(try_draw(scene, image), FLN_ERROR_LIMIT, "1 to 8192");
    image.width = 5;
    ASSERT_FAILS(try_draw(scene, image), FLN_ERROR_ARGUMENT, "too small");
}

TEST(test_unknown_plane_suggests_the_nearest)
{
    const picture shot = new_picture(4, 4);
    shot.planes[0].name = "colour";
    ASSERT_FAILS(try_draw(scene, shot.image), FLN_ERROR_NOT_FOUND, "did you mean \"color\"");
}

TEST(test_bad_scenes_are_refused)
{
    const fln_image image = new_picture(4, 4).image;
    fln_scene bad = scene;
    bad.camera = NULL;
    ASSERT_FAILS(try_draw(bad, image), FLN_ERROR_ARGUMENT, "fln_camera");
    bad.camera = &(fln_camera){sizeof camera, {NAN, 0, 0}, .fov = 60};
    ASSERT_FAILS(try_draw(bad, image), FLN_ERROR_ARGUMENT, "finite position");
    bad.camera = &(fln_camera){sizeof camera, {0, 0, 1}};
    ASSERT_FAILS(try_draw(bad, image), FLN_ERROR_ARGUMENT, "fov");
    bad = scene;
    bad.instances_count = 1;
    bad.instances = &(fln_instances){sizeof(fln_instances), .count = 3};
    ASSERT_FAILS(try_draw(bad, image), FLN_ERROR_ARGUMENT, "`positions`");
    bad = scene;
    bad.clip = clip_named(load_dancer(test_context), "Run");
    ASSERT_FAILS(try_draw(bad, image), FLN_ERROR_ARGUMENT, "not for the renderer's asset");
}

TEST(test_gaps_between_rows_are_left_alone)
{
    const picture tight = new_picture(21, 5);
    uint8_t padded[5][101];
    memset(padded, 7, sizeof padded);
    const fln_plane plane = {sizeof plane, 101, "color", padded, sizeof padded};
    ASSERT_OK(try_draw(scene, tight.image));
    ASSERT_OK(try_draw(scene, (fln_image){sizeof(fln_image), 21, 5, 0, &plane, 1}));
    for (size_t row = 0; row < 5; row++) {
        ck_assert_mem_eq(padded[row], tight.color[21 * row], 84);
        ck_assert(padded[row][84] == 7 && padded[row][100] == 7);
    }
}

TEST(test_broken_texture_is_a_warning_and_a_plain_colour)
{
    const fln_texture broken = {sizeof broken, .name = "skin.png",
                                .bytes = (const uint8_t *)"\x89PNG\r\n\x1a\nxx", .byte_count = 10};
    fln_material material = plain_material();
    material.texture = 0;
    material.color[1] = 0.25F;
    const fln_mesh square = square_mesh();
    const picture shot = new_picture(9, 9);
    draw_scene(mesh_asset(&square, &material, &broken), scene, NULL, &shot);
    ASSERT_CONTAINS(test_log(), "\"skin.png\"");
    ck_assert_mem_eq(shot.albedo[40], material.color, 3 * sizeof(float));
}

TEST(test_debug_shapes_are_drawn_where_they_project)
{
    const fln_debug_shape shapes[] = {
        {sizeof *shapes, FLN_DEBUG_COLLIDER, .shape = {.rotation = {0, 0, 0, 1}, .radius = 1}},
        {sizeof *shapes, FLN_DEBUG_BONE, .end = {NAN, 1e30F, 0},
         .shape = {.position = {0, 0, 9}, .radius = INFINITY}},
        {sizeof *shapes, 99}};
    const picture shot = new_picture(201, 201);
    draw_scene(NULL, (fln_scene){.camera = &camera, .shapes = shapes, .shape_count = 3},
               SUN_ONLY("", NO_GROUND), &shot);
    const int rim = (int)(100.5 - 100.5 / tan(M_PI / 6) / sqrt(8));
    ck_assert_int_gt(shot.color[rim * 201 + 100][2], 80);
    ck_assert_int_eq(shot.color[(rim - 3) * 201 + 100][2], 0);
    ck_assert_int_eq(shot.color[(rim + 3) * 201 + 100][2], 0);
}

static fln_status preview_twice(test_heap *book, const fln_preview_desc *desc,
                                const fln_asset *asset, const picture *shot)
{
    const fln_context_desc services = heap_services(book, 1);
    const fln_shot moment = {sizeof moment, FLN_SHOT_DEBUG, 0.5};
    fln_context *context = NULL;
    fln_renderer *renderer = NULL;
    fln_preview *preview = NULL;
    fln_status status = api.context->create(&services, &context, NULL);
    status = status ? status : api.render->create(context, asset, &renderer, NULL);
    status = status ? status : api.preview->create(renderer, desc, NULL, &preview, NULL);
    status = status ? status : api.preview->draw(preview, &moment, &shot->image, NULL, NULL);
    if (status == FLN_OK) {
        const long made = book->made;
        ck_assert_int_eq(api.preview->draw(preview, &moment, &shot->image, NULL, NULL), FLN_OK);
        ck_assert_int_eq(book->made, made);
    }
    api.preview->release(preview);
    api.render->release(renderer);
    api.context->release(context);
    return status;
}

TEST(test_any_allocation_may_fail_and_a_second_frame_makes_none)
{
    const fln_mesh square = square_mesh();
    const fln_asset *asset = mesh_asset(&square, NULL, NULL);
    const fln_preview_desc desc = {
        sizeof desc,
        .recipe = new_recipe(
            "{\"effects\": [{\"type\": \"confetti\"}, {\"type\": \"dissolve\", \"count\": 99}]}")};
    const picture shot = new_picture(40, 30);
    fln_status status = FLN_ERROR_MEMORY;
    int allowed = 0;
    for (; status == FLN_ERROR_MEMORY; allowed++) {
        test_heap book = {allowed};
        status = preview_twice(&book, &desc, asset, &shot);
        ck_assert_int_eq(book.held, 0);
    }
    ck_assert_int_eq(status, FLN_OK);
    ck_assert_int_gt(allowed, 15);
}

static float any_magnitude(void)
{
    const double size = pow(10, drand48() < 0.6 ? drand48() * 2 - 1 : drand48() * 70 - 35);
    return (float)(drand48() < 0.5 ? size : -size);
}

/* Under the sanitizers this also shows that no number leads outside an array. */
TEST(test_scenes_of_any_magnitude_give_finite_light_and_the_same_pixels_on_every_isa)
{
    enum { COUNT = 12, SCENES = 200 };
    const fln_mesh square = square_mesh();
    const fln_texture texture = {
        sizeof texture, 2, 1, 0, "half", (uint8_t[]){9, 9, 9, 0, 99, 9, 9, 255}, 8};
    fln_material material = plain_material();
    material.texture = 0;
    material.flags = FLN_MATERIAL_BLEND | FLN_MATERIAL_TWO_SIDED;
    const fln_asset *asset = mesh_asset(&square, &material, &texture);
    fln_context *scalar = test_context_with("scalar", 1);
    fln_renderer *renderers[] = {new_renderer(test_context, asset), new_renderer(scalar, asset)};
    api.context->release(scalar);
    picture shots[] = {new_picture(70, 37), new_picture(70, 37)};
    int drawn = 0;
    srand48(5);
    for (int round = 0; round < SCENES; round++) {
        float n[4 * COUNT];
        for (int index = 0; index < 4 * COUNT; index++) {
            n[index] = any_magnitude();
        }
        const fln_camera eye = {sizeof eye,
                                {n[0], n[1], n[2]},
                                {n[3], 0, 0},
                                .fov = (float)(0.01 * pow(17000, drand48()))};
        const fln_transform pose = {{n[4], 0, 0}, {0.6F, 0, 0, 0.8F}, {n[5], n[6], 1}};
        const fln_instances sets[] = {
            {sizeof *sets, FLN_INSTANCE_SPHERE, COUNT, 0, n + 1, n + 2, NULL, n + 3, n, n + 5},
            {sizeof *sets, FLN_INSTANCE_QUAD, COUNT, 0, n + 4, n + 6, n}};
        const fln_scene wild = {sizeof wild, 2, sets, &eye, .pose = &pose, .ground = n[7]};
        for (int index = 0; index < 2; index++) {
            shots[index].image.samples = 3;
            const fln_status status =
                api.render->draw(renderers[index], &wild, &shots[index].image, NULL, NULL);
            ck_assert_int_le(status, FLN_ERROR_ARGUMENT);
            drawn += index == 0 && status == FLN_OK;
        }
        float sum = 0;
        for (int pixel = 0; pixel < 70 * 37; pixel++) {
            sum += shots[0].radiance[pixel][1];
        }
        ck_assert_msg(isfinite(sum), "scene %d is not finite", round);
        ck_assert_msg(pictures_match(&shots[0], &shots[1]), "scene %d differs", round);
    }
    /* A refused scene leaves the pictures as they were, and so would pass unchecked. */
    ck_assert_int_gt(drawn, SCENES / 2);
}
