#include "importer/load_files.h"

#include "base/file_watch.h"

#include <stdlib.h>
#include <string.h>

static int compare_files(const void *first, const void *second)
{
    const fln_file *a = first;
    const fln_file *b = second;
    const int order = strcmp(a->path, b->path);
    if (order != 0) {
        return order;
    }
    return a->use != b->use ? (a->use > b->use) - (a->use < b->use) : strcmp(a->hash, b->hash);
}

/* A file that changed between two reads stays twice, so that one of its hashes is always stale. */
static bool adds_nothing(const fln_file *file, const fln_file *before)
{
    return compare_files(file, before) == 0 ||
           (file->use == FLN_FILE_NAMED && strcmp(file->path, before->path) == 0);
}

bool asset_list_files(fln_asset *asset, const imported_scene *scene, fln_error *error)
{
    const source_file *source = asset->source;
    arena *memory = &asset->base.memory;
    fln_file *files = ARENA_NEW(memory, fln_file, (size_t)scene->file_count + 1);
    if (!files) {
        return fail_memory(error);
    }
    files[0] = file_as_read(source->path, source->bytes, source->size);
    for (uint32_t i = 0; i < scene->file_count; i++) {
        files[i + 1] = scene->files[i];
    }
    qsort(files + 1, scene->file_count, sizeof *files, compare_files);
    uint32_t count = 1;
    for (uint32_t i = 1; i <= scene->file_count; i++) {
        if (!adds_nothing(&files[i], &files[count - 1])) {
            files[count] = files[i];
            files[count].path = arena_string(memory, files[i].path);
            if (memory->failed) {
                return fail_memory(error);
            }
            file_report(source->base.context, &files[count++]);
        }
    }
    asset->files = files;
    asset->file_count = count;
    return true;
}
