#include "importer/helper/job.h"

#include "base/bounds.h"
#include "base/context.h"
#include "base/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WARNINGS = 100 };

void *job_allocate(import_job *job, size_t count, size_t size)
{
    void *room = arena_allocate(&job->memory, count, size);
    if (!room) {
        fln_error error = {0};
        fail(&error, FLN_ERROR_MEMORY, "the importer ran out of memory; split the file");
        job_finish(job, &error);
    }
    return room;
}

/* The list doubles whenever its length is a power of two. */
void *job_grow(import_job *job, void *items, size_t count, size_t size)
{
    if (count & (count - 1)) {
        return items;
    }
    void *longer = job_allocate(job, 2 * count + 1, size);
    return count > 0 ? memcpy(longer, items, count * size) : longer;
}

void job_warn(import_job *job, const char *format, ...)
{
    imported_scene *scene = &job->scene;
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (!scene->warnings) {
        scene->warnings = JOB_NEW(job, const char *, MAX_WARNINGS);
    }
    const char *warning = arena_format(&job->memory, "%s: %s", path_name(job->source->path), text);
    bool wanted = warning && scene->warning_count < MAX_WARNINGS;
    for (uint32_t i = 0; wanted && i < scene->warning_count; i++) {
        wanted = strcmp(scene->warnings[i], warning) != 0;
    }
    if (wanted) {
        scene->warnings[scene->warning_count++] = warning;
    }
}

const char *job_file_stem(import_job *job)
{
    const char *name = path_name(job->source->path);
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? arena_format(&job->memory, "%.*s", (int)(dot - name), name) : name;
}

bool job_reserve_bones(import_job *job, size_t count, fln_error *error)
{
    if (count > LIMIT_BONES) {
        return fail(error, FLN_ERROR_LIMIT, "%zu nodes are more than the limit of %u", count,
                    LIMIT_BONES);
    }
    imported_scene *scene = &job->scene;
    scene->bone_count = (uint32_t)count;
    scene->names = JOB_NEW(job, const char *, count);
    scene->parents = JOB_NEW(job, int32_t, count);
    scene->rest = JOB_NEW(job, fln_transform, count);
    scene->bone_nodes = JOB_NEW(job, int32_t, count);
    return true;
}

/* Adds each file that the job reads, misses or names to its scene's list. */
static fln_status list_file(void *user, const fln_file *file, fln_error *error)
{
    import_job *job = user;
    imported_scene *scene = &job->scene;
    const uint32_t count = scene->file_count++;
    (void)error;
    scene->files = job_grow(job, scene->files, count, sizeof *scene->files);
    scene->files[count] = *file;
    scene->files[count].path = arena_string(&job->memory, file->path);
    return FLN_OK;
}

bool job_import(import_job *job, fln_error *error)
{
    static bool (*const readers[])(import_job *, fln_error *) = {
        [SOURCE_GLTF] = import_gltf, [SOURCE_GLB] = import_gltf, [SOURCE_FBX] = import_fbx,
        [SOURCE_DAE] = import_dae,   [SOURCE_BVH] = import_bvh,  [SOURCE_PMX] = import_pmx,
        [SOURCE_VMD] = import_vmd,
    };
    job->context->host.user = job;
    job->context->host.watch_file = list_file;
    if (!readers[job->source->format](job, error)) {
        return false;
    }
    if (job->memory.failed) {
        return fail_memory(error);
    }
    return job->scene.bone_count > 0 ||
           fail(error, FLN_ERROR_FORMAT, "the file has no nodes; it may be cut off or empty");
}
