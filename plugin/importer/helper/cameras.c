#include "importer/helper/cameras.h"

#include "base/bounds.h"
#include "model/transform.h"

file_camera *job_add_camera(import_job *job, int32_t bone)
{
    file_cameras *cameras = &job->scene.cameras;
    cameras->items = job_grow(job, cameras->items, cameras->count, sizeof *cameras->items);
    cameras->items[cameras->count] = (file_camera){.bone = bone, .target = FLN_NONE};
    return &cameras->items[cameras->count++];
}

bool job_add_lens_key(import_job *job, uint32_t clip, double time, double slope)
{
    file_cameras *cameras = &job->scene.cameras;
    if (cameras->key_count == LIMIT_LENS_KEYS) {
        job_warn(job, "its cameras' lenses have more than %u keys; the rest are left out",
                 LIMIT_LENS_KEYS);
        return false;
    }
    cameras->keys = job_grow(job, cameras->keys, cameras->key_count, sizeof *cameras->keys);
    cameras->keys[cameras->key_count++] =
        (lens_key){cameras->count - 1, clip, (float)time, (float)slope};
    return true;
}

double slope_of_degrees(double degrees)
{
    return tan(degrees * GLM_PI / 360);
}
