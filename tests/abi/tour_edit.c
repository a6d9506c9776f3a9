/* The leg that edits and saves a recipe. */
#include "abi/tour.h"

enum { STEP_COUNT = 9, HIPS = 1, TAIL_1 = 3, HAIR_2 = 7 };

void tour_edit(trial *run, const test_scene *scene)
{
    const fln_edit_api *edits = run->api->edit;
    const fln_rig *rig = scene->rig;
    fln_recipe *made[STEP_COUNT];
    fln_blob *text = NULL;
    int32_t chains[BONE_COUNT];
    TRY(edits->change(NEEDED(scene->recipe), rig,
                      NEEDED("{\"/colliders/0/name\": \"ball\", \"/chains/1/root\": \"Hair_1\"}"),
                      RESULT(&made[0]), run->error));
    TRY(edits->add_chain(NEEDED(made[0]), NEEDED(rig), INDEX(TAIL_1),
                         UNLESS("{\"colliders\": [\"ball\"]}", "[]"), RESULT(&made[1]),
                         run->error));
    TRY(edits->toggle_exclusion(NEEDED(made[1]), NEEDED(rig), INDEX(HAIR_2), RESULT(&made[2]),
                                run->error));
    TRY(edits->link_chains(NEEDED(made[2]), NEEDED(((uint32_t[]){1, INDEX(2)})), 2,
                           RESULT(&made[3]), run->error));
    TRY(edits->add_collider(NEEDED(made[3]), NEEDED(rig), INDEX(HIPS), "{\"shape\": \"capsule\"}",
                            RESULT(&made[4]), run->error));
    TRY(edits->mirror_collider(NEEDED(made[4]), NEEDED(rig), INDEX(0), 0, RESULT(&made[5]),
                               run->error));
    TRY(edits->duplicate(NEEDED(made[5]), NEEDED("colliders"), INDEX(0), RESULT(&made[6]),
                         run->error));
    TRY(edits->remove(NEEDED(made[6]), rig, NEEDED("chains"), NEEDED(((uint32_t[]){INDEX(0)})), 1,
                      RESULT(&made[7]), run->error));
    TRY(edits->take_setup(NEEDED(made[7]), rig, NEEDED(scene->recipe), RESULT(&made[8]),
                          run->error));
    TRY(edits->bone_chains(NEEDED(made[7]), NEEDED(rig), NEEDED(chains), run->error));
    trial_note(run, chains, sizeof chains);
    TRY(edits->to_text(NEEDED(made[7]), RESULT(&text), run->error));
    trial_note_blob(run, text);
    TRY(edits->save(NEEDED(made[8]), OUTPUT("saved.json"), 0, trial_result(run, &text),
                    run->error));
    run->api->context->blob_release(text);
    for (int i = 0; i < STEP_COUNT; i++) {
        run->api->recipe->release(made[i]);
    }
}
