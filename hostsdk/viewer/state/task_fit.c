#include "viewer/state/task.h"

typedef struct fitting {
    const character *character;
    const fln_clip *clip;
    fln_recipe *start;
    fln_recipe *fitted;
    json_t *report;
} fitting;

static void free_fitting(void *data)
{
    fitting *work = data;
    const fln_api *api = work->character->host->api;
    api->recipe->release(work->start);
    api->recipe->release(work->fitted);
    json_decref(work->report);
    g_free(work);
}

static bool fit(void *data, const fln_progress *progress, fln_error *error)
{
    fitting *work = data;
    const host *plugin = work->character->host;
    const fln_bake_desc desc = {.size = sizeof desc, .asset = work->character->asset};
    fln_blob *report = NULL;
    plugin->api->fit->fit(&work->clip, 1, work->start, &desc, progress, &work->fitted, &report,
                          error);
    work->report = host_take_json(plugin, report);
    return work->fitted;
}

static void take_fit(editor *state, void *data)
{
    fitting *work = data;
    fln_error error;
    if (editor_check(
            state, document_commit(&state->document, g_steal_pointer(&work->fitted), "Fit", &error),
            &error)) {
        editor_notify(state, SEVERITY_NOTE, "%s", member_text(work->report, "text"));
    }
}

void task_fit(editor *state)
{
    static const task_kind kind = {"Fitting", true, fit, take_fit, free_fitting};
    fitting *work = g_new(fitting, 1);
    *work = (fitting){state->character, character_clip(state->character, state->player.clip),
                      document_copy_recipe(&state->document, NULL)};
    task_start(state, &kind, work);
}
