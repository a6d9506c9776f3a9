#include "viewer/state/document.h"

#include <string.h>

enum { LONGEST_HISTORY = 1000 };

typedef struct step {
    char *text;
    char *label;
} step;

static void free_step(void *data)
{
    step *old = data;
    g_free(old->text);
    g_free(old->label);
    g_free(old);
}

static step *step_at(const document *file, guint place)
{
    return file->history->pdata[place];
}

static fln_recipe *parse(const document *file, const char *text, fln_error *error)
{
    const host *plugin = file->character->host;
    fln_recipe *recipe = NULL;
    plugin->api->recipe->parse(plugin->context, text, strlen(text), file->path, &recipe, error);
    return recipe;
}

static bool chains_fit(document *file, const fln_recipe *recipe, const json_t *given,
                       fln_error *error)
{
    const character *model = file->character;
    if (!model->rig) {
        return json_array_size(json_object_get(given, "chains")) == 0 ||
               refuse(error, "The recipe has chains, so open its character first.");
    }
    fln_solver *solver = NULL;
    if (model->host->api->solver->create(model->rig, recipe, &solver, error) != FLN_OK) {
        return false;
    }
    model->host->api->solver->release(file->solver);
    file->solver = solver;
    return true;
}

/* Starting effects is costly, and a drag changes only numbers, which parsing has checked. */
static bool effects_fit(const document *file, const fln_recipe *recipe, const json_t *given,
                        fln_error *error)
{
    if (file->in_gesture || json_array_size(json_object_get(given, "effects")) == 0) {
        return true;
    }
    const fln_particles_api *api = file->character->host->api->particles;
    const fln_particles_desc desc = {
        .size = sizeof desc, .recipe = recipe, .asset = file->character->asset};
    fln_particles *particles = NULL;
    const fln_status status = api->create(&desc, NULL, &particles, error);
    api->release(particles);
    return status == FLN_OK;
}

/* Takes the recipe, which may be NULL, and returns its text if it is now in force. */
static char *adopt(document *file, fln_recipe *recipe, fln_error *error)
{
    const host *plugin = file->character->host;
    const fln_recipe_api *recipes = plugin->api->recipe;
    fln_blob *blob = NULL;
    if (recipe) {
        plugin->api->edit->to_text(recipe, &blob, error);
    }
    g_autofree char *text = host_take_text(plugin, blob);
    json_auto_t *given = text && recipes->to_json(recipe, &blob, error) == FLN_OK
                             ? host_take_json(plugin, blob)
                             : NULL;
    if (!given || !chains_fit(file, recipe, given, error) ||
        !effects_fit(file, recipe, given, error) ||
        recipes->get(recipe, "", &blob, error) != FLN_OK) {
        recipes->release(recipe);
        return NULL;
    }
    recipes->release(file->recipe);
    json_decref(file->given);
    json_decref(file->in_force);
    file->recipe = recipe;
    file->given = json_incref(given);
    file->in_force = host_take_json(plugin, blob);
    file->revision++;
    return g_steal_pointer(&text);
}

static void push_step(document *file, const char *text, const char *label)
{
    step *added = g_new(step, 1);
    *added = (step){g_strdup(text), g_strdup(label)};
    g_ptr_array_add(file->history, added);
    if (file->history->len > LONGEST_HISTORY) {
        g_ptr_array_remove_index(file->history, 0);
    }
    file->place = file->history->len - 1;
}

static void drop_gesture_step(document *file)
{
    if (file->gesture_has_step) {
        g_ptr_array_remove_index(file->history, file->place--);
        file->gesture_has_step = false;
    }
}

bool document_commit(document *file, fln_recipe *recipe, const char *label, fln_error *error)
{
    g_autofree char *text = adopt(file, recipe, error);
    if (!text) {
        return false;
    }
    drop_gesture_step(file);
    if (strcmp(text, document_text(file)) != 0) {
        g_ptr_array_set_size(file->history, (int)file->place + 1);
        push_step(file, text, label);
        file->gesture_has_step = file->in_gesture;
    }
    return true;
}

void document_init(document *file, const character *model)
{
    *file = (document){model, .history = g_ptr_array_new_with_free_func(free_step)};
    fln_error error;
    if (!document_start(file, "{\"version\": 1}", &error)) {
        g_error("%s", error.message);
    }
}

void document_clear(document *file)
{
    file->character->host->api->solver->release(file->solver);
    file->character->host->api->recipe->release(file->recipe);
    json_decref(file->given);
    json_decref(file->in_force);
    g_free(file->path);
    g_free(file->saved_text);
    g_free(file->disk_bytes);
    g_ptr_array_unref(file->history);
}

bool document_start(document *file, const char *text, fln_error *error)
{
    char *adopted = adopt(file, parse(file, text, error), error);
    if (!adopted) {
        return false;
    }
    document_end_gesture(file);
    g_ptr_array_set_size(file->history, 0);
    push_step(file, adopted, NULL);
    g_free(file->saved_text);
    file->saved_text = adopted;
    return true;
}

bool document_set_text(document *file, const char *text, const char *label, fln_error *error)
{
    return document_commit(file, parse(file, text, error), label, error);
}

bool document_edit(document *file, const json_t *edits, const char *label, fln_error *error)
{
    const character *model = file->character;
    g_autofree char *changes = value_to_text(edits);
    fln_recipe *edited = NULL;
    model->host->api->edit->change(file->recipe, model->rig, changes, &edited, error);
    return document_commit(file, edited, label, error);
}

void document_begin_gesture(document *file)
{
    file->in_gesture = true;
    file->gesture_has_step = false;
}

void document_end_gesture(document *file)
{
    file->in_gesture = false;
    file->gesture_has_step = false;
}

void document_cancel_gesture(document *file)
{
    fln_error error;
    if (file->gesture_has_step && document_step(file, -1, &error)) {
        g_ptr_array_set_size(file->history, (int)file->place + 1);
    }
    document_end_gesture(file);
}

const char *document_step_label(const document *file, int direction)
{
    const guint place = direction < 0 ? file->place : file->place + 1;
    return place > 0 && place < file->history->len ? step_at(file, place)->label : NULL;
}

bool document_step(document *file, int direction, fln_error *error)
{
    if (!document_step_label(file, direction)) {
        return refuse(error, "There is nothing to %s.", direction < 0 ? "undo" : "redo");
    }
    const guint place = file->place + (guint)direction;
    g_autofree char *text = adopt(file, parse(file, step_at(file, place)->text, error), error);
    if (text) {
        file->place = place;
        file->gesture_has_step = false;
    }
    return text;
}

const char *document_text(const document *file)
{
    return step_at(file, file->place)->text;
}

bool document_is_modified(const document *file)
{
    return g_strcmp0(document_text(file), file->saved_text) != 0;
}

fln_recipe *document_copy_recipe(const document *file, fln_error *error)
{
    return parse(file, document_text(file), error);
}
