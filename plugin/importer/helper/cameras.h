/* Adds cameras to the job's scene. A fault in one never fails a load. */
#pragma once

#include "importer/helper/job.h"

/* Returns a new camera on `bone`, with no target and no lens yet. */
file_camera *job_add_camera(import_job *job, int32_t bone);
/* For the camera that was added last. Past the limit on keys, it adds none and returns false. */
bool job_add_lens_key(import_job *job, uint32_t clip, double time, double slope);

/* For a file_camera, from an angle of view. */
double slope_of_degrees(double degrees);
