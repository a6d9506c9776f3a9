#include "recipe/save.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/json.h"
#include "base/real_path.h"
#include "recipe/comments.h"
#include "recipe/named_files.h"

#include <string.h>

/* NULL for `json` counts as out of memory. */
static fln_blob *text_of(fln_context *context, const json_t *json, const json_t *comments,
                         fln_error *error)
{
    SCRATCH_BUFFER(text, context);
    if (json) {
        comments_write(&text, json, comments);
    }
    if (!json || text.failed) {
        fail_memory(error);
        return NULL;
    }
    return blob_create(context, text.data, text.size, error);
}

fln_blob *recipe_to_text(const fln_recipe *recipe, bool with_comments, fln_error *error)
{
    return text_of(recipe->base.context, recipe->json, with_comments ? recipe->comments : NULL,
                   error);
}

/* Adds `step` to the count of each comment in the text. False if it is not JSON, which is no error,
 * or when out of memory. */
static bool count_comments(const fln_context *context, const char *text, size_t size, int step,
                           json_t *counts, fln_error *error)
{
    fln_error fault;
    json_auto_t *value = json_read_lenient(context, text, size, "", &fault);
    if (!value) {
        return fault.code == FLN_ERROR_MEMORY && fail_memory(error);
    }
    json_auto_t *comments = comments_read(context, text, size, error);
    json_auto_t *list = json_array();
    bool done = comments && comments_gather(comments, list);
    for (size_t i = 0; done && i < json_array_size(list); i++) {
        const char *comment = json_string_value(json_array_get(list, i));
        const json_int_t count = json_integer_value(json_object_get(counts, comment));
        done = json_object_set_new_nocheck(counts, comment, json_integer(count + step)) == 0;
    }
    return done || fail_memory(error);
}

/* True also where that cannot be told. */
static bool loses_comments(const char *old, size_t size, const fln_blob *text, fln_error *error)
{
    const fln_context *context = text->base.context;
    json_auto_t *counts = json_object();
    bool loses = !(counts || fail_memory(error)) ||
                 !count_comments(context, old, size, 1, counts, error) ||
                 !count_comments(context, text->data, text->size, -1, counts, error);
    const char *comment = NULL;
    const json_t *count = NULL;
    json_object_foreach (counts, comment, count) {
        loses |= json_integer_value(count) > 0;
    }
    return loses;
}

static const char *free_backup_name(arena *memory, const char *path)
{
    const char *name = arena_format(memory, "%s.bak", path);
    for (unsigned number = 2; name && path_resolve(memory, name); number++) {
        name = arena_format(memory, "%s.%u.bak", path, number);
    }
    return name;
}

/* Returns the backup's path, as recipe_save does. */
static fln_blob *back_up(const char *path, const fln_blob *text, bool always, fln_error *error)
{
    fln_context *context = text->base.context;
    SCRATCH_ARENA(scratch, context);
    char *old = NULL;
    size_t size = 0;
    if (path_is_file(path) && !file_read(&scratch, path, LIMIT_RECIPE_BYTES, &old, &size, error)) {
        return NULL;
    }
    const bool is_needed = size > 0 && (always || loses_comments(old, size, text, error));
    const char *name = is_needed ? free_backup_name(&scratch, path) : "";
    if (scratch.failed || error->code != FLN_OK) {
        fail_memory(error);
        return NULL;
    }
    fln_blob *backup = blob_create(context, name, strlen(name), error);
    return backup ? object_finish_creating(
                        backup, !is_needed || file_write(context, name, old, size, error), error)
                  : NULL;
}

fln_blob *recipe_save(const fln_recipe *recipe, const char *path, bool always_back_up,
                      fln_error *error)
{
    json_auto_t *json = recipe_json_at(recipe, path);
    fln_blob *text = text_of(recipe->base.context, json, recipe->comments, error);
    /* The output is opened first, so that a file that cannot be replaced gets no backup. */
    output_file *file = text ? output_open(recipe->base.context, path, error) : NULL;
    fln_blob *backup = file ? back_up(path, text, always_back_up, error) : NULL;
    if (backup) {
        output_write(file, text->data, text->size);
        backup = object_finish_creating(backup, output_commit(file, error), error);
    } else {
        output_abandon(file);
    }
    object_release(text);
    return backup;
}
