#include "cli/recipe_checksum.h"

#include "cli/digest.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

static digest digest_of_recipe_text(const char *text)
{
    json_t *recipe = json_loads(text, 0, NULL);
    const digest result = digest_of_recipe(recipe);
    json_decref(recipe);
    return result;
}

fln_recipe *recipe_add_checksum(session *run, fln_recipe *recipe)
{
    fln_blob *text = NULL;
    digest sum = {""};
    if (recipe && run->api->recipe->to_json(recipe, &text, &run->error) == FLN_OK) {
        sum = digest_of_recipe_text(run->api->context->blob_data(text));
    }
    if (text && !sum.text[0]) {
        session_fail(run, "out of memory");
    }
    run->api->context->blob_release(text);
    char quoted[sizeof sum.text + 2];
    snprintf(quoted, sizeof quoted, "\"%s\"", sum.text);
    return session_edit(run, recipe, "/" CHECKSUM_KEY, sum.text[0] ? quoted : NULL);
}

bool recipe_file_is_untouched(const char *path, const char *fresh)
{
    struct stat status;
    const bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    /* Strict JSON, so that a comment counts as work. */
    json_t *old = is_file ? json_load_file(path, JSON_REJECT_DUPLICATES, NULL) : NULL;
    const digest now = digest_of_recipe(old);
    const char *written = json_string_value(json_object_get(old, CHECKSUM_KEY));
    const bool is_untouched =
        now.text[0] && ((written && strcmp(written, now.text) == 0) ||
                        strcmp(now.text, digest_of_recipe_text(fresh).text) == 0);
    json_decref(old);
    return is_untouched;
}
