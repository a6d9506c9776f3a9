#include "cli/commands/inspect_map.h"

#include "cli/clip_files.h"
#include "cli/retarget_options.h"

typedef struct source_list {
    session *run;
    uint32_t count;
    fln_asset **assets;
} source_list;

static bool load_source(void *user, const char *path)
{
    source_list *list = user;
    list->assets = g_renew(fln_asset *, list->assets, list->count + 1);
    list->assets[list->count] = session_load(list->run, path);
    return list->assets[list->count++] != NULL;
}

bool inspect_map(session *run, const fln_asset *asset, fln_blob **json)
{
    fln_asset_desc contents = {.size = sizeof contents};
    run->api->asset->describe(asset, &contents, NULL);
    source_list sources = {.run = run};
    retarget_options options;
    bool done =
        retarget_options_read(run, &options) && clip_files_visit(run, load_source, &sources);
    if (done && sources.count == 0 && contents.mesh_count == 0 && contents.clip_count > 0) {
        done =
            run->api->bone_map->find(NULL, &asset, 1, &options.desc, json, &run->error) == FLN_OK;
    } else if (done) {
        done = run->api->bone_map->find(asset, (const fln_asset *const *)sources.assets,
                                        sources.count, &options.desc, json, &run->error) == FLN_OK;
    }
    for (uint32_t i = 0; i < sources.count; i++) {
        run->api->asset->release(sources.assets[i]);
    }
    g_free(sources.assets);
    retarget_options_free(run, &options);
    return done;
}
