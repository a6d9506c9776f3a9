#include "cli/clip_sources.h"
#include "cli/commands/recipe_checksum.h"
#include "cli/commands/recipe_output.h"
#include "cli/range_option.h"
#include "cli/start_clips.h"

static bool state_error(session *run, const fln_blob *blob)
{
    const char *text = run->api->context->blob_data(blob);
    json_auto_t *report = json_loads(text, 0, NULL);
    if (!report) {
        return session_fail(run, "out of memory");
    }
    terminal_clear_progress(&run->terminal);
    if (arguments_count(run->arguments, "--json") > 0) {
        fputs(text, stdout);
    } else if (!run->terminal.quiet) {
        print_plain(stdout, "%s\n", json_string_value(json_object_get(report, "text")));
    }
    fflush(stdout);
    return true;
}

/* --range counts this clip's frames, and the recipe is for others too. So it gets back the range
 * that --recipe has, if any. */
static fln_recipe *without_range_option(session *run, fln_recipe *fitted)
{
    const fln_api *api = run->api;
    const char *path = arguments_value(run->arguments, "--recipe", 0);
    fln_recipe *given = NULL;
    fln_blob *range = NULL;
    if (path && api->recipe->load(run->context, path, &given, NULL) == FLN_OK) {
        api->recipe->get(given, "/bake/range", &range, NULL);
    }
    json_auto_t *frames = range ? json_loads(api->context->blob_data(range), 0, NULL) : NULL;
    fitted = session_edit(run, fitted, "/bake/range",
                          json_array_size(frames) > 0 ? api->context->blob_data(range) : "null");
    api->context->blob_release(range);
    api->recipe->release(given);
    return fitted;
}

static bool fit_and_write(session *run, const fln_asset *asset, const fln_recipe *recipe,
                          const clip_list *list)
{
    const char *path = session_output(run);
    const bool is_draft = arguments_count(run->arguments, "--draft") > 0;
    const fln_bake_desc desc = {sizeof desc, is_draft ? FLN_BAKE_DRAFT : 0, asset};
    fln_recipe *fitted = NULL;
    fln_blob *report = NULL;
    if (recipe_output_claim(run, path)) {
        run->api->fit->fit(list->clips, list->count, recipe, &desc, &run->progress, &fitted,
                           &report, &run->error);
    }
    if (fitted && arguments_count(run->arguments, "--range") > 0) {
        fitted = without_range_option(run, fitted);
    }
    fitted = recipe_add_checksum(run, fitted);
    const bool done = fitted && recipe_output_write(run, fitted, path) && state_error(run, report);
    if (done) {
        terminal_note(&run->terminal, "Wrote %s", path);
    }
    run->api->context->blob_release(report);
    run->api->recipe->release(fitted);
    return done;
}

static bool check_for_clips(session *run, const clip_list *list)
{
    return list->count > 0 ||
           session_fail(run, "%s: has no clip to fit to; bring one in with --clips-from",
                        arguments_value(run->arguments, NULL, 0));
}

static bool run_fit(session *run)
{
    if (!session_output(run)) {
        return false;
    }
    fln_asset *asset = session_load(run, arguments_value(run->arguments, NULL, 0));
    fln_recipe *recipe = asset ? session_recipe(run, asset) : NULL;
    clip_list list = {0};
    const bool done =
        recipe && clip_list_gather(run, asset, &list) && check_for_clips(run, &list) &&
        start_clips_gather(run, asset, recipe, &list) && fit_and_write(run, asset, recipe, &list);
    clip_list_free(run, &list);
    run->api->recipe->release(recipe);
    run->api->asset->release(asset);
    return done;
}

const command fit_command = {
    .name = "fit",
    .usage = "FILE -o RECIPE [OPTIONS]",
    .summary = "find the settings that reproduce a clip's animated chains",
    .details =
        "Takes a clip whose hair or cloth is already animated, by hand or by any tool, and\n"
        "writes the recipe that moves the most like it. It states the error as a share of the\n"
        "swing. The chains, links and colliders are those of --recipe, or else of `flounce\n"
        "setup`. Of many clips, it uses those that swing most.\n"
        "\n"
        "  flounce fit approved.fbx --clip Turn -o hero.json\n"
        "  flounce fit hero.fbx --clips-from approved.fbx --recipe hero.json -o fitted.json\n",
    .options =
        (const option[]){
            {"--output", "RECIPE", "the file to write", "-o"},
            {"--chain", "BONE", "fit this bone and all below it", .repeats = true},
            {"--clip", "NAME", "fit to this clip", .repeats = true},
            CLIP_SOURCE_OPTIONS,
            RANGE_OPTION,
            {"--draft", NULL, "try only the simulation, with no mesh clean-up; it is quicker"},
            {"--json", NULL, "print the errors and settings as JSON"},
            FORCE_OPTION,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run_fit,
    .writes = OUTPUT_OF_HOST,
};
