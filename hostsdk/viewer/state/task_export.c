#include "viewer/state/task.h"

typedef struct exporting {
    const character *character;
    fln_recipe *recipe;
    char *path;
    const fln_clip *const *clips;
    uint32_t count;
    json_t *report;
} exporting;

static void free_exporting(void *data)
{
    exporting *work = data;
    work->character->host->api->recipe->release(work->recipe);
    json_decref(work->report);
    g_free(work->path);
    g_free(work);
}

static bool export_clips(void *data, const fln_progress *progress, fln_error *error)
{
    exporting *work = data;
    const fln_asset *asset = work->character->asset;
    const fln_bake_api *bakes = work->character->host->api->bake;
    const fln_bake_desc desc = {sizeof desc, FLN_BAKE_REPORT, asset};
    g_autofree fln_baked **results = g_new0(fln_baked *, work->count);
    const fln_baked *const *baked = (const fln_baked *const *)results;
    fln_blob *report = NULL;
    const bool written =
        bakes->check_output(asset, work->clips, work->count, work->path, error) == FLN_OK &&
        bakes->bake(work->clips, work->count, work->recipe, &desc, progress, results, error) ==
            FLN_OK &&
        bakes->report(baked, work->count, &report, error) == FLN_OK &&
        bakes->write(asset, baked, work->count, work->path, progress, error) == FLN_OK;
    work->report = host_take_json(work->character->host, report);
    for (uint32_t i = 0; i < work->count; i++) {
        bakes->release(results[i]);
    }
    return written;
}

static void tell_of_clips(editor *state, void *data)
{
    const exporting *work = data;
    g_autoptr(GString) failing = g_string_new(NULL);
    size_t index = 0;
    json_t *clip = NULL;
    json_array_foreach (json_object_get(work->report, "clips"), index, clip) {
        if (json_is_false(json_object_get(clip, "passed"))) {
            g_string_append(failing, failing->len ? ", " : "\nThese fail the quality check: ");
            g_string_append(failing, member_text(clip, "name"));
        }
    }
    editor_tell(state, failing->len ? TONE_WARNING : TONE_NOTE, "Baked %u clip%s into %s%s",
                work->count, work->count == 1 ? "" : "s", work->path, failing->str);
}

static bool export_effects(void *data, const fln_progress *progress, fln_error *error)
{
    const exporting *work = data;
    const fln_particles_desc desc = {
        .size = sizeof desc,
        .recipe = work->recipe,
        .asset = work->character->asset,
        .clip = work->count > 0 ? work->clips[0] : NULL,
    };
    return work->character->host->api->particles->write(&desc, NULL, work->path, progress, error) ==
           FLN_OK;
}

static void tell_of_effects(editor *state, void *data)
{
    editor_tell(state, TONE_NOTE, "Wrote the effects to %s", ((const exporting *)data)->path);
}

static void start_exporting(editor *state, const task_kind *kind, const char *path, bool all)
{
    const clip_list *clips = &state->character->clips;
    const int32_t shown = state->player.clip;
    fln_error error;
    fln_recipe *recipe = document_copy_recipe(&state->document, &error);
    if (editor_check(state, recipe, &error)) {
        exporting *work = g_new(exporting, 1);
        *work = (exporting){state->character, recipe, g_strdup(path), clips->clips,
                            all ? clips->count : shown != FLN_NONE};
        if (!all && shown != FLN_NONE) {
            work->clips += shown;
        }
        task_start(state, kind, work);
    }
}

void task_export_clips(editor *state, const char *path, bool all)
{
    static const task_kind kind = {"Baking", false, export_clips, tell_of_clips, free_exporting};
    start_exporting(state, &kind, path, all);
}

void task_export_effects(editor *state, const char *path)
{
    static const task_kind kind = {"Exporting", false, export_effects, tell_of_effects,
                                   free_exporting};
    start_exporting(state, &kind, path, false);
}
