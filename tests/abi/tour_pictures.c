/* The legs that draw. */
#include "abi/tour.h"

enum { WIDTH = 72, HEIGHT = 40 };

typedef struct canvas {
    uint8_t pixels[HEIGHT][WIDTH][4];
    fln_plane plane;
    fln_image image;
    fln_camera camera;
} canvas;

static const fln_image *spoilable_image(trial *run, canvas *sheet)
{
    sheet->plane = (fln_plane){SIZE(fln_plane), UNLESS(0, 1), NEEDED("color"),
                               NEEDED(sheet->pixels), UNLESS(sizeof sheet->pixels, 100)};
    sheet->image = (fln_image){SIZE(fln_image), INDEX(WIDTH),          UNLESS(HEIGHT, 0),
                               INDEX(1),        NEEDED(&sheet->plane), 1};
    return NEEDED(&sheet->image);
}

static const fln_camera *spoilable_camera(trial *run, canvas *sheet)
{
    sheet->camera = (fln_camera){SIZE(fln_camera), {0, 1, FLOAT(3)}, {0, FLOAT(1), 0},
                                 {0, FLOAT(1), 0}, FLOAT(40),        FLOAT(0)};
    return &sheet->camera;
}

static fln_renderer *make_renderer(trial *run, const test_scene *scene)
{
    fln_renderer *renderer = NULL;
    TRY(run->api->render->create(NEEDED(scene->context), scene->asset, RESULT(&renderer),
                                 run->error));
    return renderer;
}

static fln_status try_scene(trial *run, const test_scene *scene, fln_renderer *renderer,
                            canvas *sheet)
{
    static const float place[3] = {0.5F, 1, 0};
    static const float size = 0.3F;
    fln_transform pose[BONE_COUNT];
    run->api->clip->sample(scene->clip, 0.1, pose, NULL);
    const fln_instances piece = {
        SIZE(fln_instances), INDEX(FLN_INSTANCE_QUAD), 1, FLOAT(0.5), NEEDED(place), NEEDED(&size)};
    const fln_debug_shape bone = {SIZE(fln_debug_shape), FLN_DEBUG_BONE, .end = {0, 1, 0}};
    const fln_scene drawn = {.size = SIZE(fln_scene),
                             .instances_count = 1,
                             .instances = NEEDED(&piece),
                             .camera = NEEDED(spoilable_camera(run, sheet)),
                             .recipe = scene->recipe,
                             .clip = scene->clip,
                             .pose = FLOATS(pose),
                             .time = NUMBER(0.1),
                             .shapes = NEEDED(&bone),
                             .shape_count = 1,
                             .ground = FLOAT(0)};
    return run->api->render->draw(NEEDED(renderer), NEEDED(&drawn), spoilable_image(run, sheet),
                                  &run->progress, run->error);
}

void tour_render(trial *run, const test_scene *scene)
{
    canvas sheet;
    fln_renderer *renderer = make_renderer(run, scene);
    TRY_KEEPING_ROOM(try_scene(run, scene, renderer, &sheet));
    trial_note(run, sheet.pixels, sizeof sheet.pixels);
    run->api->render->release(renderer);
}

void tour_preview(trial *run, const test_scene *scene)
{
    const fln_preview_api *calls = run->api->preview;
    fln_renderer *renderer = make_renderer(run, scene);
    fln_preview *preview = NULL;
    fln_transform pose[BONE_COUNT];
    canvas sheet;
    TRY_KEEPING_ROOM(
        calls->create(NEEDED(renderer),
                      NEEDED((&(fln_preview_desc){SIZE(fln_preview_desc), INDEX(0), scene->clip,
                                                  scene->recipe, NULL, NUMBER(0.4)})),
                      &run->progress, RESULT(&preview), run->error));
    run->api->render->release(renderer);
    TRY(calls->describe(NEEDED(preview), NEEDED(&(fln_preview_info){SIZE(fln_preview_info)}),
                        run->error));
    TRY(calls->camera(NEEDED(preview), NUMBER(0.1), NUMBER(1.5),
                      NEEDED(&(fln_camera){SIZE(fln_camera)}), run->error));
    TRY(calls->seek(NEEDED(preview), NUMBER(0.1), &run->progress, run->error));
    TRY(run->api->clip->sample(scene->clip, 0.1, pose, run->error));
    TRY_KEEPING_ROOM(calls->draw(
        NEEDED(preview),
        NEEDED((&(fln_shot){SIZE(fln_shot), INDEX(FLN_SHOT_DEBUG | FLN_SHOT_COMPARE), NUMBER(0.2),
                            spoilable_camera(run, &sheet), FLOATS(pose), FLOATS(pose)})),
        spoilable_image(run, &sheet), &run->progress, run->error));
    trial_note(run, sheet.pixels, sizeof sheet.pixels);
    calls->release(preview);
}
