#include "cli/commands/recipe_output.h"

#include "cli/commands/recipe_checksum.h"

static bool claim(session *run, const char *path, const char *text)
{
    if (recipe_file_is_untouched(path, text)) {
        file_guard_allow(&run->files, path);
    }
    return session_claim(run, path, OUTPUT_OF_HOST);
}

bool recipe_output_claim(session *run, const char *path)
{
    return claim(run, path, "{}");
}

static bool save_recipe(session *run, const fln_recipe *recipe, const char *text, const char *path)
{
    const fln_context_api *contexts = run->api->context;
    fln_blob *backup = NULL;
    const bool saved = claim(run, path, text) &&
                       run->api->edit->save(recipe, path, 0, &backup, &run->error) == FLN_OK;
    if (contexts->blob_size(backup) > 0) {
        terminal_note(&run->terminal, "Kept the old %s as %s", path, contexts->blob_data(backup));
    }
    contexts->blob_release(backup);
    return saved;
}

bool recipe_output_write(session *run, const fln_recipe *recipe, const char *path)
{
    const fln_context_api *contexts = run->api->context;
    fln_blob *json = NULL;
    bool written = run->api->recipe->to_json(recipe, &json, &run->error) == FLN_OK;
    if (written && path) {
        written = save_recipe(run, recipe, contexts->blob_data(json), path);
    } else if (written) {
        fputs(contexts->blob_data(json), stdout);
    }
    contexts->blob_release(json);
    return written;
}
