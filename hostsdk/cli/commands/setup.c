#include "cli/commands/recipe_checksum.h"
#include "cli/commands/recipe_output.h"

/* --chain and --set can name a bone that is missing, or that is in a chain already. */
static bool fits_rig(session *run, const fln_asset *asset, const fln_recipe *recipe)
{
    fln_asset_desc contents = {.size = sizeof contents};
    fln_solver *solver = NULL;
    const bool fits =
        run->api->asset->describe(asset, &contents, &run->error) == FLN_OK &&
        run->api->solver->create(contents.rig, recipe, &solver, &run->error) == FLN_OK;
    run->api->solver->release(solver);
    return fits;
}

static bool set_up(session *run)
{
    if (arguments_count(run->arguments, "--recipe") > 0) {
        return session_misused(run, "setup makes a recipe and reads none; name it with -o");
    }
    const char *path = arguments_value(run->arguments, "--output", 0);
    const bool ignores_springs = arguments_count(run->arguments, "--ignore-springs") > 0;
    fln_asset *asset = session_load(run, arguments_value(run->arguments, NULL, 0));
    fln_recipe *recipe =
        asset ? session_set_up(run, asset, ignores_springs ? FLN_SETUP_IGNORE_SPRINGS : 0) : NULL;
    recipe = session_apply_options(run, recipe);
    recipe = path ? recipe_add_checksum(run, recipe) : recipe;
    const bool written =
        recipe && fits_rig(run, asset, recipe) && recipe_output_write(run, recipe, path);
    if (written && path) {
        terminal_note(&run->terminal, "Wrote %s", path);
    }
    run->api->recipe->release(recipe);
    run->api->asset->release(asset);
    return written;
}

const command setup_command = {
    .name = "setup",
    .usage = "FILE -o RECIPE",
    .summary = "write a first recipe: chains, links and colliders found from the rig",
    .details =
        "Finds hair, ears, tails, skirts, capes and ribbons by their names and shape, picks\n"
        "a preset for each, links skirts, and fits colliders to the body. A VRM's own\n"
        "springs are taken as they are, and a PMX's rigid bodies say what swings and what it\n"
        "meets. It says what it chose and why.\n"
        "\n"
        "  flounce setup hero.fbx -o hero.json\n"
        "  flounce preview hero.fbx --recipe hero.json --debug -o check.gif\n",
    .options =
        (const option[]){
            {"--output", "RECIPE", "the file to write (default: standard output)", "-o"},
            {"--chain", "BONE", "add and fit a chain that was not found", .repeats = true},
            {"--ignore-springs", NULL, "pass over VRM springs and PMX rigid bodies"},
            FORCE_OPTION,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = set_up,
    .writes = OUTPUT_OF_HOST,
};
