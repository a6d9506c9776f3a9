/* The files that a model names. A load reads few of them, but a host must spare them all. */
#pragma once

#include "formats/gltf_document.h"
#include "importer/job.h"

struct aiScene;

/* From now on, each file that the job reads, misses or names joins its scene's list. */
void job_list_files(import_job *job);

bool name_gltf_files(import_job *job, gltf_document *document, fln_error *error);
bool name_texture_files(import_job *job, const struct aiScene *scene, fln_error *error);
