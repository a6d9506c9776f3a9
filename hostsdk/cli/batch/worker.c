#include "cli/batch/worker.h"

#include "cli/batch/clip_notes.h"
#include "cli/batch/record_files.h"

#include <string.h>

/* Work for the session, with a command line and a terminal of its own. */
typedef struct worker_step {
    const job *work;
    json_t *record;
    bool (*run)(worker *self, const struct worker_step *task);
} worker_step;

static bool open_session(session *run, const fln_api *api, const plan *batch,
                         const arguments *given, FILE *messages)
{
    const bool opened = session_open(run, api, given, messages);
    run->files.is_forced = batch->overwrites || arguments_count(given, "--force") > 0;
    run->files.force_advice = OVERWRITE_ADVICE;
    return opened;
}

bool worker_open(worker *self, const fln_api *api, const plan *batch, const arguments *common)
{
    *self = (worker){.batch = batch, .common = common};
    file_guard_open(&self->setup_files, api->files);
    return open_session(&self->run, api, batch, common, stderr);
}

static void forget_setup(worker *self)
{
    const fln_api *api = self->run.api;
    api->render->release(self->sheet.renderer);
    api->recipe->release(self->sheet.recipe);
    api->recipe->release(self->recipe);
    api->asset->release(self->asset);
    json_decref(self->setup_words);
    g_free(self->setup_messages);
    g_free((void *)self->run.batch_clip_files);
    self->run.batch_clip_files = NULL;
    file_guard_clear(&self->setup_files);
    self->sheet.renderer = NULL;
    self->sheet.recipe = NULL;
    self->recipe = NULL;
    self->asset = NULL;
    self->setup_words = NULL;
    self->setup_messages = NULL;
}

void worker_close(worker *self)
{
    forget_setup(self);
    file_guard_close(&self->setup_files);
    session_close(&self->run, true);
}

static void redirect_messages(worker *self, FILE *stream)
{
    terminal_close(&self->run.terminal);
    terminal_open(&self->run.terminal, stream, false);
}

/* Runs `task` as if `words` had been typed after `flounce bake`, and keeps its messages. */
static bool run_step(worker *self, const worker_step *task, const json_t *words, char **messages)
{
    os_text_stream memory;
    if (!os_text_stream_open(&memory)) {
        return session_fail(&self->run, "out of memory");
    }
    arguments given = {0};
    redirect_messages(self, memory.stream);
    self->run.arguments = &given;
    self->run.writes = FLN_OUTPUT_BAKE;
    const bool done =
        job_parse_words(&bake_command, words, &given, &self->run.error) && task->run(self, task);
    self->run.writes = 0;
    self->run.arguments = self->common;
    redirect_messages(self, stderr);
    arguments_free(&given);
    *messages = os_text_stream_close(&memory);
    return done;
}

static void list_clip_files(worker *self, const char *model)
{
    const plan *batch = self->batch;
    const char **paths = g_new0(const char *, batch->job_count + 1);
    size_t count = 0;
    for (const job *work = batch->jobs; work < batch->jobs + batch->job_count; work++) {
        if (work->clips_from && strcmp(work->model, model) == 0) {
            paths[count++] = work->clips_from;
        }
    }
    self->run.batch_clip_files = paths;
}

static bool load_setup(worker *self, const worker_step *task)
{
    list_clip_files(self, task->work->model);
    self->asset = session_load(&self->run, task->work->model);
    self->recipe = self->asset ? session_recipe(&self->run, self->asset) : NULL;
    file_guard_merge(&self->setup_files, &self->run.files);
    return self->recipe;
}

static bool prepare(worker *self, const job *work)
{
    json_t *words = job_setup_words(work);
    file_guard_clear(&self->run.files);
    if (self->recipe && json_equal(words, self->setup_words)) {
        /* With the hashes that they had when they were loaded, which may be some jobs ago. */
        file_guard_merge(&self->run.files, &self->setup_files);
        json_decref(words);
        return true;
    }
    forget_setup(self);
    self->setup_words = words;
    return run_step(self, &(worker_step){work, NULL, load_setup}, words, &self->setup_messages);
}

/* In a session of its own, whose files join the job's. */
static bool run_command(worker *self, const command *chosen, const arguments *given)
{
    session own;
    const bool opened =
        open_session(&own, self->run.api, self->batch, given, self->run.terminal.stream);
    own.writes = chosen->writes;
    own.batch_clip_files = self->run.batch_clip_files;
    file_guard_merge(&own.files, &self->setup_files);
    const bool done = opened && chosen->run(&own);
    file_guard_merge(&self->run.files, &own.files);
    self->run.error = own.error;
    session_close(&own, done);
    return done;
}

