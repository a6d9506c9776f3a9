#include "model/timeline/frame_grid.h"

#include <float.h>
#include <math.h>

frame_grid frame_grid_for(const fln_clip *clip, double fps)
{
    /* An end that is a multiple but for a file's rounding must not get a second key beside it. */
    const double slack = fmax(1e-3, 4 * FLT_EPSILON * (fabs(clip->start) + clip->duration) * fps);
    const double whole_frames =
        fmax(ceil(clip->duration * fps - fmin(slack, 0.5)), clip->duration > 1e-6);
    return (frame_grid){fps, clip->duration, (uint32_t)whole_frames + 1};
}

double frame_grid_time(const frame_grid *grid, uint32_t frame)
{
    return frame > 0 && frame + 1 == grid->count ? grid->duration : frame / grid->fps;
}
