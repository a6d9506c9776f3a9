/* A BVH file states neither its unit nor its up axis, and may give bone offsets only as keys. */
#pragma once

#include "importer/helper/job.h"

/* Infers both from the skeleton and the one clip, and converts the scene to metres and Y up. */
void bvh_infer_space(import_job *job);