static bool run_extra(worker *self, const job *work, const char *extra, const char *clip)
{
    session *run = &self->run;
    const command *chosen = job_extra_command(extra);
    json_t *words = job_extra_words(work, extra, clip);
    json_array_append_new(words, json_string("--quiet"));
    json_array_append_new(words,
                          json_sprintf("--threads=%u", run->api->context->threads(run->context)));
    json_array_append_new(words, json_sprintf("--isa=%s", run->api->context->isa(run->context)));
    arguments given = {0};
    const bool done =
        job_parse_words(chosen, words, &given, &run->error) && run_command(self, chosen, &given);
    arguments_free(&given);
    json_decref(words);
    return done || session_fail(run, "%s of \"%s\": %s", extra, clip, run->error.message);
}

static bool name_in_clip(worker *self, json_t *clip, const char *key, const char *name)
{
    return json_object_set_new(clip, key, json_from_any_text(name)) == 0 ||
           session_fail(&self->run, "out of memory");
}

/* Different clip names can give one path, as "a|b" and "a_b" do. */
static bool is_shared(const worker_step *task, const char *extra, const json_t *clip,
                      const char *path)
{
    const json_t *clips = json_object_get(task->record, "clips");
    for (size_t index = 0; index < json_array_size(clips); index++) {
        const json_t *other = json_array_get(clips, index);
        if (other != clip &&
            paths_read_alike(job_path(task->work, extra, text_member(other, "name")).text, path)) {
            return true;
        }
    }
    return false;
}

static bool add_extra(worker *self, const worker_step *task, const char *extra, json_t *clip)
{
    const char *name = text_member(clip, "name");
    const path_text path = job_path(task->work, extra, name);
    if (is_shared(task, extra, clip, path.text)) {
        return session_fail(&self->run,
                            "%s: more than one clip would be written here; put {clip} in \"%s\", "
                            "or pick clips with \"clips\"",
                            path.text, extra);
    }
    return run_extra(self, task->work, extra, name) && name_in_clip(self, clip, extra, path.text);
}

static bool add_sheet(worker *self, const worker_step *task, const bake_results *results,
                      json_t *clip)
{
    const char *wanted = text_member(task->work->entry, "sheets");
    const bool passed = json_is_true(json_object_get(clip, "passed"));
    if (wanted && (strcmp(wanted, "none") == 0 || (passed && strcmp(wanted, "failed") == 0))) {
        return true;
    }
    const uint32_t index = (uint32_t)json_integer_value(json_object_get(clip, "index"));
    const path_text name = record_sheet_name(task->work, index);
    const path_text path = path_format("%s/%s", self->batch->report_folder.text, name.text);
    return session_claim(&self->run, path.text, FLN_OUTPUT_PREVIEW) &&
           contact_sheet_write(&self->run, &self->sheet, self->asset, self->recipe,
                               results->baked[index], path.text) &&
           name_in_clip(self, clip, "sheet", name.text);
}

static bool finish_clips(worker *self, const worker_step *task, const bake_results *results)
{
    json_t *report = json_loads(self->run.api->context->blob_data(results->report), 0, NULL);
    json_t *clips = json_object_get(report, "clips");
    bool done = json_object_set(task->record, "clips", clips) == 0 ||
                session_fail(&self->run, "out of memory");
    for (size_t index = 0; done && index < json_array_size(clips); index++) {
        json_t *clip = json_array_get(clips, index);
        done = add_sheet(self, task, results, clip);
        for (int extra = 0; done && extra < EXTRA_COUNT; extra++) {
            done = !json_object_get(task->work->entry, job_extras[extra]) ||
                   add_extra(self, task, job_extras[extra], clip);
        }
    }
    json_decref(report);
    return done;
}

static bool bake(worker *self, const worker_step *task)
{
    bake_results results = {0};
    const bool done =
        baking_run(&self->run, self->asset, self->recipe, true, &results) &&
        finish_clips(self, task, &results) &&
        record_add_unmatched_overrides(&self->run, self->asset, self->recipe, task->record) &&
        record_add_outputs(&self->run, task->record);
    baking_release(&self->run, &results);
    return done;
}

void worker_run(worker *self, const job *work, json_t *record)
{
    g_autofree char *own = NULL;
    json_t *words = job_bake_words(work);
    if (!prepare(self, work) || !run_step(self, &(worker_step){work, record, bake}, words, &own)) {
        json_object_set_new(record, "error", json_from_any_text(self->run.error.message));
    }
    /* If this fails, the record is never taken to be current. */
    record_add_inputs(&self->run, record);
    g_autofree char *messages =
        g_strconcat(self->setup_messages ? self->setup_messages : "", own, NULL);
    json_object_set_new(record, "messages", json_from_any_text(messages));
    json_decref(words);
}
