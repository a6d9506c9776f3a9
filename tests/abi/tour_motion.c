/* The legs that swing bones: live, baked, and from file to file. */
#include "abi/tour.h"

#include <math.h>
#include <stdio.h>

static void step_solvers(trial *run, const test_scene *scene, fln_solver *const solvers[2])
{
    const fln_solver_api *calls = run->api->solver;
    fln_transform poses[2][BONE_COUNT];
    TRY(run->api->clip->sample(scene->clip, 0.1, poses[0], run->error));
    TRY(run->api->clip->sample(scene->clip, 0.2, poses[1], run->error));
    TRY(calls->settle(NEEDED(solvers[0]), spoilable_frame(run), NEEDED(FLOATS(poses[0])),
                      run->error));
    TRY(calls->step(NEEDED(solvers[0]), spoilable_frame(run), NEEDED(FLOATS(poses[1])),
                    run->error));
    calls->teleport(solvers[0]);
    TRY(run->api->timing->set_time(NEEDED(solvers[0]), UNLESS(0.5, NAN), run->error));
    const fln_frame plain = {sizeof plain, .elapsed = 0.03, .weight = 1};
    TRY(calls->step_many(
        NEEDED(((fln_solver *[]){NEEDED(solvers[0]), NEEDED(UNLESS(solvers[1], solvers[0]))})),
        NEEDED(((fln_frame[]){plain, {sizeof plain, .elapsed = NUMBER(0.05), .weight = 1}})),
        NEEDED(((fln_transform *[]){NEEDED(poses[0]), NEEDED(FLOATS(poses[1]))})), 2, run->error));
    trial_note(run, poses, sizeof poses);

    const fln_debug_shape *shapes = NULL;
    uint32_t count = 0;
    TRY_KEEPING_ROOM(calls->debug_shapes(NEEDED(solvers[0]), NEEDED(FLOATS(poses[1])),
                                         NEEDED(FLOATS(poses[0])), RESULT(&shapes), NEEDED(&count),
                                         run->error));
    trial_note(run, shapes, count * sizeof *shapes);
}

void tour_solver(trial *run, const test_scene *scene)
{
    const fln_solver_api *calls = run->api->solver;
    const fln_context_api *contexts = run->api->context;
    fln_solver *solvers[2];
    fln_blob *state = NULL;
    for (int i = 0; i < 2; i++) {
        TRY(calls->create(NEEDED(scene->rig), NEEDED(scene->recipe), RESULT(&solvers[i]),
                          run->error));
    }
    step_solvers(run, scene, solvers);
    fln_recipe *own = NULL;
    TRY(run->api->timing->recipe_for_clip(NEEDED(scene->recipe), NEEDED(scene->clip), RESULT(&own),
                                          run->error));
    TRY(calls->apply_recipe(NEEDED(solvers[0]), NEEDED(own), run->error));
    run->api->recipe->release(own);
    TRY(calls->save_state(NEEDED(solvers[0]), RESULT(&state), run->error));
    calls->reset(solvers[1]);
    const uint64_t size = contexts->blob_size(state);
    TRY(calls->load_state(NEEDED(solvers[1]), NEEDED(contexts->blob_data(state)),
                          UNLESS(size, size - 1), run->error));
    trial_note_blob(run, state);
    step_solvers(run, scene, solvers);
    calls->release(solvers[0]);
    calls->release(solvers[1]);
}

static void play_back(trial *run, const fln_baked *baked, const fln_clip *clip)
{
    const fln_playback_api *playbacks = run->api->playback;
    fln_playback_info info = {SIZE(fln_playback_info)};
    fln_transform pose[64];
    fln_clip *accompanied = NULL;
    TRY(playbacks->describe(NEEDED(baked), NEEDED(&info), run->error));
    TRY(playbacks->sample(NEEDED(baked), INDEX(FLN_PLAYBACK_INPUT), UNLESS(2.5, NAN),
                          NEEDED(&pose[0]), run->error));
    trial_note(run, &info.duration, sizeof info.duration);
    trial_note(run, pose, sizeof *pose);
    TRY(playbacks->bring_along(NEEDED(clip), NEEDED((const fln_clip *[]){NEEDED(clip)}), 1,
                               RESULT(&accompanied), run->error));
    run->api->clip->release(accompanied);
}

