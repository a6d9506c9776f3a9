/* The skeleton that VMD motion is made for: MMD's standard and semi-standard bones, in an A-pose
 * and about 1.6 m tall, with IK for the legs and the feet. */
#pragma once

#include "importer/helper/job.h"

/* Fills the scene's bones and logic. */
bool mmd_skeleton_make(import_job *job, fln_error *error);
