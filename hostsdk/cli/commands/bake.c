#include "cli/baking.h"
#include "cli/clip_sources.h"
#include "cli/quality_text.h"
#include "cli/range_option.h"

static bool check_quality(session *run, const json_t *report)
{
    const json_t *clips = json_object_get(report, "clips");
    size_t failures = 0;
    for (size_t index = 0; index < json_array_size(clips); index++) {
        failures += json_is_false(json_object_get(json_array_get(clips, index), "passed"));
    }
    if (failures == 0) {
        return true;
    }
    run->failure = EXIT_QUALITY;
    return session_fail(
        run, "%s: written, but %zu of %zu clips fail the quality check; the worst is \"%s\"",
        session_output(run), failures, json_array_size(clips),
        json_string_value(json_object_get(json_array_get(clips, 0), "name")));
}

static bool print_quality(session *run, const fln_blob *blob)
{
    const fln_context_api *contexts = run->api->context;
    const char *text = contexts->blob_data(blob);
    const uint64_t size = contexts->blob_size(blob);
    const char *path = arguments_value(run->arguments, "--report", 0);
    if (path && contexts->write_file(run->context, path, text, size, &run->error) != FLN_OK) {
        return false;
    }
    json_t *report = json_loadb(text, size, 0, NULL);
    if (!report) {
        return session_fail(run, "out of memory");
    }
    if (!run->terminal.quiet) {
        terminal_clear_progress(&run->terminal);
        quality_print_table(stdout, report);
        fflush(stdout);
    }
    const bool passed = !arguments_count(run->arguments, "--strict") || check_quality(run, report);
    json_decref(report);
    return passed;
}

static bool check_report_path(session *run)
{
    const char *report = arguments_value(run->arguments, "--report", 0);
    const char *output = session_output(run);
    return !report || !paths_are_one_file(report, output) ||
           session_misused(run, "--report would overwrite %s; give it a name of its own", output);
}

static bool run_bake(session *run)
{
    if (!session_output(run) || !baking_check_options(run) || !check_report_path(run)) {
        return false;
    }
    const bool measure =
        arguments_count(run->arguments, "--report") || arguments_count(run->arguments, "--strict");
    fln_asset *asset = session_load(run, arguments_value(run->arguments, NULL, 0));
    fln_recipe *recipe = asset ? baking_recipe(run, asset) : NULL;
    bake_results results = {0};
    const bool done = recipe && baking_run(run, asset, recipe, measure, &results) &&
                      (!measure || print_quality(run, results.report));
    baking_release(run, &results);
    run->api->recipe->release(recipe);
    run->api->asset->release(asset);
    return done;
}

const command bake_command = {
    .name = "bake",
    .usage = "FILE -o OUT [OPTIONS]",
    .summary = "bake jiggle bones into a file's clips",
    .details =
        "Simulates the chains in every clip and writes the result as keys. OUT ends in .glb,\n"
        ".gltf, .vrma, or as FILE does in .vrm or .fbx; --animation-only writes .fbx from any\n"
        "FILE. A glTF, VRM or FBX file is patched, so all that is not simulated stays as it was.\n"
        "With no --recipe and no --chain, the chains are found as `flounce setup` finds them.\n"
        "\n"
        "  flounce bake fox.glb --chain Tail_Base --chain Ear_L --chain Ear_R -o out/fox.glb\n"
        "  flounce bake hero.fbx --recipe hero.json --clip Run --strict -o out/hero.fbx\n"
        "  flounce bake avatar.vrm --clips-from dances/ -o out/avatar.vrm\n",
    .options =
        (const option[]){
            {"--output", "OUT", "the file to write", "-o"},
            {"--chain", "BONE", "swing this bone and all below it", .repeats = true},
            {"--clip", "NAME", "bake only this clip", .repeats = true},
            CLIP_SOURCE_OPTIONS,
            RANGE_OPTION,
            {"--fps", "N", "keys a second (default: the source's rate, or 30)"},
            {"--loop", "auto|on|off", "close cycles without a pop (default: auto)"},
            {"--warm-up", "SECONDS", "let the chains settle on the first pose"},
            {"--draft", NULL, "only simulate; skip the mesh clean-up"},
            {"--contact-keys", NULL, "add keys between frames where contacts need them"},
            {"--reduce", "METRES", "drop keys while no tip moves by more than this"},
            {"--animation-only", NULL, "write the skeleton and the baked clips, with no mesh"},
            {"--into", "auto|character|clip", "whose file an FBX output patches (default: auto)"},
            {"--report", "FILE.json", "measure the quality, save it and print a table"},
            {"--strict", NULL, "measure it, and exit with 3 if a clip is past a limit"},
            FORCE_OPTION,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run_bake,
    .writes = FLN_OUTPUT_BAKE,
};
