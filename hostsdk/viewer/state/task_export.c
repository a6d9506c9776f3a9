#include "viewer/state/task.h"

enum { MOST_NAMED_CLIPS = 8 };

typedef struct exporting {
    const character *character;
    fln_recipe *recipe;
    char *path; /* NULL for a check */
    const fln_clip *const *clips;
    uint32_t count;
    json_t *report;
    file_guard files;
} exporting;

static void free_exporting(void *data)
{
    exporting *work = data;
    work->character->host->api->recipe->release(work->recipe);
    json_decref(work->report);
    file_guard_close(&work->files);
    g_free(work->path);
    g_free(work);
}

/* check_output answers for the default settings, and a skeleton alone goes into more formats. */
static bool check_output(const exporting *work, fln_error *error)
{
    const host *plugin = work->character->host;
    fln_blob *blob = NULL;
    plugin->api->recipe->get(work->recipe, "/bake/animation_only", &blob, NULL);
    json_auto_t *animation_only = host_take_json(plugin, blob);
    return json_is_true(animation_only) ||
           plugin->api->bake->check_output(work->character->asset, work->clips, work->count,
                                           work->path, error) == FLN_OK;
}

static bool export_clips(void *data, const fln_progress *progress, fln_error *error)
{
    exporting *work = data;
    const fln_asset *asset = work->character->asset;
    const fln_bake_api *bakes = work->character->host->api->bake;
    const fln_bake_desc desc = {.size = sizeof desc, .flags = FLN_BAKE_REPORT, .asset = asset};
    g_autofree fln_baked **results = g_new0(fln_baked *, work->count);
    const fln_baked *const *baked = (const fln_baked *const *)results;
    fln_blob *report = NULL;
    const char *path = work->path;
    host_guard_thread(&work->files, FLN_OUTPUT_BAKE);
    const bool done =
        (!path || check_output(work, error)) &&
        bakes->bake(work->clips, work->count, work->recipe, &desc, progress, results, error) ==
            FLN_OK &&
        bakes->report(baked, work->count, &report, error) == FLN_OK &&
        (!path || bakes->write(asset, baked, work->count, path, progress, error) == FLN_OK);
    host_guard_thread(NULL, 0);
    work->report = host_take_json(work->character->host, report);
    for (uint32_t i = 0; i < work->count; i++) {
        bakes->release(results[i]);
    }
    return done;
}

static void note_verdict(editor *state, const json_t *quality)
{
    for (int32_t clip = 0; clip < (int32_t)state->character->clips.count; clip++) {
        if (member_is(quality, "name", character_describe_clip(state->character, clip).name)) {
            editor_note_verdict(state, clip, quality);
        }
    }
}

static bool is_looped(const json_t *quality)
{
    return json_is_object(json_object_get(quality, "loop"));
}

static bool is_played_once(const json_t *quality)
{
    return !is_looped(quality);
}

static bool fails(const json_t *quality)
{
    return json_is_false(json_object_get(quality, "passed"));
}

/* Appends a line that names the chosen clips of the report. Returns whether there are any. */
static bool name_clips(GString *text, const char *heading, const json_t *report,
                       bool (*is_chosen)(const json_t *quality))
{
    size_t count = 0;
    size_t index = 0;
    json_t *clip = NULL;
    json_array_foreach (json_object_get(report, "clips"), index, clip) {
        if (is_chosen(clip) && ++count <= MOST_NAMED_CLIPS) {
            g_string_append(text, count > 1 ? ", " : heading);
            g_string_append(text, member_text(clip, "name"));
        }
    }
    if (count > MOST_NAMED_CLIPS) {
        g_string_append_printf(text, " and %zu more", count - MOST_NAMED_CLIPS);
    }
    g_string_append(text, count > 0 ? "." : "");
    return count > 0;
}

static void notify_of_clips(editor *state, void *data)
{
    const exporting *work = data;
    size_t index = 0;
    json_t *clip = NULL;
    json_array_foreach (json_object_get(work->report, "clips"), index, clip) {
        note_verdict(state, clip);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %u clip%s%s%s.", work->path ? "Baked" : "Checked", work->count,
                    work->count == 1 ? "" : "s", work->path ? " into " : "",
                    work->path ? work->path : "");
    const bool some_fail =
        name_clips(text, "\nFailing the quality check, worst first: ", work->report, fails);
    g_string_append(text, some_fail ? "" : " Nothing fails the quality check.");
    name_clips(text, "\nLooped: ", work->report, is_looped);
    name_clips(text, "\nPlayed once: ", work->report, is_played_once);
    editor_notify(state, some_fail ? SEVERITY_WARNING : SEVERITY_NOTE, "%s", text->str);
}

static bool export_effects(void *data, const fln_progress *progress, fln_error *error)
{
    exporting *work = data;
    const fln_particles_desc desc = {
        .size = sizeof desc,
        .recipe = work->recipe,
        .asset = work->character->asset,
        .clip = work->count > 0 ? work->clips[0] : NULL,
    };
    const host *plugin = work->character->host;
    const fln_cache_desc cache = {.size = sizeof cache};
    host_guard_thread(&work->files, FLN_OUTPUT_PARTICLES);
    const bool done =
        plugin->api->particles->write(&desc, &cache, work->path, progress, error) == FLN_OK;
    host_guard_thread(NULL, 0);
    return done;
}

static void notify_of_effects(editor *state, void *data)
{
    editor_notify(state, SEVERITY_NOTE, "Wrote the effects to %s", ((const exporting *)data)->path);
}

static void start_exporting(editor *state, const task_kind *kind, const char *path, bool all)
{
    if (path && file_guard_has_input(&state->character->files, path)) {
        editor_notify(state, SEVERITY_ERROR, "%s belongs to the open model; choose another name.",
                      path);
        return;
    }
    const clip_list *clips = &state->character->clips;
    const int32_t shown = state->player.clip;
    fln_error error;
    fln_recipe *recipe = document_copy_recipe(&state->document, &error);
    if (editor_check(state, recipe, &error)) {
        exporting *work = g_new(exporting, 1);
        *work = (exporting){.character = state->character,
                            .recipe = recipe,
                            .path = g_strdup(path),
                            .clips = clips->clips,
                            .count = all ? clips->count : shown != FLN_NONE};
        if (!all && shown != FLN_NONE) {
            work->clips += shown;
        }
        character_guard_output(state->character, path, &work->files);
        task_start(state, kind, work);
    }
}

void task_check_clips(editor *state)
{
    static const task_kind kind = {"Checking", false, export_clips, notify_of_clips,
                                   free_exporting};
    start_exporting(state, &kind, NULL, true);
}

void task_export_clips(editor *state, const char *path, bool all)
{
    static const task_kind kind = {"Baking", false, export_clips, notify_of_clips, free_exporting};
    start_exporting(state, &kind, path, all);
}

void task_export_effects(editor *state, const char *path)
{
    static const task_kind kind = {"Exporting", false, export_effects, notify_of_effects,
                                   free_exporting};
    start_exporting(state, &kind, path, false);
}
