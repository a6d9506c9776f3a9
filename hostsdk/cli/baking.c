#include "cli/baking.h"

#include "cli/name_lines.h"
#include "cli/start_clips.h"

#include <string.h>

static const number_setting number_options[] = {
    {"--fps", "/bake/fps", 0.001, 1000},
    {"--warm-up", "/bake/warm_up", 0, 600},
    {"--reduce", "/bake/reduce", 0, 1e9},
    {0},
};

bool baking_check_options(session *run)
{
    static const char *const loops[] = {"auto", "on", "off", NULL};
    static const char *const targets[] = {"auto", "character", "clip", NULL};
    uint32_t loop = 0;
    uint32_t target = 0;
    return session_check_numbers(run, number_options) &&
           session_choice(run, "--into", targets, &target) &&
           session_choice(run, "--loop", loops, &loop);
}

fln_recipe *baking_recipe(session *run, const fln_asset *asset)
{
    fln_recipe *recipe = session_edit_numbers(run, session_recipe(run, asset), number_options);
    const char *loop = arguments_value(run->arguments, "--loop", 0);
    const char *target = arguments_value(run->arguments, "--into", 0);
    if (recipe && target) {
        recipe = session_edit(run, recipe, "/bake/into", target);
    }
    if (recipe && arguments_count(run->arguments, "--animation-only")) {
        recipe = session_edit(run, recipe, "/bake/animation_only", "true");
    }
    if (recipe && arguments_count(run->arguments, "--contact-keys")) {
        recipe = session_edit(run, recipe, "/bake/contact_keys", "true");
    }
    if (recipe && arguments_count(run->arguments, "--draft")) {
        recipe = session_edit(run, recipe, "/bake/clean_up", "false");
    }
    return recipe && loop ? session_edit(run, recipe, "/bake/loop", loop) : recipe;
}

