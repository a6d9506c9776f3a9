#include "viewer/state/task.h"

typedef struct setting_up {
    const character *character;
    fln_recipe *found;
    char *explanation;
} setting_up;

static void free_setting_up(void *data)
{
    setting_up *work = data;
    work->character->host->api->recipe->release(work->found);
    g_free(work->explanation);
    g_free(work);
}

static bool set_up(void *data, const fln_progress *progress, fln_error *error)
{
    setting_up *work = data;
    const host *plugin = work->character->host;
    fln_blob *explanation = NULL;
    plugin->api->setup->make_recipe(work->character->asset, NULL, progress, &work->found,
                                    &explanation, error);
    work->explanation = host_take_text(plugin, explanation);
    return work->found;
}

static void take_set_up(editor *state, void *data)
{
    const setting_up *work = data;
    const fln_api *api = state->host->api;
    fln_blob *blob = NULL;
    api->recipe->get(work->found, "/chains", &blob, NULL);
    json_auto_t *chains = host_take_json(state->host, blob);
    if (json_array_size(chains) == 0) {
        editor_notify(state, SEVERITY_WARNING, "%s", work->explanation);
        return;
    }
    document *file = &state->document;
    fln_recipe *edited = NULL;
    fln_error error;
    api->edit->take_setup(file->recipe, state->character->rig, work->found, &edited, &error);
    if (editor_check(state, document_commit(file, edited, "Automatic Set-up", &error), &error)) {
        selection_set(&state->selection, "", -1);
        editor_notify(state, SEVERITY_NOTE, "%s", work->explanation);
    }
}

void task_set_up(editor *state)
{
    static const task_kind kind = {"Automatic set-up", true, set_up, take_set_up, free_setting_up};
    setting_up *work = g_new(setting_up, 1);
    *work = (setting_up){state->character};
    task_start(state, &kind, work);
}
