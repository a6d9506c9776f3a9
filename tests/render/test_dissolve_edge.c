/* The renderer skips the field wherever its bounds allow, which must not change any pixel. */
#include "formats/images/image.h"
#include "model/dissolve.h"
#include "render/scenes.h"

enum { CELLS = 24, POINTS = (CELLS + 1) * (CELLS + 1), SIDE = 200 };

static fln_asset *fine_square(void)
{
    static float positions[POINTS][3];
    static uint32_t indices[CELLS * CELLS][6];
    for (uint32_t point = 0; point < POINTS; point++) {
        const uint32_t x = point % (CELLS + 1);
        const uint32_t y = point / (CELLS + 1);
        positions[point][0] = 2.0F * (float)x / CELLS - 1;
        positions[point][1] = 2.0F * (float)y / CELLS - 1;
        const uint32_t above = point + CELLS + 1;
        if (x < CELLS && y < CELLS) {
            memcpy(indices[y * CELLS + x],
                   (uint32_t[]){point, point + 1, above, above, point + 1, above + 1},
                   sizeof indices[0]);
        }
    }
    const fln_mesh mesh = {sizeof mesh, .vertex_count = POINTS, .triangle_count = 2 * CELLS * CELLS,
                           .positions = positions[0], .indices = indices[0]};
    return mesh_asset(&mesh, NULL, NULL);
}

#define DISSOLVE(field)                                                                            \
    "{\"effects\": [{\"type\": \"dissolve\", \"count\": 0, \"progress\": 0.45, \"field\": " field  \
    "}]}"

TEST_EACH(test_surface_is_gone_exactly_where_the_field_is_below_the_progress, 3)
{
    static const char *const recipes[] = {
        DISSOLVE("{\"type\": \"noise\"}"),
        DISSOLVE("{\"type\": \"noise\", \"scale\": 9, \"octaves\": 1}"),
        DISSOLVE("{\"type\": \"sphere\"}")};
    const fln_asset *asset = fine_square();
    const fln_preview_desc desc = {sizeof desc, .recipe = new_recipe(recipes[_i])};
    const fln_camera camera = camera_facing_origin(1, 90);
    const picture shot = new_picture(SIDE, SIDE);
    fln_preview *preview = NULL;
    ASSERT_OK(
        api.preview->create(new_renderer(test_context, asset), &desc, NULL, &preview, &test_error));
    ASSERT_OK(api.preview->draw(preview, &(fln_shot){sizeof(fln_shot), .camera = &camera},
                                &shot.image, NULL, &test_error));
    api.preview->release(preview);

    SCRATCH_ARENA(memory, test_context);
    const dissolve_field *field =
        dissolve_field_create(&memory, asset, desc.recipe, desc.recipe->settings.effects.items,
                              image_decode, &test_error);
    uint32_t wrong = 0;
    for (uint32_t pixel = 0; pixel < SIDE * SIDE; pixel++) {
        double ray[3];
        pixel_ray(&camera, &shot, pixel, ray);
        const float above =
            dissolve_value(field, (float[]){(float)ray[0], (float)ray[1], 0}, (float[]){0, 0}) -
            0.45F;
        wrong += fabsf(above) > 1e-4F && (shot.id[pixel] == FLN_ID_FIRST) != (above > 0);
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_double_eq_tol(count_id(&shot, FLN_ID_FIRST), SIDE * SIDE * 0.55, SIDE * SIDE * 0.3);
}
