#include "formats/load_source.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/real_path.h"

#include <string.h>

#define READABLE_FORMATS "glTF, GLB, VRM, VRMA, FBX, DAE, BVH and PMX"

enum { HEAD_SIZE = 4096, MAX_TRIED_FOLDERS = 4 };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool recognise(const char *head, source_format *format)
{
    const char *text = starts_with(head, "\xEF\xBB\xBF") ? head + 3 : head;
    text += strspn(text, " \t\r\n");
    if (starts_with(head, "glTF")) {
        *format = SOURCE_GLB;
    } else if (starts_with(head, "PMX ")) {
        *format = SOURCE_PMX;
    } else if (text[0] == '{') {
        *format = SOURCE_GLTF;
    } else if (starts_with(text, "HIERARCHY")) {
        *format = SOURCE_BVH;
    } else if (text[0] == '<' && strstr(text, "<COLLADA")) {
        *format = SOURCE_DAE;
    } else if (starts_with(head, "Kaydara FBX Binary") || starts_with(text, "; FBX") ||
               strstr(text, "FBXHeaderExtension")) {
        *format = SOURCE_FBX;
    } else {
        return false;
    }
    return true;
}

static bool refuse(const source_file *source, const char *head, fln_error *error)
{
    if (source->size == 0) {
        return fail(error, FLN_ERROR_FORMAT, "the file is empty; export it again");
    }
    if (starts_with(head, "version https://git-lfs")) {
        return fail(error, FLN_ERROR_FORMAT,
                    "this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "unsupported format; Flounce reads " READABLE_FORMATS);
}

bool source_identify(source_file *source, fln_error *error)
{
    char head[HEAD_SIZE] = "";
    memcpy(head, source->bytes, source->size < HEAD_SIZE ? source->size : HEAD_SIZE - 1);
    if (!recognise(head, &source->format)) {
        return refuse(source, head, error);
    }
    arena *memory = &source->base.memory;
    const char *folder = path_beside(memory, source->path, ".");
    source->folder = folder ? path_resolve(memory, folder) : NULL;
    return !memory->failed || fail_memory(error);
}

typedef struct file_search {
    arena *memory;
    uint32_t folder_count;
    const char **folders; /* resolved; the model's own comes first */
    const char *found;
    bool forbidden; /* something was there, but outside the folders */
} file_search;

static void add_folder(file_search *search, const char *folder)
{
    if (folder && search->folders) {
        search->folders[search->folder_count++] = folder;
    }
}

static void try_path(file_search *search, const char *path)
{
    const char *resolved = path && !search->found ? path_resolve(search->memory, path) : NULL;
    if (!resolved || !path_is_file(resolved)) {
        return;
    }
    for (uint32_t i = 0; i < search->folder_count; i++) {
        if (path_is_below(resolved, search->folders[i])) {
            search->found = resolved;
            return;
        }
    }
    search->forbidden = true;
}

static void try_in_folders(file_search *search, const char *relative)
{
    for (uint32_t i = 0; i < search->folder_count; i++) {
        try_path(search, arena_format(search->memory, "%s/%s", search->folders[i], relative));
    }
    for (uint32_t i = 0; i < search->folder_count && !search->found; i++) {
        try_path(search, path_resolve_any_case(search->memory, search->folders[i], relative));
    }
}

/* Exporters write paths from the artist's own disk, so "C:/art/maps/skin.png" is also tried as
 * "art/maps/skin.png", "maps/skin.png" and "skin.png". */
static void try_endings(file_search *search, const char *path)
{
    size_t slashes = 0;
    for (const char *at = strchr(path, '/'); at; at = strchr(at + 1, '/')) {
        slashes++;
    }
    for (const char *at = strchr(path, '/'); at; at = strchr(at + 1, '/')) {
        if (slashes-- <= MAX_TRIED_FOLDERS) {
            try_in_folders(search, at + 1);
        }
    }
}

static void search_for(file_search *search, const char *reference)
{
    const char *path = path_with_slashes(search->memory, reference);
    if (!path) {
        return;
    }
    if (path[0] == '/') {
        try_path(search, path);
    } else {
        try_in_folders(search, path);
    }
    /* A namesake must not stand in for a file that is where the model says. */
    if (!search->forbidden) {
        try_endings(search, path);
    }
}

bool source_read_outside(const source_file *source, arena *memory, const char *reference,
                         char **contents, size_t *size, fln_error *error)
{
    const char *path =
        starts_with(reference, "file://") ? reference + strlen("file://") : reference;
    const char *scheme_end = strstr(path, "://");
    if (scheme_end && scheme_end > path + 1) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "\"%.200s\" is a URL, which is never fetched; put the file beside the model",
                    reference);
    }
    SCRATCH_ARENA(scratch, memory->context);
    file_search search = {.memory = &scratch};
    search.folders = ARENA_NEW(&scratch, const char *, (size_t)source->folder_count + 1);
    add_folder(&search, source->folder);
    for (uint32_t i = 0; i < source->folder_count; i++) {
        add_folder(&search, path_resolve(&scratch, source->folders[i]));
    }
    search_for(&search, path);
    if (scratch.failed) {
        return fail_memory(error);
    }
    if (search.found) {
        return file_read(memory, search.found, LIMIT_FILE_BYTES, contents, size, error);
    }
    if (search.forbidden) {
        return fail(error, FLN_ERROR_IO,
                    "\"%.200s\" lies outside the model's folder; allow its folder with --search",
                    reference);
    }
    return fail(error, FLN_ERROR_IO,
                "\"%.200s\" is missing; put it beside the model, or name its folder with --search",
                reference);
}
