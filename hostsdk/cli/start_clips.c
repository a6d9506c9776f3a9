#include "cli/start_clips.h"

#include "cli/clip_files.h"

#include <jansson.h>
#include <string.h>

typedef struct search {
    session *run;
    const fln_asset *character;
    const char *name;
    clip_list *found;
    uint32_t count_before; /* of `found` */
    bool by_file_name; /* this round opens the files whose names hold `name`; the next, the rest */
} search;

static bool is_found(const search *wanted)
{
    return wanted->found->count > wanted->count_before;
}

static bool search_file(void *user, const char *path)
{
    const search *wanted = user;
    g_autofree char *own_name = g_path_get_basename(path);
    g_autofree char *file_name = g_ascii_strdown(own_name, -1);
    g_autofree char *name = g_ascii_strdown(wanted->name, -1);
    const bool has_name = strstr(file_name, name);
    return is_found(wanted) || has_name != wanted->by_file_name ||
           clip_list_add_named(wanted->run, wanted->character, path, wanted->name, wanted->found);
}

static bool search_own_files(search *wanted)
{
    wanted->by_file_name = true;
    const bool searched = clip_files_visit(wanted->run, search_file, wanted);
    wanted->by_file_name = false;
    return searched && clip_files_visit(wanted->run, search_file, wanted);
}

/* A file that cannot be read is its own job's failure, and not this one's. */
static void search_batch(search *wanted)
{
    session *run = wanted->run;
    for (int round = 0; round < 2; round++) {
        wanted->by_file_name = round == 0;
        for (const char *const *path = run->batch_clip_files; path && *path; path++) {
            search_file(wanted, *path);
        }
    }
}

/* Adds the clip of that name to `found`, unless it is listed already or does not exist. */
static bool find_clip(session *run, const fln_asset *character, const char *name,
                      const clip_list *list, clip_list *found)
{
    if (clips_find(run, list->clips, list->count, name) ||
        clips_find(run, found->clips, found->count, name)) {
        return true;
    }
    search wanted = {run, character, name, found, found->count};
    if (!search_own_files(&wanted)) {
        return false;
    }
    fln_asset_desc own = {.size = sizeof own};
    run->api->asset->describe(character, &own, NULL);
    const fln_clip *clip = clips_find(run, own.clips, own.clip_count, name);
    if (!is_found(&wanted) && clip) {
        clip_list_append(found, clip);
    } else {
        search_batch(&wanted);
    }
    return true;
}

static bool find_start_of(session *run, const fln_asset *character, const fln_recipe *recipe,
                          const fln_clip *clip, const clip_list *list, clip_list *found)
{
    const fln_api *api = run->api;
    fln_recipe *own = NULL;
    fln_blob *text = NULL;
    if (api->recipe->for_clip(recipe, clip_name(run, clip), &own, &run->error) != FLN_OK ||
        api->recipe->get(own, "/bake", &text, &run->error) != FLN_OK) {
        api->recipe->release(own);
        return false;
    }
    json_t *settings = json_loads(api->context->blob_data(text), 0, NULL);
    const char *name = json_string_value(json_object_get(settings, "start_from"));
    const bool done = settings ? !name || !*name || find_clip(run, character, name, list, found)
                               : session_fail(run, "out of memory");
    json_decref(settings);
    api->context->blob_release(text);
    api->recipe->release(own);
    return done;
}

bool start_clips_gather(session *run, const fln_asset *character, const fln_recipe *recipe,
                        clip_list *list)
{
    clip_list found = {0};
    bool done = true;
    /* A clip that is found may have a `start_from` of its own. */
    for (uint32_t index = 0; done && index < list->count + found.count; index++) {
        const fln_clip *clip =
            index < list->count ? list->clips[index] : found.clips[index - list->count];
        done = find_start_of(run, character, recipe, clip, list, &found);
    }
    if (done && found.count > 0) {
        fln_clip *first = NULL;
        done = run->api->playback->bring_along(list->clips[0], found.clips, found.count, &first,
                                               &run->error) == FLN_OK;
        if (done) {
            clip_list_own(list, first);
            list->clips[0] = first;
        }
    }
    clip_list_free(run, &found);
    return done;
}
