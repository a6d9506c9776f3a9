#include "cli/commands/commands.h"

enum { FEWEST_BONES = 2, MOST_BONES = 1024 };

static fln_rigged *add_bones(session *run, const fln_asset *asset, uint32_t budget)
{
    g_autofree const char **meshes = arguments_values(run->arguments, "--mesh");
    g_autofree const char **materials = arguments_values(run->arguments, "--material");
    const fln_rigging_desc desc = {
        .size = sizeof desc,
        .bone_budget = budget,
        .mesh_count = (uint32_t)arguments_count(run->arguments, "--mesh"),
        .material_count = (uint32_t)arguments_count(run->arguments, "--material"),
        .meshes = meshes,
        .materials = materials};
    fln_rigged *rigged = NULL;
    if (run->api->rigging->add_bones(asset, &desc, &run->progress, &rigged, &run->error) ==
            FLN_ERROR_NOT_FOUND &&
        desc.mesh_count + desc.material_count == 0) {
        g_strlcat(run->error.message, " (--mesh NAME, --material NAME)", sizeof run->error.message);
    }
    return rigged;
}

static bool run_rig(session *run)
{
    const char *output = session_output(run);
    uint32_t budget = 0;
    if (!output || !session_integer(run, "--bones", FEWEST_BONES, MOST_BONES, &budget)) {
        return false;
    }
    const fln_rigging_api *rigging = run->api->rigging;
    fln_asset *asset = session_load(run, arguments_value(run->arguments, NULL, 0));
    fln_rigged *rigged = asset ? add_bones(run, asset, budget) : NULL;
    fln_rigged_desc added = {.size = sizeof added};
    const bool written = rigged && rigging->describe(rigged, &added, &run->error) == FLN_OK &&
                         rigging->write(rigged, output, &run->error) == FLN_OK;
    if (written) {
        terminal_note(&run->terminal, "%sWrote %s, which `flounce bake` takes with no recipe",
                      added.explanation, output);
    }
    rigging->release(rigged);
    run->api->asset->release(asset);
    return written;
}

const command rig_command = {
    .name = "rig",
    .usage = "FILE -o OUT [OPTIONS]",
    .summary = "give bones and weights to garments that have none",
    .details =
        "Finds skirts, coat tails, capes, long hair and tails by their shape, and writes the\n"
        "character with chains for them. OUT ends in .glb or .gltf, or as FILE does in .vrm or\n"
        ".fbx. A glTF, VRM or FBX file is patched, so all else stays as it was.\n"
        "\n"
        "  flounce rig hero.fbx -o rigged/hero.fbx\n"
        "  flounce bake rigged/hero.fbx -o out/hero.fbx\n"
        "  flounce rig mage.glb --mesh Cape --material 'Hair*' --bones 24 -o rigged/mage.glb\n",
    .options =
        (const option[]){
            {"--output", "OUT", "the file to write", "-o"},
            {"--mesh", "NAME", "rig only this mesh, whatever its shape", .repeats = true},
            {"--material", "NAME", "likewise for the faces of a material", .repeats = true},
            {"--bones", "N", "the most bones to add in all (default: 48)"},
            FORCE_OPTION,
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run_rig,
    .writes = FLN_OUTPUT_RIGGED,
};
