/* Joins vertices that are the same in every respect. assimp's own step overlooks skin weights. */
#pragma once

#include "importer/helper/job.h"

bool weld_meshes(import_job *job, fln_error *error);
