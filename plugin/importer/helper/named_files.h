/* The files that a model names. A load reads few of them, but a host must spare them all. */
#pragma once

#include "formats/gltf/document.h"
#include "importer/helper/job.h"

struct aiScene;

/* From now on, each file that the job reads, misses or names joins its scene's list. */
void job_list_files(import_job *job);

/* Each lists the files that can be found. A failure sets `job->memory.failed`. */
void name_file(import_job *job, const char *reference);
void name_gltf_files(import_job *job, const gltf_document *document);
void name_texture_files(import_job *job, const struct aiScene *scene);
