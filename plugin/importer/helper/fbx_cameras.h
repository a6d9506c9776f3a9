/* The cameras of an FBX scene, with their look-at targets and zooms. */
#pragma once

#include "formats/fbx/rig.h"
#include "importer/helper/job.h"

void fbx_import_cameras(import_job *job, const fbx_rig *rig);
