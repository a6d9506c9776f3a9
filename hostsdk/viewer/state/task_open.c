/* Opening goes through the command line's own code, so the window shows what it would bake. */
#include "cli/commands/commands.h"
#include "viewer/state/document_file.h"
#include "viewer/state/task.h"

typedef struct opening {
    const host *host;
    char **words;
    arguments arguments;
    bool keeps_recipe;
    character *character;
    char *recipe_text; /* NULL if the recipe is bad, which must not hide the character */
    fln_error recipe_error;
    fln_solver *solver; /* loads the props and sets the partners up, so that the window need not */
    char *messages;
    bool warned;
} opening;

static void free_opening(void *data)
{
    opening *open = data;
    open->host->api->solver->release(open->solver);
    character_free(open->character);
    arguments_free(&open->arguments);
    g_strfreev(open->words);
    g_free(open->recipe_text);
    g_free(open->messages);
    g_free(open);
}

static bool read_inputs(opening *open, session *run)
{
    open->character = character_load(open->host, run);
    if (!open->character || open->keeps_recipe) {
        return open->character;
    }
    fln_recipe *recipe = session_recipe(run, open->character->asset);
    fln_blob *json = NULL;
    if (recipe) {
        run->api->edit->to_text(recipe, &json, &run->error);
    }
    if (recipe && open->character->rig) {
        run->api->solver->create(open->character->rig, recipe, &open->solver, NULL);
    }
    run->api->recipe->release(recipe);
    open->recipe_text = host_take_text(open->host, json);
    open->recipe_error = run->error;
    return recipe || run->error.code != FLN_ERROR_CANCELLED;
}

static bool open_files(void *data, const fln_progress *progress, fln_error *error)
{
    opening *open = data;
    const option *const lists[] = {view_options, common_options, NULL};
    if (!arguments_parse((int)g_strv_length(open->words), (const char *const *)open->words, lists,
                         &open->arguments, error)) {
        return false;
    }
    os_text_stream messages;
    if (!os_text_stream_open(&messages)) {
        return refuse(error, "out of memory");
    }
    session run = {.api = open->host->api,
                   .arguments = &open->arguments,
                   .context = open->host->context,
                   .progress = *progress};
    terminal_open(&run.terminal, messages.stream, false);
    const bool opened = read_inputs(open, &run);
    open->warned = json_object_size(run.terminal.warned) > 0;
    terminal_close(&run.terminal);
    open->messages = os_text_stream_close(&messages);
    *error = run.error;
    return opened;
}

/* What --set and --chain change counts as an edit of the recipe's file. */
static bool start_document(document *file, const opening *open, fln_error *error)
{
    const char *path = arguments_value(&open->arguments, "--recipe", 0);
    if (path && !document_load(file, path, NULL, error)) {
        /* The path is kept, so that the file is loaded once the user has corrected it. */
        file->path = g_strdup(path);
        return false;
    }
    if (!open->recipe_text) {
        *error = open->recipe_error;
        return false;
    }
    return path ? document_set_text(file, open->recipe_text, "Command Line", error)
                : document_start(file, open->recipe_text, error);
}

static void swap_character(editor *state, character *model)
{
    document kept = state->document;
    document_init(&state->document, state->character);
    editor_set_character(state, model);
    document_clear(&state->document);
    kept.character = model;
    kept.revision++;
    state->document = kept;
    state->roles_revision = 0;
}

static void show_opened(editor *state, void *data)
{
    opening *open = data;
    if (open->keeps_recipe) {
        swap_character(state, g_steal_pointer(&open->character));
    } else {
        editor_set_character(state, g_steal_pointer(&open->character));
    }
    if (*open->messages) {
        editor_notify(state, open->warned ? SEVERITY_WARNING : SEVERITY_NOTE, "%s", open->messages);
    }
    const bool is_automatic = !open->keeps_recipe && state->character->asset &&
                              arguments_count(&open->arguments, "--recipe") +
                                      arguments_count(&open->arguments, "--chain") ==
                                  0;
    if (is_automatic) {
        editor_notify(state, SEVERITY_NOTE,
                      "The set-up is automatic; Messages tells what was found.");
    }
    fln_error error;
    editor_check(state, open->keeps_recipe || start_document(&state->document, open, &error),
                 &error);
}

static const task_kind open_kind = {"Opening", true, open_files, show_opened, free_opening};

static void start_opening(editor *state, const char *const *words, bool keeps_recipe)
{
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    for (char **word = state->search_words; word && *word; word++) {
        g_strv_builder_add(line, *word);
    }
    for (; *words; words++) {
        g_strv_builder_add(line, *words);
    }
    opening *open = g_new(opening, 1);
    *open = (opening){state->host, g_strv_builder_end(line), .keeps_recipe = keeps_recipe};
    task_start(state, &open_kind, open);
}

void task_open(editor *state, const char *const *words)
{
    start_opening(state, words, false);
}

void task_open_character(editor *state, const char *path)
{
    start_opening(state, (const char *[]){"--", path, NULL}, false);
}

void task_use_clips_from(editor *state, const char *path)
{
    start_opening(state, (const char *[]){"--clips-from", path, "--", state->character->path, NULL},
                  true);
}
