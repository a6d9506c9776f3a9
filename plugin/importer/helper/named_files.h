/* Lists the files that a model names. A load reads few of them, but a host must overwrite none. */
#pragma once

#include "formats/gltf/document.h"
#include "importer/helper/job.h"

struct aiScene;

/* Each lists the files that can be found. A failure sets `job->memory.failed`. */
void name_file(import_job *job, const char *reference);
void name_gltf_files(import_job *job, const gltf_document *document);
void name_texture_files(import_job *job, const struct aiScene *scene);
