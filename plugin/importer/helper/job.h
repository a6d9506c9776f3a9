/* One run of flounce-import: a source file in, a scene out. Messages do not name the file. */
#pragma once

#include "importer/blob.h"

typedef struct import_job {
    fln_context *context;
    arena memory; /* for all that `scene` points to; checked once, when the import ends */
    const source_file *source;
    imported_scene scene;
    intptr_t reply_channel; /* a file_handle */
} import_job;

void job_warn(import_job *job, const char *format, ...) PRINTF_LIKE(2, 3);

/* The source's name without its ending, for a clip that has no other. */
const char *job_file_stem(import_job *job);

/* Sets the scene's bone count and makes room for its four bone arrays. */
bool job_reserve_bones(import_job *job, size_t count, fln_error *error);

/* Zeroed room that lasts as long as the job. The process ends with an error if there is none. */
void *job_allocate(import_job *job, size_t count, size_t size);
#define JOB_NEW(job, type, count) ((type *)job_allocate(job, count, sizeof(type)))
/* A list of `count` items that only this call has made, with room for one more. */
void *job_grow(import_job *job, void *items, size_t count, size_t size);

/* Hands the scene, or `error` if that is not NULL, to the plugin, and ends the process. */
_Noreturn void job_finish(const import_job *job, const fln_error *error);

/* Fills `job->scene`, in metres and Y up, by way of the reader below for the source's format. */
bool job_import(import_job *job, fln_error *error);
bool import_gltf(import_job *job, fln_error *error);
bool import_fbx(import_job *job, fln_error *error);
bool import_dae(import_job *job, fln_error *error);
bool import_bvh(import_job *job, fln_error *error);
bool import_pmx(import_job *job, fln_error *error);
bool import_vmd(import_job *job, fln_error *error);