static bool have_one_extension(const char *first, const char *second)
{
    const char *a = strrchr(first, '.');
    const char *b = strrchr(second, '.');
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

static bool drops_meshes(const session *run, const fln_recipe *recipe)
{
    fln_blob *value = NULL;
    const bool drops =
        run->api->recipe->get(recipe, "/bake/animation_only", &value, NULL) == FLN_OK &&
        strncmp(run->api->context->blob_data(value), "true", strlen("true")) == 0;
    run->api->context->blob_release(value);
    return drops;
}

/* A clip's own settings may hold chains where the recipe has none. */
static bool has_simulated_tracks(const session *run, const bake_results *results)
{
    for (uint32_t index = 0; index < results->count; index++) {
        fln_clip_desc desc = {.size = sizeof desc};
        run->api->clip->describe(run->api->bake->simulated(results->baked[index]), &desc, NULL);
        if (desc.track_count > 0) {
            return true;
        }
    }
    return false;
}

/* With nothing to swing, a bake may still convert, retarget or leave out the meshes. */
static bool check_for_change(session *run, const fln_recipe *recipe, const clip_list *list,
                             const bake_results *results)
{
    const char *input = arguments_value(run->arguments, NULL, 0);
    const char *path = arguments_value(run->arguments, "--recipe", 0);
    if (session_has_chains(run, recipe) || has_simulated_tracks(run, results) ||
        list->made_count > 0 || !have_one_extension(input, session_output(run)) ||
        drops_meshes(run, recipe)) {
        return true;
    }
    if (path && !arguments_count(run->arguments, "--strict")) {
        terminal_warn(&run->terminal,
                      "%s has no chain, so nothing swings; add one with --chain BONE", path);
        return true;
    }
    return session_fail(run,
                        "%s: %s no chain, so the output would be a copy; name the bones that "
                        "should swing with --chain BONE, or with \"chains\" in a manifest "
                        "(`flounce inspect` lists them); or, if its garments have no bones, give "
                        "them some with `flounce rig FILE -o OUT`",
                        path ? path : input, path ? "it has" : "set-up found");
}

/* A bake that changes nothing writes an unmarked copy of its FBX. Whether this run writes the same
 * bytes again is known only when it writes. */
static bool claim_output(session *run, const char *output)
{
    return session_claim(run, output, FLN_OUTPUT_BAKE) ||
           (run->error.code == FLN_ERROR_IO && file_guard_holds_copy(&run->files, output));
}

static bool bake_and_write(session *run, const fln_asset *asset, const fln_recipe *recipe,
                           const clip_list *list, bool measure, bake_results *results)
{
    const fln_bake_api *baker = run->api->bake;
    const char *output = session_output(run);
    /* A batch judges the overrides itself, by the clips of all its jobs. */
    const uint32_t flags =
        (measure ? FLN_BAKE_REPORT : 0) | (run->batch_clip_files ? FLN_BAKE_SHARED_RECIPE : 0);
    const fln_bake_desc desc = {.size = sizeof desc, .flags = flags, .asset = asset};
    const uint32_t count = list->count;
    const char *report = arguments_value(run->arguments, "--report", 0);
    if (!claim_output(run, output) || (report && !session_claim(run, report, FLN_OUTPUT_REPORT))) {
        return false;
    }
    results->baked = g_new0(fln_baked *, count);
    results->count = count;
    const fln_baked *const *baked = (const fln_baked *const *)results->baked;
    /* check_output answers for the default settings; a skeleton alone fits more formats. */
    return (drops_meshes(run, recipe) ||
            baker->check_output(asset, list->clips, count, output, &run->error) == FLN_OK) &&
           baker->bake(list->clips, count, recipe, &desc, &run->progress, results->baked,
                       &run->error) == FLN_OK &&
           check_for_change(run, recipe, list, results) &&
           (!measure || baker->report(baked, count, &results->report, &run->error) == FLN_OK) &&
           baker->write(asset, baked, count, output, &run->progress, &run->error) == FLN_OK;
}

static bool check_for_clips(session *run, const clip_list *list)
{
    return list->count > 0 ||
           session_fail(run, "%s: has no clip to bake; bring some in with --clips-from",
                        arguments_value(run->arguments, NULL, 0));
}

/* Names the loops, or the other clips, with their frames if not all were simulated. */
static void print_loops(session *run, const bake_results *results, bool loops)
{
    name_lines lines = {&run->terminal, loops ? "Looped" : "Played once"};
    for (uint32_t index = 0; index < results->count; index++) {
        fln_playback_info played = {.size = sizeof played};
        fln_clip_desc whole = {.size = sizeof whole};
        run->api->playback->describe(results->baked[index], &played, NULL);
        run->api->clip->describe(run->api->bake->clip(results->baked[index]), &whole, NULL);
        char frames[64] = "";
        if (played.duration < whole.duration) {
            snprintf(frames, sizeof frames, " (frames %.0f:%.0f)", played.first_frame,
                     played.last_frame);
        }
        if ((played.period > 0) == loops) {
            name_lines_add(&lines, whole.name, frames);
        }
    }
    name_lines_finish(&lines);
}

static void print_partner_files(session *run, const bake_results *results)
{
    const fln_props_api *props = run->api->props;
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t index = 0; index < results->count; index++) {
        const fln_baked *baked = results->baked[index];
        for (uint32_t partner = 0; partner < props->partner_count(baked); partner++) {
            fln_blob *blob = NULL;
            props->partner_path(baked, partner, session_output(run), &blob, NULL);
            const char *path = blob ? run->api->context->blob_data(blob) : "";
            if (*path && g_hash_table_add(told, g_strdup(path))) {
                terminal_note(&run->terminal, "Baked a partner into %s", path);
            }
            run->api->context->blob_release(blob);
        }
    }
}

bool baking_run(session *run, const fln_asset *asset, const fln_recipe *recipe, bool measure,
                bake_results *results)
{
    clip_list list = {0};
    const bool done = clip_list_gather(run, asset, &list) && check_for_clips(run, &list) &&
                      start_clips_gather(run, asset, recipe, &list) &&
                      bake_and_write(run, asset, recipe, &list, measure, results);
    clip_list_free(run, &list);
    if (done) {
        print_loops(run, results, true);
        print_loops(run, results, false);
        terminal_note(&run->terminal, "Baked %u clip%s into %s", results->count,
                      results->count == 1 ? "" : "s", session_output(run));
        print_partner_files(run, results);
    }
    return done;
}

void baking_release(const session *run, bake_results *results)
{
    for (uint32_t index = 0; index < results->count; index++) {
        run->api->bake->release(results->baked[index]);
    }
    g_free(results->baked);
    run->api->context->blob_release(results->report);
    *results = (bake_results){0};
}
