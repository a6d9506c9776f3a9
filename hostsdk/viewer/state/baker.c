#include "viewer/state/baker.h"

#include <string.h>

static const double STALE_BAKE_SECONDS = 0.3;

static void free_run(clip_run *old)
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

static bool bake_clip(clip_run *made, const fln_progress *progress, fln_error *error)
{
    const host *plugin = made->character->host;
    const fln_bake_api *bakes = plugin->api->bake;
    const fln_clip *clip = character_clip(made->character, made->clip);
    const fln_bake_desc desc = {.size = sizeof desc,
                                .flags = FLN_BAKE_REPORT | FLN_BAKE_KEEP_LOST |
                                         (made->is_draft ? FLN_BAKE_DRAFT : 0),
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

static bool make_run(void *data, const fln_progress *progress, fln_error *error)
{
    clip_run *made = data;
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

void baker_clear(baker *self)
{
    if (self->job) {
        job_cancel(self->job);
        job_finish(self->job, NULL);
    }
    free_run(self->latest);
    free_run(self->next);
    *self = (baker){0};
}

static bool is_of(const clip_run *made, const document *file, int32_t clip)
{
    return made && made->clip == clip && strcmp(made->recipe_text, document_text(file)) == 0;
}

bool baker_is_current(const baker *self, const document *file, int32_t clip)
{
    return is_of(self->latest, file, clip);
}

static bool awaits_clean_up(const clip_run *made)
{
    if (!made->is_draft || !made->baked) {
        return false;
    }
    const host *plugin = made->character->host;
    fln_blob *blob = NULL;
    plugin->api->recipe->get(made->recipe, "/bake/clean_up", &blob, NULL);
    json_auto_t *is_on = host_take_json(plugin, blob);
    return json_is_true(is_on);
}

void baker_request(baker *self, const document *file, int32_t clip, double time)
{
    if (self->job) {
        if (!is_of(self->next, file, clip) && (self->next->clip != clip || !self->next->is_draft ||
                                               job_poll(self->job).seconds > STALE_BAKE_SECONDS)) {
            job_cancel(self->job);
        }
    } else if (!baker_is_current(self, file, clip) || awaits_clean_up(self->latest)) {
        self->next = g_new(clip_run, 1);
        *self->next = (clip_run){.character = file->character,
                                 .clip = clip,
                                 .recipe_text = g_strdup(document_text(file)),
                                 .recipe = document_copy_recipe(file, NULL),
                                 .is_draft = !baker_is_current(self, file, clip),
                                 .time = time};
        self->job = job_start(make_run, self->next);
    }
}

bool baker_collect(baker *self, int32_t clip, fln_error *error)
{
    *error = (fln_error){0};
    if (self->latest && self->latest->clip != clip) {
        free_run(g_steal_pointer(&self->latest));
        return true;
    }
    if (!self->job || !job_poll(self->job).done) {
        return false;
    }
    job_finish(g_steal_pointer(&self->job), error);
    clip_run *made = g_steal_pointer(&self->next);
    if (made->clip != clip || error->code == FLN_ERROR_CANCELLED) {
        *error = (fln_error){0};
        free_run(made);
        return false;
    }
    free_run(self->latest);
    self->latest = made;
    return true;
}
