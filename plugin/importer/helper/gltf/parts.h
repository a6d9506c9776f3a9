/* The steps of importing glTF. */
#pragma once

#include "formats/gltf/document.h"
#include "importer/helper/job.h"

/* Makes a bone of every node, and fills the document's `node_bones`. The nodes of the scene that
 * the file shows come first; `shown` is their number. */
bool gltf_import_rig(import_job *job, gltf_document *document, uint32_t *shown, fln_error *error);

/* Reads the samplers itself, since assimp loses STEP and CUBICSPLINE keys. */
bool gltf_import_clips(import_job *job, gltf_document *document, fln_error *error);

/* Reads one sampler into a track that has its bone and channel. */
bool gltf_import_keys(import_job *job, gltf_document *document, const json_t *sampler,
                      fln_track *track, fln_error *error);
/* Fills the scene's `baked`, once it has its clips. */
bool gltf_import_bakes(import_job *job, gltf_document *document, fln_error *error);

void gltf_import_cameras(import_job *job, gltf_document *document);

/* For the document's `decode_view`. */
bool gltf_decode_meshopt(gltf_document *document, int32_t index, gltf_bytes *bytes,
                         fln_error *error);

/* Writes the meshes of the first `shown` bones, with their skins and materials, as a GLB that
 * holds only what assimp reads rightly: checked, plain floats, and a mesh for each use. A node's
 * name is its bone's index, and an image's URI is its own index. */
bool gltf_simplify(import_job *job, gltf_document *document, uint32_t shown, buffer *file,
                   fln_error *error);
