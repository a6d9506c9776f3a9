#include "abi/entry.h"

#include "formats/images/image.h"
#include "render/host_scene.h"

static fln_status create(fln_context *context, const fln_asset *asset, fln_renderer **renderer,
                         fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(renderer);
    REQUIRE(context);
    *renderer = renderer_create(context, asset, image_decode, error);
    return error->code;
}

static void release(fln_renderer *renderer)
{
    object_release(renderer);
}

static fln_status draw(fln_renderer *renderer, const fln_scene *scene, const fln_image *picture,
                       const fln_progress *progress, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(renderer);
    fln_scene own;
    render_target target;
    if (DESCRIPTOR_READ(fln_scene, &own, scene, 0, error) &&
        target_from_image(picture, &target, error)) {
        host_scene_draw(renderer, &own, &target, progress, error);
    }
    return error->code;
}

const fln_render_api render_api = {
    .create = create,
    .release = release,
    .draw = draw,
};
