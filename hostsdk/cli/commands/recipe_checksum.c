#include "cli/commands/recipe_checksum.h"

#include "cli/digest.h"
#include "cli/json_file.h"

#include <string.h>

#define CHECKSUM_KEY "checksum"

/* Layout, line endings and the order of keys play no part. Empty for NULL, or if memory ran out. */
static digest digest_of_recipe(const json_t *recipe)
{
    json_t *settings = json_object();
    const bool copied = json_object_update(settings, (json_t *)recipe) == 0;
    json_object_del(settings, CHECKSUM_KEY);
    const digest result = digest_of_json(copied ? settings : NULL);
    json_decref(settings);
    return result;
}

/* Such a recipe holds no work, and so needs no checksum. */
static bool is_blank(const json_t *recipe)
{
    return json_is_object(recipe) &&
           json_object_size(recipe) == (json_object_get(recipe, "version") ? 1 : 0);
}

fln_recipe *recipe_add_checksum(session *run, fln_recipe *recipe)
{
    fln_blob *text = NULL;
    if (!recipe || run->api->recipe->to_json(recipe, &text, &run->error) != FLN_OK) {
        run->api->recipe->release(recipe);
        return NULL;
    }
    json_auto_t *settings = json_loads(run->api->context->blob_data(text), 0, NULL);
    run->api->context->blob_release(text);
    if (is_blank(settings)) {
        return recipe;
    }
    const digest sum = digest_of_recipe(settings);
    if (!sum.text[0]) {
        session_fail(run, "out of memory");
    }
    char quoted[sizeof sum.text + 2];
    snprintf(quoted, sizeof quoted, "\"%s\"", sum.text);
    return session_edit(run, recipe, "/" CHECKSUM_KEY, sum.text[0] ? quoted : NULL);
}

bool recipe_file_is_untouched(const char *path, const char *fresh)
{
    /* Strict JSON, so that a comment counts as work. */
    json_auto_t *old = json_file_read(path, JSON_REJECT_DUPLICATES);
    json_auto_t *replacement = json_loads(fresh, 0, NULL);
    const digest now = digest_of_recipe(old);
    const char *written = json_string_value(json_object_get(old, CHECKSUM_KEY));
    return now.text[0] && (is_blank(old) || (written && strcmp(written, now.text) == 0) ||
                           strcmp(now.text, digest_of_recipe(replacement).text) == 0);
}
