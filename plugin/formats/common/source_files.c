#include "formats/common/source_files.h"

#include "base/bounds.h"
#include "base/file_watch.h"
#include "base/files.h"
#include "base/real_path.h"
#include "platform/path_syntax.h"

#include <string.h>
#include <strings.h>

enum { MAX_TRIED_FOLDERS = 4 };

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

/* Windows sends the user's credentials to any server that a path names, so a model may name only
 * a share that is being searched anyway. */
static bool names_other_share(const file_search *search, const char *path)
{
    const size_t root_length = path_root_length(path);
    bool is_other = path[0] == '/' && root_length > 1;
    for (uint32_t i = 0; is_other && i < search->folder_count; i++) {
        const char *folder = search->folders[i].resolved;
        is_other = path[root_length - 1] != '/' || strncasecmp(path, folder, root_length) != 0;
    }
    return is_other;
}

static void search_for(file_search *search, const char *reference)
{
    const char *path = path_with_slashes(search->memory, reference);
    if (!path) {
        return;
    }
    if (path_root_length(path) == 0) {
        try_in_folders(search, path);
    } else if (!names_other_share(search, path)) {
        try_path(search, path, path);
    }
    /* A file that exists but is out of bounds is not replaced by another of the same name. */
    if (!search->forbidden) {
        try_endings(search, path);
    }
}

/* False for a URL. */
static bool find_outside(const source_file *source, const char *reference, file_search *search)
{
    const char *path = strncmp(reference, "file://", strlen("file://")) == 0
                           ? reference + strlen("file://")
                           : reference;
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
