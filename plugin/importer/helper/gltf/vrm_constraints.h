/* VRMC_node_constraint 1.0 as rig logic. */
#pragma once

#include "formats/gltf/document.h"
#include "importer/helper/job.h"

/* Needs the scene's bones. Each constraint comes after those whose result it reads. */
void vrm_import_constraints(import_job *job, const gltf_document *document);
