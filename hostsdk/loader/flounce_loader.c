#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "flounce_loader.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLUGIN_NAME "libflounce.so"
#ifndef FLOUNCE_LIBRARY_FOLDER
#define FLOUNCE_LIBRARY_FOLDER "../lib"
#endif

enum { MAX_PATH_LENGTH = 4096 };

static fln_status refuse(fln_error *error, const char *path, const char *cause)
{
    if (error) {
        memset(error, 0, sizeof *error);
        error->code = FLN_ERROR_IO;
        snprintf(error->message, sizeof error->message, "%.500s: cannot load the plugin: %.480s",
                 path, cause);
    }
    return FLN_ERROR_IO;
}

static const char *default_path(char found[MAX_PATH_LENGTH])
{
    static const char relative[] = "/" FLOUNCE_LIBRARY_FOLDER "/" PLUGIN_NAME;
    const char *chosen = getenv("FLOUNCE_PLUGIN");
    if (chosen && *chosen) {
        return chosen;
    }
    const ssize_t length = readlink("/proc/self/exe", found, MAX_PATH_LENGTH - sizeof relative);
    found[length > 0 ? length : 0] = '\0';
    char *slash = strrchr(found, '/');
    if (!slash) {
        return PLUGIN_NAME;
    }
    memcpy(slash, relative, sizeof relative);
    return access(found, F_OK) == 0 ? found : PLUGIN_NAME;
}

typedef struct lookup {
    fln_entry_point entry;
    const char *missing;
} lookup;

static const void *find(lookup *tables, const char *id)
{
    const void *table = tables->entry(id);
    if (!table) {
        tables->missing = id;
    }
    return table;
}

static void find_tables(lookup *tables, fln_api *api)
{
    api->asset = (const fln_asset_api *)find(tables, FLN_ASSET_ID);
    api->bake = (const fln_bake_api *)find(tables, FLN_BAKE_ID);
    api->clip = (const fln_clip_api *)find(tables, FLN_CLIP_ID);
    api->context = (const fln_context_api *)find(tables, FLN_CONTEXT_ID);
    api->particles = (const fln_particles_api *)find(tables, FLN_PARTICLES_ID);
    api->preview = (const fln_preview_api *)find(tables, FLN_PREVIEW_ID);
    api->recipe = (const fln_recipe_api *)find(tables, FLN_RECIPE_ID);
    api->render = (const fln_render_api *)find(tables, FLN_RENDER_ID);
    api->rig = (const fln_rig_api *)find(tables, FLN_RIG_ID);
    api->setup = (const fln_setup_api *)find(tables, FLN_SETUP_ID);
    api->solver = (const fln_solver_api *)find(tables, FLN_SOLVER_ID);
    api->files = (const fln_files_api *)find(tables, FLN_FILES_ID);
    api->playback = (const fln_playback_api *)find(tables, FLN_PLAYBACK_ID);
    api->edit = (const fln_edit_api *)find(tables, FLN_EDIT_ID);
    api->bone_map = (const fln_bone_map_api *)find(tables, FLN_BONE_MAP_ID);
    api->fit = (const fln_fit_api *)find(tables, FLN_FIT_ID);
}

fln_status fln_api_open(const char *path, fln_api *api, fln_error *error)
{
    char found[MAX_PATH_LENGTH];
    path = path ? path : default_path(found);
    memset(api, 0, sizeof *api);
    api->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!api->library) {
        return refuse(error, path, dlerror());
    }
    void *symbol = dlsym(api->library, FLN_ENTRY_POINT);
    lookup tables = {NULL, FLN_ENTRY_POINT};
    if (symbol) {
        memcpy(&tables.entry, &symbol, sizeof symbol);
        tables.missing = NULL;
        find_tables(&tables, api);
    }
    if (tables.missing) {
        char cause[128];
        snprintf(cause, sizeof cause, "it has no %s, so it is too old or is not Flounce",
                 tables.missing);
        fln_api_close(api);
        return refuse(error, path, cause);
    }
    return FLN_OK;
}

void fln_api_close(fln_api *api)
{
    if (api->library) {
        dlclose(api->library);
    }
    memset(api, 0, sizeof *api);
}
