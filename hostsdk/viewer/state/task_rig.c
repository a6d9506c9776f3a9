/* Gives the character's garments bones, in a new file, and opens that. */
#include "viewer/state/task.h"

typedef struct rigging {
    const character *character;
    char *path;
    char *explanation;
    file_guard files;
} rigging;

static void free_rigging(void *data)
{
    rigging *work = data;
    file_guard_close(&work->files);
    g_free(work->path);
    g_free(work->explanation);
    g_free(work);
}

static bool rig_and_write(void *data, const fln_progress *progress, fln_error *error)
{
    rigging *work = data;
    const fln_rigging_api *api = work->character->host->api->rigging;
    fln_rigged *rigged = NULL;
    fln_rigged_desc added = {.size = sizeof added};
    host_guard_thread(&work->files, FLN_OUTPUT_RIGGED);
    const bool done =
        api->add_bones(work->character->asset, NULL, progress, &rigged, error) == FLN_OK &&
        api->describe(rigged, &added, error) == FLN_OK &&
        api->write(rigged, work->path, error) == FLN_OK;
    host_guard_thread(NULL, 0);
    work->explanation = g_strdup(added.explanation);
    api->release(rigged);
    return done;
}

static void open_rigged(editor *state, void *data)
{
    const rigging *work = data;
    editor_notify(state, SEVERITY_NOTE, "%sWrote %s", work->explanation, work->path);
    task_open_character(state, work->path);
}

void task_rig_garments(editor *state, const char *path)
{
    static const task_kind kind = {"Rigging", true, rig_and_write, open_rigged, free_rigging};
    rigging *work = g_new(rigging, 1);
    *work = (rigging){state->character, g_strdup(path)};
    character_guard_output(state->character, path, &work->files);
    task_start(state, &kind, work);
}
