#include "cli/clip_sources.h"
#include "cli/range_option.h"
#include "cli/start_clips.h"
#include "media/media.h"

#include <math.h>
#include <string.h>

enum { MOST_SECONDS = 14400, MOST_FPS = 1000, LONGEST_SIDE = 4096 };

static bool ends_with(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

static bool read_content(session *run, const char *output, fln_cache_desc *cache)
{
    const bool maps = arguments_count(run->arguments, "--maps");
    const bool field = arguments_count(run->arguments, "--field");
    cache->content = maps ? FLN_CACHE_MAPS : field ? FLN_CACHE_FIELD : FLN_CACHE_PARTICLES;
    cache->flags = arguments_count(run->arguments, "--alone") ? FLN_CACHE_ALONE : 0;
    if (maps && field) {
        return session_misused(run, "--maps and --field write different files; run once for each");
    }
    if (!maps && !field && arguments_count(run->arguments, "--side")) {
        return session_misused(run, "--side goes with --maps or --field");
    }
    const bool takes_field = ends_with(output, ".png") || ends_with(output, ".exr") ||
                             ends_with(output, ".glb") || ends_with(output, ".gltf");
    return !field || takes_field ||
           session_misused(run, "%s: a field is written as .png, .exr, .glb or .gltf", output);
}

static bool read_options(session *run, const char *output, fln_cache_desc *cache)
{
    static const char *const about_clips[] = {"--clip", "--clips-from", "--chain"};
    for (size_t i = 0; i < sizeof about_clips / sizeof *about_clips; i++) {
        if (arguments_count(run->arguments, about_clips[i]) &&
            !arguments_count(run->arguments, NULL)) {
            return session_misused(run, "%s needs a FILE", about_clips[i]);
        }
    }
    cache->seconds = NAN;
    const bool read = session_number(run, "--seconds", 0, MOST_SECONDS, &cache->seconds) &&
                      session_number(run, "--fps", 1e-3, MOST_FPS, &cache->fps) &&
                      session_integer(run, "--side", 1, LONGEST_SIDE, &cache->side) &&
                      read_content(run, output, cache);
    /* To the plugin 0 is the default length, and to a user it is the first frame alone. */
    cache->seconds = isnan(cache->seconds) ? 0 : fmax(cache->seconds, 1e-9);
    return read;
}

static bool run_particles(session *run)
{
    media_host host = {run->api->context, run->context};
    fln_cache_desc cache = {.size = sizeof cache, .user = &host};
    const char *output = session_output(run);
    if (!output || !read_options(run, output, &cache)) {
        return false;
    }
    const char *extension = strrchr(output, '.');
    if (extension && g_ascii_strcasecmp(extension, ".png") == 0) {
        cache.store_image = media_store_png;
    }
    const char *path = arguments_value(run->arguments, NULL, 0);
    fln_asset *asset = path ? session_load(run, path) : NULL;
    fln_recipe *recipe = asset || !path ? session_recipe(run, asset) : NULL;
    clip_list clips = {0};
    bool done = recipe && (!asset || (clip_list_gather(run, asset, &clips) &&
                                      start_clips_gather(run, asset, recipe, &clips)));
    /* The plugin knows which files it will write, but asks about them only after the bake. */
    done = done && (!file_guard_has_input(&run->files, output) ||
                    session_claim(run, output, FLN_OUTPUT_PARTICLES));
    const fln_particles_desc desc = {.size = sizeof desc,
                                     .recipe = recipe,
                                     .asset = asset,
                                     .clip = clips.count > 0 ? clips.clips[0] : NULL};
    const char **effects = arguments_values(run->arguments, "--effect");
    cache.effects = effects;
    done = done &&
           run->api->particles->write(&desc, &cache, output, &run->progress, &run->error) == FLN_OK;
    if (done) {
        terminal_note(&run->terminal, "Wrote %s.", output);
    }
    g_free(effects);
    clip_list_free(run, &clips);
    run->api->recipe->release(recipe);
    run->api->asset->release(asset);
    return done;
}

const command particles_command = {
    .name = "particles",
    .usage = "[FILE] -o OUT [OPTIONS]",
    .summary = "bake a recipe's particle effects into a cache",
    .details =
        "Plays the recipe's effects, on FILE's clip after its jiggle if there is one. Frame n is\n"
        "at n/fps seconds. The extension of OUT picks the format:\n"
        "\n"
        "  ####.ply  a file for each frame, for Houdini\n"
        "  .usda     a USD PointInstancer for each effect\n"
        "  .glb      skinned meshes that play in any glTF viewer, with the character\n"
        "  .exr      vertex animation textures, with their mesh, JSON and shaders\n"
        "  .pcache   the births, for Unity's VFX Graph\n"
        "  .hjson    a Houdini point cache, for Unreal's Niagara\n"
        "\n"
        "  flounce particles --recipe confetti.json --seconds 4 -o out/confetti.glb\n"
        "  flounce particles hero.glb --recipe vanish.json --clip Dance -o out/sparks_####.ply\n"
        "  flounce particles hero.glb --recipe vanish.json --field -o out/field.png\n",
    .options =
        (const option[]){
            {"--output", "OUT", "the file to write", "-o"},
            {"--clip", "NAME", "the clip to play (default: the first)"},
            {"--seconds", "S",
             "the time of the last frame (default: the clip's end or the effects')"},
            {"--fps", "N", "frames a second (default: the clip's rate, or 30)"},
            {"--effect", "NAME", "write only this effect; * and ? match several", .repeats = true},
            {"--alone", NULL, "leave the character out of a .glb"},
            {"--maps", NULL, "write a dissolve's position, normal and edge maps to ####.exr"},
            {"--field", NULL, "write a dissolve's field by UV (.png, .exr) or by vertex (.glb)"},
            {"--side", "N", "the pixels along a map (default: 64) or a field (1024)"},
            {"--chain", "BONE", "swing this bone and all below it", .repeats = true},
            CLIP_SOURCE_OPTIONS,
            RANGE_OPTION,
            FORCE_OPTION,
            {0},
        },
    .fewest_operands = 0,
    .most_operands = 1,
    .run = run_particles,
    .writes = FLN_OUTPUT_PARTICLES,
};
