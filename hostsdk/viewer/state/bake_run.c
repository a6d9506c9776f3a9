#include "viewer/state/bake_run.h"

void bake_run_free(bake_run *run)
{
    if (run) {
        const fln_api *api = run->character->host->api;
        api->preview->release(run->preview);
        api->bake->release(run->baked);
        api->recipe->release(run->recipe);
        json_decref(run->quality);
        g_free(run->recipe_text);
        g_free(run);
    }
}

static bool bake_clip(bake_run *made, const fln_progress *progress, fln_error *error)
{
    const host *plugin = made->character->host;
    const fln_bake_api *bakes = plugin->api->bake;
    const fln_clip *clip = character_clip(made->character, made->clip);
    const fln_bake_desc desc = {.size = sizeof desc,
                                .flags = FLN_BAKE_KEEP_LOST |
                                         (made->is_draft ? FLN_BAKE_DRAFT : FLN_BAKE_REPORT),
                                .asset = made->character->asset};
    fln_blob *blob = NULL;
    if (bakes->bake(&clip, 1, made->recipe, &desc, progress, &made->baked, error) != FLN_OK ||
        (!made->is_draft &&
         bakes->report((const fln_baked *const *)&made->baked, 1, &blob, error) != FLN_OK)) {
        return false;
    }
    json_auto_t *report = host_take_json(plugin, blob);
    made->played.size = sizeof made->played;
    plugin->api->playback->describe(made->baked, &made->played, NULL);
    made->quality = json_incref(value_at(report, "/clips/0"));
    return true;
}

bool bake_run_make(void *run, const fln_progress *progress, fln_error *error)
{
    bake_run *made = run;
    if (made->clip != FLN_NONE && !bake_clip(made, progress, error)) {
        return false;
    }
    const fln_preview_api *previews = made->character->host->api->preview;
    const fln_preview_desc desc = {.size = sizeof desc,
                                   .clip = character_clip(made->character, made->clip),
                                   .recipe = made->recipe,
                                   .baked = made->baked};
    if (previews->create(made->character->renderer, &desc, progress, &made->preview, error) !=
        FLN_OK) {
        return false;
    }
    fln_preview_info info = {.size = sizeof info};
    previews->describe(made->preview, &info, NULL);
    made->duration = info.duration;
    made->fps = made->baked ? info.fps : 0;
    return previews->seek(made->preview, fmax(made->time - made->played.begin, 0), progress,
                          error) == FLN_OK;
}
