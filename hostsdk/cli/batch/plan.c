#include "cli/batch/plan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MANIFEST_BYTES = 16 << 20, MOST_JOBS = 1000000 };

static bool read_manifest(session *run, plan *batch)
{
    char *text = malloc(MOST_MANIFEST_BYTES);
    FILE *file = text ? os_open_to_read(batch->name) : NULL;
    const size_t size = file ? fread(text, 1, MOST_MANIFEST_BYTES, file) : 0;
    bool read = false;
    if (!file || ferror(file)) {
        session_fail(run, "%s: cannot read it: %s", batch->name, strerror(errno));
    } else if (size == MOST_MANIFEST_BYTES) {
        session_fail(run, "%s: a manifest must be under %d MiB; name files by patterns",
                     batch->name, MOST_MANIFEST_BYTES >> 20);
    } else {
        read = manifest_read(run->api, run->context, text, size, batch->name, &batch->source,
                             &run->error);
    }
    if (file) {
        fclose(file);
    }
    free(text);
    return read;
}

/* A path on the command line is meant from where the command was typed. */
static json_t *absolute_path(const char *path)
{
    g_autofree char *here = g_path_is_absolute(path) ? NULL : os_real_path(".");
    return json_string_nocheck(here ? path_format("%s/%s", here, path).text : path);
}

/* Takes the reference to `item`. Entries share their lists, so this one gets a copy. */
static bool append_to_member(json_t *entry, const char *key, json_t *item)
{
    json_t *shared = json_object_get(entry, key);
    json_t *own = shared ? json_copy(shared) : json_array();
    const bool appended = json_array_append_new(own, item) == 0;
    return json_object_set_new(entry, key, own) == 0 && appended;
}

static bool apply_common_options(const arguments *given, json_t *entry)
{
    const char *recipe = arguments_value(given, "--recipe", 0);
    bool applied = !recipe || json_object_set_new(entry, "recipe", absolute_path(recipe)) == 0;
    for (int index = 0; applied && index < arguments_count(given, "--search"); index++) {
        applied = append_to_member(entry, "search",
                                   absolute_path(arguments_value(given, "--search", index)));
    }
    for (int index = 0; applied && index < arguments_count(given, "--set"); index++) {
        applied = append_to_member(entry, TYPED_SETTINGS,
                                   json_string_nocheck(arguments_value(given, "--set", index)));
    }
    if (applied && arguments_count(given, "--draft")) {
        applied = append_to_member(entry, TYPED_SETTINGS, json_string("/bake/clean_up=false"));
    }
    return applied && (!arguments_count(given, "--strict") ||
                       json_object_set_new(entry, "strict", json_true()) == 0);
}

static bool enter_folder(session *run, plan *batch)
{
    g_autofree char *folder = g_path_get_dirname(batch->name);
    g_autofree char *name = g_path_get_basename(batch->name);
    const char *named = json_string_value(batch->source.report);
    batch->report_folder =
        named ? path_tidy(named)
              : path_template_fill("{name}_report", &(placeholders){.source = name});
    return os_enter_folder(folder) ||
           session_fail(run, "%s: cannot enter its folder: %s", batch->name, strerror(errno));
}

/* Adds a list for each pattern under `key`. */
static void find_files(plan *batch, const json_t *entry, const char *key)
{
    const json_t *patterns = json_object_get(entry, key);
    for (size_t index = 0; index < json_array_size(patterns); index++) {
        const char *pattern = json_string_value(json_array_get(patterns, index));
        batch->lists[batch->list_count++] =
            wildcards_expand(pattern, strcmp(key, "clips_from") == 0);
    }
}

/* Adds a job like `sample` for each file, as its clips or else as its model. */
static bool add_jobs(session *run, plan *batch, job sample, const file_list *files)
{
    const size_t count = batch->job_count + files->paths->len;
    if (count > MOST_JOBS) {
        return session_fail(run, "%s: comes to more than %d jobs; split it", batch->name,
                            MOST_JOBS);
    }
    job *jobs = realloc(batch->jobs, count * sizeof *jobs);
    if (!jobs) {
        return session_fail(run, "out of memory");
    }
    batch->jobs = jobs;
    sample.source_root = (uint16_t)files->root;
    sample.searched = sample.searched || files->searched;
    const char **source = sample.model ? &sample.clips_from : &sample.model;
    for (size_t index = 0; index < files->paths->len; index++) {
        *source = files->paths->pdata[index];
        jobs[batch->job_count++] = sample;
    }
    return true;
}

static bool add_jobs_with_clips(session *run, plan *batch, const json_t *entry,
                                const file_list *models, const file_list *clips)
{
    const file_list *end = batch->lists + batch->list_count;
    for (size_t index = 0; index < models->paths->len; index++) {
        const job sample = {entry, models->paths->pdata[index], .searched = models->searched};
        for (const file_list *files = clips; files < end; files++) {
            if (!add_jobs(run, batch, sample, files)) {
                return false;
            }
        }
    }
    return true;
}

static size_t pattern_count(const json_t *entry, const char *key)
{
    return json_array_size(json_object_get(entry, key));
}

static bool add_entry(session *run, plan *batch, const json_t *entry)
{
    const file_list *models = batch->lists + batch->list_count;
    const file_list *clips = models + pattern_count(entry, "model");
    find_files(batch, entry, "model");
    find_files(batch, entry, "clips_from");
    bool added = true;
    for (; added && models < clips; models++) {
        added = pattern_count(entry, "clips_from") > 0
                    ? add_jobs_with_clips(run, batch, entry, models, clips)
                    : add_jobs(run, batch, (job){entry}, models);
    }
    return added;
}

/* A mistyped option is refused before any job, and not by each one after its bake. */
static bool check_extra_options(session *run, const plan *batch, const json_t *entry)
{
    for (int extra = 0; extra < EXTRA_COUNT; extra++) {
        const char *name = job_extras[extra];
        const json_t *words = job_extra_options(&(job){entry}, name);
        arguments given = {0};
        const bool parsed =
            !words || job_parse_words(job_extra_command(name), words, &given, &run->error);
        arguments_free(&given);
        if (!parsed) {
            return session_fail(run, "%s: \"%s_options\": %s", batch->name, name,
                                run->error.message);
        }
    }
    return true;
}

static bool prepare_entries(session *run, plan *batch)
{
    size_t patterns = 0;
    for (size_t index = 0; index < json_array_size(batch->source.entries); index++) {
        json_t *entry = json_array_get(batch->source.entries, index);
        patterns += pattern_count(entry, "model") + pattern_count(entry, "clips_from");
        if (!check_extra_options(run, batch, entry)) {
            return false;
        }
        if (!apply_common_options(run->arguments, entry)) {
            return session_fail(run, "out of memory");
        }
    }
    batch->lists = calloc(patterns, sizeof *batch->lists);
    return batch->lists || session_fail(run, "out of memory");
}

bool plan_batch(session *run, plan *batch)
{
    *batch = (plan){.name = arguments_value(run->arguments, NULL, 0),
                    .overwrites = arguments_count(run->arguments, "--overwrite") > 0};
    bool made =
        read_manifest(run, batch) && prepare_entries(run, batch) && enter_folder(run, batch);
    for (size_t index = 0; made && index < json_array_size(batch->source.entries); index++) {
        made = add_entry(run, batch, json_array_get(batch->source.entries, index));
    }
    return made;
}

void plan_free(plan *batch)
{
    for (size_t index = 0; index < batch->list_count; index++) {
        g_ptr_array_unref(batch->lists[index].paths);
    }
    free(batch->lists);
    free(batch->jobs);
    manifest_free(&batch->source);
}
