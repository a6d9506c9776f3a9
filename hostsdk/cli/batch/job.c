#include "cli/batch/job.h"

#include "cli/batch/manifest.h"
#include "cli/commands/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const job_extras[EXTRA_COUNT] = {"preview", "particles"};

const command *job_extra_command(const char *extra)
{
    return strcmp(extra, preview_command.name) == 0 ? &preview_command : &particles_command;
}

const char *job_source(const job *work)
{
    return work->clips_from ? work->clips_from : work->model;
}

path_text job_path(const job *work, const char *key, const char *clip)
{
    const char *text = text_member(work->entry, key);
    const placeholders values = {work->model, job_source(work), work->source_root, clip};
    return path_template_fill(text ? text : "", &values);
}

/* `*words` becomes NULL if memory runs out. `name` may be NULL. A NULL `value` adds nothing. */
static void add(json_t **words, const char *name, const char *value)
{
    if (!value) {
        return;
    }
    /* A file's name need not be UTF-8. */
    if ((name && json_array_append_new(*words, json_string(name)) != 0) ||
        json_array_append_new(*words, json_string_nocheck(value)) != 0) {
        json_decref(*words);
        *words = NULL;
    }
}

static void add_each(json_t **words, const char *name, const json_t *values)
{
    for (size_t index = 0; index < json_array_size(values); index++) {
        add(words, name, json_string_value(json_array_get(values, index)));
    }
}

static void add_setting(json_t **words, const char *pointer, const json_t *value)
{
    if (!value) {
        return;
    }
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_t *setting = text ? json_sprintf("%s=%s", pointer, text) : NULL;
    if (setting) {
        add(words, "--set", json_string_value(setting));
    } else {
        json_decref(*words);
        *words = NULL;
    }
    json_decref(setting);
    free(text);
}

json_t *job_setup_words(const job *work)
{
    const json_t *entry = work->entry;
    json_t *words = json_array();
    add(&words, NULL, path_format("%s%s", work->model[0] == '-' ? "./" : "", work->model).text);
    add_each(&words, "--search", json_object_get(entry, "search"));
    add(&words, "--recipe",
        json_object_get(entry, "recipe") ? job_path(work, "recipe", NULL).text : NULL);
    add_each(&words, "--chain", json_object_get(entry, "chains"));
    add_setting(&words, "/bake/fps", json_object_get(entry, "fps"));
    add_setting(&words, "/bake/range", json_object_get(entry, "range"));
    add_setting(&words, "/bake/loop", json_object_get(entry, "loop"));
    add_setting(&words, "/bake/contact_keys", json_object_get(entry, "contact_keys"));
    add_setting(&words, "/bake/animation_only", json_object_get(entry, "animation_only"));
    add_setting(&words, "/bake/into", json_object_get(entry, "into"));
    json_t *settings = json_object_get(entry, "set");
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at)) {
        add_setting(&words, json_object_iter_key(at), json_object_iter_value(at));
    }
    const json_t *overrides = json_object_get(entry, "overrides");
    for (size_t index = 0; index < json_array_size(overrides); index++) {
        add_setting(&words, "/clips/-", json_array_get(overrides, index));
    }
    add_each(&words, "--set", json_object_get(entry, TYPED_SETTINGS));
    return words;
}

static json_t *words_for_output(const job *work, const char *output)
{
    json_t *words = job_setup_words(work);
    add(&words, "--clips-from", work->clips_from);
    add(&words, "--retarget", text_member(work->entry, "retarget"));
    add(&words, "--root-motion", text_member(work->entry, "root_motion"));
    add(&words, "--bone-map",
        json_object_get(work->entry, "bone_map") ? job_path(work, "bone_map", NULL).text : NULL);
    add(&words, "-o", output);
    return words;
}

json_t *job_bake_words(const job *work)
{
    json_t *words = words_for_output(work, job_path(work, "output", NULL).text);
    add_each(&words, "--clip", json_object_get(work->entry, "clips"));
    return words;
}

const json_t *job_extra_options(const job *work, const char *extra)
{
    return json_object_get(work->entry, path_format("%s_options", extra).text);
}

json_t *job_extra_words(const job *work, const char *extra, const char *clip)
{
    json_t *words = words_for_output(work, job_path(work, extra, clip).text);
    add(&words, "--clip", clip);
    add_each(&words, NULL, job_extra_options(work, extra));
    return words;
}

bool job_parse_words(const command *chosen, const json_t *words, arguments *parsed,
                     fln_error *error)
{
    const size_t count = json_array_size(words);
    if (!words) {
        *error = (fln_error){FLN_ERROR_MEMORY, .message = "out of memory"};
        return false;
    }
    g_autofree const char **texts = g_new0(const char *, count + 1);
    for (size_t index = 0; index < count; index++) {
        texts[index] = json_string_value(json_array_get(words, index));
    }
    const option *const lists[] = {chosen->options, common_options, NULL};
    return arguments_parse((int)count, texts, lists, parsed, error);
}

char *job_command_line(const job *work)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./=";
    json_auto_t *words = job_bake_words(work);
    if (!words) {
        return NULL;
    }
    GString *line = g_string_new("flounce bake");
    for (size_t index = 0; index < json_array_size(words); index++) {
        const char *word = json_string_value(json_array_get(words, index));
        g_autofree char *quoted = *word && !word[strspn(word, plain)] ? NULL : os_quote(word);
        g_string_append_printf(line, " %s", quoted ? quoted : word);
    }
    return g_string_free(line, false);
}
