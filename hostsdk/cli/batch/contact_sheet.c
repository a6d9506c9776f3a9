#include "cli/batch/contact_sheet.h"

#include "media/media.h"

/* A plain look: the default one would take longer than the bake. */
static bool prepare(session *run, contact_sheet *self, const fln_asset *asset,
                    const fln_recipe *recipe)
{
    if (!self->recipe && run->api->recipe->edit(recipe, "/preview/sheet_frames", "6", &self->recipe,
                                                &run->error) == FLN_OK) {
        self->recipe = session_edit(run, self->recipe, "/preview/sun/shadows", "false");
    }
    return self->recipe &&
           (self->renderer ||
            run->api->render->create(run->context, asset, &self->renderer, &run->error) == FLN_OK);
}

static bool draw(session *run, const contact_sheet *self, const fln_baked *baked, uint8_t *pixels)
{
    const fln_api *api = run->api;
    const fln_clip *clip = api->bake->clip(baked);
    const fln_preview_desc desc = {
        .size = sizeof desc, .clip = clip, .recipe = self->recipe, .baked = baked};
    const fln_shot shot = {.size = sizeof shot,
                           .flags = FLN_SHOT_SHEET | FLN_SHOT_NO_EFFECTS | FLN_SHOT_CLIPPING};
    const fln_plane plane = {.size = sizeof plane,
                             .name = "color",
                             .pixels = pixels,
                             .byte_count = (uint64_t)SHEET_WIDTH * SHEET_HEIGHT * 4};
    const fln_image image = {.size = sizeof image,
                             .width = SHEET_WIDTH,
                             .height = SHEET_HEIGHT,
                             .samples = 1,
                             .planes = &plane,
                             .plane_count = 1};
    fln_preview *preview = NULL;
    const bool drawn =
        api->preview->create(self->renderer, &desc, &run->progress, &preview, &run->error) ==
            FLN_OK &&
        api->preview->draw(preview, &shot, &image, &run->progress, &run->error) == FLN_OK;
    api->preview->release(preview);
    return drawn;
}

bool contact_sheet_write(session *run, contact_sheet *self, const fln_asset *asset,
                         const fln_recipe *recipe, const fln_baked *baked, const char *path)
{
    g_autofree uint8_t *pixels = g_malloc0_n((size_t)SHEET_WIDTH * SHEET_HEIGHT, 4);
    const media_host host = {run->api->context, run->context};
    return prepare(run, self, asset, recipe) && draw(run, self, baked, pixels) &&
           media_write_png(&host, path, SHEET_WIDTH, SHEET_HEIGHT, pixels, &run->error);
}
