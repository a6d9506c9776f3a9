#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "flounce_loader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef FLOUNCE_LIBRARY_FOLDER
#define FLOUNCE_LIBRARY_FOLDER "../lib"
#endif

enum { MAX_PATH_LENGTH = 4096 };

#if defined(_WIN32)
#include <windows.h>

#define PLUGIN_NAME "flounce.dll"

static int from_wide(const wchar_t *wide, char *text, size_t size)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL);
}

/* Absolute and with backslashes, as LoadLibrary wants it. A bare name stays as it is. */
static int to_wide(const char *path, wchar_t wide[MAX_PATH_LENGTH])
{
    wchar_t given[MAX_PATH_LENGTH];
    if (!strpbrk(path, "/\\")) {
        return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MAX_PATH_LENGTH);
    }
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, given, MAX_PATH_LENGTH) &&
           GetFullPathNameW(given, MAX_PATH_LENGTH, wide, NULL) - 1 < MAX_PATH_LENGTH - 1;
}

static const char *chosen_path(char room[MAX_PATH_LENGTH])
{
    wchar_t wide[MAX_PATH_LENGTH];
    const DWORD length = GetEnvironmentVariableW(L"FLOUNCE_PLUGIN", wide, MAX_PATH_LENGTH);
    return length > 0 && length < MAX_PATH_LENGTH && from_wide(wide, room, MAX_PATH_LENGTH) ? room
                                                                                            : NULL;
}

static char *program_folder_end(char *path, size_t size)
{
    wchar_t wide[MAX_PATH_LENGTH];
    return GetModuleFileNameW(NULL, wide, MAX_PATH_LENGTH) && from_wide(wide, path, size)
               ? strrchr(path, '\\')
               : NULL;
}

static int file_exists(const char *path)
{
    wchar_t wide[MAX_PATH_LENGTH];
    return to_wide(path, wide) && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
}

/* A bare name is looked for beside the program, and never in the current folder. */
static void *open_library(const char *path, char *cause, size_t size)
{
    wchar_t wide[MAX_PATH_LENGTH];
    HMODULE library =
        to_wide(path, wide) ? LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) : NULL;
    if (!library && FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                   NULL, GetLastError(), 0, wide, MAX_PATH_LENGTH, NULL)) {
        from_wide(wide, cause, size - 1);
    }
    return library;
}

static fln_entry_point find_entry(void *library)
{
    return (fln_entry_point)(void (*)(void))GetProcAddress((HMODULE)library, FLN_ENTRY_POINT);
}

static void close_library(void *library)
{
    FreeLibrary((HMODULE)library);
}
#else
#include <dlfcn.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <mach-o/dyld.h>

#define PLUGIN_NAME "libflounce.dylib"

static char *program_folder_end(char *path, size_t size)
{
    uint32_t room = (uint32_t)size;
    return _NSGetExecutablePath(path, &room) == 0 ? strrchr(path, '/') : NULL;
}
#else
#define PLUGIN_NAME "libflounce.so"

static char *program_folder_end(char *path, size_t size)
{
    const ssize_t length = readlink("/proc/self/exe", path, size);
    path[length > 0 ? length : 0] = '\0';
    return strrchr(path, '/');
}
#endif

static const char *chosen_path(char room[MAX_PATH_LENGTH])
{
    const char *chosen = getenv("FLOUNCE_PLUGIN");
    return chosen && snprintf(room, MAX_PATH_LENGTH, "%s", chosen) > 0 ? room : NULL;
}

static int file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static void *open_library(const char *path, char *cause, size_t size)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(cause, size, "%s", dlerror());
    }
    return library;
}

static fln_entry_point find_entry(void *library)
{
    void *symbol = dlsym(library, FLN_ENTRY_POINT);
    fln_entry_point entry = NULL;
    memcpy(&entry, &symbol, sizeof symbol);
    return entry;
}

static void close_library(void *library)
{
    dlclose(library);
}
#endif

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
    if (chosen_path(found)) {
        return found;
    }
    char *slash = program_folder_end(found, MAX_PATH_LENGTH - sizeof relative);
    if (!slash) {
        return PLUGIN_NAME;
    }
    memcpy(slash, relative, sizeof relative);
    return file_exists(found) ? found : PLUGIN_NAME;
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
    api->rigging = (const fln_rigging_api *)find(tables, FLN_RIGGING_ID);
    api->timing = (const fln_timing_api *)find(tables, FLN_TIMING_ID);
    api->fit = (const fln_fit_api *)find(tables, FLN_FIT_ID);
    api->props = (const fln_props_api *)find(tables, FLN_PROPS_ID);
}

fln_status fln_api_open(const char *path, fln_api *api, fln_error *error)
{
    char found[MAX_PATH_LENGTH];
    path = path ? path : default_path(found);
    memset(api, 0, sizeof *api);
    char cause[480] = "";
    api->library = open_library(path, cause, sizeof cause);
    if (!api->library) {
        return refuse(error, path, cause);
    }
    lookup tables = {find_entry(api->library), FLN_ENTRY_POINT};
    if (tables.entry) {
        tables.missing = NULL;
        find_tables(&tables, api);
    }
    if (tables.missing) {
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
        close_library(api->library);
    }
    memset(api, 0, sizeof *api);
}
