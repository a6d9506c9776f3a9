#include "cli/batch/worker.h"

#include <stdlib.h>
#include <string.h>

/* Work for the session, with a command line and a terminal of its own. */
typedef struct errand {
    const job *work;
    json_t *record;
    bool (*run)(worker *self, const struct errand *task);
} errand;

bool worker_open(worker *self, const fln_api *api, const plan *batch, const arguments *common)
{
    *self = (worker){.batch = batch, .common = common};
    return session_open(&self->run, api, common, stderr);
}

static void forget_setup(worker *self)
{
    const fln_api *api = self->run.api;
    api->render->release(self->renderer);
    api->recipe->release(self->sheet_recipe);
    api->recipe->release(self->recipe);
    api->asset->release(self->asset);
    json_decref(self->setup_words);
    free(self->setup_messages);
    self->renderer = NULL;
    self->sheet_recipe = NULL;
    self->recipe = NULL;
    self->asset = NULL;
    self->setup_words = NULL;
    self->setup_messages = NULL;
}

void worker_close(worker *self)
{
    forget_setup(self);
    session_close(&self->run, true);
}

/* `parsed` points into `words`; free it even after a failure. */
static bool parse_words(session *run, const command *chosen, const json_t *words, arguments *parsed)
{
    const size_t count = json_array_size(words);
    const char **texts = words ? calloc(count, sizeof *texts) : NULL;
    if (!texts) {
        return session_fail(run, "out of memory");
    }
    for (size_t index = 0; index < count; index++) {
        texts[index] = json_string_value(json_array_get(words, index));
    }
    const option *const lists[] = {chosen->options, common_options, NULL};
    const bool done = arguments_parse((int)count, texts, lists, parsed, &run->error);
    free(texts);
    return done;
}

static void talk_to(worker *self, FILE *stream)
{
    terminal_close(&self->run.terminal);
    terminal_open(&self->run.terminal, stream, false);
}

/* Runs `task` as if `words` had been typed after `flounce bake`, and keeps what it says. */
static bool run_errand(worker *self, const errand *task, const json_t *words, char **messages)
{
    size_t size = 0;
    FILE *stream = open_memstream(messages, &size);
    if (!stream) {
        return session_fail(&self->run, "out of memory");
    }
    arguments given = {0};
    talk_to(self, stream);
    self->run.arguments = &given;
    const bool done =
        parse_words(&self->run, &bake_command, words, &given) && task->run(self, task);
    self->run.arguments = self->common;
    talk_to(self, stderr);
    arguments_free(&given);
    fclose(stream);
    return done;
}

static bool load_setup(worker *self, const errand *task)
{
    self->asset = session_load(&self->run, task->work->model);
    self->recipe = self->asset ? session_recipe(&self->run, self->asset) : NULL;
    fln_asset_desc loaded = {.size = sizeof loaded};
    if (self->recipe) {
        self->run.api->asset->describe(self->asset, &loaded, &self->run.error);
    }
    self->textures = digest_of_textures(task->work->model, &loaded);
    return self->recipe;
}

static bool prepare(worker *self, const job *work)
{
    json_t *words = job_setup_words(work);
    if (self->recipe && json_equal(words, self->setup_words)) {
        json_decref(words);
        return true;
    }
    forget_setup(self);
    self->setup_words = words;
    return run_errand(self, &(errand){work, NULL, load_setup}, words, &self->setup_messages);
}

bool worker_finds_same_textures(worker *self, const job *work, const json_t *record)
{
    const char *recorded = text_member(record, "textures");
    return !recorded || (prepare(self, work) && strcmp(recorded, self->textures.text) == 0);
}

static const command *command_named(const char *name)
{
    const command *const *each = commands;
    while (strcmp((*each)->name, name) != 0) {
        each++;
    }
    return *each;
}

