/* A BVH file states neither its unit nor its up axis, and may keep its skeleton in its motion. */
#pragma once

#include "importer/helper/job.h"

/* Brings a scene of one clip to metres and Y up, by what its skeleton and its motion show. */
void bvh_settle_space(import_job *job);
