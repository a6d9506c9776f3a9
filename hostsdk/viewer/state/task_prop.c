/* Adds a prop or a partner. Its file is read, and a partner set up, away from the window. */
#include "viewer/state/task.h"

#include <string.h>

/* In the character's sizes, so that the two do not start inside each other. */
static const double PARTNER_DISTANCE = 0.6;

typedef struct adding {
    const character *character;
    const char *section;
    fln_recipe *recipe;
    fln_solver *solver; /* keeps what was loaded until the document has it too */
} adding;

static void free_adding(void *data)
{
    adding *work = data;
    work->character->host->api->solver->release(work->solver);
    work->character->host->api->recipe->release(work->recipe);
    g_free(work);
}

static bool load(void *data, const fln_progress *progress G_GNUC_UNUSED, fln_error *error)
{
    adding *work = data;
    return work->character->host->api->solver->create(work->character->rig, work->recipe,
                                                      &work->solver, error) == FLN_OK;
}

static void take_added(editor *state, void *data)
{
    adding *work = data;
    fln_error error;
    if (editor_check(
            state, document_commit(&state->document, g_steal_pointer(&work->recipe), "Add", &error),
            &error)) {
        const size_t count = json_array_size(json_object_get(state->document.given, work->section));
        selection_set(&state->selection, work->section, (int)count - 1);
        selection_set_bone(&state->selection, FLN_NONE);
        state->tool = TOOL_MOVE;
        state->needs_framing |= strcmp(work->section, "partners") == 0;
    }
}

/* From the recipe's folder if it lies below that, so that the two can be moved together. */
static char *name_in_recipe(const document *file, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *recipe = file->path ? g_canonicalize_filename(file->path, NULL) : NULL;
    g_autofree char *folder = recipe ? g_path_get_dirname(recipe) : NULL;
    const char *rest = folder && g_str_has_prefix(whole, folder) ? whole + strlen(folder) : "";
    return g_strdup(G_IS_DIR_SEPARATOR(*rest) ? rest + 1 : whole);
}

void task_add_prop(editor *state, const char *path, bool is_partner)
{
    static const task_kind kind = {"Opening", true, load, take_added, free_adding};
    const char *section = is_partner ? "partners" : "props";
    const size_t earlier = json_array_size(json_object_get(state->document.given, section));
    const double size = state->character->size;
    g_autofree char *name = name_in_recipe(&state->document, path);
    json_auto_t *item = json_pack("{ss}", "file", name);
    if (item && is_partner) {
        const vec3s beside = {{(float)(PARTNER_DISTANCE * size * (double)(earlier + 1)), 0, 0}};
        json_object_set_new(item, "offset", vector_to_json(beside, step_for(size, 2)));
    }
    if (item && is_partner && earlier > 0) {
        json_object_set_new(item, "name", json_sprintf("partner%zu", earlier + 1));
    }
    g_autofree char *pointer = g_strdup_printf("/%s/-", section);
    g_autofree char *text = item ? value_to_text(item) : NULL;
    fln_recipe *edited = NULL;
    fln_error error;
    const bool is_added = text ? state->host->api->recipe->edit(state->document.recipe, pointer,
                                                                text, &edited, &error) == FLN_OK
                               : refuse(&error, "A recipe can name only files in UTF-8.");
    if (editor_check(state, is_added, &error)) {
        adding *work = g_new(adding, 1);
        *work = (adding){state->character, section, edited};
        task_start(state, &kind, work);
    }
}
