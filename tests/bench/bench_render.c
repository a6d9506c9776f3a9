/* bench_render spheres|knot|dancer COUNT HEIGHT plain|full ISA THREADS PICTURE
 * Draws one scene at 16:9. "plain" is the look that llvmpipe's shaders match, and "full" is the
 * default one. For the dancer, COUNT is the samples in a pixel. */
#include "bench.h"
#include "render_scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS = 12 };

#define PLAIN_LOOK                                                                                 \
    "{\"preview\": {\"samples\": 1, \"bloom\": 0, \"background\": [0.03, 0.04, 0.06],"             \
    "\"sky\": {\"color\": [1, 1, 1], \"intensity\": 0.5, \"rim\": 0, \"occlusion\": 0},"           \
    "\"sun\": {\"color\": [1, 1, 1], \"intensity\": 1, \"direction\": [-2, 6, 3], \"shadows\": "   \
    "%s},"                                                                                         \
    "\"ground\": {\"color\": [0.2, 0.2, 0.2], \"grid\": 0, \"visible\": %s}}}"

typedef struct drawing {
    fln_renderer *renderer;
    fln_preview *preview;
    fln_scene scene;
    fln_image image;
} drawing;

static void draw(void *data)
{
    const drawing *work = data;
    const fln_shot shot = {sizeof shot, 0, 1};
    bench_require(
        work->preview
            ? api.preview->draw(work->preview, &shot, &work->image, NULL, &bench_error)
            : api.render->draw(work->renderer, &work->scene, &work->image, NULL, &bench_error));
}

static fln_asset *knot_asset(fln_context *context, const knot *shape)
{
    const char *names[KNOT_JOINTS];
    int32_t parents[KNOT_JOINTS];
    for (int bone = 0; bone < KNOT_JOINTS; bone++) {
        names[bone] = "joint";
        parents[bone] = FLN_NONE;
    }
    const fln_rig_desc bones = {sizeof bones, KNOT_JOINTS, "knot", names, parents, shape->pose};
    fln_rig *rig = NULL;
    bench_require(api.rig->create(context, &bones, &rig, &bench_error));
    const fln_texture texture = {sizeof texture, KNOT_TEXTURE_SIDE, KNOT_TEXTURE_SIDE,
                                 .bytes = shape->texels,
                                 .byte_count = 4ULL * KNOT_TEXTURE_SIDE * KNOT_TEXTURE_SIDE};
    const fln_material material = {sizeof material, .color = {1, 1, 1, 1}, .roughness = 0.5F,
                                   .emission_texture = FLN_NONE};
    const fln_asset_desc desc = {
        sizeof desc,         1, 1, 1, .rig = rig, .meshes = &shape->mesh, .materials = &material,
        .textures = &texture};
    fln_asset *asset = NULL;
    bench_require(api.asset->create(&desc, &asset, &bench_error));
    return asset;
}

static const fln_recipe *plain_look(fln_context *context, bool has_ground)
{
    char text[512];
    const char *choice = has_ground ? "true" : "false";
    const int size = snprintf(text, sizeof text, PLAIN_LOOK, choice, choice);
    fln_recipe *recipe = NULL;
    bench_require(api.recipe->parse(context, text, (uint64_t)size, NULL, &recipe, &bench_error));
    return recipe;
}

static void preview_dancer(fln_context *context, drawing *work)
{
    fln_asset *asset = NULL;
    fln_asset_desc contents = {.size = sizeof contents};
    bench_require(api.asset->load(context, SOURCE_FOLDER "/fixtures/dancer.glb", NULL, NULL, &asset,
                                  &bench_error));
    bench_require(api.asset->describe(asset, &contents, &bench_error));
    bench_require(api.render->create(context, asset, &work->renderer, &bench_error));
    const fln_preview_desc desc = {.size = sizeof desc, .clip = contents.clips[0]};
    bench_require(api.preview->create(work->renderer, &desc, NULL, &work->preview, &bench_error));
}

int main(int count, char **words)
{
    if (count != 8) {
        return EXIT_FAILURE;
    }
    const uint32_t items = (uint32_t)atol(words[2]);
    const uint32_t height = (uint32_t)atol(words[3]);
    const uint32_t width = height * 16 / 9;
    const bool is_knot = strcmp(words[1], "knot") == 0;
    fln_context *context = bench_context(words[5], (uint32_t)atol(words[6]));
    const size_t size = (size_t)width * height * 4;
    const fln_plane plane = {sizeof plane, 0, "color", malloc(size), size};
    const fln_camera camera = {sizeof camera,
                               {0, SCENE_EYE_HEIGHT, SCENE_EYE_DISTANCE},
                               {0, SCENE_EYE_HEIGHT, 0},
                               .fov = SCENE_FOV};
    drawing work = {
        .scene = {.size = sizeof work.scene,
                  .camera = &camera,
                  .recipe = strcmp(words[4], "plain") == 0 ? plain_look(context, is_knot) : NULL},
        .image = {sizeof work.image, width, height, 0, &plane, 1}};
    fln_instances spheres;
    if (strcmp(words[1], "dancer") == 0) {
        work.image.samples = items;
        preview_dancer(context, &work);
    } else if (is_knot) {
        const knot shape = scene_knot(items);
        bench_require(
            api.render->create(context, knot_asset(context, &shape), &work.renderer, &bench_error));
    } else {
        spheres = scene_spheres(items);
        work.scene.instances = &spheres;
        work.scene.instances_count = 1;
        work.scene.ground = -1;
        bench_require(api.render->create(context, NULL, &work.renderer, &bench_error));
    }
    const timing best = bench_time(draw, &work, items > 200000 ? RUNS / 4 : RUNS);
    scene_report(best.cpu, best.wall, plane.pixels, size, words[7]);
    return EXIT_SUCCESS;
}