static bool run_extra(worker *self, const job *work, const char *extra, const char *clip)
{
    session *run = &self->run;
    const command *chosen = command_named(extra);
    json_t *words = job_extra_words(work, extra, clip);
    json_array_append_new(words, json_string("--quiet"));
    json_array_append_new(words,
                          json_sprintf("--threads=%u", run->api->context->threads(run->context)));
    json_array_append_new(words, json_sprintf("--isa=%s", run->api->context->isa(run->context)));
    arguments given = {0};
    const bool done =
        parse_words(run, chosen, words, &given) &&
        session_run(run->api, chosen, &given, run->terminal.stream, &run->error) == EXIT_DONE;
    arguments_free(&given);
    json_decref(words);
    return done || session_fail(run, "%s of \"%s\": %s", extra, clip, run->error.message);
}

/* Enters a file in the record, and in its clip under `key` as `name`. */
static bool enter_file(worker *self, const errand *task, json_t *clip, const char *key,
                       const char *name, const char *path)
{
    return (json_object_set_new(clip, key, json_from_any_text(name)) == 0 &&
            record_add_file(task->record, path)) ||
           session_fail(&self->run, "out of memory");
}

static bool add_extra(worker *self, const errand *task, const char *extra, json_t *clip)
{
    const char *name = text_member(clip, "name");
    const path_text path = job_path(task->work, extra, name);
    if (json_object_get(json_object_get(task->record, "files"), path.text) ||
        (json_array_size(json_object_get(task->record, "clips")) > 1 &&
         !strstr(text_member(task->work->entry, extra), "{clip}"))) {
        return session_fail(&self->run,
                            "%s: more than one clip would be written here; put {clip} in \"%s\", "
                            "or pick clips with \"clips\"",
                            path.text, extra);
    }
    return run_extra(self, task->work, extra, name) &&
           enter_file(self, task, clip, extra, path.text, path.text);
}

static bool add_sheet(worker *self, const errand *task, const bake_results *results, json_t *clip)
{
    const char *wanted = text_member(task->work->entry, "sheets");
    const bool passed = json_is_true(json_object_get(clip, "passed"));
    if (wanted && (strcmp(wanted, "none") == 0 || (passed && strcmp(wanted, "failed") == 0))) {
        return true;
    }
    const uint32_t index = (uint32_t)json_integer_value(json_object_get(clip, "index"));
    const path_text name = record_sheet_name(task->work, index);
    const path_text path = path_format("%s/%s", self->batch->report_folder.text, name.text);
    return worker_draw_sheet(self, results->baked[index], path.text) &&
           enter_file(self, task, clip, "sheet", name.text, path.text);
}

static bool finish_clips(worker *self, const errand *task, const bake_results *results)
{
    json_t *report = json_loads(self->run.api->context->blob_data(results->report), 0, NULL);
    json_t *clips = json_object_get(report, "clips");
    bool done = (json_object_set(task->record, "clips", clips) == 0 &&
                 record_add_file(task->record, session_output(&self->run))) ||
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

static bool bake(worker *self, const errand *task)
{
    bake_results results = {0};
    const bool done = baking_run(&self->run, self->asset, self->recipe, true, &results) &&
                      finish_clips(self, task, &results);
    baking_release(&self->run, &results);
    return done;
}

void worker_run(worker *self, const job *work, json_t *record)
{
    char *own = NULL;
    json_t *words = job_bake_words(work);
    if (!prepare(self, work) || !run_errand(self, &(errand){work, record, bake}, words, &own)) {
        json_object_set_new(record, "error", json_from_any_text(self->run.error.message));
    }
    if (self->textures.text[0]) {
        json_object_set_new(record, "textures", json_string(self->textures.text));
    }
    char *messages = NULL;
    if (asprintf(&messages, "%s%s", self->setup_messages ? self->setup_messages : "",
                 own ? own : "") >= 0) {
        json_object_set_new(record, "messages", json_from_any_text(messages));
        free(messages);
    }
    free(own);
    json_decref(words);
}
