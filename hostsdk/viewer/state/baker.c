#include "viewer/state/baker.h"

#include <string.h>

static const double PATIENCE_SECONDS = 0.3;

static void free_take(take *old)
{
    if (old) {
        const fln_api *api = old->character->host->api;
        api->preview->release(old->preview);
        api->bake->release(old->baked);
        api->recipe->release(old->recipe);
        json_decref(old->quality);
        g_free(old->recipe_text);
        g_free(old);
    }
}

static bool bake_clip(take *made, const fln_progress *progress, fln_error *error)
{
    const host *plugin = made->character->host;
    const fln_bake_api *bakes = plugin->api->bake;
    const fln_clip *clip = character_clip(made->character, made->clip);
    const fln_bake_desc desc = {.size = sizeof desc,
                                .flags = FLN_BAKE_REPORT | FLN_BAKE_KEEP_LOST,
                                .asset = made->character->asset};
    fln_blob *blob = NULL;
    if (bakes->bake(&clip, 1, made->recipe, &desc, progress, &made->baked, error) != FLN_OK ||
        bakes->report((const fln_baked *const *)&made->baked, 1, &blob, error) != FLN_OK) {
        return false;
    }
    json_auto_t *report = host_take_json(plugin, blob);
    made->played.size = sizeof made->played;
    plugin->api->playback->describe(made->baked, &made->played, NULL);
    made->quality = json_incref(value_at(report, "/clips/0"));
    return true;
}

static bool make_take(void *data, const fln_progress *progress, fln_error *error)
{
    take *made = data;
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
    return previews->seek(made->preview, fmax(made->time - made->played.begin, 0), progress,
                          error) == FLN_OK;
}

void baker_clear(baker *oven)
{
    if (oven->job) {
        job_cancel(oven->job);
        job_finish(oven->job, NULL);
    }
    free_take(oven->latest);
    free_take(oven->next);
    *oven = (baker){0};
}

static bool is_of(const take *made, const document *file, int32_t clip)
{
    return made && made->clip == clip && strcmp(made->recipe_text, document_text(file)) == 0;
}

bool baker_is_current(const baker *oven, const document *file, int32_t clip)
{
    return is_of(oven->latest, file, clip);
}

void baker_request(baker *oven, const document *file, int32_t clip, double time)
{
    if (oven->job) {
        if (!is_of(oven->next, file, clip) &&
            (oven->next->clip != clip || job_poll(oven->job).seconds > PATIENCE_SECONDS)) {
            job_cancel(oven->job);
        }
    } else if (!baker_is_current(oven, file, clip)) {
        oven->next = g_new(take, 1);
        *oven->next = (take){.character = file->character,
                             .clip = clip,
                             .recipe_text = g_strdup(document_text(file)),
                             .recipe = document_copy_recipe(file, NULL),
                             .time = time};
        oven->job = job_start(make_take, oven->next);
    }
}

bool baker_collect(baker *oven, int32_t clip, fln_error *error)
{
    *error = (fln_error){0};
    if (oven->latest && oven->latest->clip != clip) {
        free_take(g_steal_pointer(&oven->latest));
        return true;
    }
    if (!oven->job || !job_poll(oven->job).done) {
        return false;
    }
    job_finish(g_steal_pointer(&oven->job), error);
    take *made = g_steal_pointer(&oven->next);
    if (made->clip != clip || error->code == FLN_ERROR_CANCELLED) {
        *error = (fln_error){0};
        free_take(made);
        return false;
    }
    free_take(oven->latest);
    oven->latest = made;
    return true;
}
