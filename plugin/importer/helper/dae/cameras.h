/* The cameras that a COLLADA file's nodes show. */
#pragma once

#include "importer/helper/dae/document.h"

/* `nodes` has the <node> of each bone. */
void dae_import_cameras(const dae_document *document, xmlNode *const *nodes);
