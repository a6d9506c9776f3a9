#include "cli/batch/clip_notes.h"

#include "cli/clip_sources.h"
#include "cli/name_lines.h"

#define UNMATCHED "unmatched_overrides"

static bool record_has_clip(const session *run, const json_t *record, const char *name)
{
    const json_t *clips = json_object_get(record, "clips");
    for (size_t index = 0; index < json_array_size(clips); index++) {
        const char *clip = text_member(json_array_get(clips, index), "name");
        if (run->api->playback->name_matches(name, clip)) {
            return true;
        }
    }
    return false;
}

static bool model_has_clip(const session *run, const fln_asset *model, const char *name)
{
    fln_asset_desc contents = {.size = sizeof contents};
    run->api->asset->describe(model, &contents, NULL);
    return clips_find(run, contents.clips, contents.clip_count, name);
}

bool record_add_unmatched_overrides(session *run, const fln_asset *model, const fln_recipe *recipe,
                                    json_t *record)
{
    fln_blob *text = NULL;
    if (run->api->recipe->get(recipe, "", &text, &run->error) != FLN_OK) {
        return false;
    }
    json_t *settings = json_loads(run->api->context->blob_data(text), 0, NULL);
    run->api->context->blob_release(text);
    const json_t *overrides = json_object_get(settings, "clips");
    json_t *names = json_array();
    bool done = settings && names;
    for (size_t index = 0; done && index < json_array_size(overrides); index++) {
        const char *name = text_member(json_array_get(overrides, index), "name");
        done = record_has_clip(run, record, name) || model_has_clip(run, model, name) ||
               json_array_append_new(names, json_string(name)) == 0;
    }
    done = done && (json_array_size(names) == 0 || json_object_set(record, UNMATCHED, names) == 0);
    json_decref(names);
    json_decref(settings);
    return done || session_fail(run, "out of memory");
}

void clip_notes_print_loops(session *run, const plan *batch, size_t first, size_t stride)
{
    name_lines lines = {&run->terminal, "Looped"};
    for (size_t place = first; place < batch->job_count; place += stride) {
        const job *work = &batch->jobs[place];
        json_t *record = work->state == JOB_BAKED ? record_load(batch, work) : NULL;
        const json_t *clips = json_object_get(record, "clips");
        const path_text remark = path_format(" (%s)", job_path(work, "output", NULL).text);
        for (size_t index = 0; index < json_array_size(clips); index++) {
            const json_t *clip = json_array_get(clips, index);
            if (json_is_object(json_object_get(clip, "loop"))) {
                name_lines_add(&lines, text_member(clip, "name"), remark.text);
            }
        }
        json_decref(record);
    }
    name_lines_finish(&lines);
}

/* As the keys of an object. NULL if some job has no result. */
static json_t *gather_unmatched(const plan *batch)
{
    json_t *unmatched = json_object();
    for (size_t place = 0; unmatched && place < batch->job_count; place++) {
        json_t *record = record_load_or_blank(batch, &batch->jobs[place]);
        const json_t *names = json_object_get(record, UNMATCHED);
        for (size_t index = 0; index < json_array_size(names); index++) {
            json_object_set_new(unmatched, json_string_value(json_array_get(names, index)),
                                json_true());
        }
        if (text_member(record, "error")) {
            json_decref(unmatched);
            unmatched = NULL;
        }
        json_decref(record);
    }
    return unmatched;
}

void clip_notes_warn_of_overrides(session *run, const plan *batch)
{
    json_t *unmatched = gather_unmatched(batch);
    const char *name = NULL;
    json_t *value = NULL;
    void *next = NULL;
    for (size_t place = 0; json_object_size(unmatched) > 0 && place < batch->job_count; place++) {
        json_t *record = record_load_or_blank(batch, &batch->jobs[place]);
        json_object_foreach_safe (unmatched, next, name, value) {
            if (record_has_clip(run, record, name)) {
                json_object_del(unmatched, name);
            }
        }
        json_decref(record);
    }
    json_object_foreach (unmatched, name, value) {
        terminal_warn(&run->terminal, "%s: the override \"%s\" matches no clip of any job",
                      batch->name, name);
    }
    json_decref(unmatched);
}
