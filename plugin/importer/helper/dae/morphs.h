/* COLLADA's morph controllers, which assimp refuses. It is given each target as a mesh on a node of
 * its own instead, and those meshes become morph targets afterwards. */
#pragma once

#include "importer/helper/dae/document.h"

/* Before dae_split. Makes skins name their geometry directly, and adds the nodes at the scene's
 * end. Returns their number. */
uint32_t dae_expose_morphs(const dae_document *document);

/* The <morph> of the first geometry or controller that a node instances, or NULL. */
xmlNode *dae_morph_of(const dae_document *document, const xmlNode *node);

/* Before the meshes are welded. `nodes` has the <node> of each bone. Takes those that were added
 * out of the job's scene again, with their meshes. */
void dae_gather_morphs(const dae_document *document, xmlNode *const *nodes, uint32_t added);
