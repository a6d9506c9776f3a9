/* A COLLADA file's animations as clips, in the file's own units and axes. */
#pragma once

#include "importer/dae/document.h"

/* After dae_split, and once the job's scene has assimp's bones and meshes. */
bool dae_import_clips(const dae_document *document, fln_error *error);
