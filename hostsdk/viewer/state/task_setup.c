#include "viewer/state/task.h"

typedef struct setting_up {
    const character *character;
    json_t *found;
    char *explanation;
} setting_up;

static void free_setting_up(void *data)
{
    setting_up *work = data;
    json_decref(work->found);
    g_free(work->explanation);
    g_free(work);
}

static bool set_up(void *data, const fln_progress *progress, fln_error *error)
{
    setting_up *work = data;
    const host *plugin = work->character->host;
    fln_recipe *recipe = NULL;
    fln_blob *explanation = NULL;
    fln_blob *json = NULL;
    if (plugin->api->setup->make_recipe(work->character->asset, NULL, progress, &recipe,
                                        &explanation, error) == FLN_OK) {
        plugin->api->recipe->to_json(recipe, &json, error);
    }
    plugin->api->recipe->release(recipe);
    work->explanation = host_take_text(plugin, explanation);
    work->found = host_take_json(plugin, json);
    return work->found;
}

/* Wind, effects and the rest stay as they are. */
static void take_set_up(editor *state, void *data)
{
    static const char *const replaced[] = {"chains", "links", "colliders"};
    const setting_up *work = data;
    if (!json_object_get(work->found, "chains")) {
        editor_tell(state, TONE_WARNING, "%s", work->explanation);
        return;
    }
    json_auto_t *recipe = json_deep_copy(state->document.given);
    for (size_t i = 0; i < G_N_ELEMENTS(replaced); i++) {
        json_object_del(recipe, replaced[i]);
    }
    json_object_update_missing(recipe, work->found);
    fln_error error;
    if (editor_check(state, document_set_json(&state->document, recipe, "Automatic Set-up", &error),
                     &error)) {
        selection_set(&state->selection, "", -1);
        editor_tell(state, TONE_NOTE, "%s", work->explanation);
    }
}

void task_set_up(editor *state)
{
    static const task_kind kind = {"Automatic set-up", true, set_up, take_set_up, free_setting_up};
    setting_up *work = g_new(setting_up, 1);
    *work = (setting_up){state->character};
    task_start(state, &kind, work);
}
