/* The legs that read and make characters and recipes. */
#include "abi/tour.h"

#include <stdio.h>
#include <string.h>

static void tour_file_calls(trial *run, const test_scene *scene)
{
    static const char path[] = SOURCE_FOLDER "/fixtures/dancer.glb";
    const fln_files_api *files = run->api->files;
    fln_blob *blob = NULL;
    fln_file listed[] = {{sizeof *listed, FLN_FILE_MISSING, SOURCE_FOLDER "/fixtures/none.png"},
                         {sizeof *listed}};
    int32_t changed = 0;
    uint32_t kinds = 1;
    char pattern[MAX_OUTPUT_PATH];
    snprintf(pattern, sizeof pattern, "%s/later_##.ply", run->folder);
    TRY(files->read(NEEDED(scene->context), NEEDED(path), RESULT(&blob), run->error));
    trial_note_blob(run, blob);
    TRY(files->describe(NEEDED(scene->context), NEEDED(path), NEEDED(&listed[1]), run->error));
    trial_note(run, listed[1].hash, sizeof listed[1].hash);
    TRY(files->find_changed(NEEDED(scene->context), NEEDED(listed), 2, NEEDED(&changed),
                            run->error));
    ck_assert_int_eq(changed, FLN_NONE);
    TRY(files->identify(NEEDED(scene->context), NEEDED(path), NEEDED(&kinds), run->error));
    ck_assert_uint_eq(kinds, 0);
    TRY(files->frame_path(NEEDED(scene->context), NEEDED(UNLESS("a##.ply", "a.ply")), 7,
                          RESULT(&blob), run->error));
    trial_note_blob(run, blob);
    TRY(files->remove_later_frames(NEEDED(scene->context), NEEDED(pattern), UNLESS(1, 0),
                                   FLN_OUTPUT_PARTICLES, run->error));
}

void tour_context(trial *run, const test_scene *scene)
{
    const fln_context_api *contexts = run->api->context;
    uint64_t calls = 0;
    double seconds = 0;
    TRY(contexts->timer_read(NEEDED(scene->context), NEEDED(contexts->timer_name(0)),
                             NEEDED(&calls), NEEDED(&seconds), run->error));
    contexts->timers_reset(scene->context);
    TRY(contexts->write_file(NEEDED(scene->context), OUTPUT("note.txt"), NEEDED("new"), 3,
                             run->error));
    tour_file_calls(run, scene);
}

void tour_model(trial *run, const test_scene *scene)
{
    const fln_api *calls = run->api;
    int32_t index = 0;
    fln_transform pose[BONE_COUNT];
    float matrices[BONE_COUNT][16];
    float vertices[2][VERTEX_COUNT * 3];
    TRY(calls->rig->describe(NEEDED(scene->rig), NEEDED(&(fln_rig_desc){SIZE(fln_rig_desc)}),
                             run->error));
    TRY(calls->clip->describe(NEEDED(scene->clip), NEEDED(&(fln_clip_desc){SIZE(fln_clip_desc)}),
                              run->error));
    TRY(calls->asset->describe(NEEDED(scene->asset),
                               NEEDED(&(fln_asset_desc){SIZE(fln_asset_desc)}), run->error));
    TRY(calls->rig->find_bone(NEEDED(scene->rig), NEEDED("Hips/Tail_0"), NEEDED(&index),
                              run->error));
    ck_assert_int_eq(index, 2);
    TRY(calls->asset->find_clip(NEEDED(scene->asset), NEEDED("Sway"), NEEDED(&index), run->error));
    ck_assert_int_eq(index, 0);
    TRY(calls->clip->sample(NEEDED(scene->clip), NUMBER(0.13), NEEDED(pose), run->error));
    TRY(calls->rig->matrices(NEEDED(scene->rig), NEEDED(FLOATS(pose)), NEEDED(matrices[0]),
                             run->error));
    /* The hips move by (0.2, 0.1, 0) in 0.2 s, from a height of 1. */
    ck_assert_float_eq_tol(matrices[1][12], 0.13F, 1e-6F);
    ck_assert_float_eq_tol(matrices[1][13], 1.065F, 1e-6F);
    TRY(calls->asset->deform(NEEDED(scene->asset), INDEX(0), scene->clip, NUMBER(0.13),
                             NEEDED(vertices[0]), vertices[1], run->error));
    trial_note(run, matrices, sizeof matrices);
    trial_note(run, vertices, sizeof vertices);
}

