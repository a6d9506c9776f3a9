/* The model and the recipe that a command line names. */
#include "cli/cli.h"
#include "cli/range_option.h"

#include <stdlib.h>
#include <string.h>

fln_asset *session_load_quietly(session *run, const char *path)
{
    const int folder_count = arguments_count(run->arguments, "--search");
    g_autofree const char **folders = arguments_values(run->arguments, "--search");
    const fln_load_desc desc = {
        .size = sizeof desc, .folder_count = (uint32_t)folder_count, .folders = folders};
    fln_asset *asset = NULL;
    run->api->asset->load(run->context, path, &desc, &run->progress, &asset, &run->error);
    return asset;
}

fln_asset *session_load(session *run, const char *path)
{
    fln_asset *asset = session_load_quietly(run, path);
    fln_asset_desc contents = {.size = sizeof contents};
    run->api->asset->describe(asset, &contents, NULL);
    for (uint32_t i = 0; i < contents.warning_count; i++) {
        terminal_warn(&run->terminal, "%s", contents.warnings[i]);
    }
    return asset;
}

bool session_has_chains(const session *run, const fln_recipe *recipe)
{
    fln_blob *first = NULL;
    const bool found = run->api->recipe->get(recipe, "/chains/0", &first, NULL) == FLN_OK;
    run->api->context->blob_release(first);
    return found;
}

static fln_recipe *set_up(session *run, const fln_asset *asset, uint32_t flags,
                          const fln_recipe *base, fln_blob **explanation)
{
    const int root_count = arguments_count(run->arguments, "--chain");
    g_autofree const char **roots = arguments_values(run->arguments, "--chain");
    const fln_setup_desc desc = {.size = sizeof desc,
                                 .flags = flags,
                                 .root_count = (uint32_t)root_count,
                                 .roots = roots,
                                 .base = base};
    fln_recipe *recipe = NULL;
    run->api->setup->make_recipe(asset, &desc, &run->progress, &recipe, explanation, &run->error);
    return recipe;
}

fln_recipe *session_set_up(session *run, const fln_asset *asset, uint32_t flags)
{
    fln_blob *explanation = NULL;
    fln_recipe *recipe = set_up(run, asset, flags, NULL, &explanation);
    if (!recipe) {
        return NULL;
    }
    const char *text = run->api->context->blob_data(explanation);
    const size_t length = strlen(text);
    const int shown = (int)(length - (length > 0 && text[length - 1] == '\n'));
    if (session_has_chains(run, recipe)) {
        terminal_note(&run->terminal, "%.*s", shown, text);
    } else {
        terminal_warn(&run->terminal, "%.*s", shown, text);
    }
    run->api->context->blob_release(explanation);
    return recipe;
}

static fln_recipe *first_recipe(session *run, const fln_asset *asset)
{
    const char *path = arguments_value(run->arguments, "--recipe", 0);
    const bool has_roots = arguments_count(run->arguments, "--chain") > 0;
    if (has_roots && !asset) {
        session_misused(run, "--chain names a bone, so it needs a FILE");
        return NULL;
    }
    if (asset && !path && !has_roots) {
        terminal_note(
            &run->terminal,
            "No --recipe or --chain, so the set-up is automatic (`flounce setup` saves it).");
        return session_set_up(run, asset, 0);
    }
    fln_recipe *given = NULL;
    if (path) {
        run->api->recipe->load(run->context, path, &given, &run->error);
    } else {
        run->api->recipe->parse(run->context, "{}", 2, "command line", &given, &run->error);
    }
    if (!given || !has_roots) {
        return given;
    }
    fln_recipe *recipe = set_up(run, asset, 0, given, NULL);
    run->api->recipe->release(given);
    return recipe;
}

fln_recipe *session_edit_bone(session *run, fln_recipe *recipe, const char *pointer,
                              const char *bone)
{
    json_t *name = json_string(bone);
    char *quoted = json_dumps(name, JSON_ENCODE_ANY);
    if (!quoted) {
        session_misused(run, "a bone's name must be in UTF-8");
    }
    recipe = session_edit(run, recipe, pointer, quoted);
    free(quoted);
    json_decref(name);
    return recipe;
}

static fln_recipe *with_setting(session *run, fln_recipe *recipe, const char *setting)
{
    const char *equals = strchr(setting, '=');
    g_autofree char *pointer =
        equals && *setting == '/' ? g_strndup(setting, (size_t)(equals - setting)) : NULL;
    if (!pointer) {
        session_misused(
            run, "--set takes /POINTER=VALUE, as in /chains/hair/damping=0.2, not \"%s\"", setting);
    }
    return session_edit(run, recipe, pointer, equals ? equals + 1 : NULL);
}

fln_recipe *session_apply_options(session *run, fln_recipe *recipe)
{
    for (int i = 0; recipe && i < arguments_count(run->arguments, "--set"); i++) {
        recipe = with_setting(run, recipe, arguments_value(run->arguments, "--set", i));
    }
    return session_edit_range(run, recipe);
}

fln_recipe *session_recipe(session *run, const fln_asset *asset)
{
    return session_apply_options(run, first_recipe(run, asset));
}

bool session_check_numbers(session *run, const number_setting *settings)
{
    double number = 0;
    while (settings->name &&
           session_number(run, settings->name, settings->minimum, settings->maximum, &number)) {
        settings++;
    }
    return !settings->name;
}

fln_recipe *session_edit_numbers(session *run, fln_recipe *recipe, const number_setting *settings)
{
    for (; recipe && settings->name; settings++) {
        const char *typed = arguments_value(run->arguments, settings->name, 0);
        if (typed) {
            /* ".5" is a number to a person but not to JSON. */
            char value[32];
            snprintf(value, sizeof value, "%.17g", strtod(typed, NULL));
            recipe = session_edit(run, recipe, settings->pointer, value);
        }
    }
    return recipe;
}
