#include "formats/load_source.h"

#include "base/bounds.h"
#include "base/file_watch.h"
#include "base/files.h"
#include "base/real_path.h"
#include "base/utf16.h"
#include "formats/mmd/vmd.h"

#include <string.h>

#define READABLE_FORMATS "glTF, GLB, VRM, VRMA, FBX, DAE, BVH, PMX and VMD"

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
    } else if (starts_with(head, VMD_SIGNATURE)) {
        *format = SOURCE_VMD;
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
    arena *memory = &source->base.memory;
    if (!text_from_bytes(memory, &source->bytes, &source->size)) {
        return fail_memory(error);
    }
    char head[HEAD_SIZE] = "";
    memcpy(head, source->bytes, source->size < HEAD_SIZE ? source->size : HEAD_SIZE - 1);
    if (!recognise(head, &source->format)) {
        return refuse(source, head, error);
    }
    const char *folder = path_beside(memory, source->path, ".");
    source->folder = folder ? path_resolve(memory, folder) : NULL;
    return !memory->failed || fail_memory(error);
}

typedef struct search_folder {
    const char *resolved;
    const char *given; /* as the host spelled it; empty, or ending in a slash */
} search_folder;

typedef struct file_search {
    arena *memory;
    bool reports_misses;
    uint32_t folder_count;
    search_folder *folders; /* the model's own comes first */
    const char *found;      /* resolved */
    const char *found_as;   /* the same file, as the host is told of it */
    bool forbidden;         /* something was there, but outside the folders */
} file_search;

static void add_folder(file_search *search, const char *resolved, const char *given)
{
    if (resolved && given && search->folders) {
        search->folders[search->folder_count++] = (search_folder){resolved, given};
    }
}

static bool is_allowed(const file_search *search, const char *resolved)
{
    for (uint32_t i = 0; i < search->folder_count; i++) {
        if (path_is_below(resolved, search->folders[i].resolved)) {
            return true;
        }
    }
    return false;
}

static void try_path(file_search *search, const char *path, const char *spelled)
{
    if (!path || !spelled || search->found) {
        return;
    }
    const fln_context *context = search->memory->context;
    const char *resolved = path_resolve(search->memory, path);
    if (!resolved || !path_is_file(resolved)) {
        if (search->reports_misses && !search->memory->failed) {
            file_report_path(context, spelled, FLN_FILE_MISSING);
        }
    } else if (is_allowed(search, resolved)) {
        search->found = resolved;
        search->found_as = spelled;
    } else {
        search->forbidden = true;
        file_report_path(context, spelled, FLN_FILE_NAMED);
    }
}

static void try_in_folder(file_search *search, const search_folder *folder, const char *relative,
                          bool any_case)
{
    const char *path = arena_format(search->memory, "%s/%s", folder->resolved, relative);
    path = path && any_case ? path_find_any_case(search->memory, path) : path;
    if (path) {
        const char *below = path + strlen(folder->resolved) + 1;
        try_path(search, path, arena_format(search->memory, "%s%s", folder->given, below));
    }
}

static void try_in_folders(file_search *search, const char *relative)
{
    for (uint32_t i = 0; i < search->folder_count && !search->found; i++) {
        try_in_folder(search, &search->folders[i], relative, false);
    }
    for (uint32_t i = 0; i < search->folder_count && !search->found; i++) {
        try_in_folder(search, &search->folders[i], relative, true);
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
        try_path(search, path, path);
    } else {
        try_in_folders(search, path);
    }
    /* A namesake must not stand in for a file that is where the model says. */
    if (!search->forbidden) {
        try_endings(search, path);
    }
}

/* False for a URL. */
static bool find_outside(const source_file *source, const char *reference, file_search *search)
{
    const char *path =
        starts_with(reference, "file://") ? reference + strlen("file://") : reference;
    const char *scheme_end = strstr(path, "://");
    if (scheme_end && scheme_end > path + 1) {
        return false;
    }
    arena *memory = search->memory;
    search->folders = ARENA_NEW(memory, search_folder, (size_t)source->folder_count + 1);
    add_folder(search, source->folder, path_beside(memory, source->path, ""));
    for (uint32_t i = 0; i < source->folder_count; i++) {
        add_folder(search, path_resolve(memory, source->folders[i]),
                   arena_format(memory, "%s/", source->folders[i]));
    }
    search_for(search, path);
    return true;
}

const char *source_find_outside(const source_file *source, arena *memory, const char *reference)
{
    file_search search = {.memory = memory};
    if (find_outside(source, reference, &search) && search.found) {
        file_report_path(memory->context, search.found_as, FLN_FILE_NAMED);
    }
    return search.found;
}

static bool read_found(const file_search *search, arena *memory, char **contents, size_t *size,
                       fln_error *error)
{
    if (!file_read_unreported(memory, search->found, LIMIT_FILE_BYTES, contents, size, error)) {
        file_report_path(memory->context, search->found_as, FLN_FILE_NAMED);
        return false;
    }
    if (files_are_watched(memory->context)) {
        const fln_file file = file_as_read(search->found_as, *contents, *size);
        file_report(memory->context, &file);
    }
    return true;
}

bool source_read_outside(const source_file *source, arena *memory, const char *reference,
                         char **contents, size_t *size, fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    file_search search = {.memory = &scratch, .reports_misses = true};
    if (!find_outside(source, reference, &search)) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "\"%.200s\" is a URL, which is never fetched; put the file beside the model",
                    reference);
    }
    if (scratch.failed) {
        return fail_memory(error);
    }
    if (search.found) {
        return read_found(&search, memory, contents, size, error);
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
