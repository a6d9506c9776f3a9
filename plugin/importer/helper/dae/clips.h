/* A COLLADA file's animations as clips, in the file's own units and axes. */
#pragma once

#include "importer/helper/dae/document.h"

/* After dae_split, and once the job's scene has assimp's bones and meshes. `nodes` has the
 * <node> of each bone. */
bool dae_import_clips(const dae_document *document, xmlNode *const *nodes, fln_error *error);
