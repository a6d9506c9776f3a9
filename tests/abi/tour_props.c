/* The leg with props: the scene's own character is a prop, and a partner. */
#include "abi/tour.h"

#include <stdio.h>

static void move_props(trial *run, const test_scene *scene, const fln_recipe *recipe)
{
    static const fln_transform place = {{0, 0, -0.2F}, {0, 0, 0, 1}, {1, 1, 1}};
    static const float corners[VERTEX_COUNT][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    const fln_props_api *props = run->api->props;
    fln_solver *solver = NULL;
    const fln_asset *asset = NULL;
    fln_transform pose[BONE_COUNT];
    run->api->clip->sample(scene->clip, 0.1, pose, NULL);
    TRY_KEEPING_ROOM(run->api->solver->create(scene->rig, recipe, RESULT(&solver), run->error));
    TRY(run->api->solver->apply_recipe(solver, recipe, run->error));
    TRY(props->accompany(NEEDED(solver), NEEDED(scene->clip), scene->asset, run->error));
    TRY(props->asset(NEEDED(solver), INDEX(0), RESULT(&asset), run->error));
    TRY(props->move(NEEDED(solver), INDEX(0),
                    NEEDED((&(fln_prop_state){SIZE(fln_prop_state), INDEX(0), FLOATS(place),
                                              FLOATS(pose), (const float *[]){FLOATS(corners)}})),
                    run->error));
    TRY(run->api->solver->settle(solver, spoilable_frame(run), pose, run->error));
    TRY(run->api->solver->step(solver, spoilable_frame(run), pose, run->error));
    trial_note(run, pose, sizeof pose);
    run->api->solver->release(solver);
}

static void bake_partner(trial *run, const test_scene *scene, const fln_recipe *recipe)
{
    const fln_props_api *props = run->api->props;
    const fln_clip *const clip = scene->clip;
    const fln_bake_desc desc = {sizeof desc, FLN_BAKE_REPORT, scene->asset};
    fln_baked *baked = NULL;
    fln_blob *blob = NULL;
    fln_partner partner;
    TRY_KEEPING_ROOM(
        run->api->bake->bake(&clip, 1, recipe, &desc, &run->progress, &baked, run->error));
    TRY(props->partner(NEEDED(baked), INDEX(0),
                       NEEDED((partner = (fln_partner){SIZE(fln_partner)}, &partner)), run->error));
    TRY(props->partner_path(NEEDED(baked), INDEX(0), NEEDED("duet.glb"), RESULT(&blob),
                            run->error));
    trial_note_blob(run, blob);
    TRY(run->api->bake->report((const fln_baked *[]){baked}, 1, RESULT(&blob), run->error));
    trial_note_blob(run, blob);
    run->api->bake->release(baked);
}

void tour_props(trial *run, const test_scene *scene)
{
    char path[MAX_OUTPUT_PATH];
    static const char own[] = "{\"chains\": [{\"root\": \"Hair_0\"}]}";
    static const char text[] =
        "{\"chains\": [{\"root\": \"Hair_0\"}], \"bake\": {\"warm_up\": 0, \"loop\": \"off\"},"
        " \"props\": [{\"file\": \"figure\", \"bone\": \"Root\", \"offset\": [0, 0, 0.05]}],"
        " \"partners\": [{\"file\": \"figure\", \"recipe\": \"partner.json\"}]}";
    fln_recipe *recipe = NULL;
    fln_prop *prop = NULL;
    snprintf(path, sizeof path, "%s/partner.json", run->folder);
    run->api->context->write_file(scene->context, path, own, strlen(own), NULL);
    run->api->recipe->parse(scene->context, text, strlen(text), path, &recipe, NULL);
    TRY(run->api->props->provide(NEEDED(scene->asset), NEEDED("figure"), RESULT(&prop),
                                 run->error));
    move_props(run, scene, recipe);
    bake_partner(run, scene, recipe);
    run->api->props->release(prop);
    run->api->recipe->release(recipe);
}