static void bake_into(trial *run, const fln_asset *asset, const fln_recipe *recipe,
                      const char *name)
{
    const fln_bake_api *bakes = run->api->bake;
    fln_asset_desc parts = {sizeof parts};
    fln_baked *baked[1];
    fln_blob *report = NULL;
    TRY(run->api->asset->describe(asset, &parts, run->error));
    TRY(bakes->check_output(NEEDED(asset), NEEDED((const fln_clip *[]){NEEDED(parts.clips[0])}), 1,
                            NEEDED(name), run->error));
    TRY_KEEPING_ROOM(
        bakes->bake(NEEDED((const fln_clip *[]){NEEDED(parts.clips[0])}), 1, NEEDED(recipe),
                    &(fln_bake_desc){SIZE(fln_bake_desc), INDEX(FLN_BAKE_REPORT), asset},
                    &run->progress, RESULT(baked), run->error));
    TRY(bakes->report(NEEDED((const fln_baked *[]){NEEDED(baked[0])}), UNLESS(1, 0),
                      RESULT(&report), run->error));
    trial_note_blob(run, report);
    TRY(bakes->write(NEEDED(asset), NEEDED((const fln_baked *[]){NEEDED(baked[0])}), 1,
                     OUTPUT(name), &run->progress, run->error));
    play_back(run, baked[0], parts.clips[0]);
    bakes->release(baked[0]);
}

void tour_bake(trial *run, const test_scene *scene)
{
    bake_into(run, scene->asset, scene->recipe, "figure.gltf");
}

/* The recipe is the clip's own, so the fit ends after one trial. tests/setup fails later ones. */
void tour_fit(trial *run, const test_scene *scene)
{
    static const char text[] = "{\"chains\": [{\"root\": \"Tail_0\"}]}";
    const fln_clip *const source = scene->clip;
    fln_recipe *recipe = NULL;
    fln_recipe *fitted = NULL;
    fln_baked *baked = NULL;
    fln_blob *report = NULL;
    run->api->recipe->parse(scene->context, text, strlen(text), NULL, &recipe, NULL);
    run->api->bake->bake(&source, 1, recipe, NULL, NULL, &baked, NULL);
    const fln_clip *swung = run->api->bake->clip(baked);
    TRY(run->api->fit->fit(NEEDED((const fln_clip *[]){NEEDED(swung)}), UNLESS(1, 0),
                           NEEDED(recipe),
                           &(fln_bake_desc){SIZE(fln_bake_desc), INDEX(FLN_BAKE_DRAFT)},
                           &run->progress, RESULT(&fitted), &report, run->error));
    trial_note_blob(run, report);
    run->api->recipe->release(fitted);
    run->api->bake->release(baked);
    run->api->recipe->release(recipe);
}

static void patch_file(trial *run, const test_scene *scene, const char *path, const char *root,
                       const char *output)
{
    fln_asset *asset = NULL;
    fln_recipe *recipe = NULL;
    char text[64];
    snprintf(text, sizeof text, "{\"chains\": [{\"root\": \"%s\"}]}", root);
    TRY(run->api->recipe->parse(scene->context, text, strlen(text), NULL, &recipe, run->error));
    TRY(run->api->asset->load(NEEDED(scene->context), NEEDED(path),
                              &(fln_load_desc){SIZE(fln_load_desc), 1,
                                               NEEDED((const char *[]){NEEDED(run->folder)}),
                                               UNLESS(0, NAN)},
                              &run->progress, RESULT(&asset), run->error));
    bake_into(run, asset, recipe, output);
    run->api->asset->release(asset);
    run->api->recipe->release(recipe);
}

void tour_files(trial *run, const test_scene *scene)
{
    char path[MAX_OUTPUT_PATH];
    snprintf(path, sizeof path, "%s/figure.glb", run->folder);
    bake_into(run, scene->asset, scene->recipe, "figure.glb");
    patch_file(run, scene, path, "Tail_1", "patched.glb");
    patch_file(run, scene, SOURCE_FOLDER "/tests/fuzz/inputs/fbx/takes.fbx", "Tail", "patched.fbx");
}
