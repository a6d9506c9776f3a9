#include "viewer/state/baker.h"

#include <string.h>

static const double STALE_BAKE_SECONDS = 0.3;

static void free_dropped(baker *self)
{
    if (self->stopping) {
        job_finish(g_steal_pointer(&self->stopping), NULL);
        bake_run_free(g_steal_pointer(&self->dropped));
    }
}

void baker_clear(baker *self)
{
    free_dropped(self);
    if (self->job) {
        job_cancel(self->job);
        job_finish(self->job, NULL);
    }
    bake_run_free(self->latest);
    bake_run_free(self->next);
    *self = (baker){0};
}

static bool is_of(const bake_run *made, const document *file, int32_t clip)
{
    return made && made->clip == clip && strcmp(made->recipe_text, document_text(file)) == 0;
}

bool baker_is_current(const baker *self, const document *file, int32_t clip)
{
    return is_of(self->latest, file, clip);
}

static bool awaits_clean_up(const bake_run *made)
{
    return made->is_draft && made->baked;
}

static void give_up_stale_run(baker *self, int32_t clip)
{
    if (!self->next->is_draft) {
        self->stopping = g_steal_pointer(&self->job);
        self->dropped = g_steal_pointer(&self->next);
        job_cancel(self->stopping);
    } else if (self->next->clip != clip || job_poll(self->job).seconds > STALE_BAKE_SECONDS) {
        job_cancel(self->job);
    }
}

bool baker_is_busy(const baker *self)
{
    return self->job || self->stopping;
}

void baker_request(baker *self, const document *file, int32_t clip, double time)
{
    if (self->wanted_revision != file->revision) {
        self->wanted_revision = file->revision;
        self->wanted_since = g_get_monotonic_time();
    }
    if (self->stopping && job_poll(self->stopping).done) {
        free_dropped(self);
    }
    if (self->job && !is_of(self->next, file, clip)) {
        give_up_stale_run(self, clip);
    }
    if (!self->job && (!baker_is_current(self, file, clip) ||
                       (awaits_clean_up(self->latest) && !self->stopping))) {
        self->next = g_new(bake_run, 1);
        *self->next = (bake_run){.character = file->character,
                                 .clip = clip,
                                 .recipe_text = g_strdup(document_text(file)),
                                 .recipe = document_copy_recipe(file, NULL),
                                 .is_draft = !baker_is_current(self, file, clip),
                                 .time = time};
        self->job = job_start(bake_run_make, self->next);
    }
}

bool baker_collect(baker *self, int32_t clip, fln_error *error)
{
    *error = (fln_error){0};
    if (self->latest && self->latest->clip != clip) {
        bake_run_free(g_steal_pointer(&self->latest));
        return true;
    }
    if (!self->job || !job_poll(self->job).done) {
        return false;
    }
    job_finish(g_steal_pointer(&self->job), error);
    bake_run *made = g_steal_pointer(&self->next);
    if (made->clip != clip || error->code == FLN_ERROR_CANCELLED) {
        *error = (fln_error){0};
        bake_run_free(made);
        return false;
    }
    bake_run_free(self->latest);
    self->latest = made;
    if (made->is_draft) {
        self->draft_seconds =
            (double)(g_get_monotonic_time() - self->wanted_since) / G_USEC_PER_SEC;
    }
    return true;
}