void tour_recipe(trial *run, const test_scene *scene)
{
    static const char loose[] = "[0.1, 0.7, 1e-320, /* a comment */]";
    const fln_recipe_api *recipes = run->api->recipe;
    fln_recipe *made[3];
    fln_blob *texts[4];
    TRY(recipes->load(NEEDED(scene->context), NEEDED(SOURCE_FOLDER "/fixtures/effects/curl.json"),
                      RESULT(&made[0]), run->error));
    TRY(recipes->edit(NEEDED(scene->recipe), NEEDED("/chains/*/damping"), "0.3", RESULT(&made[1]),
                      run->error));
    TRY(recipes->for_clip(NEEDED(made[1]), NEEDED("Sway"), RESULT(&made[2]), run->error));
    TRY(recipes->to_json(NEEDED(made[2]), RESULT(&texts[0]), run->error));
    TRY(recipes->get(NEEDED(made[2]), NEEDED("/chains/1"), RESULT(&texts[1]), run->error));
    TRY(recipes->schema(NEEDED(scene->context), RESULT(&texts[2]), run->error));
    TRY(recipes->clean_json(NEEDED(scene->context), NEEDED(loose), strlen(loose), NULL,
                            RESULT(&texts[3]), run->error));
    for (int i = 0; i < 4; i++) {
        trial_note_blob(run, texts[i]);
    }
    for (int i = 0; i < 3; i++) {
        recipes->release(made[i]);
    }
}

static void tour_bone_map(trial *run, const test_scene *scene)
{
    static const char map[] = "{\"character\": {\"hips\": \"#0\"}, \"clip\": [{\"hips\": \"#0\"}], "
                              "\"bones\": {\"#1\": \"#1\"}, \"follow\": {\"#2\": \"#0\"}}";
    const fln_asset *const sources[] = {scene->asset};
    fln_retarget_desc desc = {.size = sizeof desc,
                              .root_motion = FLN_ROOT_MOTION_STRIP,
                              .bone_map_size = sizeof map - 1,
                              .bone_map = map};
    fln_blob *text = NULL;
    fln_clip *clip = NULL;
    TRY(run->api->bone_map->find(scene->asset, NEEDED(sources), 1, &desc, RESULT(&text),
                                 run->error));
    trial_note_blob(run, text);
    TRY(run->api->setup->retarget(scene->asset, 0, scene->asset, &desc, &run->progress,
                                  RESULT(&clip), NULL, run->error));
    run->api->clip->release(clip);
}

void tour_setup(trial *run, const test_scene *scene)
{
    const fln_setup_api *setups = run->api->setup;
    fln_recipe *recipe = NULL;
    fln_clip *clip = NULL;
    fln_blob *text = NULL;
    fln_transform pose[BONE_COUNT];
    TRY(setups->make_recipe(NEEDED(scene->asset), &(fln_setup_desc){SIZE(fln_setup_desc), INDEX(0)},
                            &run->progress, RESULT(&recipe), trial_result(run, &text), run->error));
    trial_note_blob(run, text);
    TRY(run->api->recipe->to_json(recipe, &text, run->error));
    trial_note_blob(run, text);
    const char *const roots[] = {"#1"};
    fln_recipe *added = NULL;
    const char base[] = "{\"colliders\": [{\"shape\": \"plane\"}]}";
    run->api->recipe->release(recipe);
    recipe = NULL;
    TRY(run->api->recipe->parse(scene->context, base, strlen(base), NULL, &recipe, run->error));
    TRY(setups->make_recipe(scene->asset,
                            &(fln_setup_desc){sizeof(fln_setup_desc), 0, 1, NEEDED(roots), recipe},
                            &run->progress, RESULT(&added), NULL, run->error));
    run->api->recipe->release(added);
    TRY(setups->retarget(NEEDED(scene->asset), INDEX(0), NEEDED(scene->asset),
                         &(fln_retarget_desc){SIZE(fln_retarget_desc), INDEX(0), "Copy"},
                         &run->progress, RESULT(&clip), trial_result(run, &text), run->error));
    trial_note_blob(run, text);
    TRY(run->api->clip->sample(clip, 0.13, pose, run->error));
    trial_note(run, pose, sizeof pose);
    run->api->clip->release(clip);
    run->api->recipe->release(recipe);
    tour_bone_map(run, scene);
}
